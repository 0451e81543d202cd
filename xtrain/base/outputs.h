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

// Says who is writing, for as long as it lives. A process does one command or run at a time.
class OutputScope {
 public:
  struct Writer {
    std::vector<Path> inputs{};  // Files, or folders of them.
    bool overwrite = false;
    Path run{};  // Its model_file; none for a command such as `predict`.
    bool resumes = false;
    // Files, or folders of them, that the run named as outputs when it last started.
    std::vector<Path> earlier_outputs{};
    bool left_no_notes = false;  // Those are the run's even if they have no note.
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
// The same, and fails now, rather than after training, if the file cannot be written.
void prepare_output(const Path& path);
// save_file() under the rule.
void replace_output(const Path& path, const std::function<void(const File&)>& write);
// Notes a file or folder as the writer's, whatever it holds now or later.
void claim_output(const Path& path);
// Notes a file as the writer's, for as long as it holds what it does now.
void adopt_output(const Path& path);

}  // namespace xtrain
