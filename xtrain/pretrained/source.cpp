#include "xtrain/pretrained/source.h"

#include <algorithm>
#include <ranges>

#include "xtrain/base/checksum.h"
#include "xtrain/text/label_set.h"

namespace xtrain {

PretrainedSource::PretrainedSource(SourceArgs args, std::optional<Kind> kind, Context& context)
    : args_(std::move(args)),
      architecture_(hub::read_architecture(
          context.keep_with_model(".config.json", [&] { return fetch_config(); }), name())) {
  if (kind && architecture_.decoder.has_value() != (kind == Kind::seq2seq)) {
    throw InputError("{}: {} has the model_type '{}', which is for a {}", context.path(), name(),
                     architecture_.model_type,
                     kind == Kind::encoder ? "!PretrainedSeq2Seq" : "!PretrainedEncoder");
  }
  hub::Files fetched;
  const LabelSet names(
      context, "files",
      [&] {
        fetched = hub::fetch_tokenizer_files(repository(), architecture_.model_type);
        const auto keys = fetched | std::views::keys;
        return std::vector(keys.begin(), keys.end());
      },
      LabelSet::Growth::never);
  for (const std::string& file : names.labels()) {
    files_[file] = context.keep_with_model("." + Path(file).filename().string(),
                                           [&] { return fetched.at(file); });
  }
}

std::string PretrainedSource::fetch_config() {
  const std::optional<Path> file = repository().find("config.json");
  if (!file) throw InputError("{} is no model: it has no config.json", name());
  return read_file(*file);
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
  const std::string bytes = context.keep_with_model(".generation_config.json", [&] {
    // Older models have these settings in config.json.
    const std::optional<Path> file = repository().find("generation_config.json");
    return file ? read_file(*file) : fetch_config();
  });
  return read_generation_config(bytes, architecture_.vocab_size, name());
}

std::string PretrainedSource::fingerprint() const {
  Checksum checksum;
  for (const auto& [file, bytes] : files_) checksum.add(file).add(bytes);
  return fmt::format("{} {} {} {}", architecture_.model_type, architecture_.vocab_size,
                     architecture_.padding, checksum.hex());
}

}  // namespace xtrain
