#include "xtrain/search/line_inference.h"

#include "xtrain/formats/n_best.h"

namespace xtrain {

namespace {

// The further fields of a line of output. Links are in the Pharaoh format.
std::string details_of(const Candidate& candidate) {
  std::string fields;
  if (candidate.tokens) {
    fields += " |||";
    for (const auto& [text, score] : *candidate.tokens)
      fields += fmt::format(" {} {:.4f}", text, score);
  }
  if (candidate.alignment) {
    fields += " |||";
    for (const auto& [source, target] : candidate.alignment->links)
      fields += fmt::format(" {}-{}", source, target);
  }
  return fields;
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
  const std::scoped_lock lock(given_mutex_);
  if (!given_) given_.emplace(args_.ref_file.value().path);
  return *given_;
}

void LineInference::prepare(const InferenceModel& model, const Inputs& inputs,
                            bool has_references) const {
  Inference::prepare(model, inputs, has_references);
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

void LineInference::write(const Result& result, const LineSink& output) const {
  const bool is_scored = args_.write_scores || args_.mode == InferenceMode::score;
  const bool is_indexed =
      is_scored || (args_.mode == InferenceMode::onebest ? gives_n_best() : given().is_n_best());
  const auto write_line = [&](std::string_view text, const Candidate& candidate) {
    std::string line =
        is_indexed ? fmt::format("{} ||| {}", result.index, text) : std::string(text);
    if (is_scored) line += fmt::format(" ||| score={:.6f}", candidate.score.value_or(0));
    output(line + details_of(candidate));
  };
  if (result.status == Result::Status::skipped && result.candidates.empty())
    write_line(kNoDecodingAttempted, {});
  for (const Candidate& candidate : result.candidates)
    write_line(std::get<Text>(candidate.value).text, candidate);
}

}  // namespace xtrain
