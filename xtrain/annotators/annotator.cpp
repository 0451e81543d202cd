#include "xtrain/annotators/annotator.h"

#include "xtrain/annotators/annotating_inference.h"
#include "xtrain/annotators/biaffine_parser.h"
#include "xtrain/annotators/bracket_reader.h"
#include "xtrain/annotators/calibration_task.h"
#include "xtrain/annotators/column_reader.h"
#include "xtrain/annotators/conll_readers.h"
#include "xtrain/annotators/embedders.h"
#include "xtrain/annotators/enhanced_parser.h"
#include "xtrain/annotators/feature_embedders.h"
#include "xtrain/annotators/lemmatizer.h"
#include "xtrain/annotators/pipeline.h"
#include "xtrain/annotators/segmenter.h"
#include "xtrain/annotators/span_models.h"
#include "xtrain/annotators/tagger.h"
#include "xtrain/annotators/transition_parser.h"
#include "xtrain/formats/annotation.h"
#include "xtrain/formats/columns.h"

namespace xtrain {

bool Annotator::knows_label(std::string_view /*column*/, std::string_view /*form*/,
                            std::string_view value) const {
  return looks_like_label(value);
}

void Annotator::expect_no_peeking(const Part& reader_part, const Part& predicting) const {
  if (is_exempt_) return;
  const Sentence::Columns named = *reader_->from_words({}, 0).columns;
  const auto holds = [&](const std::string& whole, const std::string& part) {
    return whole == part || (whole == "misc" && is_attribute(named, part)) ||
           (whole == "deps" && (part == "head" || part == "deprel"));
  };
  for (const std::string& input : reader_part.columns) {
    for (const std::string& output : predicting.columns) {
      if (!holds(input, output) && !holds(output, input)) continue;
      throw InputError(
          "{} embeds the column '{}', but '{}' is what {} predicts, so it would learn to read the "
          "answer. Embed only what the input has, or what an earlier step predicts",
          reader_part.path, input, output,
          predicting.path == reader_part.path ? "it" : predicting.path);
    }
  }
}

std::vector<Sentence> Annotator::gold_sentences(const Batch& batch) const {
  std::vector<Sentence> sentences;
  for (const std::string& text : batch.trg.records) sentences.push_back(reader_->parse_gold(text));
  return sentences;
}

Tensor Annotator::log_probabilities(const Batch& batch, Pass& pass) const {
  std::vector<Sentence> sentences = gold_sentences(batch);
  SentenceBatch gold(sentences, batch.sentence_ids, pass);
  return log_likelihoods(gold);
}

void register_annotators(Registry& registry) {
  registry.add<ConlluReader>();
  registry.add<ConllxReader>();
  registry.add<ColumnReader>();
  registry.add<BracketReader>();
  registry.add<Lexicon>();
  registry.add<WordEncoder>();
  registry.add<ColumnEmbedder>();
  registry.add<CharacterEmbedder>();
  registry.add<VectorEmbedder>();
  registry.add<NgramEmbedder>();
  registry.add<LexiconEmbedder>();
  registry.add<TreebankEmbedder>();
  registry.add<Tagger>();
  registry.add<SpanTagger>();
  registry.add<Lemmatizer>();
  registry.add<BiaffineParser>();
  registry.add<TransitionParser>();
  registry.add<EnhancedParser>();
  registry.add<ConstituencyParser>();
  registry.add<Segmenter>();
  registry.add<Pipeline>();
  registry.add<AnnotatingInference>();
  registry.add<CalibrationTask>();
}

}  // namespace xtrain
