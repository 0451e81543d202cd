#pragma once

#include <memory>
#include <optional>
#include <string>

#include "xtrain/config/component.h"
#include "xtrain/pretrained/generation_config.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/hub/tokenizer.h"

namespace xtrain {

namespace hub {
struct TokenizerScheme;
}

struct SourceArgs {
  std::string source{};
  std::string revision = "main";
  std::optional<int> vocab_size{};
  std::vector<InputFile> vocab_files{};

  void check(Problems& problems) const;
};

constexpr std::tuple kSourceRows{
    arg("source", &SourceArgs::source,
        "A name on the Hugging Face hub, or a folder with a model's config.json, weights and "
        "tokenizer.")
        .required()
        .for_new_model(),
    arg("revision", &SourceArgs::revision, "A branch, tag or commit on the hub.").for_new_model(),
    arg("vocab_size", &SourceArgs::vocab_size,
        "Trim the vocabulary to about so many tokens: those of the training files, and then those "
        "that look most like their language.")
        .at_least(1)
        .for_new_model(),
    arg("vocab_files", &SourceArgs::vocab_files,
        "More text whose tokens trimming keeps. A `!PretrainedEncoder` has no other.")
        .for_new_model()};

// A published model. Its config and tokenizer are kept with the model that is made from it, which
// then never needs the source again.
class PretrainedSource {
 public:
  enum class Kind : uint8_t { encoder, seq2seq };

  // A model of another kind is refused. Trimming keeps the tokens of `prefix` too.
  PretrainedSource(SourceArgs args, std::optional<Kind> kind, Context& context,
                   const std::string& prefix = "");

  const std::string& name() const { return args_.source; }
  const hub::Architecture& architecture() const { return architecture_; }
  // config.json and the tokenizer's files. Like all else here, they describe the model as it is
  // after any trimming.
  hub::Files files() const;
  // After trimming, the published id of each token. Else empty.
  const Tokens& kept_tokens() const { return kept_tokens_; }
  const hub::TokenizerScheme& scheme() const { return *scheme_; }
  // An option of tokenizer_config.json.
  std::optional<std::string> tokenizer_setting(const char* key) const;
  // The published tokenizer. Any ids that it has past the model's vocab_size are to be read as
  // unknown.
  std::unique_ptr<hub::Tokenizer> tokenizer(hub::Side side) const;
  GenerationConfig keep_generation_config(Context& context);
  // A checksum of the kept config and tokenizer files.
  std::string fingerprint() const;
  // The source's files. The repository is opened on first use.
  const hub::Repository& repository();

 private:
  void expect_kind(std::optional<Kind> kind, const Context& context) const;
  void fetch(std::optional<Kind> kind, const std::string& prefix, const Context& context);

  SourceArgs args_;
  std::optional<hub::Repository> repository_;
  hub::Architecture architecture_;
  std::string config_;
  hub::Files files_;               // The tokenizer's.
  std::string generation_config_;  // Only of a new model.
  Tokens kept_tokens_;
  const hub::TokenizerScheme* scheme_ = nullptr;
};

}  // namespace xtrain
