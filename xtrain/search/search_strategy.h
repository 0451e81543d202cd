#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/search/decoding.h"
#include "xtrain/search/output_control.h"
#include "xtrain/search/requirements.h"

namespace xtrain {

struct Hypothesis {
  Tokens tokens;  // Without </s>.
  double log_probability = 0;
  double score = 0;  // After length normalisation.
  bool finished = false;

  // As a training target.
  Tokens with_end() const {
    Tokens target = tokens;
    if (finished) target.push_back(kEndToken);
    return target;
  }
};

struct SearchInput {
  const Generator& model;
  const PackedIds& sources;
  // Tokens that print as nothing on their own, such as a bare word-start mark.
  TokenSpan blank_tokens = {};
  // Random choices for a source come from `random.fork(its id)`; without ids, its place serves.
  Random random = Random();
  std::span<const uint64_t> sentence_ids = {};
  const Tokenizer* reader = nullptr;  // The target's, for a search that compares texts.

  // What a caller has asked for. A search may leave it aside: an output that then fails its
  // requirements is searched for again, with a beam.
  const OutputControl* control = nullptr;
  std::span<const Requirements> requirements = {};  // None, or one for each source.
  TokenSpan word_continuations = {};

  const Requirements& requirements_of(size_t source) const;
  // The model's decoding, with a shortlist for each source that has no requirements.
  std::unique_ptr<Decoding> start() const;
  // Runs a search on just these sources.
  std::vector<std::vector<Hypothesis>> search_among(
      std::span<const size_t> places,
      const std::function<std::vector<std::vector<Hypothesis>>(const SearchInput&)>& search) const;
};

// For each source, its hypotheses.
using SearchResults = std::vector<std::vector<Hypothesis>>;

class SearchStrategy : public Component {
 public:
  static constexpr std::string_view kind = "search strategy";

  // For each source, at least one hypothesis, best first. None is empty.
  virtual std::vector<std::vector<Hypothesis>> search(const SearchInput& input) const = 0;
  // Whether outputs are to be written as `index ||| text`.
  virtual bool gives_n_best() const { return false; }
  // Whether several threads may search with it at once.
  virtual bool is_reentrant() const { return false; }
  // Whether it draws its outputs, and so can take a caller's Sampling; and whether it can work the
  // terms of Requirements into them.
  virtual bool samples() const { return false; }
  virtual bool places_terms() const { return false; }
  // The most tokens that it gives an output, </s> included. A constraint ends the output in time.
  virtual size_t longest_output(size_t /*src_len*/) const { return 1024; }
};

// For what neither a search nor its model says.
constexpr int kUsualBeamSize = 4;
constexpr int kUsualMaxLen = 512;

// How long an output may grow.
struct LengthCap {
  std::optional<int> max_len = 100;
  std::optional<double> max_len_ratio{};

  size_t for_source(size_t src_len) const;
  // For source i, with the model's settings and within what it can write.
  size_t for_source(const SearchInput& input, size_t i, const OutputRules& rules = {}) const;

  void check(Problems& problems) const;
};

constexpr std::tuple kLengthCapRows{
    arg("max_len", &LengthCap::max_len,
        "The most tokens in an output, `</s>` included; at most 100,000 without a `max_len_ratio`. "
        "Null is a published model's own, or else 512.")
        .at_least(1),
    arg("max_len_ratio", &LengthCap::max_len_ratio,
        "Also at most this times the source's length, plus 10 and any `min_len`.")
        .above(0)};

constexpr std::tuple kOutputRuleRows{
    arg("min_len", &OutputRules::min_len,
        "The fewest tokens in an output, `</s>` included, if the length cap allows so many. By "
        "default a published model's own, or else 1.")
        .at_least(1),
    arg("no_repeat_ngram_size", &OutputRules::no_repeat_ngram_size,
        "No run of this many tokens comes twice in an output; 0 allows any. By default a published "
        "model's own, or else 0.")
        .at_least(0),
    arg("no_loops", &OutputRules::no_loops,
        "No run of tokens comes three times in a row, over eight tokens or more, unless the source "
        "repeats itself too. By default true, except for a published model.")};

void check_rules(const OutputRules& rules, const LengthCap& cap, Problems& problems);

// Rules out what no search may choose next for the hypothesis in `row`: <s>, and whatever would
// leave the output empty. To do so for many rows, use Bans.
void forbid_empty_output(const Tensor& log_probs, int64_t row, TokenSpan so_far, size_t cap,
                         TokenSpan blank_tokens);

// A path that is being extended.
struct Walker {
  size_t sentence;
  size_t path;
  size_t length;
};

// Extends `count` paths for each source, on their own, by the tokens that `choose` picks for them
// from their rows of log-probabilities, which lie on the model's device.
using ChooseTokens =
    std::function<Tokens(const Tensor& log_probs, std::span<const Walker> walkers)>;
std::vector<std::vector<Hypothesis>> follow_paths(const SearchInput& input, const LengthCap& cap,
                                                  size_t count, const ChooseTokens& choose,
                                                  const OutputRules& rules = {});

// Runs a search that has `width` hypotheses for each source on as many sources at a time as keep
// its memory modest.
SearchResults search_in_parts(const SearchInput& input, size_t width,
                              const std::function<SearchResults(const SearchInput&)>& search);

// Reports a model that gives no token a probability.
[[noreturn]] void fail_on_dead_end();

void register_search(Registry& registry);

}  // namespace xtrain
