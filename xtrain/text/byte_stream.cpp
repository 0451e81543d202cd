#include "xtrain/text/byte_stream.h"

#include <poll.h>
#include <zlib.h>

#include <array>
#include <new>
#include <string_view>
#include <utility>

#include "xtrain/base/error.h"

namespace xtrain {
namespace {

constexpr size_t kBlockBytes = size_t{1} << 16;

}  // namespace

ByteStream::ByteStream(File file) : file_(std::move(file)) {}

ByteStream::~ByteStream() {
  if (gzip_) inflateEnd(gzip_.get());
}

bool ByteStream::ready() const {
  pollfd request{.fd = file_.descriptor(), .events = POLLIN};
  return (gzip_ && gzip_->avail_in > 0) || poll(&request, 1, 0) > 0;
}

bool ByteStream::fill_block() {
  const size_t kept = block_.size();
  block_.resize(kept + kBlockBytes);
  block_.resize(kept + file_.read_some(block_.data() + kept, kBlockBytes));
  return block_.size() > kept;
}

void ByteStream::detect_compression() {
  started_ = true;
  if (fill_block() && block_ == "\x1f") fill_block();
  using std::string_view_literals::operator""sv;
  constexpr std::array kOthers{std::pair{"\xfd\x37zXZ"sv, "xz"}, std::pair{"BZh91AY&SY"sv, "bzip2"},
                               std::pair{"\x28\xb5\x2f\xfd"sv, "zstd"},
                               std::pair{"PK\x03\x04"sv, "zip"}};
  for (const auto& [magic, format] : kOthers) {
    if (block_.starts_with(magic)) {
      if (name().extension() == ".xlsx")
        throw InputError("{0} is a workbook; name one of its columns, as in {0}#1",
                         name().string());
      throw InputError("{} is a {} file; unpack it, or compress it with gzip", name().string(),
                       format);
    }
  }
  if (!block_.starts_with("\x1f\x8b")) return;
  gzip_ = std::make_unique<z_stream>();
  constexpr int kGzipHeader = 16;
  if (inflateInit2(gzip_.get(), MAX_WBITS + kGzipHeader) != Z_OK) throw std::bad_alloc();
  gzip_->next_in = reinterpret_cast<Bytef*>(block_.data());
  gzip_->avail_in = block_.size();
}

bool ByteStream::read_more(std::string& bytes) {
  if (!started_) detect_compression();
  if (gzip_) return inflate_more(bytes);
  if (block_.empty() && !fill_block()) return false;
  bytes += block_;
  block_.clear();
  return true;
}

bool ByteStream::inflate_more(std::string& bytes) {
  const size_t before = bytes.size();
  while (bytes.size() == before && damage_.empty()) {
    if (gzip_->avail_in == 0) {
      block_.clear();
      fill_block();
      gzip_->next_in = reinterpret_cast<Bytef*>(block_.data());
      gzip_->avail_in = block_.size();
    }
    const bool drained = gzip_->avail_in == 0;
    if (drained && !inside_member_) break;
    if (!inside_member_ && *gzip_->next_in == 0) {  // Tapes and some archivers pad with zeros.
      ++gzip_->next_in;
      --gzip_->avail_in;
      continue;
    }
    bytes.resize(before + kBlockBytes);
    gzip_->next_out = reinterpret_cast<Bytef*>(bytes.data() + before);
    gzip_->avail_out = kBlockBytes;
    const int status = inflate(gzip_.get(), Z_NO_FLUSH);
    bytes.resize(bytes.size() - gzip_->avail_out);
    inside_member_ = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(gzip_.get());  // `cat a.gz b.gz` is one file.
    } else if (status == Z_BUF_ERROR && drained) {
      damage_ = "the gzip file is cut off";
    } else if (status != Z_OK) {
      damage_ = fmt::format("the gzip file is damaged ({})",
                            gzip_->msg != nullptr ? gzip_->msg : "no detail");
    }
  }
  return bytes.size() > before;
}

}  // namespace xtrain
