#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>
#include "xtrain/search/search_strategy.h"

namespace xtrain {

// Allows only outputs of some form. It works on any generator, under any search.
class Constraint : public Component {
 public:
  static constexpr std::string_view kind = "constraint";

  // Where one hypothesis stands.
  class State {
   public:
    virtual ~State() = default;
    virtual std::unique_ptr<State> copy() const = 0;
    virtual void advance(Token token) = 0;
    // With `room` tokens left, this one and </s> included. Some token must always be allowed.
    virtual bool allows(Token token, size_t room) const = 0;
  };

  // A state for each source. The ids that follow the reader's stand for that source's
  // `extra_tokens`.
  virtual std::vector<std::unique_ptr<State>> start(
      const Reader& reader, std::span<const std::vector<std::string>> extra_tokens) const = 0;
  // Counting </s>.
  virtual size_t shortest_output() const = 0;
};

// A generator whose probability is all on what the constraint allows, within the strategy's limit
// of length.
class ConstrainedGenerator final : public Generator {
 public:
  ConstrainedGenerator(const Generator& free, const Reader& reader, const Constraint& constraint,
                       const SearchStrategy& strategy)
      : free_(free), reader_(reader), constraint_(constraint), strategy_(strategy) {}

  std::unique_ptr<Decoding> start(const PackedIds& sources) const override;
  size_t longest_output() const override { return free_.longest_output(); }
  // Lengths and repeats are the constraint's business.
  SearchSettings search_settings() const override {
    const SearchSettings own = free_.search_settings();
    return {.beam_size = own.beam_size, .normalization = own.normalization};
  }

 private:
  const Generator& free_;
  const Reader& reader_;
  const Constraint& constraint_;
  const SearchStrategy& strategy_;
};

}  // namespace xtrain
