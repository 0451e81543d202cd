#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "test/support/scratch.h"

namespace xtrain::test {

using Strings = std::vector<std::string>;

// A folder with toy.yaml, in which a tiny Transformer learns to write short strings of letters
// backwards and in capitals, and its files: {train,dev}.{src,trg} and vocab. Tests vary the
// experiment with settings. It writes out/toy.mod and out/toy.log.
class Toy : public Scratch {
 public:
  static constexpr int kTrainPairs = 48;
  static constexpr int kDevPairs = 8;
  static constexpr int kBatchSize = 8;

  Toy();

  void write_corpus(const std::string& stem, int pairs, uint64_t seed) const;

  std::string weights() const { return read("out/toy.mod.data/weights.safetensors"); }
  nlohmann::json results() const;
  // The JSON log's records of one event, or all, without the fields that hold times.
  std::vector<nlohmann::json> records(std::string_view event = "") const;
  // Oldest first.
  std::vector<Path> states() const;
};

inline Strings operator+(Strings first, const Strings& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Settings as options of the program.
Strings set(const Strings& settings);

}  // namespace xtrain::test
