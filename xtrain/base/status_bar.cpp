#include "xtrain/base/status_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <indicators/progress_bar.hpp>
#include <iostream>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr int kBarWidth = 16;
constexpr int kRoomForTitleAndBar = kBarWidth + 16;

size_t room_for_text() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return std::max(0, (known ? size.ws_col : 80) - kRoomForTitleAndBar);
}

}  // namespace

StatusBar::StatusBar(const std::string& title, std::string unit, int64_t total,
                     int64_t already_done)
    : unit_(std::move(unit)), total_(total), already_done_(already_done) {
  if (!log::on_terminal()) return;
  namespace option = indicators::option;
  // One more than the total: a full bar would end its line instead of being erased.
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::BarWidth{kBarWidth}, option::PrefixText{title + " "}, option::Stream{std::cerr},
      option::MaxProgress{total + 1});
}

StatusBar::~StatusBar() {
  if (bar_) std::cerr << "\r\033[K" << std::flush;
}

void StatusBar::show(int64_t done, std::string_view details) {
  if (!bar_ || since_drawn_.seconds() < 0.1) return;
  since_drawn_.lap();
  const std::string text = fmt::format("{}{}", details, describe(done));
  bar_->set_option(indicators::option::PostfixText{text.substr(0, room_for_text())});
  bar_->set_progress(std::min(done, total_));
}

std::string StatusBar::describe(int64_t done) const {
  const double rate = static_cast<double>(done - already_done_) / since_start_.seconds();
  const double left = rate > 0 ? static_cast<double>(total_ - done) / rate : 0;
  return fmt::format("{} left, {}/{} {}, {:.0f}/s", format_duration(left), done, total_, unit_,
                     rate);
}

}  // namespace xtrain
