#pragma once

#include <string>
#include <variant>
#include <vector>

#include "xtrain/formats/graph.h"
#include "xtrain/formats/sentence.h"

namespace xtrain {

// A line or a passage of text. A source with factors has a further line for each of them.
struct Text {
  std::string text;
  std::vector<std::string> factors{};
  std::string prefix{};  // For an input: what its translation must begin with.
};

// One annotated sentence, or all those of a passage.
using Sentences = std::vector<Sentence>;

// What a model is given, or what it predicts.
using Value = std::variant<Text, Sentences, Graph>;

// Throws an InputError which says that a model reads `wanted`, and not such a value.
[[noreturn]] void refuse_value(const Value& value, std::string_view wanted);

}  // namespace xtrain
