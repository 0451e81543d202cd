#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "xtrain/metrics/score.h"

namespace xtrain {

using Json = nlohmann::ordered_json;

// As in results.json and the JSON log. A NaN becomes null.
inline Json scores_as_json(std::span<const Score> scores) {
  Json list = Json::array();
  for (const Score& score : scores) {
    list.push_back({{"metric", score.metric},
                    {"value", score.value},
                    {"desc", score.desc.empty() ? Json() : Json(score.desc)},
                    {"higher_is_better", score.higher_is_better},
                    {"text", score.text}});
  }
  return list;
}

// Never fails: bytes that are not UTF-8, as a path may hold, are replaced.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace xtrain
