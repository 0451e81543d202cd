#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "xtrain/config/component.h"
#include "xtrain/data/inputs.h"

namespace xtrain {

class Corpus final : public Component {
 public:
  static constexpr std::string_view kind = "corpus";

  struct Args {
    std::vector<InputFile> src_file{};
    InputFile trg_file{};
    std::optional<double> weight{};
    std::optional<std::string> src_tag{};
    bool is_made_up = false;
  };

  static constexpr auto spec = component<Corpus>(
      "Corpus", "One of several parallel corpora that a task trains on.",
      arg("src_file", &Args::src_file, kSourceFilesHelp).required(),
      arg("trg_file", &Args::trg_file, kTargetFileHelp),
      arg("weight", &Args::weight,
          "Its share of each epoch, relative to the others' weights. Give it for all corpora or "
          "for none, which takes each one whole.")
          .above(0),
      arg("src_tag", &Args::src_tag, "Put before each source sentence, such as `<2de>`."),
      arg("is_made_up", &Args::is_made_up,
          "A program wrote it, so it is trained on, but no phrases or edits are counted in it."));

  explicit Corpus(Args args) : args_(std::move(args)) {}

  const Args& args() const { return args_; }

 private:
  Args args_;
};

}  // namespace xtrain
