#pragma once

#include "xtrain/search/decoding.h"
#include "xtrain/transducer/edit_network.h"

namespace xtrain {

// Shows a search the symbols that edit scripts write, and hides the actions. A symbol's probability
// is the sum over the ways to write it next: by copying or not, after any number of skips. Once the
// search has chosen it, each member goes on from its own likeliest way.
class EditDecoding final : public Decoding {
 public:
  // What the networks need not know of the sources.
  struct Alphabet {
    Tokens copies;  // For each row of the sources' symbols, the id that kCopy writes; or none.
    std::vector<bool> is_writable;  // By id.
  };

  EditDecoding(std::span<const EditNetwork> networks, const EditSources& sources,
               Alphabet alphabet);

  Tensor step(TokenSpan tokens) override;
  void reorder(std::span<const int32_t> parents) override;
  std::vector<float> attention(int32_t row) const override;

 private:
  struct Pointer {
    int32_t word;
    int32_t place;
    int64_t first_choice = -1;  // Its first row of `chances`, once it has taken a step.
  };

  struct Member {
    const EditNetwork* network;
    EditNetwork::State state;
    std::vector<Pointer> pointers{};
    // [choices, actions], on the host: the probability of reaching a choice and taking the action.
    Tensor chances{};
  };

  int32_t end_of(const Pointer& pointer) const;
  int32_t choice_count(const Pointer& pointer) const;
  Token follow(const Member& member, Pointer& pointer, Token written) const;
  void step(Member& member, TokenSpan tokens, const Tensor& sums) const;
  void add_chances(const Member& member, const Pointer& pointer, std::span<float> sums) const;

  EditSources sources_;
  Alphabet alphabet_;
  std::vector<Member> members_;
};

}  // namespace xtrain
