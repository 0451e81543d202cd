#include "xtrain/metrics/judged_spans.h"

namespace xtrain {

void JudgedPair::match_spans() {
  std::multimap<JudgedSpan::Key, JudgedSpan*> unmatched;
  for (JudgedSpan& span : reference.spans) {
    if (span.judgement == Judgement::wrong) unmatched.emplace(span.key, &span);
  }
  for (JudgedSpan& span : output.spans) {
    if (span.judgement != Judgement::wrong) continue;
    const auto partner = unmatched.extract(span.key);
    if (!partner.empty()) span.judgement = partner.mapped()->judgement = Judgement::right;
  }
}

std::map<std::string, Matches> JudgedPair::matches_by_type() const {
  std::map<std::string, Matches> matches;
  for (const JudgedSpan& span : reference.spans) {
    if (span.judgement != Judgement::left_out) ++matches[span.key.type].in_reference;
    if (span.judgement == Judgement::right) ++matches[span.key.type].correct;
  }
  for (const JudgedSpan& span : output.spans) {
    if (span.judgement != Judgement::left_out) ++matches[span.key.type].in_output;
  }
  return matches;
}

}  // namespace xtrain
