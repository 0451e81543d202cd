#include "test/preproc/tasks.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/vocab.h"

namespace xtrain::test {
namespace {

std::string subword_task(std::string_view options) {
  return fmt::format(
      "!PreprocTokenize {{in_files: a, out_files: x, specs: [{{filenum: all, tokenizers: "
      "[!SentencepieceTokenizer {{train_files: a, model_prefix: m/sp, {}}}]}}]}}",
      options);
}

TEST_F(Preproc, LearnsSubwordsAndAFileThatVocabReads) {
  scratch.write("a", "ab ab ab c\n");
  // Three special pieces, four characters and two merges.
  run(subword_task("vocab_size: 9"));
  EXPECT_EQ(scratch.read("x"), "▁ab ▁ab ▁ab ▁ c\n");
  EXPECT_EQ(read_lines("m/sp.vocab").size(), 9);

  run(subword_task("vocab_size: 9, output_format: id"), true);
  Context context;
  const Vocab vocab({.vocab_file = InputFile{"m/sp.vocab"}, .sentencepiece_vocab = true}, context);
  EXPECT_EQ(vocab.size(), 9);
  EXPECT_EQ(vocab.id("▁ab"), 3);  // A Vocab has <unk> last.
  EXPECT_THAT(scratch.read("x"), testing::StartsWith("4 4 4 "));
}

TEST_F(Preproc, LearnsSubwordsAgainOnlyIfAFileIsMissingOrItIsAskedTo) {
  scratch.write("a", "ab ab ab c\n");
  const auto pieces_after = [](std::string_view options) {
    run(subword_task(options));
    return read_lines("m/sp.vocab").size();
  };
  EXPECT_EQ(pieces_after("vocab_size: 8"), 8);
  EXPECT_EQ(pieces_after("vocab_size: 9"), 8);
  EXPECT_EQ(pieces_after("vocab_size: 9, overwrite: true"), 9);
  remove(scratch / "m/sp.vocab");
  EXPECT_EQ(pieces_after("vocab_size: 8"), 8);
}

TEST_F(Preproc, HoldsSubwordsToTheirLimitUnlessItIsSoft) {
  scratch.write("a", "ab ab ab c\n");
  EXPECT_THAT(refusal(subword_task("vocab_size: 99")), HasSubstr("hard_vocab_limit: false"));
  EXPECT_FALSE(exists(scratch / "m"));
  EXPECT_THAT(
      log_of([] {
        run(subword_task("vocab_size: 99, hard_vocab_limit: false, encode_extra_options: bos"));
      }),
      HasSubstr("encode_extra_options has no effect"));
}

TEST_F(Preproc, DeclaresBothFilesOfASubwordModel) {
  Node root = parse_yaml(subword_task("vocab_size: 9"));
  Diagnostics diagnostics;
  resolve(root, preproc_registry(), {}, diagnostics);
  Loader loader(root, preproc_registry(), diagnostics);
  loader.load("", PreprocTask::kind);
  std::vector<std::string> outputs;
  for (const NamedFile& file : loader.files().outputs) outputs.push_back(file.path);
  EXPECT_THAT(outputs, ElementsAre("x", "m/sp.model", "m/sp.vocab"));
}

}  // namespace
}  // namespace xtrain::test
