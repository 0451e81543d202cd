#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "xtrain/nn/tensor.h"
#include "xtrain/pretrained/hub/repository.h"
#include "xtrain/pretrained/hub/torch_file.h"

namespace xtrain {

// A published model's weights. Names are those of the bare model: without the `prefixes`, and with
// `weight` and `bias` for `gamma` and `beta`.
class WeightFiles {
 public:
  WeightFiles(const hub::Repository& repository, std::vector<std::string> prefixes);

  bool has(const std::string& name) const { return tensors_.contains(name); }
  const std::vector<int64_t>& shape(const std::string& name) const { return find(name).shape; }
  // A tensor in the precision that it is stored in. It is only for reading, and lasts until the
  // next call. Throws an InputError unless it has this shape, and finite numbers.
  Tensor read(const std::string& name, const std::vector<int64_t>& shape) const;

 private:
  struct Stored {
    std::string dtype;
    std::vector<int64_t> shape;
    std::vector<int64_t> strides;  // None if it is contiguous.
    std::function<std::string_view()> bytes;
  };

  void add_safetensors(const Path& path, const std::string& subject);
  void add_torch_file(const Path& path, const std::string& subject);
  const Stored& find(const std::string& name) const;

  std::string source_;
  std::vector<std::string> prefixes_;
  std::list<MappedFile> safetensors_;
  std::list<hub::TorchFile> torch_files_;
  std::map<std::string, Stored> tensors_;
};

}  // namespace xtrain
