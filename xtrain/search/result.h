#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "xtrain/formats/value.h"

namespace xtrain {

// What an inference predicts. It decides which metrics apply.
enum class OutputKind : uint8_t {
  text,        // A Text, which is compared with a line of reference.
  annotation,  // Sentences or a Graph, which are compared as whole files.
  scores,      // Only the scores count; the text is what was scored.
};

struct Candidate {
  Value value;
  std::optional<double> score{};  // The log-probability, if it was computed.
  bool reached_limit = false;     // The search stopped it at its greatest length.
};

// What a model made of one input.
struct Result {
  enum class Status : uint8_t {
    ok,
    cropped,  // The input was too long, so the model saw only its start.
    skipped,  // The input was over max_src_len or after max_num_sents, and was not decoded.
  };

  int64_t index = 0;  // Of the input, from 0.
  Status status = Status::ok;
  std::vector<Candidate> candidates{};  // Best first.
};

}  // namespace xtrain
