#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "xtrain/base/random.h"
#include "xtrain/formats/graph.h"
#include "xtrain/formats/penman_tokens.h"

namespace xtrain {

// A graph as the tokens that a parser generates, with pointers in place of variables:
//   ( <0> want-01 :ARG0 ( <1> boy ) :ARG1 ( <2> go-02 :ARG0 <1> ) )
// Pointers are numbered in order of definition, and none is used before it is defined.

// Rearranges the edges of one node. Whatever it does, :opN roles keep their order, as do :sntN.
using SiblingOrder = std::function<void(size_t node, std::span<const Graph::Edge*> edges)>;
using RoleCounts = std::map<std::string, int64_t>;  // Roles have their colon.

SiblingOrder written_order();
SiblingOrder shuffled_order(Random random);
// The most frequent role first. Ties go by the role's name, then as written.
SiblingOrder frequency_order(RoleCounts counts);

// Drops alignments, and quotes a concept or constant that would pass for a pointer. Throws an
// InputError if defining each node at its first mention nests them past kMaxGraphDepth.
std::vector<std::string> linearize(const Graph& graph, const SiblingOrder& order);

// Names the variables w, b, b2 and so on. Throws an InputError for tokens that are no graph.
Graph rebuild(std::span<const std::string> tokens);

std::string pointer_token(size_t number);
std::optional<size_t> pointer_number(std::string_view token);
inline bool is_pointer(std::string_view token) { return pointer_number(token).has_value(); }

// Whether text can be a concept or a constant without quotes, both here and for other readers.
bool is_plain_symbol(std::string_view text);

}  // namespace xtrain
