#pragma once

#include "xtrain/models/model.h"
#include "xtrain/transducer/edit_aligner.h"
#include "xtrain/transducer/edit_network.h"
#include "xtrain/transducer/symbol_reader.h"

namespace xtrain {

class EditTransducer final : public Model, public Generator, public Weighted {
 public:
  struct Args {
    Child<Reader> src_reader{};
    Child<Reader> trg_reader{};
    int members = 1;
    int dim = 128;
    int encoder_layers = 1;
    double dropout = 0.15;
    double symbol_dropout = 0.05;
    double hallucination = 0.3;
    double label_smoothing = 0.1;
    InitArgs init{};
    Child<Inference> inference{R"(!AutoRegressiveInference
        batcher: !SrcBatcher {batch_size: 64}
        search_strategy: !BeamSearch {beam_size: 3, max_len: 1024, max_len_ratio: 8})"};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<Model>(
      "EditTransducer",
      "Rewrites a word from left to right by copying, skipping and writing symbols, for "
      "inflection, pronunciation, lemmas or transliteration. It copies if both sides have one "
      "reader (by `!Ref`).",
      kLearnsFromPairs, arg("src_reader", &Args::src_reader, "A `!SymbolReader`.").required(),
      arg("trg_reader", &Args::trg_reader, "A `!SymbolReader`.").required(),
      arg("members", &Args::members,
          "Train this many networks side by side, and predict with their mean probability.")
          .at_least(1)
          .at_most(256),
      arg("dim", &Args::dim, "The width of each network, a multiple of 8.").at_least(8),
      arg("encoder_layers", &Args::encoder_layers, "BiLSTM layers over the source.")
          .at_least(1)
          .at_most(100),
      arg("dropout", &Args::dropout, "On the input and output of each layer.").at_least(0).below(1),
      arg("symbol_dropout", &Args::symbol_dropout,
          "The share of copied symbols that training hides, so that unknown ones are copied too.")
          .at_least(0)
          .below(1),
      arg("hallucination", &Args::hallucination,
          "The share that it replaces at random, unless they are among the last three before an "
          "edit "
          "(Anastasopoulos and Neubig, 2019).")
          .at_least(0)
          .below(1),
      arg("label_smoothing", &Args::label_smoothing, "The share of an action spread over all.")
          .at_least(0)
          .below(1),
      include(&Args::init, kInitRows), arg("inference", &Args::inference, "How it predicts."));

  EditTransducer(const Args& args, Context& context);

  const Reader& src_reader() const override { return *source_; }
  const Reader& trg_reader() const override { return *target_; }
  const Inference& inference() const override { return *inference_; }
  // Aligning a pair takes time and memory for the product of its lengths.
  size_t longest_source() const override { return kLongestWord; }
  size_t longest_target() const override { return kLongestWord; }
  // Of the aligner's script for each pair, and the mean over the members.
  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;
  std::unique_ptr<Decoding> start(const PackedIds& sources) const override;
  bool is_reentrant() const override { return true; }
  SearchSettings search_settings() const override { return {.rules = {.no_loops = true}}; }

 private:
  static constexpr size_t kLongestWord = 256;

  EditAligner::Copying copying() const;
  std::string learn_edits(const Context& context) const;
  // Without features and </s>.
  Tokens symbols_of(TokenSpan ids, const SymbolReader& reader) const;
  EditSources sources_of(const PackedIds& sources) const;
  EditNetwork::Scripts scripts_of(const Batch& batch) const;
  EditSources with_varied_stems(EditSources sources, const EditNetwork::Scripts& scripts,
                                std::span<const uint64_t> ids, Random random) const;

  Args args_;
  std::shared_ptr<const SymbolReader> source_;
  std::shared_ptr<const SymbolReader> target_;
  std::shared_ptr<Inference> inference_;
  EditAligner aligner_;
  std::vector<EditNetwork> members_;
};

}  // namespace xtrain
