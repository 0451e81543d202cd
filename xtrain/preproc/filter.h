#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "xtrain/preproc/file_pairs.h"
#include "xtrain/preproc/preproc.h"

namespace xtrain {

class SentenceFilterer : public Component {
 public:
  static constexpr std::string_view kind = "sentence filter";

  // `lines` holds the same line of each file.
  virtual bool keeps(std::span<const std::string> lines) const = 0;
};

class PreprocFilter final : public PreprocTask {
 public:
  struct Args {
    FilePairs files{};
    std::vector<Child<SentenceFilterer>> specs{};

    void check(Problems& problems) const;
  };

  static constexpr auto spec = component<PreprocTask>(
      "PreprocFilter", "Drops lines from parallel files. A line stays in all of them or in none.",
      include(&Args::files, kFilePairRows),
      arg("specs", &Args::specs, "The filters that a line must pass.").required());

  PreprocFilter(const Args& args, Context& context)
      : files_(args.files), filters_(context.build(args.specs)) {}

  void run(bool overwrite) const override;

 private:
  std::vector<bool> choose_lines() const;

  FilePairs files_;
  std::vector<std::shared_ptr<SentenceFilterer>> filters_;
};

}  // namespace xtrain
