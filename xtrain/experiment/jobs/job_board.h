#pragma once

#include <map>
#include <string>
#include <string_view>

namespace xtrain {

// Shows the output of parallel jobs, each line prefixed with its run's name. A terminal shows only
// each job's latest line, but keeps warnings, errors and how a run ended.
class JobBoard {
 public:
  JobBoard() = default;
  JobBoard(const JobBoard&) = delete;
  JobBoard& operator=(const JobBoard&) = delete;
  ~JobBoard() { erase(); }

  void show(const std::string& name, std::string_view line);
  void finish(const std::string& name, std::string_view line);

 private:
  void erase();
  void print(const std::string& name, std::string_view line);
  void draw();

  std::map<std::string, std::string> latest_;
  size_t drawn_ = 0;
};

}  // namespace xtrain
