#pragma once

#include <nlohmann/json.hpp>

#include "xtrain/base/tallies.h"
#include "xtrain/data/batch.h"
#include "xtrain/data/inputs.h"
#include "xtrain/ranks/ranks.h"

// What ranks tell each other. It travels as CBOR, which keeps NaNs and any bytes.
namespace xtrain {

using Message = nlohmann::json;

void send_message(Ranks& ranks, int to, const Message& message);
Message receive_message(Ranks& ranks, int from);

// failure_message() packs the exception that is being handled, and rethrow_any_failure() throws it
// on the rank that receives it.
Message failure_message();
void rethrow_any_failure(const Message& reply, int rank);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PackedIds, ids, offsets, factors, records)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Batch, src, trg, sentence_ids)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tallies::Ratio, sum, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tallies, ratios)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputLines::Column, file, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputLines, columns)

}  // namespace xtrain
