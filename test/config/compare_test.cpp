#include "xtrain/config/compare.h"

#include "test/config/workshop.h"

namespace xtrain::test {
namespace {

std::vector<Difference> differences(const std::string& before, const std::string& after) {
  Diagnostics diagnostics;
  return compare_configs(resolved(before, diagnostics), resolved(after, diagnostics), workshop());
}

}  // namespace

TEST(Compare, LooksAtValuesNotSpellings) {
  EXPECT_TRUE(differences("parts: !Gear {slip: 1e-3, oiled: no, _a: 1}",
                          "parts: [!Gear {teeth: 12, slip: 0.001}]")
                  .empty());
}

TEST(Compare, SaysWhatChangedAndWhetherItMay) {
  const auto found = differences("parts: !Gear {}", "parts: !Gear {slip: 1, oiled: true}");
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(found[0], testing::FieldsAre("parts.0.slip", "0.5", "1", Change::refused));
  EXPECT_THAT(found[1], testing::FieldsAre("parts.0.oiled", "false", "true", Change::harmless));
}

}  // namespace xtrain::test
