#pragma once

#include "test/support/program.h"

namespace xtrain::test {

// A folder with train.conllu and dev.conllu, drawn from a tiny grammar that has a multiword token,
// crossing arcs and names; and toy.yaml, in which a tagger and a parser learn them. Its outputs are
// those of a Toy.
class ToyTreebank : public Toy {
 public:
  static constexpr int kSentences = 24;

  ToyTreebank();

  // The same sentences can have more: DEPS, nested spans in XPOS, or phrases in brackets instead.
  enum class Layer : uint8_t { basic, enhanced, nested, phrases };
  static std::string draw(int sentences, uint64_t seed, Layer layer = Layer::basic);
};

// With the columns at these places, from 0, made "_" for every word.
std::string without_columns(std::string_view conllu, const std::vector<size_t>& columns);

}  // namespace xtrain::test
