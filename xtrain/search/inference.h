#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/data/input_lines.h"
#include "xtrain/search/decoding.h"

namespace xtrain {

// Stands for a source over max_src_len. Evaluation drops such a line and its reference.
constexpr std::string_view kNoDecodingAttempted = "@@NO_DECODING_ATTEMPTED@@";

// Turns input lines into output lines.
class Inference : public Component {
 public:
  static constexpr std::string_view kind = "inference";

  // One line for each input, in order; or, for n-best lists, several `index ||| text`.
  virtual std::vector<std::string> predict(const InferenceModel& model,
                                           const InputLines& input) const = 0;

  // For an eval task: the same, and writes any reports. There may be no `references`.
  virtual std::vector<std::string> predict_and_report(
      const InferenceModel& model, const InputLines& input,
      std::span<const std::string> /*references*/) const {
    return predict(model, input);
  }
  // An eval task calls it before training, so that a mistake is found early.
  virtual void prepare(const InferenceModel& /*model*/, bool /*has_references*/) const {}
  // Throws an InputError if files of its own do not fit so many sources.
  virtual void expect_source_count(const Path& /*file*/, size_t /*count*/) const {}

  // Whether predict() on consecutive parts of the input gives all that predict_and_report() does.
  virtual bool can_work_in_parts(const InferenceModel& /*model*/,
                                 const InputLines& /*input*/) const {
    return false;
  }

  // Lines of a file after this many get no output.
  virtual std::optional<int64_t> sentence_limit() const { return std::nullopt; }
  // False if it writes scores, which cannot be compared with references.
  virtual bool writes_outputs() const { return true; }
};

}  // namespace xtrain
