#pragma once

#include <array>

#include "xtrain/data/batcher.h"
#include "xtrain/data/output_processors.h"
#include "xtrain/reports/reporter.h"
#include "xtrain/search/given_targets.h"
#include "xtrain/search/inference.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain {

enum class InferenceMode : uint8_t { onebest, score, forced, forceddebug };
constexpr auto names_of(InferenceMode /*unused*/) {
  return std::array{"onebest", "score", "forced", "forceddebug"};
}

struct InferenceArgs {
  InferenceMode mode = InferenceMode::onebest;
  std::optional<InputFile> ref_file{};
  bool write_scores = false;
  std::optional<int> max_src_len{};
  int crop_src_len = 1024;
  std::optional<int64_t> max_num_sents{};
  std::vector<Child<OutputProcessor>> post_process{};
  Child<Batcher> batcher{"!InOrderBatcher {}"};
  std::vector<Child<Reporter>> reporter{};

  void check(Problems& problems) const;
};

constexpr std::tuple kInferenceRows{
    arg("mode", &InferenceArgs::mode,
        "`onebest` predicts. `score` writes each line of `ref_file` back with its log-probability. "
        "`forced` takes that file as the output, for reports; `forceddebug` also checks that "
        "decoding and training give it the same score."),
    arg("ref_file", &InferenceArgs::ref_file,
        "For the other modes than `onebest`: an n-best list, or one line for each source."),
    arg("write_scores", &InferenceArgs::write_scores,
        "Write each output as `index ||| text ||| score=<log-probability>`."),
    arg("max_src_len", &InferenceArgs::max_src_len,
        "A longer source gives `@@NO_DECODING_ATTEMPTED@@`, which evaluation leaves out.")
        .at_least(1),
    arg("crop_src_len", &InferenceArgs::crop_src_len,
        "A longer source is cut to this many tokens, with a warning.")
        .at_least(2),
    arg("max_num_sents", &InferenceArgs::max_num_sents, "Stop after this many lines.").at_least(1),
    arg("post_process", &InferenceArgs::post_process,
        "Replaces the target reader's own way of making text."),
    arg("batcher", &InferenceArgs::batcher,
        "Groups the sources; a target counts as long as its source. It changes the speed, not the "
        "output."),
    arg("reporter", &InferenceArgs::reporter, "Write reports when an eval task decodes."),
    Retired{"src_file", "", "the eval task's src_file, or the input of `xtrain predict`, is read"},
    Retired{"trg_file", "",
            "the eval task's hyp_file, or the output of `xtrain predict`, is written"}};

// All of inference but finding the outputs: reading, batching, the modes, text and reports.
class LineInference : public Inference {
 public:
  std::vector<std::string> predict(const InferenceModel& model,
                                   const InputLines& input) const final;
  std::vector<std::string> predict_and_report(const InferenceModel& model, const InputLines& input,
                                              std::span<const std::string> references) const final;
  void prepare(const InferenceModel& model, bool has_references) const final;
  void expect_source_count(const Path& file, size_t count) const final;
  bool can_work_in_parts(const InferenceModel& /*model*/, const InputLines& /*input*/) const final {
    return args_.mode == InferenceMode::onebest && reporters_.empty();
  }
  std::optional<int64_t> sentence_limit() const final { return args_.max_num_sents; }
  bool writes_outputs() const final { return args_.mode != InferenceMode::score; }

 protected:
  LineInference(const InferenceArgs& args, Context& context);

  // Throws an InputError for a model of the wrong kind.
  virtual void expect_suitable(const InferenceModel& model) const = 0;
  // For each source, its outputs, best first. `indices` are the sources' places in their file.
  virtual std::vector<std::vector<Hypothesis>> find(const InferenceModel& model,
                                                    const PackedIds& sources,
                                                    std::span<const uint64_t> indices) const = 0;
  // Whether several threads may call find() at once, from now on.
  virtual bool can_find_side_by_side(const InferenceModel& /*model*/) const { return false; }
  virtual bool gives_n_best() const { return false; }

  std::string text_of(const Reader& reader, TokenSpan ids) const;

 private:
  struct Output {
    std::string text;
    Hypothesis hypothesis{};
  };
  struct Outputs {
    PackedIds sources;
    std::vector<std::vector<Output>> of_source;
  };

  Outputs run(const InferenceModel& model, const InputLines& input) const;
  void search(const InferenceModel& model, const InputLines& input, Outputs& outputs) const;
  void follow_given(const InferenceModel& model, const InputLines& input, Outputs& outputs) const;
  std::vector<std::string> as_lines(const Outputs& outputs, int64_t first_index) const;
  const GivenTargets& given() const;

  InferenceArgs args_;
  OutputProcessors post_processors_;
  std::shared_ptr<Batcher> batcher_;
  std::vector<std::shared_ptr<Reporter>> reporters_;
  mutable std::optional<GivenTargets> given_;
};

}  // namespace xtrain
