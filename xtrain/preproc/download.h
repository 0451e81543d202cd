#pragma once

#include <map>
#include <string>

#include "xtrain/preproc/preproc.h"

namespace xtrain {

class Download final : public PreprocTask {
 public:
  struct Args {
    std::string url{};
    std::map<std::string, std::string> files{};
    OutputFile folder{};
    std::vector<std::string> only_for{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<PreprocTask>(
      "Download", "Fetches the files that a folder lacks. Those it has are used as they are.",
      arg("url", &Args::url, "The folder to fetch from: https, http or file.").required(),
      arg("files", &Args::files,
          "Each file's name and its SHA-256, taken after uncompressing if it is gzip.")
          .required(),
      arg("folder", &Args::folder, "Where the files go.").required(),
      arg("only_for", &Args::only_for,
          "If given, only those files are fetched whose paths are among these. A recipe that is "
          "pointed at other data then fetches nothing.")
          .may_change());

  explicit Download(Args args) : args_(std::move(args)) {}

  void run(bool overwrite) const override;
  std::vector<Path> files_of(const Path& output) const override;
  bool keeps_its_own_notes() const override { return true; }

 private:
  Args args_;
};

}  // namespace xtrain
