#include "xtrain/text/line_source.h"

namespace xtrain {

LineSource::LineSource(File file)
    : name_(file.name()), reader_(std::make_unique<LineReader>(std::move(file))) {}

bool LineSource::next(std::string& line) {
  if (!ahead_.empty()) {
    line = std::move(ahead_.front());
    ahead_.pop_front();
  } else if (!in_memory_.empty()) {
    line = in_memory_.front();
    in_memory_ = in_memory_.subspan(1);
  } else if (!reader_ || !reader_->next(line)) {
    return false;
  }
  ++line_number_;
  return true;
}

void LineSource::put_back(std::string rest) {
  ahead_.push_front(std::move(rest));
  --line_number_;
}

const std::string* LineSource::peek(size_t ahead) {
  if (!reader_ && ahead >= ahead_.size()) {
    ahead -= ahead_.size();
    return ahead < in_memory_.size() ? &in_memory_[ahead] : nullptr;
  }
  for (std::string line; ahead_.size() <= ahead && reader_->next(line);) ahead_.push_back(line);
  return ahead < ahead_.size() ? &ahead_[ahead] : nullptr;
}

}  // namespace xtrain
