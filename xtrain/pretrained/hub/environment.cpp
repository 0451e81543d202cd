#include "xtrain/pretrained/hub/environment.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::hub {
namespace {

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

bool is_switched_on(const char* name) {
  const std::string value = to_lower(variable(name).value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

Path home_folder() { return variable("HOME").value_or("."); }

Path path_variable(const char* name, const Path& otherwise) {
  const std::optional<std::string> value = variable(name);
  if (!value) return otherwise;
  return value->starts_with("~/") ? home_folder() / value->substr(2) : Path(*value);
}

int seconds_variable(const char* name, int otherwise) {
  const std::optional<std::string> value = variable(name);
  if (!value) return otherwise;
  const std::optional<double> seconds = parse_number<double>(trim(*value));
  if (!seconds || std::isnan(*seconds)) {
    throw InputError("{} must be a number of seconds, got '{}'", name, *value);
  }
  return static_cast<int>(std::clamp(*seconds, 1.0, 3600.0));
}

std::string access_token(const Path& file) {
  const char* name = variable("HF_TOKEN") ? "HF_TOKEN" : "HUGGING_FACE_HUB_TOKEN";
  std::optional<std::string> text = variable(name);
  const std::string origin = text ? name : file.string();
  try {
    if (!text) text = read_file(file);
  } catch (const InputError&) {  // A shared HF_HOME may hold a token that only its owner can read.
    return "";
  }
  const std::string_view token = trim(*text);
  if (std::ranges::any_of(token, [](unsigned char byte) { return byte <= ' '; })) {
    throw InputError("{} must hold one access token, but has several words or lines", origin);
  }
  return std::string(token);
}

}  // namespace

Environment Environment::read() {
  const Path caches = path_variable("XDG_CACHE_HOME", home_folder() / ".cache");
  const Path home = path_variable("HF_HOME", caches / "huggingface");
  Environment environment{
      .cache = path_variable("HF_HUB_CACHE", path_variable("HUGGINGFACE_HUB_CACHE", home / "hub")),
      .endpoint = variable("HF_ENDPOINT").value_or("https://huggingface.co"),
      .withholds_token = is_switched_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"),
      .lookup_seconds = seconds_variable("HF_HUB_ETAG_TIMEOUT", 10),
      .download_seconds = seconds_variable("HF_HUB_DOWNLOAD_TIMEOUT", 60),
      .progress_bars = !is_switched_on("HF_HUB_DISABLE_PROGRESS_BARS")};
  if (!environment.withholds_token) {
    environment.token = access_token(path_variable("HF_TOKEN_PATH", home / "token"));
  }
  while (environment.endpoint.ends_with('/')) environment.endpoint.pop_back();
  for (const char* name : {"TRANSFORMERS_OFFLINE", "HF_HUB_OFFLINE"}) {
    if (is_switched_on(name)) environment.offline_by = name;
  }
  return environment;
}

}  // namespace xtrain::hub
