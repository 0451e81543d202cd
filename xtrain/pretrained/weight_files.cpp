#include "xtrain/pretrained/weight_files.h"

#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain {
namespace {

// Published indices have well under a megabyte.
constexpr size_t kMaxIndexBytes = size_t{16} << 20;

std::string plain_name(std::string_view name, std::span<const std::string> prefixes) {
  for (const std::string& prefix : prefixes) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return replace_all(replace_all(name, "Norm.gamma", "Norm.weight"), "Norm.beta", "Norm.bias");
}

std::set<std::string> names_of_shards(const hub::Repository& repository) {
  const std::string name = "model.safetensors.index.json";
  const std::optional<Path> index = repository.find(name);
  if (!index) {
    for (const char* pickle : {"pytorch_model.bin", "pytorch_model.bin.index.json"}) {
      if (!repository.has(pickle)) continue;
      throw InputError(
          "{} has its weights only as a pickle ({}), which can run code and which xtrain does not "
          "read. Choose a revision or a copy that has model.safetensors",
          repository.source(), pickle);
    }
    if (repository.is_offline()) repository.require("model.safetensors");
    throw InputError("{} has no weights: model.safetensors is missing", repository.source());
  }
  std::set<std::string> shards;
  try {
    const MappedFile file(*index);
    if (file.bytes().size() > kMaxIndexBytes)
      throw hub::Malformed("it is larger than the limit of {} MB", kMaxIndexBytes >> 20);
    const hub::Json json = hub::parse_json_object(file.bytes());
    // Shard names need no check here: the repository refuses one that leads outside it.
    for (const hub::Json& shard : json.at("weight_map")) shards.insert(shard.get<std::string>());
  } catch (const hub::Json::exception&) {
    throw InputError("{}: {} has no weight_map that can be read", repository.source(), name);
  } catch (const hub::Malformed& fault) {
    throw InputError("{}: {} has no weight_map that can be read: {}", repository.source(), name,
                     fault.what());
  }
  return shards;
}

// Converts stored numbers to float. It copies each one, since they need not be aligned in the file.
template <class Number>
bool convert_numbers(std::string_view bytes, std::span<float> out) {
  if (bytes.size() != out.size() * sizeof(Number)) return false;
  for (size_t i = 0; i < out.size(); ++i) {
    Number number;
    std::memcpy(&number, bytes.data() + (i * sizeof(Number)), sizeof(Number));
    out[i] = number;
  }
  return true;
}

}  // namespace

WeightFiles::WeightFiles(const hub::Repository& repository, std::vector<std::string> prefixes)
    : source_(repository.source()), prefixes_(std::move(prefixes)) {
  if (const std::optional<Path> whole = repository.find("model.safetensors")) {
    add_file(*whole, "model.safetensors");
    return;
  }
  for (const std::string& name : names_of_shards(repository)) {
    const std::optional<Path> shard = repository.find(name);
    if (!shard) throw InputError("{}: the shard {} is missing", source_, name);
    add_file(*shard, name);
  }
}

void WeightFiles::add_file(const Path& path, const std::string& name) {
  const std::string subject = source_ + ": " + name;
  const std::string_view bytes = files_.emplace_back(path).bytes();
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError("{} is only a Git LFS pointer; run `git lfs pull` there", subject);
  Safetensors file = parse_safetensors(bytes, subject);
  for (auto& [key, entry] : file.tensors) tensors_[plain_name(key, prefixes_)] = std::move(entry);
}

const Safetensors::Entry& WeightFiles::find(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw InputError("{} has no weights for {}", source_, name);
  return found->second;
}

void WeightFiles::read(const std::string& name, const std::vector<int64_t>& shape,
                       std::span<float> out) const {
  const Safetensors::Entry& stored = find(name);
  if (stored.shape != shape) {
    throw InputError("{} holds {} as {}, but its config.json makes it {}", source_, name,
                     stored.shape, shape);
  }
  const std::map<std::string, bool (*)(std::string_view, std::span<float>)> converters{
      {"F32", convert_numbers<float>},
      {"F16", convert_numbers<c10::Half>},
      {"BF16", convert_numbers<c10::BFloat16>}};
  const auto converter = converters.find(stored.dtype);
  if (converter == converters.end()) {
    throw InputError("{} holds {} as {}; xtrain reads F32, F16 and BF16", source_, name,
                     stored.dtype);
  }
  if (!converter->second(stored.bytes, out))
    throw InputError("{}: the shape of {} does not fit its bytes", source_, name);
  if (std::ranges::all_of(out, [](float x) { return std::isfinite(x); })) return;
  throw InputError("{}: {} holds numbers that are not finite", source_, name);
}

}  // namespace xtrain
