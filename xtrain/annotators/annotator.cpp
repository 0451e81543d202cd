#include "xtrain/annotators/annotator.h"

#include "xtrain/annotators/annotating_inference.h"
#include "xtrain/annotators/biaffine_parser.h"
#include "xtrain/annotators/embedders.h"
#include "xtrain/annotators/pipeline.h"
#include "xtrain/annotators/segmenter.h"
#include "xtrain/annotators/tagger.h"
#include "xtrain/annotators/transition_parser.h"
#include "xtrain/formats/columns.h"

namespace xtrain {

bool Annotator::knows_label(std::string_view /*column*/, std::string_view /*form*/,
                            std::string_view value) const {
  return looks_like_label(value);
}

std::vector<Sentence> Annotator::gold_sentences(const Batch& batch) const {
  std::vector<Sentence> sentences;
  for (const std::string& text : batch.trg.texts) sentences.push_back(reader_->parse_gold(text));
  return sentences;
}

Tensor Annotator::log_probabilities(const Batch& batch, Pass& pass) const {
  std::vector<Sentence> sentences = gold_sentences(batch);
  Reading reading(sentences, batch.sentence_ids, pass);
  return log_likelihoods(reading);
}

void register_annotators(Registry& registry) {
  registry.add<WordEncoder>();
  registry.add<ColumnEmbedder>();
  registry.add<CharacterEmbedder>();
  registry.add<VectorEmbedder>();
  registry.add<Tagger>();
  registry.add<BiaffineParser>();
  registry.add<TransitionParser>();
  registry.add<Segmenter>();
  registry.add<Pipeline>();
  registry.add<AnnotatingInference>();
}

}  // namespace xtrain
