#include "xtrain/train/run_saver.h"

#include <algorithm>

namespace xtrain {

void RunSaver::add(std::string name, Stateful& part, bool optional) {
  parts_.push_back({std::move(name), &part, optional});
}

bool RunSaver::has(const Stateful& part) const {
  return std::ranges::find(parts_, &part, &Part::object) != parts_.end();
}

void RunSaver::exchange(const State& state) const {
  for (const Part& part : parts_) {
    const State own = state.within(part.name);
    if (!own.restoring() || !part.optional || !own.empty()) part.object->exchange(own);
  }
}

bool RunSaver::restore() {
  return store_.restore([this](const State& state) { exchange(state); });
}

void RunSaver::mark() { exchange(State::saving_to(marked_.emplace())); }

void RunSaver::save() {
  // Drop the mark first, so that a failed save is not tried again as the exception unwinds.
  const StateTable table = std::exchange(marked_, std::nullopt).value();
  store_.save(table);
  since_save_.lap();
}

}  // namespace xtrain
