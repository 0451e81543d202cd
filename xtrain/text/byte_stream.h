#pragma once

#include <memory>
#include <string>
#include <vector>

#include "xtrain/base/files.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's.

namespace xtrain {

// The bytes of a file, uncompressed if it is gzip, whatever its name.
class ByteStream {
 public:
  explicit ByteStream(File file);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  ~ByteStream();

  // Appends some bytes. False at the end, which `damage` explains if it came too early.
  bool read_more(std::string& bytes);
  const std::string& damage() const { return damage_; }

  // Whether read_more() would return without waiting for a writer.
  bool ready() const;
  const Path& name() const { return file_.name(); }

 private:
  bool fill_block();
  void detect_compression();
  bool inflate_more(std::string& bytes);

  File file_;
  std::string block_;
  bool started_ = false;
  std::unique_ptr<z_stream_s> gzip_;
  bool inside_member_ = false;
  std::string damage_;
};

}  // namespace xtrain
