#pragma once

#include "test/support/program.h"

namespace xtrain::test {

// A folder with train.amr and dev.amr, and toy.yaml, in which an !AmrParser learns them. Each name
// and verb stands in one graph only, so they can only be copied. Its outputs are those of a Toy.
class ToyAmr : public Toy {
 public:
  ToyAmr();

  // For "NAME VERBed the dog." and "The cat wants to VERB."
  static std::string named(const std::string& name, const std::string& verb);
  static std::string wanting(const std::string& verb);
};

}  // namespace xtrain::test
