#include "xtrain/text/glossary.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/strings.h"
#include "xtrain/text/boundaries.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/records.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kLongestTermBytes = 1000;

// A dictionary may divide a term otherwise than the sentence around it, so in scripts without
// spaces each character counts as a word. So does an apostrophe, so that "dog" is found in "dog's".
std::vector<std::string> units_of_terms(std::string_view text) {
  const std::string plain = replace_all(with_straight_apostrophes(to_composed(text)), "'", " ' ");
  std::vector<std::string> units;
  for (const std::string_view word : words_and_marks_of(plain)) {
    const std::vector<std::string_view> own =
        is_of_unspaced_script(to_characters(word)[0]) ? graphemes_of(word) : std::vector{word};
    units.insert(units.end(), own.begin(), own.end());
  }
  return units;
}

std::string term_key(std::span<const std::string> units) {
  return fmt::to_string(fmt::join(units, " "));
}

bool are_of_one_word(char32_t first, char32_t second) {
  return std::ranges::all_of(std::array{first, second}, [](char32_t character) {
    return std::string_view("LMN").find(major_category(character)) != std::string::npos &&
           !is_of_unspaced_script(character);
  });
}

}  // namespace

Glossary::Glossary(std::span<const Entry> entries) {
  for (const auto& [source, target] : entries) add(source, target);
}

Glossary Glossary::read(const Path& table) {
  Glossary glossary;
  LineReader reader(columns_named_in(table) ? table : with_suffix(table, "#1,2"));
  for (std::string line; reader.next(line);) {
    const std::vector<std::string_view> sides = split(line, '\t');
    if (sides.size() != 2) throw InputError("{}: a glossary has two columns", table.string());
    try {
      glossary.add(sides[0], sides[1]);
    } catch (const InputError& error) {
      throw InputError("{}, entry {}: {}", table.string(), reader.line_number(), error.what());
    }
  }
  return glossary;
}

void Glossary::add(std::string_view source, std::string_view target) {
  if (std::max(source.size(), target.size()) > kLongestTermBytes)
    throw InputError("a term of the glossary is over the limit of {} bytes", kLongestTermBytes);
  const std::vector<std::string> units = units_of_terms(source);
  const std::string translation = to_composed(fmt::to_string(fmt::join(split_words(target), " ")));
  if (units.empty() || translation.empty())
    throw InputError("the glossary's entry {:?} → {:?} lacks a side", source, target);
  terms_[term_key(units)].push_back(translation);
  by_lower_case_[to_lower(term_key(units))].push_back(translation);
  most_words_ = std::max(most_words_, units.size());
}

std::vector<Glossary::Translations> Glossary::terms_in(std::string_view sentence) const {
  std::vector<Translations> found;
  if (empty()) return found;
  const std::vector<std::string> units = units_of_terms(sentence);
  for (std::span rest = units; !rest.empty();) {
    size_t length = std::min(most_words_, rest.size());
    for (; length > 0; --length) {
      const std::string key = term_key(rest.first(length));
      const auto any_case = by_lower_case_.find(to_lower(key));
      if (any_case == by_lower_case_.end()) continue;
      const Translations& own = terms_.contains(key) ? terms_.at(key) : any_case->second;
      if (std::ranges::find(found, own) == found.end()) found.push_back(own);
      break;
    }
    rest = rest.subspan(std::max<size_t>(1, length));
  }
  return found;
}

bool holds_term(std::string_view text, std::string_view term) {
  const std::u32string whole = to_characters(text);
  const std::u32string part = to_characters(term);
  for (size_t at = whole.find(part); at != std::u32string::npos; at = whole.find(part, at + 1)) {
    const size_t end = at + part.size();
    if ((at == 0 || !are_of_one_word(whole[at - 1], part.front())) &&
        (end == whole.size() || !are_of_one_word(part.back(), whole[end]))) {
      return true;
    }
  }
  return false;
}

}  // namespace xtrain
