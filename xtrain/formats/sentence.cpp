#include "xtrain/formats/sentence.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <utility>
#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

struct FieldPlace {
  size_t index;
  bool is_attribute;
};

FieldPlace place_of(const Sentence::Columns& columns, std::string_view name) {
  const auto own = std::ranges::find(columns, name);
  const auto found = own != columns.end() ? own : std::ranges::find(columns, "misc");
  if (found == columns.end()) {
    throw InputError("there is no column '{}' among {}", name, fmt::join(columns, ", "));
  }
  return {static_cast<size_t>(found - columns.begin()), found != own};
}

bool has_name(std::string_view attribute, std::string_view name) {
  return attribute.starts_with(name) && attribute.substr(name.size()).starts_with('=');
}

std::optional<std::string_view> value_of_comment(const Sentence::Aside& aside,
                                                 std::string_view key) {
  const auto* comment = std::get_if<Sentence::Comment>(&aside.content);
  if (comment == nullptr || !comment->text.starts_with('#')) return std::nullopt;
  const std::string_view body = std::string_view(comment->text).substr(1);
  const size_t equals = std::min(body.find('='), body.size());
  if (trim(body.substr(0, equals)) != key) return std::nullopt;
  return trim(body.substr(std::min(equals + 1, body.size())));
}

}  // namespace

std::string_view trim_label(std::string_view label) {
  const auto is_visible = [](char byte) { return byte > ' ' && byte <= '~'; };
  const bool is_trim = !label.empty() && is_visible(label.front()) && is_visible(label.back());
  return is_trim ? label : strip_spaces(label);
}

std::string_view find_attribute(std::string_view attributes, std::string_view name) {
  for (const std::string_view attribute : split(attributes, '|')) {
    if (!has_name(attribute, name)) continue;
    const std::string_view value = trim_label(attribute.substr(name.size() + 1));
    return value.empty() ? kNoValue : value;
  }
  return kNoValue;
}

std::string with_attribute(std::string_view attributes, std::string_view name,
                           std::string_view value) {
  std::vector<std::string_view> kept = split(attributes, '|');
  const std::string attribute = fmt::format("{}={}", name, value);
  const auto old =
      std::ranges::find_if(kept, [&](std::string_view one) { return has_name(one, name); });
  (old != kept.end() ? *old : kept.emplace_back()) = value == kNoValue ? value : attribute;
  std::erase(kept, kNoValue);
  return kept.empty() ? std::string(kNoValue) : fmt::to_string(fmt::join(kept, "|"));
}

const Sentence::Word* Sentence::Aside::row() const {
  if (const auto* token = std::get_if<MultiwordToken>(&content)) return &token->row;
  const auto* node = std::get_if<EmptyNode>(&content);
  return node != nullptr ? &node->row : nullptr;
}

Sentence::Word* Sentence::Aside::row() { return const_cast<Word*>(std::as_const(*this).row()); }

bool Sentence::has_column(std::string_view name) const {
  return columns && std::ranges::find(*columns, name) != columns->end();
}

std::string_view Sentence::get(size_t word, std::string_view column) const {
  const auto [index, is_attribute] = place_of(*columns, column);
  const std::string& field = words[word].fields[index];
  return is_attribute ? find_attribute(field, column) : field;
}

void Sentence::set(size_t word, std::string_view column, std::string_view value) {
  const auto [index, is_attribute] = place_of(*columns, column);
  std::string& field = words[word].fields[index];
  field = is_attribute ? with_attribute(field, column, value) : std::string(value);
}

void Sentence::add_word(std::string_view form) {
  words.push_back({std::vector(columns->size(), std::string(kNoValue))});
  set(size() - 1, "form", form);
  if (columns->front() == "id") set(size() - 1, "id", std::to_string(size()));
}

std::optional<std::string_view> Sentence::comment(std::string_view key) const {
  for (const Aside& aside : asides) {
    if (const std::optional<std::string_view> value = value_of_comment(aside, key)) return value;
  }
  return std::nullopt;
}

void Sentence::set_comment(std::string_view key, std::string_view value) {
  std::erase_if(asides, [&](const Aside& one) { return value_of_comment(one, key).has_value(); });
  const auto place = std::ranges::find_if(
      asides, [](const Aside& one) { return one.words_before > 0 || one.row() != nullptr; });
  asides.insert(place, {0, Comment{fmt::format("# {} = {}", key, value)}});
}

RecordError Sentence::error(int64_t line, std::string_view cause) const {
  const std::optional<std::string_view> id = comment("sent_id");
  return {line, id ? fmt::format("{} (sentence {})", cause, *id) : std::string(cause)};
}

std::vector<std::string> Sentence::lines() const {
  if (is_bracketed) return {bracketed(*this)};
  const auto line_of = [&](const Word& row) {
    return fmt::to_string(fmt::join(row.fields, std::string_view(&separator, 1)));
  };
  std::vector<std::string> all;
  auto aside = asides.begin();
  for (size_t word = 0; word <= size(); ++word) {
    for (; aside != asides.end() && aside->words_before == word; ++aside) {
      all.push_back(aside->row() != nullptr ? line_of(*aside->row())
                                            : std::get<Comment>(aside->content).text);
    }
    if (word < size()) all.push_back(line_of(words[word]));
  }
  return all;
}

}  // namespace xtrain
