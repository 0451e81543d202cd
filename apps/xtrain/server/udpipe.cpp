// The API of UDPipe: https://lindat.mff.cuni.cz/services/udpipe/api-reference.php
#include <fmt/ranges.h>
#include <unicode/locid.h>

#include <set>

#include "apps/xtrain/server/service.h"
#include "apps/xtrain/server/udpipe_formats.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/conllu.h"
#include "xtrain/formats/conllu_conversion.h"
#include "xtrain/formats/exact_spacing.h"
#include "xtrain/text/unicode.h"

namespace xtrain::server {
namespace {

bool is_of_tree(std::string_view column) {
  return column == "head" || column == "deprel" || column == "deps";
}

// Those of tokenizer, tagger and parser that a model has.
std::vector<std::string> components_of(const Abilities& abilities) {
  std::vector<std::string> components;
  if (abilities.segments) components.emplace_back("tokenizer");
  if (!std::ranges::all_of(abilities.columns, is_of_tree)) components.emplace_back("tagger");
  if (abilities.parses) components.emplace_back("parser");
  return components;
}

// "czech" for the ISO 639 codes "cs", "ces" and "cze". Any other word stays as it is.
std::string language_called(const std::string& word) {
  const auto is_letter = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if (word.size() < 2 || word.size() > 3 || !std::ranges::all_of(word, is_letter)) return word;
  icu::UnicodeString display_name;
  std::string name;
  icu::Locale::createCanonical(word.c_str())
      .getDisplayLanguage(icu::Locale::getEnglish(), display_name)
      .toUTF8String(name);
  return replace_all(to_lower(name), " ", "_");
}

bool is_short_for(const std::string& name, const std::string& whole) {
  return name.empty() || whole.starts_with(name + "-") ||
         language_called(name) == language_called(whole.substr(0, whole.find('-')));
}

// The first annotator by default. A name may be cut short at a hyphen, or be a language's code.
ServedModel& annotator_named(Models& models, const std::string& name) {
  ServedModel* found = nullptr;
  std::vector<std::string> names;
  for (ServedModel& model : models) {
    if (components_of(model.abilities()).empty()) continue;
    if (model.name() == name) return model;
    if (found == nullptr && is_short_for(name, model.name())) found = &model;
    names.push_back(model.name());
  }
  if (found != nullptr) return *found;
  if (names.empty()) throw InputError("this server has no tagger, parser or segmenter");
  throw InputError("there is no such model; the server has {}", fmt::join(names, ", "));
}

// The options of a component, or nothing if the request does not ask for it.
std::optional<std::set<std::string>> options_of(const std::string& component, const Call& call,
                                                const ServedModel& model,
                                                const std::set<std::string>& known = {}) {
  const nlohmann::json* value = call.find(component);
  if (value == nullptr || (value->is_boolean() && !value->get<bool>())) return std::nullopt;
  if (std::ranges::count(components_of(model.abilities()), component) == 0)
    throw InputError("the model {} has no {}", model.name(), component);
  const std::string text = value->is_boolean() ? "" : call.required_text(component);
  std::set<std::string> options;
  for (const std::string_view option : split(text, ';')) {
    const std::string name(option.substr(0, option.find('=')));
    if (std::ranges::count(std::array{"", "1", "true", "yes", "on"}, name) > 0) continue;
    if (!known.contains(name)) {
      throw InputError("the {} takes {}", component,
                       known.empty() ? "no options" : fmt::to_string(fmt::join(known, ", ")));
    }
    options.insert(name);
  }
  return options;
}

Sentences sentences_in(std::vector<Answer> answers) {
  Sentences all;
  for (Answer& answer : answers)
    std::ranges::move(std::get<Sentences>(answer.result.candidates.at(0).value),
                      std::back_inserter(all));
  return all;
}

// The segmenter numbers the sentences of each value from 1.
void renumber(Sentences& sentences) {
  for (size_t id = 0; Sentence& sentence : sentences) {
    ++id;
    for (Sentence::Aside& aside : sentence.asides) {
      auto* comment = std::get_if<Sentence::Comment>(&aside.content);
      if (comment != nullptr && comment->text.starts_with("# sent_id = "))
        comment->text = fmt::format("# sent_id = {}", id);
    }
  }
}

// On one line, after a space and without tabs, a text is not taken for columns or for a comment.
void append_words(std::string_view line, std::string& text) {
  for (const std::string_view word : split_words(line)) text.append(" ").append(word);
  text += " ";
}

// Each paragraph is a value, so that a long text takes turns with others and can be given up.
Sentences segmented(ServedModel& model, const std::string& data, const Call& call) {
  std::vector<Value> values;
  for (const std::string_view paragraph : paragraphs_in(data))
    append_words(paragraph, std::get<Text>(values.emplace_back(Text{})).text);
  Sentences sentences = sentences_in(model.answer(values, call));
  renumber(sentences);
  return sentences;
}

// The model sees sentences on their own, so that they can share batches with those of others.
Sentences annotated(ServedModel& model, const Sentences& sentences, const Call& call) {
  std::vector<Value> values;
  for (const Sentence& sentence : sentences) values.emplace_back(Sentences{sentence});
  Sentences results = sentences_in(model.answer(values, call));
  // A model with `resegment: true` has divided each anew.
  const auto id_of = [](const Sentence& sentence) { return sentence.comment("sent_id"); };
  if (!std::ranges::equal(sentences, results, {}, id_of, id_of)) renumber(results);
  return results;
}

// The tokens of each line as one sentence, wherever the segmenter would have ended them.
Sentences tokenised_lines(ServedModel& model, const std::string& data, const Call& call) {
  std::vector<Value> lines;
  for (const std::string_view line : split(data, '\n')) {
    if (!is_blank(line)) append_words(line, std::get<Text>(lines.emplace_back(Text{})).text);
  }
  Sentences sentences;
  for (const Answer& answer : model.answer(lines, call)) {
    Sentence& whole = sentences.emplace_back(empty_conll_sentence());
    for (const Sentence& part : std::get<Sentences>(answer.result.candidates.at(0).value)) {
      for (const SurfaceToken& token : surface_tokens(part)) {
        std::vector<std::string> words;
        for (size_t i = 0; i < token.word_count; ++i)
          words.emplace_back(part.get(token.first_word + i, "form"));
        add_token(whole, token.form, words, token.space_after);
      }
    }
    add_comments(whole, std::ssize(sentences), /*new_paragraph=*/sentences.size() == 1);
  }
  return sentences;
}

// A model predicts all its columns at once. Those that were not asked for get back what was given.
void restore_columns(const ColumnNames& columns, const Sentences& given, Sentences& sentences) {
  for (size_t i = 0; i < sentences.size(); ++i) {
    const bool was_given =
        given.size() == sentences.size() && given[i].size() == sentences[i].size();
    for (size_t word = 0; word < sentences[i].size(); ++word) {
      for (const std::string& column : columns)
        sentences[i].set(word, column, was_given ? given[i].get(word, column) : kNoValue);
    }
  }
}

// The model has seen each paragraph or line evenly spaced, and knows nothing of how `data` is.
void note_spacing(const std::string& data, const std::set<std::string>& options,
                  Sentences& sentences) {
  for (Sentence& sentence : sentences) {
    if (!sentence.has_column("misc")) sentence = parse_conll(trim(conllu_text(sentence)));
  }
  normalise_spacing(sentences);
  note_exact_spacing(sentences, data,
                     options.contains("ranges") ? std::optional<size_t>(0) : std::nullopt);
  if (options.contains("normalized_spaces")) normalise_spacing(sentences);
}

}  // namespace

std::string list_udpipe_models(Models& models, const Call& /*call*/) {
  nlohmann::json answer{{"models", nlohmann::json::object()}, {"default_model", nullptr}};
  for (const ServedModel& model : models) {
    const std::vector<std::string> components = components_of(model.abilities());
    if (components.empty()) continue;
    if (answer["models"].empty()) answer["default_model"] = model.name();
    answer["models"][model.name()] = components;
  }
  return as_text(answer);
}

std::string process(Models& models, const Call& call) {
  const std::string data = call.required_text("data");
  ServedModel& model = annotator_named(models, call.text("model").value_or(""));
  const auto tokenizer =
      options_of("tokenizer", call, model, {"normalized_spaces", "presegmented", "ranges"});
  const bool tags = options_of("tagger", call, model).has_value();
  const bool parses = options_of("parser", call, model).has_value();
  const std::string output = call.text("output").value_or("conllu");
  write_udpipe_format(output, {});  // So that a wrong name is refused before the work.

  Sentences given;
  Sentences sentences;
  if (tokenizer && !tokenizer->contains("presegmented")) {
    sentences = segmented(model, data, call);
  } else {
    given = tokenizer ? tokenised_lines(model, data, call)
                      : read_udpipe_format(call.text("input").value_or("conllu"), data);
    sentences = tags || parses ? annotated(model, given, call) : given;
  }
  ColumnNames unwanted = model.abilities().columns;
  unwanted.insert("deps");
  std::erase_if(unwanted,
                [&](const std::string& column) { return is_of_tree(column) ? parses : tags; });
  restore_columns(unwanted, given, sentences);
  if (tokenizer) note_spacing(data, *tokenizer, sentences);
  return as_text({{"model", model.name()},
                  {"acknowledgements", nlohmann::json::array()},
                  {"result", write_udpipe_format(output, sentences)}});
}

}  // namespace xtrain::server
