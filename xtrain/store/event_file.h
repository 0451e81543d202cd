#pragma once

#include <map>
#include <string>
#include "xtrain/base/files.h"

namespace xtrain {

// Appends to a file of TensorBoard events: protocol buffers in TFRecord frames.
class EventFile {
 public:
  // Opens the file at `step`, which makes TensorBoard discard any later steps that it has seen.
  EventFile(const Path& path, int64_t step);

  void add_scalar(std::string_view tag, int64_t step, double value);
  // The text is shown verbatim, not as Markdown.
  void add_text(std::string_view tag, int64_t step, std::string_view text);
  // For the table of hyperparameters.
  void add_settings(const std::map<std::string, std::string>& settings);

  size_t size() const { return size_; }
  void sync() const { file_.sync(); }

 private:
  void add_event(int64_t step, const std::string& content);

  File file_;
  size_t size_ = 0;
};

uint32_t crc32c(std::string_view bytes);

}  // namespace xtrain
