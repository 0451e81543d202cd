#include "xtrain/train/tensorboard_log.h"

#include <algorithm>
#include <ctime>

namespace xtrain {
namespace {

constexpr std::string_view kEventFileEnding = ".xtrain";
constexpr std::string_view kEventFileStart = "events.out.tfevents.";

std::string event_file_name(int64_t number) {
  return fmt::format("{}{:010}{}", kEventFileStart, number, kEventFileEnding);
}

// Nothing for a file that xtrain did not name.
std::optional<int64_t> number_of_event_file(const Path& file) {
  const std::string stem = file.stem();
  if (file.extension() != kEventFileEnding || !stem.starts_with(kEventFileStart)) {
    return std::nullopt;
  }
  return parse_number<int64_t>(std::string_view(stem).substr(kEventFileStart.size()));
}

}  // namespace

void TensorBoardLog::start(int64_t step) {
  // A running TensorBoard reads files in the order of their names, and never reopens a name. So
  // the number is the time, as in its own files, and is above all that have been used.
  int64_t next = std::max<int64_t>(std::time(nullptr), number_ + 1);
  for (const Path& file : files_in(folder_)) {
    const std::optional<int64_t> number = number_of_event_file(file);
    if (number <= number_) continue;
    next = std::max(next, number.value_or(0) + 1);
    std::filesystem::remove(file);
  }
  const Path last = folder_ / event_file_name(number_);
  if (exists(last) && file_size(last) > size_) File::open_for_writing(last, 0).truncate(size_);
  const bool is_first = number_ == 0;
  number_ = next;
  file_.emplace(folder_ / event_file_name(number_), step);
  if (is_first && !settings_.empty()) file_->add_settings(settings_);
}

void TensorBoardLog::add(std::string_view group, int64_t step, const Values& values) {
  for (const auto& [name, value] : values)
    file_.value().add_scalar(fmt::format("{}/{}", group, name), step, value);
}

void TensorBoardLog::add(int64_t step, const Checkpoint& checkpoint) {
  Values values;
  if (checkpoint.dev_score) values["deciding_score"] = *checkpoint.dev_score;
  for (const Score& score : checkpoint.scores) {
    const std::string name = score.desc.empty() ? score.metric : score.metric + "/" + score.desc;
    for (int copy = 1;
         !values.emplace(copy == 1 ? name : fmt::format("{}/{}", name, copy), score.value).second;)
      ++copy;
  }
  add("dev", step, values);
  if (!checkpoint.samples.empty()) file_.value().add_text("dev/samples", step, checkpoint.samples);
}

void TensorBoardLog::exchange(const State& state) {
  if (file_) size_ = file_->size();
  state.field("number", number_);
  state.field("size", size_);
}

}  // namespace xtrain
