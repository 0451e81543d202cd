#pragma once

#include "xtrain/config/model_reach.h"
#include "xtrain/config/registry.h"

// A saved model is untrusted data: it may run no command, and may name only paths that are known to
// be safe. Every config value records where it was written, so these checks run last, on the
// resolved config, and no reference or merge can bypass them.
namespace xtrain {

// The YAML of a model file, marked as a saved model's.
Node parse_saved_model(const Path& model_file, std::string text, Diagnostics& diagnostics);

// Throws an InputError if a link leads out of the .data folder, unless it is a kept file whose
// checksum the weights record.
void expect_no_stray_links(const Path& model_file);

// For prediction, which writes no reports: takes the reporters out of a saved config.
void drop_reporters(Node& config, const Registry& registry);
// For prediction: refuses those of `files` that the model may not read or write.
void confine_for_prediction(const Path& model_file, const Node& config, const NamedFiles& files,
                            const Registry& registry, Diagnostics& diagnostics);

// The models that the experiments of one file load with !LoadSerialized.
class LoadedModels {
 public:
  LoadedModels(Path experiment_folder, const Registry& registry, Diagnostics& diagnostics)
      : folder_(std::move(experiment_folder)), registry_(registry), diagnostics_(diagnostics) {}

  // `text` is given for a model that an earlier experiment of the file will save.
  Node read(const Path& model_file, const std::optional<std::string>& text);

  // Makes the loaded parts of a resolved experiment safe: redirects their outputs to this
  // experiment's own paths, drops their unsafe preprocessing, and refuses any other unsafe path.
  void confine(Node& config, const std::string& name) const;

  // A loaded component as its file has it; null for any other.
  const Node* saved_form(const Node& component) const;

 private:
  class Confinement;

  struct Parent {
    std::optional<ModelReach> reach;  // None if an earlier experiment of this file saves the model.
    bool is_in_place = true;
    Node saved;
  };

  Path folder_;
  const Registry& registry_;
  Diagnostics& diagnostics_;
  std::map<std::string, Parent> parents_;  // By the name of the file.
};

}  // namespace xtrain
