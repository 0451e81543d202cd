#include "xtrain/annotators/token_dictionary.h"

#include "xtrain/annotators/feature_table.h"

namespace xtrain {
namespace {

constexpr Feature kNoLetters("entry");
constexpr size_t kLongestEntry = 32;

}  // namespace

void TokenDictionary::add(std::u32string_view letters, Counts counts) {
  if (letters.empty() || letters.size() > kLongestEntry) return;
  Feature start = kNoLetters;
  for (const char32_t letter : letters) {
    start = start.with(letter);
    entries_.try_emplace(start.hash());
  }
  Counts& own = entries_[start.hash()];
  own.as_word += counts.as_word;
  own.as_multiword += counts.as_multiword;
}

TokenDictionary::Counts TokenDictionary::counts_of(std::u32string_view letters) const {
  const auto found = entries_.find(kNoLetters.with(letters).hash());
  return found != entries_.end() ? found->second : Counts();
}

std::vector<TokenDictionary::Match> TokenDictionary::matches(
    std::u32string_view text, size_t begin, const TokenDictionary& left_out) const {
  std::vector<Match> found;
  Feature start = kNoLetters;
  for (size_t end = begin + 1; end <= text.size(); ++end) {
    start = start.with(text[end - 1]);
    const auto entry = entries_.find(start.hash());
    if (entry == entries_.end()) break;
    Counts counts = entry->second;
    if (const auto own = left_out.entries_.find(start.hash()); own != left_out.entries_.end()) {
      counts.as_word = std::max<int64_t>(0, counts.as_word - own->second.as_word);
      counts.as_multiword = std::max<int64_t>(0, counts.as_multiword - own->second.as_multiword);
    }
    if (counts.as_word + counts.as_multiword > 0) found.push_back({end, counts});
  }
  return found;
}

}  // namespace xtrain
