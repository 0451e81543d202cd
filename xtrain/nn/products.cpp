#include "xtrain/nn/products.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "xtrain/nn/op_support.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain::ops {
namespace {

constexpr int64_t kProductsWorthAJob = 1 << 16;
constexpr int64_t kRowsPerJob = 96;
constexpr int64_t kRowsPerTile = 6;

int64_t divide_up(int64_t count, int64_t size) { return (count + size - 1) / size; }

// The memory layout of a product's operand.
struct Layout {
  explicit Layout(const Tensor& x)
      : transposed(x.stride(1) != 1 && x.size(1) > 1),
        stride(static_cast<size_t>(x.stride(transposed ? 1 : 0))) {
    TORCH_CHECK(x.dim() == 2 && (!transposed || x.stride(0) == 1 || x.size(0) == 1),
                "a factor of sizes ", x.sizes(), " has the strides ", x.strides());
  }

  bool transposed;
  size_t stride;
};

// An operand of float32.
struct Stored : Layout {
  explicit Stored(const Tensor& x) : Layout(x), rows{floats(x), stride} {}

  void multiply(int64_t row, int64_t end, const kernels::Panels& panels, int64_t first,
                int64_t last, kernels::ConstRows addend, kernels::Rows out) const {
    if (addend.data != nullptr) addend = addend.from(row);
    if (transposed) {
      kernels::multiply_transpose_by_panels(rows.from(0, row), end - row, panels, first, last,
                                            addend, out.from(row));
    } else {
      kernels::multiply_panels(rows.from(row), end - row, panels, first, last, addend,
                               out.from(row));
    }
  }

  kernels::ConstRows rows;
};

}  // namespace

PackedMatrix::PackedMatrix(const Tensor& matrix, MatmulPrecision precision)
    : count_(divide_up(matrix.size(1), static_cast<int64_t>(kernels::panel_width()))) {
  // Scaling the left factor would cost more than it saves.
  if (precision == MatmulPrecision::int16 && std::min(matrix.size(0), matrix.size(1)) < 64)
    precision = MatmulPrecision::float32;
  const bool is_narrow = matrix.scalar_type() == at::kBFloat16;
  if (is_narrow && precision == MatmulPrecision::float32) precision = MatmulPrecision::narrow_right;
  const auto size = static_cast<int64_t>(kernels::panel_size(matrix.size(0), precision));
  storage_ = new_rows(count_, size);
  panels_ = {storage_.data_ptr<float>(), static_cast<size_t>(matrix.size(0)),
             static_cast<size_t>(matrix.size(1)), precision};
  const Layout layout(matrix);
  for_each_part(count_, 1 + (8192 / (size + 1)), [&](int64_t, int64_t first, int64_t last) {
    if (is_narrow) {
      kernels::pack_narrow_panels(static_cast<const uint16_t*>(matrix.const_data_ptr()),
                                  layout.stride, layout.transposed, panels_, first, last);
    } else {
      kernels::pack_panels({floats(matrix), layout.stride}, layout.transposed, panels_, first,
                           last);
    }
  });
}

// Threads take blocks of rows as they become free. If there are few rows, they divide the columns.
void PackedMatrix::multiply(const Tensor& left, const Tensor& out, const Tensor& addend) const {
  const int64_t rows = left.size(0);
  const auto depth = static_cast<int64_t>(panels_.depth);
  const auto width = static_cast<int64_t>(panels_.width);
  TORCH_CHECK(left.size(1) == depth && depth > 0 && out.sizes().equals({rows, width}) &&
                  (!addend.defined() || addend.size(-1) == width),
              "rows of sizes ", left.sizes(), " do not fit a matrix of ", depth, " by ", width);
  if (rows == 0) return;
  // One row of float32 waits for the matrix to be read, which takes as long as two rows' products.
  const int64_t cost = rows == 1 && panels_.precision == MatmulPrecision::float32 ? 2 : rows;
  const int64_t threads =
      std::clamp<int64_t>(cost * depth * width / kProductsWorthAJob, 1, free_threads());
  int64_t blocks = divide_up(rows, threads == 1 ? rows : kRowsPerJob);
  if (blocks >= threads) blocks = divide_up(blocks, threads) * threads;
  const int64_t jobs = rows < kRowsPerTile ? threads : 2 * threads;
  const int64_t spans = threads == 1 ? 1 : std::min(count_, divide_up(jobs, blocks));
  const auto row_of = [&](int64_t block) {
    return std::min(rows, divide_up(rows * block / blocks, kRowsPerTile) * kRowsPerTile);
  };
  const Stored stored(left);
  kernels::ConstRows before;
  if (addend.defined())
    before = addend.dim() == 1 ? kernels::ConstRows{floats(addend), 0} : read_rows(addend);
  const kernels::Rows after = write_rows(out);
  for_each_job(blocks * spans, [&](int64_t job) {
    const int64_t span = job / blocks;
    stored.multiply(row_of(job % blocks), row_of((job % blocks) + 1), panels_,
                    count_ * span / spans, count_ * (span + 1) / spans, before, after);
  });
}

Tensor PackedMatrix::multiply(const Tensor& left) const {
  Tensor out = new_rows(left.size(0), static_cast<int64_t>(panels_.width));
  multiply(left, out);
  return out;
}

Tensor PackedMatrix::multiply_symmetric(const Tensor& left) const {
  constexpr int64_t kBand = 64;  // A multiple of every panel width.
  const int64_t size = left.size(0);
  TORCH_CHECK(std::cmp_equal(size, panels_.width) && std::cmp_equal(left.size(1), panels_.depth),
              "rows of sizes ", left.sizes(), " do not give a square");
  Tensor out = new_rows(size, size);
  for (int64_t row = 0; row < size; row += kBand) {
    const int64_t end = std::min(size, row + kBand);
    Stored(left).multiply(row, end, panels_, row / static_cast<int64_t>(kernels::panel_width()),
                          count_, {}, write_rows(out));
    kernels::transpose(read_rows(out).from(row, end), end - row, size - end,
                       write_rows(out).from(end, row));
  }
  return out;
}

std::shared_ptr<const PackedMatrix> PackedWeightCache::packed(const Tensor& weight) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = entries_.find(weight.unsafeGetTensorImpl()); known != entries_.end())
    return known->second.packed;
  std::erase_if(entries_, [](const auto& entry) { return entry.second.weight.expired(); });
  Entry entry{decltype(entry.weight)(weight.getIntrusivePtr()),
              std::make_shared<const PackedMatrix>(weight.detach().t(), precision_)};
  return entries_.emplace(weight.unsafeGetTensorImpl(), std::move(entry)).first->second.packed;
}

std::shared_ptr<const PackedMatrix> pack_weight(const Tensor& weight, MatmulPrecision precision) {
  if (PackedWeightCache* cache = thread_settings().packed_weights) return cache->packed(weight);
  return std::make_shared<const PackedMatrix>(weight.detach().t(), precision);
}

}  // namespace xtrain::ops
