#include "xtrain/hub/snapshot.h"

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

// The hub redirects to where a big file is stored, and describes the file under other names.
std::string linked_header(const http::Response& response, const std::string& linked,
                          const std::string& plain) {
  return response.header(response.headers.contains(linked) ? linked : plain);
}

// Empty unless it can be the name of a blob.
std::string etag_of(const http::Response& response) {
  std::string etag = replace_all(linked_header(response, "x-linked-etag", "etag"), "\"", "");
  if (etag.starts_with("W/")) etag.erase(0, 2);
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '-' || c == '_'; };
  return etag.size() <= 128 && std::ranges::all_of(etag, is_plain) ? etag : "";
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
  if (!environment_.offline_by.empty()) {
    why_offline_ = environment_.offline_by + " is set";
    if (cached) return *cached;
    throw InputError(
        "'{}' is no folder, and its revision '{}' is not in the cache at {}; it cannot be "
        "downloaded while {}",
        model_, revision, environment_.cache.string(), why_offline_);
  }
  if (cached == revision) return revision;

  const http::Response response =
      http::head(request(revision, "config.json", environment_.lookup_seconds));
  const std::string code = response.header("x-error-code");
  std::string commit = response.header("x-repo-commit");
  if (is_commit(commit) && (response.failure.empty() || code == "EntryNotFound")) {
    cache_.note_commit(revision, commit);
    return commit;
  }
  if (!cached || code == "RevisionNotFound") fail(response, revision, "config.json");
  why_offline_ = fmt::format("{} did not serve it ({})", environment_.endpoint,
                             response.failure.empty() ? "it named no commit" : response.failure);
  log::warn("Using the cached copy of {}, since {}", model_, why_offline_);
  return *cached;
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
  const auto size =
      parse_number<int64_t>(linked_header(*response, "x-linked-size", "content-length"));
  cache_.add_blob(etag, [&](const File& out) { download(name, etag, size.value_or(0), out); });
  return cache_.link(commit_, name, etag);
}

bool Snapshot::has(const std::string& name) const {
  return cache_.file(commit_, name) || look_up(name);
}

http::Request Snapshot::request(const std::string& revision, const std::string& name,
                                int patience) const {
  return {.url = fmt::format("{}/{}/resolve/{}/{}", environment_.endpoint, model_,
                             http::escape(revision), replace_all(http::escape(name), "%2F", "/")),
          .token = environment_.token,
          .patience = patience};
}

std::optional<http::Response> Snapshot::look_up(const std::string& name) const {
  if (!why_offline_.empty() || cache_.is_absent(commit_, name)) return std::nullopt;
  http::Response response = http::head(request(commit_, name, environment_.lookup_seconds));
  if (response.failure.empty()) return response;
  const std::string code = response.header("x-error-code");
  if (response.status != 404 || (!code.empty() && code != "EntryNotFound")) {
    fail(response, commit_, name);
  }
  // A bare 404 may come from a mirror that merely lacks the file, and the note is for ever.
  if (!code.empty()) cache_.note_absent(commit_, name);
  return std::nullopt;
}

void Snapshot::download(const std::string& name, const std::string& etag, int64_t size,
                        const File& out) const {
  std::optional<StatusBar> bar;
  if (size >= kBigDownload) {
    log::info("Downloading {} of {} ({} MB) to {}", name, model_, size / kMegabyte,
              cache_.folder().string());
    if (environment_.progress_bars) bar.emplace("Download", "MB", size / kMegabyte);
  }
  const http::Response response =
      http::get(request(commit_, name, environment_.download_seconds), out, [&](int64_t received) {
        if (bar) bar->show(received / kMegabyte);
      });
  if (!response.failure.empty()) fail(response, commit_, name);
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
  const std::string_view advice = environment_.token.empty()
                                      ? "set HF_TOKEN to an access token"
                                      : "check that your access token may read it";
  if (code == "RevisionNotFound") {
    throw InputError("{} has no revision '{}' at {}", model_, revision, hub);
  }
  if (code == "GatedRepo") {
    throw InputError("{} is gated: ask for access at {}/{}, and {}", model_, hub, model_, advice);
  }
  if (code == "RepoNotFound" || (response.status == 404 && commit_.empty())) {
    throw InputError("'{}' is neither a folder nor a model at {}. If it is private, {}", model_,
                     hub, advice);
  }
  if (response.status == 401 || response.status == 403) {
    throw InputError(
        "'{}' is no folder, and {} refuses its {} (status {}). If it is private or gated, {}",
        model_, hub, name, response.status, advice);
  }
  throw OutsideFailure("cannot download {} of {} from {}: {}", name, model_, hub,
                       response.failure.empty() ? "the answer names no commit" : response.failure);
}

}  // namespace xtrain::hub
