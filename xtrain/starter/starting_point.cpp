#include "xtrain/starter/starting_point.h"

#include <fmt/ranges.h>

#include "xtrain/base/memory.h"
#include "xtrain/pretrained/hub/architecture.h"
#include "xtrain/pretrained/hub/weight_listing.h"
#include "xtrain/starter/yaml_names.h"

namespace xtrain::starter {
namespace {

constexpr int64_t kTrimmedTokens = 64'000;

// Adapters train about half again as fast, but learn less in an update. That pays for a large
// model.
bool needs_lora(const hub::Architecture& model) {
  constexpr int64_t kMostWeightsToTrain = 130'000'000;
  constexpr int64_t kBytesToTrainAWeight = 24;
  const int64_t learnt = model.layer_weights() + (model.decoder ? model.table_weights() : 0);
  const int64_t bytes =
      (kBytesToTrainAWeight * learnt) + (model.decoder ? 0 : 4 * model.table_weights());
  return learnt > kMostWeightsToTrain ||
         static_cast<double>(bytes) > 0.8 * static_cast<double>(available_memory());
}

double rate_for(const hub::Architecture& model, bool uses_lora) {
  // T5's weights are far larger than those of the others.
  const bool is_t5 = model.family->layers.rms_norm;
  if (uses_lora) return is_t5 ? 2e-3 : 5e-4;
  return is_t5 ? 1e-3 : 1e-4;
}

}  // namespace

StartingPoint::StartingPoint(const Brief& brief, const Say& say) {
  const std::string& name = brief.from.value();
  const hub::Repository repository(name, "main");
  hub::Architecture model =
      hub::read_architecture(read_file(repository.require("config.json")), name);
  if (model.decoder.has_value() == annotates(brief.task)) {
    throw InputError("--from: {} is {}, but {} needs {}", name,
                     model.decoder ? "a translator" : "an encoder",
                     kTaskNames.at(static_cast<size_t>(brief.task)),
                     model.decoder ? "an encoder, such as FacebookAI/xlm-roberta-base"
                                   : "a translator, such as facebook/m2m100_418M");
  }
  say(fmt::format("Starting from {}, with {:.3g} million weights", name,
                  static_cast<double>(model.layer_weights() + model.table_weights()) / 1e6));
  for (const std::string& file : hub::WeightListing(repository).names) repository.require(file);

  arguments_.push_back("source: " +
                       yaml_string(is_directory(Path(name)) ? normal_form(name).string() : name));
  add_languages(brief);
  // Only an output layer costs time for each token of the vocabulary.
  const bool trims = model.decoder && model.vocab_size > kTrimmedTokens * 5 / 4;
  if (trims) {
    model.vocab_size = kTrimmedTokens;
    arguments_.push_back(
        fmt::format("vocab_size: {}  # Tokens of other languages are dropped.", kTrimmedTokens));
  }
  uses_lora_ = needs_lora(model);
  rate_ = rate_for(model, uses_lora_);
  const int64_t frozen_layers = model.decoder ? 0 : model.encoder.layers / 2;
  if (frozen_layers > 0)
    arguments_.push_back(
        fmt::format("frozen_layers: {}  # They run only once for each sentence.", frozen_layers));
  if (uses_lora_)
    arguments_.insert(arguments_.end(), {"lora_rank: 16", "frozen_precision: bfloat16"});
  summary_ = fmt::format("{}{}{}", name, trims ? ", trimmed to the corpus's languages" : "",
                         uses_lora_ ? ", with adapters (LoRA)" : "");
}

// The model itself checks the codes, when the trial builds it.
void StartingPoint::add_languages(const Brief& brief) {
  if (annotates(brief.task) && (brief.src_lang || brief.trg_lang || !brief.new_languages.empty()))
    throw InputError("--src-lang, --trg-lang and --new-lang are for translators");
  if (brief.src_lang) arguments_.push_back("src_lang: " + yaml_string(*brief.src_lang));
  if (brief.trg_lang) arguments_.push_back("trg_lang: " + yaml_string(*brief.trg_lang));
  std::vector<std::string> entries;
  for (const std::string& pair : brief.new_languages) {
    const size_t equals = pair.find('=');
    if (equals == std::string::npos)
      throw InputError("--new-lang takes CODE=RELATED, such as bm=wo; got '{}'", pair);
    entries.push_back(fmt::format("{}: {}", yaml_string(pair.substr(0, equals)),
                                  yaml_string(pair.substr(equals + 1))));
  }
  if (!entries.empty())
    arguments_.push_back(fmt::format("new_languages: {{{}}}", fmt::join(entries, ", ")));
}

std::string StartingPoint::arguments(std::string_view indent) const {
  std::string text;
  for (const std::string& line : arguments_) text += fmt::format("{}{}\n", indent, line);
  return text;
}

}  // namespace xtrain::starter
