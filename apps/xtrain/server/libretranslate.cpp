// The API of LibreTranslate: https://docs.libretranslate.com/api/
#include <fmt/ranges.h>
#include <unicode/locid.h>

#include <map>
#include <set>

#include "apps/xtrain/server/html_text.h"
#include "apps/xtrain/server/service.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/regex.h"

namespace xtrain::server {
namespace {

struct LanguagePair {
  std::string source;
  std::string target;
  ServedModel* model;
};

// The translators with names such as "de-en", "pt-BR-en" or "yor_Latn-eng_Latn".
std::vector<LanguagePair> language_pairs(Models& models) {
  static const Regex kCode(R"([a-z]{2,3}(?:[-_](?:[A-Z][a-z]{3}|[A-Z]{2}|[0-9]{3}))*)");
  std::vector<LanguagePair> pairs;
  for (ServedModel& model : models) {
    const std::vector<std::string_view> codes = kCode.find_all(model.name());
    if (model.abilities().translates && codes.size() == 2 &&
        fmt::to_string(fmt::join(codes, "-")) == model.name()) {
      pairs.push_back({std::string(codes[0]), std::string(codes[1]), &model});
    }
  }
  return pairs;
}

// Languages are not detected, so "auto" stands for the only source that the target has.
LanguagePair pair_for(Models& models, const std::string& source, const std::string& target) {
  std::vector<LanguagePair> fitting;
  std::vector<std::string> names;
  for (const LanguagePair& pair : language_pairs(models)) {
    if (pair.target == target && (pair.source == source || source == "auto"))
      fitting.push_back(pair);
    names.push_back(pair.model->name());
  }
  if (fitting.size() == 1) return fitting[0];
  if (!fitting.empty()) throw InputError("this server does not detect languages; name the source");
  if (names.empty()) throw InputError("this server has no translator with a name such as de-en");
  throw InputError("this pair of languages is not supported; the server has {}",
                   fmt::join(names, ", "));
}

std::vector<std::string> texts_in(const Call& call) {
  const nlohmann::json* q = call.find("q");
  if (q == nullptr || !q->is_array()) return {call.required_text("q")};
  if (!std::ranges::all_of(*q, &nlohmann::json::is_string))
    throw InputError("'q' must be a string or a list of strings");
  return *q;
}

size_t alternatives_wanted(const Call& call) {
  const nlohmann::json* value = call.find("alternatives");
  if (value == nullptr) return 0;
  if (value->is_number_unsigned()) return *value;
  const auto count =
      value->is_string() ? parse_number<size_t>(value->get<std::string>()) : std::nullopt;
  if (!count) throw InputError("'alternatives' must be a whole number");
  return *count;
}

// For each text, its translations, best first.
using Translations = std::vector<std::vector<std::string>>;

Translations translate_texts(ServedModel& model, const std::vector<std::string>& texts,
                             const Call& call) {
  std::vector<Value> values;
  for (const std::string& text : texts) values.emplace_back(Text{text});
  Translations translations;
  for (const Answer& answer : model.answer(values, call)) {
    std::vector<std::string>& own = translations.emplace_back();
    for (const Candidate& candidate : answer.result.candidates)
      own.push_back(std::get<Text>(candidate.value).text);
  }
  return translations;
}

Translations translate_html(ServedModel& model, const std::vector<std::string>& texts,
                            const Call& call) {
  std::vector<HtmlText> pages;
  std::vector<std::string> runs;
  for (const std::string& text : texts) {
    const std::vector<std::string>& own = pages.emplace_back(text).runs();
    runs.insert(runs.end(), own.begin(), own.end());
  }
  const Translations translated = translate_texts(model, runs, call);
  Translations translations;
  for (size_t next = 0; HtmlText& page : pages) {
    for (size_t run = 0; run < page.runs().size(); ++run) page.replace(run, translated[next++][0]);
    translations.push_back({page.html()});
  }
  return translations;
}

}  // namespace

std::string list_languages(Models& models, const Call& /*call*/) {
  std::map<std::string, std::set<std::string>> targets;
  for (const LanguagePair& pair : language_pairs(models)) {
    targets[pair.source].insert(pair.target);
    targets.try_emplace(pair.target);
  }
  nlohmann::json list = nlohmann::json::array();
  for (const auto& [code, own] : targets) {
    icu::UnicodeString display_name;
    std::string name;
    icu::Locale::createCanonical(code.c_str())
        .getDisplayName(icu::Locale::getEnglish(), display_name)
        .toUTF8String(name);
    list.push_back({{"code", code}, {"name", name}, {"targets", own}});
  }
  return as_text(list);
}

std::string translate(Models& models, const Call& call) {
  const std::vector<std::string> texts = texts_in(call);
  const std::string source = call.required_text("source");
  const LanguagePair pair = pair_for(models, source, call.required_text("target"));
  const std::string format = call.text("format").value_or("");
  if (!format.empty() && format != "text" && format != "html")
    throw InputError("'format' must be text or html");
  const size_t wanted = alternatives_wanted(call);

  nlohmann::json answer{{"translatedText", nlohmann::json::array()}};
  for (const std::vector<std::string>& own :
       (format == "html" ? translate_html : translate_texts)(*pair.model, texts, call)) {
    answer["translatedText"].push_back(own[0]);
    if (wanted > 0)
      answer["alternatives"].push_back(std::span(own).subspan(1, std::min(wanted, own.size() - 1)));
    // The language was assumed and not detected, so there is no confidence in it.
    if (source == "auto")
      answer["detectedLanguage"].push_back({{"language", pair.source}, {"confidence", 0}});
  }
  if (!call.find("q")->is_array()) {
    for (nlohmann::json& list : answer) list = nlohmann::json(list[0]);
  }
  return as_text(answer);
}

}  // namespace xtrain::server
