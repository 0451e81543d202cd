#include "xtrain/reports/error_page/tables.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "xtrain/base/strings.h"
#include "xtrain/reports/common.h"
#include "xtrain/reports/run_page/labels.h"

namespace xtrain {
namespace {

constexpr size_t kLabelsShown = 100;
constexpr size_t kConfusionsShown = 15;
constexpr size_t kSentencesShown = 25;
// The least length of each row.
constexpr auto kLengthRows = std::to_array<size_t>({0, 1, 2, 3, 4, 5, 7, 11, 21});
constexpr auto kSentenceRows = std::to_array<size_t>({0, 1, 11, 21, 31, 41, 61});

std::string label_shown(std::string_view label) {
  return label.empty() ? "(none)" : shortened(label, kLongestName);
}

PageData row_of_matches(std::string_view name, const Matches& matches) {
  const auto share = [](size_t count, size_t total) {
    return format_share(static_cast<int64_t>(count), static_cast<int64_t>(total));
  };
  return {{"name", name},
          {"in_reference", matches.in_reference},
          {"in_output", matches.in_output},
          {"precision", share(matches.correct, matches.in_output)},
          {"recall", share(matches.correct, matches.in_reference)},
          {"f1", share(2 * matches.correct, matches.in_output + matches.in_reference)}};
}

PageData table_of_lengths(std::string_view title, const std::map<size_t, Matches>& counts,
                          std::span<const size_t> starts, std::string_view name_of_zero) {
  std::vector<Matches> sums(starts.size());
  for (const auto& [length, matches] : counts)
    sums[std::ranges::upper_bound(starts, length) - starts.begin() - 1] += matches;
  PageData rows = PageData::array();
  for (size_t i = 0; i < starts.size(); ++i) {
    if (sums[i].in_output + sums[i].in_reference == 0) continue;
    std::string name = i == 0 ? std::string(name_of_zero) : std::to_string(starts[i]);
    if (i + 1 == starts.size()) {
      name += "+";
    } else if (starts[i + 1] > starts[i] + 1) {
      name += fmt::format("–{}", starts[i + 1] - 1);
    }
    rows.push_back(row_of_matches(name, sums[i]));
  }
  return {{"title", title}, {"rows", std::move(rows)}};
}

}  // namespace

void ErrorBreakdown::add_reference(const Item& item) {
  const size_t right = item.judgement == Judgement::right ? 1 : 0;
  if (item.judgement != Judgement::left_out) add(item, {right, right, 1});
}

void ErrorBreakdown::add_output(const Item& item) {
  if (item.judgement == Judgement::wrong) add(item, {.in_output = 1});
}

void ErrorBreakdown::add(const Item& item, const Matches& matches) {
  labels_[std::string(item.label)] += matches;
  lengths_[item.length] += matches;
  sentence_lengths_[item.sentence_length] += matches;
}

PageData ErrorBreakdown::by_label(std::string_view title) const {
  std::vector<std::pair<std::string, Matches>> sorted(labels_.begin(), labels_.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) {
    return std::pair(entry.second.in_reference, entry.second.in_output);
  });
  PageData rows = PageData::array();
  for (const auto& [label, matches] : sorted | std::views::take(kLabelsShown))
    rows.push_back(row_of_matches(label_shown(label), matches));
  if (sorted.size() > kLabelsShown) {
    Matches rest;
    for (const auto& entry : sorted | std::views::drop(kLabelsShown)) rest += entry.second;
    rows.push_back(row_of_matches(count_of(sorted.size() - kLabelsShown, "other"), rest));
  }
  return {{"title", title}, {"rows", std::move(rows)}};
}

PageData ErrorBreakdown::by_length(std::string_view title) const {
  return table_of_lengths(title, lengths_, kLengthRows, "root");
}

PageData ErrorBreakdown::by_sentence_length() const {
  return table_of_lengths("Sentence length", sentence_lengths_, kSentenceRows, "0");
}

void LabelConfusions::add(std::string_view reference, std::string_view output,
                          int64_t reference_line) {
  const std::pair<std::string, std::string> labels(reference, output);
  ++pairs_.try_emplace(labels, Occurrences{reference_line}).first->second.count;
}

void LabelConfusions::append_to(PageData& tables, std::string_view title) const {
  if (pairs_.empty()) return;
  std::vector<const decltype(pairs_)::value_type*> sorted;
  for (const auto& entry : pairs_) sorted.push_back(&entry);
  std::ranges::stable_sort(sorted, std::greater(),
                           [](const auto* entry) { return entry->second.count; });
  PageData rows = PageData::array();
  for (const auto* entry : sorted | std::views::take(kConfusionsShown)) {
    rows.push_back({{"reference", label_shown(entry->first.first)},
                    {"output", label_shown(entry->first.second)},
                    {"count", entry->second.count},
                    {"line", entry->second.first_line}});
  }
  tables.push_back({{"title", title}, {"rows", std::move(rows)}});
}

PageData worst_sentences(std::span<const size_t> errors,
                         const std::function<PageData(size_t)>& show) {
  std::vector<size_t> faulty;
  for (size_t i = 0; i < errors.size(); ++i) {
    if (errors[i] > 0) faulty.push_back(i);
  }
  std::ranges::stable_sort(faulty, std::greater(), [&](size_t i) { return errors[i]; });
  PageData sentences = PageData::array();
  for (const size_t i : faulty | std::views::take(kSentencesShown)) {
    PageData& sentence = sentences.emplace_back(show(i));
    sentence["number"] = i + 1;
    sentence["errors"] = count_of(errors[i], "error");
  }
  return {{"faulty", faulty.size()},
          {"all", count_of(errors.size(), "sentence")},
          {"sentences", std::move(sentences)}};
}

}  // namespace xtrain
