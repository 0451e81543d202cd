// Shared code knows a plugin's component by the traits that it declares, and by nothing else.
#include <ATen/core/Tensor.h>
#include "test/support/toy.h"
#include "xtrain/experiment/experiment_file.h"

namespace xtrain::test {
namespace {

// It is only ever loaded, never built.
class PluginModel : public Model {
 public:
  struct Args {
    Child<Reader> reader{"!IDReader {}"};
    bool annotates = false;
  };
  static constexpr auto spec =
      component<Model>("PluginModel", "A model.", arg("reader", &Args::reader, "Its reader."),
                       arg("annotates", &Args::annotates, "Whether it annotates."),
                       trait_if(kReadsAnnotatedFiles, &Args::annotates));

  explicit PluginModel(const Args& /*args*/) {}

  const Reader& src_reader() const override { throw Error("not built"); }
  const Reader& trg_reader() const override { throw Error("not built"); }
  const Inference& inference() const override { throw Error("not built"); }
  Tensor log_probabilities(const Batch& /*batch*/, Pass& /*pass*/) const override {
    throw Error("not built");
  }
  Tensor negative_log_likelihood(const Batch& /*batch*/, Pass& /*pass*/) const override {
    throw Error("not built");
  }
};

std::string errors_with(const std::string& arguments, const std::string& rest) {
  Registry registry = builtin_registry();
  registry.add<PluginModel>();
  const Toy toy;
  const Path file = toy.write(
      "t.yaml", fmt::format("t: !Experiment {{model: !PluginModel {{{}}}, {}}}", arguments, rest));
  return error_of([&] { load_experiments(file, {}, registry); });
}

}  // namespace

TEST(Traits, DecideWhetherTrainingNeedsATargetFile) {
  const std::string train =
      "train: !SimpleTrainingRegimen {src_file: '{EXP_DIR}/train.src', run_for_steps: 1}";
  EXPECT_THAT(errors_with("", train), HasSubstr("training needs 'src_file' and 'trg_file'"));
  EXPECT_EQ(errors_with("annotates: true", train), "(nothing was thrown)");
}

TEST(Traits, DecideWhetherTheDefaultMetricFits) {
  const std::string evaluate =
      "evaluate: !AccuracyEvalTask {src_file: '{EXP_DIR}/dev.src', ref_file: '{EXP_DIR}/dev.trg'}";
  EXPECT_EQ(errors_with("", evaluate), "(nothing was thrown)");
  EXPECT_THAT(errors_with("annotates: true", evaluate),
              HasSubstr("name the metrics for this model"));
}

}  // namespace xtrain::test
