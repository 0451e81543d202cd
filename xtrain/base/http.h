#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "xtrain/base/files.h"

namespace xtrain::http {

struct Request {
  std::string url{};    // https, http or file.
  std::string token{};  // A bearer token. A redirect to another host goes without it.
  int patience = 60;    // Seconds for which the server may be silent.
};

struct Response {
  int status = 0;
  // By lower-case name. Those of a redirect stay unless a later answer has the same name.
  std::map<std::string, std::string> headers{};
  // Why there was no complete answer, or a status of 400 and above. Empty if all went well.
  std::string failure{};

  // Empty if there is none.
  std::string header(const std::string& name) const;
};

// Gets the number of bytes received so far.
using Progress = std::function<void(int64_t)>;

// Both follow redirects, and throw Interrupted if a signal asks to stop.
Response head(const Request& request);
Response get(const Request& request, const File& out, const Progress& progress = {});

// Percent-encodes all but letters, digits and "-._~".
std::string escape(std::string_view text);

}  // namespace xtrain::http
