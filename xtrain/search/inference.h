#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/search/decoding.h"

namespace xtrain {

// Stands for a source over max_src_len. Evaluation drops such a line and its reference.
constexpr std::string_view kNoDecodingAttempted = "@@NO_DECODING_ATTEMPTED@@";

// Consecutive lines of an input file.
struct InputLines {
  std::span<const std::string> lines;
  Path file;
  int64_t first_index = 0;  // From 0.
};

// Turns input lines into output lines.
class Inference : public Component {
 public:
  static constexpr std::string_view kind = "inference";

  // One line for each input, in order; or, for n-best lists, several `index ||| text`.
  virtual std::vector<std::string> predict(const Predictor& model,
                                           const InputLines& input) const = 0;
  // Lines of a file after this many get no output.
  virtual std::optional<int64_t> sentence_limit() const { return std::nullopt; }
};

}  // namespace xtrain
