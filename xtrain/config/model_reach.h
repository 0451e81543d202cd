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

  // The folder that the model's run was laid out in, if the model is unedited and still lies where
  // its config puts it. `saved_as` is its model_file, with "." for {EXP_DIR}.
  std::optional<Path> run_folder(const Path& saved_as) const;

  void open(const Path& folder) { open_folders_.push_back(real_path(folder)); }
  bool is_open(const Path& file) const;
  bool may_read(const Path& file) const;

 private:
  Path model_file_;
  std::optional<InputRecord> record_;
  std::vector<Path> open_folders_;
};

// Whether `file` is `folder` or lies in it, links followed, under no name that starts with a dot.
bool lies_openly_in(const Path& file, const Path& folder);

}  // namespace xtrain
