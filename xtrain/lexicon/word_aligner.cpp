#include "xtrain/lexicon/word_aligner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <unordered_map>

#include "xtrain/base/signals.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kStemLetters = 5;
constexpr int kRoundsWithoutOrder = 4;  // IBM model 1, which gives the HMM its start.
constexpr int kRoundsWithOrder = 4;
constexpr double kUnalignedShare = 0.15;
constexpr int kLongestJump = 8;        // Longer jumps share the probability of this one.
constexpr double kUnseenCount = 1e-3;  // Keeps a rare word from claiming all its neighbours.
constexpr double kSameStemCount = 2;   // Names and numbers translate as themselves.
constexpr double kLeastAgreement = 0.15;

// The corpus as numbers. A cell is a source stem and a target stem that occur in one pair.
struct StemCorpus {
  explicit StemCorpus(std::span<const WordPair> pairs) {
    std::unordered_map<std::string, uint32_t> stem_ids;
    const auto number = [&](std::span<const std::string_view> words) {
      std::vector<uint32_t> ids;
      for (const std::string_view word : words) {
        const std::u32string letters = to_characters(to_lower(to_composed(word)));
        ids.push_back(
            stem_ids.try_emplace(to_utf8(letters.substr(0, kStemLetters)), stem_ids.size())
                .first->second);
      }
      return ids;
    };
    std::unordered_map<uint64_t, uint32_t> cell_ids;
    for (const WordPair& pair : pairs) {
      Pair& own = sentences.emplace_back(Pair{{number(pair.source), number(pair.target)}});
      for (const uint32_t source : own.stems[0]) {
        for (const uint32_t target : own.stems[1]) {
          const auto [cell, is_new] =
              cell_ids.try_emplace((uint64_t{source} << 32) | target, cells.size());
          if (is_new) cells.push_back({source, target});
          own.cells.push_back(cell->second);
        }
      }
    }
    stem_count = stem_ids.size();
  }

  struct Pair {
    std::array<std::vector<uint32_t>, 2> stems;
    std::vector<uint32_t> cells{};  // [source word, target word]
  };
  std::vector<Pair> sentences;
  std::vector<std::array<uint32_t, 2>> cells;
  size_t stem_count;
};

// Explains each word of one side by a word of the `given` side, or by none.
class DirectedAligner {
 public:
  DirectedAligner(const StemCorpus& corpus, size_t given)
      : corpus_(corpus),
        given_(given),
        translation_(corpus.cells.size(), 1),
        unaligned_(corpus.stem_count, 1),
        unaligned_counts_(corpus.stem_count) {
    jump_.fill(1);
  }

  // The probability of each link, laid out as the pair's cells. It counts the jumps and the
  // unaligned words for the next estimate.
  std::vector<double> links_of(const StemCorpus::Pair& pair, bool uses_order) {
    const size_t places = pair.stems[given_].size();
    const std::vector<uint32_t>& words = pair.stems[1 - given_];
    const auto cell = [&](size_t word, size_t place) {
      return given_ == 0 ? (place * words.size()) + word : (word * places) + place;
    };
    const auto emission = [&](size_t word, size_t place) {
      return (1 - kUnalignedShare) * translation_[pair.cells[cell(word, place)]];
    };
    const std::vector<double> moves = moves_among(places);

    // State 0 is before the sentence, and state i + 1 at place i. An unaligned word keeps the
    // state.
    const size_t states = places + 1;
    std::vector<double> forward((words.size() + 1) * states);
    std::vector<double> scales(words.size());
    std::vector<double> links(pair.cells.size());
    forward[0] = 1;
    for (size_t word = 0; word < words.size(); ++word) {
      const double* before = &forward[word * states];
      const std::span after(&forward[(word + 1) * states], states);
      if (!uses_order) std::ranges::fill(after.subspan(1), 1 / static_cast<double>(places));
      for (size_t from = 0; uses_order && from < states; ++from) {
        for (size_t place = 0; place < places; ++place)
          after[place + 1] += before[from] * moves[(from * places) + place];
      }
      for (size_t place = 0; place < places; ++place)
        links[cell(word, place)] = after[place + 1] *= emission(word, place);
      for (size_t state = 0; state < states; ++state)
        after[state] += before[state] * kUnalignedShare * unaligned_[words[word]];
      scales[word] = std::reduce(after.begin(), after.end());
      for (double& mass : after) mass /= scales[word];
    }

    std::vector<double> backward(states, 1);
    std::vector<double> onwards(places);
    std::vector<double> move_counts(moves.size());
    for (size_t word = words.size(); word-- > 0;) {
      double aligned = 0;
      for (size_t place = 0; place < places; ++place) {
        aligned += links[cell(word, place)] *= backward[place + 1] / scales[word];
        onwards[place] = emission(word, place) * backward[place + 1] / scales[word];
      }
      unaligned_counts_[words[word]] += std::max(0.0, 1 - aligned);
      for (size_t from = 0; uses_order && from < states; ++from) {
        backward[from] *= kUnalignedShare * unaligned_[words[word]] / scales[word];
        for (size_t place = 0; place < places; ++place) {
          const double mass = moves[(from * places) + place] * onwards[place];
          backward[from] += mass;
          move_counts[(from * places) + place] += forward[(word * states) + from] * mass;
        }
      }
    }
    for (size_t i = 0; i < moves.size(); ++i)
      jump_counts_[jump_index(i / places, i % places)] += move_counts[i];
    return links;
  }

  void estimate(std::span<const double> cell_counts) {
    const auto stems = static_cast<double>(corpus_.stem_count);
    std::vector<double> totals(corpus_.stem_count, kUnseenCount * stems);
    for (size_t i = 0; i < cell_counts.size(); ++i)
      totals[corpus_.cells[i][given_]] += cell_counts[i];
    for (size_t i = 0; i < cell_counts.size(); ++i)
      translation_[i] = (cell_counts[i] + kUnseenCount) / totals[corpus_.cells[i][given_]];
    const double all =
        std::reduce(unaligned_counts_.begin(), unaligned_counts_.end(), kUnseenCount * stems);
    for (size_t i = 0; i < unaligned_.size(); ++i)
      unaligned_[i] = (std::exchange(unaligned_counts_[i], 0) + kUnseenCount) / all;
    for (size_t i = 0; i < jump_.size(); ++i) jump_[i] = std::exchange(jump_counts_[i], 0) + 1;
  }

 private:
  static size_t jump_index(size_t state, size_t place) {
    const int jump = static_cast<int>(place + 1) - static_cast<int>(state);
    return std::clamp(jump, -kLongestJump, kLongestJump) + kLongestJump;
  }

  // [state, place]: the probability of each move.
  std::vector<double> moves_among(size_t places) const {
    std::vector<double> moves((places + 1) * places);
    for (size_t from = 0; from <= places; ++from) {
      const std::span row = std::span(moves).subspan(from * places, places);
      Jumps sharers{};
      for (size_t place = 0; place < places; ++place) ++sharers[jump_index(from, place)];
      for (size_t place = 0; place < places; ++place)
        row[place] = jump_[jump_index(from, place)] / sharers[jump_index(from, place)];
      const double total = std::reduce(row.begin(), row.end());
      for (double& move : row) move /= total;
    }
    return moves;
  }

  using Jumps = std::array<double, (2 * kLongestJump) + 1>;

  const StemCorpus& corpus_;
  size_t given_;
  std::vector<double> translation_;  // By cell.
  std::vector<double> unaligned_;    // By stem.
  std::vector<double> unaligned_counts_;
  Jumps jump_{};
  Jumps jump_counts_{};
};

}  // namespace

std::vector<std::vector<WordLink>> align_words(std::span<const WordPair> pairs) {
  const StemCorpus corpus(pairs);
  DirectedAligner forward(corpus, 0);
  DirectedAligner backward(corpus, 1);
  const auto agreement_on = [&](const StemCorpus::Pair& pair, bool uses_order) {
    stop_if_requested();
    if (pair.cells.empty()) return std::vector<double>();
    std::vector<double> links = forward.links_of(pair, uses_order);
    std::ranges::transform(links, backward.links_of(pair, uses_order), links.begin(),
                           std::multiplies());
    return links;
  };

  for (int round = 0; round < kRoundsWithoutOrder + kRoundsWithOrder; ++round) {
    std::vector<double> counts;
    for (const auto& [source, target] : corpus.cells)
      counts.push_back(source == target ? kSameStemCount : 0);
    for (const StemCorpus::Pair& pair : corpus.sentences) {
      const std::vector<double> links = agreement_on(pair, round >= kRoundsWithoutOrder);
      // The product of two probabilities that are still spread thin would leave hardly any count.
      for (size_t i = 0; i < links.size(); ++i)
        counts[pair.cells[i]] += round < kRoundsWithoutOrder ? std::sqrt(links[i]) : links[i];
    }
    forward.estimate(counts);
    backward.estimate(counts);
  }

  std::vector<std::vector<WordLink>> all;
  for (const StemCorpus::Pair& pair : corpus.sentences) {
    const std::vector<double> links = agreement_on(pair, true);
    const auto width = static_cast<int>(pair.stems[1].size());
    std::vector<WordLink>& own = all.emplace_back();
    for (int i = 0; i < std::ssize(links); ++i) {
      if (links[i] >= kLeastAgreement) own.push_back({i / width, i % width});
    }
  }
  return all;
}

}  // namespace xtrain
