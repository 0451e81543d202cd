#include "apps/xtrain/server/access.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "xtrain/text/unicode.h"

namespace xtrain::server {
namespace {

bool is_address(const std::string& host) {
  in6_addr address{};
  return inet_pton(AF_INET, host.c_str(), &address) == 1 ||
         inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

std::string name_of_machine() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return to_lower(name.data());
}

bool is_listed(const std::string& value, std::span<const std::string> allowed) {
  return std::ranges::any_of(
      allowed, [&](const std::string& own) { return own == "*" || to_lower(own) == value; });
}

}  // namespace

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (host.starts_with("127.") && is_address(host));
}

bool is_own_host(std::string_view header, const Settings& settings) {
  const std::string host = to_lower(header.starts_with('[') ? header.substr(1, header.find(']') - 1)
                                                            : header.substr(0, header.find(':')));
  if (is_loopback(host) || is_listed(host, settings.allowed_hosts)) return true;
  return !is_loopback(settings.host) &&
         (is_address(host) || host == to_lower(settings.host) || host == name_of_machine());
}

bool is_allowed_origin(const std::string& origin, const std::string& host,
                       const Settings& settings) {
  return origin == "http://" + host || origin == "https://" + host ||
         is_listed(to_lower(origin), settings.allowed_origins);
}

bool is_same_key(std::string_view given, std::string_view key) {
  return given.size() == key.size() && CRYPTO_memcmp(given.data(), key.data(), key.size()) == 0;
}

}  // namespace xtrain::server
