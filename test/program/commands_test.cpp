#include "test/support/program.h"

namespace xtrain::test {

TEST(Usage, MistakesExitWithTwo) {
  const Toy toy;
  EXPECT_THAT(xtrain(toy, {}), exits(2, "name an experiment file"));
  EXPECT_THAT(xtrain(toy, {"chek", "toy.yaml"}), exits(2, "did you mean 'check'?"));
  EXPECT_THAT(xtrain(toy, {"toy.yaml", "--no-such-flag"}), exits(2, "--no-such-flag"));
  EXPECT_THAT(xtrain(toy, {"absent.yaml"}), exits(2, "cannot read absent.yaml"));
}

TEST(Check, ReadsNoCorpusAndWritesNothing) {
  const Toy toy;
  toy.write("train.src", "\xff");
  EXPECT_THAT(xtrain(toy, {"check", "toy.yaml"}), exits(0, "no errors"));
  EXPECT_THAT(xtrain(toy, {"check", "toy.yaml", "--set", "model.layer=2"}),
              exits(2, "did you mean 'layers'?"));
  EXPECT_FALSE(exists(toy / "out"));
}

TEST(Check, PrintsAConfigThatResolvesToItself) {
  const Toy toy;
  const std::string printed = xtrain(toy, {"check", "toy.yaml", "--print", "--seed", "9"}).out;
  EXPECT_THAT(printed, AllOf(HasSubstr("seed: 9"), HasSubstr("dim: 16")));
  toy.write("printed.yaml", printed);
  EXPECT_EQ(xtrain(toy, {"check", "printed.yaml", "--print"}).out, printed);
}

TEST(Describe, ListsTagsAndExplainsOne) {
  const Scratch scratch;
  EXPECT_THAT(xtrain(scratch, {"describe"}).out, HasSubstr("!TokenBatcher"));
  EXPECT_THAT(xtrain(scratch, {"describe", "TokenBatcher"}).out,
              HasSubstr("max_tokens: integer, ≥ 1 (default 2048)"));
  EXPECT_THAT(xtrain(scratch, {"describe", "Adam"}), exits(2, "did you mean 'AdamTrainer'?"));
}

TEST(Schema, DefinesWhateverItLinksTo) {
  const auto schema = nlohmann::json::parse(xtrain(Scratch(), {"schema"}).out);
  EXPECT_EQ(schema["definitions"]["TokenBatcher"]["properties"]["max_tokens"]["default"], 2048);
  const nlohmann::json flat = schema.flatten();
  for (const auto& [place, value] : flat.items()) {
    if (!place.ends_with("/$ref")) continue;
    EXPECT_TRUE(schema.contains(nlohmann::json::json_pointer(value.get<std::string>().substr(1))))
        << value;
  }
}

TEST(Evaluate, ScoresFiles) {
  const Scratch scratch;
  scratch.write("hyp", "a b c d\nx\n");
  scratch.write("one", "a b c e\ny\n");
  scratch.write("two", "a b c e\nx\n");
  const Strings command{"evaluate", "--metric", "wer",    "accuracy",
                        "--hyp",    "hyp",      "--json", "--ref"};
  EXPECT_EQ(xtrain(scratch, command + Strings{"one"}).out, "{\"wer\":0.4,\"accuracy\":0.0}\n");
  EXPECT_EQ(xtrain(scratch, command + Strings{"one", "two"}).out,
            "{\"wer\":0.2,\"accuracy\":0.5}\n");
  EXPECT_THAT(
      xtrain(scratch, {"evaluate", "--metric", "sacrebleu", "--hyp", "hyp", "--ref", "one"}).out,
      HasSubstr("nrefs:1|case:mixed"));
  EXPECT_THAT(xtrain(scratch, {"evaluate", "--metric", "blue", "--hyp", "hyp", "--ref", "one"}),
              exits(2, "did you mean 'bleu'?"));
}

TEST(Evaluate, ComparesWithABaseline) {
  const Scratch scratch;
  // On each line that both decoded, the output makes one error fewer.
  scratch.write("ref", "a b c d\ne f g h\ni\nj\n");
  scratch.write("hyp", "a b c x\ne f g x\n@@NO_DECODING_ATTEMPTED@@\nx\n");
  scratch.write("old",
                "0 ||| a b x x\n0 ||| a b c d\n1 ||| e f x x\n2 ||| i\n"
                "3 ||| @@NO_DECODING_ATTEMPTED@@\n");
  const Strings alone{"evaluate", "--metric", "wer", "--hyp", "hyp", "--ref", "ref"};
  const Strings paired = alone + Strings{"--baseline", "old"};
  EXPECT_EQ(xtrain(scratch, paired + Strings{"--resamples", "127", "--seed", "5", "--json"}).out,
            R"({"wer":{"score":0.25,"baseline":0.5,"difference":-0.25,)"
            R"("low":-0.25,"high":-0.25,"p":0.015625}})"
            "\n");
  EXPECT_THAT(xtrain(scratch, paired).out, HasSubstr("[-0.2500, -0.2500], p = 0.002\n"));
  EXPECT_THAT(xtrain(scratch, alone + Strings{"--seed", "5"}), exits(2, "requires --baseline"));
  EXPECT_THAT(xtrain(scratch, alone + Strings{"--resamples", "200"}),
              exits(2, "requires --baseline"));
}

TEST(Evaluate, WritesAReportButReplacesNoFileOfTheUser) {
  const Scratch scratch;
  scratch.write("hyp", "(S (NP (N a)) (V b))\n");
  scratch.write("ref", "(S (N a) (VP (V b)))\n");
  scratch.write("mine.html", "mine");
  const Strings files{"evaluate", "--hyp", "hyp", "--ref", "ref"};
  const auto report = [&](const Strings& more) {
    return xtrain(scratch, files + Strings{"--metric", "brackets", "--report"} + more);
  };
  for (int time = 0; time < 2; ++time)
    EXPECT_THAT(report({"errors.html"}).out, HasSubstr("Bracket F1: 50.00%"));
  EXPECT_THAT(scratch.read("errors.html"),
              AllOf(HasSubstr("Bracket F1: 50.00%"), HasSubstr("<svg")));
  EXPECT_THAT(report({"ref", "--overwrite"}), exits(2));
  EXPECT_THAT(report({"mine.html"}), exits(2, "--overwrite"));
  EXPECT_EQ(scratch.read("mine.html"), "mine");
  EXPECT_THAT(report({"mine.html", "--overwrite"}), exits(0));
  EXPECT_THAT(xtrain(scratch, files + Strings{"--metric", "wer", "--report", "errors.html"}),
              exits(2, "such as las, upos, brackets or span_f1"));
}

}  // namespace xtrain::test
