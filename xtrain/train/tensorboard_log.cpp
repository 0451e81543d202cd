#include "xtrain/train/tensorboard_log.h"

namespace xtrain {
namespace {

constexpr std::string_view kEventFileEnding = ".xtrain";

std::string event_file_name(int64_t number) {
  return fmt::format("events.out.tfevents.{:010}{}", number, kEventFileEnding);
}

}  // namespace

void TensorBoardLog::start(int64_t step) {
  const Path last = folder_ / event_file_name(number_.value_or(0));
  for (const Path& file : files_in(folder_)) {
    if (file > last && file.extension() == kEventFileEnding) std::filesystem::remove(file);
  }
  if (size_ && exists(last) && file_size(last) > *size_)
    File::open_for_writing(last, 0).truncate(*size_);
  const bool is_first = !number_;
  number_ = number_.value_or(0) + 1;
  file_.emplace(folder_ / event_file_name(*number_), step);
  if (is_first && !settings_.empty()) file_->add_settings(settings_);
}

void TensorBoardLog::add(std::string_view group, int64_t step, const Values& values) {
  for (const auto& [name, value] : values)
    file_.value().add_scalar(fmt::format("{}/{}", group, name), step, value);
}

void TensorBoardLog::add(int64_t step, const Checkpoint& checkpoint) {
  Values values;
  if (checkpoint.merit) values["deciding_score"] = *checkpoint.merit;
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
