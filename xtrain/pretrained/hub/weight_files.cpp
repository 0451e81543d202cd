#include "xtrain/pretrained/hub/weight_files.h"

#include <fmt/ranges.h>
#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/tokenizer_files.h"

namespace xtrain::hub {
namespace {

// Published headers and indices have well under a megabyte.
constexpr size_t kMaxHeaderBytes = size_t{16} << 20;

Json parse_header(std::string_view text) {
  if (text.size() > kMaxHeaderBytes) {
    throw Malformed("it is larger than the limit of {} MB", kMaxHeaderBytes >> 20);
  }
  return parse_json_object(text);
}

// Callers size their tables by a shape before they read it. No number takes under half a byte.
bool can_fit(std::span<const int64_t> shape, size_t bytes) {
  double count = 1;
  for (const int64_t extent : shape) count *= static_cast<double>(extent);
  return count <= 2.0 * bytes && std::ranges::all_of(shape, [](int64_t n) { return n >= 0; });
}

std::string plain_name(std::string_view name) {
  for (const std::string_view wrapper : {"bert.", "roberta.", "model."}) {
    if (name.starts_with(wrapper)) name.remove_prefix(wrapper.size());
  }
  return replace_all(replace_all(name, "Norm.gamma", "Norm.weight"), "Norm.beta", "Norm.bias");
}

std::set<std::string> names_of_shards(const Repository& repository) {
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
    const Json json = parse_header(MappedFile(*index).bytes());
    // The repository refuses a name that leads outside it.
    for (const Json& shard : json.at("weight_map")) shards.insert(shard.get<std::string>());
  } catch (const Json::exception&) {
    throw InputError("{}: {} has no weight_map that can be read", repository.source(), name);
  } catch (const Malformed& fault) {
    throw InputError("{}: {} has no weight_map that can be read: {}", repository.source(), name,
                     fault.what());
  }
  return shards;
}

// The numbers of a file need not be aligned.
template <class Number>
bool convert_numbers(std::string_view bytes, std::span<float> out) {
  if (bytes.size() != out.size() * sizeof(Number)) return false;
  for (size_t i = 0; i < out.size(); ++i) {
    Number number;
    hwy::CopyBytes<sizeof(Number)>(bytes.data() + (i * sizeof(Number)), &number);
    out[i] = hwy::ConvertScalarTo<float>(number);
  }
  return true;
}

}  // namespace

WeightFiles::WeightFiles(const Repository& repository) : source_(repository.source()) {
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
  const auto fail = [&](std::string_view cause) {
    throw InputError("{}: {} {}", source_, name, cause);
  };
  std::string_view bytes = files_.emplace_back(path).bytes();
  if (bytes.starts_with("version https://git-lfs"))
    fail("is only a Git LFS pointer; run `git lfs pull` there");
  uint64_t header_size = 0;
  if (bytes.size() < sizeof(header_size)) fail("is cut off");
  std::memcpy(&header_size, bytes.data(), sizeof(header_size));
  bytes.remove_prefix(sizeof(header_size));
  if (header_size > bytes.size()) fail("is cut off, or no safetensors file");
  const std::string_view data = bytes.substr(header_size);
  try {
    const Json header = parse_header(bytes.substr(0, header_size));
    for (const auto& [key, entry] : header.get_ref<const Json::object_t&>()) {
      if (key == "__metadata__") continue;
      const Json& offsets = entry.at("data_offsets");
      const uint64_t begin = offsets.at(0).get_ref<const Json::number_unsigned_t&>();
      const uint64_t end = offsets.at(1).get_ref<const Json::number_unsigned_t&>();
      if (begin > end || end > data.size()) fail("is cut off before the end of " + key);
      Stored stored{entry.at("dtype"), {}, data.substr(begin, end - begin)};
      for (const Json& extent : entry.at("shape")) {
        stored.shape.push_back(extent.is_number_integer() ? extent.get<int64_t>() : -1);
      }
      if (!can_fit(stored.shape, stored.bytes.size())) {
        fail(fmt::format("gives {} a shape that does not fit its bytes", key));
      }
      tensors_[plain_name(key)] = std::move(stored);
    }
  } catch (const Json::exception&) {
    fail("has a header that cannot be read");
  } catch (const Malformed& fault) {
    fail(fmt::format("has a header that cannot be read: {}", fault.what()));
  }
}

const WeightFiles::Stored& WeightFiles::find(const std::string& name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) throw InputError("{} has no weights for {}", source_, name);
  return found->second;
}

void WeightFiles::read(const std::string& name, const std::vector<int64_t>& shape,
                       std::span<float> out) const {
  const Stored& stored = find(name);
  if (stored.shape != shape) {
    throw InputError("{} holds {} as {}, but its config.json makes it {}", source_, name,
                     stored.shape, shape);
  }
  const std::map<std::string, bool (*)(std::string_view, std::span<float>)> converters{
      {"F32", convert_numbers<float>},
      {"F16", convert_numbers<hwy::float16_t>},
      {"BF16", convert_numbers<hwy::bfloat16_t>}};
  const auto converter = converters.find(stored.type);
  if (converter == converters.end()) {
    throw InputError("{} holds {} as {}; xtrain reads F32, F16 and BF16", source_, name,
                     stored.type);
  }
  if (!converter->second(stored.bytes, out))
    throw InputError("{}: the shape of {} does not fit its bytes", source_, name);
  if (std::ranges::all_of(out, [](float x) { return std::isfinite(x); })) return;
  throw InputError("{}: {} holds numbers that are not finite", source_, name);
}

}  // namespace xtrain::hub
