#include "xtrain/text/line_writer.h"

#include <zlib.h>

#include <new>
#include <optional>
#include <string>

#include "xtrain/base/outputs.h"
#include "xtrain/base/signals.h"

namespace xtrain {
namespace {

constexpr size_t kWrittenBlockBytes = size_t{1} << 16;

class GzipWriter {
 public:
  explicit GzipWriter(const File& file) : file_(file) {
    // Adding 16 to the window's bits asks for a gzip header.
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;
  ~GzipWriter() { deflateEnd(&stream_); }

  void write(std::string_view bytes, bool last) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = bytes.size();
    std::string packed(kWrittenBlockBytes, '\0');
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed.data());
      stream_.avail_out = packed.size();
      deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
      file_.write({packed.data(), packed.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

 private:
  const File& file_;
  z_stream stream_{};
};

void write_text(const Path& path, const File& file,
                const std::function<void(const TextSink&)>& produce) {
  if (path.extension() != ".gz") return produce([&](std::string_view text) { file.write(text); });
  GzipWriter gzip(file);
  produce([&](std::string_view text) {
    for (size_t at = 0; at < text.size(); at += kWrittenBlockBytes) {
      gzip.write(text.substr(at, kWrittenBlockBytes), false);
    }
  });
  gzip.write("", true);
}

}  // namespace

void save_lines(const Path& path, const std::function<void(const LineSink&)>& produce) {
  save_file(path, [&](const File& file) {
    write_text(path, file, [&](const TextSink& write) {
      std::string block;
      const auto flush = [&] {
        stop_if_requested();
        write(block);
        block.clear();
      };
      produce([&](std::string_view line) {
        block.append(line) += '\n';
        if (block.size() >= kWrittenBlockBytes) flush();
      });
      flush();
    });
  });
}

void save_output(const Path& path, const std::function<void(const TextSink&)>& produce) {
  replace_output(path, [&](const File& file) { write_text(path, file, produce); });
}

void save_output(const Path& path, std::string_view text) {
  save_output(path, [&](const TextSink& write) { write(text); });
}

}  // namespace xtrain
