#include "xtrain/amr/amr_parser.h"
#include <c10/core/GradMode.h>
#include "test/support/tensors.h"
#include "test/support/toy_amr.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/inputs.h"
#include "xtrain/experiment/experiment_file.h"
#include "xtrain/formats/penman.h"
#include "xtrain/nn/runtime.h"

namespace xtrain::test {
namespace {

class UntrainedAmrParser : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { start_runtime(1); }

  std::shared_ptr<AmrParser> build(const Strings& settings = {}) {
    static const Registry kRegistry = builtin_registry();
    const Request request{.settings = Strings{"model.translator=" + GetParam()} + settings};
    return std::dynamic_pointer_cast<AmrParser>(
        context.build(load_experiments(toy / "toy.yaml", request, kRegistry)[0].args.model));
  }

  Batch batch(const Model& model, size_t first = 0, size_t last = 4) const {
    const std::array files{InputFile{toy / "dev.amr"}};
    Batch pairs;
    for (size_t i = first; i < last; ++i) {
      read_records(files, model.src_reader()).encode(i, model.src_reader(), pairs.src);
      read_records(files, model.trg_reader()).encode(i, model.trg_reader(), pairs.trg);
      pairs.sentence_ids.push_back(i);
    }
    return pairs;
  }

  Tensor loss(const Model& model, size_t first = 0, size_t last = 4) const {
    Pass pass = Pass::training(Random(1));
    return model.negative_log_likelihood(batch(model, first, last), pass);
  }

  const ToyAmr toy;
  Context context;
};

}  // namespace

INSTANTIATE_TEST_SUITE_P(, UntrainedAmrParser,
                         testing::Values("!DefaultTranslator {attender: !DotAttender {}}",
                                         "!Transformer {layers: 1, heads: 2}"));

TEST_P(UntrainedAmrParser, GivesASentenceTheSameLossInAnyBatchWithDropoutOn) {
  const auto model = build();
  EXPECT_TRUE(close_to(loss(*model), loss(*model, 0, 1).add(loss(*model, 1, 4))));
}

TEST_P(UntrainedAmrParser, HasTheSameLossAndGradientsOnBothPaths) {
  const auto model = build();
  const auto run = [&] { return loss_and_gradients(context, [&] { return loss(*model); }); };
  const std::map<std::string, Tensor> references = with_kernels(Kernels::aten, run);
  for (const auto& [name, fused] : with_kernels(Kernels::fused, run))
    EXPECT_TRUE(close_to(fused, references.at(name), 1e-4)) << name;
}

TEST_P(UntrainedAmrParser, DecodesStepByStepAsItTrainsWithProbabilitiesThatSumToOne) {
  const auto model = build();
  const c10::NoGradGuard no_grad;
  const Batch pair = batch(*model, 0, 1);
  const auto& reader = dynamic_cast<const AmrReader&>(model->trg_reader());
  const Strings extra = model->copying_generator()->extra_tokens(pair.src, 0);
  const auto decoding = model->copying_generator()->start(pair.src);
  double total = 0;
  int copies = 0;
  const Strings tokens = reader.tokens_of(pair.trg.records[0]);
  for (Token last = kStartToken, at = 0; Token next : pair.trg.ids) {
    if (reader.is_unknown(next)) {
      next = reader.vocab_size() +
             static_cast<Token>(std::ranges::find(extra, tokens[at]) - extra.begin());
      ++copies;
    }
    const Tensor log_probs = decoding->step({&last, 1});
    EXPECT_NEAR(log_probs.exp().sum().item<double>(), 1, 1e-4);
    total += log_probs[0][last = next].item<double>();
    ++at;
  }
  EXPECT_EQ(copies, 2);
  Pass pass = Pass::evaluation();
  EXPECT_NEAR(model->log_probabilities(pair, pass).item<double>(), total, 1e-3);
}

TEST_P(UntrainedAmrParser, WritesAGraphUnderAnySearchAndLimit) {
  const Strings sentences{"The cat wants to vote.", "a", "\"(x / y)\" :ARG0 <0> <s> # ~e.1 \\ ) c"};
  for (const char* search :
       {"!GreedySearch {", "!BeamSearch {beam_size: 3,", "!SamplingSearch {sample_size: 1,"}) {
    for (const int limit : {5, 6, 7, 11, 12, 60}) {
      const auto model =
          build({fmt::format("model.inference.search_strategy={} max_len: {}}}", search, limit)});
      const Strings lines = model->inference().predict(*model, {{{"input", sentences}}});
      LineSource source("output", lines);
      size_t count = 0;
      for (Record record; read_graph_block(source, record); ++count) {
        const Graph graph = parse_penman(record.text);
        EXPECT_EQ(graph.metadata("snt"), sentences.at(count));
        EXPECT_LT(linearize(graph, written_order()).size(), limit);
      }
      EXPECT_EQ(count, sentences.size());
    }
  }
  const auto model = build({"model.inference.search_strategy.max_len=4"});
  EXPECT_THAT(error_of([&] { model->inference().predict(*model, {{{"input", sentences}}}); }),
              HasSubstr("needs at least 5"));
}

}  // namespace xtrain::test
