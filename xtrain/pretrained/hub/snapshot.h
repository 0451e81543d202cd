#pragma once

#include <optional>
#include <string>

#include "xtrain/base/http.h"
#include "xtrain/pretrained/hub/cache.h"
#include "xtrain/pretrained/hub/environment.h"

namespace xtrain::hub {

// One commit of a model on the hub. Its files come from the cache, or go there first.
class Snapshot {
 public:
  Snapshot(std::string model, const std::string& revision, Environment environment);

  std::optional<Path> find(const std::string& name) const;
  bool has(const std::string& name) const;
  // Whether the file is neither in the cache nor known to be absent, and the hub is not asked.
  bool is_out_of_reach(const std::string& name) const;

  // Why the hub is not asked for files. Empty if it is.
  const std::string& why_offline() const { return why_offline_; }

 private:
  std::string resolve(const std::string& revision);
  http::Request request(const std::string& revision, const std::string& name,
                        int timeout_seconds) const;
  http::Response head(const std::string& revision, const std::string& name) const;
  void fall_back_on_cache(const http::Response& response) const;
  // Asks the hub about a file. Nothing if there is no such file, as far as can be known.
  std::optional<http::Response> look_up(const std::string& name) const;
  void download(const std::string& name, const std::string& etag, std::optional<int64_t> size,
                const File& out) const;
  [[noreturn]] void fail(const http::Response& response, const std::string& revision,
                         const std::string& name) const;

  std::string model_;
  Environment environment_;
  Cache cache_;
  bool has_cached_copy_ = false;  // Whether the cache already held the model at construction.
  mutable std::string why_offline_;
  std::string commit_;
};

}  // namespace xtrain::hub
