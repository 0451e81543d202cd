#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace xtrain {

struct PenmanToken {
  enum class Kind : uint8_t {
    open,
    close,
    slash,
    role,
    symbol,
    string,
    alignment,
    comment,
    invalid,
    end
  };

  Kind kind = Kind::end;
  std::string_view text;
  int64_t line = 0;  // From 0.
};

// Cuts text where the Python package `penman` does, so that each reads what the other writes.
class PenmanLexer {
 public:
  explicit PenmanLexer(std::string_view text) : rest_(text) {}

  PenmanToken next();

 private:
  std::string_view rest_;
  int64_t line_ = 0;
};

// Whether the whole text is one such token.
bool is_role(std::string_view text);
bool is_symbol(std::string_view text);
bool is_quoted(std::string_view text);

// Makes a PENMAN string. It cannot span lines, so a line end becomes a space.
std::string quote(std::string_view text);
// Leaves any other text than a quoted string as it is.
std::string unquote(std::string_view text);

}  // namespace xtrain
