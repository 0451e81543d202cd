#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "xtrain/base/stopwatch.h"

namespace indicators {
class ProgressBar;
}

namespace xtrain {

// A one-line bar with rate and time left. Off a terminal it draws nothing.
class StatusBar {
 public:
  StatusBar(const std::string& title, std::string unit, int64_t total, int64_t already_done = 0);
  StatusBar(const StatusBar&) = delete;
  StatusBar& operator=(const StatusBar&) = delete;
  ~StatusBar();

  void show(int64_t done, std::string_view details = "");

  // "0:02:26 left, 1200/29000 sentences, 190/s"
  std::string describe(int64_t done) const;

 private:
  std::unique_ptr<indicators::ProgressBar> bar_;
  std::string unit_;
  int64_t total_;
  int64_t already_done_;
  Stopwatch since_start_;
  Stopwatch since_drawn_;
};

}  // namespace xtrain
