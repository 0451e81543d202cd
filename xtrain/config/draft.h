#pragma once

#include "xtrain/config/registry.h"

// Configs written in C++ instead of YAML:
//
//   const auto reader = draft<SubwordReader>({.train_files = {{"train.txt"}}});
//   const auto model = draft<Transformer>({.src_reader = reader, .trg_reader = reader, .dim = 64});
//
// A draft that is used twice is one object, as with !Ref. A member that is left alone keeps its
// value in `Args`, or takes that of its shared width; exp_global supplies only components, not
// numbers.
namespace xtrain {

class Draft {
 public:
  Draft(const ComponentType& type, std::any args);

  template <class Interface>
  operator Child<Interface>() const {  // NOLINT(google-explicit-constructor)
    return Child<Interface>::from_draft(node_);
  }

  // The config whose root this is, to be resolved and checked like any other.
  Node assemble() const;

 private:
  std::shared_ptr<const Node> node_;
};

template <class Concrete>
Draft draft(typename Concrete::Args args = {}) {
  return {registration::describe<Concrete>(), std::move(args)};
}

}  // namespace xtrain
