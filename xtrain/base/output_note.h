#pragma once

#include <optional>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

namespace xtrain {

// What xtrain remembers of a file that it wrote, so that it can tell that file from the user's own.
// The note on `folder/name` is `folder/.xtrain/name.note`, and so moves with it.
struct OutputNote {
  // Checksums of what the file may hold: the last content, and the one before while it is being
  // replaced. A file that is written bit by bit, such as a log, has none.
  std::vector<std::string> checksums{};
  Path run{};            // The real path of the model_file of the run that it belongs to, if any.
  std::string recipe{};  // For a preprocessed file, a checksum of the inputs and settings.

  // Nothing if there is no note, or none that can be read.
  static std::optional<OutputNote> read(const Path& file);
  void save(const Path& file) const;
  static void remove(const Path& file);

  // False once someone else has changed the file.
  bool describes(const Path& file) const;
};

}  // namespace xtrain
