#pragma once

#include <array>

#include <functional>
#include <mutex>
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

// An inference from a line to a line. It has the modes, the making of text and the reports, and
// leaves only the finding of outputs to a derived class.
class LineInference : public Inference {
 public:
  OutputKind output_kind() const final {
    return args_.mode == InferenceMode::score ? OutputKind::scores : OutputKind::text;
  }
  std::unique_ptr<Prediction> start(const InferenceModel& model,
                                    const PredictionOptions& options) const final;
  void write(const Result& result, const LineSink& output) const final;

  std::optional<int64_t> sentence_limit() const final { return args_.max_num_sents; }
  void expect_source_count(const Path& file, size_t count) const final;
  void prepare(const InferenceModel& model, const Inputs& inputs, bool has_references) const final;
  bool can_work_in_parts(const Inputs& /*inputs*/) const final {
    return args_.mode == InferenceMode::onebest && reporters_.empty();
  }

 protected:
  LineInference(const InferenceArgs& args, Context& context);

  // Finds the outputs of one model.
  struct Finder {
    // For each source, its outputs, best first. `indices` are the sources' places in their file.
    // There are requirements for each source or for none.
    std::function<SearchResults(const PackedIds& sources, std::span<const uint64_t> indices,
                                std::span<const Requirements> requirements)>
        find;
    bool gives_scores = true;
    bool is_reentrant = false;  // Several threads may call `find` at once.
  };

  // Throws an InputError for a model of the wrong kind.
  virtual Finder finder_for(const InferenceModel& model, const OutputControl* control) const = 0;
  virtual bool gives_n_best() const { return false; }

  bool searches() const { return args_.mode == InferenceMode::onebest; }
  std::string text_of(const Reader& reader, TokenSpan ids) const;

 private:
  class Lines;
  class Searching;
  class Following;

  const GivenTargets& given() const;

  InferenceArgs args_;
  OutputProcessors post_processors_;
  std::shared_ptr<Batcher> batcher_;
  std::vector<std::shared_ptr<Reporter>> reporters_;
  // The ref_file is read at first need, since an earlier step of the experiment may make it.
  mutable std::mutex given_mutex_;
  mutable std::optional<GivenTargets> given_;
};

}  // namespace xtrain
