#pragma once

#include <map>
#include <optional>
#include "xtrain/base/state.h"
#include "xtrain/store/event_file.h"
#include "xtrain/train/validator.h"

namespace xtrain {

// A run's TensorBoard folder. Each start of the run has a file of its own, which a TensorBoard that
// is watching needs, and cuts off what was written after the saved state.
class TensorBoardLog final : public Stateful {
 public:
  using Values = std::map<std::string, double>;

  TensorBoardLog(Path folder, std::map<std::string, std::string> settings)
      : folder_(std::move(folder)), settings_(std::move(settings)) {}

  void start(int64_t step);
  // Under the tags `group/name`.
  void add(std::string_view group, int64_t step, const Values& values);
  void add(int64_t step, const Checkpoint& checkpoint);
  void sync() const { file_.value().sync(); }

  void exchange(const State& state) override;

 private:
  Path folder_;
  std::map<std::string, std::string> settings_;
  std::optional<EventFile> file_;
  // The number and the size of the last event file; 0 before the first start.
  int64_t number_ = 0;
  size_t size_ = 0;
};

}  // namespace xtrain
