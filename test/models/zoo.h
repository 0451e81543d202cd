#pragma once

#include <map>

#include "test/support/toy.h"

namespace xtrain::test {

// A model for toy.yaml, which between them use every part.
struct Specimen {
  std::string tag;
  std::string arguments;
  std::string target = "trg";  // The ending of the files that it learns.
  std::string trg_reader = "!Ref model.src_reader";
  bool has_factor = false;

  std::string yaml() const {
    const std::string reader =
        R"(!PlainTextReader {vocab: !Vocab {vocab_file: "{EXP_DIR}/vocab"}})";
    return fmt::format(
        "{} {{src_reader: {}, {} {}}}", tag,
        has_factor ? "!CompoundReader {readers: [" + reader + ", " + reader + "]}" : reader,
        tag == "!LanguageModel" ? "" : "trg_reader: " + trg_reader + ",", arguments);
  }
};

inline const std::map<std::string, Specimen> kZoo{
    {"Transformer", {"!Transformer", "layers: 2, heads: 2, attention_dropout: 0.1"}},
    {"PostNormTransformer",
     {"!Transformer",
      "layers: 1, heads: 2, norm: post, activation: gelu, tie_embeddings: false, r_drop: 1"}},
    {"FactoredRotaryTransformer",
     {"!Transformer",
      "heads: 2, positions: rotary, activation: swiglu, encoder_layers: 1, decoder_layers: 2",
      "trg", "!Ref model.src_reader.readers.0", true}},
    {"DefaultTranslator", {"!DefaultTranslator", ""}},
    {"DeepTiedTranslator", {"!DefaultTranslator", R"(
        src_embedder: !SimpleWordEmbedder {word_dropout: 0.02, weight_noise: 0.01, fix_norm: 2},
        encoder: !BiLSTMSeqTransducer {layers: 2, weightnoise_std: 0.01}, attender: !BilinearAttender {},
        decoder: !AutoRegressiveDecoder {
          embedder: !DenseWordEmbedder {}, rnn: !UniLSTMSeqTransducer {layers: 2, weightnoise_std: 0.01},
          scorer: !Softmax {output_projector: !Ref model.decoder.embedder, label_smoothing: 0.1}})"}},
    {"FactoredPyramidalTranslator",
     {"!DefaultTranslator",
      R"(encoder: !PyramidalLSTMSeqTransducer {layers: 2}, attender: !DotAttender {},
        decoder: !AutoRegressiveDecoder {input_feeding: false, bridge: !LinearBridge {}})",
      "trg", "!Ref model.src_reader.readers.0", true}},
    {"SelfAttentiveTranslator", {"!DefaultTranslator", R"(
        encoder: !ModularSeqTransducer {modules: [
          !PositionalSeqTransducer {max_pos: 8},
          !ResidualSeqTransducer {layer_norm: true, child: !MultiHeadAttentionSeqTransducer {num_heads: 2}},
          !ResidualSeqTransducer {child: !TransformSeqTransducer {transform: !MLP {activation: relu}}}]},
        decoder: !AutoRegressiveDecoder {bridge: !NoBridge {}})"}},
    {"Ensemble", {"!EnsembleTranslator", R"(models: [
        !DefaultTranslator {src_reader: !Ref model.src_reader, trg_reader: !Ref model.src_reader},
        !Transformer {src_reader: !Ref model.src_reader, trg_reader: !Ref model.src_reader, layers: 1, heads: 2}])"}},
    {"SeqLabeler",
     {"!SeqLabeler", "encoder: !CudnnLSTMSeqTransducer {layers: 2, bidirectional: true}"}},
    {"Classifier",
     {"!SequenceClassifier", "scorer: !Softmax {vocab_size: 6}", "label", "!IDReader {}"}},
    {"LanguageModel", {"!LanguageModel", "", "src"}}};

}  // namespace xtrain::test
