#include "xtrain/data/inputs.h"

#include "test/support/scratch.h"
#include "xtrain/data/id_reader.h"

namespace xtrain::test {
namespace {

Inputs inputs_in(const InputLines& lines, const std::optional<std::string>& tag = {}) {
  std::vector<LineSource> files = lines.sources();
  const IDReader reader;
  return RecordStream(files, reader, tag).read_all();
}

}  // namespace

TEST(Inputs, SharesKeepTheirPlaces) {
  const Inputs all = inputs_in({{{"f", {"a", "b", "c", "d", "e"}}}});
  EXPECT_THAT(joined_records(all.share(0, 2)), ElementsAre("a\nb\n"));
  const Inputs second = all.share(1, 2);
  EXPECT_THAT(joined_records(second), ElementsAre("c\nd\ne\n"));
  EXPECT_EQ(second.first_index, 2);
  EXPECT_EQ(second.items[0].line, 3);
  EXPECT_EQ(all.share(0, 6).size(), 0);
}

TEST(Inputs, HaveAFactorFromEachFurtherFile) {
  EXPECT_THAT(joined_records(inputs_in({{{"f", {"a", ""}}, {"g", {"x", ""}}}}, "<t>")),
              ElementsAre("<t> a\n\n", "<t> x\n\n"));
  EXPECT_THAT(error_of([] { inputs_in({{{"f", {"a"}}, {"g", {"x", "y", "z"}}}}); }),
              HasSubstr("f has 1 line but g has 3"));
}

TEST(Inputs, ComeInBoundedBlocksUpToALimit) {
  const InputLines lines{{{"f", std::vector<std::string>(5000, "a")}}};
  const IDReader reader;
  using Blocks = std::vector<std::pair<int64_t, size_t>>;
  std::optional<size_t> total;
  const auto blocks_up_to = [&](std::optional<int64_t> limit) {
    std::vector<LineSource> files = lines.sources();
    Blocks blocks;
    RecordStream(files, reader)
        .for_each_block(
            limit,
            [&](const Inputs& block) { blocks.emplace_back(block.first_index, block.size()); },
            [&](size_t count) { total = count; });
    return blocks;
  };
  EXPECT_EQ(blocks_up_to(2050), (Blocks{{0, 2048}, {2048, 2}}));
  EXPECT_FALSE(total);
  EXPECT_EQ(blocks_up_to({}), (Blocks{{0, 2048}, {2048, 2048}, {4096, 904}}));
  EXPECT_EQ(total, 5000);
}

}  // namespace xtrain::test
