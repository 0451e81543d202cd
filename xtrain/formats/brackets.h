#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// Trees in the brackets of the Penn Treebank: (S (NP (PRP It)) (VP (VBZ rains))).
//
// A tree is a Sentence with the columns form, xpos and parse. The last holds the "parse bits" of
// CoNLL-2012, here "(S(NP*)" and "(VP*))", or "_" for words without a tree.

// Reads the next tree, or returns false at the end. A line that continues a tree with an opening
// bracket must be indented further than the tree's first, so that a missing bracket shows at once.
// Between trees, comments (#, %%, ;; or *x*) and lines of markup such as <S ID=1> are skipped.
bool read_tree(LineSource& source, Record& record);

// Throws a RecordError. ROOT, TOP and an outer bracket without a label are constituents like any
// other. Leaves tagged -NONE- are removed, with the constituents that have no others. In words,
// -LRB- and its like become brackets. "(())", which parsers write when they fail, has no words.
Sentence parse_tree(std::string_view record);

Sentence empty_tree_sentence();

// The phrases above the tags, outer ones first. Their types are views of the sentence. Throws a
// RecordError if the parse bits do not fit together.
std::vector<Span> constituents(const Sentence& sentence);
// The spans must nest, and be in the order that constituents() gives.
void set_constituents(Sentence& sentence, std::span<const Span> spans);

// "NP" for NP-SBJ-1 and NP=2. A label that begins with a hyphen, such as -LRB-, stays whole.
std::string_view without_function_tags(std::string_view label);

// The tree on one line. Round and curly brackets are escaped, as in the Penn Treebank. If no phrase
// covers all of several words, a bracket without a label goes around them.
std::string bracketed(const Sentence& sentence);

}  // namespace xtrain
