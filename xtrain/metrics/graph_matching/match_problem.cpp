#include "xtrain/metrics/graph_matching/match_problem.h"

#include <algorithm>
#include <map>
#include <string_view>

namespace xtrain {
namespace {

using IndexPair = std::pair<size_t, size_t>;

// For each label, how often it stands between each source and target.
std::map<std::string_view, std::map<IndexPair, int>> count_facts(std::span<const Fact> facts) {
  std::map<std::string_view, std::map<IndexPair, int>> counts;
  for (const Fact& fact : facts) ++counts[fact.label][{fact.source, fact.target}];
  return counts;
}

size_t count_variables(std::span<const Fact> facts) {
  size_t count = 0;
  for (const Fact& fact : facts) count = std::max({count, fact.source + 1, fact.target + 1});
  return count;
}

void merge_parallel_links(std::vector<MatchProblem::Link>& links) {
  const auto ends = [](const MatchProblem::Link& link) {
    return IndexPair(link.first, link.second);
  };
  std::ranges::sort(links, {}, ends);
  size_t kept = 0;
  for (const MatchProblem::Link& link : links) {
    if (kept > 0 && ends(links[kept - 1]) == ends(link)) {
      links[kept - 1].gain += link.gain;
    } else {
      links[kept++] = link;
    }
  }
  links.resize(kept);
}

}  // namespace

MatchProblem::MatchProblem(std::span<const Fact> rows, std::span<const Fact> columns)
    : size_(std::max(count_variables(rows), count_variables(columns))),
      gains_(cell_count()),
      links_at_(cell_count()) {
  auto column_counts = count_facts(columns);
  for (const auto& [label, row_counts] : count_facts(rows)) {
    for (const auto& [row, row_count] : row_counts) {
      for (const auto& [column, column_count] : column_counts[label]) {
        if ((row.first == row.second) != (column.first == column.second)) continue;
        const size_t source = cell_at(row.first, column.first);
        const size_t target = cell_at(row.second, column.second);
        const int gain = std::min(row_count, column_count);
        if (source == target) {
          gains_[source] += gain;
        } else {
          links_.push_back({std::min(source, target), std::max(source, target), gain});
        }
      }
    }
  }
  merge_parallel_links(links_);
  for (size_t index = 0; index < links_.size(); ++index) {
    for (const size_t cell : {links_[index].first, links_[index].second}) {
      links_at_[cell].push_back(index);
    }
  }
}

int MatchProblem::matches(const VariableMapping& mapping) const {
  int sum = 0;
  for (size_t row = 0; row < size_; ++row) {
    const size_t cell = cell_at(row, mapping[row]);
    sum += gains_[cell];
    for (const size_t index : links_at_[cell]) {
      const Link& link = links_[index];
      if (link.first == cell && chooses(mapping, link.second)) sum += link.gain;
    }
  }
  return sum;
}

}  // namespace xtrain
