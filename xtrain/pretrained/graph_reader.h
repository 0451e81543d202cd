#pragma once

#include "xtrain/amr/amr_readers.h"
#include "xtrain/pretrained/text_reader.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

// An !AmrReader's graphs in a published model's subwords. Brackets, pointers, roles and senses are
// tokens added after its vocabulary, as in SPRING (Bevilacqua et al., 2021).
class PretrainedGraphReader final : public PretrainedTextReader, public GraphReader {
 public:
  PretrainedGraphReader(const PretrainedSource& source, hub::Side side, const std::string& prefix,
                        const std::shared_ptr<AmrReader>& graphs, const Extension& extension);

  static std::vector<std::string> tokens_to_add(const AmrReader& graphs);

  // The published tokens whose embeddings an added one starts from.
  Tokens tokens_like(Token added) const;

  Token vocab_size() const override { return first_added_ + added_.size(); }
  Tokens encode(std::string_view record) const override;
  std::string decode(TokenSpan ids) const override;
  std::string fingerprint() const override;

  Piece kind_of(Token id) const override { return kinds_[id]; }
  std::vector<std::string> graph_tokens(
      TokenSpan ids, std::span<const std::string> /*extra_tokens*/) const override;

 private:
  std::string piece(Token id) const override;
  std::string spelling_of(Token id) const;
  Piece classify(Token id) const;
  void append_added(std::string_view token, Tokens& ids) const;
  void append_value(std::string_view value, Tokens& ids) const;

  std::shared_ptr<AmrReader> graphs_;
  Tokens prefix_;
  Token first_added_;
  LabelSet added_;
  std::vector<Piece> kinds_;
};

}  // namespace xtrain
