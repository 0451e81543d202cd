#include "xtrain/preproc/download.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "xtrain/base/checksum.h"
#include "xtrain/base/http.h"
#include "xtrain/base/log.h"
#include "xtrain/base/output_note.h"
#include "xtrain/text/byte_stream.h"

namespace xtrain {
namespace {

// Returns whether the server said how long the file is.
bool fetch(const std::string& url, const File& out) {
  const http::Response response = http::get({url}, out);
  if (!response.failure.empty()) {
    throw Error(
        "cannot download {}: {}. If you have the file, put it in {}, or name its folder (in a "
        "recipe, with -D DATA=folder)",
        url, response.failure, out.name().parent_path().string());
  }
  return response.headers.contains("content-length");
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

void fetch_checked(const std::string& url, const std::string& expected, const File& out) {
  constexpr int kTriesWithoutLength = 6;
  for (int tries = 1;; ++tries) {
    // Opened anew, so that each try starts from an empty file.
    const bool is_whole = fetch(url, File::open_for_writing(out.name(), O_TRUNC));
    const std::string found = sha256_of_content(out.name());
    if (found == expected) return;
    // Without a stated length, a wrong checksum may mean a cut connection, so try again.
    if (!is_whole && tries < kTriesWithoutLength) continue;
    throw Error("{} is not the expected file: its SHA-256 should be {}, but got: {}", url, expected,
                found);
  }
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

std::vector<Path> Download::files_of(const Path& output) const {
  std::vector<Path> wanted;
  for (const auto& [name, sum] : args_.files) {
    const Path path = output / name;
    const auto names_it = [&](const Path& other) {
      return normal_form(other) == normal_form(path);
    };
    if (args_.only_for.empty() || std::ranges::any_of(args_.only_for, names_it))
      wanted.push_back(path);
  }
  return wanted;
}

void Download::run(bool overwrite) const {
  for (const Path& path : files_of(args_.folder.path)) {
    const std::string name = path.filename();
    const std::string& expected = args_.files.at(name);
    // The user's own copy is used as it is; one that was fetched under another checksum is not.
    const std::optional<OutputNote> note = OutputNote::read(path);
    const bool is_stale = note && !note->recipe.empty() && note->recipe != expected &&
                          exists(path) && note->describes(path);
    if (!overwrite && !is_stale && exists(file_behind(path))) continue;
    const std::string url = args_.url + (args_.url.ends_with('/') ? "" : "/") + name;
    log::info("Downloading {}", url);
    save_file(path, [&](const File& out) { fetch_checked(url, expected, out); });
    OutputNote{.checksums = {checksum_of_file(path)}, .recipe = expected}.save(path);
  }
}

}  // namespace xtrain
