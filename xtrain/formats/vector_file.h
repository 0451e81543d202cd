#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "xtrain/base/files.h"

namespace xtrain {

class VectorEntries;

// Word vectors as they are published, gzipped or not: as text with a `count width` header
// (fastText, word2vec) or without one (GloVe), or in word2vec's binary format. Every fault is an
// InputError that names the file and the place.
class VectorFile {
 public:
  // Vectors of another width are refused.
  VectorFile(const Path& path, int64_t width);
  VectorFile(const VectorFile&) = delete;
  VectorFile& operator=(const VectorFile&) = delete;
  ~VectorFile();

  // Moves to the next word. Returns false at the end, once the file has proved to be complete. It
  // skips words that no text can hold, such as those that word2vec cut inside a character.
  bool next();

  // The current word, in NFC. It may hold spaces.
  const std::string& word() const { return word_; }
  void read_values(std::span<float> values) const;

 private:
  void check_whole() const;

  Path path_;
  std::unique_ptr<VectorEntries> entries_;
  std::string word_;
  int64_t count_ = 0;
  // Counts of the non-ASCII words that are, and are not, valid UTF-8.
  int64_t in_utf8_ = 0;
  int64_t not_in_utf8_ = 0;
};

}  // namespace xtrain
