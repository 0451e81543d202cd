#pragma once

#include <map>

#include "test/support/tiny_models.h"
#include "test/support/toy_treebank.h"

namespace xtrain::test {

// A model for the toy treebank, and the columns that it fills.
struct Kind {
  std::string tag;
  Strings settings;
  std::vector<size_t> columns;
  ToyTreebank::Layer layer = ToyTreebank::Layer::basic;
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
           ", arc_dim: 16, label_dim: 8, distances: true}",
       "evaluate.0.eval_metrics=las"},
      {6, 7}}},
    {"GreedyTransition",
     {"TransitionParser",
      {"model=!TransitionParser {" + kToyReader + ", " + kSmallEncoder + ", hidden_dim: 16}",
       "evaluate.0.eval_metrics=las"},
      {6, 7}}},
    {"LemmatizerOnFeatures",
     {"Lemmatizer",
      {R"(model.encoder.embedders=[!NgramEmbedder {emb_dim: 16}, !TreebankEmbedder {emb_dim: 2},
            !LexiconEmbedder {emb_dim: 4, lexicon: !Lexicon {filename: "{EXP_DIR}/lexicon"}}])",
       "model.steps=[!Tagger {columns: [upos, feats], features: feats, hidden_dim: 24}, "
       "!Lemmatizer {hidden_dim: 8}]",
       "evaluate.0.eval_metrics=lemmas"},
      {2, 3, 5}}},
    {"Enhanced",
     {"EnhancedParser",
      {"model.steps=[!Tagger {columns: [upos, feats, lemma], hidden_dim: 24}, !BiaffineParser "
       "{arc_dim: 16, "
       "label_dim: 8}, !EnhancedParser {hidden_dim: 8}]",
       "evaluate.0.eval_metrics=elas"},
      {2, 3, 5, 6, 7, 8},
      ToyTreebank::Layer::enhanced}},
    {"NestedSpans",
     {"SpanTagger",
      {"model.steps=[!SpanTagger {column: xpos, span_dim: 16, label_dim: 16}]",
       "evaluate.0.eval_metrics=xpos"},
      {4},
      ToyTreebank::Layer::nested}},
    {"Constituency",
     {"ConstituencyParser",
      {R"(model.reader=!BracketReader {train_files: "{EXP_DIR}/train.conllu"})",
       "model.steps=[!Tagger {columns: xpos, hidden_dim: 24}, !ConstituencyParser {span_dim: 16, "
       "label_dim: 16}]",
       "evaluate.0.eval_metrics=brackets"},
      {},
      ToyTreebank::Layer::phrases}},
    {"Published",
     {"PretrainedTagger",
      {"model=!PretrainedTagger {" + kToyReader +
           R"(, source: "{EXP_DIR}/bert", column: upos, rate_factor: 0.3, dropout: 0.1})",
       "evaluate.0.eval_metrics=upos"},
      {3}}},
    {"Segmenter",
     {"Segmenter",
      {"model=!Segmenter {" + kToyReader +
           ", emb_dim: 8, buckets: 512, splitter_dim: 8, transducer: !BiLSTMSeqTransducer "
           "{hidden_dim: 16}}",
       "train.batcher.batch_size=3", "evaluate.0.eval_metrics=words",
       "evaluate.0.inference=!AnnotatingInference {resegment: true}"},
      {}}}};

// With the word vectors, the lexicon and the published model that some of them read.
struct TreebankWithVectors : ToyTreebank {
  explicit TreebankWithVectors(Layer layer = Layer::basic) {
    write("vectors", "3 2\ndog 1 0\nthe 0 1\nunseen 1 1\n");
    write("lexicon", "dogs\tdog\tN\ncats\tcat\tN\n");
    TinyModel("bert").write(path() / "bert");
    write("train.conllu", draw(kSentences, 1, layer));
    write("dev.conllu", draw(kDevPairs, 1, layer));
  }
};

}  // namespace xtrain::test
