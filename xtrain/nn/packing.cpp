#include "xtrain/nn/packing.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"

namespace xtrain {

Packing::Packing(std::vector<int64_t> offsets, std::span<const uint64_t> sentence_ids)
    : data_(std::make_shared<Data>(std::move(offsets))) {
  data_->positions.reserve(rows());
  data_->row_keys.reserve(rows());
  for (int64_t sentence = 0; sentence < sentences(); ++sentence) {
    Random keys(sentence_ids.empty() ? sentence : sentence_ids[sentence]);
    for (int32_t position = 0; position < length(sentence); ++position) {
      data_->positions.push_back(position);
      data_->row_keys.push_back(static_cast<uint32_t>(keys.next()));
    }
    data_->longest = std::max(data_->longest, length(sentence));
  }
}

Packing Packing::at_position(int64_t rows, int32_t position) {
  std::vector<int64_t> offsets(rows + 1);
  std::iota(offsets.begin(), offsets.end(), 0);
  Packing packing(std::move(offsets));
  std::ranges::fill(packing.data_->positions, position);
  packing.data_->longest = position + 1;
  return packing;
}

Packing Packing::of_keys(std::vector<uint32_t> keys) {
  Packing packing = at_position(std::ssize(keys), 0);
  packing.data_->row_keys = std::move(keys);
  packing.data_->has_given_keys = true;
  return packing;
}

Packing Packing::shortened(int64_t factor) const {
  std::vector<int64_t> offsets{0};
  std::vector<uint64_t> ids;
  for (int64_t sentence = 0; sentence < sentences(); ++sentence) {
    offsets.push_back(offsets.back() + ((length(sentence) + factor - 1) / factor));
    ids.push_back(sentence_key(sentence));
  }
  return Packing(std::move(offsets), ids);
}

struct Dropout::Shared {
  Packing rows;
  Tensor factors{};
};

Dropout::Dropout(double rate, uint32_t site, const Packing& rows)
    : rate_(rate), site_(site), shared_(std::make_shared<Shared>(rows)) {}

bool Dropout::is_variational() const { return shared_ && shared_->rows.has_given_keys(); }

Tensor Dropout::factors_for(const Tensor& x) const {
  Tensor& kept = shared_->factors;
  if (!kept.defined() || kept.size(0) < x.size(0) || kept.size(1) != x.size(1))
    kept = to_device(ops::dropout_factors(mask(), x.size(0), x.size(1)), x.device());
  return kept.narrow(0, 0, x.size(0));
}

kernels::DropoutMask Dropout::mask() const {
  if (!shared_) return {};
  return {shared_->rows.row_keys().data(), site_, static_cast<uint32_t>(rate_ * 0x1p32),
          static_cast<float>(1 / (1 - rate_))};
}

}  // namespace xtrain
