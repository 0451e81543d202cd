#include "xtrain/search/constraint.h"

#include <ATen/core/Tensor.h>
#include <limits>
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
    // What is allowed stays possible, however little the model thinks of it.
    constexpr float kLeast = -1e4;
    const Tensor scores = free_->step(tokens).cpu();
    for_each_job(std::ssize(rows_), [&](int64_t i) {
      Row& row = rows_[i];
      if (started_) {
        row.state->advance(tokens[i]);
        --row.room;
      }
      for (Token token = 0; float& score : std::span(ops::write_rows(scores)[i], scores.size(1))) {
        const float kept = score > kLeast ? std::min(score, 0.0F) : kLeast;
        score =
            row.state->allows(token++, row.room) ? kept : -std::numeric_limits<float>::infinity();
      }
    });
    started_ = true;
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
    const size_t room = strategy_.longest_output(sources[rows.size()].size());
    if (room < constraint_.shortest_output()) {
      throw InputError("max_len is {}, but the constraint needs at least {} tokens", room,
                       constraint_.shortest_output());
    }
    rows.push_back({std::move(state), room});
  }
  return std::make_unique<ConstrainedDecoding>(free_.start(sources), std::move(rows));
}

}  // namespace xtrain
