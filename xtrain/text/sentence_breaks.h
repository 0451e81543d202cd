#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace xtrain {

// The sentences of a line in any language, without the spaces around them. It follows UAX #29, but
// does not end one at an initial, an ordinal number or a common abbreviation: two sentences are
// translated together far better than one in halves. The line must be valid UTF-8.
std::vector<std::string_view> split_sentences(std::string_view line);

// Cuts a text near its middle: after a comma or the like, or else at a space, or else between two
// graphemes. The second half is empty if it has only one.
std::pair<std::string_view, std::string_view> split_in_half(std::string_view text);

}  // namespace xtrain
