#include "xtrain/base/http.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <exception>
#include <memory>

#include "xtrain/base/error.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"

namespace xtrain::http {
namespace {

const char* certificate_file() {
  for (const char* name : {"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"}) {
    const char* path = std::getenv(name);
    if (path != nullptr && *path != '\0') return path;
  }
  return nullptr;
}

class Transfer {
 public:
  // Without `out`, only the headers are asked for.
  Transfer(const File* out, Progress progress) : out_(out), progress_(std::move(progress)) {}

  Response run(const Request& request) {
    if (!curl_) throw Error("libcurl cannot start");
    std::array<char, CURL_ERROR_SIZE> cause{};
    set(CURLOPT_ERRORBUFFER, cause.data());
    describe(request);
    listen();
    const CURLcode outcome = curl_easy_perform(curl_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    response_.status = static_cast<int>(status);
    if (outcome != CURLE_OK) {
      response_.failure = cause[0] != '\0' ? cause.data() : curl_easy_strerror(outcome);
    }
    return response_;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  void describe(const Request& request) {
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_NOBODY, out_ == nullptr ? 1L : 0L);
    set(CURLOPT_USERAGENT, "xtrain");
    set(CURLOPT_PROTOCOLS_STR, "https,http,file");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_CONNECTTIMEOUT, std::min<long>(request.patience, 30));
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.patience));
    if (const char* path = certificate_file()) set(CURLOPT_CAINFO, path);
    if (!request.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
  }

  void listen() {
    const curl_write_callback on_header = [](char* bytes, size_t, size_t count, void* self) {
      const auto note = [&](Transfer& transfer) { transfer.note_header({bytes, count}); };
      return guarded(self, note) ? count : 0;
    };
    const curl_write_callback on_body = [](char* bytes, size_t, size_t count, void* self) {
      const auto write = [&](Transfer& transfer) { transfer.write({bytes, count}); };
      return guarded(self, write) ? count : 0;
    };
    const curl_xferinfo_callback on_tick = [](void* self, auto... /*counts*/) {
      return guarded(self, [](Transfer&) { stop_if_requested(); }) ? 0 : 1;
    };
    set(CURLOPT_HEADERFUNCTION, on_header);
    set(CURLOPT_WRITEFUNCTION, on_body);
    set(CURLOPT_XFERINFOFUNCTION, on_tick);
    set(CURLOPT_NOPROGRESS, 0L);
    for (const auto option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) {
      set(option, this);
    }
  }

  // An exception must not pass through curl's C frames.
  static bool guarded(void* self, const std::function<void(Transfer&)>& work) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      work(transfer);
      return true;
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return false;
    }
  }

  void note_header(std::string_view line) {
    const size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    std::string name(line.substr(0, colon));
    for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
    response_.headers[name] = trim(line.substr(colon + 1));
  }

  void write(std::string_view bytes) {
    if (out_ == nullptr) return;
    out_->write(bytes);
    received_ += std::ssize(bytes);
    if (progress_) progress_(received_);
  }

  std::unique_ptr<CURL, void (*)(CURL*)> curl_{curl_easy_init(), curl_easy_cleanup};
  const File* out_;
  Progress progress_;
  int64_t received_ = 0;
  Response response_;
  std::exception_ptr thrown_;
};

}  // namespace

std::string Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Response head(const Request& request) { return Transfer(nullptr, {}).run(request); }

Response get(const Request& request, const File& out, const Progress& progress) {
  return Transfer(&out, progress).run(request);
}

std::string escape(std::string_view text) {
  std::string escaped;
  for (const unsigned char byte : text) {
    const bool plain =
        std::isalnum(byte) != 0 || std::string_view("-._~").find(byte) != std::string_view::npos;
    escaped += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

}  // namespace xtrain::http
