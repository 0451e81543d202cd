#include "xtrain/nn/bags.h"

#include <ATen/ops/tensor.h>
#include "xtrain/nn/op_support.h"

namespace xtrain::ops {
namespace {

// In blocks of a fixed size, which the compiler vectorises.
void add_scaled_row(float* __restrict sum, const float* __restrict row, float scale, int64_t dim) {
  constexpr int64_t kBlock = 16;
  int64_t done = 0;
  for (; done + kBlock <= dim; done += kBlock) {
    for (int64_t i = 0; i < kBlock; ++i) sum[done + i] += scale * row[done + i];
  }
  for (; done < dim; ++done) sum[done] += scale * row[done];
}

}  // namespace

Tensor sum_bags(const Tensor& table, const Bags& bags) {
  const int64_t dim = table.size(1);
  Tensor sums = table.new_zeros({std::ssize(bags.scales), dim});
  if (!runs_fused(table)) {
    return sums
        .index_add(0, index_tensor(bags.owners, table),
                   table.index_select(0, index_tensor(bags.ids, table)))
        .mul(at::tensor(bags.scales).to(table.device()).unsqueeze(1));
  }
  const kernels::Rows out = write_rows(sums);
  const kernels::ConstRows rows = read_rows(table);
  for (size_t i = 0; i < bags.ids.size(); ++i)
    add_scaled_row(out[bags.owners[i]], rows[bags.ids[i]], bags.scales[bags.owners[i]], dim);
  if (!needs_gradient({&table, 1})) return sums;
  return with_gradient(sums, {table}, [table, bags, dim](const Tensor& d_sums) {
    const GradientSink sink(table);
    const kernels::Rows d_table = write_rows(sink.buffer());
    const kernels::ConstRows d_rows = read_rows(d_sums);
    for (size_t i = 0; i < bags.ids.size(); ++i) {
      add_scaled_row(d_table[bags.ids[i]], d_rows[bags.owners[i]], bags.scales[bags.owners[i]],
                     dim);
    }
    return std::vector{sink.result()};
  });
}

}  // namespace xtrain::ops
