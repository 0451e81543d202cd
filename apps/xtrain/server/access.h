#pragma once

#include <string>

#include "apps/xtrain/server/settings.h"

// Who may use the server. Any web page can make a browser send requests to this machine, so the
// headers that a browser sets are checked too.
namespace xtrain::server {

bool is_loopback(const std::string& host);

// Whether a `Host` header names this server. A name that a stranger's DNS points here does not.
bool is_own_host(std::string_view header, const Settings& settings);
// Whether an `Origin` header is that of the server's own page, or one that is allowed.
bool is_allowed_origin(const std::string& origin, const std::string& host,
                       const Settings& settings);
// It takes the same time wherever the keys differ.
bool is_same_key(std::string_view given, std::string_view key);

}  // namespace xtrain::server
