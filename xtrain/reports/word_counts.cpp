#include "xtrain/reports/word_counts.h"

#include <algorithm>
#include <limits>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

WordCounts WordCounts::of_corpus(const Path& path) {
  WordCounts counts;
  LineReader reader(path);
  for (std::string line; reader.next(line);) counts.add_line(line);
  return counts;
}

WordCounts WordCounts::from_table(const Path& path) {
  WordCounts counts;
  LineReader reader(path);
  for (std::string line; reader.next(line);) {
    const std::vector<std::string_view> fields = split_words(line);
    if (fields.empty()) continue;
    const int64_t count = fields.size() == 2 ? parse_number<int64_t>(fields[1]).value_or(-1) : -1;
    if (count < 0) {
      throw InputError("{}:{}: expected a word and its count, as in 'the 1250'", path.string(),
                       reader.line_number());
    }
    counts.add(std::string(fields[0]), count);
  }
  return counts;
}

void WordCounts::add_line(std::string_view line, size_t max_order) {
  const std::vector<std::string_view> words = split_words(line);
  for (size_t first = 0; first < words.size(); ++first) {
    std::string ngram;
    for (size_t last = first; last < std::min(words.size(), first + max_order); ++last) {
      ++counts_[ngram += words[last]];
      ngram += ' ';
    }
  }
}

void WordCounts::add(const std::string& word, int64_t count) {
  if (count <= 0) return;
  int64_t& sum = counts_[word];
  sum += std::min(count, std::numeric_limits<int64_t>::max() - sum);
}

int64_t WordCounts::operator[](const std::string& word) const {
  const auto found = counts_.find(word);
  return found == counts_.end() ? 0 : found->second;
}

int64_t WordCounts::total() const {
  int64_t sum = 0;
  for (const auto& [word, count] : counts_) sum += count;
  return sum;
}

}  // namespace xtrain
