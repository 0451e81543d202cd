#pragma once

#include <optional>
#include <string>

#include "xtrain/config/registry.h"

namespace xtrain {

struct PackOptions {
  // For the card: a licence, say. A pack that is packed again keeps its own unless one is given.
  std::optional<std::string> note{};
  bool overwrite = false;
};

// Makes a saved model into one file that tells nothing of its author's machine. Returns its card.
std::string pack_model(const Path& model_file, const Path& output, const Registry& registry,
                       const PackOptions& options = {});

}  // namespace xtrain
