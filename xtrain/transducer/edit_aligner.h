#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "xtrain/text/token.h"

namespace xtrain {

// An edit script moves a pointer along the source, from its first symbol to its </s>. An action is
// one of these three, or else the id of a symbol to write, which leaves the pointer where it is.
constexpr Token kSkip = 0;  // Moves on.
constexpr Token kStop = 1;  // Ends the output, at </s>.
constexpr Token kCopy = 2;  // Writes the symbol under the pointer, and moves on.

// Symbols without </s>.
struct SymbolPair {
  Tokens source;
  Tokens target;
};

// Chooses among the many scripts that turn a source into its target. It is a stochastic edit
// distance (Ristad and Yianilos, 1998) in which an action depends on the one before, learnt by
// expectation maximisation. So the same change gets the same script in every word.
class EditAligner {
 public:
  // Whether the two sides have one alphabet, so that kCopy means something.
  enum class Copying : uint8_t { off, on };

  static EditAligner learn(std::span<const SymbolPair> pairs, Copying copying);
  // Reads what text() wrote. Throws an InputError if it is damaged.
  EditAligner(std::string_view text, Copying copying);
  std::string text() const;

  // The likeliest script, which ends in kStop.
  Tokens align(const SymbolPair& pair) const;

 private:
  struct Edge;

  explicit EditAligner(Copying copying) : copying_(copying) {}
  std::vector<Edge> lattice_of(const SymbolPair& pair) const;
  double probability(Token symbol, Token before, Token action) const;
  void count(Token symbol, Token before, Token action, double amount);
  void count_expected_edits(const SymbolPair& pair, EditAligner& next) const;

  Copying copying_;
  std::unordered_map<uint64_t, double> counts_;
};

}  // namespace xtrain
