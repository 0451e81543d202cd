#include "xtrain/reports/page.h"

#include <fmt/format.h>

#include <cctype>

#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kPageStyle = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2330; background: #f4f5f7;
       max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; margin: 0; }
h2 { font-size: 0.9rem; margin: 0 0 0.4rem; }
h2 small { font-size: inherit; font-weight: normal; margin-left: 1rem; }
h2 small, dt { color: #5d6675; }
section { background: white; border: 1px solid #dde0e6; border-radius: 6px;
          margin: 1rem 0; padding: 0.8rem 1.2rem; }
dl { display: grid; grid-template-columns: 6rem 1fr; margin: 0; }
dt { font-size: 0.85rem; line-height: 1.5rem; }
dd { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
figure { margin: 0.6rem 0 0; overflow-x: auto; }
del { background: #ffdcd7; color: #96190d; }
ins { background: #d3f2dc; color: #0d5c2a; }
mark { background: #ffeeb3; color: inherit; font-style: italic; }
)";

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string safe;
  for (const char32_t character : to_characters(text)) {
    if (std::u32string_view(U"<>&\"'").find(character) != std::u32string_view::npos) {
      safe += fmt::format("&#{};", static_cast<int>(character));
    } else if (character < U' ' && character != U'\t') {
      append_utf8(safe, U'␀' + character);  // XML forbids these even when escaped; show a picture.
    } else {
      append_utf8(safe, character == 0xFFFE || character == 0xFFFF ? 0xFFFD : character);
    }
  }
  return safe;
}

std::string escape_link(std::string_view name) {
  std::string safe;
  for (const unsigned char byte : name) {
    const bool plain = std::isalnum(byte) != 0 || byte == '.' || byte == '-' || byte == '_';
    safe += plain ? std::string(1, byte) : fmt::format("%{:02X}", byte);
  }
  return safe;
}

std::string html_page(std::string_view title, std::string_view body) {
  return html_page(title, body, kPageStyle);
}

std::string html_page(std::string_view title, std::string_view body, std::string_view style) {
  // Without an icon, a browser would ask the server for one.
  return fmt::format(R"(<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                     escape_markup(title), style, body);
}

std::string labelled_line(std::string_view label, std::string_view line) {
  return fmt::format("<dt>{}</dt><dd dir=\"auto\">{}</dd>\n", label, line);
}

}  // namespace xtrain
