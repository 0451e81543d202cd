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
  std::string url{};    // https, http or file.
  std::string token{};  // A bearer token. A redirect to another host goes without it.
  int patience = 60;    // Seconds for which the server may be silent.
  // In a row without progress, after failures that may pass.
  int tries = 6;
  // Seconds before the second try. It doubles, and yields to the server's Retry-After.
  double pause = 0.5;
  // Of the body, if it is known. An answer that states no length can be cut without a sign.
  std::optional<int64_t> size{};
};

struct Response {
  int status = 0;
  // By lower-case name. Those of a redirect stay unless a later answer has the same name, but
  // for those that describe the redirect itself.
  std::map<std::string, std::string> headers{};
  // Why there was no complete answer, or a status of 400 and above. Empty if all went well.
  std::string failure{};
  // Whether the fault is the network's or a busy server's, rather than the request's.
  bool may_pass = false;

  // Empty if there is none.
  std::string header(const std::string& name) const;
};

// Gets the number of bytes received so far.
using Progress = std::function<void(int64_t)>;

// Whether a redirect says all that is wanted, and so need not be followed.
using Suffices = std::function<bool(const Response& redirect)>;

// Both follow redirects, try again after a failure that may pass, and throw Interrupted if a signal
// asks to stop. get() needs an empty file, and asks only for the part that has not yet arrived.
Response head(const Request& request, const Suffices& suffices = {});
Response get(const Request& request, const File& out, const Progress& progress = {});

// Percent-encodes all but letters, digits and "-._~".
std::string escape(std::string_view text);

}  // namespace xtrain::http
