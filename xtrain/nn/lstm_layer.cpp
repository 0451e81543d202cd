#include "xtrain/nn/lstm_layer.h"

#include <ATen/Parallel.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <algorithm>
#include "xtrain/kernels/elementwise.h"
#include "xtrain/kernels/lstm_cell.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/products.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/nn/step_ops.h"

namespace xtrain::ops {
namespace {

Tensor reference_sweep(const LstmSweep& sweep) {
  const Steps& steps = sweep.steps;
  const int64_t dim = sweep.recurrent.size(1);
  const LoopWeight recurrent(sweep.recurrent);
  Tensor state = sweep.projected.new_zeros({std::ssize(steps.sentences()), 2 * dim});
  std::vector<Tensor> states;
  for (const Tensor& step : steps.in_step_order(sweep.projected).split_with_sizes(steps.sizes())) {
    state = lstm_step(step, state, recurrent, sweep.dropout);
    states.push_back(state);
  }
  const Tensor all = at::cat(states);
  return at::cat(
      {steps.in_packed_order(all.narrow(1, 0, dim)), steps.last_of_each(all.narrow(1, dim, dim))});
}

// One thread's share of the sentences: every `count`-th, from the `index`-th longest on.
struct Lane {
  size_t index;
  size_t count;

  size_t rows_among(int64_t rows) const { return (rows + count - 1 - index) / count; }
  // This lane's rows of the step that begins at row `first`.
  template <class Rows>
  Rows of(Rows rows, int64_t first) const {
    return {rows[first + index], rows.stride * count};
  }
};

kernels::ConstRows readable(kernels::Rows rows) { return {rows.data, rows.stride}; }

// The fused forward and backward pass of one LstmSweep. Its buffers are in step order. Without
// a backward pass they hold just two steps, and so stay in the cache.
class FusedSweep {
 public:
  FusedSweep(const LstmSweep& sweep, bool keeps_steps)
      : sweep_(sweep),
        keeps_steps_(keeps_steps),
        rows_(sweep.projected.size(0)),
        kept_rows_(keeps_steps ? rows_ : 2 * std::ssize(sweep.steps.sentences())),
        dim_(sweep.recurrent.size(1)),
        gates_(new_rows(kept_rows_, 4 * dim_)),
        fed_(new_rows(kept_rows_, dim_)),
        states_(new_rows(kept_rows_, 2 * dim_)),
        zeros_(at::zeros({1, 2 * dim_}, at::kFloat)) {
    for (const int64_t size : sweep.steps.sizes()) starts_.push_back(starts_.back() + size);
  }

  void pack(bool forward) {
    packed_ = forward ? pack_weight(sweep_.recurrent, precision_)
                      : std::make_shared<PackedMatrix>(sweep_.recurrent.detach(), precision_);
  }

  void forward(Lane lane, kernels::Rows out) const {
    const kernels::ConstRows projected = read_rows(sweep_.projected);
    for (size_t step = 0; step + 1 < starts_.size() && size(lane, step) > 0; ++step) {
      const kernels::Rows gates = lane.of(write_rows(gates_), place_of(step));
      const kernels::Rows fed = lane.of(write_rows(fed_), place_of(step));
      const kernels::Rows after = lane.of(write_rows(states_), place_of(step));
      const kernels::ConstRows before = state_before(lane, step);
      const size_t rows = size(lane, step);
      for (size_t i = 0; i < rows; ++i) {
        std::copy_n(projected[packed_row(lane, step, i)], 4 * dim_, gates[i]);
        drop_row(lane, i, before[i], fed[i]);
      }
      if (step > 0) packed_->multiply(readable(fed), rows, readable(gates), gates);
      kernels::lstm_cell(block(rows), gates, before, after);
      for (size_t i = 0; i < rows; ++i) {
        std::copy_n(after[i], dim_, out[packed_row(lane, step, i)]);
        if (i >= size(lane, step + 1)) std::copy_n(after[i] + dim_, dim_, out[last_row(lane, i)]);
      }
    }
  }

  // Overwrites the stored gates with their gradients.
  void backward(Lane lane, kernels::ConstRows d_out, kernels::Rows d_projected) const {
    const Tensor carried = at::zeros({static_cast<int64_t>(size(lane, 0)), 2 * dim_}, at::kFloat);
    const kernels::Rows d_state = write_rows(carried);
    for (size_t step = starts_.size() - 1; step-- > 0;) {
      const size_t rows = size(lane, step);
      if (rows == 0) continue;
      const kernels::Rows gates = lane.of(write_rows(gates_), starts_[step]);
      for (size_t i = 0; i < rows; ++i) {
        kernels::add_column_sums(block(1), d_out.from(packed_row(lane, step, i)), d_state[i]);
        if (i < size(lane, step + 1)) continue;
        std::copy_n(d_out[last_row(lane, i)], dim_, d_state[i] + dim_);
      }
      kernels::lstm_cell_backward(block(rows), readable(gates), state_before(lane, step),
                                  lane.of(read_rows(states_), starts_[step]), readable(d_state),
                                  gates, d_state);
      if (step > 0) packed_->multiply(readable(gates), rows, {}, d_state);
      for (size_t i = 0; i < rows; ++i) {
        std::copy_n(gates[i], 4 * dim_, d_projected[packed_row(lane, step, i)]);
        drop_row(lane, i, d_state[i], d_state[i]);
      }
    }
  }

  // Call it after backward(). The first step is left out, since its recurrent input was zero.
  Tensor weight_gradient() const {
    const GradientSink sink(sweep_.recurrent);
    if (sink.wanted() && starts_[1] < rows_) {
      PackedMatrix(fed_.slice(0, starts_[1]), precision_)
          .multiply(gates_.slice(0, starts_[1]).t(), sink.buffer(), sink.buffer());
    }
    return sink.result();
  }

 private:
  int64_t place_of(size_t step) const {
    return keeps_steps_ ? starts_[step] : static_cast<int64_t>(step % 2) * starts_[1];
  }
  size_t size(Lane lane, size_t step) const {
    return step + 1 < starts_.size() ? lane.rows_among(starts_[step + 1] - starts_[step]) : 0;
  }
  size_t packed_row(Lane lane, size_t step, size_t i) const {
    return sweep_.steps.packed_rows()[starts_[step] + lane.index + (i * lane.count)];
  }
  size_t last_row(Lane lane, size_t i) const {
    return rows_ + sweep_.steps.sentences()[lane.index + (i * lane.count)];
  }
  kernels::ConstRows state_before(Lane lane, size_t step) const {
    return step > 0 ? lane.of(read_rows(states_), place_of(step - 1))
                    : kernels::ConstRows{floats(zeros_), 0};
  }
  kernels::Block block(size_t rows) const { return {0, rows, static_cast<size_t>(dim_)}; }
  void drop_row(Lane lane, size_t i, const float* from, float* to) const {
    kernels::drop(block(1), {from}, sweep_.dropout.mask().from_row(lane.index + (i * lane.count)),
                  {to});
  }

  LstmSweep sweep_;
  bool keeps_steps_;
  int64_t rows_;
  int64_t kept_rows_;
  int64_t dim_;
  Tensor gates_;
  Tensor fed_;
  Tensor states_;
  Tensor zeros_;
  std::vector<int64_t> starts_{0};  // The first row of each step.
  MatmulPrecision precision_ = current_matmul_precision();
  std::shared_ptr<const PackedMatrix> packed_;
};

void for_each_lane(std::vector<FusedSweep>& sweeps, bool forward,
                   const std::function<void(size_t sweep, Lane)>& work) {
  for_each_job(std::ssize(sweeps), [&](int64_t i) { sweeps[i].pack(forward); });
  const size_t lanes = std::max<size_t>(1, at::get_num_threads() / sweeps.size());
  for_each_job(static_cast<int64_t>(lanes * sweeps.size()),
               [&](int64_t job) { work(job / lanes, {job % lanes, lanes}); });
}

}  // namespace

Tensor lstm_layer(std::span<const LstmSweep> sweeps) {
  const int64_t rows = sweeps[0].projected.size(0);
  const int64_t dim = sweeps[0].recurrent.size(1);
  std::vector<Tensor> inputs;
  for (const LstmSweep& sweep : sweeps) {
    TORCH_CHECK(sweep.projected.sizes().equals({std::ssize(sweep.steps.packed_rows()), 4 * dim}) &&
                    sweep.recurrent.sizes().equals({4 * dim, dim}),
                "lstm_layer: gates of sizes ", sweep.projected.sizes(), " and a weight of sizes ",
                sweep.recurrent.sizes(), " do not fit ", rows, " rows of width ", dim);
    inputs.insert(inputs.end(), {sweep.projected, sweep.recurrent});
  }
  if (!runs_fused(inputs[0])) {
    std::vector<Tensor> outputs;
    for (const LstmSweep& sweep : sweeps) outputs.push_back(reference_sweep(sweep));
    return at::cat(outputs, 1);
  }
  std::vector<FusedSweep> fused;
  for (const LstmSweep& sweep : sweeps) fused.emplace_back(sweep, needs_gradient(inputs));
  const Tensor out =
      new_rows(rows + std::ssize(sweeps[0].steps.sentences()), std::ssize(sweeps) * dim);
  for_each_lane(fused, true, [&](size_t i, Lane lane) {
    fused[i].forward(lane, write_rows(out).from(0, i * dim));
  });
  return with_gradient(out, inputs, [=](const Tensor& d_out) mutable {
    std::vector<Tensor> gradients(2 * fused.size());
    for (size_t i = 0; i < fused.size(); ++i) gradients[2 * i] = new_rows(rows, 4 * dim);
    for_each_lane(fused, false, [&](size_t i, Lane lane) {
      fused[i].backward(lane, read_rows(d_out).from(0, i * dim), write_rows(gradients[2 * i]));
    });
    for (size_t i = 0; i < fused.size(); ++i) gradients[(2 * i) + 1] = fused[i].weight_gradient();
    return gradients;
  });
}

}  // namespace xtrain::ops
