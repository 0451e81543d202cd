#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "xtrain/reports/error_analysis.h"

namespace xtrain {
namespace {

struct NamedCounts {
  std::string_view name;
  WordCounts counts{};
};

// Lists the n-grams that are more frequent in `more` than in `less`, ranked by smoothed share.
std::string list_leads(std::string_view title, const NamedCounts& more, const NamedCounts& less,
                       const NgramListing& listing) {
  struct Lead {
    double share;
    int64_t count;
    const std::string* ngram;
  };
  std::vector<Lead> leads;
  for (const auto& [ngram, count] : more.counts) {
    const int64_t other = less.counts[ngram];
    if (count <= other) continue;
    leads.push_back(
        {(count + listing.alpha) / (count + other + (2 * listing.alpha)), count, &ngram});
  }
  std::ranges::sort(leads, [](const Lead& a, const Lead& b) {
    return std::tie(b.share, b.count, *a.ngram) < std::tie(a.share, a.count, *b.ngram);
  });
  leads.resize(std::min(leads.size(), listing.size));

  std::string section = fmt::format("\n# {}\n", title);
  if (leads.empty()) return section + "(none)\n";
  section += fmt::format("{:>9} {:>9} {:>9}  n-gram\n", "share", more.name, less.name);
  for (const Lead& lead : leads) {
    section += fmt::format("{:>9.3f} {:>9} {:>9}  {}\n", lead.share, lead.count,
                           less.counts[*lead.ngram], *lead.ngram);
  }
  return section;
}

// Counts, sentence by sentence, the reference's n-grams that one system has and the other lacks.
std::string compare_matches(const AnalysedText& text, const NgramListing& listing) {
  NamedCounts first{text.systems[0].name};
  NamedCounts second{text.systems[1].name};
  for (size_t i = 0; i < text.references.size(); ++i) {
    const WordCounts in_first(text.systems[0].lines[i], listing.max_order);
    const WordCounts in_second(text.systems[1].lines[i], listing.max_order);
    for (const auto& [ngram, count] : WordCounts(text.references[i], listing.max_order)) {
      const int64_t lead = std::min(count, in_first[ngram]) - std::min(count, in_second[ngram]);
      first.counts.add(ngram, lead);
      second.counts.add(ngram, -lead);
    }
  }
  const auto list = [&](const NamedCounts& better, const NamedCounts& worse) {
    const std::string title =
        fmt::format("N-grams right in {} and missing from {}", better.name, worse.name);
    return list_leads(title, better, worse, listing);
  };
  return list(first, second) + list(second, first);
}

}  // namespace

std::string analyse_ngrams(const AnalysedText& text, const NgramListing& listing) {
  NamedCounts output{text.systems[0].name};
  NamedCounts reference{"reference"};
  for (size_t i = 0; i < text.references.size(); ++i) {
    output.counts.add_line(text.systems[0].lines[i], listing.max_order);
    reference.counts.add_line(text.references[i], listing.max_order);
  }
  return list_leads("N-grams produced too often", output, reference, listing) +
         list_leads("N-grams produced too seldom", reference, output, listing) +
         (text.systems.size() > 1 ? compare_matches(text, listing) : "");
}

}  // namespace xtrain
