#include <gtest/gtest.h>

#include "test/metrics/scoring.h"
#include "test/support/scratch.h"
#include "test/support/tiny_tokenizers.h"
#include "test/support/variables.h"

namespace xtrain::scoring {

// The figures are those of sacreBLEU 2.6.0, with the same sentencepiece model in its folder.
TEST(SpBleu, AgreesWithThePackage) {
  const test::Scratch folder;
  test::Variables variables;
  variables.set("SACREBLEU", folder.path().string());
  test::write_tiny_tokenizer(folder.path(), "nllb");
  const Path model = folder / "sentencepiece.bpe.model";
  for (const char* name : {"models/flores200sacrebleuspm", "models/sacrebleu_tokenizer_spm.model"})
    folder.write(name, read_file(model));
  const auto by = [](const std::string& evaluator) {
    return score(evaluator, {"The cab is abroad², 猫犬.", "ab cd"},
                 {{"the cab was abroad2, 猫."}, {"ab cde"}});
  };
  EXPECT_NEAR(by("spbleu").value, 59.540656620, 1e-8);
  EXPECT_THAT(by("spbleu").text, testing::HasSubstr("tok:flores200"));
  EXPECT_THAT(by("!SpBLEUEvaluator {tokenize: flores101}").text,
              testing::HasSubstr("tok:flores101"));
  EXPECT_NEAR(
      by(fmt::format("!SpBLEUEvaluator {{spm_file: {:?}, lowercase: true}}", model.string())).value,
      65.524501452, 1e-8);
}

}  // namespace xtrain::scoring
