#include "xtrain/pretrained/source.h"

#include <algorithm>
#include <ranges>

#include "xtrain/base/checksum.h"
#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/pretrained/hub/vocabulary_edit.h"
#include "xtrain/pretrained/trimming.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

void SourceArgs::check(Problems& problems) const {
  if (!vocab_size && !vocab_files.empty())
    problems.error("vocab_files", "vocab_files needs a vocab_size");
}

PretrainedSource::PretrainedSource(SourceArgs args, std::optional<Kind> kind, Context& context,
                                   const std::string& prefix)
    : args_(std::move(args)) {
  config_ = context.keep_with_model(".config.json", [&] {
    fetch(kind, prefix, context);
    return config_;
  });
  architecture_ = hub::read_architecture(config_, name());
  expect_kind(kind, context);
  const auto fetched_names = [&] {
    const auto keys = files_ | std::views::keys;
    return std::vector(keys.begin(), keys.end());
  };
  const LabelSet names(context, "files", fetched_names, LabelSet::Growth::never);
  for (const std::string& file : names.labels()) {
    files_[file] = context.keep_with_model("." + Path(file).filename().string(),
                                           [&] { return files_.at(file); });
  }
  kept_tokens_ = keep_trimmed_ids(kept_tokens_, architecture_.vocab_size, context);
  scheme_ = &hub::scheme_for({files_, name()}, architecture_.model_type, name());
}

void PretrainedSource::expect_kind(std::optional<Kind> kind, const Context& context) const {
  if (!kind || architecture_.decoder.has_value() == (kind == Kind::seq2seq)) return;
  throw InputError("{}: {} has the model_type '{}', which is for a {}", context.path(), name(),
                   architecture_.model_type,
                   kind == Kind::encoder ? "!PretrainedSeq2Seq" : "!PretrainedEncoder");
}

void PretrainedSource::fetch(std::optional<Kind> kind, const std::string& prefix,
                             const Context& context) {
  const std::optional<Path> config = repository().find("config.json");
  if (!config) throw InputError("{} is no model: it has no config.json", name());
  config_ = read_file(*config);
  architecture_ = hub::read_architecture(config_, name());
  expect_kind(kind, context);
  files_ = hub::fetch_tokenizer_files(repository(), architecture_.model_type);
  // Older models have the settings of their search in config.json.
  const std::optional<Path> generation =
      architecture_.decoder ? repository().find("generation_config.json") : std::nullopt;
  generation_config_ = generation ? read_file(*generation) : config_;
  if (!args_.vocab_size) return;

  kept_tokens_ = tokens_after_trimming(*this, args_, prefix, context);
  if (kept_tokens_.empty()) return;
  hub::Files all = files();
  all["generation_config.json"] = generation_config_;
  files_ = hub::with_vocabulary(all, {kept_tokens_}, name());
  config_ = files_.extract("config.json").mapped();
  generation_config_ = files_.extract("generation_config.json").mapped();
}

hub::Files PretrainedSource::files() const {
  hub::Files all = files_;
  all["config.json"] = config_;
  return all;
}

std::optional<std::string> PretrainedSource::tokenizer_setting(const char* key) const {
  return hub::TokenizerFiles(files_, name()).setting<std::string>(key);
}

const hub::Repository& PretrainedSource::repository() {
  if (!repository_) repository_.emplace(args_.source, args_.revision);
  return *repository_;
}

std::unique_ptr<hub::Tokenizer> PretrainedSource::tokenizer(hub::Side side) const {
  auto tokenizer = hub::make_tokenizer(files_, architecture_.model_type, side, name());
  const Token rows = architecture_.vocab_size;
  Token next = rows;
  while (next < tokenizer->size() && tokenizer->is_added(next)) ++next;
  const Token highest_needed =
      std::max({tokenizer->unknown(), tokenizer->closing(), tokenizer->opening().value_or(0)});
  if (next >= tokenizer->size() && highest_needed < rows) return tokenizer;
  throw InputError("{}: its tokenizer has {} ids, but vocab_size in config.json is {}", name(),
                   tokenizer->size(), architecture_.vocab_size);
}

GenerationConfig PretrainedSource::keep_generation_config(Context& context) {
  const std::string bytes =
      context.keep_with_model(".generation_config.json", [&] { return generation_config_; });
  return read_generation_config(bytes, architecture_.vocab_size, name());
}

std::string PretrainedSource::fingerprint() const {
  Checksum checksum;
  for (const auto& [file, bytes] : files_) checksum.add(file).add(bytes);
  return fmt::format("{} {} {} {}", architecture_.model_type, architecture_.vocab_size,
                     architecture_.padding, checksum.hex());
}

}  // namespace xtrain
