#include "xtrain/parts/word_vectors.h"

#include <unordered_map>
#include <unordered_set>

#include "xtrain/base/log.h"
#include "xtrain/formats/vector_file.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/parameters.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

std::vector<std::string> first_words_of_vectors(const Path& file, int64_t width, size_t count) {
  std::vector<std::string> words;
  std::unordered_set<std::string> seen;
  for (VectorFile vectors(file, width); words.size() < count && vectors.next();) {
    if (seen.insert(vectors.word()).second) words.push_back(vectors.word());
  }
  return words;
}

void read_word_vectors(const Path& file, std::span<const std::string> words, const Tensor& table) {
  const int64_t width = table.size(1);
  const Tensor on_host = to_host(table);
  std::unordered_multimap<std::string, int64_t> missing;
  for (int64_t id = 0; id < std::ssize(words); ++id) missing.emplace(to_composed(words[id]), id);
  for (VectorFile vectors(file, width); vectors.next();) {
    while (const auto wanted = missing.extract(vectors.word())) {
      vectors.read_values(span_of(on_host).subspan(wanted.mapped() * width, width));
    }
  }
  table.copy_(on_host);
  log::info("{} has vectors for {} of {} words", file.string(), words.size() - missing.size(),
            words.size());
}

}  // namespace xtrain
