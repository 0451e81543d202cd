#include "test/annotators/kinds.h"
#include "test/support/tensors.h"
#include "xtrain/annotators/annotator.h"
#include "xtrain/annotators/sentence_encoder.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/inputs.h"
#include "xtrain/experiment/run_experiment.h"
#include "xtrain/experiment/saved_model.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/text/regex.h"

namespace xtrain::test {
namespace {

const Registry& annotator_registry() {
  static const Registry kRegistry = builtin_registry();
  return kRegistry;
}

class Trained : public TreebankWithVectors {
 public:
  explicit Trained(const Kind& kind) : TreebankWithVectors(kind.layer), settings_(kind.settings) {}

  CheckedExperiment load(int epochs) const {
    const Request request{.settings =
                              settings_ + Strings{fmt::format("train.run_for_epochs={}", epochs)}};
    return load_experiments(path() / "toy.yaml", request, annotator_registry())[0];
  }
  void train(int epochs) const {
    log_of([&] { run_experiment(load(epochs), annotator_registry(), false); });
  }

  // Of the records [first, last) of the dev file.
  Batch batch(const Model& model, size_t first = 0, size_t last = 3) const {
    const Inputs input =
        read_records(std::array{InputFile{path() / "dev.conllu"}}, model.src_reader());
    Batch records;
    for (size_t i = first; i < last; ++i) {
      input.encode(i, model.src_reader(), records.src);
      records.sentence_ids.push_back(i);
    }
    records.trg = records.src;
    return records;
  }

 private:
  Strings settings_;
};

std::string predict_text(const Model& model, std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  return join_lines(model.inference().predict(model, {{{"input", {lines.begin(), lines.end()}}}}));
}

Tensor loss_in_training(const Model& model, const Batch& batch) {
  Pass pass = Pass::training(Random(1));
  return model.negative_log_likelihood(batch, pass);
}

class EveryAnnotator : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { start_runtime(1); }

  const Kind& kind = kKinds.at(GetParam());
  const Trained toy{kind};
  Context context;
  const std::shared_ptr<Model> untrained = context.build(toy.load(0).args.model);
};

Strings kind_names() {
  Strings names;
  for (const auto& [name, kind] : kKinds) names.push_back(name);
  return names;
}

class CountingEncoder final : public SentenceEncoder {
 public:
  struct Args {
    Child<SentenceEncoder> inner{"!ColumnEmbedder {}"};
  };
  static constexpr auto spec =
      component<SentenceEncoder>("CountingEncoder", "Counts.", arg("inner", &Args::inner, "It."));
  CountingEncoder(const Args& args, Context& context) : inner_(context.build(args.inner)) {}

  int64_t dim() const override { return inner_->dim(); }
  static inline int runs = 0;

 private:
  Tensor encode(SentenceBatch& reading) const override {
    ++runs;
    return (*inner_)(reading);
  }

  std::shared_ptr<SentenceEncoder> inner_;
};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryAnnotator, testing::ValuesIn(kind_names()),
                         [](const auto& test) { return test.param; });

TEST(Annotators, AreAllTried) {
  for (const std::string& tag : annotator_registry().tags(Model::kind)) {
    if (annotator_registry().find(tag)->find_arg("reader") == nullptr) continue;
    EXPECT_TRUE(std::ranges::any_of(kKinds, [&](const auto& entry) {
      return entry.second.tag == tag;
    })) << tag;
  }
}

TEST(Annotators, RunASharedEncoderOnceForEachBatch) {
  Registry registry = builtin_registry();
  registry.add<CountingEncoder>();
  const Trained toy(kKinds.at("Pipeline"));
  const Request request{
      .settings = {"model.encoder=!CountingEncoder {}", "model.steps.1.reads=!Ref model.steps.0"}};
  Context context;
  const auto model =
      context.build(load_experiments(toy / "toy.yaml", request, registry)[0].args.model);
  loss_in_training(*model, toy.batch(*model));
  EXPECT_EQ(CountingEncoder::runs, 1);
  predict_text(*model, toy.read("dev.conllu"));
  EXPECT_EQ(CountingEncoder::runs, 2);
}

TEST_P(EveryAnnotator, OverfitsAndPredictsWithoutItsFilesOrTheGoldColumns) {
  toy.train(60);
  const std::string gold = toy.read("dev.conllu");
  for (const char* file : {"train.conllu", "vectors", "lexicon"}) remove(toy / file);
  if (kind.tag == "Segmenter") {
    const auto model =
        load_model(toy / "out/toy.mod", {"model.inference.resegment=true"}, annotator_registry());
    const std::vector<size_t> labels{2, 3, 5, 6, 7, 9};
    EXPECT_EQ(without_columns(predict_text(*model, gold), labels), without_columns(gold, labels));
  } else if (kind.layer == ToyTreebank::Layer::phrases) {
    const std::string words = Regex(R"(\(\S+ |\))").replace_all(gold, "");
    EXPECT_EQ(predict_text(*load_model(toy / "out/toy.mod", {}, annotator_registry()), trim(words)),
              gold);
  } else {
    const auto model = load_model(toy / "out/toy.mod", {}, annotator_registry());
    EXPECT_EQ(predict_text(*model, without_columns(gold, kind.columns)), gold);
  }
}

TEST_P(EveryAnnotator, ResumesExactly) {
  toy.train(3);
  const Trained resumed(kind);
  resumed.train(1);
  resumed.train(3);
  EXPECT_TRUE(resumed.weights() == toy.weights());
}

TEST_P(EveryAnnotator, GivesASentenceTheSameLossInAnyBatchWithDropoutOn) {
  double apart = 0;
  for (size_t i = 0; i < 3; ++i)
    apart += loss_in_training(*untrained, toy.batch(*untrained, i, i + 1)).item<double>();
  EXPECT_NEAR(loss_in_training(*untrained, toy.batch(*untrained)).item<double>(), apart,
              1e-5 * apart);
}

TEST_P(EveryAnnotator, HasTheSameLossAndGradientsOnBothPaths) {
  const auto run = [&] {
    return loss_and_gradients(context,
                              [&] { return loss_in_training(*untrained, toy.batch(*untrained)); });
  };
  const std::map<std::string, Tensor> references = with_kernels(Kernels::aten, run);
  for (const auto& [name, fused] : with_kernels(Kernels::fused, run)) {
    EXPECT_TRUE(close_to(fused, references.at(name), 1e-4)) << name;
    EXPECT_GT(fused.abs().max().item<double>(), 0) << name << " takes no part";
  }
}

TEST_P(EveryAnnotator, GivesWellFormedOutputEvenUntrainedAndPastItsLengthLimit) {
  std::string output;
  const std::string log = log_of([&] {
    output = predict_text(*untrained, "dog\n\nThe cats _ # 's .\n" + repeat("a ", 2100));
  });
  const bool segments = kind.tag == "Segmenter";
  EXPECT_TRUE(segments ||
              log.find("input:4: 2100 words are over the limit of 2000") != std::string::npos)
      << log;
  const std::vector<std::string_view> views = split(output, '\n');
  const Strings lines(views.begin(), views.end());
  LineSource source("output", lines);
  std::string text;
  for (Record record; kind.layer == ToyTreebank::Layer::phrases && read_tree(source, record);)
    text += running_text(parse_tree(record.text));
  for (Record record; read_block(source, record);) {
    const Sentence sentence = parse_conll(record.text);
    text += running_text(sentence);
    const std::vector<int32_t> heads = heads_of(sentence);
    EXPECT_EQ(std::ranges::count(heads, 0), dynamic_cast<Annotator&>(*untrained).parses() ? 1 : 0);
    for (size_t i = 0; i < heads.size(); ++i)
      EXPECT_EQ(heads[i] == 0, sentence.get(i, "deprel") == "root");
    for (size_t i = 0; i < sentence.size(); ++i) {
      const std::string_view name = sentence.get(i, "NER");
      EXPECT_TRUE(name != "I-LOC" || (i > 0 && sentence.get(i - 1, "NER").ends_with("LOC")));
    }
  }
  EXPECT_EQ(text, "dog The cats _ # 's . " + repeat("a ", 2100));
}

}  // namespace xtrain::test
