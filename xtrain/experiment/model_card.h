#pragma once

#include <optional>
#include <set>
#include <string>

#include "xtrain/config/input_record.h"
#include "xtrain/config/registry.h"
#include "xtrain/store/results.h"

namespace xtrain {

// What a pack says of its model. All of it may be shown to others.
struct CardFacts {
  std::string name;
  Node config;
  std::optional<InputRecord> record;
  std::optional<Results> results;
  std::set<std::string> source_tags;
  size_t parameters = 0;
  std::string note;
};

// The card in Markdown. Users' text is written as code, so it can be no link, markup or escape
// sequence of a terminal.
std::string model_card(const CardFacts& facts, const Registry& registry);

}  // namespace xtrain
