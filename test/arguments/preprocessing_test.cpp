#include "test/preproc/tasks.h"
#include "test/support/mock_server.h"
#include "test/support/variables.h"

namespace xtrain::test {

TEST_F(Preproc, DownloadsTheNamedFilesOrOnlyThoseAskedFor) {
  const Variables variables;
  MockServer server;
  for (const char* path : {"/a", "/b", "/c"}) server.answer(path, {.body = "abc"});
  // The SHA-256 of "abc", from FIPS 180-2.
  const std::string sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  const auto requests_of = [&](const std::string& arguments) {
    log_of([&] {
      run(fmt::format("!Download {{url: '{0}', files: {{a: {1}, b: {1}}}, {2}}}", server.url(), sum,
                      arguments));
    });
    return server.take_requests();
  };
  EXPECT_THAT(requests_of("folder: all"), ElementsAre("GET /a", "GET /b"));
  EXPECT_EQ(scratch.read("all/a") + scratch.read("all/b"), "abcabc");
  EXPECT_THAT(requests_of("folder: some, only_for: [some/b, some/c, a]"), ElementsAre("GET /b"));
  EXPECT_THAT(files_in(scratch / "some"), ElementsAre(scratch / "some/b"));
  EXPECT_THAT(requests_of("folder: none, only_for: [elsewhere/a]"), ElementsAre());
}

TEST_F(Preproc, JoinsTheFilesOfAnEndingWithOrWithoutBlankLines) {
  scratch.write("parts/c.txt", "four\n");
  scratch.write("parts/b.md", "three\n");
  scratch.write("parts/a.txt.gz", gzip("one\ntwo\n"));
  log_of([] {
    run("!JoinFiles {folder: parts, out_file: all}");
    run("!JoinFiles {folder: parts, out_file: texts, ending: .txt}");
    run("!JoinFiles {folder: parts, out_file: blocks, blank_line_between: true}");
  });
  EXPECT_EQ(scratch.read("all"), "one\ntwo\nthree\nfour\n");
  EXPECT_EQ(scratch.read("texts"), "one\ntwo\nfour\n");
  EXPECT_EQ(scratch.read("blocks"), "one\ntwo\n\nthree\n\nfour\n");
}

TEST_F(Preproc, RemovesAllPunctuationButTheAllowed) {
  scratch.write("text", "«Well», (it's) done!\n");
  const auto normalized = [&](const std::string& arguments) {
    log_of([&] {
      run("!PreprocNormalize {in_files: text, out_files: plain, specs: {filenum: all, normalizers: "
          "!NormalizerRemovePunct {" +
              arguments + "}}}",
          true);
    });
    return scratch.read("plain");
  };
  EXPECT_EQ(normalized(""), "Well it's done\n");
  EXPECT_EQ(normalized("allowed_chars: '«!'"), "«Well it's done!\n");
  EXPECT_EQ(normalized("allowed_chars: ')', remove_inside_word: true"), "Well its) done\n");
}

TEST_F(Preproc, WarnsOfOptionsForDecodingAndIgnoresThem) {
  scratch.write("text", "ab c\n");
  const std::string log = log_of([] {
    run("!PreprocTokenize {in_files: text, out_files: pieces, specs: {filenum: all, tokenizers: "
        "!SentencepieceTokenizer {train_files: text, model_type: char, vocab_size: 7, "
        "decode_extra_options: reverse}}}");
  });
  EXPECT_THAT(log, HasSubstr("decode_extra_options has no effect"));
  EXPECT_EQ(scratch.read("pieces"), "▁ a b ▁ c\n");
}

}  // namespace xtrain::test
