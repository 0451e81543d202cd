#pragma once

#include <optional>
#include <vector>

#include "xtrain/config/input_record.h"

namespace xtrain {

// Which files a saved model may name. It may come from anyone, so a path in it counts only if it is
// known to be safe:
//
//   - the file lies in the model's own .data folder;
//   - it has the content that the model's run recorded, which its author therefore had; or
//   - it lies in a folder that has been opened to the model, and is not hidden.
class ModelReach {
 public:
  explicit ModelReach(const Path& model_file);

  // Lets the model use the folder of its run, if the model file is unedited and still lies where
  // its config says. Returns false otherwise. `saved_as` is its model_file, with "." for {EXP_DIR}.
  // `project` is the folder of the user's experiment file, or the working directory.
  bool open_run_folder(const Path& saved_as, const Path& project);

  // Whether the file lies in the run's folder, and is named after the model as a log is.
  bool bears_its_name(const Path& file) const;
  bool is_open(const Path& file) const;
  bool may_read(const Path& file) const;

 private:
  std::optional<Path> claimed_folder(const Path& saved_as) const;
  bool is_behind_users_link(const Path& file, const Path& project) const;

  Path model_file_;
  std::optional<InputRecord> record_;
  std::optional<Path> run_folder_;
  std::vector<Path> open_folders_;
  std::vector<Path> projects_;  // The open folders that are the user's, and not only the run's.
};

// Whether `file` is `folder` or lies in it, links followed, under no name that starts with a dot.
bool lies_openly_in(const Path& file, const Path& folder);

}  // namespace xtrain
