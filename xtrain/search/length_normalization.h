#pragma once

#include <cmath>
#include <cstddef>
#include <string_view>

#include "xtrain/config/component.h"

namespace xtrain {

// Turns a hypothesis's log-probability S and length n, which counts </s>, into its score.
class LengthNormalization : public Component {
 public:
  static constexpr std::string_view kind = "length normalization";

  virtual double normalize(double log_probability, size_t length) const = 0;
  // Otherwise it applies to the final ranking alone.
  virtual bool applies_during_search() const = 0;
};

class NoNormalization final : public LengthNormalization {
 public:
  struct Args {};

  static constexpr auto spec =
      component<LengthNormalization>("NoNormalization", "The log-probability itself.");

  double normalize(double log_probability, size_t /*length*/) const override {
    return log_probability;
  }
  bool applies_during_search() const override { return false; }
};

constexpr std::string_view kDuringSearchHelp = "At every step, not only in the final ranking.";

class PolynomialNormalization final : public LengthNormalization {
 public:
  struct Args {
    double m = 1;
    bool apply_during_search = false;
  };

  static constexpr auto spec = component<LengthNormalization>(
      "PolynomialNormalization", "Log-probability / length^m.", arg("m", &Args::m, "The exponent."),
      arg("apply_during_search", &Args::apply_during_search, kDuringSearchHelp));

  explicit PolynomialNormalization(const Args& args) : args_(args) {}

  double normalize(double log_probability, size_t length) const override {
    return log_probability / std::pow(length, args_.m);
  }
  bool applies_during_search() const override { return args_.apply_during_search; }

 private:
  Args args_;
};

// A search puts the model's own in its place, if there is one.
class PublishedNormalization final : public LengthNormalization {
 public:
  struct Args {};

  static constexpr auto spec = component<LengthNormalization>(
      "PublishedNormalization",
      "As a published model's `length_penalty` and `early_stopping` say. Without them, "
      "log-probability / length at every step.");

  double normalize(double log_probability, size_t length) const override {
    return log_probability / static_cast<double>(length);
  }
  bool applies_during_search() const override { return true; }
};

class AdditiveNormalization final : public LengthNormalization {
 public:
  struct Args {
    double penalty = -0.1;
    bool apply_during_search = false;
  };

  static constexpr auto spec = component<LengthNormalization>(
      "AdditiveNormalization", "Log-probability + length × penalty.",
      arg("penalty", &Args::penalty, "Added for each token."),
      arg("apply_during_search", &Args::apply_during_search, kDuringSearchHelp));

  explicit AdditiveNormalization(const Args& args) : args_(args) {}

  double normalize(double log_probability, size_t length) const override {
    return log_probability + (static_cast<double>(length) * args_.penalty);
  }
  bool applies_during_search() const override { return args_.apply_during_search; }

 private:
  Args args_;
};

}  // namespace xtrain
