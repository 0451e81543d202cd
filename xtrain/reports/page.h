#pragma once

#include <string>
#include <string_view>

namespace xtrain {

// Makes any bytes safe as text, or as an attribute's value, in HTML and in XML.
std::string escape_markup(std::string_view text);

// Makes a file name safe as a part of a link.
std::string escape_link(std::string_view name);

// A whole page, style included. `title` is text and `body` is HTML.
std::string html_page(std::string_view title, std::string_view body);
std::string html_page(std::string_view title, std::string_view body, std::string_view style);

// A row of a <dl>. Both are HTML.
std::string labelled_line(std::string_view label, std::string_view line);

}  // namespace xtrain
