#include <fmt/ranges.h>
#include <sentencepiece_trainer.h>

#include <unordered_map>

#include "xtrain/base/error.h"
#include "xtrain/base/random.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/subwords.h"

namespace xtrain {
namespace {

// sentencepiece skips longer lines, and aborts on some much longer ones.
constexpr size_t kLongestTrainingLine = 8192;

// Reservoir sampling, with our own generator rather than sentencepiece's global one.
std::vector<std::string> sample_lines(std::span<const Path> files, size_t limit) {
  std::vector<std::string> lines;
  Random random = Random().fork("subword lines");
  uint64_t seen = 0;
  for (const Path& file : files) {
    LineReader reader(file);
    for (std::string line; reader.next(line);) {
      if (trim(line).empty() || line.size() > kLongestTrainingLine) continue;
      // sentencepiece would delete these, and so never learn their characters.
      for (const char* special : {"<s", "</s", "<unk"}) {
        line = replace_all(line, special + std::string(">"), special + std::string(" >"));
      }
      if (++seen <= limit) {
        lines.push_back(line);
      } else if (const uint64_t place = random.below(seen); place < limit) {
        lines[place] = line;
      }
    }
  }
  return lines;
}

// sentencepiece reads a list as one line of CSV.
std::string as_csv(std::span<const std::string> items) {
  std::vector<std::string> quoted;
  for (const std::string& item : items) {
    quoted.push_back('"' + replace_all(item, "\"", "\"\"") + '"');
  }
  return fmt::format("{}", fmt::join(quoted, ","));
}

}  // namespace

std::string learn_subwords(std::span<const Path> files, const SubwordOptions& options) {
  std::vector<std::string> names(files.begin(), files.end());
  const std::vector<std::string> lines = sample_lines(files, options.max_lines);
  if (lines.empty()) {
    throw InputError("no text to learn subwords from in {}", fmt::join(names, ", "));
  }

  std::unordered_map<std::string, std::string> settings{
      {"model_type", names_of(options.type).at(static_cast<size_t>(options.type))},
      {"vocab_size", std::to_string(options.vocab_size)},
      {"hard_vocab_limit", "false"},
      {"character_coverage", fmt::to_string(options.character_coverage)},
      {"byte_fallback", fmt::to_string(options.byte_fallback)},
      {"normalization_rule_name", options.normalize ? "nmt_nfkc" : "identity"},
      {"max_sentence_length", std::to_string(kLongestTrainingLine)},
      {"bos_id", "0"},
      {"eos_id", "1"},
      {"unk_id", "2"},
      {"unk_surface", options.type == SubwordType::words ? " <unk>" : "<unk>"},
      {"num_threads", "8"},  // Sums are split by thread, so the machine must not choose.
      {"minloglevel", "2"}};
  if (!options.symbols.empty()) settings["user_defined_symbols"] = as_csv(options.symbols);

  std::string model;
  const auto status = sentencepiece::SentencePieceTrainer::Train(settings, lines, &model);
  if (status.ok()) return model;
  std::string cause = status.ToString();
  if (cause.find("required_chars") != std::string::npos) {
    cause = fmt::format(
        "it has more characters than fit in {} pieces; raise vocab_size or lower "
        "character_coverage",
        options.vocab_size);
  }
  throw InputError("cannot learn subwords from {}: {}", fmt::join(names, ", "), cause);
}

}  // namespace xtrain
