#include "xtrain/reports/page.h"

#include <curl/curl.h>
#include <fmt/format.h>

#include <inja/inja.hpp>
#include <locale>
#include <map>
#include <memory>
#include <new>
#include <sstream>

#include "xtrain/reports/template_files.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// inja's own escaping passes control characters and invalid UTF-8, which break an SVG file.
std::string escape_markup(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const char32_t character = take_character(text);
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

void escape_strings(PageData& data) {
  if (auto* text = data.get_ptr<std::string*>()) {
    *text = escape_markup(*text);
  } else if (data.is_structured()) {
    for (PageData& child : data) escape_strings(child);
  }
}

class Templates {
 public:
  Templates() {
    environment_.set_search_included_templates_in_files(false);
    // These two drop the white space around a {% statement %}, up to one line break.
    environment_.set_lstrip_blocks(true);
    environment_.set_trim_blocks(true);
    for (const TemplateFile& file : template_files()) {
      const std::string name(file.name);
      environment_.include_template(name, parsed_[name] = environment_.parse(file.text));
    }
  }

  std::string render(const std::string& name, const PageData& data) {
    std::ostringstream text;
    text.imbue(std::locale::classic());  // Another locale could write a length as "1,024".
    environment_.render_to(text, parsed_.at(name), data);
    return std::move(text).str();
  }

 private:
  inja::Environment environment_;
  std::map<std::string, inja::Template> parsed_;
};

}  // namespace

std::string render_template(const std::string& name, PageData data) {
  static Templates templates;
  escape_strings(data);
  return templates.render(name, data);
}

std::string escape_link(const std::string& name) {
  const std::unique_ptr<char, decltype(&curl_free)> escaped(
      curl_easy_escape(nullptr, name.c_str(), static_cast<int>(name.size())), curl_free);
  if (!escaped) throw std::bad_alloc();
  return escaped.get();
}

}  // namespace xtrain
