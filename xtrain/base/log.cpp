#include "xtrain/base/log.h"

#include <fcntl.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/ostream_sink.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <memory>
#include <mutex>
#include <sstream>

namespace xtrain::log {
namespace {

std::mutex log_mutex;
std::atomic<void (*)(std::string_view)> chosen_printer = nullptr;
Level least_shown = Level::progress;
std::ostringstream early_lines;
std::unique_ptr<spdlog::logger> file_logger;

void write_down_in(spdlog::sink_ptr sink) {
  file_logger = std::make_unique<spdlog::logger>("run", std::move(sink));
  file_logger->set_pattern("%Y-%m-%d %H:%M:%S  %v");
  file_logger->flush_on(spdlog::level::info);
}

}  // namespace

void print(std::string_view text) {
  const auto printer = chosen_printer.load();
  printer != nullptr ? printer(text) : fmt::print(stderr, "{}", text);
}

void set_printer(void (*printer)(std::string_view)) { chosen_printer = printer; }

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

void show_only_warnings() { least_shown = Level::warning; }

void show_nothing() { least_shown = Level::failure; }

void write(Level level, std::string_view line) {
  const std::string_view prefix = level == Level::warning   ? "warning: "
                                  : level == Level::failure ? "error: "
                                                            : "";
  const std::scoped_lock lock(log_mutex);
  if (file_logger) file_logger->info("{}{}", prefix, line);
  if (level < least_shown || level == Level::failure ||
      (level == Level::progress && on_terminal())) {
    return;
  }
  const std::string_view erase_bar = on_terminal() ? "\r\033[K" : "";
  const std::string text = fmt::format("{}{}{}\n", erase_bar, prefix, line);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

Transcript::Transcript() {
  const std::scoped_lock lock(log_mutex);
  early_lines.str("");
  write_down_in(std::make_shared<spdlog::sinks::ostream_sink_st>(early_lines));
}

void Transcript::append_to(const Path& path) {
  const std::scoped_lock lock(log_mutex);
  File::open_for_writing(path, O_APPEND).write(early_lines.str());
  write_down_in(std::make_shared<spdlog::sinks::basic_file_sink_st>(path.string()));
}

Transcript::~Transcript() {
  const std::scoped_lock lock(log_mutex);
  file_logger.reset();
}

}  // namespace xtrain::log
