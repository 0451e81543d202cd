#pragma once

#include <string>
#include <vector>

namespace xtrain::test {

// A parser under test. libFuzzer and the seeded tests feed it the same way.
struct FuzzTarget {
  std::string name;
  // Returns whether the bytes were accepted. Anything that it throws is a bug.
  bool (*accepts)(const std::string& bytes);
  std::vector<std::string> (*samples)();
};

const std::vector<FuzzTarget>& fuzz_targets();

}  // namespace xtrain::test
