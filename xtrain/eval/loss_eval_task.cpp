#include "xtrain/eval/loss_eval_task.h"

#include <ATen/core/Tensor.h>
#include <c10/core/GradMode.h>

#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/nn/thread_settings.h"
#include "xtrain/ranks/messages.h"
#include "xtrain/text/line_reader.h"

namespace xtrain {

void LossEvalTask::prepare(Checksum& data) {
  const Inputs input = read_records(args_.src_file, model_->src_reader(), args_.src_tag);
  model_->expect_tag(args_.src_tag, input, "src_tag");
  const Path ref_file = args_.ref_file.value_or(args_.src_file[0]).path;
  const Inputs references = read_records(std::array{InputFile{ref_file}}, model_->trg_reader());
  expect_parallel(input.file(), input.size(), ref_file, references.size());
  for (const std::string& records : joined_records(input)) data.add(records);
  data.add(joined_records(references)[0]);

  SkippedPairs skipped(model_->narrowed({args_.max_src_len, args_.max_trg_len}),
                       model_->trg_reader().format().record_name());
  PackedIds sources;
  PackedIds targets;
  std::vector<Example> examples;
  for (uint32_t i = 0; i < input.size() && skipped.kept() != args_.max_num_sents; ++i) {
    input.encode(i, model_->src_reader(), sources);
    references.encode(i, model_->trg_reader(), targets);
    if (!skipped.accept(sources.length(i), targets.length(i), i + 1)) continue;
    if (model_->needs_aligned_targets()) {
      expect_aligned(input.file(), sources.length(i), ref_file, targets.length(i),
                     references.items[i].line);
    }
    examples.emplace_back(i, sources.length(i), targets.length(i));
  }
  skipped.report(input.file(), ref_file);

  batches_.clear();
  for (const std::span<Example> members : batcher_->cut(examples, Random())) {
    Batch& batch = batches_.emplace_back();
    for (const Example& example : members) {
      batch.src.add(sources, example.index);
      batch.trg.add(targets, example.index);
      batch.sentence_ids.push_back(example.index);
    }
  }
}

Message LossEvalTask::do_share(const Message& share) const {
  const InferenceScope scope;
  double total = 0;
  for (const Message& batch : share) {
    stop_if_requested();
    Pass pass = Pass::evaluation();
    total += loss_calculator_->loss(*model_, batch.get<Batch>(), pass).item<double>();
  }
  return total;
}

std::vector<Score> LossEvalTask::run() {
  std::vector<Message> shares(share_count());
  size_t words = 0;
  for (size_t i = 0; const Batch& batch : batches_) {
    shares[i++ % shares.size()].push_back(batch);
    words += batch.trg.token_count() - batch.size();
  }
  double total = 0;
  for (const Message& part : share_out(shares)) total += part.get<double>();
  const double loss = total / static_cast<double>(words);
  return {{.metric = "loss",
           .value = loss,
           .higher_is_better = false,
           .text = fmt::format("Loss: {:.4f} ({} reference tokens)", loss, words),
           .desc = args_.desc.value_or("")}};
}

}  // namespace xtrain
