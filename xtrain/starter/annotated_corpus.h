#pragma once

#include "xtrain/preproc/prepare_treebank.h"
#include "xtrain/starter/annotation_survey.h"

namespace xtrain::starter {

// The files of a brief for a tagger or a parser, read and checked.
struct AnnotatedCorpus {
  // Throws an InputError with the file and line of a fault.
  explicit AnnotatedCorpus(const Brief& brief);

  // Whether the files cannot be trained on as they are.
  bool needs_preparing() const {
    return preparation.train.size() > 1 || !preparation.related.empty() || preparation.dev_size > 0;
  }
  std::vector<std::string> all_training() const;

  AnnotationFormat format;
  PrepareTreebank::Args preparation;
  PrepareTreebank::Splits sets;
  std::vector<std::string> test;
};

}  // namespace xtrain::starter
