#pragma once

#include <span>
#include <string>
#include <vector>
#include "xtrain/formats/sentence.h"

namespace xtrain {

// CoNLL-U (https://universaldependencies.org/format.html) and its forerunner CoNLL-X. The columns
// of both are called id, form, lemma, upos, xpos, feats, head, deprel, deps and misc.

enum class Conll : uint8_t { u, x };

// Throws a RecordError for lines of the wrong shape, but does not look at the heads. CoNLL-X may
// lack its last two columns, and have spaces between the others.
Sentence parse_conll(std::string_view record, Conll dialect = Conll::u);
Sentence empty_conll_sentence();
// Whether a sentence has the columns of CoNLL-U and a `sent_id`, which CoNLL-X lacks.
bool is_conllu(const Sentence& sentence);
// Whether a line begins as that of a word or a multiword token does.
bool looks_like_conll(std::string_view line);
// Whether it is one of the comments with which a sentence of CoNLL-U begins.
bool opens_conllu(std::string_view line);

// The head of each word, as in Sentence::arcs(); but none unless every word has one.
std::vector<int32_t> heads_of(const Sentence& sentence);

// A stretch of the text: one word, or a multiword token.
struct SurfaceToken {
  std::string form;
  size_t first_word;
  size_t word_count;
  bool space_after;
};
std::vector<SurfaceToken> surface_tokens(const Sentence& sentence);
// The surface tokens, with no space wherever the `text` comment has none, even if SpaceAfter does
// not say so.
std::vector<SurfaceToken> spaced_tokens(const Sentence& sentence);
// Appends a token, and its line if it has several words.
void add_token(Sentence& sentence, std::string_view form, std::span<const std::string> words,
               bool space_after);
// The spaced tokens with their spaces, that after the last included.
std::string running_text(const Sentence& sentence);
// Whether it has a `newpar` or `newdoc` comment.
bool starts_paragraph(const Sentence& sentence);
// Gives a new sentence the comments that CoNLL-U requires.
void add_comments(Sentence& sentence, int64_t id, bool new_paragraph);

}  // namespace xtrain
