#include <gtest/gtest.h>

#include "test/fuzz/targets.h"
#include "xtrain/base/random.h"

namespace xtrain::test {
namespace {

std::string mutated(std::string bytes, Random& random) {
  for (uint64_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
    const size_t at = random.below(bytes.size());
    const size_t length = 1 + random.below(12);
    switch (random.below(4)) {
      case 0:
        bytes[at] = static_cast<char>(random.below(256));
        break;
      case 1:
        bytes[at] = bytes[random.below(bytes.size())];
        break;
      case 2:
        bytes.erase(at, length);
        break;
      default:
        bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
    }
  }
  return bytes;
}

}  // namespace

TEST(EveryParser, AcceptsOrCleanlyRefusesMutatedSamples) {
  for (const FuzzTarget& target : fuzz_targets()) {
    Random random(1);
    for (const std::string& sample : target.samples()) {
      EXPECT_TRUE(target.accepts(sample)) << sample;
      for (int trial = 0; trial < 3000; ++trial) {
        const std::string bytes = mutated(sample, random);
        ASSERT_NO_THROW(target.accepts(bytes)) << target.name << ":\n" << bytes;
      }
    }
  }
}

}  // namespace xtrain::test
