#include "xtrain/metrics/graph_matching/match_relaxation.h"

#include <algorithm>
#include <map>
#include <set>
#include "xtrain/metrics/graph_matching/assignment.h"

namespace xtrain {
namespace {

constexpr double kRelaxationRounding = 1e-6;
constexpr int kStallsPerHalving = 20;
constexpr size_t kStepsPerOffer = 16;

// The place of `item` in `seen`, to which it is added if new.
size_t place_among(std::vector<size_t>& seen, size_t item) {
  const size_t place = std::ranges::find(seen, item) - seen.begin();
  if (place == seen.size()) seen.push_back(item);
  return place;
}

}  // namespace

MatchRelaxation::MatchRelaxation(const MatchProblem& problem, StepBudget& budget)
    : problem_(problem),
      budget_(budget),
      shifts_(problem.links().size()),
      profits_(problem.cell_count()),
      taken_(problem.cell_count()) {
  for (size_t cell = 0; cell < problem.cell_count(); ++cell) choose_links(cell);
  choose_cells();
  lowest_ = value_;
}

int MatchRelaxation::bound() const { return static_cast<int>(lowest_ + kRelaxationRounding); }

void MatchRelaxation::tighten(int known) {
  // A link that only one of its cells takes is made less attractive to that one.
  std::map<size_t, int> slopes;
  for (size_t row = 0; row < problem_.size(); ++row) {
    const size_t cell = problem_.cell_at(row, mapping_[row]);
    for (const size_t link : taken_[cell]) {
      slopes[link] += problem_.links()[link].first == cell ? 1 : -1;
    }
  }
  std::erase_if(slopes, [](const auto& entry) { return entry.second == 0; });

  std::set<size_t> changed;
  for (const auto& [link, slope] : slopes) {
    shifts_[link] -= slope * step_ * (value_ - known) / slopes.size();  // Polyak's step.
    changed.insert({problem_.links()[link].first, problem_.links()[link].second});
  }
  for (const size_t cell : changed) choose_links(cell);
  choose_cells();

  stalls_ = value_ < lowest_ - kRelaxationRounding ? 0 : stalls_ + 1;
  if (stalls_ > 0 && stalls_ % kStallsPerHalving == 0) step_ /= 2;
  lowest_ = std::min(lowest_, value_);
}

double MatchRelaxation::share(size_t link, size_t cell) const {
  const MatchProblem::Link& ends = problem_.links()[link];
  return ends.gain / 2.0 + (cell == ends.first ? shifts_[link] : -shifts_[link]);
}

// The links that a cell takes must lead to different rows and different columns.
void MatchRelaxation::choose_links(size_t cell) {
  struct Offer {
    size_t link, row, column;
  };
  std::vector<Offer> offers;
  std::vector<size_t> rows, columns;
  for (const size_t link : problem_.links_at(cell)) {
    if (share(link, cell) <= 0) continue;
    const size_t far = problem_.links()[link].other_than(cell);
    offers.push_back({link, place_among(rows, problem_.row_of(far)),
                      place_among(columns, problem_.column_of(far))});
  }
  budget_.spend(problem_.links_at(cell).size() *
                (kStepsPerOffer + ((rows.size() + columns.size()) / 8)));
  if (offers.size() > std::min(rows.size(), columns.size())) {
    const size_t size = std::max(rows.size(), columns.size());
    std::vector<double> shares(size * size);
    for (const Offer& offer : offers) {
      shares[offer.row * size + offer.column] = share(offer.link, cell);
    }
    const std::vector<size_t> best = assign(shares, size);
    std::erase_if(offers, [&](const Offer& offer) { return best[offer.row] != offer.column; });
  }
  profits_[cell] = problem_.gain(cell);
  taken_[cell].clear();
  for (const Offer& offer : offers) {
    profits_[cell] += share(offer.link, cell);
    taken_[cell].push_back(offer.link);
  }
}

std::vector<size_t> MatchRelaxation::assign(std::span<const double> profits, size_t size) {
  size_t steps = profits.size();
  std::vector<size_t> columns = best_assignment(profits, size, steps);
  budget_.spend(steps);
  return columns;
}

void MatchRelaxation::choose_cells() {
  mapping_ = assign(profits_, problem_.size());
  value_ = 0;
  for (size_t row = 0; row < problem_.size(); ++row) {
    value_ += profits_[problem_.cell_at(row, mapping_[row])];
  }
}

}  // namespace xtrain
