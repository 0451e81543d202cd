#pragma once

#include "xtrain/nn/parameters.h"

namespace xtrain {

// Turns a network's probability for its own choice, which is too high once it has learnt its
// training set by heart, into the share of such choices that are right. It is a straight line
// between their log-odds (Platt, 1999).
class Calibration {
 public:
  struct Outcome {
    double log_prob;
    bool is_right;
  };

  // The line is among the owner's weights, so that a checkpoint has its own. A model that was saved
  // without one cannot be calibrated until it is fine-tuned.
  Calibration(Weighted& owner, Context& context);

  bool can_be_fitted() const { return line_.defined(); }
  bool is_fitted() const;
  void fit(std::span<const Outcome> outcomes) const;
  // Without a fitted line, these are the probabilities as they are. What is certain, such as given
  // annotation, stays so.
  std::vector<double> confidences(std::span<const double> log_probs) const;

 private:
  Tensor line_;  // The slope and the intercept; both 0 before it is fitted.
};

}  // namespace xtrain
