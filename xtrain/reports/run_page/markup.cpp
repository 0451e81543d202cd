#include "xtrain/reports/run_page/markup.h"

#include <fmt/format.h>

#include "xtrain/base/strings.h"
#include "xtrain/reports/page.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

std::string escape_briefly(std::string_view text, size_t most) {
  std::string_view rest = text;
  for (size_t i = 0; i < most && !rest.empty(); ++i) take_character(rest);
  return escape_markup(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "…");
}

std::string colour_class(size_t run) {
  return run < kFeaturedRuns ? fmt::format("run{}", run) : "rest";
}

std::string run_badge(size_t run, std::string_view label) {
  return fmt::format(R"(<span class="badge"><i class="{}"></i>{}</span>)", colour_class(run),
                     escape_briefly(label, 100));
}

std::string note_paragraph(std::string_view text) {
  return fmt::format("<p class=\"note\">{}</p>\n", escape_briefly(text, 500));
}

std::string preformatted(std::string_view text, size_t most_lines) {
  std::vector<std::string_view> lines = split(text, '\n');
  if (lines.size() > most_lines) {
    lines.resize(most_lines);
    lines.emplace_back("…");
  }
  std::string html;
  for (const std::string_view line : lines) html += escape_briefly(line, 300) + "\n";
  return fmt::format("<pre>{}</pre>\n", html);
}

std::string folded(std::string_view summary, std::string_view content, bool open) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", open ? " open" : "",
                     summary, content);
}

}  // namespace xtrain
