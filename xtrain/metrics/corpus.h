#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/base/error.h"

namespace xtrain {

// A line that a metric cannot take. A caller that knows the files can name the one at fault.
class LineRefused : public InputError {
 public:
  LineRefused(size_t index, std::optional<size_t> reference, std::string cause)
      : InputError("line {} of the {}: {}", index + 1, reference ? "references" : "output", cause),
        index(index),
        reference(reference),
        cause(std::move(cause)) {}

  size_t index;
  std::optional<size_t> reference;  // Which of the line's references; none for the output.
  std::string cause;
};

// A limit on line length, for a metric whose work grows faster than linearly.
struct LengthLimit {
  std::string_view metric;
  size_t most;
  std::string_view unit;
  std::function<size_t(std::string_view)> length_of;

  // Throws LineRefused for the first line that is longer.
  void check(std::span<const std::string> hypotheses,
             std::span<const std::vector<std::string>> references) const;
};

// Throws unless every hypothesis has at least one reference.
void check_references(std::span<const std::string> hypotheses,
                      std::span<const std::vector<std::string>> references);

// What must be equal for two scores to be comparable, in the fields of sacreBLEU (Post, 2018):
// "nrefs:1|case:mixed|" + settings + "|version:xtrain".
std::string score_signature(std::span<const std::vector<std::string>> references, bool lowercase,
                            std::string_view settings);

}  // namespace xtrain
