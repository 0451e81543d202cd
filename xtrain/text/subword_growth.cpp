#include <algorithm>
#include <array>

#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/subwords.h"
#include "xtrain/text/unicode.h"
#include "xtrain/text/vocab.h"

namespace xtrain {
namespace {

// As sentencepiece_model.proto numbers them. No rule of normalisation touches a user-defined piece.
enum class PieceType : uint8_t { normal = 1, user_defined = 4 };

std::string protobuf_bytes(int field, std::string_view content) {
  std::string record(1, static_cast<char>((field << 3) | 2));
  size_t size = content.size();
  for (; size >= 0x80; size >>= 7) record += static_cast<char>((size & 0x7F) | 0x80);
  return record.append(1, static_cast<char>(size)).append(content);
}

// Protocol buffers merge messages that are written end to end, so a piece is added by appending it.
class GrowingModel {
 public:
  explicit GrowingModel(const std::string& bytes)
      : old_(bytes, "the subword model"), bytes_(bytes) {
    for (Token id = 0; id < old_.size(); ++id) {
      pieces_.insert(old_.piece(id));
      lowest_score_ = std::min(lowest_score_, old_.score(id));
    }
  }

  const SubwordModel& old() const { return old_; }
  const std::string& bytes() const { return bytes_; }

  void add(const std::string& piece, PieceType type) {
    if (!pieces_.insert(piece).second) return;
    const std::array score{type == PieceType::normal ? lowest_score_ : 0.0F};
    // The piece is field 1, its score field 2 and its type field 3.
    bytes_ += protobuf_bytes(1, fmt::format("{}\x15{}\x18{}", protobuf_bytes(1, piece),
                                            bytes_of(score), static_cast<char>(type)));
  }

 private:
  SubwordModel old_;
  std::string bytes_;
  std::unordered_set<std::string> pieces_;
  float lowest_score_ = 0;
};

struct TextCounts {
  LabelSet::Counts characters;
  int64_t all_characters = 0;
  LabelSet::Counts words;
};

TextCounts count_prepared_text(std::span<const Path> files, bool with_words) {
  constexpr size_t kCodePoints = 0x110000;
  std::vector<int64_t> by_code(kCodePoints);
  TextCounts counts;
  for (const Path& file : files) {
    LineReader reader(file);
    for (std::string line; reader.next(line); stop_if_requested()) {
      line = prepare_for_subwords(line);
      for (std::string_view rest = line; !rest.empty(); ++counts.all_characters) {
        ++by_code[take_character(rest)];
      }
      if (!with_words) continue;
      for (const std::string_view word : split(line, ' ')) {
        if (!word.empty()) ++counts.words[std::string(word)];
      }
    }
  }
  for (char32_t code = 0; code < kCodePoints; ++code) {
    if (by_code[code] > 0 && code != ' ') counts.characters[to_utf8({&code, 1})] = by_code[code];
  }
  return counts;
}

void add_characters(GrowingModel& model, const TextCounts& counts, double coverage) {
  const SubwordModel& old = model.old();
  // Rules that fold case were chosen on purpose, unlike sentencepiece's default ones.
  const bool keeps_rules = old.rewrites("Aa");
  const bool takes_words = old.takes_words();
  LabelSet::Counts missing;
  int64_t uncovered = 0;
  for (const auto& [character, count] : counts.characters) {
    if (old.rewrites(character) ? keeps_rules : takes_words || old.can_spell(character)) continue;
    missing[character] = count;
    uncovered += count;
  }
  const double tolerated = (1 - coverage) * static_cast<double>(counts.all_characters);
  for (const std::string& character : LabelSet::by_frequency(missing)) {
    if (static_cast<double>(uncovered) <= tolerated) break;
    uncovered -= missing[character];
    model.add(character, old.rewrites(character) ? PieceType::user_defined : PieceType::normal);
  }
}

void add_words(GrowingModel& model, const LabelSet::Counts& counts, std::optional<size_t> room) {
  const SubwordModel& old = model.old();
  const auto is_known = [&](const std::string& word) {
    return old.find_text(std::string(kWordStart) + word).has_value();
  };
  std::vector<std::string> words =
      room ? LabelSet::by_frequency(counts) : words_to_gain(counts, old.size(), is_known);
  std::erase_if(words, is_known);
  if (room && words.size() > *room) {
    log::info("vocab_size leaves {} unknown", count_of(words.size() - *room, "rare word"));
    words.resize(*room);
  }
  for (const std::string& word : words)
    model.add(std::string(kWordStart) + word, PieceType::normal);
}

}  // namespace

std::string extend_subwords(const std::string& bytes, std::span<const Path> files,
                            const SubwordGrowth& growth) {
  GrowingModel model(bytes);
  const bool takes_words = model.old().takes_words();
  for (const std::string& tag : growth.tags) {
    for (const std::string_view part : split_words(tag)) {
      const std::string word = prepare_for_subwords(part);
      if (model.old().can_spell(word)) continue;
      if (takes_words) {
        model.add(std::string(kWordStart) + word, PieceType::normal);
      } else {
        model.add(word, PieceType::user_defined);
      }
    }
  }
  const TextCounts counts = count_prepared_text(files, takes_words);
  add_characters(model, counts, growth.character_coverage);
  if (takes_words) add_words(model, counts.words, growth.room_for_words);
  return model.bytes();
}

}  // namespace xtrain
