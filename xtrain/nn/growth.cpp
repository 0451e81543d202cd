#include "xtrain/nn/growth.h"

#include <algorithm>
#include <cmath>

#include "xtrain/store/run_files.h"

namespace xtrain {
namespace {

// New rows start around the mean of the others, so that they are no likelier than an average token.
void start_new_rows(std::span<float> values, int64_t stored_rows, int64_t width, Random random) {
  constexpr double kShareOfSpread = 0.5;
  std::vector<double> means(width);
  std::vector<double> mean_squares(width);
  for (int64_t i = 0; i < stored_rows * width; ++i) {
    const double share = values[i] / static_cast<double>(stored_rows);
    means[i % width] += share;
    mean_squares[i % width] += share * values[i];
  }
  for (int64_t i = stored_rows * width; i < std::ssize(values); ++i) {
    const double mean = means[i % width];
    const double spread = std::sqrt(std::max(0.0, mean_squares[i % width] - (mean * mean)));
    values[i] = static_cast<float>(mean + (kShareOfSpread * spread * random.normal()));
  }
}

}  // namespace

bool Weighted::grow(const Growth& growth) const {
  return growth.is_explained_by(growth.new_rows()) && growth.append_rows();
}

int64_t Growth::new_rows() const {
  const std::vector<int64_t>& shape = parameter_.shape;
  const bool is_table = !shape.empty() && stored_.shape.size() == shape.size() &&
                        parameter_.matrices == 0 && stored_rows() > 0;
  return is_table ? shape[0] - stored_rows() : 0;
}

// A resumed run passed this check when it began, and records no gains now.
bool Growth::is_explained_by(int64_t entries) const {
  return context_.is_saved() || context_.gains().contains(entries);
}

Growth::LabelCount Growth::count_labels(std::string_view name) const {
  const std::string suffix = fmt::format(".{}.txt", name);
  const Origin& origin = group_.origin.value();
  const int64_t stored = std::ranges::count(
      read_file(ModelFiles{origin.model_file}.data() / (origin.path + suffix)), '\n');
  return {stored,
          std::ranges::count(context_.kept_files().at(group_.path + suffix), '\n') - stored};
}

bool Growth::has_same_rows() const {
  return std::equal(stored_.shape.begin() + 1, stored_.shape.end(), parameter_.shape.begin() + 1);
}

bool Growth::append_rows() const {
  if (!has_same_rows()) return false;
  std::ranges::copy(stored_.values, values_.begin());
  start_new_rows(values_, stored_rows(), parameter_.size / parameter_.shape[0],
                 context_.random().fork(group_.path).fork(name()));
  return true;
}

void Growth::copy_row(int64_t from, int64_t to) const {
  const int64_t width = parameter_.size / parameter_.shape[0];
  std::ranges::copy(values_.subspan(from * width, width), values_.begin() + (to * width));
}

bool Growth::insert_rows(int64_t at, int64_t gap) const {
  if (!has_same_rows() || at < 0) return false;
  const int64_t width = parameter_.size / parameter_.shape[0];
  std::ranges::copy(stored_.values.first(at * width), values_.begin());
  std::ranges::copy(stored_.values.subspan(at * width), values_.begin() + ((at + gap) * width));
  return true;
}

bool Growth::insert_rows_and_columns(int64_t at) const {
  const int64_t size = stored_rows();
  if (stored_.shape != std::vector{size, size}) return false;
  const auto place = [&](int64_t index) { return index < at ? index : index + new_rows(); };
  for (int64_t i = 0; i < size * size; ++i) {
    values_[(place(i / size) * parameter_.shape[1]) + place(i % size)] = stored_.values[i];
  }
  return true;
}

}  // namespace xtrain
