#pragma once

#include "xtrain/eval/eval_task.h"
#include "xtrain/models/lexical_translator.h"

namespace xtrain {

class GuidanceTuningTask final : public EvalTask {
 public:
  struct Args {
    InputFile src_file{};
    InputFile ref_file{};
    Child<Model> model{};
    int max_num_sents = 300;

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<EvalTask>(
      "GuidanceTuningTask",
      "A dev task that finds how much a `!LexicalTranslator` gains from its phrases. It translates "
      "with all, half and a seventh of their weight, and leaves the model with the best, by the "
      "mean "
      "of chrF and sacreBLEU. That mean is its score.",
      arg("src_file", &Args::src_file, "Source sentences.").required(),
      arg("ref_file", &Args::ref_file, "Their references.").required(),
      arg("model", &Args::model, "What to tune.").or_ref("model").required(),
      arg("max_num_sents", &Args::max_num_sents, "Use only so many pairs, from all over the files.")
          .at_least(1));

  GuidanceTuningTask(const Args& args, Context& context);

  void prepare(Checksum& data) override;
  std::vector<Score> run() override;
  size_t score_count() const override { return 1; }

 private:
  double score_at(double guidance) const;

  Args args_;
  std::shared_ptr<const LexicalTranslator> model_;
  Inputs sources_;
  std::vector<std::vector<std::string>> references_;
};

}  // namespace xtrain
