#pragma once

#include <memory>
#include <optional>
#include <string>

#include "xtrain/data/batcher.h"
#include "xtrain/eval/eval_task.h"
#include "xtrain/models/loss_calculator.h"
#include "xtrain/ranks/shared_work.h"

namespace xtrain {

class LossEvalTask final : public EvalTask, public SharedWork {
 public:
  struct Args {
    std::vector<InputFile> src_file{};
    std::optional<InputFile> ref_file{};
    Child<Model> model{};
    Child<Batcher> batcher{"!SrcBatcher {batch_size: 32}"};
    Child<LossCalculator> loss_calculator{"!MLELoss {}"};
    std::optional<int> max_src_len{};
    std::optional<int> max_trg_len{};
    std::optional<int64_t> max_num_sents{};
    std::optional<std::string> src_tag{};
    std::optional<std::string> desc{};

    void check(Problems& problems) const {
      if (!ref_file && !model.has(kScoresItsSource) && !model.has_within(kReadsAnnotatedFiles)) {
        problems.error("ref_file", "!LossEvalTask needs a ref_file");
      }
    }
  };

  static constexpr auto spec = component<EvalTask>(
      "LossEvalTask", "The loss per reference token, not counting `</s>`. Lower is better.",
      arg("src_file", &Args::src_file, kSourceFilesHelp).required(),
      arg("ref_file", &Args::ref_file,
          "Their references; for a language model or an annotated file, `src_file` serves."),
      arg("model", &Args::model, "What to measure.").or_ref("model").required(),
      arg("batcher", &Args::batcher, "Groups the sentences.").or_ref("train.batcher"),
      arg("loss_calculator", &Args::loss_calculator, "The loss."),
      arg("max_src_len", &Args::max_src_len, "Skip pairs with a longer source.").at_least(1),
      arg("max_trg_len", &Args::max_trg_len, "Skip pairs with a longer reference.").at_least(1),
      arg("max_num_sents", &Args::max_num_sents, "Use only the first so many pairs.").at_least(1),
      arg("src_tag", &Args::src_tag, "Put before each source sentence."),
      arg("desc", &Args::desc, "A label for the score."),
      Retired{"loss_comb_method", "sum", "the loss is always given per token"});

  LossEvalTask(const Args& args, Context& context)
      : args_(args),
        model_(context.build(args.model)),
        batcher_(context.build(args.batcher)),
        loss_calculator_(context.build(args.loss_calculator)) {}

  void prepare(Checksum& data) override;
  std::vector<Score> run() override;
  size_t score_count() const override { return 1; }
  SharedWork* shared_work() override { return this; }
  Message do_share(const Message& share) const override;

 private:
  Args args_;
  std::shared_ptr<Model> model_;
  std::shared_ptr<Batcher> batcher_;
  std::shared_ptr<LossCalculator> loss_calculator_;
  std::vector<Batch> batches_;
};

}  // namespace xtrain
