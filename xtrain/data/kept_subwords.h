#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "xtrain/config/component.h"
#include "xtrain/text/subwords.h"
#include "xtrain/text/taught_spellings.h"

namespace xtrain {

// Learns or loads the Unicode spellings of the targets of the reader that is being built. A new
// reader that is not about to be trained learns them from `own_files`.
TaughtSpellings kept_spellings(Context& context, std::span<const InputFile> own_files);

// A reader's sentencepiece model, kept with the trained model. It gains the characters and tags of
// the reader's training files.
class KeptSubwords {
 public:
  struct Options {
    std::string name;  // For messages.
    std::vector<InputFile> learnt_from{};
    double character_coverage = 1;
    bool lenient = true;
    bool grows_when_new = true;
  };

  KeptSubwords(Context& context, const std::function<std::string()>& make, const Options& options);

  const SubwordModel& model() const { return *model_; }
  const TaughtSpellings& spellings() const { return spellings_; }
  // Puts a plain space for each other kind, such as a no-break space, that few training sources
  // had. Word processors and web pages are full of them, and one would throw a translator off.
  std::string with_familiar_spaces(std::string source) const;
  // The tags among the pieces that it has ever gained, which sampling must not split.
  const std::vector<std::string>& tags() const { return tags_; }
  // The pieces from this id on were added just now.
  Token first_new() const { return first_new_; }

 private:
  std::optional<SubwordModel> model_;
  TaughtSpellings spellings_;
  std::vector<std::string> tags_;
  Token first_new_;
  std::u32string familiar_spaces_;
};

}  // namespace xtrain
