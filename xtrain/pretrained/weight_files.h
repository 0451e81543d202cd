#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "xtrain/pretrained/hub/repository.h"
#include "xtrain/store/safetensors.h"

namespace xtrain {

// A published model's safetensors, in one file or in shards. Names are those of the bare model:
// without the `prefixes`, and with `weight` and `bias` for `gamma` and `beta`.
class WeightFiles {
 public:
  WeightFiles(const hub::Repository& repository, std::vector<std::string> prefixes);

  bool has(const std::string& name) const { return tensors_.contains(name); }
  const std::vector<int64_t>& shape(const std::string& name) const { return find(name).shape; }
  // Reads a tensor as float32. Throws an InputError unless it has this shape.
  void read(const std::string& name, const std::vector<int64_t>& shape, std::span<float> out) const;

 private:
  void add_file(const Path& path, const std::string& name);
  const Safetensors::Entry& find(const std::string& name) const;

  std::string source_;
  std::vector<std::string> prefixes_;
  std::list<MappedFile> files_;
  std::map<std::string, Safetensors::Entry> tensors_;
};

}  // namespace xtrain
