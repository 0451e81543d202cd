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

// What a model can do, for a front end that offers it.
struct Abilities {
  bool translates = false;  // It searches for an output for each sentence of running text.
  bool writes_graphs = false;
  bool segments = false;                 // It divides raw text into sentences and words.
  bool parses = false;                   // It predicts a dependency tree.
  ColumnNames columns{};                 // Those that it fills in.
  bool takes_control = false;            // It heeds an OutputControl, and the prefix of a Text.
  bool annotates = false;                // It heeds an AnnotationControl.
  std::vector<std::string> treebanks{};  // Those that it can follow besides its main one.
};

struct ScoredToken {
  std::string text;
  double score;  // The log-probability.
};

// Which source word each word of an output translates.
struct Alignment {
  std::vector<std::string> source_words;
  std::vector<std::string> words;
  std::vector<std::pair<int, int>> links;  // Indices of a source word and a word.
};

struct Candidate {
  Value value;
  std::optional<double> score{};  // The log-probability, if it was computed.
  bool reached_limit = false;     // The search stopped it at its greatest length.
  // If an OutputControl asks for them. The last token is </s>, unless it reached the limit.
  std::optional<std::vector<ScoredToken>> tokens{};
  std::optional<Alignment> alignment{};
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
  std::string source{};  // The input as it was typed, unless it was annotated already.
};

}  // namespace xtrain
