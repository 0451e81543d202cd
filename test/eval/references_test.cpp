#include "xtrain/eval/references.h"

#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/search/inference.h"

namespace xtrain::test {
namespace {

double accuracy_of(const std::vector<std::string>& outputs) {
  static const Registry kRegistry = registry_of({register_metrics});
  const Scratch scratch;
  return References({scratch.write("ref", "a\nb\n")})
      .score(outputs, "hyp",
             std::array{build<Evaluator>("!SequenceAccuracyEvaluator {}", kRegistry)})
      .at(0)
      .value;
}

}  // namespace

TEST(References, RefuseOutputsOfAnotherLength) {
  EXPECT_THAT(error_of([] { accuracy_of({"a"}); }),
              AllOf(HasSubstr("hyp has 1 line"), HasSubstr("ref has 2")));
}

TEST(References, ScoreTheFirstEntriesOfAnNBestList) {
  EXPECT_EQ(accuracy_of({"0 ||| a ||| score=-1", "0 ||| x", "1 ||| x", "1 ||| b", ""}), 0.5);
  EXPECT_THAT(error_of([] { accuracy_of({"1 ||| b"}); }), HasSubstr("no entry for index 0"));
}

TEST(References, LeaveOutLinesThatWereNotDecoded) {
  EXPECT_EQ(accuracy_of({std::string(kNoDecodingAttempted), "b"}), 1);
}

}  // namespace xtrain::test
