#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "xtrain/train/events.h"
#include "xtrain/train/expression/expression_codec.h"

namespace xtrain {

enum class BatchValue : uint8_t { loss, sentences, src_tokens, trg_tokens };

constexpr auto names_of(BatchValue /*unused*/) {
  return std::array{"loss", "sentences", "src_tokens", "trg_tokens"};
}

double value_in(const BatchStats& batch, BatchValue value);

struct ReducerArgs {
  std::string name{};
  BatchValue value = BatchValue::loss;
};

constexpr std::tuple kReducerRows{
    arg("name", &ReducerArgs::name, "The name of the result, in the log at each epoch's end.")
        .required(),
    arg("value", &ReducerArgs::value,
        "What to take from each batch. The loss is its sum over tokens.")};

// Folds a value of each batch into a result for the epoch.
class Reducer : public Attachment {
 public:
  using Fold = std::function<double(double so_far, double value)>;

  Reducer(ReducerArgs args, Fold fold) : args_(std::move(args)), fold_(std::move(fold)) {}

  const std::string& name() const { return args_.name; }

  void epoch_started(const Progress& progress, bool resumed) override;
  void batch_done(const Progress& progress, const BatchStats& batch) override;
  void contribute(EpochResults& results) const override;
  void exchange(const State& state) override { state.field("result", result_); }

 private:
  ReducerArgs args_;
  Fold fold_;
  std::optional<double> result_;  // The first batch's value is where folding starts.
};

class LambdaReducer final : public Reducer {
 public:
  struct Args {
    ReducerArgs common{};
    std::optional<Expression> function{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Attachment>(
      "LambdaReducer",
      "Folds a value of each batch into a result for the epoch, with any function.",
      include(&Args::common, kReducerRows),
      arg("function", &Args::function,
          "An expression of the result so far, x[0], and the batch's value, x[1]: `max(x)`.")
          .required());

  using Reducer::Reducer;
  explicit LambdaReducer(const Args& args);
};

class SumReducer final : public Reducer {
 public:
  using Args = ReducerArgs;

  static constexpr auto spec =
      component<Attachment>("SumReducer", "Adds up a value over an epoch's batches.",
                            std::get<0>(kReducerRows), std::get<1>(kReducerRows));

  explicit SumReducer(const Args& args) : Reducer(args, std::plus()) {}
};

class MeanReducer final : public Reducer {
 public:
  struct Args {
    ReducerArgs common{};
    std::optional<BatchValue> size{};
  };

  static constexpr auto spec = component<Attachment>(
      "MeanReducer",
      "The sum of a value over an epoch's batches, divided by the sum of their sizes.",
      include(&Args::common, kReducerRows),
      arg("size", &Args::size, "A batch's size; 1 if not given."));

  explicit MeanReducer(const Args& args) : Reducer(args.common, std::plus()), size_(args.size) {}

  void epoch_started(const Progress& progress, bool resumed) override;
  void batch_done(const Progress& progress, const BatchStats& batch) override;
  void contribute(EpochResults& results) const override;
  void exchange(const State& state) override;

 private:
  std::optional<BatchValue> size_;
  double total_size_ = 0;
};

}  // namespace xtrain
