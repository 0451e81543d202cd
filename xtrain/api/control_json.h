#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "xtrain/formats/value.h"
#include "xtrain/search/output_control.h"

// The fields of a request that control the output, which the server and the Python module share.

namespace xtrain {

constexpr std::array kControlFields{
    "glossary",   "prefix",     "temperature",          "top_k",
    "top_p",      "seed",       "no_repeat_ngram_size", "token_scores",
    "alignments", "keep_given", "confidence",           "token_ranges",
    "treebank"};

// Nothing if none of the three is given.
std::optional<Sampling> sampling_if_any(std::optional<double> temperature, std::optional<int> top_k,
                                        std::optional<double> top_p);

// These throw an InputError for a field of the wrong type. One that is null counts as missing.
OutputControl control_from_json(const nlohmann::json& request);
// Gives the request's `prefix` to each text that has none of its own.
void add_prefix_from_json(const nlohmann::json& request, std::span<Value> values);

}  // namespace xtrain
