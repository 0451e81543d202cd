#pragma once

#include "xtrain/base/files.h"

namespace xtrain {

// Where a model's parts lie.
struct ModelFiles {
  Path config;  // `model_file` itself.

  Path data() const { return with_suffix(config, ".data"); }
  Path weights() const { return data() / "weights.safetensors"; }
  Path results() const { return data() / "results.json"; }
  Path state() const { return with_suffix(config, ".state"); }
  Path checkpoints() const { return with_suffix(config, ".checkpoints"); }
};

// Keeps other runs off a model's files. The system releases it when its holder dies.
class RunLock {
 public:
  explicit RunLock(const ModelFiles& files);

 private:
  File file_;
};

}  // namespace xtrain
