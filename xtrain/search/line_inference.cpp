#include "xtrain/search/line_inference.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <cmath>

#include <c10/core/GradMode.h>
#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/pair_filter.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/nn/thread_settings.h"
#include "xtrain/search/fitting_batches.h"

namespace xtrain {
namespace {

// A generator's steps along a given output.
struct Trail {
  double log_probability = 0;
  std::vector<std::vector<float>> attention;
};

std::optional<Trail> retrace(const InferenceModel& model, const PackedIds& sources, size_t i,
                             TokenSpan target) {
  const auto* generator = model.as_generator();
  if (generator == nullptr) return std::nullopt;
  const c10::NoGradGuard no_grad;
  PackedIds source;
  source.add(sources, i);
  const std::unique_ptr<Decoding> decoding = generator->start(source);
  Trail trail;
  for (Token last = kStartToken; const Token next : target) {
    trail.log_probability += decoding->step({&last, 1})[0][next].item<double>();
    if (auto weights = decoding->attention(0); !weights.empty()) {
      trail.attention.push_back(std::move(weights));
    }
    last = next;
  }
  return trail;
}

std::vector<std::string> spell_each(const Reader& reader, TokenSpan ids) {
  std::vector<std::string> tokens;
  for (const Token& id : ids) tokens.push_back(id == kEndToken ? "</s>" : reader.spell({&id, 1}));
  return tokens;
}

}  // namespace

void InferenceArgs::check(Problems& problems) const {
  if (mode != InferenceMode::onebest && !ref_file) {
    problems.error("mode", "this mode needs a ref_file");
  }
  if (mode == InferenceMode::onebest && ref_file) {
    problems.warn("ref_file", "ref_file has no effect in mode onebest");
  }
  if (mode == InferenceMode::score && !reporter.empty()) {
    problems.error("reporter", "mode score gives no output to report on; use mode forced");
  }
}

LineInference::LineInference(const InferenceArgs& args, Context& context)
    : args_(args),
      post_processors_(context.build(args.post_process)),
      batcher_(context.build(args.batcher)),
      reporters_(context.build(args.reporter)) {}

std::string LineInference::text_of(const Reader& reader, TokenSpan ids) const {
  return post_processors_.empty() ? reader.decode(ids)
                                  : process_output(post_processors_, reader.spell(ids));
}

const GivenTargets& LineInference::given() const {
  if (!given_) given_.emplace(args_.ref_file.value().path);
  return *given_;
}

void LineInference::prepare(const InferenceModel& model, bool has_references) const {
  expect_suitable(model);
  for (const auto& reporter : reporters_) {
    if (reporter->needs_references() && !has_references) {
      throw InputError("a reporter compares with references, so it needs an !AccuracyEvalTask");
    }
    reporter->prepare();
  }
}

void LineInference::expect_source_count(const Path& file, size_t count) const {
  if (args_.mode != InferenceMode::onebest) given().expect_source_count(file, count);
}

LineInference::Outputs LineInference::run(const InferenceModel& model,
                                          const InputLines& input) const {
  expect_suitable(model);
  const auto available = static_cast<int64_t>(input.size());
  const int64_t count =
      args_.max_num_sents
          ? std::clamp<int64_t>(*args_.max_num_sents - input.first_index, 0, available)
          : available;
  Outputs outputs;
  outputs.of_source.resize(count);
  // What is over max_src_len is not decoded, and so need not be cropped.
  const bool skips_first = args_.max_src_len && *args_.max_src_len <= args_.crop_src_len;
  const bool skips_all_that_is_too_long =
      args_.mode == InferenceMode::onebest && args_.max_src_len &&
      std::cmp_less_equal(*args_.max_src_len, model.longest_source());
  const size_t crop = skips_first ? kAnyLength : args_.crop_src_len;
  const size_t positions = skips_all_that_is_too_long ? kAnyLength : model.longest_source();
  for (int64_t i = 0; i < count; ++i) {
    input.encode(i, model.src_reader(), outputs.sources, std::min(crop, positions),
                 crop <= positions ? "crop_src_len" : "the model's positions");
  }
  const InferenceScope scope;
  if (args_.mode == InferenceMode::onebest) {
    search(model, input, outputs);
  } else {
    follow_given(model, input, outputs);
  }
  return outputs;
}

void LineInference::search(const InferenceModel& model, const InputLines& input,
                           Outputs& outputs) const {
  std::vector<Example> examples;
  for (uint32_t i = 0; i < outputs.sources.size(); ++i) {
    const auto length = static_cast<uint32_t>(outputs.sources[i].size());
    if (length == 1 || (args_.max_src_len && std::cmp_greater(length, *args_.max_src_len))) {
      outputs.of_source[i].push_back({std::string(length == 1 ? "" : kNoDecodingAttempted)});
    } else {
      examples.push_back({i, length, length});
    }
  }
  std::vector<std::span<Example>> batches = batcher_->cut(examples, Random());
  std::ranges::stable_sort(batches, std::greater(),
                           [](std::span<Example> batch) { return batch[0].src_len; });
  const auto search_batch = [&](std::span<Example> batch) {
    stop_if_requested();
    PackedIds sources;
    std::vector<uint64_t> indices;
    for (const Example& example : batch) {
      sources.add(outputs.sources, example.index);
      indices.push_back(input.first_index + example.index);
    }
    for (size_t i = 0; std::vector<Hypothesis>& found : find(model, sources, indices)) {
      std::vector<Output>& own = outputs.of_source[batch[i++].index];
      own.clear();
      for (Hypothesis& hypothesis : found) own.push_back({"", std::move(hypothesis)});
    }
  };
  // A batch to a thread needs no waiting between operations.
  if (std::ssize(batches) >= free_threads() && compute_device().is_cpu() &&
      can_find_side_by_side(model)) {
    for_each_job(std::ssize(batches), [&](int64_t number) {
      if (fits_in_memory([&] { search_batch(batches[number]); })) batches[number] = {};
    });
    std::erase_if(batches, [](std::span<Example> batch) { return batch.empty(); });
  }
  for (const std::span<Example> batch : batches) {
    work_in_parts_that_fit(batch, search_batch, [&](const Example& example) {
      refuse_search(input.file(), input.line_number(example.index), example.src_len);
    });
  }
  size_t cut_off = 0;
  for (const Example& example : examples) {
    std::vector<Output>& own = outputs.of_source[example.index];
    cut_off += own[0].hypothesis.finished ? 0 : 1;
    for (Output& output : own) output.text = text_of(model.trg_reader(), output.hypothesis.tokens);
  }
  if (cut_off > 0) {
    log::info("{}: {} of {} reached the length limit of the search", input.file().string(), cut_off,
              count_of(outputs.sources.size(), "output"));
  }
}

void LineInference::follow_given(const InferenceModel& model, const InputLines& input,
                                 Outputs& outputs) const {
  struct Pair {
    size_t source;
    size_t rank;
    int64_t line;
  };
  const size_t longest = std::min<size_t>(kLongestPairByDefault, model.longest_target());
  std::vector<Pair> pairs;
  std::vector<Example> examples;
  for (size_t i = 0; i < outputs.sources.size(); ++i) {
    for (const auto& [text, line] : given().of_source(input.first_index + i)) {
      Tokens ids = encode_line(model.trg_reader(), text, given().file(), line);
      if (model.needs_aligned_targets()) {
        expect_aligned(input.file(), outputs.sources[i].size(), given().file(), ids.size(), line);
      }
      if (ids.size() > longest) {
        throw InputError("{}:{}: over the limit of {} tokens", given().file().string(), line,
                         longest);
      }
      examples.emplace_back(pairs.size(), outputs.sources[i].size(), ids.size());
      pairs.push_back({i, outputs.of_source[i].size(), line});
      ids.pop_back();
      outputs.of_source[i].push_back({text, {.tokens = std::move(ids), .finished = true}});
    }
  }
  const auto hypothesis_of = [&](const Pair& pair) -> Hypothesis& {
    return outputs.of_source[pair.source][pair.rank].hypothesis;
  };
  const auto score_batch = [&](std::span<Example> members) {
    stop_if_requested();
    Batch batch;
    for (const Example& example : members) {
      const Pair& pair = pairs[example.index];
      batch.add(outputs.sources, pair.source, hypothesis_of(pair).with_end(), example.index);
    }
    Pass pass = Pass::evaluation();
    const Tensor scores = model.log_probabilities(batch, pass);
    for (int64_t i = 0; i < std::ssize(members); ++i) {
      const Pair& pair = pairs[members[i].index];
      const double score = hypothesis_of(pair).log_probability = scores[i].item<double>();
      if (args_.mode != InferenceMode::forceddebug) continue;
      const std::optional<Trail> trail = retrace(model, batch.src, i, batch.trg[i]);
      if (trail && !(std::abs(trail->log_probability - score) <= 1e-3 * std::max(1.0, -score))) {
        throw Error("{}:{}: decoding scores this line {}, but training {}", given().file().string(),
                    pair.line, trail->log_probability, score);
      }
    }
  };
  for (const std::span<Example> members : batcher_->cut(examples, Random())) {
    work_in_parts_that_fit(members, score_batch, [&](const Example& example) {
      throw InputError("{}:{}: this line and its source do not fit the free memory",
                       given().file().string(), pairs[example.index].line);
    });
  }
}

std::vector<std::string> LineInference::as_lines(const Outputs& outputs,
                                                 int64_t first_index) const {
  const bool scored = args_.write_scores || args_.mode == InferenceMode::score;
  const bool indexed =
      scored || (args_.mode == InferenceMode::onebest ? gives_n_best() : given().is_n_best());
  std::vector<std::string> lines;
  for (int64_t index = first_index; const std::vector<Output>& own : outputs.of_source) {
    for (const auto& [text, hypothesis] : own) {
      lines.push_back(indexed ? fmt::format("{} ||| {}", index, text) : text);
      if (scored) lines.back() += fmt::format(" ||| score={:.6f}", hypothesis.log_probability);
    }
    ++index;
  }
  return lines;
}

std::vector<std::string> LineInference::predict(const InferenceModel& model,
                                                const InputLines& input) const {
  return as_lines(run(model, input), input.first_index);
}

std::vector<std::string> LineInference::predict_and_report(
    const InferenceModel& model, const InputLines& input,
    std::span<const std::string> references) const {
  const Outputs outputs = run(model, input);
  size_t attention_wanted = 0;
  for (const auto& reporter : reporters_) {
    attention_wanted = std::max(attention_wanted, reporter->attention_wanted());
  }
  std::vector<ReportedSentence> sentences;
  for (size_t i = 0; i < outputs.of_source.size() && !reporters_.empty(); ++i) {
    if (outputs.of_source[i].empty() || outputs.of_source[i][0].text == kNoDecodingAttempted) {
      continue;
    }
    const Tokens target = outputs.of_source[i][0].hypothesis.with_end();
    ReportedSentence& sentence =
        sentences.emplace_back(input.lines()[i], outputs.of_source[i][0].text);
    if (i < references.size()) sentence.reference = references[i];
    sentence.source_tokens = spell_each(model.src_reader(), outputs.sources[i]);
    sentence.output_tokens = spell_each(model.trg_reader(), target);
    if (sentences.size() <= attention_wanted) {
      sentence.attention = retrace(model, outputs.sources, i, target).value_or(Trail{}).attention;
    }
  }
  for (const auto& reporter : reporters_) reporter->report(sentences);
  return as_lines(outputs, input.first_index);
}

}  // namespace xtrain
