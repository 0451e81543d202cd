#pragma once

#include <memory>

#include "xtrain/data/batcher.h"
#include "xtrain/data/output_processors.h"
#include "xtrain/search/inference.h"
#include "xtrain/search/search_strategy.h"

namespace xtrain {

class AutoRegressiveInference final : public Inference {
 public:
  struct Args {
    std::optional<int> max_src_len{};
    int crop_src_len = 1024;
    std::optional<int64_t> max_num_sents{};
    std::vector<Child<OutputProcessor>> post_process{};
    Child<SearchStrategy> search_strategy{"!BeamSearch {}"};
    Child<Batcher> batcher{"!InOrderBatcher {}"};
  };

  static constexpr auto spec = component<Inference>(
      "AutoRegressiveInference",
      "Searches for each line's output. An empty line gives an empty line.",
      arg("max_src_len", &Args::max_src_len,
          "A longer source gives `@@NO_DECODING_ATTEMPTED@@`, which evaluation leaves out.")
          .at_least(1),
      arg("crop_src_len", &Args::crop_src_len,
          "A longer source is cut to this many tokens, with a warning.")
          .at_least(2),
      arg("max_num_sents", &Args::max_num_sents, "Stop after this many lines.").at_least(1),
      arg("post_process", &Args::post_process,
          "Replaces the target reader's own way of making text."),
      arg("search_strategy", &Args::search_strategy, "How to search."),
      arg("batcher", &Args::batcher,
          "Groups the sources; a target counts as long as its source. It changes the speed, not "
          "the output."));

  AutoRegressiveInference(const Args& args, Context& context)
      : args_(args),
        post_processors_(context.build(args.post_process)),
        strategy_(context.build(args.search_strategy)),
        batcher_(context.build(args.batcher)) {}

  std::vector<std::string> predict(const Predictor& model, const InputLines& input) const override;
  std::optional<int64_t> sentence_limit() const override { return args_.max_num_sents; }

 private:
  using Texts = std::vector<std::string>;  // For one input, best first.

  std::vector<Texts> decode(const Predictor& model, const InputLines& input) const;
  std::string text_of(const Reader& reader, TokenSpan ids) const;
  const Tokens& blank_tokens(const Reader& reader) const;

  Args args_;
  OutputProcessors post_processors_;
  std::shared_ptr<SearchStrategy> strategy_;
  std::shared_ptr<Batcher> batcher_;
  mutable std::map<const Reader*, Tokens> blank_tokens_;
};

}  // namespace xtrain
