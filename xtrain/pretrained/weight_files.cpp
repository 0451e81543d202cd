#include "xtrain/pretrained/weight_files.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/weight_listing.h"
#include "xtrain/store/safetensors.h"

namespace xtrain {
namespace {

std::string plain_name(std::string_view name, std::span<const std::string> prefixes) {
  for (const std::string& prefix : prefixes) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return replace_all(replace_all(name, "Norm.gamma", "Norm.weight"), "Norm.beta", "Norm.bias");
}

// A flat tensor of these bytes, or of a copy if they are not aligned.
Tensor numbers_of(std::string_view bytes, at::ScalarType type) {
  const size_t size = c10::elementSize(type);
  const auto count = static_cast<int64_t>(bytes.size() / size);
  if (reinterpret_cast<uintptr_t>(bytes.data()) % size == 0)
    return at::from_blob(const_cast<char*>(bytes.data()), {count}, type);
  Tensor copy = at::empty({count}, type);
  std::memcpy(copy.data_ptr(), bytes.data(), copy.nbytes());
  return copy;
}

}  // namespace

WeightFiles::WeightFiles(const hub::Repository& repository, std::vector<std::string> prefixes)
    : source_(repository.source()), prefixes_(std::move(prefixes)) {
  const hub::WeightListing listing(repository);
  for (const std::string& name : listing.names) {
    const std::optional<Path> path = repository.find(name);
    if (!path) throw InputError("{}: the shard {} is missing", source_, name);
    const std::string subject = source_ + ": " + name;
    if (MappedFile(*path).bytes().starts_with("version https://git-lfs"))
      throw InputError("{} is only a Git LFS pointer; run `git lfs pull` there", subject);
    listing.are_safetensors ? add_safetensors(*path, subject) : add_torch_file(*path, subject);
  }
}

void WeightFiles::add_safetensors(const Path& path, const std::string& subject) {
  for (const auto& [key, entry] :
       parse_safetensors(safetensors_.emplace_back(path).bytes(), subject).tensors)
    tensors_[plain_name(key, prefixes_)] = {
        entry.dtype, entry.shape, {}, [bytes = entry.bytes] { return bytes; }};
}

void WeightFiles::add_torch_file(const Path& path, const std::string& subject) {
  const hub::TorchFile& file = torch_files_.emplace_back(path, subject);
  for (const auto& [key, entry] : file.tensors())
    tensors_[plain_name(key, prefixes_)] = {entry.dtype, entry.shape, entry.strides,
                                            [&file, &entry] { return file.bytes_of(entry); }};
}

const WeightFiles::Stored& WeightFiles::find(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw InputError("{} has no weights for {}", source_, name);
  return found->second;
}

Tensor WeightFiles::read(const std::string& name, const std::vector<int64_t>& shape) const {
  const Stored& stored = find(name);
  if (stored.shape != shape) {
    throw InputError("{} holds {} as {}, but its config.json makes it {}", source_, name,
                     stored.shape, shape);
  }
  const std::map<std::string, at::ScalarType> types{
      {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
  const auto type = types.find(stored.dtype);
  if (type == types.end()) {
    throw InputError("{} holds {} as {}; xtrain reads F32, F16 and BF16", source_, name,
                     stored.dtype);
  }
  for (const MappedFile& file : safetensors_) file.release_pages();
  const std::string_view bytes = stored.bytes();
  if (stored.strides.empty() &&
      bytes.size() != c10::multiply_integers(shape) * c10::elementSize(type->second))
    throw InputError("{}: the shape of {} does not fit its bytes", source_, name);
  const Tensor numbers = numbers_of(bytes, type->second);
  Tensor x =
      stored.strides.empty() ? numbers.view(shape) : numbers.as_strided(shape, stored.strides);
  const auto [least, most] = x.aminmax();
  if (std::isfinite(least.item<float>()) && std::isfinite(most.item<float>())) return x;
  throw InputError("{}: {} holds numbers that are not finite", source_, name);
}

}  // namespace xtrain
