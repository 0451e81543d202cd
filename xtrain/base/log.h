#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>
#include <utility>

#include "xtrain/base/files.h"

namespace xtrain::log {

enum class Level : uint8_t {
  progress,  // Not shown on a terminal, where the progress bar says the same.
  info,
  warning,
  failure,  // For the file alone: the program prints the error as it exits.
};

// Writes a line to standard error, and to the log file if one is open.
void write(Level level, std::string_view line);

// For the output of an experiment that names no file for it. The library never writes to standard
// output: the text goes to the function that the program has set, or else to standard error.
void print(std::string_view text);
void set_printer(void (*printer)(std::string_view text));

bool on_terminal();
// Limits standard error to warnings; the log file still gets everything.
void show_only_warnings();
void show_nothing();

template <class... Values>
void info(fmt::format_string<Values...> text, Values&&... values) {
  write(Level::info, fmt::format(text, std::forward<Values>(values)...));
}

template <class... Values>
void warn(fmt::format_string<Values...> text, Values&&... values) {
  write(Level::warning, fmt::format(text, std::forward<Values>(values)...));
}

// While it lives, the log is also recorded, with times: in memory at first, so that a run which
// fails to start leaves an earlier run's log alone, and then in a file.
class Transcript {
 public:
  Transcript();
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript();

  void append_to(const Path& path);
};

}  // namespace xtrain::log
