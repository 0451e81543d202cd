#include "xtrain/config/yaml_slips.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct OddSpace {
  std::string_view bytes;
  std::string_view name;
};

constexpr std::array<OddSpace, 5> kOddSpaces{{{"\u00A0", "a no-break space (U+00A0)"},
                                              {"\u202F", "a narrow no-break space (U+202F)"},
                                              {"\u2009", "a thin space (U+2009)"},
                                              {"\u200B", "a zero-width space (U+200B)"},
                                              {"\u3000", "an ideographic space (U+3000)"}}};

// Finds `space` where YAML would read a plain space as syntax: at either end of the text or of a
// word, or beside a colon, a comma or a dash.
size_t place_as_syntax(std::string_view text, std::string_view space) {
  for (size_t at = 0; (at = text.find(space, at)) != kNowhere; at += space.size()) {
    const std::string_view after = text.substr(at + space.size());
    if (at == 0 || std::string_view(" :,-").find(text[at - 1]) != kNowhere || after.empty() ||
        after.starts_with('{') || after.starts_with('#')) {
      return at;
    }
  }
  return kNowhere;
}

Mark mark_at(const std::shared_ptr<const Source>& source, size_t offset) {
  const std::string_view before = std::string_view(source->text).substr(0, offset);
  return {source, static_cast<int>(std::ranges::count(before, '\n')) + 1,
          static_cast<int>(offset - (before.rfind('\n') + 1)) + 1};
}

size_t closing_quote(std::string_view text, size_t opening) {
  const char quote = text[opening];
  for (size_t at = opening + 1; at < text.size(); ++at) {
    const bool escapes = quote == '"' ? text[at] == '\\' : text.substr(at).starts_with("''");
    if (escapes) {
      ++at;
    } else if (text[at] == quote) {
      return at;
    }
  }
  return kNowhere;
}

// YAML wants the further lines of a quoted text to be indented more than its key.
bool swallows_a_key(std::string_view text, size_t opening, size_t closing) {
  const std::vector<std::string_view> lines = split(text.substr(opening, closing - opening), '\n');
  if (lines.size() == 1) return false;
  const size_t line_start = text.rfind('\n', opening) + 1;
  const size_t indent = text.find_first_not_of(" -", line_start) - line_start;
  return std::any_of(lines.begin() + 1, lines.end(), [&](std::string_view line) {
    const size_t start = line.find_first_not_of(" -");
    return start != kNowhere && start <= indent &&
           line.substr(start, line.find(' ', start) - start).ends_with(':');
  });
}

}  // namespace

std::optional<YamlSlip> find_open_quote(const std::shared_ptr<const Source>& source,
                                        size_t offset) {
  const std::string_view text = source->text;
  // A tag or an anchor may come first.
  while (offset < text.size() && (text[offset] == '!' || text[offset] == '&')) {
    offset = text.find_first_not_of(' ', text.find_first_of(" \n,]}", offset));
  }
  if (offset >= text.size() || (text[offset] != '"' && text[offset] != '\'')) return std::nullopt;
  const size_t closing = closing_quote(text, offset);
  if (closing != kNowhere && !swallows_a_key(text, offset, closing)) return std::nullopt;
  return YamlSlip{mark_at(source, offset), "this quote is not closed, and takes in the lines below",
                  fmt::format("end the text with {}", text[offset])};
}

bool has_odd_space_as_syntax(std::string_view text) {
  return std::ranges::any_of(kOddSpaces, [&](const OddSpace& space) {
    return place_as_syntax(text, space.bytes) != kNowhere;
  });
}

std::optional<YamlSlip> find_odd_space(const std::shared_ptr<const Source>& source,
                                       int first_line) {
  for (int number = 0; const std::string_view line : split(source->text, '\n')) {
    if (++number < first_line || trim(line).starts_with('#')) continue;
    for (const auto& [bytes, name] : kOddSpaces) {
      const size_t at = place_as_syntax(line, bytes);
      if (at == kNowhere) continue;
      return YamlSlip{{source, number, static_cast<int>(at) + 1},
                      fmt::format("this is {}, which is no space in YAML", name),
                      "type a plain space, or put the text in quotes"};
    }
  }
  return std::nullopt;
}

}  // namespace xtrain
