#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"

namespace xtrain::http {

struct Request {
  std::string url{};         // https, http or file.
  std::string token{};       // A bearer token. A redirect to another host goes without it.
  int timeout_seconds = 60;  // The timeout: seconds for which the server may be silent.
  // How many tries in a row may fail transiently without progress.
  int tries = 6;
  // Seconds before the second try. It doubles, and yields to the server's Retry-After.
  double pause = 0.5;
  // The body's expected size, if known. It reveals a truncated response that states no length.
  std::optional<int64_t> size{};
};

struct Response {
  int status = 0;
  // Headers by lower-case name. A redirect's headers are kept unless a later response overrides
  // them, except those that describe the redirect itself.
  std::map<std::string, std::string> headers{};
  // Why there was no complete answer, or a status of 400 and above. Empty if all went well.
  std::string failure{};
  // Whether the failure is transient: the network's or a busy server's, rather than the request's.
  bool is_transient = false;

  // Empty if there is none.
  std::string header(const std::string& name) const;
};

// Gets the number of bytes received so far.
using Progress = std::function<void(int64_t)>;

// Whether a redirect says all that is wanted, and so need not be followed.
using Suffices = std::function<bool(const Response& redirect)>;

// Both follow redirects, retry after a transient failure, and throw Interrupted if a signal asks to
// stop. get() needs an empty file, and a retry asks only for the part that has not yet arrived.
Response head(const Request& request, const Suffices& suffices = {});
Response get(const Request& request, const File& out, const Progress& progress = {});

// Percent-encodes all but letters, digits and "-._~".
std::string escape(std::string_view text);

}  // namespace xtrain::http
