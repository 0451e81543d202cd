#include "xtrain/preproc/split_lexicon.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

using LexiconEntry = std::pair<std::string, std::vector<std::string>>;  // Word, pronunciations.

std::string_view without_variant_number(std::string_view word) {
  const size_t open = word.rfind('(');
  if (open == 0 || open == std::string_view::npos || !word.ends_with(')')) return word;
  return parse_number<int>(word.substr(open + 1, word.size() - open - 2)) ? word.substr(0, open)
                                                                          : word;
}

std::vector<LexiconEntry> read_lexicon(const Path& path) {
  std::map<std::string, std::vector<std::string>> entries;
  LineReader reader(path);
  for (std::string line; reader.next(line);) {
    const std::vector<std::string_view> fields =
        split_words(std::string_view(line).substr(0, line.find(" #")));
    if (fields.empty() || line.starts_with(";;;")) continue;
    if (fields.size() == 1) {
      throw InputError("{}:{}: '{}' has no pronunciation", path.string(), reader.line_number(),
                       fields[0]);
    }
    entries[std::string(without_variant_number(fields[0]))].push_back(
        fmt::to_string(fmt::join(std::span(fields).subspan(1), " ")));
  }
  return {entries.begin(), entries.end()};
}

void write_split(const Path& stem, std::span<const LexiconEntry> entries, bool overwrite) {
  std::string words;
  std::string phones;
  for (const auto& [word, pronunciations] : entries) {
    for (const std::string& pronunciation : pronunciations) {
      words += word + "\n";
      phones += pronunciation + "\n";
    }
  }
  for (const auto& [ending, text] : {std::pair(".words", &words), std::pair(".phones", &phones)}) {
    const Path file = with_suffix(stem, ending);
    if (overwrite || !exists(file)) save_file(file, *text);
  }
}

}  // namespace

std::vector<Path> SplitLexicon::files_of(const Path& output) const {
  std::vector<Path> files;
  for (const char* split : {"train", "dev", "test"}) {
    files.insert(files.end(),
                 {with_suffix(output / split, ".words"), with_suffix(output / split, ".phones")});
  }
  return files;
}

void SplitLexicon::run(bool overwrite) const {
  const Path& folder = args_.folder.path;
  const auto is_made = [](const Path& file) { return exists(file); };
  if (!overwrite && std::ranges::all_of(files_of(folder), is_made)) return;

  std::vector<LexiconEntry> entries = read_lexicon(args_.lexicon_file.path);
  const size_t held_out = static_cast<size_t>(args_.dev_words) + args_.test_words;
  if (entries.size() <= held_out) {
    throw InputError("{} has {}, too few to hold out {}", args_.lexicon_file.path.string(),
                     count_of(entries.size(), "word"), held_out);
  }
  // Use a fixed seed, so that runs with different seeds are tested on the same words.
  Random().fork("lexicon").shuffle(std::span(entries));
  write_split(folder / "test", std::span(entries).first(args_.test_words), overwrite);
  write_split(folder / "dev", std::span(entries).subspan(args_.test_words, args_.dev_words),
              overwrite);
  write_split(folder / "train", std::span(entries).subspan(held_out), overwrite);
  log::info("Split {} words into {}", entries.size(), folder.string());
}

}  // namespace xtrain
