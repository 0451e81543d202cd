#include <c10/core/GradMode.h>

#include <numeric>

#include "test/models/zoo.h"
#include "test/support/lone_rank.h"
#include "test/support/tensors.h"
#include "xtrain/base/strings.h"
#include "xtrain/experiment/run_experiment.h"
#include "xtrain/experiment/saved_model.h"
#include "xtrain/ranks/gradient_sum.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {
namespace {

// toy.yaml with another model, which is trained and tested on the same eight pairs.
class Trial : public Toy {
 public:
  explicit Trial(const Specimen& specimen) : specimen_(specimen) {
    write("dev.label", "3\n0\n5\n1\n1\n4\n2\n0\n");
    write("dev.factor", read("dev.trg"));
    const std::string sources = specimen.has_factor
                                    ? R"(["{EXP_DIR}/dev.src", "{EXP_DIR}/dev.factor"])"
                                    : "{EXP_DIR}/dev.src";
    const std::string targets = "{EXP_DIR}/dev." + specimen.target;
    settings_ = {"model=" + specimen.yaml(),
                 "exp_global.default_layer_dim=24",
                 "exp_global.dropout=0.05",
                 "train.src_file=" + sources,
                 "train.trg_file=" + targets,
                 "train.batcher.batch_size=4",
                 "train.dev_every=10000",
                 "train.trainer.alpha=0.004",
                 "train.trainer.schedule=!LinearSchedule {steps: 800}",
                 "train.dev_tasks.0.src_file=" + sources,
                 "train.dev_tasks.0.ref_file=" + targets,
                 "evaluate.0.src_file=" + sources,
                 "evaluate.0.ref_file=" + targets,
                 "train.run_for_epochs=null"};
  }

  CheckedExperiment load(int steps) const {
    return load_experiments(
        path() / "toy.yaml",
        {.settings = settings_ + Strings{fmt::format("train.run_for_steps={}", steps)}},
        registry())[0];
  }

  void train(int steps) const {
    log_of([&] { run_experiment(load(steps), registry(), false); });
  }

  InputLines input() const {
    InputLines lines{{{"src", read_lines(path() / "dev.src")}}};
    if (specimen_.has_factor) {
      lines.columns.push_back({"factor", read_lines(path() / "dev.factor")});
    }
    return lines;
  }

  // Of the pairs [first, last).
  Batch batch(const Model& model, size_t first = 0, size_t last = kDevPairs) const {
    const Strings targets = read_lines(path() / ("dev." + specimen_.target));
    const InputLines lines = input();
    std::vector<LineSource> files = lines.sources();
    const Inputs sources = RecordStream(files, model.src_reader()).read_all();
    Batch pairs;
    for (size_t i = first; i < last; ++i) {
      sources.encode(i, model.src_reader(), pairs.src);
      pairs.trg.add(model.trg_reader().encode(targets[i]));
      pairs.sentence_ids.push_back(i);
    }
    return pairs;
  }

  static const Registry& registry() {
    static const Registry kRegistry = builtin_registry();
    return kRegistry;
  }

 private:
  Specimen specimen_;
  Strings settings_;
};

class EveryModel : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { start_runtime(1); }

  const Specimen& specimen = kZoo.at(GetParam());
  const Trial trial{specimen};
  Context context;
  const std::shared_ptr<Model> untrained = context.build(trial.load(0).args.model);
};

Strings specimen_names() {
  Strings names;
  for (const auto& [name, specimen] : kZoo) names.push_back(name);
  return names;
}

Tensor training_loss(const Model& model, const Batch& batch) {
  Pass pass = Pass::training(Random(1));
  return model.negative_log_likelihood(batch, pass);
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(, EveryModel, testing::ValuesIn(specimen_names()),
                         [](const auto& test) { return test.param; });

TEST(Zoo, HasEveryKindOfModel) {
  for (const std::string& tag : Trial::registry().tags(Model::kind)) {
    // The others have theirs in test/annotators, test/amr, test/pretrained and test/program.
    constexpr std::array kOthers{"AmrParser", "PretrainedSeq2Seq", "EditTransducer",
                                 "LexicalTranslator"};
    if (Trial::registry().find(tag)->find_arg("reader") != nullptr ||
        std::ranges::count(kOthers, tag) > 0)
      continue;
    EXPECT_TRUE(std::ranges::any_of(kZoo, [&](const auto& entry) {
      return entry.second.tag == "!" + tag;
    })) << tag;
  }
}

TEST_P(EveryModel, OverfitsAndPredictsTheSameOnceReloaded) {
  trial.train(800);
  const std::string outputs = trial.read("out/toy.hyp");
  if (untrained->inference().output_kind() != OutputKind::scores) {
    EXPECT_EQ(outputs, trial.read("dev." + specimen.target));
  } else {
    // A language model cannot do better than to share out the lines that begin alike.
    for (const std::string& score : read_lines(trial / "out/toy.hyp")) {
      EXPECT_GT(std::stod(score), -std::log(8));
    }
  }
  remove(trial / "vocab");
  const auto reloaded = load_model(trial / "out/toy.mod", {}, Trial::registry());
  EXPECT_EQ(join_lines(reloaded->inference().predict(*reloaded, trial.input())), outputs);
}

TEST_P(EveryModel, ResumesExactly) {
  trial.train(8);
  const Trial resumed(specimen);
  resumed.train(3);
  resumed.train(8);
  EXPECT_TRUE(resumed.weights() == trial.weights());
}

// What padding would spoil.
TEST_P(EveryModel, GivesASentenceTheSameLossInAnyBatchWithDropoutOn) {
  double apart = 0;
  for (size_t i = 0; i < Toy::kDevPairs; ++i) {
    apart += training_loss(*untrained, trial.batch(*untrained, i, i + 1)).item<double>();
  }
  EXPECT_NEAR(training_loss(*untrained, trial.batch(*untrained)).item<double>(), apart, 2e-4);
}

TEST_P(EveryModel, HasTheSameLossAndGradientsOnBothPaths) {
  const auto run = [&] {
    return loss_and_gradients(context,
                              [&] { return training_loss(*untrained, trial.batch(*untrained)); });
  };
  const std::map<std::string, Tensor> references = with_kernels(Kernels::aten, run);
  for (const auto& [name, fused] : with_kernels(Kernels::fused, run)) {
    EXPECT_TRUE(close_to(fused, references.at(name), 1e-4)) << name;
    EXPECT_GT(fused.abs().max().item<double>(), 0) << name << " takes no part";
  }
}

TEST_P(EveryModel, SendsEachGradientToOtherRanksWholeAndDuringTheBackwardPass) {
  const ParameterGroups groups = parameter_groups(context);
  size_t parameters = 0;
  for (const auto& group : groups) {
    group.object->start_training();
    parameters += group.object->parameters().size();
  }
  LoneRank rank;
  GradientSum sum(rank, groups, /*bucket_floats=*/1);
  const auto backward = [&] { training_loss(*untrained, trial.batch(*untrained)).backward(); };
  const GradientSum::Order order = sum.during(backward, {});
  EXPECT_FALSE(rank.has_changed_since());
  rank = {};
  sum.during(
      [&] {
        backward();
        EXPECT_EQ(rank.sums_started(), parameters);
      },
      order);
  EXPECT_FALSE(rank.has_changed_since());
}

TEST_P(EveryModel, ThatGeneratesDecodesStepByStepAsItTrains) {
  const auto* generator = dynamic_cast<const Generator*>(untrained.get());
  EXPECT_EQ(generator != nullptr, specimen.tag.find("Trans") != std::string::npos);
  if (generator == nullptr) return;
  const c10::NoGradGuard no_grad;
  const Batch batch = trial.batch(*untrained);
  const std::unique_ptr<Decoding> decoding = generator->start(batch.src);
  std::vector<size_t> sentences(batch.sentence_ids.begin(), batch.sentence_ids.end());  // By row.
  Pass pass = Pass::evaluation();
  const Tensor expected = untrained->log_probabilities(batch, pass);
  const Tensor found = expected.new_zeros(expected.sizes());
  for (size_t position = 0; !sentences.empty(); ++position) {
    Tokens last;
    for (const size_t i : sentences) {
      last.push_back(position > 0 ? batch.trg[i][position - 1] : kStartToken);
    }
    const Tensor log_probs = decoding->step(last);
    const std::vector<float> attention = decoding->attention(0);
    EXPECT_NEAR(std::accumulate(attention.begin(), attention.end(), 0.0), 1, 1e-5);
    std::vector<int32_t> parents;
    std::vector<size_t> unfinished;
    for (auto row = static_cast<int32_t>(sentences.size()); row-- > 0;) {  // Reverses the rows.
      const Token next = batch.trg[sentences[row]][position];
      span_of(found)[sentences[row]] += log_probs[row][next].item<float>();
      if (next == kEndToken) continue;
      parents.push_back(row);
      unfinished.push_back(sentences[row]);
    }
    decoding->reorder(parents);
    sentences = unfinished;
  }
  EXPECT_TRUE(close_to(found, expected));
}

}  // namespace xtrain::test
