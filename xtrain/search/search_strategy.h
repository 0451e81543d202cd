#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/search/decoding.h"

namespace xtrain {

struct Hypothesis {
  Tokens tokens;  // Without </s>.
  double log_probability = 0;
  double score = 0;  // After length normalisation.
  bool finished = false;
};

struct SearchInput {
  const Generator& model;
  const PackedIds& sources;
  // Tokens that print as nothing on their own, such as a bare word-start mark.
  TokenSpan blank_tokens = {};
};

class SearchStrategy : public Component {
 public:
  static constexpr std::string_view kind = "search strategy";

  // For each source, at least one hypothesis, best first. None is empty.
  virtual std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const = 0;
  // Whether outputs are to be written as `index ||| text`.
  virtual bool gives_n_best() const { return false; }
};

// How long an output may grow.
struct LengthCap {
  int max_len = 100;
  std::optional<double> max_len_ratio{};

  size_t for_source(size_t src_len) const;
};

constexpr std::tuple kLengthCapRows{
    arg("max_len", &LengthCap::max_len, "The most tokens in an output, `</s>` included.")
        .at_least(1),
    arg("max_len_ratio", &LengthCap::max_len_ratio,
        "Also at most this times the source's length, plus 10.")
        .above(0)};

// Rules out what no search may choose next for the hypothesis in `row`: <s>, and whatever would
// leave the output empty.
void forbid_empty_output(const Tensor& log_probs, int64_t row, TokenSpan so_far, size_t cap,
                         TokenSpan blank_tokens);

// Reports a model that gives no token a probability.
[[noreturn]] void fail_on_dead_end();

void register_search(Registry& registry);

}  // namespace xtrain
