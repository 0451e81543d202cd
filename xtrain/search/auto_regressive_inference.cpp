#include "xtrain/search/auto_regressive_inference.h"

#include <c10/core/GradMode.h>

#include <utility>

#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"

namespace xtrain {

std::string AutoRegressiveInference::text_of(const Reader& reader, TokenSpan ids) const {
  return post_processors_.empty() ? reader.decode(ids)
                                  : process_output(post_processors_, reader.spell(ids));
}

const Tokens& AutoRegressiveInference::blank_tokens(const Reader& reader) const {
  const auto [entry, is_new] = blank_tokens_.try_emplace(&reader);
  for (Token id = kEndToken + 1; is_new && id < reader.vocab_size(); ++id) {
    if (trim(text_of(reader, {&id, 1})).empty()) entry->second.push_back(id);
  }
  return entry->second;
}

std::vector<AutoRegressiveInference::Texts> AutoRegressiveInference::decode(
    const Predictor& model, const InputLines& input) const {
  const auto* generator = dynamic_cast<const Generator*>(&model);
  if (generator == nullptr)
    throw InputError("!AutoRegressiveInference needs a model that generates token by token");

  std::vector<Texts> outputs(input.lines.size());
  std::vector<Tokens> sources(input.lines.size());
  std::vector<Example> examples;
  for (uint32_t i = 0; i < sources.size(); ++i) {
    const int64_t line = input.first_index + i + 1;
    Tokens& source = sources[i] = encode_line(model.src_reader(), input.lines[i], input.file, line);
    if (source.size() == 1 || (args_.max_src_len && std::ssize(source) > *args_.max_src_len)) {
      outputs[i].emplace_back(source.size() == 1 ? "" : kNoDecodingAttempted);
      continue;
    }
    if (std::ssize(source) > args_.crop_src_len) {
      log::warn("{}:{}: cropped from {} tokens to the limit of {} (crop_src_len)",
                input.file.string(), line, source.size(), args_.crop_src_len);
      source.resize(args_.crop_src_len);
      source.back() = kEndToken;
    }
    batcher_->prepare_source(source);
    const auto length = static_cast<uint32_t>(source.size());
    examples.push_back({i, length, length});
  }

  const c10::NoGradGuard no_grad;
  size_t cut_off = 0;
  for (const std::span<Example> batch : batcher_->cut(examples, Random())) {
    stop_if_requested();
    PackedIds packed;
    for (const Example& example : batch) packed.add(sources[example.index]);
    const auto found = strategy_->search({*generator, packed, blank_tokens(model.trg_reader())});
    for (size_t i = 0; i < batch.size(); ++i) {
      cut_off += found[i][0].finished ? 0 : 1;
      for (const Hypothesis& hypothesis : found[i]) {
        outputs[batch[i].index].push_back(text_of(model.trg_reader(), hypothesis.tokens));
      }
    }
  }
  if (cut_off > 0) {
    log::info("{}: {} of {} reached the length limit of the search", input.file.string(), cut_off,
              count_of(outputs.size(), "output"));
  }
  return outputs;
}

std::vector<std::string> AutoRegressiveInference::predict(const Predictor& model,
                                                          const InputLines& input) const {
  InputLines wanted = input;
  if (args_.max_num_sents) {
    wanted.lines = input.lines.first(
        std::clamp<int64_t>(*args_.max_num_sents - input.first_index, 0, std::ssize(input.lines)));
  }
  std::vector<std::string> lines;
  int64_t index = input.first_index;
  for (Texts& texts : decode(model, wanted)) {
    for (std::string& text : texts) {
      lines.push_back(strategy_->gives_n_best() ? fmt::format("{} ||| {}", index, text)
                                                : std::move(text));
    }
    ++index;
  }
  return lines;
}

}  // namespace xtrain
