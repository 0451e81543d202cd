#pragma once

#include "xtrain/models/model.h"
#include "xtrain/parts/embedders.h"
#include "xtrain/parts/transducers.h"

namespace xtrain {

struct EncoderArgs {
  Child<Reader> src_reader{};
  Child<Reader> trg_reader{};
  Child<Embedder> src_embedder{"!SimpleWordEmbedder {}"};
  Child<SeqTransducer> encoder{"!BiLSTMSeqTransducer {}"};
};

constexpr std::tuple kEncoderRows{
    arg("src_reader", &EncoderArgs::src_reader, "Reads the source.")
        .or_ref("model.src_reader")
        .required(),
    arg("trg_reader", &EncoderArgs::trg_reader, "Reads and writes the target.")
        .or_ref("model.trg_reader")
        .required(),
    arg("src_embedder", &EncoderArgs::src_embedder, "Embeds the source.").role(kEmbedsSource),
    arg("encoder", &EncoderArgs::encoder, "Encodes the embeddings."),
    shared_width("src_embedder.emb_dim", "encoder.input_dim")};

// A model that is made of parts, and begins with an embedder and an encoder.
class EncodingModel : public Model {
 public:
  const Reader& src_reader() const final { return *src_reader_; }
  const Reader& trg_reader() const final { return *trg_reader_; }
  const Inference& inference() const final { return *inference_; }
  size_t longest_source() const final;

 protected:
  EncodingModel(const EncoderArgs& args, std::shared_ptr<Inference> inference, Context& context);

  Sequence encode(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                  Pass& pass) const;
  // Like encode(), but the result must have one row for each token.
  Sequence encode_aligned(const PackedIds& sources, std::span<const uint64_t> sentence_ids,
                          Pass& pass) const;

  // Call it at the end of a constructor. It checks the output part (`writer`) against the target
  // reader, and runs all parts on a sentence, so that mismatched widths are found at once.
  template <class Writer>
  void complete(const Writer& writer, bool takes_labels = false) const {
    if (trg_reader_->reads_labels() && !takes_labels) {
      throw InputError("{}.trg_reader reads labels, which only a !SequenceClassifier takes", path_);
    }
    writer.serve(*trg_reader_);
    try_parts();
  }

 private:
  void try_parts() const;

  std::string path_;
  std::shared_ptr<Reader> src_reader_;
  std::shared_ptr<Reader> trg_reader_;
  std::shared_ptr<Embedder> embedder_;
  std::shared_ptr<SeqTransducer> encoder_;
  std::shared_ptr<Inference> inference_;
};

}  // namespace xtrain
