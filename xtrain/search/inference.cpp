#include "xtrain/search/inference.h"

#include "xtrain/base/strings.h"
#include "xtrain/formats/n_best.h"
#include "xtrain/formats/penman.h"

namespace xtrain {
namespace {

void write_block(const std::vector<std::string>& lines, const LineSink& output) {
  for (const std::string& line : lines) output(line);
  if (!lines.empty()) output("");
}

}  // namespace

std::vector<std::string> Inference::predict(const InferenceModel& model,
                                            const InputLines& input) const {
  const std::unique_ptr<Prediction> prediction = start(model, {});
  expect_file_count(model.src_reader(), input.columns.size(), "the input");
  std::vector<LineSource> files = input.sources();
  return lines_of(prediction->run(read(model, files, {})->read_all()));
}

std::unique_ptr<InputStream> Inference::read(const InferenceModel& model,
                                             std::span<LineSource> files,
                                             const std::optional<std::string>& tag) const {
  return std::make_unique<RecordStream>(files, model.src_reader(), tag);
}

Input Inference::accept(const InferenceModel& model, const Value& value,
                        const std::optional<std::string>& tag, const Path& name,
                        int64_t line) const {
  const Reader& reader = model.src_reader();
  const auto record_of = [&](const Value& one) {
    return with_tag(tag, reader.format().record_of(one));
  };
  return at_record(name, line, [&] {
    Text record{record_of(value)};
    std::string source;
    if (const auto* text = std::get_if<Text>(&value)) {
      source = text->text;
      record.prefix = text->prefix;
      for (const std::string& factor : text->factors)
        record.factors.push_back(record_of(Text{factor}));
    }
    if (record.factors.size() != reader.factor_readers().size()) {
      throw InputError("the model reads {} beside the text, but was given {}",
                       count_of(reader.factor_readers().size(), "factor"), record.factors.size());
    }
    return Input{std::move(record), line, std::move(source)};
  });
}

void Inference::write(const Result& result, const LineSink& output) const {
  if (result.candidates.empty()) return output(kNoDecodingAttempted);
  const Value& best = result.candidates[0].value;
  if (const auto* text = std::get_if<Text>(&best)) return output(text->text);
  if (const auto* graph = std::get_if<Graph>(&best))
    return write_block(write_penman(*graph), output);
  for (const Sentence& sentence : std::get<Sentences>(best)) write_block(sentence.lines(), output);
}

std::vector<std::string> Inference::lines_of(std::span<const Result> results) const {
  std::vector<std::string> lines;
  for (const Result& result : results)
    write(result, [&](std::string_view line) { lines.emplace_back(line); });
  return lines;
}

void Inference::prepare(const InferenceModel& model, const Inputs& inputs,
                        bool /*has_references*/) const {
  start(model, {});
  PackedIds encoded;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (std::holds_alternative<Text>(inputs.items[i].value))
      inputs.encode(i, model.src_reader(), encoded);
  }
}

}  // namespace xtrain
