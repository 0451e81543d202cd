#include "xtrain/preproc/download.h"

#include <curl/curl.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <exception>

#include <algorithm>
#include "xtrain/base/log.h"
#include "xtrain/text/byte_stream.h"

namespace xtrain {
namespace {

void fetch(const std::string& url, const File& out) {
  struct Sink {
    const File& file;
    std::exception_ptr failure;
  } sink{out};
  const curl_write_callback write = [](char* bytes, size_t, size_t count, void* opaque) -> size_t {
    auto& to = *static_cast<Sink*>(opaque);
    try {
      to.file.write({bytes, count});
      return count;
    } catch (...) {  // It must not pass through curl's C frames.
      to.failure = std::current_exception();
      return 0;
    }
  };
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  std::array<char, CURL_ERROR_SIZE> cause{};
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "https,http,file");
  curl_easy_setopt(curl.get(), CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_CONNECTTIMEOUT, 30L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_LOW_SPEED_TIME, 60L);
  curl_easy_setopt(curl.get(), CURLOPT_ERRORBUFFER, cause.data());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, write);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &sink);
  const CURLcode status = curl_easy_perform(curl.get());
  if (sink.failure) std::rethrow_exception(sink.failure);
  if (status != CURLE_OK) {
    throw Error(
        "cannot download {}: {}. If you have the file, put it in {}, or name its folder (in a "
        "recipe, with -D DATA=folder)",
        url, cause.data(), out.name().parent_path().string());
  }
}

std::string sha256_of_content(const Path& path) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr);
  ByteStream stream(File::open_for_reading(path));
  for (std::string bytes; stream.read_more(bytes); bytes.clear()) {
    EVP_DigestUpdate(hash.get(), bytes.data(), bytes.size());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr);
  return stream.damage().empty() ? fmt::format("{:02x}", fmt::join(digest, "")) : stream.damage();
}

}  // namespace

void Download::Args::check(Problems& problems) const {
  for (const auto& [name, sum] : files) {
    if (sum.size() != 64 || sum.find_first_not_of("0123456789abcdef") != std::string::npos) {
      problems.error("files",
                     fmt::format("the SHA-256 of {} must be 64 lower-case hex digits", name));
    }
    if (Path(name).has_parent_path()) {
      problems.error("files", fmt::format("'{}' must be a plain file name", name));
    }
  }
}

void Download::run(bool overwrite) const {
  for (const auto& [name, expected] : args_.files) {
    const Path path = args_.folder.path / name;
    const bool wanted =
        args_.only_for.empty() || std::ranges::any_of(args_.only_for, [&](const Path& other) {
          return normal_form(other) == normal_form(path);
        });
    if (!wanted || (!overwrite && exists(or_gzipped(path)))) continue;
    const std::string url = args_.url + (args_.url.ends_with('/') ? "" : "/") + name;
    log::info("Downloading {}", url);
    save_file(path, [&](const File& out) {
      fetch(url, out);
      if (const std::string found = sha256_of_content(out.name()); found != expected) {
        throw Error("{} is not the expected file: its SHA-256 should be {}, but got: {}", url,
                    expected, found);
      }
    });
  }
}

}  // namespace xtrain
