// The two Predictions of a LineInference: one searches for outputs, the other follows given ones.
#include <ATen/core/Tensor.h>

#include <algorithm>
#include <cmath>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/formats/n_best.h"
#include "xtrain/search/line_inference.h"
#include "xtrain/search/token_details.h"

namespace xtrain {
namespace {

std::optional<Trail> trail_of(const InferenceModel& model, const PackedIds& sources, size_t i,
                              TokenSpan target) {
  if (model.as_generator() == nullptr || target.empty()) return std::nullopt;
  Batch pair;
  pair.add(sources, i, target, 0);
  return retrace(*model.as_generator(), pair.src, pair.trg, KeepAttention::yes)[0];
}

std::vector<std::string> spell_each(const Reader& reader, TokenSpan ids) {
  std::vector<std::string> tokens;
  for (const Token& id : ids) tokens.push_back(id == kEndToken ? "</s>" : reader.spell({&id, 1}));
  return tokens;
}

}  // namespace

// What the modes share: the sources' ids, their hypotheses, and the reports.
class LineInference::Lines : public Prediction {
 protected:
  Lines(const LineInference& inference, const InferenceModel& model,
        const PredictionOptions& options)
      : Prediction(*inference.batcher_, inference.args_.max_num_sents),
        inference_(inference),
        model_(model),
        options_(options) {}

  void encode_sources(size_t crop, size_t positions) {
    sources_ = {};
    hypotheses_.assign(inputs().size(), {});
    for (size_t i = 0; Input& input : inputs().items) {
      if (model_.as_generator() != nullptr) {
        std::string& record = std::get<Text>(input.value).text;
        record = at_record(inputs().file(), input.line,
                           [&] { return model_.src_reader().as_source(std::move(record)); });
      }
      encode(i++, model_.src_reader(), sources_, crop, positions);
    }
  }

  // What is over max_src_len is not decoded, and so need not be cropped.
  size_t crop() const {
    const InferenceArgs& args = inference_.args_;
    return args.max_src_len && *args.max_src_len <= args.crop_src_len ? kAnyLength
                                                                      : args.crop_src_len;
  }

  void write_reports() {
    if (!options_.writes_reports || inference_.reporters_.empty()) return;
    size_t attention_wanted = 0;
    for (const auto& reporter : inference_.reporters_) {
      attention_wanted = std::max(attention_wanted, reporter->attention_wanted());
    }
    std::vector<ReportedSentence> sentences;
    for (size_t i = 0; i < inputs().size(); ++i) {
      if (result(i).candidates.empty() || result(i).status == Result::Status::skipped) continue;
      const Tokens target = hypotheses_[i][0].with_end();
      ReportedSentence& sentence = sentences.emplace_back(
          inputs().text(i).text, std::get<Text>(result(i).candidates[0].value).text);
      if (i < options_.references.size()) sentence.reference = options_.references[i];
      sentence.source_tokens = spell_each(model_.src_reader(), sources_[i]);
      sentence.output_tokens = spell_each(model_.trg_reader(), target);
      if (sentences.size() <= attention_wanted) {
        sentence.attention = trail_of(model_, sources_, i, target).value_or(Trail{}).attention;
      }
    }
    for (const auto& reporter : inference_.reporters_) reporter->report(sentences);
  }

  const LineInference& inference_;
  const InferenceModel& model_;
  PredictionOptions options_;
  PackedIds sources_;
  SearchResults hypotheses_;  // One for each candidate of each input.
};

// Mode onebest. A unit is a source.
class LineInference::Searching final : public Lines {
 public:
  Searching(const LineInference& inference, const InferenceModel& model,
            const PredictionOptions& options, Finder finder)
      : Lines(inference, model, options), finder_(std::move(finder)) {}

  bool is_reentrant() const override { return finder_.is_reentrant; }

 private:
  std::vector<Example> plan() override {
    const std::optional<int> longest = inference_.args_.max_src_len;
    const bool skips_what_has_no_position =
        longest && std::cmp_less_equal(*longest, model_.longest_source());
    encode_sources(crop(), skips_what_has_no_position ? kAnyLength : model_.longest_source());
    find_requirements();
    std::vector<Example> units;
    for (uint32_t i = 0; i < sources_.size(); ++i) {
      const auto length = static_cast<uint32_t>(sources_.length(i));
      if (length == 1) {
        hypotheses_[i].emplace_back();
        Candidate& empty = result(i).candidates.emplace_back(Text{});
        if (control().token_scores) empty.tokens.emplace();
        if (control().alignments) empty.alignment.emplace();
      } else if (longest && std::cmp_greater(length, *longest)) {
        result(i).status = Result::Status::skipped;
      } else {
        units.push_back({i, length, length});
      }
    }
    return units;
  }

  const OutputControl& control() const {
    static const OutputControl none;
    return options_.control != nullptr ? *options_.control : none;
  }

  void find_requirements() {
    requirements_.clear();
    for (size_t i = 0; i < sources_.size(); ++i) {
      const Text& source = inputs().text(i);
      requirements_.push_back(at_record(inputs().file(), inputs().items[i].line, [&] {
        return Requirements(model_.trg_reader(), source.prefix,
                            control().glossary.terms_in(source.text));
      }));
    }
    if (std::ranges::all_of(requirements_, &Requirements::empty)) requirements_.clear();
  }

  void predict(std::span<const Example> batch) override {
    const auto [sources, indices] = gather(sources_, batch);
    std::vector<Requirements> requirements;
    for (const Example& unit : batch) {
      if (!requirements_.empty()) requirements.push_back(requirements_[unit.index]);
    }
    for (size_t i = 0;
         std::vector<Hypothesis>& found : finder_.find(sources, indices, requirements))
      hypotheses_[batch[i++].index] = std::move(found);
    for (const Example& unit : batch) make_candidates(unit.index);
    if (control().token_scores || control().alignments) add_details(batch);
  }

  void make_candidates(size_t input) {
    std::vector<Candidate>& candidates = result(input).candidates;
    candidates.clear();
    for (const Hypothesis& found : hypotheses_[input]) {
      candidates.push_back({.value = Text{inference_.text_of(model_.trg_reader(), found.tokens)},
                            .reached_limit = !found.finished});
      if (finder_.gives_scores) candidates.back().score = found.log_probability;
    }
  }

  // Decodes the outputs once more, since a search keeps nothing of its steps.
  void add_details(std::span<const Example> batch) {
    Batch pairs;
    for (const Example& unit : batch) {
      for (const Hypothesis& found : hypotheses_[unit.index])
        pairs.add(sources_, unit.index, found.with_end(), 0);
    }
    const std::vector<Trail> trails =
        retrace(*model_.as_generator(), pairs.src, pairs.trg,
                control().alignments ? KeepAttention::yes : KeepAttention::no);
    for (size_t k = 0; const Example& unit : batch) {
      Result& own = result(unit.index);
      for (Candidate& candidate : own.candidates) {
        if (control().token_scores)
          candidate.tokens = scored_tokens(model_.trg_reader(), pairs.trg[k], trails[k]);
        if (control().alignments) {
          candidate.alignment = align_by_attention(
              {model_.src_reader(), pairs.src[k], inputs().text(unit.index).text}, own.source,
              {model_.trg_reader(), pairs.trg[k], std::get<Text>(candidate.value).text}, trails[k]);
        }
        ++k;
      }
    }
  }

  void finish() override {
    size_t cut_off = 0;
    for (size_t i = 0; i < sources_.size(); ++i)
      cut_off += !result(i).candidates.empty() && result(i).candidates[0].reached_limit ? 1 : 0;
    if (cut_off > 0) {
      log::info("{}: {} of {} reached the length limit of the search", inputs().file().string(),
                cut_off, count_of(sources_.size(), "output"));
    }
    write_reports();
  }

  Finder finder_;
  std::vector<Requirements> requirements_;  // None if no source has any.
};

// The modes that follow the targets of a ref_file. A unit is a source with one of its targets.
class LineInference::Following final : public Lines {
 public:
  Following(const LineInference& inference, const InferenceModel& model,
            const PredictionOptions& options)
      : Lines(inference, model, options), given_(inference.given()) {}

 private:
  struct Pair {
    size_t source;
    size_t rank;
    int64_t line;
  };

  std::vector<Example> plan() override {
    encode_sources(crop(), model_.longest_source());
    pairs_.clear();
    std::vector<Example> units;
    for (size_t i = 0; i < sources_.size(); ++i) {
      for (const auto& [text, line] : given_.of_source(inputs().first_index + i)) {
        Tokens ids = encode_target(i, text, line);
        units.emplace_back(pairs_.size(), sources_.length(i), ids.size());
        pairs_.push_back({i, hypotheses_[i].size(), line});
        if (hypotheses_[i].empty() && text == kNoDecodingAttempted)
          result(i).status = Result::Status::skipped;
        ids.pop_back();
        hypotheses_[i].push_back({.tokens = std::move(ids), .finished = true});
        result(i).candidates.push_back({Text{text}});
      }
    }
    return units;
  }

  Tokens encode_target(size_t source, const std::string& text, int64_t line) const {
    Tokens ids = encode_line(model_.trg_reader(), text, given_.file(), line);
    if (model_.needs_aligned_targets()) {
      expect_aligned(inputs().file(), sources_.length(source), given_.file(), ids.size(), line);
    }
    const size_t longest = std::min<size_t>(kLongestPairByDefault, model_.longest_target());
    if (ids.size() <= longest) return ids;
    throw InputError("{}:{}: over the limit of {} tokens", given_.file().string(), line, longest);
  }

  void predict(std::span<const Example> units) override {
    Batch batch;
    for (const Example& unit : units) {
      const Pair& pair = pairs_[unit.index];
      batch.add(sources_, pair.source, hypotheses_[pair.source][pair.rank].with_end(), unit.index);
    }
    Pass pass = Pass::evaluation();
    const Tensor scores = model_.log_probabilities(batch, pass);
    for (int64_t i = 0; i < std::ssize(units); ++i) {
      const Pair& pair = pairs_[units[i].index];
      const auto score = scores[i].item<double>();
      result(pair.source).candidates[pair.rank].score = score;
      if (inference_.args_.mode != InferenceMode::forceddebug) continue;
      const std::optional<Trail> trail = trail_of(model_, batch.src, i, batch.trg[i]);
      if (trail && !(std::abs(trail->log_probability() - score) <= 1e-3 * std::max(1.0, -score))) {
        throw Error("{}:{}: decoding scores this line {}, but training {}", given_.file().string(),
                    pair.line, trail->log_probability(), score);
      }
    }
  }

  void finish() override { write_reports(); }

  [[noreturn]] void refuse(const Example& unit) const override {
    throw InputError("{}:{}: this line and its source do not fit the free memory",
                     given_.file().string(), pairs_[unit.index].line);
  }

  const GivenTargets& given_;
  std::vector<Pair> pairs_;
};

std::unique_ptr<Prediction> LineInference::start(const InferenceModel& model,
                                                 const PredictionOptions& options) const {
  Finder finder = finder_for(model, options.control);
  if (args_.mode != InferenceMode::onebest)
    return std::make_unique<Following>(*this, model, options);
  return std::make_unique<Searching>(*this, model, options, std::move(finder));
}

}  // namespace xtrain
