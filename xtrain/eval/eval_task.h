#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "xtrain/base/checksum.h"
#include "xtrain/config/component.h"
#include "xtrain/metrics/score.h"

namespace xtrain {

class SharedWork;

// An eval task that only writes outputs, and so cannot be a dev task.
constexpr Trait kGivesNoScore{"gives no score"};

// Measures a model: at checkpoints (`dev_tasks`) or after training (`evaluate`).
class EvalTask : public Component {
 public:
  static constexpr std::string_view kind = "eval task";

  // Reads the task's files, so that a bad one is found before the first update. It adds their text
  // to `data`, by which a resumed run knows that its dev set is the same.
  virtual void prepare(Checksum& data) = 0;
  virtual std::vector<Score> run() = 0;
  // How many scores run() returns.
  virtual size_t score_count() const = 0;
  // A few outputs of the last run(), for people to read.
  virtual std::string samples() const { return ""; }
  // What other ranks can help with, if anything.
  virtual SharedWork* shared_work() { return nullptr; }
};

void register_eval_tasks(Registry& registry);

}  // namespace xtrain
