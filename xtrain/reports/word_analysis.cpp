#include <algorithm>
#include <array>

#include "xtrain/reports/common.h"
#include "xtrain/reports/error_analysis.h"

namespace xtrain {
namespace {

constexpr std::array<int64_t, 9> kBucketStarts{0, 1, 2, 3, 4, 5, 10, 100, 1000};

struct WordTally {
  int64_t in_reference = 0;
  int64_t in_output = 0;
  int64_t matched = 0;
};

std::string bucket_name(size_t bucket) {
  const int64_t first = kBucketStarts[bucket];
  if (bucket + 1 == kBucketStarts.size()) return fmt::format("{}+", first);
  const int64_t last = kBucketStarts[bucket + 1] - 1;
  return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

std::string tally_row(std::string_view name, const WordTally& tally) {
  return fmt::format("{:>9} {:>9} {:>9} {:>9} {:>9} {:>9} {:>9}\n", name, tally.in_reference,
                     tally.in_output, tally.matched, format_share(tally.matched, tally.in_output),
                     format_share(tally.matched, tally.in_reference),
                     format_share(2 * tally.matched, tally.in_reference + tally.in_output));
}

}  // namespace

std::string analyse_words(const AnalysedText& text, const WordCounts& frequencies) {
  std::string section;
  for (const SystemOutput& system : text.systems) {
    std::array<WordTally, kBucketStarts.size()> buckets{};
    WordTally all;
    const auto add = [&](const std::string& word, int64_t WordTally::* field, int64_t count) {
      const auto next = std::ranges::upper_bound(kBucketStarts, frequencies[word]);
      buckets[next - kBucketStarts.begin() - 1].*field += count;
      all.*field += count;
    };
    for (size_t i = 0; i < text.references.size(); ++i) {
      const WordCounts output(system.lines[i]);
      for (const auto& [word, count] : output) add(word, &WordTally::in_output, count);
      for (const auto& [word, count] : WordCounts(text.references[i])) {
        add(word, &WordTally::in_reference, count);
        add(word, &WordTally::matched, std::min(count, output[word]));
      }
    }
    section += fmt::format("\n# Words by frequency: {}\n", system.name);
    section += "frequency reference  produced   matched precision    recall F-measure\n";
    for (size_t i = 0; i < buckets.size(); ++i) section += tally_row(bucket_name(i), buckets[i]);
    section += tally_row("all", all);
  }
  return section;
}

}  // namespace xtrain
