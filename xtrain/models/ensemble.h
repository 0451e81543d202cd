#pragma once

#include "xtrain/models/model.h"

namespace xtrain {

class EnsembleTranslator final : public Model, public Generator {
 public:
  struct Args {
    std::vector<Child<Model>> models{};
    Child<Reader> src_reader{};
    Child<Reader> trg_reader{};
    Child<Inference> inference{};
  };
  static constexpr auto spec = component<Model>(
      "EnsembleTranslator",
      "Searches with the mean of several translators' log-probabilities, and trains on the mean of "
      "their losses.",
      arg("models", &Args::models, "Translators of any kind with the same vocabularies.")
          .required(),
      arg("src_reader", &Args::src_reader, "Reads the source; by default the first model's."),
      arg("trg_reader", &Args::trg_reader,
          "Reads and writes the target; by default the first model's."),
      arg("inference", &Args::inference, "How it predicts; by default as the first model does.")
          .or_ref("model.models.0.inference"));

  EnsembleTranslator(const Args& args, Context& context);

  const Reader& src_reader() const override {
    return src_reader_ ? *src_reader_ : models_[0]->src_reader();
  }
  const Reader& trg_reader() const override {
    return trg_reader_ ? *trg_reader_ : models_[0]->trg_reader();
  }
  const Inference& inference() const override {
    return inference_ ? *inference_ : models_[0]->inference();
  }

  Tensor negative_log_likelihood(const Batch& batch, Pass& pass) const override;
  Tensor log_probabilities(const Batch& batch, Pass& pass) const override;
  std::unique_ptr<Decoding> start(const PackedIds& sources) const override;

  size_t longest_source() const override;
  size_t longest_target() const override;
  size_t longest_output() const override;
  SearchSettings search_settings() const override { return generator(0).search_settings(); }

 private:
  const Generator& generator(size_t i) const { return *models_[i]->as_generator(); }

  std::vector<std::shared_ptr<Model>> models_;
  std::shared_ptr<Reader> src_reader_;
  std::shared_ptr<Reader> trg_reader_;
  std::shared_ptr<Inference> inference_;
};

}  // namespace xtrain
