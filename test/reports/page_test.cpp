#include "xtrain/reports/page.h"

#include <fmt/format.h>

#include <locale>
#include <stdexcept>

#include "test/support/scratch.h"
#include "xtrain/reports/heat_map.h"

namespace xtrain::test {
namespace {

std::string page_titled(std::string_view title) {
  return render_template("page.html", {{"title", title}});
}

TEST(Page, KeepsAnyTextAsText) {
  EXPECT_THAT(page_titled("<a b=\"c\">&'猫"),
              HasSubstr("<title>&#60;a b=&#34;c&#34;&#62;&#38;&#39;猫</title>"));
  EXPECT_THAT(page_titled("a\fb\tc\xff\uffff"), HasSubstr("<title>a␌b\tc\ufffd\ufffd</title>"));
  EXPECT_THAT(page_titled(std::string_view("a\0b\xe7\x8c", 5)),
              HasSubstr("<title>a␀b\ufffd\ufffd</title>"));
}

TEST(Page, EscapesStringsAtAnyDepth) {
  const PageData nested{{"deep", PageData::array({"<b>\xff"})}};
  EXPECT_THAT(render_template("page.html", {{"title", nested}}),
              AllOf(HasSubstr("&#60;b&#62;\ufffd"), Not(HasSubstr("<b>"))));
}

TEST(Page, DoesNotRunTextThatLooksLikeATemplate) {
  for (const char* text : {"{{ 1 + 1 }}", "{{ title", "{% endblock %}", "{# a #}", "## endif"}) {
    EXPECT_THAT(page_titled(text), HasSubstr(fmt::format("<h1>{}</h1>", text)));
  }
  EXPECT_THAT(page_titled("a\n## if false\n"), HasSubstr("<h1>a␊## if false␊</h1>"));
}

TEST(Page, ReadsNoTemplateFromAFile) {
  const Scratch here;
  const Path file = here.write("own.html", "text");
  EXPECT_THROW(render_template(file, {}), std::out_of_range);
}

TEST(Page, WritesNumbersAlikeInAnyLocale) {
  struct Grouping : std::numpunct<char> {
    std::string do_grouping() const override { return "\1"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new Grouping));
  const std::string svg = draw_heat_map(std::vector<std::vector<float>>{{1}}, {}, {});
  std::locale::global(before);
  EXPECT_THAT(svg, HasSubstr("width=\"24\""));
}

TEST(Page, LinksToAnyFileName) {
  EXPECT_EQ(escape_link("a #\"é.1.svg"), "a%20%23%22%C3%A9.1.svg");
  EXPECT_EQ(escape_link("a:b?c%\xff"), "a%3Ab%3Fc%25%FF");
}

}  // namespace
}  // namespace xtrain::test
