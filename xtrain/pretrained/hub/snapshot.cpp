#include "xtrain/pretrained/hub/snapshot.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "xtrain/base/log.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/status_bar.h"
#include "xtrain/base/strings.h"

namespace xtrain::hub {
namespace {

constexpr int64_t kMegabyte = 1'000'000;
constexpr int64_t kBigDownload = 5 * kMegabyte;
constexpr int kTriesBeforeCache = 3;

// Reads the header `linked`, or else `plain`. When the hub redirects to a big file's storage, it
// describes the file in x-linked-* headers.
std::string linked_header(const http::Response& response, const std::string& linked,
                          const std::string& plain) {
  return response.header(response.headers.contains(linked) ? linked : plain);
}

// The response's ETag; empty unless it is safe as a blob's file name.
std::string etag_of(const http::Response& response) {
  std::string etag = replace_all(linked_header(response, "x-linked-etag", "etag"), "\"", "");
  if (etag.starts_with("W/")) etag.erase(0, 2);
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_'; };
  return etag.size() <= 128 && std::ranges::all_of(etag, is_plain) ? etag : "";
}

// The file's size, if known. A length of 0 is ignored, since some mirrors answer every HEAD with
// it.
std::optional<int64_t> size_of(const http::Response& response) {
  if (response.status / 100 == 3 && !response.headers.contains("x-linked-size"))
    return std::nullopt;
  const auto size =
      parse_number<int64_t>(linked_header(response, "x-linked-size", "content-length"));
  return size > 0 ? size : std::nullopt;
}

// Appends the hub's x-error-message, which alone tells of a bad token or a disabled model.
std::string with_hubs_words(std::string text, const http::Response& response) {
  std::string words = response.header("x-error-message").substr(0, 500);
  std::erase_if(words, [](unsigned char byte) { return byte < ' '; });
  return words.empty() ? std::move(text) : fmt::format("{}. The hub says: {}", text, words);
}

std::string sha256_of_file(const Path& path) {
  const MappedFile file(path);
  std::array<unsigned char, 32> digest{};
  EVP_Digest(file.bytes().data(), file.bytes().size(), digest.data(), nullptr, EVP_sha256(),
             nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace

Snapshot::Snapshot(std::string model, const std::string& revision, Environment environment)
    : model_(std::move(model)),
      environment_(std::move(environment)),
      cache_(environment_.cache, model_) {
  commit_ = resolve(revision);
}

std::string Snapshot::resolve(const std::string& revision) {
  const std::optional<std::string> cached = cache_.commit_of(revision);
  has_cached_copy_ = cached.has_value();
  if (!environment_.offline_by.empty()) {
    why_offline_ = environment_.offline_by + " is set";
    if (cached) return *cached;
    throw InputError(
        "'{}' is no folder, and its revision '{}' is not in the cache at {}; it cannot be "
        "downloaded while {}",
        model_, revision, environment_.cache.string(), why_offline_);
  }
  if (cached == revision) return revision;

  const http::Response response = head(revision, "config.json");
  const std::string code = response.header("x-error-code");
  std::string commit = response.header("x-repo-commit");
  if (is_commit(commit) && (response.failure.empty() || code == "EntryNotFound")) {
    cache_.note_commit(revision, commit);
    return commit;
  }
  if (!cached || code == "RevisionNotFound") fail(response, revision, "config.json");
  fall_back_on_cache(response);
  return *cached;
}

void Snapshot::fall_back_on_cache(const http::Response& response) const {
  why_offline_ = fmt::format(
      "{} did not serve it ({})", environment_.endpoint,
      with_hubs_words(response.failure.empty() ? "it named no commit" : response.failure,
                      response));
  log::warn("Using the cached copy of {}, since {}", model_, why_offline_);
}

std::optional<Path> Snapshot::find(const std::string& name) const {
  if (std::optional<Path> path = cache_.file(commit_, name)) return path;
  const std::optional<http::Response> response = look_up(name);
  if (!response) return std::nullopt;
  const std::string etag = etag_of(*response);
  if (etag.empty()) {
    throw OutsideFailure("{} sent no usable ETag for {} of {}", environment_.endpoint, name,
                         model_);
  }
  cache_.add_blob(etag, [&](const File& out) { download(name, etag, size_of(*response), out); });
  return cache_.link(commit_, name, etag);
}

bool Snapshot::has(const std::string& name) const {
  return cache_.file(commit_, name) || look_up(name);
}

bool Snapshot::is_out_of_reach(const std::string& name) const {
  return !why_offline_.empty() && !cache_.file(commit_, name) && !cache_.is_absent(commit_, name);
}

http::Request Snapshot::request(const std::string& revision, const std::string& name,
                                int timeout_seconds) const {
  return {.url = fmt::format("{}/{}/resolve/{}/{}", environment_.endpoint, model_,
                             http::escape(revision), replace_all(http::escape(name), "%2F", "/")),
          .token = environment_.token,
          .timeout_seconds = timeout_seconds};
}

http::Response Snapshot::head(const std::string& revision, const std::string& name) const {
  http::Request wish = request(revision, name, environment_.lookup_seconds);
  if (has_cached_copy_) wish.tries = kTriesBeforeCache;
  // Stop at a redirect to a storage host, whose address may be signed for GET alone. Follow mirrors
  // that only forward.
  return http::head(wish, [&](const http::Response& redirect) {
    const std::string target = redirect.header("location");
    const bool leaves_hub = target.find("//") <= std::string_view("https:").size() &&
                            !target.starts_with(environment_.endpoint + "/");
    return leaves_hub && !etag_of(redirect).empty() &&
           (revision == commit_ || redirect.headers.contains("x-repo-commit"));
  });
}

std::optional<http::Response> Snapshot::look_up(const std::string& name) const {
  if (!why_offline_.empty() || cache_.is_absent(commit_, name)) return std::nullopt;
  http::Response response = head(commit_, name);
  if (response.failure.empty()) return response;
  if (response.is_transient && has_cached_copy_) {
    fall_back_on_cache(response);
    return std::nullopt;
  }
  const std::string code = response.header("x-error-code");
  if (response.status != 404 || (!code.empty() && code != "EntryNotFound")) {
    fail(response, commit_, name);
  }
  // Record absence only if the hub gave an error code: the record is permanent, and a bare 404 may
  // come from a mirror that merely lacks the file.
  if (!code.empty()) cache_.note_absent(commit_, name);
  return std::nullopt;
}

void Snapshot::download(const std::string& name, const std::string& etag,
                        std::optional<int64_t> size, const File& out) const {
  std::optional<StatusBar> bar;
  if (const int64_t bytes = size.value_or(0); bytes >= kBigDownload) {
    log::info("Downloading {} of {} ({} MB) to {}", name, model_, bytes / kMegabyte,
              cache_.folder().string());
    if (environment_.progress_bars) bar.emplace("Download", "MB", bytes / kMegabyte);
  }
  http::Request wish = request(commit_, name, environment_.download_seconds);
  wish.size = size;
  const http::Response response = http::get(wish, out, [&](int64_t received) {
    if (bar) bar->show(received / kMegabyte);
  });
  if (!response.failure.empty()) fail(response, commit_, name);
  if (size && std::cmp_not_equal(*size, out.size())) {
    throw OutsideFailure("{} of {} arrived damaged: it should have {} bytes, but has {}", name,
                         model_, *size, out.size());
  }
  if (!is_sha256(etag)) return;
  if (const std::string found = sha256_of_file(out.name()); found != etag) {
    throw OutsideFailure("{} of {} arrived damaged: its SHA-256 should be {}, but is {}", name,
                         model_, etag, found);
  }
}

void Snapshot::fail(const http::Response& response, const std::string& revision,
                    const std::string& name) const {
  const std::string& hub = environment_.endpoint;
  const std::string code = response.header("x-error-code");
  std::string_view advice = "check that your access token may read it";
  if (environment_.token.empty()) advice = "set HF_TOKEN to an access token";
  if (environment_.withholds_token) advice = "unset HF_HUB_DISABLE_IMPLICIT_TOKEN to send a token";
  std::string refusal;
  if (code == "RevisionNotFound") {
    refusal = fmt::format("{} has no revision '{}' at {}", model_, revision, hub);
  } else if (code == "GatedRepo") {
    refusal =
        fmt::format("{} is gated: ask for access at {}/{}, and {}", model_, hub, model_, advice);
  } else if (code == "RepoNotFound" || (response.status == 404 && commit_.empty())) {
    refusal = fmt::format("'{}' is neither a folder nor a model at {}. If it is private, {}",
                          model_, hub, advice);
  } else if (response.status == 401 || response.status == 403) {
    refusal = fmt::format(
        "'{}' is no folder, and {} refuses its {} (status {}). If it is private or gated, {}",
        model_, hub, name, response.status, advice);
  }
  if (!refusal.empty()) throw InputError("{}", with_hubs_words(refusal, response));
  throw OutsideFailure(
      "cannot download {} of {} from {}: {}", name, model_, hub,
      with_hubs_words(response.failure.empty() ? "the answer names no commit" : response.failure,
                      response));
}

}  // namespace xtrain::hub
