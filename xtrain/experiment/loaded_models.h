#pragma once

#include "xtrain/config/model_reach.h"
#include "xtrain/config/registry.h"

// A saved model is data, whoever made it: it runs no command, and its paths count only where they
// are known to be safe. Every value of a config remembers where it was written, so these checks
// come last and do not depend on how a value reached its place.
namespace xtrain {

// The YAML of a model file, marked as a saved model's.
Node parse_saved_model(const Path& model_file, std::string text, Diagnostics& diagnostics);

// Throws an InputError if the .data folder has a link that the weights do not vouch for.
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

  // In a resolved experiment, gives the outputs that a model names places of the experiment's own,
  // drops the model's preprocessing where it would reach further, and refuses all else.
  void confine(Node& config, const std::string& name) const;

  // A loaded component as its file has it; null for any other.
  const Node* saved_form(const Node& component) const;

 private:
  class Confinement;

  struct Parent {
    std::optional<ModelReach> reach;  // None if this file makes it.
    bool is_in_place = true;
    Node saved;
  };

  Path folder_;
  const Registry& registry_;
  Diagnostics& diagnostics_;
  std::map<std::string, Parent> parents_;  // By the name of the file.
};

}  // namespace xtrain
