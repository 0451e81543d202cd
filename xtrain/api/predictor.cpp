#include "xtrain/api/predictor.h"

#include <mutex>

#include "xtrain/base/strings.h"
#include "xtrain/experiment/experiment.h"
#include "xtrain/experiment/saved_model.h"
#include "xtrain/formats/penman.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/runtime.h"
#include "xtrain/nn/thread_settings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kValuesName = "<input>";

std::vector<std::string> strings_in(const Value& value) {
  if (const auto* graph = std::get_if<Graph>(&value)) {
    if (graph->nodes.empty()) throw InputError("a graph needs a node");
    return write_penman(*graph);
  }
  std::vector<std::string> strings;
  if (const auto* text = std::get_if<Text>(&value)) {
    strings = text->factors;
    strings.insert(strings.end(), {text->text, text->prefix});
    return strings;
  }
  for (const Sentence& sentence : std::get<Sentences>(value)) {
    for (const Sentence::Word& word : sentence.words)
      strings.insert(strings.end(), word.fields.begin(), word.fields.end());
  }
  return strings;
}

// A value has not come through a LineReader, which makes these checks for a file.
void expect_readable(const Value& value) {
  for (const std::string& text : strings_in(value)) {
    if (const size_t at = find_invalid_utf8(text); at != std::string::npos)
      throw InputError("invalid UTF-8 at byte {}", at + 1);
    if (text.find('\0') != std::string::npos) throw InputError("the text holds a NUL character");
    if (text.size() > kMaxLineBytes)
      throw InputError("the text is over the limit of {} MiB", kMaxLineBytes >> 20);
  }
}

}  // namespace

class Predictor::Loaded {
 public:
  Loaded(const Path& model_file, const LoadOptions& options, const Registry& registry)
      : packed_weights_(options.precision == WeightPrecision::int8 ? ops::MatmulPrecision::int8
                                                                   : ops::MatmulPrecision::float32),
        settings_{.device = find_device(options.device), .flushes_denormals = true},
        threads_(options.threads) {
    if (threads_ && *threads_ < 1)
      throw InputError("threads must be at least 1, got {}", *threads_);
    if (options.precision != WeightPrecision::float32 &&
        (!settings_.device->is_cpu() || chosen_kernels() != Kernels::fused)) {
      throw InputError("the precision int8 is for xtrain's own kernels, which run on the CPU");
    }
    const SettingsScope scope(settings_);
    const ThreadCountScope thread_count(threads_);
    model_ = load_model(model_file, options.settings, registry, options.task);
    start();  // So that a wrong inference is refused now, and its tables are ready.
    // Only now: a model may try its parts as it is built, before they have their weights.
    settings_.packed_weights = &packed_weights_;
  }

  const Model& model() const { return *model_; }
  const Inference& inference() const { return model_->inference(); }
  std::unique_ptr<Prediction> start(const PredictionOptions& options = {}) const {
    return inference().start(*model_, options);
  }

  void expect_tag(const Inputs& inputs, const PredictOptions& options) const {
    model_->expect_tag(options.src_tag, inputs, options.names.src_tag, inference().output_kind());
  }

  // What is asked of an annotator, or an InputError if the model is none.
  AnnotationControl annotation_in(const PredictOptions& options) const {
    const AnnotationControl& asked = options.control.annotation;
    if (asked == AnnotationControl() || inference().abilities(*model_).annotates) return asked;
    throw InputError(
        "given annotation, confidences, token ranges and treebanks are for taggers and parsers");
  }

  // Null if nothing is asked for, or an InputError if the model cannot do it.
  const OutputControl* control_in(const PredictOptions& options, bool has_prefixes) const {
    if (options.control == OutputControl{.annotation = options.control.annotation} && !has_prefixes)
      return nullptr;
    options.control.check();
    if (inference().abilities(*model_).takes_control) return &options.control;
    throw InputError(
        "a glossary, a prefix, sampling, a ban on repeats, token scores and alignments are for "
        "models that search freely for a line of text");
  }

  std::vector<Result> run(Prediction& prediction, Inputs inputs) const {
    std::unique_lock turn(turn_, std::defer_lock);
    if (!prediction.is_reentrant()) turn.lock();
    const SettingsScope scope(settings_);
    const ThreadCountScope thread_count(threads_);
    return prediction.run(std::move(inputs));
  }

 private:
  std::shared_ptr<const Model> model_;
  ops::PackedWeightCache packed_weights_;
  ThreadSettings settings_;
  std::optional<int> threads_;
  mutable std::mutex turn_;
};

Predictor Predictor::load(const Path& model_file, const LoadOptions& options) {
  static const Registry registry = builtin_registry();
  return load(model_file, options, registry);
}

Predictor Predictor::load(const Path& model_file, const LoadOptions& options,
                          const Registry& registry) {
  return Predictor(std::make_shared<Loaded>(model_file, options, registry));
}

OutputKind Predictor::output_kind() const { return loaded_->inference().output_kind(); }

std::optional<int64_t> Predictor::sentence_limit() const {
  return loaded_->inference().sentence_limit();
}

Abilities Predictor::abilities() const { return loaded_->inference().abilities(loaded_->model()); }

std::vector<Result> Predictor::predict(std::span<const Value> values,
                                       const PredictOptions& options) const {
  const Model& model = loaded_->model();
  Inputs inputs{std::vector<Path>(1 + model.src_reader().factor_readers().size(), kValuesName)};
  for (const Value& value : values) {
    const int64_t line = std::ssize(inputs) + 1;
    at_record(kValuesName, line, [&] { expect_readable(value); });
    inputs.items.push_back(
        loaded_->inference().accept(model, value, options.src_tag, kValuesName, line));
  }
  inputs.first_index = options.first_index;
  loaded_->expect_tag(inputs, options);
  loaded_->inference().expect_source_count(kValuesName, inputs.size());
  const bool has_prefixes = std::ranges::any_of(values, [](const Value& value) {
    return std::holds_alternative<Text>(value) && !std::get<Text>(value).prefix.empty();
  });
  const std::unique_ptr<Prediction> prediction =
      loaded_->start({.inputs_are_separate = true,
                      .control = loaded_->control_in(options, has_prefixes),
                      .annotation = loaded_->annotation_in(options)});
  std::vector<Result> results = loaded_->run(*prediction, std::move(inputs));
  while (results.size() < values.size())
    results.push_back(
        {.index = options.first_index + std::ssize(results), .status = Result::Status::skipped});
  return results;
}

void Predictor::predict(std::vector<File> files,
                        const std::function<void(std::span<const Result>)>& use,
                        const PredictOptions& options) const {
  const Inference& inference = loaded_->inference();
  loaded_->expect_tag({}, options);
  expect_file_count(loaded_->model().src_reader(), files.size(), options.names.files);
  std::vector<LineSource> sources;
  for (File& file : files) sources.emplace_back(std::move(file));
  const std::unique_ptr<Prediction> prediction =
      loaded_->start({.control = loaded_->control_in(options, options.prefix_of != nullptr),
                      .annotation = loaded_->annotation_in(options)});
  const auto answer = [&](Inputs block) {
    loaded_->expect_tag(block, options);
    for (int64_t index = block.first_index; Input& input : block.items) {
      if (options.prefix_of) std::get<Text>(input.value).prefix = options.prefix_of(index++);
    }
    use(loaded_->run(*prediction, std::move(block)));
  };
  const auto at_end = [&](size_t count) {
    inference.expect_source_count(sources[0].name(), count);
  };
  inference.read(loaded_->model(), sources, options.src_tag)
      ->for_each_block(inference.sentence_limit(), answer, at_end);
}

std::string Predictor::format(std::span<const Result> results) const {
  return join_lines(loaded_->inference().lines_of(results));
}

}  // namespace xtrain
