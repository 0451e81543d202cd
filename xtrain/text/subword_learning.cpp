#include <fmt/ranges.h>
#include <sentencepiece_trainer.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/random.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/subwords.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// sentencepiece skips longer lines, and aborts on some much longer ones.
constexpr size_t kLongestTrainingLine = 8192;

// Removes from `text` as much as sentencepiece takes at once: whole words, if there are any.
std::string_view take_training_line(std::string_view& text) {
  size_t size = text.size();
  if (size > kLongestTrainingLine) size = text.rfind(' ', kLongestTrainingLine);
  if (size == 0 || size == std::string_view::npos) {
    for (size = kLongestTrainingLine; (text[size] & 0xC0) == 0x80;) --size;
  }
  const std::string_view line = text.substr(0, size);
  text = trim(text.substr(size));
  return line;
}

struct Sample {
  std::vector<std::string> lines;
  int unseen_characters = 0;  // Characters of the files that sentencepiece will not learn.
};

// Reservoir sampling, with our own generator rather than sentencepiece's global one.
Sample sample_lines(std::span<const Path> files, size_t limit) {
  std::vector<std::string> lines;
  std::vector<uint8_t> is_unseen(U'\U0010FFFF' + 1);
  Random random = Random().fork("subword lines");
  uint64_t seen = 0;
  for (const Path& file : files) {
    LineReader reader(file);
    for (std::string line; reader.next(line);) {
      line = prepare_for_subwords(line);
      for (std::string_view rest = line; !rest.empty();) is_unseen[take_character(rest)] = 1;
      // sentencepiece would delete these, and so never learn their characters.
      for (const char* special : {"<s", "</s", "<unk"}) {
        line = replace_all(line, special + std::string(">"), special + std::string(" >"));
      }
      // sentencepiece skips a line with its own mark for the unknown, so that gets a piece
      // afterwards.
      line = replace_all(line, "▅", "\t");
      for (std::string_view rest = line; !rest.empty();) {
        const std::string_view part = take_training_line(rest);
        if (++seen <= limit) {
          lines.emplace_back(part);
        } else if (const uint64_t place = random.below(seen); place < limit) {
          lines[place] = part;
        }
      }
    }
  }
  for (const std::string& line : lines) {
    for (std::string_view rest = line; !rest.empty();) {
      if (const char32_t character = take_character(rest); character != '\t')
        is_unseen[character] = 0;
    }
  }
  is_unseen[' '] = 0;
  return {std::move(lines), static_cast<int>(std::ranges::count(is_unseen, 1))};
}

// The vocabulary size to ask of sentencepiece, leaving room for characters that are added
// afterwards.
int pieces_to_learn(const Sample& sample, const SubwordOptions& options) {
  constexpr int kFewestPieces = 4;
  const bool merges = options.type == SubwordType::bpe || options.type == SubwordType::unigram;
  if (!merges || options.byte_fallback || options.character_coverage < 1) return options.vocab_size;
  return std::max(kFewestPieces, options.vocab_size - sample.unseen_characters);
}

// sentencepiece reads a list as one line of CSV.
std::string as_csv(std::span<const std::string> items) {
  std::vector<std::string> quoted;
  for (const std::string& item : items) {
    quoted.push_back('"' + replace_all(item, "\"", "\"\"") + '"');
  }
  return fmt::format("{}", fmt::join(quoted, ","));
}

// Adds the characters that sentencepiece missed. It sees only the sample, ignores tabs, and stops
// counting characters when their share rounds to 1 or when they fill a model of characters.
std::string with_what_was_missed(const std::string& bytes, std::span<const Path> files,
                                 const SubwordOptions& options) {
  const Token learnt = SubwordModel(bytes, "the learnt model").size();
  std::string whole = extend_subwords(bytes, files,
                                      {.character_coverage = options.character_coverage,
                                       .room_for_words = std::max(0, options.vocab_size - learnt)});
  if (const Token size = SubwordModel(whole, "the learnt model").size();
      size > options.vocab_size) {
    log::info("Spelling all of the text takes {} pieces, {} more than vocab_size", size,
              size - options.vocab_size);
  }
  return whole;
}

}  // namespace

std::string learn_subwords(std::span<const Path> files, const SubwordOptions& options) {
  std::vector<std::string> names(files.begin(), files.end());
  const Sample sample = sample_lines(files, options.max_lines);
  if (sample.lines.empty()) {
    throw InputError("no text to learn subwords from in {}", fmt::join(names, ", "));
  }

  std::unordered_map<std::string, std::string> settings{
      {"model_type", names_of(options.type).at(static_cast<size_t>(options.type))},
      {"vocab_size", std::to_string(pieces_to_learn(sample, options))},
      {"hard_vocab_limit", "false"},
      {"character_coverage", fmt::to_string(options.character_coverage)},
      {"byte_fallback", fmt::to_string(options.byte_fallback)},
      {"normalization_rule_name", "identity"},
      {"max_sentence_length", std::to_string(kLongestTrainingLine)},
      {"bos_id", "0"},
      {"eos_id", "1"},
      {"unk_id", "2"},
      {"unk_surface", options.type == SubwordType::words ? " <unk>" : "<unk>"},
      {"num_threads", "8"},  // Fixed, since the result depends on the thread count.
      {"minloglevel", "2"}};
  if (!options.symbols.empty()) settings["user_defined_symbols"] = as_csv(options.symbols);

  std::string model;
  const auto status = sentencepiece::SentencePieceTrainer::Train(settings, sample.lines, &model);
  if (status.ok()) return with_what_was_missed(model, files, options);
  const std::string cause = status.ToString();
  if (cause.find("required_chars") != std::string::npos) {
    throw TooManyCharacters(
        "cannot learn subwords from {}: it has more characters than fit in {} pieces; raise "
        "vocab_size or lower character_coverage",
        fmt::join(names, ", "), options.vocab_size);
  }
  throw InputError("cannot learn subwords from {}: {}", fmt::join(names, ", "), cause);
}

}  // namespace xtrain
