#pragma once

#include "xtrain/models/labelers.h"

namespace xtrain {

class LanguageModel final : public RowScoringModel {
 public:
  struct Args {
    Child<Reader> src_reader{};
    Child<Embedder> src_embedder{"!SimpleWordEmbedder {}"};
    Child<SeqTransducer> rnn{"!UniLSTMSeqTransducer {}"};
    HeadArgs head{};

    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<Model>(
      "LanguageModel",
      "Predicts each token of the source, from the second on. Give the same text as `trg_file`, "
      "whose words are only counted. Its prediction for a line is that line's log-probability.",
      kScoresItsSource, arg("src_reader", &Args::src_reader, "Reads the text.").required(),
      arg("src_embedder", &Args::src_embedder, "Embeds it.").role(kEmbedsSource),
      arg("rnn", &Args::rnn,
          "One that reads ahead, as a BiLSTM or self-attention does, is an error."),
      include(&Args::head, kHeadRows), shared_width("src_embedder.emb_dim", "rnn.input_dim"),
      shared_width("rnn.hidden_dim", "transform.input_dim"));

  LanguageModel(const Args& args, Context& context);

 private:
  bool reads_ahead() const;
  std::pair<Tensor, PackedIds> rows_and_classes(const Batch& batch, Pass& pass) const override;
};

}  // namespace xtrain
