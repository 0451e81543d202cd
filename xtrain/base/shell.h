#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace xtrain {

// How the POSIX shell reads a place in a command.
enum class ShellQuoting : uint8_t {
  none,
  double_quotes,  // Also in a here-document.
  single_quotes,
  literal_document,  // A here-document with a quoted delimiter, in which nothing is expanded.
};

// At the end of `start`, the beginning of a command.
ShellQuoting quoting_after(std::string_view start);

// Whether the shell takes `text` as it is, wherever it stands.
bool is_plain_for_shell(std::string_view text);
// One word that stands for `text` outside any quotes.
std::string quote_for_shell(std::string_view text);
// What gives a variable's value at such a place, whole and as text.
std::string use_of_variable(std::string_view name, ShellQuoting quoting);

}  // namespace xtrain
