#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "xtrain/config/component.h"

namespace xtrain {

struct ReportedSentence {
  std::string source;
  std::string output;
  std::optional<std::string> reference;
  std::vector<std::string> source_tokens;
  std::vector<std::string> output_tokens;
  // [output token][source position]; the tokens include </s>. The encoder may have shortened the
  // source, so there can be fewer positions than source_tokens. Empty if the model has no
  // attention or it was not asked for.
  std::vector<std::vector<float>> attention;
};

// Writes files that help a person to understand a model's output.
class Reporter : public Component {
 public:
  static constexpr std::string_view kind = "reporter";

  // For how many sentences, from the first on, it needs attention weights.
  virtual size_t attention_wanted() const { return 0; }
  virtual bool needs_references() const = 0;

  // Reads its files and checks that report_path is writable, before training.
  virtual void prepare() {}
  virtual void report(std::span<const ReportedSentence> sentences) const = 0;
};

void register_reporters(Registry& registry);

}  // namespace xtrain
