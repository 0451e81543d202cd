#pragma once

#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>
#include "xtrain/config/context.h"
#include "xtrain/text/token.h"

namespace xtrain {

// Stands for a label that training never saw. Losses ignore it.
constexpr Token kUnknownLabel = -100;

// Strings that a component learns from its training data, numbered from 0.
class LabelSet {
 public:
  using Counts = std::map<std::string, int64_t>;

  // The labels seen at least `min_count` times, the most frequent first.
  static std::vector<std::string> by_frequency(const Counts& counts, int64_t min_count = 1);

  explicit LabelSet(std::vector<std::string> labels);
  enum class Growth : uint8_t { in_fine_tuning, never };
  // The set is kept with the model, in the file `<component's path>.<name>.txt`. Fine-tuning calls
  // `learn` again, and puts the labels that are new after the others.
  LabelSet(Context& context, std::string_view name,
           const std::function<std::vector<std::string>()>& learn,
           Growth growth = Growth::in_fine_tuning);

  Token size() const { return static_cast<Token>(labels_.size()); }
  const std::vector<std::string>& labels() const { return labels_; }
  const std::string& operator[](Token id) const { return labels_.at(id); }
  Token id(std::string_view label) const;
  // Like id(), for a gold label in training. It warns of the first unknown one.
  Token id_to_learn(std::string_view label) const;

 private:
  std::vector<std::string> labels_;
  std::unordered_map<std::string, Token> ids_;
  std::string name_;
  mutable bool has_warned_ = false;
};

// The entries of a kept file, each of which ends in LF.
std::vector<std::string> kept_lines(std::string_view text);

}  // namespace xtrain
