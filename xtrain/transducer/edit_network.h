#pragma once

#include "xtrain/data/batch.h"
#include "xtrain/nn/layers.h"
#include "xtrain/nn/lstm.h"

namespace xtrain {

// Sources as a network reads them: as rows of its table of symbols. Both parts end in </s>.
struct EditSources {
  PackedIds symbols;
  PackedIds features;
};

// The decoder takes a step for each symbol of the output. It reads the action that wrote the last
// one, and the source where that left the pointer.
struct EditSteps {
  Tokens actions;
  std::vector<int32_t> places;  // Rows of the sources' symbols.
};

// Within a step, an action is chosen at the pointer and again after each skip.
struct EditChoices {
  void add(int32_t step, int32_t place, int32_t skipped);

  std::vector<int32_t> steps;
  std::vector<int32_t> places;
  Tokens skips;
};

// Scores the actions of an edit script (Makarov and Clematide, 2018). One member of an
// !EditTransducer. A BiLSTM reads the source. An LSTM reads the actions and the sum of the
// features, and then attends to the features, which helps with bundles that training never showed.
class EditNetwork {
 public:
  struct Options {
    int64_t source_symbols;
    int64_t actions;
    int64_t dim;
    int64_t encoder_layers;
    double dropout;
    double label_smoothing;
    bool copies;
  };

  // The scripts of a batch, unrolled.
  struct Scripts {
    EditSteps steps;
    std::vector<int64_t> step_offsets{0};  // Of each word.
    EditChoices choices;
    std::vector<int64_t> choice_offsets{0};
    Tokens chosen;
  };

  // What decoding keeps between steps.
  struct State {
    void reorder(std::span<const int32_t> parents);

    Tensor pointed;  // By place: what the decoder reads there, and what a choice does.
    Tensor keys;
    Tensor features;  // [features, key and value]
    // By hypothesis.
    std::vector<std::vector<int32_t>> feature_rows{};
    Tensor bundles{};
    std::vector<Tensor> lstm{};
  };

  EditNetwork(const Scope& scope, const Options& options, const Initializers& init);

  // Summed over the batch.
  Tensor loss(const EditSources& sources, const Scripts& scripts, std::span<const uint64_t> ids,
              Pass& pass) const;
  // [words]
  Tensor log_probabilities(const EditSources& sources, const Scripts& scripts,
                           std::span<const uint64_t> ids, Pass& pass) const;

  State start(const EditSources& sources) const;
  // [choices, actions]: log-probabilities, after one step for each hypothesis.
  Tensor step(State& state, const EditSteps& steps, const EditChoices& choices) const;

 private:
  Tensor encode(const EditSources& sources, std::span<const uint64_t> ids, Pass& pass) const;
  Tensor follow(const EditSources& sources, const Scripts& scripts, std::span<const uint64_t> ids,
                Pass& pass) const;
  Tensor join(const Tensor& queries, const Tensor& keys, const EditChoices& choices,
              const Dropout& dropout) const;

  Options options_;
  Tensor symbols_;
  Tensor features_;  // Its rows for symbols stand for the one before a place.
  Tensor actions_;
  Tensor skips_;
  std::vector<std::pair<nn::Lstm, nn::Lstm>> encoder_;
  nn::Linear pointed_;
  nn::Lstm decoder_;
  nn::Linear feature_queries_;
  nn::Linear feature_keys_and_values_;
  nn::Linear queries_;
  nn::Linear keys_;
  Tensor output_weight_;
  Tensor output_bias_;
};

}  // namespace xtrain
