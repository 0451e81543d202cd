#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

namespace xtrain {

// A line as code points or as word numbers, so that one algorithm serves characters and words.
using Symbols = std::u32string;
using SymbolsView = std::u32string_view;

// Gives equal words equal numbers. Lines can be compared only if one object numbered them.
class WordNumbers {
 public:
  Symbols number(std::span<const std::string_view> words);
  // Splits at white space.
  Symbols number(std::string_view line);

 private:
  std::unordered_map<std::string, char32_t> numbers_;
};

Symbols characters_without_spaces(std::string_view line);

}  // namespace xtrain
