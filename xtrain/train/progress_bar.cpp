#include "xtrain/train/progress_bar.h"

#include "xtrain/base/log.h"

namespace xtrain {
namespace {

std::string format_statistic(BarStatistic statistic, const Progress& progress,
                             const UpdateStats& update) {
  const auto tokens = static_cast<double>(update.batches.trg_tokens);
  switch (statistic) {
    case BarStatistic::loss:
      return fmt::format("loss {:.3f}", update.batches.loss / tokens);
    case BarStatistic::lr:
      return fmt::format("lr {:.3g}", progress.rate);
    case BarStatistic::step:
      return fmt::format("step {}", progress.step);
    case BarStatistic::gradient_norm:
      return fmt::format("norm {:.3g}", update.gradient_norm);
    case BarStatistic::trg_tokens_per_s:
      return fmt::format("{:.0f} tokens/s", tokens / update.seconds);
  }
  return "";
}

int64_t tenths_done(const Progress& progress) {
  return 10 * progress.sentences / progress.epoch_size;
}

}  // namespace

void ProgressBar::epoch_started(const Progress& progress, bool /*resumed*/) {
  bar_ = std::make_unique<StatusBar>(fmt::format("Epoch {}", progress.epoch),
                                     std::string(progress.unit), progress.epoch_size,
                                     progress.sentences);
  tenths_shown_ = tenths_done(progress);
}

void ProgressBar::updated(const Progress& progress, const UpdateStats& update) {
  if (!bar_) return;
  std::string details;
  for (const BarStatistic statistic : args_.stats) {
    details += format_statistic(statistic, progress, update) + ", ";
  }
  for (const auto& [name, value] : update.batches.tallies.values())
    details += fmt::format("{} {:.3f}, ", name, value);
  bar_->show(progress.sentences, details);
  if (log::on_terminal() || tenths_done(progress) == tenths_shown_) return;
  tenths_shown_ = tenths_done(progress);
  log::info("Epoch {}, {}%: {}{}", progress.epoch, 10 * tenths_shown_, details,
            bar_->describe(progress.sentences));
}

}  // namespace xtrain
