#pragma once

#include <string>

#include "xtrain/base/files.h"

namespace xtrain::hub {

// The settings in the environment variables that Hugging Face's own tools read.
struct Environment {
  static Environment read();

  Path cache{};
  std::string endpoint{};  // Without a final slash.
  std::string token{};
  bool withholds_token = false;
  std::string offline_by{};  // The variable that forbids the network, if one does.
  int lookup_seconds = 0;
  int download_seconds = 0;
  bool progress_bars = true;
};

}  // namespace xtrain::hub
