#pragma once

#include <string>
#include <string_view>

namespace xtrain {

// So many runs have a colour of their own, and their whole config on the page.
constexpr size_t kFeaturedRuns = 8;

// Escaped, and cut off after `most` characters.
std::string escape_briefly(std::string_view text, size_t most);

// The CSS class that colours the run at this place.
std::string colour_class(size_t run);

// Each takes text and gives HTML.
std::string run_badge(size_t run, std::string_view label);
std::string note_paragraph(std::string_view text);
std::string preformatted(std::string_view text, size_t most_lines);

// `summary` and `content` are HTML.
std::string folded(std::string_view summary, std::string_view content, bool open = false);

}  // namespace xtrain
