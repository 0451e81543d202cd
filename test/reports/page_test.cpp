#include "xtrain/reports/page.h"

#include <gtest/gtest.h>

namespace xtrain::test {

TEST(Page, KeepsAnyTextAsText) {
  EXPECT_EQ(escape_markup("<a b=\"c\">&'猫"), "&#60;a b=&#34;c&#34;&#62;&#38;&#39;猫");
  EXPECT_EQ(escape_markup("a\fb\tc\xff\uffff"), "a␌b\tc\ufffd\ufffd");
}

TEST(Page, LinksToAnyFileName) { EXPECT_EQ(escape_link("a #\"é.1.svg"), "a%20%23%22%C3%A9.1.svg"); }

}  // namespace xtrain::test
