#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"

namespace xtrain::hub {

class Snapshot;

// Whether it has the form of a name on the hub: "name" or "org/name".
bool is_hub_name(std::string_view source);

// The files of one published model: in a folder, or on the Hugging Face hub and in its cache.
class Repository {
 public:
  // `source` is a folder or a name on the hub. Only the hub has other revisions than "main".
  Repository(std::string source, const std::string& revision);

  const std::string& source() const { return source_; }
  // Downloads the file if need be. Nothing if the model has none of that name.
  std::optional<Path> find(const std::string& name) const;
  // Like find(), but a missing file is an InputError, which says so if only the cache was searched.
  Path require(const std::string& name) const;
  // Whether the model has the file. It downloads nothing.
  bool has(const std::string& name) const;
  // Whether a file may be missing merely because it has never been downloaded.
  bool is_offline() const;
  // Whether this file is neither cached nor known to be absent, and the hub cannot be asked.
  bool is_out_of_reach(const std::string& name) const;

 private:
  void check_name(const std::string& name) const;

  std::string source_;
  std::shared_ptr<const Snapshot> snapshot_;  // None for a folder.
};

}  // namespace xtrain::hub
