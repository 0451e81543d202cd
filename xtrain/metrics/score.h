#pragma once

#include <string>

namespace xtrain {

struct Score {
  std::string metric;  // The short name, as in JSON: "sacrebleu", "wer", "loss".
  double value = 0;
  bool higher_is_better = true;
  std::string text;  // For people: "WER: 12.50% (25 edits / 200 words)".
  std::string desc;  // The eval task's `desc`.

  // The text, with the desc after it if there is one.
  std::string describe() const { return desc.empty() ? text : text + " [" + desc + "]"; }
};

}  // namespace xtrain
