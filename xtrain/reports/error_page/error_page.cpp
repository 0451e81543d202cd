#include "xtrain/reports/error_page/error_page.h"

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/metrics/bracket_f1.h"
#include "xtrain/metrics/span_f1.h"
#include "xtrain/reports/error_page/parts.h"

namespace xtrain {
namespace {

using MetricList = std::span<const std::shared_ptr<Evaluator>>;

template <class Kind>
const Kind* first_metric(MetricList metrics) {
  for (const auto& metric : metrics) {
    if (const auto* found = dynamic_cast<const Kind*>(metric.get())) return found;
  }
  return nullptr;
}

// `subtypes` and `punctuation` matter only to scores of arcs, so the first of those decides.
TreebankEvaluator::Args arc_settings(MetricList metrics) {
  for (const auto& metric : metrics) {
    const auto* found = dynamic_cast<const TreebankEvaluator*>(metric.get());
    if (found != nullptr && found->args().score >= TreebankScore::uas) return found->args();
  }
  return {};
}

}  // namespace

void expect_metric_with_page(MetricList metrics) {
  if (first_metric<TreebankEvaluator>(metrics) != nullptr ||
      first_metric<BracketEvaluator>(metrics) != nullptr ||
      first_metric<SpanF1Evaluator>(metrics) != nullptr) {
    return;
  }
  throw InputError(
      "a report needs a metric of trees, tags or entities, such as las, upos, brackets or span_f1");
}

std::string error_page(const Document& output, const Document& reference, MetricList metrics,
                       std::string_view scores) {
  PageData parts = PageData::array();
  if (first_metric<TreebankEvaluator>(metrics) != nullptr)
    parts.push_back(treebank_part(output, reference, arc_settings(metrics)));
  if (const auto* metric = first_metric<BracketEvaluator>(metrics))
    parts.push_back(phrase_part(metric->judge(output, reference)));
  if (const auto* metric = first_metric<SpanF1Evaluator>(metrics))
    parts.push_back(entity_part(metric->judge(output, reference)));
  return render_template("error_page.html",
                         {{"title", "Errors in " + output.file.filename().string()},
                          {"reference", reference.file.filename().string()},
                          {"scores", split(trim(scores), '\n')},
                          {"parts", std::move(parts)}});
}

}  // namespace xtrain
