#include "xtrain/preproc/download.h"
#include "xtrain/preproc/filter.h"
#include "xtrain/preproc/join_files.h"
#include "xtrain/preproc/length_filter.h"
#include "xtrain/preproc/normalizers.h"
#include "xtrain/preproc/prepare_corpus.h"
#include "xtrain/preproc/prepare_treebank.h"
#include "xtrain/preproc/preproc.h"
#include "xtrain/preproc/recombine_phrases.h"
#include "xtrain/preproc/sentencepiece_tokenizer.h"
#include "xtrain/preproc/split_lexicon.h"
#include "xtrain/preproc/tokenizers.h"
#include "xtrain/preproc/word_lists.h"

namespace xtrain {

void register_preprocessing(Registry& registry) {
  registry.add<PreprocRunner>();
  registry.add<Download>();
  registry.add<JoinFiles>();
  registry.add<SplitLexicon>();
  registry.add<PrepareCorpus>();
  registry.add<PrepareTreebank>();
  registry.add<RecombinePhrases>();
  registry.add<PreprocTokenize>();
  registry.add<CharacterTokenizer>();
  registry.add<UnicodeTokenizer>();
  registry.add<SentencepieceTokenizer>();
  registry.add<PreprocNormalize>();
  registry.add<NormalizerLower>();
  registry.add<NormalizerRemovePunct>();
  registry.add<PreprocFilter>();
  registry.add<SentenceFiltererLength>();
  registry.add<PreprocVocab>();
  registry.add<VocabFiltererFreq>();
  registry.add<VocabFiltererRank>();
}

}  // namespace xtrain
