#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

namespace xtrain {

// A triple, reduced to what matching needs. One about a single variable has it at both ends.
struct Fact {
  std::string label;
  size_t source;
  size_t target;

  auto operator<=>(const Fact&) const = default;
};

// For each variable of one graph, its variable in the other: a permutation.
using VariableMapping = std::vector<size_t>;

// Bounds on the number of facts that match under the best mapping.
struct MatchBounds {
  int lower = 0;
  int upper = 0;

  bool closed() const { return lower >= upper; }
};

// The steps that the search for a mapping may still take, each about one look at a cell or a link.
class StepBudget {
 public:
  explicit StepBudget(size_t steps) : left_(steps) {}

  void spend(size_t steps) { left_ -= std::min(left_, steps); }
  bool is_spent() const { return left_ == 0; }

 private:
  size_t left_;
};

// What can be gained by mapping the variables of one graph, the rows, to those of another, the
// columns. The smaller graph is padded with idle variables. A cell is `row * size() + column`.
class MatchProblem {
 public:
  // The facts between two variables that match if both cells are chosen.
  struct Link {
    size_t first;
    size_t second;
    int gain;

    size_t other_than(size_t cell) const { return cell == first ? second : first; }
  };

  // A fact that is repeated matches as often as the other graph has it too.
  MatchProblem(std::span<const Fact> rows, std::span<const Fact> columns);

  size_t size() const { return size_; }
  size_t cell_count() const { return size_ * size_; }
  size_t row_of(size_t cell) const { return cell / size_; }
  size_t column_of(size_t cell) const { return cell % size_; }
  size_t cell_at(size_t row, size_t column) const { return row * size_ + column; }
  bool chooses(const VariableMapping& mapping, size_t cell) const {
    return mapping[row_of(cell)] == column_of(cell);
  }

  // The facts about one variable that match if the cell is chosen.
  int gain(size_t cell) const { return gains_[cell]; }
  const std::vector<Link>& links() const { return links_; }
  // Indices into links().
  const std::vector<size_t>& links_at(size_t cell) const { return links_at_[cell]; }
  bool is_useful(size_t cell) const { return gains_[cell] > 0 || !links_at_[cell].empty(); }

  int matches(const VariableMapping& mapping) const;

 private:
  size_t size_ = 0;
  std::vector<int> gains_;
  std::vector<Link> links_;
  std::vector<std::vector<size_t>> links_at_;
};

}  // namespace xtrain
