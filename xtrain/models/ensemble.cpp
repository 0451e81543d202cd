#include "xtrain/models/ensemble.h"

#include <ATen/core/Tensor.h>

namespace xtrain {
namespace {

template <class Members, class Measure>
Tensor mean_over(const Members& members, const Measure& measure) {
  Tensor sum;
  for (const auto& member : members) {
    sum = sum.defined() ? sum.add(measure(*member)) : measure(*member);
  }
  return sum.div(std::ssize(members));
}

std::string vocabularies_of(const Reader& reader) {
  std::string fingerprints = reader.fingerprint();
  for (const auto& factor : reader.factor_readers()) fingerprints += " " + factor->fingerprint();
  return fingerprints;
}

struct JointDecoding final : Decoding {
  Tensor step(TokenSpan tokens) override {
    return mean_over(members, [&](Decoding& member) { return member.step(tokens); });
  }
  void reorder(std::span<const int32_t> parents) override {
    for (const auto& member : members) member->reorder(parents);
  }
  // The first's, since members may shorten the source differently.
  std::vector<float> attention(int32_t row) const override { return members[0]->attention(row); }

  std::vector<std::unique_ptr<Decoding>> members;
};

}  // namespace

EnsembleTranslator::EnsembleTranslator(const Args& args, Context& context)
    : models_(context.build(args.models)),
      src_reader_(context.build(args.src_reader)),
      trg_reader_(context.build(args.trg_reader)),
      inference_(context.build(args.inference)) {
  for (size_t i = 0; i < models_.size(); ++i) {
    const Model& member = *models_[i];
    const std::string path = join_path(context.path(), fmt::format("models.{}", i));
    if (dynamic_cast<const Generator*>(&member) == nullptr) {
      throw InputError("{} is no translator", path);
    }
    if (vocabularies_of(member.src_reader()) != vocabularies_of(src_reader()) ||
        vocabularies_of(member.trg_reader()) != vocabularies_of(trg_reader())) {
      throw InputError("{} has other vocabularies than its ensemble", path);
    }
  }
}

Tensor EnsembleTranslator::negative_log_likelihood(const Batch& batch, Pass& pass) const {
  return mean_over(
      models_, [&](const Model& member) { return member.negative_log_likelihood(batch, pass); });
}

Tensor EnsembleTranslator::log_probabilities(const Batch& batch, Pass& pass) const {
  return mean_over(models_,
                   [&](const Model& member) { return member.log_probabilities(batch, pass); });
}

std::unique_ptr<Decoding> EnsembleTranslator::start(const PackedIds& sources) const {
  auto joint = std::make_unique<JointDecoding>();
  for (const auto& member : models_) {
    joint->members.push_back(dynamic_cast<const Generator&>(*member).start(sources));
  }
  return joint;
}

}  // namespace xtrain
