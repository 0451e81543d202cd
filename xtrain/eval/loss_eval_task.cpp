#include "xtrain/eval/loss_eval_task.h"

#include <ATen/core/Tensor.h>
#include <c10/core/GradMode.h>

#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

void LossEvalTask::prepare(Checksum& data) {
  const Path& src_file = args_.src_file.path;
  const Path& ref_file = args_.ref_file.path;
  const std::vector<std::string> sources = read_lines(src_file);
  const std::vector<std::string> references = read_lines(ref_file);
  expect_parallel(src_file, sources.size(), ref_file, references.size());
  data.add(join_lines(sources)).add(join_lines(references));
  expect_known_tag(args_.src_tag, model_->src_reader());

  SkippedPairs skipped({args_.max_src_len, args_.max_trg_len});
  std::vector<std::pair<Tokens, Tokens>> pairs;
  std::vector<Example> examples;
  for (int64_t i = 0; i < std::ssize(sources) && skipped.kept() != args_.max_num_sents; ++i) {
    Tokens src =
        encode_line(model_->src_reader(), with_tag(args_.src_tag, sources[i]), src_file, i + 1);
    Tokens trg = encode_line(model_->trg_reader(), references[i], ref_file, i + 1);
    if (!skipped.accept(src.size(), trg.size(), i + 1)) continue;
    examples.emplace_back(pairs.size(), src.size(), trg.size());
    pairs.emplace_back(std::move(src), std::move(trg));
  }
  skipped.report(src_file, ref_file);

  batches_.clear();
  for (const std::span<Example> members : batcher_->cut(examples, Random())) {
    Batch& batch = batches_.emplace_back();
    for (const Example& example : members) {
      auto& [src, trg] = pairs[example.index];
      batcher_->prepare_source(src);
      batch.add(src, trg, example.index);
    }
  }
}

std::vector<Score> LossEvalTask::run() {
  const c10::NoGradGuard no_grad;
  double total = 0;
  size_t words = 0;
  for (const Batch& batch : batches_) {
    stop_if_requested();
    Pass pass = Pass::evaluation();
    total += loss_calculator_->loss(*model_, batch, pass).item<double>();
    words += batch.trg.ids.size() - batch.size();
  }
  const double loss = total / static_cast<double>(words);
  return {{.metric = "loss",
           .value = loss,
           .higher_is_better = false,
           .text = fmt::format("Loss: {:.4f} ({} reference tokens)", loss, words),
           .desc = args_.desc.value_or("")}};
}

}  // namespace xtrain
