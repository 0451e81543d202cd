#include "xtrain/models/transformer_encoder.h"

#include <algorithm>

namespace xtrain {

Tensor TransformerEmbedding::operator()(TokenSpan ids, const Packing& rows, Pass& pass,
                                        const std::vector<Tokens>& factors) const {
  Tensor x;
  if (is_scaled && !positions.defined() && !norm) {
    x = ops::embed(words, ids, rows, adds_sinusoids, pass.dropout(dropout, rows));  // One kernel.
  } else {
    x = is_scaled ? ops::embed(words, ids, rows, adds_sinusoids, {}) : ops::look_up(words, ids);
    if (positions.defined()) {
      // Only a pretrained model of revision 1 is given more tokens than it has positions.
      const auto last = static_cast<Token>(positions.size(0) - 1);
      Tokens places;
      for (const int32_t place : rows.positions()) places.push_back(std::min(place, last));
      x = x.add(ops::look_up(positions, places));
    }
    x = ops::drop(norm ? (*norm)(x) : x, pass.dropout(dropout, rows));
  }
  for (size_t i = 0; i < factor_tables.size(); ++i)
    x = x.add(
        ops::embed(factor_tables[i], factors.at(i), rows, false, pass.dropout(dropout, rows)));
  return projection ? (*projection)(x) : x;
}

std::vector<Tensor> TransformerEncoder::states(const PackedIds& sentences, const Packing& rows,
                                               int64_t count, Pass& pass) const {
  return compute({state_count() - count, state_count()}, sentences, rows, pass);
}

std::vector<Tensor> TransformerEncoder::compute(Range wanted, const PackedIds& sentences,
                                                const Packing& rows, Pass& pass) const {
  std::vector<Tensor> known;
  known.push_back(embedding_(sentences.ids, rows, pass, sentences.factors));
  return extend(wanted, std::move(known), 1, rows, pass);
}

std::vector<Tensor> TransformerEncoder::extend(Range wanted, std::vector<Tensor> known,
                                               int64_t next, const Packing& rows,
                                               Pass& pass) const {
  for (; next < wanted.end; ++next) {
    known.push_back(stack_.forward_layer(next - 1, known.back().contiguous(), rows, pass));
    if (next <= wanted.first) known.erase(known.begin());
  }
  return known;
}

}  // namespace xtrain
