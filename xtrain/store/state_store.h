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

constexpr Format kStateFormat{"state", 1};

// A field with a name that ends so holds the name of a file in StateStore::files().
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
  // Leaves files(), of which a new run may want the corpora.
  void clear() const;

 private:
  std::map<int64_t, Path> list() const;

  Path folder_;
  int64_t number_ = 0;                 // Of the state last restored or saved.
  std::set<std::string> named_files_;  // By that state.
};

}  // namespace xtrain
