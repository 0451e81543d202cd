#include "xtrain/models/ensemble.h"

#include <ATen/core/Tensor.h>

#include <algorithm>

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

struct JointDecoding final : Decoding {
  Tensor step(TokenSpan tokens) override {
    return mean_over(members, [&](Decoding& member) { return member.step(tokens); });
  }
  void reorder(std::span<const int32_t> parents) override {
    for (const auto& member : members) member->reorder(parents);
  }
  // Returns the first member's attention, since members may shorten the source differently.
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
    if (member.as_generator() == nullptr) {
      throw InputError("{} is no translator", path);
    }
    if (!have_same_ids(member.src_reader(), src_reader()) ||
        !have_same_ids(member.trg_reader(), trg_reader())) {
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

size_t EnsembleTranslator::longest_source() const {
  size_t longest = kAnyLength;
  for (const auto& member : models_) longest = std::min(longest, member->longest_source());
  return longest;
}

size_t EnsembleTranslator::longest_target() const {
  size_t longest = kAnyLength;
  for (const auto& member : models_) longest = std::min(longest, member->longest_target());
  return longest;
}

size_t EnsembleTranslator::longest_output() const {
  size_t longest = kAnyLength;
  for (size_t i = 0; i < models_.size(); ++i)
    longest = std::min(longest, generator(i).longest_output());
  return longest;
}

std::unique_ptr<Decoding> EnsembleTranslator::start(const PackedIds& sources) const {
  auto joint = std::make_unique<JointDecoding>();
  for (size_t i = 0; i < models_.size(); ++i) joint->members.push_back(generator(i).start(sources));
  return joint;
}

}  // namespace xtrain
