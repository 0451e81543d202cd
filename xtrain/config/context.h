#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xtrain/base/files.h"
#include "xtrain/base/random.h"
#include "xtrain/config/child.h"

namespace xtrain {

// An object and the config path that it was built from.
template <class T>
struct Named {
  std::string path;
  std::shared_ptr<T> object;
  std::string tag{};
  std::optional<Origin> origin{};
};

// A file that a run is about to train on.
struct TrainingFile {
  Path path;
  std::shared_ptr<const Blueprint> reader;  // The reader that reads it in training.
  bool is_target = false;
  std::optional<std::string> tag{};  // The source tag that is put before each line.
  Path source{};  // For a model that learns from pairs: the target's source file.
};

// The training files of each component that learns from them: readers, vocabularies and their
// owners.
using TrainingFiles = std::map<const Blueprint*, std::vector<TrainingFile>>;

// A component whose constructor takes no context, but which needs its training files.
class TrainingFileUser {
 public:
  virtual ~TrainingFileUser() = default;
  // Called after construction, if the component is being fine-tuned.
  virtual void fine_tune_on(Context& context) = 0;
};

// Builds components from their checked arguments (Blueprints), one object for each config node,
// which is how !Ref shares. A constructor also asks it about the component being built: its config
// path, random stream and training files, and the files that are saved with the model, such as
// vocabularies.
class Context {
 public:
  // The folder of the files kept with a model, when that model is built again.
  struct Saved {
    Path folder;
    bool has_weights;  // Whether saved weights will replace the initial ones.
    // The kept files' contents by name. If given, the folder is not read.
    std::optional<std::map<std::string, std::string>> files{};
  };

  explicit Context(Random random = Random(), std::optional<Saved> saved = {})
      : random_(random), saved_(std::move(saved)) {}

  // Call it before building.
  void set_training_files(TrainingFiles files) { training_files_ = std::move(files); }

  // Builds a child, or returns the object already built for its node. Null for a null child.
  template <class Interface>
  std::shared_ptr<Interface> build(const Child<Interface>& child) {
    return child ? std::dynamic_pointer_cast<Interface>(build_once(child.blueprint())) : nullptr;
  }

  template <class Interface>
  std::vector<std::shared_ptr<Interface>> build(const std::vector<Child<Interface>>& children) {
    std::vector<std::shared_ptr<Interface>> objects;
    objects.reserve(children.size());
    for (const Child<Interface>& child : children) objects.push_back(build(child));
    return objects;
  }

  // Everything built so far that is a T, children before their parents.
  template <class T>
  std::vector<Named<T>> built() const {
    std::vector<Named<T>> found;
    for (const auto& [blueprint, object] : built_) {
      if (auto cast = std::dynamic_pointer_cast<T>(object)) {
        found.push_back({blueprint->path, cast, blueprint->type->tag, blueprint->origin});
      }
    }
    return found;
  }

  // The following concern the component being built.
  const std::string& path() const { return current_->path; }
  bool has(Trait trait) const { return current_->traits.contains(trait); }
  Random random() const { return random_.fork(path()); }
  // Whether the component is being rebuilt from a saved run, to predict or to resume.
  bool is_saved() const { return saved_.has_value(); }
  // Whether saved weights will replace its initial ones.
  bool has_saved_weights() const { return (saved_ && saved_->has_weights) || current_->origin; }
  // The files that the component will be trained on. Empty when its run has already started.
  std::span<const TrainingFile> training_files() const;
  // Whether the component comes from a saved model and has new training files to adapt to.
  bool is_fine_tuned() const { return current_->origin && !training_files().empty(); }

  using Extend = std::function<std::string(std::string stored)>;
  // The bytes of a file that travels with the model, such as a vocabulary: the saved copy if there
  // is a saved or loaded model, else what `make` returns. Fine-tuning passes it through `extend`.
  std::string keep_with_model(std::string_view suffix, const std::function<std::string()>& make,
                              const Extend& extend = {});
  // Like keep_with_model(), for a file that starts empty and is not saved while it is empty.
  std::string keep_unless_empty(std::string_view suffix, const Extend& extend);
  // Records that fine-tuning has appended `count` entries to a vocabulary. A table may load stored
  // weights with fewer rows only if it has grown by a recorded count.
  void note_gain(int64_t count, std::string_view noun);

  // Which revision of its conventions, such as how it normalises text, the component must follow:
  // the one that its weights were trained with, or `newest` in a new model. Revisions count from 1,
  // and all but the first are noted in a file that travels with the model.
  int revision(int newest);
  // Like revision(), but fine-tuning moves the component to the newest revision.
  int renewed_revision(int newest);

  // The following concern all components.
  const std::set<int64_t>& gains() const { return gains_; }
  void keep_file(const std::string& name, std::string bytes) {
    kept_files_[name] = std::move(bytes);
  }
  // The contents of the files to save with the model, by file name.
  const std::map<std::string, std::string>& kept_files() const { return kept_files_; }

 private:
  std::shared_ptr<Component> build_once(const std::shared_ptr<const Blueprint>& blueprint);

  // Where the saved copy of a kept file is. Nothing for a new model.
  std::optional<Path> stored_path(std::string_view suffix) const;
  bool is_stored(std::string_view suffix) const;

  Random random_;
  std::optional<Saved> saved_;
  std::shared_ptr<const Blueprint> current_ = std::make_shared<Blueprint>();
  std::vector<std::pair<std::shared_ptr<const Blueprint>, std::shared_ptr<Component>>> built_;
  std::map<std::string, std::string> kept_files_;
  TrainingFiles training_files_;
  std::set<int64_t> gains_;
};

}  // namespace xtrain
