#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xtrain {

// Keeps empty parts: "a..b" has three.
std::vector<std::string_view> split(std::string_view text, char separator);

// Joins lines, with an LF after each.
std::string join_lines(std::span<const std::string> lines);

// Removes ASCII white space from both ends.
std::string_view trim(std::string_view text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The number that is the whole of `text`, if it is one and fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

// "did you mean 'x'?" for the nearest candidate, or nothing if none is near.
std::string suggest(std::string_view word, std::span<const std::string> candidates);

// "1 error", "2 errors"
std::string count_of(size_t count, std::string_view noun);

// "1:02:03"
std::string format_duration(double seconds);

}  // namespace xtrain
