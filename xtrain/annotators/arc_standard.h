#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace xtrain {

// The arc-standard system with swap (Nivre, 2009), which can build any tree.
enum class Move : uint8_t {
  shift,  // The buffer's first word goes on the stack.
  swap,   // The stack's second word goes back to the buffer.
  left,   // The second becomes a child of the top.
  right,  // The top becomes a child of the second.
  root,   // The top becomes the child of the root.
};

// A transition parser's stack, buffer and arcs. Words count from 1, and 0 is the root.
class ParserState {
 public:
  static constexpr int32_t kNoWord = -1;
  static constexpr size_t kFocusSize = 8;

  explicit ParserState(int32_t words);

  bool done() const { return buffer_.empty() && stack_.size() == 1; }
  // Whether a move is legal. Any legal moves lead to a tree with one root, in a linear number of
  // steps.
  bool allows(Move move) const;
  // Returns the word that got its head, or kNoWord.
  int32_t apply(Move move);

  int32_t stack(size_t depth) const { return from_back(stack_, depth); }
  int32_t buffer(size_t ahead) const { return from_back(buffer_, ahead); }
  // What a model looks at: the stack's top three, the buffer's first, and the outermost children of
  // the top two.
  std::array<int32_t, kFocusSize> focus() const;
  // The head of each word; kNoWord until it has one.
  std::vector<int32_t> heads() const;

 private:
  struct Word {
    int32_t head = kNoWord;
    int32_t leftmost = kNoWord;
    int32_t rightmost = kNoWord;
  };

  static int32_t from_back(const std::vector<int32_t>& words, size_t i) {
    return i < words.size() ? words[words.size() - 1 - i] : kNoWord;
  }

  std::vector<Word> words_;
  std::vector<int32_t> stack_{0};
  std::vector<int32_t> buffer_;  // Last word first.
  size_t swaps_ = 0;
};

// The moves that build a tree, swapping as late as can be (Nivre, Kuhlmann and Hall, 2009).
std::vector<Move> oracle_moves(std::span<const int32_t> heads);

}  // namespace xtrain
