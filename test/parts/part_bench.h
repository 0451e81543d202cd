#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "xtrain/data/components.h"
#include "xtrain/parts/sequence.h"
#include "xtrain/text/token.h"

namespace xtrain::test {

template <class Interface>
std::shared_ptr<Interface> part(const std::string& yaml) {
  static const Registry kRegistry = registry_of({register_data, register_parts});
  return build<Interface>(yaml, kRegistry);
}

template <class Interface>
Tensor weights_of(const std::shared_ptr<Interface>& part, std::string_view name) {
  const std::vector<Parameter>& all = dynamic_cast<Weighted&>(*part).parameters().parameters();
  return all.at(std::ranges::find(all, name, &Parameter::name) - all.begin()).tensor;
}

// Sentences of five and two rows.
inline Sequence two_sentences(int64_t dim) {
  Random random(1);
  return {random_tensor({7, dim}, random), Packing({0, 5, 7})};
}

}  // namespace xtrain::test
