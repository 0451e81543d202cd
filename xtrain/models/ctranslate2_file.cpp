#include "xtrain/models/ctranslate2_file.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "xtrain/base/error.h"

namespace xtrain {
namespace {

constexpr uint32_t kBinaryVersion = 6;
constexpr uint32_t kTranslatorRevision = 7;
constexpr uint32_t kEncoderRevision = 1;
constexpr std::array kTypesById{at::kFloat, at::kChar, at::kShort, at::kInt};

template <class Number>
void write_number(const File& file, size_t value) {
  if (value > std::numeric_limits<Number>::max()) {
    throw InputError("the model is too large for CTranslate2's format");
  }
  file.write(bytes_of(std::array{static_cast<Number>(value)}));
}

void write_name(const File& file, const std::string& name) {
  write_number<uint16_t>(file, name.size() + 1);
  file.write({name.c_str(), name.size() + 1});
}

void write_variable(const File& file, const Tensor& x) {
  write_number<uint8_t>(file, x.dim());
  for (const int64_t size : x.sizes()) write_number<uint32_t>(file, size);
  write_number<uint8_t>(file, std::ranges::find(kTypesById, x.scalar_type()) - kTypesById.begin());
  write_number<uint32_t>(file, x.nbytes());
  file.write({static_cast<const char*>(x.const_data_ptr()), x.nbytes()});
}

}  // namespace

void save_ctranslate2_file(const Path& path, const std::map<std::string, Tensor>& variables,
                           Ctranslate2Model kind) {
  const bool is_encoder = kind == Ctranslate2Model::encoder;
  std::vector<std::pair<std::string, Tensor>> stored;
  std::map<std::string, std::string> aliases;
  for (const auto& [name, x] : variables) {
    const auto same =
        std::ranges::find_if(stored, [&](const auto& other) { return other.second.is_same(x); });
    if (same == stored.end()) {
      stored.emplace_back(name, x);
    } else {
      aliases[name] = same->first;
    }
  }
  save_file(path, [&](const File& file) {
    write_number<uint32_t>(file, kBinaryVersion);
    write_name(file, is_encoder ? "TransformerEncoderSpec" : "TransformerSpec");
    write_number<uint32_t>(file, is_encoder ? kEncoderRevision : kTranslatorRevision);
    write_number<uint32_t>(file, stored.size());
    for (const auto& [name, x] : stored) {
      write_name(file, name);
      write_variable(file, x.contiguous());
    }
    write_number<uint32_t>(file, aliases.size());
    for (const auto& [alias, name] : aliases) {
      write_name(file, alias);
      write_name(file, name);
    }
  });
}

}  // namespace xtrain
