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
  std::shared_ptr<const Blueprint> reader;  // What reads it in training.
  bool is_target = false;
  std::optional<std::string> tag{};  // It stands before each line.
};

// By the components that learn from them: readers, their vocabularies, and the parts that have one.
using TrainingFiles = std::map<const Blueprint*, std::vector<TrainingFile>>;

// A component whose constructor takes no context, but which needs its training files.
class TrainingFileUser {
 public:
  virtual ~TrainingFileUser() = default;
  // Called once it is built, if it is fine-tuned.
  virtual void fine_tune_on(Context& context) = 0;
};

// Builds components: one object per node, which is how !Ref shares.
class Context {
 public:
  // The folder of the files kept with a model, when that model is built again.
  struct Saved {
    Path folder;
    bool has_weights;  // They will replace the initial ones.
    // By name, in place of the folder.
    std::optional<std::map<std::string, std::string>> files{};
  };

  explicit Context(Random random = Random(), std::optional<Saved> saved = {})
      : random_(random), saved_(std::move(saved)) {}

  // Call it before building.
  void set_training_files(TrainingFiles files) { training_files_ = std::move(files); }

  // Null for a null child.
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
  // Whether it is being built again, to predict or to go on training.
  bool is_saved() const { return saved_.has_value(); }
  // Whether saved weights will replace its initial ones.
  bool has_saved_weights() const { return (saved_ && saved_->has_weights) || current_->origin; }
  // What it is about to be trained on. There is nothing once its run has started.
  std::span<const TrainingFile> training_files() const;
  // Whether it comes from a saved model and has training files, whose news it is to take in.
  bool is_fine_tuned() const { return current_->origin && !training_files().empty(); }

  using Extend = std::function<std::string(std::string stored)>;
  // The bytes of a file that travels with the model, such as a vocabulary: the saved copy if there
  // is a saved or loaded model, else what `make` returns. Fine-tuning passes it through `extend`.
  std::string keep_with_model(std::string_view suffix, const std::function<std::string()>& make,
                              const Extend& extend = {});
  // The same for a file that begins empty, and is left out while it is.
  std::string keep_unless_empty(std::string_view suffix, const Extend& extend);
  // Says that fine-tuning has put so many entries after a vocabulary's own. Only a table that is
  // longer by as many rows can take the weights of its stored one.
  void note_gain(int64_t count, std::string_view noun);

  // Which revision of its conventions, such as how it normalises text, the component must follow:
  // the one that its weights were trained with, or `newest` in a new model. Revisions count from 1,
  // and all but the first are noted in a file that travels with the model.
  int revision(int newest);
  // The same for conventions that fine-tuning brings up to date.
  int renewed_revision(int newest);

  // The following concern all components.
  const std::set<int64_t>& gains() const { return gains_; }
  void keep_file(const std::string& name, std::string bytes) {
    kept_files_[name] = std::move(bytes);
  }
  // By file name.
  const std::map<std::string, std::string>& kept_files() const { return kept_files_; }

 private:
  std::shared_ptr<Component> build_once(const std::shared_ptr<const Blueprint>& blueprint);

  // Nothing in a new model.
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
