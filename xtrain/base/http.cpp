#include "xtrain/base/http.h"

#include <curl/curl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>
#include <thread>

#include "xtrain/base/error.h"
#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/stopwatch.h"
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

bool is_transient(CURLcode outcome, int status) {
  if (outcome == CURLE_HTTP_RETURNED_ERROR) return status == 408 || status == 429 || status >= 500;
  constexpr std::array kOfTheNetwork{CURLE_COULDNT_RESOLVE_PROXY,
                                     CURLE_COULDNT_RESOLVE_HOST,
                                     CURLE_COULDNT_CONNECT,
                                     CURLE_OPERATION_TIMEDOUT,
                                     CURLE_SSL_CONNECT_ERROR,
                                     CURLE_GOT_NOTHING,
                                     CURLE_SEND_ERROR,
                                     CURLE_RECV_ERROR,
                                     CURLE_PARTIAL_FILE,
                                     CURLE_HTTP2,
                                     CURLE_HTTP2_STREAM};
  return std::ranges::find(kOfTheNetwork, outcome) != kOfTheNetwork.end();
}

// What has arrived of a file, over all tries.
struct Body {
  const File& out;
  const Progress& progress;
  std::optional<int64_t> size;
  int64_t received = 0;
  std::string etag{};

  void append(std::string_view bytes) {
    out.write(bytes);
    received += std::ssize(bytes);
    if (progress) progress(received);
  }

  void discard() {
    if (received == 0) return;
    out.truncate(0);
    lseek(out.descriptor(), 0, SEEK_SET);
    received = 0;
  }
};

// One attempt at a request.
class Transfer {
 public:
  // Without `body`, only the headers are asked for.
  Transfer(Body* body, Suffices suffices) : body_(body), suffices_(std::move(suffices)) {}

  Response run(const Request& request) {
    if (!curl_) throw Error("libcurl cannot start");
    std::array<char, CURL_ERROR_SIZE> cause{};
    set(CURLOPT_ERRORBUFFER, cause.data());
    describe(request);
    const bool resumes = body_ != nullptr && body_->received > 0;
    if (resumes) ask_for_rest();
    listen();
    const CURLcode outcome = curl_easy_perform(curl_.get());
    if (thrown_) std::rethrow_exception(thrown_);
    if (has_enough_) return response_;
    response_.status = status();
    if (outcome != CURLE_OK) {
      response_.failure = cause[0] != '\0' ? cause.data() : curl_easy_strerror(outcome);
      response_.is_transient = is_transient(outcome, response_.status);
    }
    if (has_other_part_ || (resumes && response_.status == 416)) {
      body_->discard();
      fail_for_now("the server did not send the part that was asked for");
    } else if (outcome == CURLE_OK && body_ != nullptr && body_->received < body_->size) {
      fail_for_now(fmt::format("only {} of {} bytes arrived", body_->received, *body_->size));
    }
    return response_;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(curl_.get(), option, value);
  }

  int status() const {
    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    return static_cast<int>(status);
  }

  void fail_for_now(std::string cause) {
    response_.failure = std::move(cause);
    response_.is_transient = true;
  }

  void ask_for_rest() {
    set(CURLOPT_RANGE, fmt::format("{}-", body_->received).c_str());
    // With If-Range, the server sends the whole file if it has changed. That needs a strong ETag.
    if (!body_->etag.starts_with('"')) return;
    headers_.reset(curl_slist_append(nullptr, ("If-Range: " + body_->etag).c_str()));
    set(CURLOPT_HTTPHEADER, headers_.get());
  }

  void describe(const Request& request) {
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_NOBODY, body_ == nullptr ? 1L : 0L);
    set(CURLOPT_USERAGENT, "xtrain");
    set(CURLOPT_PROTOCOLS_STR, "https,http,file");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_CONNECTTIMEOUT, std::min<long>(request.timeout_seconds, 30));
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, static_cast<long>(request.timeout_seconds));
    if (const char* path = certificate_file()) set(CURLOPT_CAINFO, path);
    if (!request.token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
  }

  void listen() {
    const curl_write_callback on_header = [](char* bytes, size_t, size_t count, void* self) {
      if (!trim({bytes, count}).empty()) return count;
      return guarded(self, &Transfer::end_headers) ? count : 0;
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
      return !transfer.has_enough_ && !transfer.has_other_part_;
    } catch (...) {
      transfer.thrown_ = std::current_exception();
      return false;
    }
  }

  // Merges the latest response's headers into those of the redirects before it.
  void note_headers() {
    for (const char* name : {"content-length", "location"}) response_.headers.erase(name);
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(curl_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      std::string name = header->name;
      for (char& letter : name) letter = std::tolower(static_cast<unsigned char>(letter));
      response_.headers[name] = header->value;
    }
  }

  void end_headers() {
    note_headers();
    response_.status = status();
    if (response_.status / 100 == 3) has_enough_ = suffices_ && suffices_(response_);
    if (response_.status / 100 != 2 || body_ == nullptr) return;
    if (response_.status != 206) {
      body_->discard();
      body_->etag = response_.header("etag");
      return;
    }
    const std::string range = response_.header("content-range");  // "bytes 100-199/200"
    has_other_part_ = !range.starts_with(fmt::format("bytes {}-", body_->received));
    if (!body_->size) body_->size = parse_number<int64_t>(range.substr(range.find('/') + 1));
  }

  void write(std::string_view bytes) {
    if (body_ != nullptr) body_->append(bytes);
  }

  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> curl_{curl_easy_init(), curl_easy_cleanup};
  Body* body_;
  Suffices suffices_;
  Response response_;
  // Each of these ends the transfer early.
  bool has_enough_ = false;
  bool has_other_part_ = false;
  std::exception_ptr thrown_;
};

void wait_before_trying(const Request& request, const Response& response, int failures) {
  constexpr int kLongestPause = 300;  // The hub counts requests in windows of five minutes.
  const std::optional<int> asked = parse_number<int>(response.header("retry-after"));
  const double seconds =
      asked ? std::clamp(*asked, 0, kLongestPause) : std::ldexp(request.pause, failures - 1);
  if (seconds > 1)
    log::info("{}: {}. Trying again in {} s", request.url, response.failure, seconds);
  for (const Stopwatch waited; waited.seconds() < seconds;) {
    stop_if_requested();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

Response keep_trying(const Request& request, Body* body, const Suffices& suffices) {
  int64_t furthest = 0;
  for (int failures = 0;;) {
    Response response = Transfer(body, suffices).run(request);
    if (!response.is_transient) return response;
    if (body != nullptr && body->received > furthest) {
      furthest = body->received;
      failures = 0;
      continue;
    }
    if (++failures >= request.tries) return response;
    wait_before_trying(request, response, failures);
  }
}

}  // namespace

std::string Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Response head(const Request& request, const Suffices& suffices) {
  return keep_trying(request, nullptr, suffices);
}

Response get(const Request& request, const File& out, const Progress& progress) {
  Body body{.out = out, .progress = progress, .size = request.size};
  return keep_trying(request, &body, {});
}

std::string escape(std::string_view text) {
  const std::string terminated(text);  // To curl, a length of 0 means "up to the NUL".
  const std::unique_ptr<char, void (*)(void*)> escaped(
      curl_easy_escape(nullptr, terminated.c_str(), terminated.size()), curl_free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

}  // namespace xtrain::http
