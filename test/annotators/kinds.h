#pragma once

#include <map>

#include "test/support/toy_treebank.h"

namespace xtrain::test {

// A model for the toy treebank, and the columns that it fills.
struct Kind {
  std::string tag;
  Strings settings;
  std::vector<size_t> columns;
};

inline const std::string kToyReader =
    R"(reader: !ConlluReader {train_files: "{EXP_DIR}/train.conllu"})";
inline const std::string kSmallEncoder =
    R"(encoder: !WordEncoder {dim: 16, embedders: [!ColumnEmbedder {emb_dim: 16}],
                                       transducer: !BiLSTMSeqTransducer {hidden_dim: 24}})";

inline const std::map<std::string, Kind> kKinds{
    {"Pipeline", {"Pipeline", {}, {2, 3, 5, 6, 7}}},
    {"TransitionOnTagger",
     {"Pipeline",
      {"model.steps.1=!TransitionParser {hidden_dim: 16, reads: !Ref model.steps.0, beam_size: 3}"},
      {2, 3, 5, 6, 7}}},
    {"ParserOnPredictedTags",
     {"Pipeline",
      {R"(model.steps.1.encoder=!WordEncoder {dim: 16, embedders: [!ColumnEmbedder {column: upos, emb_dim: 8}],
            transducer: !BiLSTMSeqTransducer {hidden_dim: 24}})"},
      {2, 3, 5, 6, 7}}},
    {"CrfTaggerOnTransformer",
     {"Tagger",
      {"model=!Tagger {" + kToyReader + R"(, columns: [upos, NER], crf: [upos, NER], hidden_dim: 16,
          encoder: !WordEncoder {dim: 16, transducer: !TransformerSeqTransducer {layers: 1, heads: 2},
            embedders: [!VectorEmbedder {filename: "{EXP_DIR}/vectors", emb_dim: 2}, !CharacterEmbedder {emb_dim: 16}]}})",
       "evaluate.0.eval_metrics=upos"},
      {3}}},
    {"Biaffine",
     {"BiaffineParser",
      {"model=!BiaffineParser {" + kToyReader + ", " + kSmallEncoder +
           ", arc_dim: 16, label_dim: 8}",
       "evaluate.0.eval_metrics=las"},
      {6, 7}}},
    {"GreedyTransition",
     {"TransitionParser",
      {"model=!TransitionParser {" + kToyReader + ", " + kSmallEncoder + ", hidden_dim: 16}",
       "evaluate.0.eval_metrics=las"},
      {6, 7}}},
    {"Segmenter",
     {"Segmenter",
      {"model=!Segmenter {" + kToyReader +
           ", emb_dim: 8, buckets: 512, transducer: !BiLSTMSeqTransducer {hidden_dim: 16}}",
       "train.batcher.batch_size=3", "evaluate.0.eval_metrics=words",
       "evaluate.0.inference=!AnnotatingInference {resegment: true}"},
      {}}}};

// With the file of word vectors that one of them reads.
struct TreebankWithVectors : ToyTreebank {
  TreebankWithVectors() { write("vectors", "3 2\ndog 1 0\nthe 0 1\nunseen 1 1\n"); }
};

}  // namespace xtrain::test
