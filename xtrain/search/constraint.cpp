#include "xtrain/search/constraint.h"

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include <algorithm>
#include <limits>

#include "xtrain/nn/device.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/runtime.h"

namespace xtrain {
namespace {

class ConstrainedDecoding final : public Decoding {
 public:
  struct Row {
    std::unique_ptr<Constraint::State> state;
    size_t room;
  };

  ConstrainedDecoding(std::unique_ptr<Decoding> free, std::vector<Row> rows)
      : free_(std::move(free)), rows_(std::move(rows)) {}

  Tensor step(TokenSpan tokens) override {
    const Tensor scores = free_->step(tokens);
    for (size_t i = 0; started_ && i < rows_.size(); ++i) {
      rows_[i].state->advance(tokens[i]);
      --rows_[i].room;
    }
    started_ = true;
    scores.is_cpu() ? restrict_on_host(scores) : restrict_on_device(scores);
    return scores.log_softmax(1);
  }

  void reorder(std::span<const int32_t> parents) override {
    free_->reorder(parents);
    std::vector<Row> rows;
    for (const int32_t parent : parents)
      rows.push_back({rows_[parent].state->copy(), rows_[parent].room});
    rows_ = std::move(rows);
  }

  std::vector<float> attention(int32_t row) const override { return free_->attention(row); }

 private:
  // What is allowed stays possible, however little the model thinks of it.
  static constexpr float kLeast = -1e4;
  static constexpr float kNever = -std::numeric_limits<float>::infinity();

  void restrict_on_host(const Tensor& scores) const {
    for_each_job(std::ssize(rows_), [&](int64_t i) {
      const Row& row = rows_[i];
      for (Token token = 0; float& score : std::span(ops::write_rows(scores)[i], scores.size(1))) {
        const float kept = score > kLeast ? std::min(score, 0.0F) : kLeast;
        score = row.state->allows(token++, row.room) ? kept : kNever;
      }
    });
  }

  // The host makes a mask while the device is still at the scores.
  void restrict_on_device(const Tensor& scores) const {
    const Tensor banned = at::empty(scores.sizes(), at::kBool);
    const int64_t width = scores.size(1);
    for_each_job(std::ssize(rows_), [&](int64_t i) {
      bool* own = banned.data_ptr<bool>() + (i * width);
      for (Token token = 0; token < width; ++token)
        own[token] = !rows_[i].state->allows(token, rows_[i].room);
    });
    scores.nan_to_num_(kLeast).clamp_(kLeast, 0).masked_fill_(to_device(banned), kNever);
  }

  std::unique_ptr<Decoding> free_;
  std::vector<Row> rows_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Decoding> ConstrainedGenerator::start(const PackedIds& sources) const {
  std::vector<std::vector<std::string>> extra_tokens;
  for (size_t i = 0; i < sources.size(); ++i)
    extra_tokens.push_back(free_.extra_tokens(sources, i));
  std::vector<ConstrainedDecoding::Row> rows;
  for (auto& state : constraint_.start(reader_, extra_tokens)) {
    const size_t room =
        std::min(strategy_.longest_output(sources[rows.size()].size()), longest_output());
    if (room < constraint_.shortest_output()) {
      throw InputError("max_len is {}, but the constraint needs at least {} tokens", room,
                       constraint_.shortest_output());
    }
    rows.push_back({std::move(state), room});
  }
  return std::make_unique<ConstrainedDecoding>(free_.start(sources), std::move(rows));
}

}  // namespace xtrain
