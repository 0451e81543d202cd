#pragma once

#include <string>
#include <string_view>

#include "xtrain/reports/page.h"

namespace xtrain {

// So many runs have a colour of their own, and their whole config on the page.
constexpr size_t kFeaturedRuns = 8;

constexpr size_t kLongestLabel = 24;  // In characters.
constexpr size_t kLongestName = 100;
constexpr size_t kLongestNote = 500;

// Cut off after `most` characters.
std::string shortened(std::string_view text, size_t most);

// The width in pixels of a label in a drawing, once it is shortened.
int width_of_label(std::string_view text, int per_character);

// "rtl" if most of the text's letters are written from right to left, and else "ltr".
std::string_view direction_of(std::string_view text);

// A list of the text's first `most` lines, each shortened.
PageData first_lines(std::string_view text, size_t most);

// The CSS class that colours the run at this place.
std::string colour_class(size_t run);

// For badge.html.
PageData run_badge(size_t run, std::string_view label);

}  // namespace xtrain
