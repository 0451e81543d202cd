#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"

namespace xtrain::hub {

bool is_commit(std::string_view text);
bool is_sha256(std::string_view text);

// One model's part of the cache that Hugging Face's tools keep:
//
//   models--ORG--NAME/refs/REVISION           holds a commit
//                     blobs/ETAG              a file's content
//                     snapshots/COMMIT/FILE   a relative link to a blob
//                     .no_exist/COMMIT/FILE   empty: the commit has no such file
//
// Processes may share it. Only add_blob() fails if it cannot be written.
class Cache {
 public:
  using Writer = std::function<void(const File&)>;

  Cache(const Path& root, std::string_view model);

  const Path& folder() const { return folder_; }

  // The commit that a revision names; nothing unless some of its files are cached.
  std::optional<std::string> commit_of(const std::string& revision) const;
  void note_commit(const std::string& revision, const std::string& commit) const;

  std::optional<Path> file(const std::string& commit, const std::string& name) const;
  bool is_absent(const std::string& commit, const std::string& name) const;
  void note_absent(const std::string& commit, const std::string& name) const;

  // Does nothing if the blob is there, or arrives while waiting for another process.
  void add_blob(const std::string& etag, const Writer& write) const;
  // Returns the link, or the blob itself where no link can be made.
  Path link(const std::string& commit, const std::string& name, const std::string& etag) const;

 private:
  void save_alone(const Path& path, const std::string& lock, const std::function<bool()>& is_done,
                  const Writer& write) const;

  Path folder_;
  Path locks_;
};

}  // namespace xtrain::hub
