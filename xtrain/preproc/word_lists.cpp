#include "xtrain/preproc/word_lists.h"

#include <algorithm>
#include <unordered_map>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/line_writer.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::vector<CountedWord> count_words(const Path& path) {
  std::vector<CountedWord> words;
  std::unordered_map<std::string, size_t> places;
  LineReader reader(path);
  for (std::string line; reader.next(line);) {
    for (const std::string_view word : split_words(line)) {
      // Every vocabulary has these already, and a file may not list them.
      if (word == "<s>" || word == "</s>" || word == "<unk>") continue;
      const auto [place, is_new] = places.try_emplace(std::string(word), words.size());
      if (is_new) words.push_back({place->first});
      ++words[place->second].count;
    }
  }
  return words;
}

}  // namespace

void VocabFiltererFreq::filter(std::vector<CountedWord>& words) const {
  std::erase_if(words, [&](const CountedWord& word) { return word.count < min_freq_; });
}

void VocabFiltererRank::filter(std::vector<CountedWord>& words) const {
  if (words.size() <= max_rank_) return;
  std::ranges::stable_sort(words, std::greater(), &CountedWord::count);
  words.resize(max_rank_);
}

void PreprocVocab::run(bool overwrite) const {
  for (const size_t i : files_.to_make(overwrite)) {
    const Path& input = files_.in_files[i].path;
    const Path& output = files_.out_files[i].path;
    std::vector<CountedWord> words = count_words(input);
    const size_t seen = words.size();
    for (const auto& filter : filters_[i]) filter->filter(words);
    if (words.empty()) {
      throw InputError("{} has {}, and none is left for {}", input.string(),
                       count_of(seen, "different word"), output.string());
    }
    save_lines(output, [&](const LineSink& write) {
      for (const CountedWord& word : words) write(word.word);
    });
    log::info("Wrote {} of {} to {}", words.size(), count_of(seen, "word"), output.string());
  }
}

}  // namespace xtrain
