#include "xtrain/train/expression/expression_tokens.h"

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain::arithmetic {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

// The length of a name or number with all adjoining letters, so that "2x" is one bad number.
size_t word_length(std::string_view text, bool is_number) {
  size_t length = 1;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const bool in_exponent = is_number && (text[length - 1] == 'e' || text[length - 1] == 'E');
    const bool is_sign = c == '+' || c == '-';
    if (!is_digit(c) && !is_letter(c) && c != '.' && !(in_exponent && is_sign)) break;
  }
  return length;
}

Token read_token(std::string_view text, size_t position) {
  std::string_view rest = text.substr(position);
  if (is_letter(rest[0])) {
    return {Token::Kind::name, rest.substr(0, word_length(rest, false)), position};
  }
  if (is_digit(rest[0]) || rest[0] == '.') {
    return {Token::Kind::number, rest.substr(0, word_length(rest, true)), position};
  }
  // The longer symbols come first.
  for (const std::string_view symbol : {"**", "//", "<=", ">=", "==", "!=", "+", "-", "*", "/", "%",
                                        "<", ">", "(", ")", "[", "]", ",", ":"}) {
    if (rest.starts_with(symbol)) return {Token::Kind::symbol, symbol, position};
  }

  const char32_t character = take_character(rest);
  if (character == '^') reject(text, position, "unexpected '^'; a power is written '**'");
  if (character == '=') reject(text, position, "unexpected '='; equality is written '=='");
  // Show a non-ASCII character by code point: it may be invisible, or look like a minus sign.
  reject(text, position,
         character > ' ' && character <= '~'
             ? fmt::format("unexpected '{}'", text[position])
             : fmt::format("unexpected character U+{:04X}", static_cast<uint32_t>(character)));
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  size_t position = 0;
  while ((position = text.find_first_not_of(" \t\r\n", position)) != std::string_view::npos) {
    tokens.push_back(read_token(text, position));
    position += tokens.back().text.size();
  }
  tokens.push_back({Token::Kind::end, "", text.size()});
  return tokens;
}

void reject(std::string_view text, size_t position, std::string_view problem) {
  // A YAML block may hold line breaks; the message stays on one line.
  throw InputError("at character {} of '{}': {}", position + 1, replace_all(text, "\n", " "),
                   problem);
}

}  // namespace xtrain::arithmetic
