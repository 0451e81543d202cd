#pragma once

#include "xtrain/pretrained/languages.h"
#include "xtrain/pretrained/publication.h"
#include "xtrain/pretrained/text_reader.h"

// The steps that turn a Backbone's Publication into that of a translator, in their order.
namespace xtrain {

// Gives the tokenizer's files the added tokens, and the tables their rows in the order of its ids.
// Returns the id that each token of the ExtendedTokenizer now has.
std::map<Token, Token> publish_vocabulary(Publication& model, const Extension& extension,
                                          const Renumbering& numbers,
                                          const hub::TokenizerScheme& scheme);

// Makes these languages the tokenizer's own.
void publish_languages(Publication& model, const LanguagePair& languages,
                       const hub::TokenizerScheme& scheme);

// Writes generation_config.json. `search` has the new ids.
void publish_search(Publication& model, const GenerationConfig& search);

}  // namespace xtrain
