#include "xtrain/pretrained/translator_publication.h"

#include <algorithm>
#include <set>

#include "xtrain/pretrained/hub/tokenizer_scheme.h"
#include "xtrain/pretrained/hub/vocabulary_edit.h"

namespace xtrain {
namespace {

// An added token's id may also be that of a published token without an embedding. In a
// VocabularyEdit it is moved up by this.
constexpr Token kPastAllPublished = 1 << 24;

hub::VocabularyEdit edit_for(const hub::Tokenizer& published, const Extension& extension,
                             const hub::TokenizerScheme& scheme) {
  hub::VocabularyEdit edit;
  std::set<std::string, std::less<>> characters;
  for (Token id = extension.first_added; id < extension.first_added + extension.added.size();
       ++id) {
    if (const auto code = extension.language(id)) {
      edit.new_tokens[kPastAllPublished + id] = {scheme.languages.value().token_of(*code), true};
    } else {
      edit.new_tokens[kPastAllPublished + id] = {
          *characters.emplace(extension.character(id).value()).first, false};
    }
  }
  const auto add_published = [&](Token first, Token end) {
    for (Token id = first; id < end; ++id) {
      if (!characters.contains(published.piece(id))) edit.former_ids.push_back(id);
    }
  };
  const auto add_new = [&](bool special) {
    for (const auto& [id, token] : edit.new_tokens) {
      if (token.is_special == special) edit.former_ids.push_back(id);
    }
  };
  const Token known = std::min(published.size(), extension.first_added);
  Token learnt = known;
  while (learnt > 0 && published.is_added(learnt - 1)) --learnt;
  add_published(0, learnt);
  add_new(false);
  add_published(learnt, known);
  add_new(true);
  add_published(known, extension.first_added);
  return edit;
}

std::vector<Tensor*> tables_of(Publication& model) {
  std::vector<Tensor*> tables;
  for (const char* name :
       {"embeddings.words", "embeddings.output.weight", "embeddings.output.bias"}) {
    if (model.weights.contains(name)) tables.push_back(&model.weights[name]);
  }
  return tables;
}

}  // namespace

std::map<Token, Token> publish_vocabulary(Publication& model, const Extension& extension,
                                          const Renumbering& numbers,
                                          const hub::TokenizerScheme& scheme) {
  const hub::VocabularyEdit edit = edit_for(*model.tokenizer(), extension, scheme);
  if (!edit.new_tokens.empty()) model.files = hub::with_vocabulary(model.files, edit, model.source);
  std::map<Token, Token> new_ids;
  Tokens rows;
  for (const Token former : edit.former_ids) {
    new_ids[former % kPastAllPublished] = static_cast<Token>(rows.size());
    rows.push_back(numbers.own(former % kPastAllPublished));
  }
  for (Tensor* table : tables_of(model)) *table = ops::gather_rows(*table, rows);
  return new_ids;
}

void publish_languages(Publication& model, const LanguagePair& languages,
                       const hub::TokenizerScheme& scheme) {
  const std::vector<std::string>& fixed = scheme.languages.value().fixed_codes;
  const auto python_knows = [&](const std::string& code) {
    return fixed.empty() || std::ranges::count(fixed, code) > 0;
  };
  std::string source = languages.source.code;
  const std::string& target = languages.target.code;
  if (!python_knows(source)) {
    const std::string stand_in =
        fixed[fixed.back() == target ? fixed.size() - 2 : fixed.size() - 1];
    const std::map<std::string, Token> ids = model.tokenizer()->languages();
    for (const Tensor* table : tables_of(model))
      (*table)[ids.at(stand_in)].copy_((*table)[ids.at(source)]);
    model.remarks.push_back(fmt::format(
        "Python's {}Tokenizer takes no new source language, so '{}' now stands for '{}'",
        scheme.name, stand_in, source));
    source = stand_in;
  }
  model.edit("tokenizer_config.json", [&](nlohmann::json& config) {
    config["src_lang"] = source;
    config["tgt_lang"] = python_knows(target) ? nlohmann::json(target) : nlohmann::json();
  });
}

void publish_search(Publication& model, const GenerationConfig& search) {
  const hub::Architecture architecture = model.architecture();
  const auto tokenizer = model.tokenizer();
  model.edit("generation_config.json", [&](nlohmann::json& settings) {
    settings = generation_settings(search);
    settings["decoder_start_token_id"] = architecture.decoder_start;
    settings["pad_token_id"] = architecture.padding;
    settings["bad_words_ids"] =
        nlohmann::json::array({nlohmann::json::array({architecture.padding})});
    settings["eos_token_id"] = tokenizer->closing();
    if (search.forces_end) settings["forced_eos_token_id"] = tokenizer->closing();
  });
  model.edit("config.json", [](nlohmann::json& config) {
    for (const char* key :
         {"bad_words_ids", "early_stopping", "force_bos_token_to_be_generated",
          "forced_bos_token_id", "forced_eos_token_id", "length_penalty", "max_length",
          "min_length", "no_repeat_ngram_size", "num_beams", "prefix", "task_specific_params"})
      config.erase(key);
  });
  // xtrain writes the pieces as they are.
  model.edit("tokenizer_config.json",
             [](nlohmann::json& config) { config["clean_up_tokenization_spaces"] = false; });
  if (search.forced_first) {
    model.remarks.push_back(
        fmt::format("Each output must begin with '{}': generation_config.json says so, and "
                    "CTranslate2 takes it as target_prefix",
                    tokenizer->piece(*search.forced_first)));
  }
}

}  // namespace xtrain
