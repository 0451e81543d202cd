// Operations that depend on where a token stands.

#include <ATen/ops/cat.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

#include "xtrain/kernels/elementwise.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/ops.h"

namespace xtrain::ops {
namespace {

Tensor make_sinusoids(int64_t count, int64_t dim, double base) {
  Tensor table = new_rows(count, dim).zero_();
  const kernels::Rows rows = write_rows(table);
  const int64_t half = dim / 2;
  for (int64_t i = 0; i < half; ++i) {
    const double frequency = std::pow(base, -static_cast<double>(i) / static_cast<double>(half));
    for (int64_t position = 0; position < count; ++position) {
      const double angle = static_cast<double>(position) * frequency;
      rows[position][i] = static_cast<float>(std::sin(angle));
      rows[position][half + i] = static_cast<float>(std::cos(angle));
    }
  }
  return table;
}

// [rows, dim]
Tensor reference_sinusoids(const Packing& rows, int64_t dim, const Tensor& like,
                           double base = kSinusoidBase) {
  return sinusoids(rows.longest(), dim, like.device(), base)
      .index_select(0, index_tensor(rows.positions(), like));
}

Tensor reference_rotate(const Tensor& x, const Packing& rows, int64_t heads, int64_t head_dim,
                        double base) {
  const int64_t width = heads * head_dim;
  const std::vector<Tensor> angles =
      reference_sinusoids(rows, head_dim, x, base).unsqueeze(1).chunk(2, 2);
  const std::vector<Tensor> halves =
      x.narrow(1, 0, width).reshape({-1, heads, head_dim}).chunk(2, 2);
  const Tensor rotated = at::cat({halves[0].mul(angles[1]).sub(halves[1].mul(angles[0])),
                                  halves[0].mul(angles[0]).add(halves[1].mul(angles[1]))},
                                 2);
  return at::cat({rotated.flatten(1), x.narrow(1, width, x.size(1) - width)}, 1);
}

}  // namespace

Tensor sinusoids(int64_t count, int64_t dim, c10::Device device, double base) {
  static std::mutex mutex;
  // The tables are never freed, since a device may be shut down before static objects are
  // destroyed.
  static auto* const kTables =
      new std::map<std::tuple<int64_t, double, c10::DeviceType, c10::DeviceIndex>, Tensor>;
  const std::scoped_lock lock(mutex);
  Tensor& table = (*kTables)[{dim, base, device.type(), device.index()}];
  if (!table.defined() || table.size(0) < count)
    table = to_device(make_sinusoids(2 * count, dim, base), device);
  return table;
}

namespace {

Tensor embed_scaled(const Tensor& table, TokenSpan ids, const Packing& rows, float scale,
                    bool add_sinusoids, const Dropout& dropout) {
  TORCH_CHECK(std::ssize(ids) == rows.rows(), "embed: ", ids.size(), " ids for ", rows.rows(),
              " rows");
  for (const Token id : ids) {
    TORCH_CHECK(id >= 0 && id < table.size(0), "embed: id ", id, " in a table of ", table.size(0));
  }
  const int64_t dim = table.size(1);

  if (!runs_fused(table) || table.scalar_type() == at::kBFloat16) {
    const Tensor words = widened(gather_rows(table, ids)).mul(scale);
    return reference_dropout(
        add_sinusoids ? words.add(reference_sinusoids(rows, dim, table)) : words, dropout);
  }

  const Tensor places = add_sinusoids ? sinusoids(rows.longest(), dim) : Tensor();
  const kernels::Embedding embedding{read_rows(table), ids.data(), scale,
                                     add_sinusoids ? read_rows(places) : kernels::ConstRows{},
                                     rows.positions().data()};
  const Tensor out = new_rows(rows.rows(), dim);
  for_each_block(rows.rows(), dim, [&](kernels::Block block) {
    kernels::embed(block, embedding, dropout.mask(), write_rows(out));
  });
  return with_gradient(
      out, {table},
      [=, kept = Tokens(ids.begin(), ids.end())](const Tensor& d_out) -> std::vector<Tensor> {
        const GradientSink d_table(table);
        kernels::embed_backward({0, kept.size(), static_cast<size_t>(dim)},
                                {.ids = kept.data(), .scale = scale}, dropout.mask(),
                                read_rows(d_out), write_rows(d_table.buffer()));
        return {d_table.result()};
      });
}

}  // namespace

Tensor look_up(const Tensor& table, TokenSpan ids) {
  return embed_scaled(table, ids, Packing({0, std::ssize(ids)}), 1, false, {});
}

Tensor embed(const Tensor& table, TokenSpan ids, const Packing& rows, bool add_sinusoids,
             const Dropout& dropout) {
  return embed_scaled(table, ids, rows, std::sqrt(static_cast<float>(table.size(1))), add_sinusoids,
                      dropout);
}

Tensor sum_by_sentence(const Tensor& x, const Packing& rows) {
  std::vector<int32_t> owners;
  for (int32_t i = 0; i < rows.sentences(); ++i) owners.insert(owners.end(), rows.length(i), i);
  return x.new_zeros({rows.sentences()}).index_add(0, index_tensor(owners, x), x);
}

Tensor rotate(const Tensor& x, const Packing& rows, int64_t heads, int64_t head_dim, double base) {
  TORCH_CHECK(head_dim % 2 == 0 && heads * head_dim <= x.size(1) && x.size(0) == rows.rows(),
              "rotate: ", heads, " heads of ", head_dim, " do not fit sizes ", x.sizes());
  if (!runs_fused(x)) return reference_rotate(x, rows, heads, head_dim, base);

  const auto turn = [=](const Tensor& input, bool inverse) {
    const Tensor angles = sinusoids(rows.longest(), head_dim, c10::kCPU, base);
    const kernels::Rotation rotation{read_rows(angles), rows.positions().data(),
                                     static_cast<size_t>(heads), static_cast<size_t>(head_dim),
                                     inverse};
    Tensor out = new_rows(input.size(0), input.size(1));
    for_each_block(input.size(0), input.size(1), [&](kernels::Block block) {
      kernels::rotate(block, read_rows(input), rotation, write_rows(out));
    });
    return out;
  };
  return with_gradient(turn(x, false), {x},
                       [=](const Tensor& d_out) { return std::vector{turn(d_out, true)}; });
}

}  // namespace xtrain::ops
