#pragma once

#include "test/support/tiny_models.h"
#include "test/support/toy_amr.h"
#include "test/support/toy_treebank.h"

namespace xtrain::test {

// A toy task with published models in the folders bert, flan and bart.
template <class Task>
struct WithPublished : Task {
  WithPublished() {
    for (const char* kind : {"bert", "flan", "bart"}) TinyModel(kind, 32).write(*this / kind);
  }
};

inline const std::string kToyBert =
    "model.encoder=!PretrainedEncoder {source: bert, rate_factor: 0.3}";
inline const std::string kToyFlan = "model=!PretrainedSeq2Seq {source: flan, prefix: 'x:'}";

}  // namespace xtrain::test
