#include "xtrain/experiment/jobs/job_board.h"

#include <cstdio>
#include "xtrain/base/log.h"

namespace xtrain {

void JobBoard::erase() {
  if (drawn_ > 0) fmt::print(stderr, "\033[{}F\033[J", std::exchange(drawn_, 0));
}

void JobBoard::print(const std::string& name, std::string_view line) {
  erase();
  fmt::print(stderr, "{}: {}\n", name, line);
}

// Line wrapping is turned off, so that each job takes one row of the screen.
void JobBoard::draw() {
  erase();
  for (const auto& [name, line] : latest_)
    fmt::print(stderr, "\033[?7l{}: {}\033[?7h\n", name, line);
  drawn_ = latest_.size();
}

void JobBoard::show(const std::string& name, std::string_view line) {
  if (!log::on_terminal() || line.starts_with("warning: ") || line.starts_with("error: ")) {
    print(name, line);
  } else {
    latest_[name] = line;
  }
  draw();
}

void JobBoard::finish(const std::string& name, std::string_view line) {
  latest_.erase(name);
  print(name, line);
  draw();
}

}  // namespace xtrain
