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

// The quoting that is in force at the end of `start`, the beginning of a command.
ShellQuoting quoting_after(std::string_view start);

// Whether the shell takes `text` as it is, wherever it stands.
bool is_plain_for_shell(std::string_view text);
// One word that stands for `text` outside any quotes.
std::string quote_for_shell(std::string_view text);
// Shell text that expands a variable under the given quoting, as one word that is never run.
std::string use_of_variable(std::string_view name, ShellQuoting quoting);

}  // namespace xtrain
