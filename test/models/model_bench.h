#pragma once

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/experiment/experiment.h"

namespace xtrain::test {

template <class Interface>
std::shared_ptr<Interface> build_any(const std::string& yaml) {
  static const Registry kRegistry = builtin_registry();
  return build<Interface>(yaml, kRegistry);
}

// With 11 ids and a default width of 8.
inline std::shared_ptr<Model> small_model(const std::string& tag, const std::string& arguments,
                                          Context& context) {
  static const Registry kRegistry = builtin_registry();
  const Child<Experiment> experiment =
      load_component<Experiment>(parse_yaml("!Experiment {name: e, exp_global: !ExpGlobal "
                                            "{default_layer_dim: 8, model_file: m, log_file: l}, "
                                            "model: " +
                                            tag +
                                            " {src_reader: !PlainTextReader {vocab_size: 11}, "
                                            "trg_reader: !Ref model.src_reader, " +
                                            arguments + "}}"),
                                 kRegistry);
  return context.build(experiment.args_if<Experiment>()->model);
}

}  // namespace xtrain::test
