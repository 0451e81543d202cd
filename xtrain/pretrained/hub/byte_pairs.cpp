// Byte-level BPE, as in GPT-2 (Radford et al., 2019), RoBERTa, BART and ModernBERT.

#include <algorithm>
#include <array>

#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/merges.h"
#include "xtrain/pretrained/hub/splitter.h"
#include "xtrain/text/regex.h"

namespace xtrain::hub {
namespace {

// Pieces are spelt in visible characters. A byte that is one in Latin-1 stands for itself, and the
// others take the code points from 256 upwards.
struct ByteAlphabet {
  constexpr ByteAlphabet() {
    byte_of.fill(-1);
    char32_t spare = 256;
    for (int byte = 0; byte < 256; ++byte) {
      const bool visible = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      letter_of[byte] = visible ? byte : spare++;
      byte_of[letter_of[byte]] = byte;
    }
  }

  std::array<char32_t, 256> letter_of{};
  std::array<int, 512> byte_of{};
};
constexpr ByteAlphabet kByteAlphabet;

// The pre-tokenization pattern, within whose matches merges stay: an English clitic; letters,
// numbers or other characters with the space before them; or white space less the last one before a
// word.
const Regex& stretch_pattern() {
  static const Regex pattern(fmt::format(
      "'(?:[stmd]|re|ve|ll)| ?(?:{0}+|{1}+|{2}+)|{3}+(?={3}|\\z)|{3}",
      character_class(R"([\p{L}])"), character_class(R"([\p{N}])"),
      character_class(R"([^\p{L}\p{N}\p{White_Space}])"), character_class(R"([\p{White_Space}])")));
  return pattern;
}

class BytePairs final : public Splitter {
 public:
  BytePairs(PieceTable table, bool space_first, bool composes = false)
      : Splitter(std::move(table)), space_first_(space_first), composes_(composes) {
    for (int byte = 0; byte < 256; ++byte) {
      byte_ids_[byte] = pieces().find(to_utf8({&kByteAlphabet.letter_of[byte], 1}));
    }
  }

  void add_merge(const Json& merge) { merges_.add(pieces(), halves_of_merge(merge)); }

  std::string normalize(std::string_view text) const override {
    return composes_ ? to_composed(text) : std::string(text);
  }

  void split(std::string_view text, Tokens& ids) const override {
    if (space_first_ && !text.starts_with(' ')) return split(fmt::format(" {}", text), ids);
    for (const std::string_view stretch : stretch_pattern().find_all(text)) {
      Tokens letters;
      for (const unsigned char byte : stretch) {
        if (byte_ids_[byte]) letters.push_back(*byte_ids_[byte]);
      }
      merges_.apply(letters, ids);
    }
  }

  std::string text_of(std::string_view piece) const override {
    std::string bytes;
    for (const char32_t letter : to_characters(piece)) {
      const int byte = letter < kByteAlphabet.byte_of.size() ? kByteAlphabet.byte_of[letter] : -1;
      if (byte < 0) return std::string(piece);
      bytes += static_cast<char>(byte);
    }
    return bytes;
  }

  bool keeps_spaces() const override { return true; }

 private:
  bool space_first_;
  bool composes_;
  std::array<std::optional<Token>, 256> byte_ids_;
  Merges merges_;
};

std::unique_ptr<BytePairs> byte_pairs_from(const Json& tokenizer, std::optional<bool> space_first) {
  const bool composes = !steps_of(tokenizer, "normalizer", {"NFC"}).empty();
  const std::vector<const Json*> steps = steps_of(tokenizer, "pre_tokenizer", {"ByteLevel"});
  if (steps.size() != 1)
    throw Malformed("BPE is supported only with the pre_tokenizer ByteLevel or Metaspace");
  expect_usual(*steps[0], "use_regex", true);
  if (!space_first) space_first = json_option<bool>(*steps[0], "add_prefix_space");

  const Json& model = tokenizer.at("model");
  expect_plain_merges(model);
  auto pairs = std::make_unique<BytePairs>(PieceTable::from_json(model.at("vocab")),
                                           space_first.value_or(false), composes);
  for (const Json& merge : model.at("merges")) pairs->add_merge(merge);
  return pairs;
}

}  // namespace

std::unique_ptr<Splitter> read_byte_pairs(const TokenizerFiles& files,
                                          const TokenizerScheme& /*scheme*/, Side /*side*/) {
  const std::optional<bool> space_first = files.setting<bool>("add_prefix_space");
  if (files.has("tokenizer.json")) {
    return files.with_json("tokenizer.json", [&](const Json& tokenizer) {
      return byte_pairs_from(tokenizer, space_first);
    });
  }
  auto pairs = std::make_unique<BytePairs>(files.with_json("vocab.json", PieceTable::from_json),
                                           space_first.value_or(false));
  files.with_bytes("merges.txt", [&](std::string_view bytes) {
    std::vector<std::string_view> lines = lines_of_text(bytes);
    std::erase_if(lines, [](std::string_view line) {
      return trim(line).empty() || line.starts_with("#version");
    });
    if (lines.empty()) throw Malformed("it holds no merges");
    for (const std::string_view line : lines) pairs->add_merge(trim(line));
  });
  return pairs;
}

}  // namespace xtrain::hub
