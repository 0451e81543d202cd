#pragma once

#include <memory>
#include <optional>
#include <string>

#include "xtrain/config/component.h"
#include "xtrain/pretrained/generation_config.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain {

struct SourceArgs {
  std::string source{};
  std::string revision = "main";
};

constexpr std::tuple kSourceRows{
    arg("source", &SourceArgs::source,
        "A name on the Hugging Face hub, or a folder with a model's config.json, safetensors and "
        "tokenizer.")
        .required()
        .for_new_model(),
    arg("revision", &SourceArgs::revision, "A branch, tag or commit on the hub.").for_new_model()};

// A published model. Its config and tokenizer are kept with the model that is made from it, which
// then never needs the source again.
class PretrainedSource {
 public:
  enum class Kind : uint8_t { encoder, seq2seq };

  // A model of another kind is refused.
  PretrainedSource(SourceArgs args, std::optional<Kind> kind, Context& context);

  const std::string& name() const { return args_.source; }
  const hub::Architecture& architecture() const { return architecture_; }
  // The published tokenizer. Any ids that it has past the model's vocab_size are to be read as
  // unknown.
  std::unique_ptr<hub::Tokenizer> tokenizer(hub::Side side) const;
  GenerationConfig keep_generation_config(Context& context);
  // A checksum of the kept config and tokenizer files.
  std::string fingerprint() const;
  // The source's files. The repository is opened on first use.
  const hub::Repository& repository();

 private:
  std::string fetch_config();

  SourceArgs args_;
  std::optional<hub::Repository> repository_;
  hub::Architecture architecture_;
  hub::Files files_;
};

}  // namespace xtrain
