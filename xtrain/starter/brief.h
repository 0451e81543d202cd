#pragma once

#include <optional>
#include <string>
#include <vector>

#include <array>
#include <span>
#include "xtrain/base/files.h"

namespace xtrain::starter {

enum class Task : uint8_t { translation, inflection, g2p, ud, ner, constituency };
constexpr std::array kTaskNames{"translation", "inflection", "g2p", "ud", "ner", "constituency"};
constexpr bool annotates(Task task) { return task >= Task::ud; }

// What `xtrain new` is asked for.
struct Brief {
  Task task = Task::translation;
  // Each set is one table, or a file of sources and a file of targets; or files of annotation.
  std::vector<Path> train{};
  std::vector<Path> dev{};
  std::vector<Path> test{};
  std::vector<Path> related{};
  std::optional<Path> lexicon{};
  std::optional<std::string> from{};  // A published model to fine-tune.
  std::optional<std::string> src_lang{};
  std::optional<std::string> trg_lang{};
  std::vector<std::string> new_languages{};  // Each is CODE=RELATED.
  bool fast = false;  // Whether speed in prediction counts for more than the last points.
  std::optional<double> minutes{};
  int threads = 1;
  Path file{};  // Where the experiment is to be saved.
};

}  // namespace xtrain::starter
