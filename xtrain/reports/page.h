#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace xtrain {

// What a template shows. Its keys are the template's names, and its strings may be any bytes.
using PageData = nlohmann::json;

// Fills in the inja template with this file name. Every string in `data` is escaped first, so it
// stays text in an element or a quoted attribute, in HTML and in SVG. Markup cannot be passed in:
// one template includes another instead.
std::string render_template(const std::string& name, PageData data);

// Makes a file name safe as a part of a link.
std::string escape_link(const std::string& name);

}  // namespace xtrain
