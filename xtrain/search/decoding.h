#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "xtrain/data/batch.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/data/reader.h"
#include "xtrain/nn/packing.h"
#include "xtrain/nn/tensor.h"

namespace xtrain {

class Generator;
class Labeler;
class LengthNormalization;

constexpr size_t kAnyLength = std::numeric_limits<size_t>::max();

// What an output must keep to.
struct OutputRules {
  std::optional<int> min_len{};
  std::optional<int> no_repeat_ngram_size{};
  std::optional<bool> no_loops{};
};

// A beam as the transformers package runs it, for which a published model's settings were chosen.
// A hypothesis that ends makes room for another, and all go on until the search is over.
struct PublishedBeam {
  bool stops_early = false;  // It is over once a beam's worth has ended, whatever the scores.
  bool forces_end = false;   // The last token within the model's max_len is </s>, at no cost.
};

// How a model asks to be searched. It decides what a search's own arguments leave open.
struct SearchSettings {
  std::optional<int> beam_size{};
  std::optional<int> max_len{};
  std::shared_ptr<const LengthNormalization> normalization{};
  OutputRules rules{};
  std::optional<PublishedBeam> beam{};  // It goes with the normalization.
  // A token that the decoder reads before each output. It counts in runs that may not repeat.
  std::optional<Token> forced_first{};
};

// All that search knows of a model: a set of hypotheses, one to a row, that grow a token at a time.
class Decoding {
 public:
  virtual ~Decoding() = default;

  // Appends a token to each row, <s> at first. Returns [rows, vocabulary] log-probabilities of the
  // next one, which the caller may change.
  virtual Tensor step(TokenSpan tokens) = 0;
  // Row i becomes a copy of row parents[i]. Rows may be repeated or left out.
  virtual void reorder(std::span<const int32_t> parents) = 0;
  // Before the first step, a search may say which rows are free to leave out unlikely tokens. A
  // model with a shortlist then gives those minus infinity.
  virtual void allow_shortlists(const std::vector<bool>& /*rows*/) {}
  // Where a row looked in its source at the last step. Empty if the model has no attention.
  virtual std::vector<float> attention(int32_t /*row*/) const { return {}; }
  // If the model shows them: the rows that the last step scored, and the encoder's output.
  virtual const Tensor* hidden() const { return nullptr; }
  virtual const Tensor* source() const { return nullptr; }
};

// What an Inference needs of a model. A model that is also a Generator or a Labeler can be
// searched.
class InferenceModel {
 public:
  virtual ~InferenceModel() = default;

  virtual const Reader& src_reader() const = 0;
  virtual const Reader& trg_reader() const = 0;
  // [sentences]: the log-probability of each target, without label smoothing.
  virtual Tensor log_probabilities(const Batch& batch, Pass& pass) const = 0;
  // Whether a target must be as long as its source.
  virtual bool needs_aligned_targets() const { return false; }
  // The most tokens that it has positions for, </s> included.
  virtual size_t longest_source() const { return kAnyLength; }
  virtual size_t longest_target() const { return kAnyLength; }

  // The model itself if it is one, and else null.
  const Generator* as_generator() const;
  const Labeler* as_labeler() const;
  // For an inference that can spell extra_tokens(): a generator whose ids may go beyond the
  // reader's.
  virtual const Generator* copying_generator() const { return as_generator(); }

  // The limits that were asked for, or the model's where they are lower.
  LengthLimits narrowed(const LengthLimits& asked) const {
    const auto lower = [](std::optional<int> limit, size_t own) -> std::optional<int> {
      if (std::cmp_less(own, limit.value_or(kLongestPairByDefault))) return static_cast<int>(own);
      return limit;
    };
    return {lower(asked.max_src_len, longest_source()), lower(asked.max_trg_len, longest_target())};
  }
};

// A model that writes its output token by token.
class Generator {
 public:
  virtual ~Generator() = default;

  // One row for each source.
  virtual std::unique_ptr<Decoding> start(const PackedIds& sources) const = 0;
  // Whether several threads may decode with it at once.
  virtual bool is_reentrant() const { return false; }
  // What the ids after the reader's stand for with source i, if the model copies from it.
  virtual std::vector<std::string> extra_tokens(const PackedIds& /*sources*/, size_t /*i*/) const {
    return {};
  }
  // The most steps that a decoding can take.
  virtual size_t longest_output() const { return kAnyLength; }
  virtual SearchSettings search_settings() const { return {}; }
};

// A model that chooses all its labels at once.
class Labeler {
 public:
  virtual ~Labeler() = default;

  // For each source, the likeliest ids, without </s>.
  virtual std::vector<Tokens> label(const PackedIds& sources) const = 0;
};

inline const Generator* InferenceModel::as_generator() const {
  return dynamic_cast<const Generator*>(this);
}

inline const Labeler* InferenceModel::as_labeler() const {
  return dynamic_cast<const Labeler*>(this);
}

}  // namespace xtrain
