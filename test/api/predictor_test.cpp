#include "xtrain/api/predictor.h"

#include <ATen/Parallel.h>
#include <unistd.h>

#include <csignal>
#include <latch>
#include <thread>

#include "test/support/scratch.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/penman.h"
#include "xtrain/search/inference.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {
namespace {

using Values = std::vector<Value>;

Path fixture(const std::string& name) { return XTRAIN_SOURCE_DIR "/test/fixtures/" + name; }

// On one thread, since the thread sanitizer cannot see how OpenMP's threads wait for each other.
Predictor load(const std::string& name, LoadOptions options = {}) {
  options.threads = 1;
  return Predictor::load(fixture(name) / "out/tiny.mod", options);
}

Values lines_of(const std::string& name) {
  Values values;
  for (std::string& line : read_lines(fixture(name) / "text.src"))
    values.emplace_back(Text{std::move(line)});
  return values;
}

const std::string& text_of(const Result& result) {
  return std::get<Text>(result.candidates.at(0).value).text;
}

// The output for a fixture's source file, and the exact bits of each score.
std::pair<std::string, std::vector<double>> output_for(const Predictor& predictor,
                                                       const std::string& name) {
  std::vector<File> files;
  files.push_back(File::open_for_reading(fixture(name) / "text.src"));
  std::pair<std::string, std::vector<double>> output;
  predictor.predict(std::move(files), [&](std::span<const Result> results) {
    output.first += predictor.format(results);
    for (const Result& result : results)
      output.second.push_back(result.candidates.at(0).score.value_or(0));
  });
  return output;
}

// All that an inference of a plugin must define. It answers with the length of each source.
class CountingInference final : public Inference {
 public:
  struct Args {
    Child<Batcher> batcher{"!SrcBatcher {batch_size: 2}"};
  };
  static constexpr auto spec = component<Inference>("CountingInference", "Counts.",
                                                    arg("batcher", &Args::batcher, "Groups."));

  CountingInference(const Args& args, Context& context) : batcher_(context.build(args.batcher)) {}

  std::unique_ptr<Prediction> start(const InferenceModel& /*model*/,
                                    const PredictionOptions& /*options*/) const override {
    return std::make_unique<Counting>(*batcher_);
  }

 private:
  struct Counting final : Prediction {
    explicit Counting(const Batcher& batcher) : Prediction(batcher) {}

    std::vector<Example> plan() override {
      std::vector<Example> units;
      for (size_t i = 0; i < inputs().size(); ++i)
        units.emplace_back(i, inputs().text(i).text.size(), 1);
      return units;
    }
    void predict(std::span<const Example> batch) override {
      if (batch.size() > 1 || batch[0].src_len > 5) throw std::bad_alloc();
      result(batch[0].index).candidates = {{Text{std::to_string(batch[0].src_len)}}};
    }
  };

  std::shared_ptr<Batcher> batcher_;
};

class EveryFamily : public testing::TestWithParam<std::string> {};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryFamily,
                         testing::Values("v1", "v1-lstm", "v1-pipeline", "v1-amr", "v1-encoder",
                                         "v1-seq2seq"));

TEST_P(EveryFamily, GivesEightThreadsAtTwoPrecisionsWhatItGivesOne) {
  constexpr int kThreads = 8;
  const auto both = [&] {
    return std::array{load(GetParam()), load(GetParam(), {.precision = WeightPrecision::int8})};
  };
  const std::array alone = both();
  const std::array expected{output_for(alone[0], GetParam()), output_for(alone[1], GetParam())};
  EXPECT_EQ(expected[0].first, read_file(fixture(GetParam()) / "out/tiny.hyp"));
  if (alone[0].output_kind() == OutputKind::text) {
    EXPECT_NE(expected[0].second, expected[1].second);
  }

  // Each round has new predictors, so that the threads meet in whatever a first call fills in. A
  // tiny model may be done before the next thread has begun, so one round could miss a race.
  for (int round = 0; round < 5; ++round) {
    const std::array shared = both();
    std::latch start(kThreads);
    std::vector<std::jthread> threads;
    for (int thread = 0; thread < kThreads; ++thread) {
      threads.emplace_back([&, thread] {
        start.arrive_and_wait();
        for (int turn = thread; turn < thread + 2; ++turn) {
          EXPECT_EQ(output_for(shared[turn % 2], GetParam()), expected[turn % 2]);
        }
      });
    }
  }
}

TEST(Predictor, GivesValuesWhatItGivesTheLinesOfAFile) {
  const Predictor predictor = load("v1");
  const std::vector<Result> results = predictor.predict(lines_of("v1"));
  const std::vector<std::string> expected = read_lines(fixture("v1") / "out/tiny.hyp");
  ASSERT_EQ(results.size(), expected.size());
  for (int64_t i = 0; i < std::ssize(results); ++i) {
    EXPECT_EQ(results[i].index, i);
    EXPECT_EQ(results[i].status, Result::Status::ok);
    EXPECT_EQ(text_of(results[i]), expected[i]);
    EXPECT_LT(results[i].candidates[0].score.value(), 0);
  }
}

TEST(Predictor, SaysWhatItCroppedOrSkipped) {
  const Predictor predictor = load(
      "v1", {.settings = {"model.inference.crop_src_len=8", "model.inference.max_num_sents=3"}});
  const Values inputs{Text{"a"}, Text{repeat("a ", 20)}, Text{""}, Text{"a"}};
  std::vector<Result> results;
  EXPECT_THAT(log_of([&] { results = predictor.predict(inputs); }),
              HasSubstr("<input>:2: cropped"));
  using enum Result::Status;
  const auto is = [](Result::Status status) { return testing::Field(&Result::status, status); };
  EXPECT_THAT(results, ElementsAre(is(ok), is(cropped), is(ok), is(skipped)));
  EXPECT_EQ(text_of(results[2]), "");

  const Predictor skipping = load("v1", {.settings = {"model.inference.max_src_len=8"}});
  results = skipping.predict(inputs);
  EXPECT_THAT(results, ElementsAre(is(ok), is(skipped), is(ok), is(ok)));
  EXPECT_TRUE(results[1].candidates.empty());
  EXPECT_EQ(skipping.format({&results[1], 1}), "@@NO_DECODING_ATTEMPTED@@\n");
}

TEST(Predictor, GivesAnNBestListAsCandidates) {
  const Predictor predictor = load(
      "v1", {.settings = {"model.inference.search_strategy=!BeamSearch {beam_size: 3, one_best: "
                          "false, len_norm: !NoNormalization {}}"}});
  const std::vector<Candidate> candidates = predictor.predict(lines_of("v1")).at(0).candidates;
  ASSERT_EQ(candidates.size(), 3);
  EXPECT_GT(candidates[0].score, candidates[1].score);
  EXPECT_GT(candidates[1].score, candidates[2].score);
}

TEST(Predictor, AnnotatesTextOrSentences) {
  const Predictor predictor = load("v1-pipeline");
  EXPECT_EQ(predictor.output_kind(), OutputKind::annotation);
  const std::string expected = read_file(fixture("v1-pipeline") / "out/tiny.hyp");
  const std::vector<Result> whole =
      predictor.predict(Values{Text{read_file(fixture("v1-pipeline") / "text.src")}});
  EXPECT_EQ(predictor.format(whole), expected);

  const Predictor keeping = load("v1-pipeline", {.settings = {"model.inference.resegment=false"}});
  Sentence sentence = empty_conll_sentence();
  for (const char* word : {"Ọmọ", "náà", "sùn"}) sentence.add_word(word);
  const std::vector<Result> results =
      keeping.predict(Values{Sentences{sentence}, Text{"你好 世界\r\n\r\nשלום"}, Text{""}});
  const Sentence& parsed = std::get<Sentences>(results.at(0).candidates.at(0).value).at(0);
  EXPECT_EQ(parsed.get(0, "form"), "Ọmọ");
  EXPECT_THAT(parsed.arcs(), AllOf(testing::SizeIs(3), testing::Each(testing::Ne(std::nullopt))));
  EXPECT_THAT(predictor.format({&results.at(1), 1}),
              AllOf(HasSubstr("# text = 你好"), HasSubstr("# text = שלום")));
  EXPECT_TRUE(std::get<Sentences>(results.at(2).candidates.at(0).value).empty());
}

TEST(Predictor, GivesEachValueWhatItGetsAlone) {
  const Predictor predictor = load("v1-pipeline");
  const Value text = Text{"Ann barks.\n\nNew York sleeps."};
  const std::vector<Result> together = predictor.predict(Values{text, Text{"Dogs bark."}, text});
  EXPECT_EQ(predictor.format({&together.at(2), 1}),
            predictor.format(predictor.predict({&text, 1})));
  EXPECT_EQ(together[1].source, "Dogs bark.");
}

TEST(Predictor, SaysWhatItCanDo) {
  EXPECT_TRUE(load("v1").abilities().translates);
  EXPECT_TRUE(load("v1-amr").abilities().writes_graphs);
  const Abilities pipeline = load("v1-pipeline").abilities();
  EXPECT_TRUE(pipeline.segments && pipeline.parses && !pipeline.translates);
  EXPECT_THAT(pipeline.columns, ElementsAre("NER", "deprel", "head", "lemma", "upos"));
}

TEST(Predictor, ParsesTextIntoAGraph) {
  const std::vector<Result> results = load("v1-amr").predict(Values{Text{"the boy\nsleeps"}});
  const Graph& graph = std::get<Graph>(results.at(0).candidates.at(0).value);
  EXPECT_EQ(graph.metadata("snt"), "the boy sleeps");
  EXPECT_FALSE(graph.nodes.empty());
}

TEST(Predictor, NamesTheValueThatItCannotRead) {
  const auto error = [](const Predictor& predictor, const Value& value) {
    return error_of([&] { predictor.predict(Values{Text{"a"}, value}); });
  };
  const Predictor translator = load("v1");
  EXPECT_EQ(error(translator, Text{"caf\xe9"}), "<input>:2: invalid UTF-8 at byte 4");
  EXPECT_EQ(error(translator, Sentences{}),
            "<input>:2: the model reads text, but was given annotated sentences");
  EXPECT_EQ(error(translator, Text{"a", {"b"}}),
            "<input>:2: the model reads 0 factors beside the text, but was given 1");
  const Predictor annotator = load("v1-pipeline");
  EXPECT_EQ(error(annotator, Sentences{Sentence{}}),
            "<input>:2: a sentence needs the column 'form'");
  EXPECT_THAT(error(annotator, parse_penman("(a / b)")), HasSubstr("but was given a graph"));
  EXPECT_EQ(error_of([&] { annotator.predict(Values{}, {.src_tag = "<2yo>"}); }),
            "src_tag is for translators");
}

TEST(Predictor, RunsAPluginsInferenceInBatchesThatFit) {
  Registry registry = builtin_registry();
  registry.add<CountingInference>();
  const auto predictor = Predictor::load(
      fixture("v1") / "out/tiny.mod",
      {.settings = {"model.inference=!CountingInference {}"}, .threads = 1}, registry);
  EXPECT_EQ(predictor.format(predictor.predict(Values{Text{"abc"}, Text{"a"}, Text{"abcd"}})),
            "3\n1\n4\n");
  EXPECT_THAT(error_of([&] { predictor.predict(Values{Text{"a"}, Text{"abcdef"}}); }),
              AllOf(HasSubstr("<input>:2: "), HasSubstr("does not fit the free memory")));
}

TEST(Predictor, AnswersAPipeBeforeItEnds) {
  // Without its answer, the writer would wait for ever.
  const auto converse = [](const Predictor& predictor, const std::string& input) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    std::vector<File> files;
    files.emplace_back(ends[0], "pipe");
    std::optional<File> writer(std::in_place, ends[1], "pipe");
    writer->write(input);
    std::vector<int64_t> indices;
    predictor.predict(std::move(files), [&](std::span<const Result> results) {
      for (const Result& result : results) indices.push_back(result.index);
      indices.size() < 3 ? writer->write(input) : writer.reset();
    });
    EXPECT_THAT(indices, ElementsAre(0, 1, 2));
  };
  converse(load("v1"), "a b\n");
  converse(load("v1-pipeline", {.settings = {"model.inference.resegment=false"}}),
           "Dogs bark.\n\n\n");
}

TEST(Predictor, LeavesItsHostAsItWas) {
  const auto host = [] {
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    const volatile float tiny = std::numeric_limits<float>::denorm_min();
    return std::tuple(action.sa_handler, at::get_num_threads(), tiny * 2 > 0);
  };
  const auto before = host();
  testing::internal::CaptureStdout();
  load("v1").predict(lines_of("v1"));
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(host(), before);
}

}  // namespace xtrain::test
