// Byte-level BPE, as in GPT-2 (Radford et al., 2019), RoBERTa and BART.

#include <algorithm>
#include <array>
#include <queue>
#include <unordered_map>

#include "xtrain/base/strings.h"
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
  BytePairs(PieceTable table, bool space_first)
      : Splitter(std::move(table)), space_first_(space_first) {
    for (int byte = 0; byte < 256; ++byte) {
      byte_ids_[byte] = pieces().find(to_utf8({&kByteAlphabet.letter_of[byte], 1}));
    }
  }

  // Earlier merges go first.
  void add_merge(std::string_view left, std::string_view right) {
    merges_[key(pieces().require(left), pieces().require(right))] = {
        ranks_++, pieces().require(std::string(left).append(right))};
  }

  void add_merge(std::string_view line) {
    const std::vector<std::string_view> halves = xtrain::split(line, ' ');
    if (halves.size() != 2) throw Malformed("the merge '{:.80}' is not two pieces", line);
    add_merge(halves[0], halves[1]);
  }

  void split(std::string_view text, Tokens& ids) const override {
    if (space_first_ && !text.starts_with(' ')) return split(fmt::format(" {}", text), ids);
    for (const std::string_view stretch : stretch_pattern().find_all(text)) merge_all(stretch, ids);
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
  struct Merge {
    int rank;
    Token result;
  };
  // A node of a linked list of symbols. One that was merged into its left neighbour has no next.
  struct Symbol {
    Token id;
    int previous;
    int next;
  };

  static uint64_t key(uint64_t left, uint64_t right) { return left << 32 | right; }

  const Merge* merge_at(const std::vector<Symbol>& symbols, int at) const {
    if (at < 0 || symbols[at].next < 0) return nullptr;
    const auto found = merges_.find(key(symbols[at].id, symbols[symbols[at].next].id));
    return found == merges_.end() ? nullptr : &found->second;
  }

  void merge_all(std::string_view bytes, Tokens& ids) const {
    std::vector<Symbol> symbols;
    for (const unsigned char byte : bytes) {
      const int at = static_cast<int>(symbols.size());
      if (byte_ids_[byte]) symbols.push_back({*byte_ids_[byte], at - 1, at + 1});
    }
    if (symbols.empty()) return;
    symbols.back().next = -1;

    using Offer = std::pair<int, int>;  // Rank and position.
    std::priority_queue<Offer, std::vector<Offer>, std::greater<>> offers;
    const auto offer = [&](int at) {
      if (const Merge* merge = merge_at(symbols, at)) offers.emplace(merge->rank, at);
    };
    for (int at = 0; at < std::ssize(symbols); ++at) offer(at);
    while (!offers.empty()) {
      const auto [rank, at] = offers.top();
      offers.pop();
      const Merge* merge = merge_at(symbols, at);
      if (merge == nullptr || merge->rank != rank) continue;
      Symbol& left = symbols[at];
      left.id = merge->result;
      left.next = std::exchange(symbols[left.next].next, -1);
      if (left.next >= 0) symbols[left.next].previous = at;
      offer(left.previous);
      offer(at);
    }
    for (int at = 0; at >= 0; at = symbols[at].next) ids.push_back(symbols[at].id);
  }

  bool space_first_;
  std::array<std::optional<Token>, 256> byte_ids_;
  std::unordered_map<uint64_t, Merge> merges_;
  int ranks_ = 0;
};

std::unique_ptr<BytePairs> byte_pairs_from(const Json& tokenizer, std::optional<bool> space_first) {
  steps_of(tokenizer, "normalizer", {});
  const std::vector<const Json*> steps = steps_of(tokenizer, "pre_tokenizer", {"ByteLevel"});
  if (steps.size() != 1) throw Malformed("BPE is supported only with the pre_tokenizer ByteLevel");
  expect_usual(*steps[0], "use_regex", true);
  if (!space_first) space_first = json_option<bool>(*steps[0], "add_prefix_space");

  const Json& model = tokenizer.at("model");
  expect_usual(model, "dropout", 0);
  expect_usual(model, "continuing_subword_prefix", "");
  expect_usual(model, "end_of_word_suffix", "");
  expect_usual(model, "byte_fallback", false);
  expect_usual(model, "ignore_merges", false);
  auto pairs = std::make_unique<BytePairs>(PieceTable::from_json(model.at("vocab")),
                                           space_first.value_or(false));
  for (const Json& merge : model.at("merges")) {
    if (merge.is_string()) {
      pairs->add_merge(merge.get<std::string>());
    } else {
      pairs->add_merge(merge.at(0).get<std::string>(), merge.at(1).get<std::string>());
    }
  }
  return pairs;
}

}  // namespace

std::unique_ptr<Splitter> read_byte_pairs(const TokenizerFiles& files) {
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
