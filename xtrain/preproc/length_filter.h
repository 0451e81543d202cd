#pragma once

#include <optional>
#include <utility>

#include "xtrain/preproc/filter.h"

namespace xtrain {

class SentenceFiltererLength final : public SentenceFilterer {
 public:
  struct Args {
    std::optional<int> min_src{};
    std::optional<int> max_src{};
    std::optional<int> min_trg{};
    std::optional<int> max_trg{};
    std::vector<int> min_all{};
    std::vector<int> max_all{};

    // Checks the arguments against the number of files, which only the task knows.
    void check_for_files(size_t count, Problems& problems) const;
    size_t fewest_tokens(size_t file) const;
    size_t most_tokens(size_t file) const;
  };

  static constexpr auto spec = component<SentenceFilterer>(
      "SentenceFiltererLength", "Keeps lines whose numbers of tokens are within inclusive bounds.",
      arg("min_src", &Args::min_src, "The fewest in file 0, in place of `min_all`.").at_least(0),
      arg("max_src", &Args::max_src, "The most in file 0, in place of `max_all`.").at_least(0),
      arg("min_trg", &Args::min_trg, "The fewest in file 1, in place of `min_all`.").at_least(0),
      arg("max_trg", &Args::max_trg, "The most in file 1, in place of `max_all`.").at_least(0),
      arg("min_all", &Args::min_all, "The fewest: one number, or one for each file.").at_least(0),
      arg("max_all", &Args::max_all, "The most: one number, or one for each file.").at_least(0));

  explicit SentenceFiltererLength(Args args) : args_(std::move(args)) {}

  bool keeps(std::span<const std::string> lines) const override;

 private:
  Args args_;
};

}  // namespace xtrain
