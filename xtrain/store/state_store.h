#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"
#include "xtrain/base/state.h"
#include "xtrain/store/safetensors.h"

namespace xtrain {

// Version 2 has checksums in place of frozen weights.
constexpr Format kStateFormat{"state", 2};

// A state field whose name has this suffix holds the name of a file in StateStore::files().
constexpr std::string_view kFileFieldSuffix = ".file";

// The resumable states of a run: each one file, written in one step. The last two are kept, with
// the bulky files (tokenised corpora, checkpoints) that they name.
class StateStore {
 public:
  explicit StateStore(Path folder) : folder_(std::move(folder)) {}

  Path files() const { return folder_ / "files"; }
  bool empty() const { return list().empty(); }

  // Restores the newest sound state, saying which damaged ones it passed over. False if the run
  // has to start from the beginning.
  bool restore(const std::function<void(const State&)>& exchange);
  void save(const StateTable& table);
  // Removes the states, but leaves files(), whose tokenised corpora a new run may reuse.
  void clear() const;

 private:
  std::map<int64_t, Path> list() const;

  Path folder_;
  int64_t number_ = 0;                 // The number of the state last restored or saved.
  std::set<std::string> named_files_;  // The files that this state refers to.
};

}  // namespace xtrain
