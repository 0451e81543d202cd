#include <cmath>

#include "test/arguments/trials.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// Decodes `source` into the experiment's file with the ending "." + `output`.
std::string decoding(const std::string& output, const std::string& arguments,
                     const std::string& source = "src") {
  return tagged("DecodingEvalTask",
                {"src_file: " + source, "hyp_file: '{EXP}." + output + "'", arguments});
}

class LineInferences : public testing::TestWithParam<std::pair<std::string, std::string>> {
 protected:
  static std::string model(const std::string& arguments = "") {
    return on_letters(GetParam().first, arguments);
  }
  static std::string inference(const std::string& arguments) {
    return "inference: " + tagged(GetParam().second, {arguments});
  }

  Trials trials;
};

// It gives each id of its target the same chance.
Trial uniform_translator(int ids, const Strings& evaluate) {
  return {.model = tagged("DefaultTranslator",
                          {"src_reader: " + kLetters,
                           fmt::format("trg_reader: !PlainTextReader {{vocab_size: {}}}", ids)}),
          .evaluate = evaluate,
          .globals = "param_init: !ZeroInitializer {}"};
}

std::string searching(const std::string& strategy) {
  return "inference: !AutoRegressiveInference {search_strategy: " + strategy + "}";
}

// The values of one column of CoNLL-U, counted from 0.
Strings column_of(const std::string& conllu, size_t column) {
  Strings values;
  for (const std::string_view line : split(conllu, '\n')) {
    if (!line.empty() && line[0] != '#') values.emplace_back(split(line, '\t').at(column));
  }
  return values;
}

constexpr size_t kFormColumn = 1;
constexpr size_t kHeadColumn = 6;

}  // namespace

INSTANTIATE_TEST_SUITE_P(, LineInferences,
                         testing::Values(std::pair("DefaultTranslator", "AutoRegressiveInference"),
                                         std::pair("SeqLabeler", "IndependentOutputInference")),
                         [](const auto& test) { return test.param.second; });

TEST_P(LineInferences, SkipCropAndStopAsAsked) {
  trials.write("cropped", "a b\nc d\nb\ne d\n");
  const Ran ran = trials.add({model(),
                              until_learnt(),
                              {decoding("skipped", inference("max_src_len: 3")),
                               decoding("few", inference("max_num_sents: 2")),
                               decoding("cut", inference("crop_src_len: 3, write_scores: true")),
                               decoding("short", inference("write_scores: true"), "cropped")}});
  EXPECT_THAT(trials.run().err, HasSubstr("src:4: cropped from 5 tokens"));
  EXPECT_EQ(ran.read(".skipped"), "A B\n@@NO_DECODING_ATTEMPTED@@\nB\n@@NO_DECODING_ATTEMPTED@@\n");
  EXPECT_EQ(ran.read(".few"), "A B\nC D E\n");
  EXPECT_EQ(ran.read(".cut"), ran.read(".short"));
  EXPECT_THAT(ran.read(".short"), testing::StartsWith("0 ||| A B ||| score=-0."));
}

TEST_P(LineInferences, ScoreOrFollowGivenLines) {
  trials.write("other", "a a\nb b b\nc\nd d d d\n");
  const Ran ran = trials.add(
      {.model = model(),
       .evaluate = {decoding("scored", inference("mode: score, ref_file: other")),
                    decoding("forced", inference("mode: forced, ref_file: other")),
                    "!LossEvalTask {src_file: src, ref_file: other, max_num_sents: 1}"}});
  trials.run();
  EXPECT_EQ(ran.read(".forced"), trials.read("other"));
  const std::string scored = ran.read(".scored");
  ASSERT_THAT(scored, testing::StartsWith("0 ||| a a ||| score="));
  EXPECT_NEAR(std::stod(scored.substr(scored.find('=') + 1)), -2 * ran.score(), 1e-4);
}

TEST_P(LineInferences, PostProcessInPlaceOfTheReader) {
  trials.write("one", "c d e\n");
  const auto processed = [](const std::string& output, const std::string& processors) {
    return decoding(output, inference("post_process: [" + processors + "]"), "one");
  };
  const Ran ran = trials.add(
      {tagged(GetParam().first,
              {"src_reader: " + kLetters,
               "trg_reader: !PlainTextReader {vocab: !Vocab {vocab_file: vocab}, output_proc: "
               "join-char}"}),
       until_learnt(),
       {decoding("own", "", "one"),
        processed("bpe", "!JoinBpeTextOutputProcessor {merge_indicator: C}"),
        processed("char", "!JoinCharTextOutputProcessor {space_token: D}"),
        processed("piece", "!JoinPieceTextOutputProcessor {space_token: C}"),
        processed("both", "!JoinBpeTextOutputProcessor {merge_indicator: D}, join-char")}});
  trials.run();
  EXPECT_EQ(ran.read(".own"), "CDE\n");
  EXPECT_EQ(ran.read(".bpe"), "D E\n");
  EXPECT_EQ(ran.read(".char"), "C E\n");
  EXPECT_EQ(ran.read(".piece"), "DE\n");
  EXPECT_EQ(ran.read(".both"), "CE\n");
}

TEST_P(LineInferences, HandTheirOutputsToReporters) {
  trials.write("corpus", "A A A\nB\n");
  trials.write("counts", "A 3\nB 1\n");
  const auto reporter = [](const std::string& folder, const std::string& arguments) {
    return tagged("CompareMtReporter", {"report_path: " + folder, arguments});
  };
  const std::string reporters = fmt::format(
      "reporter: [{}, {}, {}, {}]", reporter("plain", ""), reporter("read", "train_file: corpus"),
      reporter("told", "train_counts: counts"), reporter("paired", "out2_file: trg"));
  trials.add({.model = model(inference("mode: forced, ref_file: trg, " + reporters)),
              .evaluate = {"!AccuracyEvalTask {src_file: src, ref_file: trg}"}});
  trials.run();
  const auto report = [&](const std::string& folder) {
    return trials.read(folder + "/compare-mt.txt");
  };
  EXPECT_THAT(report("plain"),
              AllOf(HasSubstr("100.0% of the reference (10/10)"), Not(HasSubstr("out2"))));
  EXPECT_THAT(report("read"), HasSubstr("frequencies come from corpus\n"));
  EXPECT_EQ(replace_all(report("read"), "from corpus", "from counts"), report("told"));
  // The reference has A twice, and no word three times.
  const auto row_of_three = [](int words) {
    return testing::ContainsRegex(fmt::format("\n +3 +{0} +{0} +{0} ", words));
  };
  EXPECT_THAT(report("read"), row_of_three(2));
  EXPECT_THAT(report("plain"), row_of_three(0));
  EXPECT_THAT(report("paired"), HasSubstr("out2"));
}

TEST(DecodingTasks, TakeTheirOwnModelInferenceAndTag) {
  Trials trials;
  trials.write("tagged", "E a b\nE c d e\nE b\nE e d c a\n");
  const std::string scored = "inference: !AutoRegressiveInference {write_scores: true}";
  const std::string of_one_class = tagged(
      "SequenceClassifier",
      {"src_reader: " + kLetters, "trg_reader: !IDReader {}, scorer: !Softmax {vocab_size: 1}"});
  for (const char* start : {"!DecodingEvalTask {", "!AccuracyEvalTask {ref_file: trg, "}) {
    const auto task = [&](const char* output, const std::string& arguments) {
      return fmt::format("{}hyp_file: '{{EXP}}.{}', {}}}", start, output, arguments);
    };
    const Ran ran = trials.add({.model = translator(),
                                .evaluate = {task("other", "src_file: src, model: " + of_one_class),
                                             task("given", "src_file: src, src_tag: E, " + scored),
                                             task("written", "src_file: tagged, " + scored),
                                             task("none", "src_file: src, " + scored)}});
    trials.then(start, [=] {
      EXPECT_EQ(ran.read(".other"), "0\n0\n0\n0\n");
      EXPECT_THAT(ran.read(".given"), HasSubstr(" ||| score=-"));
      EXPECT_EQ(ran.read(".given"), ran.read(".written"));
      EXPECT_NE(ran.read(".given"), ran.read(".none"));
    });
  }
  trials.run();
}

TEST(DecodingTasks, ShowSoManySamples) {
  Trials trials;
  const std::string model =
      translator("inference: !AutoRegressiveInference {mode: forced, ref_file: trg}");
  const Ran one = trials.add({.model = model, .evaluate = {decoding("hyp", "show_samples: 1")}});
  const Ran two = trials.add(
      {.model = model,
       .evaluate = {"!AccuracyEvalTask {src_file: src, ref_file: trg, show_samples: 2}"}});
  const Ran none = trials.add({.model = model, .evaluate = {decoding("hyp", "")}});
  trials.run();
  EXPECT_THAT(one.read(".log"), AllOf(HasSubstr("a b  ->  A B"), Not(HasSubstr("C D E"))));
  EXPECT_THAT(two.read(".log"), AllOf(HasSubstr("c d e  ->  C D E"), Not(HasSubstr("->  B"))));
  EXPECT_THAT(none.read(".log"), Not(HasSubstr("->")));
}

TEST(AccuracyEvalTask, CanScoreAFileAsItIs) {
  Trials trials;
  const std::string theirs = "A B\nC D\nB\nE D C A\n";
  trials.write("theirs", theirs);
  const Ran ran = trials.add({.model = translator(),
                              .evaluate = {"!AccuracyEvalTask {src_file: src, ref_file: trg, "
                                           "eval_metrics: wer, hyp_file: theirs, "
                                           "perform_inference: false, desc: not ours}"}});
  trials.run();
  EXPECT_DOUBLE_EQ(ran.score(), 0.1);
  EXPECT_EQ(ran.scores()[0]["desc"], "not ours");
  EXPECT_EQ(trials.read("theirs"), theirs);
}

TEST(Ensemble, ReadsAndWritesWithItsOwnReaders) {
  Trials trials;
  trials.write("one", "c d e\n");
  const std::string member =
      tagged("DefaultTranslator", {"src_reader: " + kLetters, "trg_reader: " + kLetters,
                                   "src_embedder: !SimpleWordEmbedder {vocab_size: 13}",
                                   "decoder: !AutoRegressiveDecoder {embedder: !SimpleWordEmbedder "
                                   "{vocab_size: 13}, scorer: !Softmax {vocab_size: 13}}"});
  const auto ensemble = [&](const std::string& reader) {
    return tagged("EnsembleTranslator", {"models: [" + member + "]", reader});
  };
  const Ran joined = trials.add(
      {ensemble("trg_reader: !PlainTextReader {vocab: !Vocab {vocab_file: vocab}, output_proc: "
                "join-char}"),
       until_learnt(),
       {decoding("hyp", "", "one")}});
  trials.add({ensemble("src_reader: !PlainTextReader {vocab_size: 13}")});
  EXPECT_THAT(trials.run(2).err, HasSubstr("has other vocabularies than its ensemble"));
  EXPECT_EQ(joined.read(".hyp"), "CDE\n");
}

TEST(SamplingSearch, EndsAtTheRatioToItsSourcePlusTen) {
  Trials trials;
  trials.write("one", "a b c\n");
  // Among so many ids, no sample draws </s>. The source has 4 tokens.
  const Ran ran = trials.add(uniform_translator(
      20'000,
      {decoding("hyp", searching("!SamplingSearch {sample_size: 1, max_len_ratio: 2}"), "one")}));
  trials.run();
  EXPECT_EQ(split(ran.read(".hyp"), ' ').size(), (2 * 4) + 10);
}

// Both normalizations prefer longer outputs. Only if they apply during the search does a long
// hypothesis outlast the first two that finish. Otherwise "2 2 2" is the last to go on: it only
// ties with the second of them, "2 2 </s>", and its extension falls below that.
TEST(LengthNormalizations, KeepLongHypothesesAliveIfAppliedDuringSearch) {
  Trials trials;
  trials.write("one", "a\n");
  for (const char* start :
       {"!AdditiveNormalization {penalty: 5", "!PolynomialNormalization {m: 2"}) {
    const auto search = [&](const char* output, bool during) {
      return decoding(output,
                      searching(fmt::format("!BeamSearch {{beam_size: 2, max_len: 8, len_norm: {}, "
                                            "apply_during_search: {}}}}}",
                                            start, during)),
                      "one");
    };
    const Ran ran =
        trials.add(uniform_translator(3, {search("during", true), search("after", false)}));
    trials.then(start, [=] {
      EXPECT_EQ(ran.read(".during"), "2 2 2 2 2 2 2\n");
      EXPECT_EQ(ran.read(".after"), "2 2 2\n");
    });
  }
  trials.run();
}

TEST(Labelers, PredictWithTheirOwnInference) {
  Trials trials;
  for (const char* tag : {"SeqLabeler", "SequenceClassifier"}) {
    const Ran ran = trials.add(
        {.model = on_letters(tag, "inference: !IndependentOutputInference {max_num_sents: 3}"),
         .evaluate = {decoding("hyp", "")}});
    trials.then(tag, [=] { EXPECT_EQ(std::ranges::count(ran.read(".hyp"), '\n'), 3); });
  }
  trials.run();
}

TEST(Annotators, PredictWithTheirOwnInference) {
  Trials trials;
  // Left to themselves, they would take this for CoNLL-U.
  trials.write("row", "1\tdog\t_\t_\t_\t_\t_\t_\t_\t_\n");
  const std::string inference = "inference: !AnnotatingInference {input: tokens}";
  for (const std::string& model :
       {on_trees("Tagger", inference), on_trees("BiaffineParser", inference),
        on_trees("TransitionParser", inference),
        on_trees("Pipeline", "steps: !Tagger {}, " + inference),
        tagged("Segmenter", {kTrees, "buckets: 9", inference})}) {
    const Ran ran = trials.add({.model = model, .evaluate = {decoding("hyp", "", "row")}});
    trials.then(model, [=] {
      EXPECT_THAT(column_of(ran.read(".hyp"), kFormColumn),
                  ElementsAre("1", "dog", "_", "_", "_", "_", "_", "_", "_", "_"));
    });
  }
  trials.run();
}

TEST(AnnotatingInference, ParsesALongSentenceInPiecesUnderTheFirstRoot) {
  Trials trials;
  trials.write("long", "The dog barks Feed the dog\n");
  const Ran ran = trials.add(
      {tagged("BiaffineParser", {kTrees, "arc_dim: 8, label_dim: 4",
                                 "encoder: !WordEncoder {dim: 8, embedder_dropout: 0, embedders: "
                                 "!ColumnEmbedder {emb_dim: 8, min_count: 1, word_dropout: 0}, "
                                 "transducer: !BiLSTMSeqTransducer {}}"}),
       until_learnt("src_file: trees"),
       {decoding("hyp", "inference: !AnnotatingInference {max_words: 3}", "long")}});
  EXPECT_THAT(trials.run().err, HasSubstr("long:1: 6 words are over the limit of 3"));
  EXPECT_THAT(column_of(ran.read(".hyp"), kHeadColumn), ElementsAre("2", "3", "0", "3", "6", "4"));
}

TEST(BiaffineParser, CrossesArcsOnlyWithTheMstDecoder) {
  Trials trials;
  trials.write("trees", replace_all("1 a _ _ _ _ 3 x _ _\n2 b _ _ _ _ 4 x _ _\n"
                                    "3 c _ _ _ _ 0 root _ _\n4 d _ _ _ _ 3 x _ _\n\n",
                                    " ", "\t"));
  const auto parse = [&](const std::string& decoder) {
    return trials.add({on_trees("BiaffineParser", "arc_dim: 8, label_dim: 4, " + decoder),
                       until_learnt("src_file: trees"),
                       {decoding("hyp", "", "trees")}});
  };
  const Ran any = parse("decoder: mst");
  const Ran projective = parse("decoder: eisner");
  trials.run();
  EXPECT_THAT(column_of(any.read(".hyp"), kHeadColumn), ElementsAre("3", "4", "0", "3"));
  // One of the two arcs that cross must give way.
  EXPECT_THAT(
      column_of(projective.read(".hyp"), kHeadColumn),
      testing::AnyOf(ElementsAre(Not("3"), "4", "0", "3"), ElementsAre("3", Not("4"), "0", "3")));
}

TEST(AmrInference, CropsAndSearchesAsAsked) {
  Trials trials;
  trials.write("long", "Feed the dog The dog barks The dog barks\n");
  const Ran ran = trials.add(
      {R"(!AmrParser {pointer_dim: 4, src_reader: !AmrSentenceReader {min_count: 1},
                      trg_reader: !AmrReader {min_count: 1, remove_wiki: true},
                      inference: !AmrInference {crop_src_len: 4, constraint: !AmrConstraint {}}})",
       until_learnt("src_file: graphs"),
       {decoding("whole", "", "graphs"), decoding("cropped", "", "long"),
        decoding("short", "inference: !AmrInference {search_strategy: !GreedySearch {max_len: 5}}",
                 "graphs")},
       "dropout: 0, loss_comb_method: token"});
  EXPECT_THAT(trials.run().err, HasSubstr("long:1: cropped from 10 tokens"));
  EXPECT_THAT(ran.read(".whole"), AllOf(HasSubstr(":ARG0 (d / dog))"), Not(HasSubstr("wiki"))));
  EXPECT_THAT(ran.read(".cropped"),
              AllOf(HasSubstr("(f / feed-01"), HasSubstr(":ARG2 (d / dog))")));
  // Five tokens hold one node.
  EXPECT_THAT(ran.read(".short"), AllOf(HasSubstr("(b / bark-01)"), HasSubstr("(f / feed-01)")));
}

TEST(AmrInference, NeedsAConstraint) {
  Trials trials;
  trials.add({"!AmrParser {inference: !AmrInference {constraint: null}}",
              one_update("src_file: graphs"),
              {decoding("hyp", "", "graphs")}});
  EXPECT_THAT(trials.run(2).err, HasSubstr("constraint"));
}

}  // namespace xtrain::test
