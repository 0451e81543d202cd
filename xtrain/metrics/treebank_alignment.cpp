#include "xtrain/metrics/treebank_alignment.h"

#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/base/error.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

using FlatWords = std::span<const FlatTreebank::Word>;

// The line and the next few tokens at a byte of the text.
std::string quote_text_at(const FlatTreebank& treebank, size_t offset) {
  constexpr size_t kShown = 5;
  const auto word = std::ranges::find_if(treebank.words,
                                         [&](const auto& one) { return one.extent.end > offset; });
  if (word == treebank.words.end()) return fmt::format("{} has ended", treebank.file.string());
  std::vector<std::string> shown;
  for (const auto [begin, end] : treebank.tokens) {
    if (end <= offset || shown.size() == kShown) continue;
    shown.push_back(treebank.text.substr(begin, end - begin));
  }
  return fmt::format("{}:{} has '{}'", treebank.file.string(), word->line, fmt::join(shown, " "));
}

void expect_same_text(const FlatTreebank& output, const FlatTreebank& reference) {
  if (output.text == reference.text) return;
  const size_t at = std::ranges::mismatch(output.text, reference.text).in1 - output.text.begin();
  throw InputError("{} where {}; the two texts may differ only in white space",
                   quote_text_at(output, at), quote_text_at(reference, at));
}

// Walks along both texts at once. Ties are broken as the official scorer breaks them.
class TreebankAligner {
 public:
  TreebankAligner(FlatWords output, FlatWords reference)
      : output_{output}, reference_{reference}, partners_(output.size(), kUnaligned) {}

  std::vector<int64_t> align() {
    while (!output_.ended() && !reference_.ended()) {
      if (output_.word().in_multiword || reference_.word().in_multiword) {
        align_multiword_stretch();
      } else if (output_.word().extent == reference_.word().extent) {
        pair_words(output_.at++, reference_.at++);
      } else {
        ++side_behind().at;
      }
    }
    return std::move(partners_);
  }

 private:
  struct Side {
    FlatWords words;
    size_t at = 0;

    bool ended() const { return at == words.size(); }
    const FlatTreebank::Word& word() const { return words[at]; }
    bool is_within(size_t end) const {
      if (ended()) return false;
      return word().in_multiword ? word().extent.begin < end : word().extent.end <= end;
    }
    std::vector<std::string> forms_since(size_t first) const {
      std::vector<std::string> forms;
      for (size_t i = first; i < at; ++i) forms.push_back(to_lower(words[i].form));
      return forms;
    }
  };

  Side& side_behind() {
    if (output_.ended() || reference_.ended()) return output_.ended() ? reference_ : output_;
    return output_.word().extent.begin < reference_.word().extent.begin ? output_ : reference_;
  }

  // The stretch grows until it cuts no multiword token on either side.
  void align_multiword_stretch() {
    const bool reference_opens = reference_.word().in_multiword;
    auto [begin, end] = (reference_opens ? reference_ : output_).word().extent;
    Side& other = reference_opens ? output_ : reference_;
    if (!other.word().in_multiword && other.word().extent.begin < begin) ++other.at;

    const size_t first_output = output_.at;
    const size_t first_reference = reference_.at;
    while (output_.is_within(end) || reference_.is_within(end)) {
      Side& side = side_behind();
      if (side.word().in_multiword) end = std::max(end, side.word().extent.end);
      ++side.at;
    }
    pair_common_forms(first_output, first_reference);
  }

  // Aligns the words of a stretch by the longest common subsequence of their forms.
  void pair_common_forms(size_t first_output, size_t first_reference) {
    const std::vector<std::string> found = output_.forms_since(first_output);
    const std::vector<std::string> wanted = reference_.forms_since(first_reference);
    // How many pairs can be made from found[i] and wanted[j] on.
    std::vector pairs(found.size() + 1, std::vector<int32_t>(wanted.size() + 1));
    for (size_t i = found.size(); i-- > 0;) {
      for (size_t j = wanted.size(); j-- > 0;) {
        pairs[i][j] = found[i] == wanted[j] ? pairs[i + 1][j + 1] + 1
                                            : std::max(pairs[i + 1][j], pairs[i][j + 1]);
      }
    }
    for (size_t i = 0, j = 0; i < found.size() && j < wanted.size();) {
      if (found[i] == wanted[j]) {
        pair_words(first_output + i++, first_reference + j++);
      } else {
        ++(pairs[i][j + 1] == pairs[i][j] ? j : i);
      }
    }
  }

  void pair_words(size_t output, size_t reference) {
    partners_[output] = static_cast<int64_t>(reference);
  }

  Side output_;
  Side reference_;
  std::vector<int64_t> partners_;
};

}  // namespace

std::vector<int64_t> align_treebanks(const FlatTreebank& output, const FlatTreebank& reference) {
  expect_same_text(output, reference);
  return TreebankAligner(output.words, reference.words).align();
}

}  // namespace xtrain
