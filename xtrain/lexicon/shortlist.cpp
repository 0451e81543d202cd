#include "xtrain/lexicon/shortlist.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

// The first line of a table belongs to the empty source token, which every sentence has.
size_t line_of(Token source) { return static_cast<size_t>(source) + 1; }

// How often each target token is expected to translate each source token.
class TranslationCounts {
 public:
  explicit TranslationCounts(std::span<const Shortlist::Pair> pairs) {
    constexpr int kIterations = 5;
    for (const auto& [source, target] : pairs) {
      for (const Token own : target) {
        add_choice(0, own);
        for (const Token id : source) add_choice(line_of(id), own);
        choice_ends_.push_back(choices_.size());
      }
    }
    for (int i = 0; i < kIterations; ++i) reestimate();
  }

  std::vector<Tokens> ranked() const {
    std::vector<Link> links = links_;
    // For the empty token, plain frequency counts.
    for (Link& link : links) link.count = link.line == 0 ? link.meetings : link.count;
    std::ranges::stable_sort(links, std::greater(), &Link::count);
    std::vector<Tokens> lines(line_count_);
    for (const Link& link : links) lines[link.line].push_back(link.target);
    return lines;
  }

 private:
  struct Link {
    size_t line;
    Token target;
    double meetings = 0;
    double count = 1;
  };

  void add_choice(size_t line, Token target) {
    const auto [entry, is_new] = places_.emplace((line << 32) + target, links_.size());
    if (is_new) links_.push_back({line, target});
    ++links_[entry->second].meetings;
    choices_.push_back(entry->second);
    line_count_ = std::max(line_count_, line + 1);
  }

  void reestimate() {
    std::vector<double> totals(line_count_);
    for (const Link& link : links_) totals[link.line] += link.count;
    std::vector<double> chances;
    for (Link& link : links_) chances.push_back(std::exchange(link.count, 0) / totals[link.line]);
    for (size_t begin = 0; const size_t end : choice_ends_) {
      const std::span own = std::span(choices_).subspan(begin, end - begin);
      double sum = 0;
      for (const uint32_t link : own) sum += chances[link];
      for (const uint32_t link : own) links_[link].count += chances[link] / sum;
      begin = end;
    }
  }

  std::unordered_map<uint64_t, uint32_t> places_;  // In `links_`.
  std::vector<Link> links_;
  std::vector<uint32_t> choices_;  // The links that could explain each target token of the corpus.
  std::vector<size_t> choice_ends_;
  size_t line_count_ = 1;
};

std::vector<Tokens> parse_shortlist(std::string_view table) {
  std::vector<Tokens> lines;
  if (table.ends_with('\n')) table.remove_suffix(1);
  for (const std::string_view line : split(table, '\n')) {
    Tokens& ids = lines.emplace_back();
    if (line.empty()) continue;
    for (const std::string_view id : split(line, ' '))
      ids.push_back(parse_number<Token>(id).value_or(-1));
  }
  return lines;
}

Tokens in_turns(TokenSpan first, TokenSpan second) {
  Tokens all;
  for (size_t i = 0; i < std::max(first.size(), second.size()); ++i) {
    for (const TokenSpan list : {first, second}) {
      if (all.size() == Shortlist::kMostPerToken) return all;
      if (i < list.size() && std::ranges::count(all, list[i]) == 0) all.push_back(list[i]);
    }
  }
  return all;
}

}  // namespace

std::string Shortlist::learn(std::span<const Pair> pairs, std::string_view earlier) {
  std::vector<Tokens> lines = TranslationCounts(pairs).ranked();
  std::vector<Tokens> before = parse_shortlist(earlier);
  lines.resize(std::max(lines.size(), before.size()));
  before.resize(lines.size());
  std::string table;
  for (size_t i = 0; i < lines.size(); ++i)
    table += fmt::format("{}\n", fmt::join(in_turns(lines[i], before[i]), " "));
  return table;
}

Shortlist::Shortlist(std::string_view table, size_t size, Token target_vocab_size, bool copies)
    : lines_(parse_shortlist(table)), target_vocab_size_(target_vocab_size), copies_(copies) {
  for (Tokens& line : lines_) {
    line.resize(std::min(size, line.size()));
    if (std::ranges::any_of(line, [&](Token id) { return id < 0 || id >= target_vocab_size; }))
      throw InputError("the model's shortlist does not fit its {} tokens", target_vocab_size);
  }
}

Tokens Shortlist::for_source(TokenSpan source) const {
  std::vector<uint64_t> is_listed((target_vocab_size_ + 63) / 64);
  const auto add = [&](Token id) { is_listed[id / 64] |= uint64_t{1} << (id % 64); };
  add(kEndToken);
  std::ranges::for_each(lines_[0], add);
  for (const Token id : source) {
    if (copies_) add(id);
    if (line_of(id) < lines_.size()) std::ranges::for_each(lines_[line_of(id)], add);
  }
  Tokens listed;
  for (Token first = 0; uint64_t bits : is_listed) {
    for (; bits != 0; bits &= bits - 1) listed.push_back(first + std::countr_zero(bits));
    first += 64;
  }
  return listed;
}

}  // namespace xtrain
