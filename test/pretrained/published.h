#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "test/support/tensors.h"
#include "test/support/tiny_models.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/pretrained/pretrained_encoder.h"
#include "xtrain/pretrained/pretrained_seq2seq.h"

namespace xtrain::test {

// A component built on a TinyModel.
template <class Concrete>
struct Published {
  explicit Published(const std::string& kind, const std::string& arguments = "")
      : Published(TinyModel(kind), arguments) {}

  Published(const TinyModel& model, const std::string& arguments) {
    static const Registry kRegistry = builtin_registry();
    using Interface = typename decltype(Concrete::spec)::Interface;
    model.write(folder.path());
    Node config = parse_yaml(fmt::format("!{} {{{}}}", Concrete::spec.tag, arguments));
    config.set("source", Node::scalar(folder.path().string(), true));
    object = std::dynamic_pointer_cast<Concrete>(
        context.build(load_component<Interface>(config, kRegistry)));
  }

  Concrete* operator->() const { return object.get(); }

  Scratch folder;
  Context context;
  std::shared_ptr<Concrete> object;
};

}  // namespace xtrain::test
