#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "xtrain/pretrained/hub/repository.h"

namespace xtrain::hub {

// A published model's safetensors, in one file or in shards. Names are those of the bare model:
// without `bert.`, `roberta.` or `model.`, and with `weight` and `bias` for `gamma` and `beta`.
class WeightFiles {
 public:
  explicit WeightFiles(const Repository& repository);

  bool has(const std::string& name) const { return tensors_.contains(name); }
  const std::vector<int64_t>& shape(const std::string& name) const { return find(name).shape; }
  // As float32. Throws an InputError unless the tensor has this shape.
  void read(const std::string& name, const std::vector<int64_t>& shape, std::span<float> out) const;

 private:
  struct Stored {
    std::string type;
    std::vector<int64_t> shape;
    std::string_view bytes;
  };

  void add_file(const Path& path, const std::string& name);
  const Stored& find(const std::string& name) const;

  std::string source_;
  std::list<MappedFile> files_;
  std::map<std::string, Stored> tensors_;
};

}  // namespace xtrain::hub
