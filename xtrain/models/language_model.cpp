#include "xtrain/models/language_model.h"

#include <c10/core/GradMode.h>
#include "xtrain/base/log.h"
#include "xtrain/models/line_scoring.h"
#include "xtrain/nn/ops.h"

namespace xtrain {
namespace {

constexpr std::string_view kWhyNotAhead =
    "so the language model would see the token that it is to predict; use a left-to-right one, "
    "such as !UniLSTMSeqTransducer";

}  // namespace

void LanguageModel::Args::check(Problems& problems) const {
  if (problems.is_stored("rnn")) return;  // The constructor tests a stored one.
  if (const Blueprint* found = rnn ? rnn.blueprint()->find(kReadsAhead) : nullptr) {
    problems.error("rnn", fmt::format("the !{} at {} reads ahead, {}", found->type->tag,
                                      found->path, kWhyNotAhead));
  }
}

LanguageModel::LanguageModel(const Args& args, Context& context)
    : RowScoringModel({args.src_reader, args.src_reader, args.src_embedder, args.rnn}, args.head,
                      std::make_shared<LineScoring>(), context) {
  complete(scorer());
  if (!reads_ahead()) return;
  // A saved model that reads ahead still loads for prediction, but no experiment may train or score
  // it.
  if (!context.is_saved() || !context.has_saved_weights()) {
    throw InputError("{}.rnn reads ahead, {}", context.path(), kWhyNotAhead);
  }
  log::warn("{}.rnn reads ahead, so its scores are no probabilities", context.path());
}

// A plugin's transducer may read ahead without declaring it, so the built encoder is tried too.
bool LanguageModel::reads_ahead() const {
  constexpr double kRounding = 1e-5;
  constexpr int64_t kLength = 8;
  const c10::NoGradGuard no_grad;
  // The encoder's states for a line whose tokens change after the first `kept`.
  const auto states = [&](int64_t kept) {
    Tokens ids(kept, kStartToken);
    ids.resize(kLength, kEndToken);
    PackedIds source;
    source.add(ids, std::vector(src_reader().factor_readers().size(), ids));
    Pass pass = Pass::evaluation();
    return encode_aligned(source, {}, pass).values.to(at::kFloat).cpu();
  };
  const Tensor unchanged = states(kLength);
  for (int64_t kept = 1; kept < kLength; ++kept) {
    const Tensor change = states(kept).sub(unchanged).narrow(0, 0, kept);
    if (change.abs().max().item<double>() > kRounding) return true;
  }
  return false;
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
