#include "xtrain/models/language_model.h"

#include <c10/core/GradMode.h>
#include "xtrain/base/signals.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/nn/ops.h"

namespace xtrain {
namespace {

class LineScoring final : public Inference {
 public:
  std::vector<std::string> predict(const Predictor& model, const InputLines& input) const override {
    constexpr size_t kBatchTokens = 1024;
    const c10::NoGradGuard no_grad;
    std::vector<std::string> lines;
    while (lines.size() < input.size()) {
      stop_if_requested();
      Batch batch;
      while (lines.size() + batch.size() < input.size() && batch.src.ids.size() < kBatchTokens) {
        input.encode(lines.size() + batch.size(), model.src_reader(), batch.src,
                     kLongestPairByDefault);
      }
      Pass pass = Pass::evaluation();
      const Tensor scores = model.log_probabilities(batch, pass);
      for (int64_t i = 0; i < scores.size(0); ++i) {
        lines.push_back(batch.src[i].size() > 1 ? fmt::format("{:.4f}", scores[i].item<double>())
                                                : "");
      }
    }
    return lines;
  }

  bool writes_outputs() const override { return false; }
};

}  // namespace

LanguageModel::LanguageModel(const Args& args, Context& context)
    : RowScoringModel({args.src_reader, args.src_reader, args.src_embedder, args.rnn}, args.head,
                      std::make_shared<LineScoring>(), context) {
  complete(scorer());
}

std::pair<Tensor, PackedIds> LanguageModel::rows_and_classes(const Batch& batch, Pass& pass) const {
  PackedIds classes;
  std::vector<int32_t> rows;
  for (size_t i = 0; i < batch.size(); ++i) {
    classes.add(batch.src[i].subspan(1));
    for (int64_t row = batch.src.offsets[i]; row + 1 < batch.src.offsets[i + 1]; ++row) {
      rows.push_back(static_cast<int32_t>(row));
    }
  }
  return {ops::gather_rows(encode_aligned(batch.src, batch.sentence_ids, pass).values, rows),
          classes};
}

}  // namespace xtrain
