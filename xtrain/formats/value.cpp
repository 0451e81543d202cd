#include "xtrain/formats/value.h"

#include <array>

namespace xtrain {

void refuse_value(const Value& value, std::string_view wanted) {
  constexpr std::array kKinds{"text", "annotated sentences", "a graph"};
  throw InputError("the model reads {}, but was given {}", wanted, kKinds.at(value.index()));
}

}  // namespace xtrain
