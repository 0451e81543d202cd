#pragma once

#include <functional>
#include <vector>

#include "xtrain/base/files.h"

// The rule for every file that a user names as an output:
//
//   - An input is never replaced.
//   - Another run's file, a file that xtrain did not write, and one that was changed since, are
//     replaced only when the user asks for it.
//   - An empty file, a device and a pipe hold nothing to lose.
//
// An OutputNote beside each output says who wrote it.
namespace xtrain {

// While it lives, names the command or run that is writing outputs. A process has one at a time.
class OutputScope {
 public:
  struct Writer {
    std::vector<Path> inputs{};  // Files, or folders of them.
    bool overwrite = false;
    Path run{};  // Its model_file; none for a command such as `predict`.
    bool resumes = false;
    // Files, or folders of them, that the run named as outputs when it last started.
    std::vector<Path> earlier_outputs{};
    bool left_no_notes = false;  // The earlier outputs count as the run's even without a note.
  };

  explicit OutputScope(Writer writer);
  OutputScope(const OutputScope&) = delete;
  OutputScope& operator=(const OutputScope&) = delete;
  ~OutputScope();

 private:
  Writer outer_;
};

// Throws an InputError if the rule forbids replacing the file. It changes nothing.
void expect_replaceable(const Path& path);
// Like expect_replaceable(), and also fails now, rather than after training, if the file cannot be
// written.
void prepare_output(const Path& path);
// Like save_file(), but obeys the rule above and leaves a note.
void replace_output(const Path& path, const std::function<void(const File&)>& write);
// Notes a file or folder as the writer's, whatever it holds now or later.
void claim_output(const Path& path);
// Notes a file as the writer's, for as long as it holds what it does now.
void adopt_output(const Path& path);

}  // namespace xtrain
