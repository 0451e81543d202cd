#include "test/fuzz/published_files.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "test/support/scratch.h"
#include "test/support/tiny_models.h"
#include "test/support/tiny_tokenizers.h"
#include "xtrain/formats/vector_file.h"
#include "xtrain/pretrained/hub/character_map.h"
#include "xtrain/pretrained/weight_files.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

// Without the wait for the disk that saving has.
Path as_fuzzed_file(std::string_view name, const std::string& bytes) {
  static const Scratch kFolder;
  std::filesystem::remove(kFolder / name);
  std::ofstream(kFolder / name, std::ios::binary) << bytes;
  return kFolder / name;
}

}  // namespace

bool accepts_character_map(const std::string& bytes) {
  const auto accepts = [&](hub::CharacterMap (*read)(std::string_view)) {
    const std::vector<char> exact(bytes.begin(), bytes.end());  // So that reading past it shows.
    try {
      read({exact.data(), exact.size()}).apply("Ae\u0301 \uFB01\u732B\xFF" + bytes.substr(0, 32));
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  const std::array outcomes{accepts([](std::string_view map) { return hub::CharacterMap(map); }),
                            accepts(hub::CharacterMap::from_sentencepiece_model),
                            accepts(hub::CharacterMap::from_base64)};
  return std::ranges::count(outcomes, true) > 0;
}

std::vector<std::string> character_map_samples() {
  const std::string rules = compiled_rules({{"A", "a"}, {"e\u0301", "\u00E9"}});
  return {rules, sentencepiece_bytes({"<unk>"}, {{"a", -1}}, rules)};
}

bool accepts_published_weights(const std::string& bytes) {
  try {
    const WeightFiles files(
        hub::Repository(as_fuzzed_file("model.safetensors", bytes).parent_path(), "main"),
        {"model."});
    files.read("a", {1, 2});
    files.read("b", {2});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<std::string> published_weight_samples() {
  return {TinyModel::serialize({{"model.a", {{1, 2}, "12345678"}}, {"b", {{2}, "1234", "BF16"}}})};
}

// A zip's checksums would stop nearly every change to its pickle, so bytes that begin as a bare
// pickle of a dict are put into a sound one.
bool accepts_torch_file(const std::string& bytes) {
  static const Scratch kFolder;
  const Path file = kFolder / "pytorch_model.bin";
  std::filesystem::remove(file);
  const File out = File::open_for_writing(file, 0);
  const std::string numbers(48, '\0');
  const std::array members{ZipMember{"a/data.pkl", bytes}, ZipMember{"a/data/0", numbers},
                           ZipMember{"a/data/1", numbers}, ZipMember{"a/data/2", numbers},
                           ZipMember{"a/data/3", numbers}};
  bytes.starts_with("PK") || bytes.starts_with("\x80\x02\x8a") ? out.write(bytes)
                                                               : write_zip(out, members);
  try {
    const WeightFiles files(hub::Repository(kFolder.path(), "main"), {"model."});
    files.read("turned", {3, 2}).contiguous();
    for (const char* name : {"a", "half", "brain"}) files.read(name, {2});
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<std::string> torch_file_samples() {
  const Path folder = XTRAIN_SOURCE_DIR "/test/hub/saved_by_torch";
  std::vector samples{read_file(folder / "zip.bin"), read_file(folder / "legacy.bin")};
  for (const std::string name : {"zip", "protocol4"}) {
    std::string& pickle = samples.emplace_back();
    ZipReader(folder / (name + ".bin"), ZipReader::Kind::checkpoint)
        .read(name + "/data.pkl", [&](std::string_view block) { pickle += block; });
  }
  return samples;
}

bool accepts_vectors(const std::string& bytes) {
  try {
    std::array<float, 2> values{};
    for (VectorFile file(as_fuzzed_file("vectors", bytes), values.size()); file.next();) {
      file.read_values(values);
      if (file.word().empty() || file.word().find('\n') != std::string::npos ||
          find_invalid_utf8(file.word()) != std::string::npos || !std::isfinite(values[0])) {
        throw std::logic_error("a word is one line of UTF-8, and its numbers are finite");
      }
    }
    return true;
  } catch (const InputError&) {
    return false;
  }
}

std::vector<std::string> vector_samples() {
  const std::string numbers(bytes_of(std::array{0.1F, -2.0F}));
  return {"3 2\nthe 0.1 -2e-3 \n\xD0\xB4\xD0 1 2 \net al. 3 4 \n", "a\t1\t2\r\n. . . 0.5 0.25",
          "2 2\na " + numbers + "\nb c " + numbers + "\n",
          gzip("2 2\na " + numbers + "b " + numbers)};
}

}  // namespace xtrain::test
