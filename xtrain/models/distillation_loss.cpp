#include "xtrain/models/distillation_loss.h"

#include <c10/core/GradMode.h>

#include "xtrain/config/arguments.h"
#include "xtrain/nn/op_support.h"
#include "xtrain/nn/parameters.h"

namespace xtrain {

DistillationLoss::DistillationLoss(const Args& args, Context& context)
    : path_(context.path()), teacher_weight_(args.teacher_weight) {
  const size_t others = context.built<Weighted>().size();
  teacher_ = context.build(args.teacher);
  if (dynamic_cast<const EncoderDecoder*>(teacher_.get()) == nullptr)
    throw InputError("{}.teacher must be a !Transformer or a !DefaultTranslator", path_);
  const std::vector<Named<Weighted>> built = context.built<Weighted>();
  for (const Named<Weighted>& part : std::span(built).subspan(others)) {
    // A teacher that stands elsewhere is another task's model, which that task trains.
    if (!is_under(part.path, path_)) continue;
    if (!part.origin)
      throw InputError("{} has not been trained; load the teacher with !LoadSerialized", part.path);
    for (auto& [name, group] : part.object->groups()) group.borrow();
  }
}

const EncoderDecoder& DistillationLoss::as_student(const Model& model) const {
  const auto* student = dynamic_cast<const EncoderDecoder*>(&model);
  if (student == nullptr)
    throw InputError("{} can only train a !Transformer or a !DefaultTranslator", path_);
  if (checked_ != &model && !(have_same_ids(model.src_reader(), teacher_->src_reader()) &&
                              have_same_ids(model.trg_reader(), teacher_->trg_reader()))) {
    throw InputError(
        "{}.teacher has other vocabularies than its student. Load the student's readers from it",
        path_);
  }
  checked_ = &model;
  return *student;
}

Tensor DistillationLoss::wanted(const Batch& batch, double label_smoothing) const {
  const c10::NoGradGuard no_grad;
  Pass calm = Pass::evaluation();
  const Tensor mixture =
      dynamic_cast<const EncoderDecoder&>(*teacher_).trace(batch, calm).log_probs;
  const double rest = 1 - teacher_weight_;
  const auto words = static_cast<double>(mixture.size(1));
  mixture.exp_().mul_(teacher_weight_).add_(rest * label_smoothing / words);
  const Tensor targets = ops::index_tensor(batch.trg.ids, mixture).unsqueeze(1);
  return mixture.scatter_add_(1, targets,
                              mixture.new_full(targets.sizes(), rest * (1 - label_smoothing)));
}

Tensor DistillationLoss::loss(const Model& model, const Batch& batch, Pass& pass) const {
  Tensor mixture;
  return as_student(model).traced_loss(batch, pass, [&](const EncoderDecoder::Trace& own) {
    if (!mixture.defined()) mixture = wanted(batch, own.label_smoothing);
    return own.log_probs.mul(mixture).sum().neg();
  });
}

}  // namespace xtrain
