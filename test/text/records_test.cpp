#include "xtrain/text/records.h"

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

// Each as "line:text".
std::vector<std::string> records_in(std::string_view bytes, bool (*read)(LineSource&, Record&)) {
  const Scratch scratch;
  LineSource source(scratch.write("file", bytes));
  std::vector<std::string> records;
  for (Record record; read(source, record);) {
    records.push_back(fmt::format("{}:{}", record.line, record.text));
  }
  return records;
}

void expect_a_then_b(LineSource source, int64_t lines_before) {
  EXPECT_EQ(source.peek(2), nullptr);
  EXPECT_THAT(source.peek(1), testing::Pointee(std::string("b")));
  EXPECT_EQ(source.line_number(), lines_before);
  EXPECT_TRUE(source.ready());
  std::string line;
  for (const std::string expected : {"a", "b"}) {
    EXPECT_THAT(source.peek(), testing::Pointee(expected));
    EXPECT_TRUE(source.next(line));
    EXPECT_EQ(line, expected);
  }
  EXPECT_FALSE(source.next(line));
  EXPECT_EQ(source.line_number(), lines_before + 2);
}

}  // namespace

TEST(LineSource, PeekingConsumesNothing) {
  const Scratch scratch;
  expect_a_then_b(LineSource(scratch.write("file", "a\nb\n")), 0);
  const std::vector<std::string> lines{"a", "b"};
  expect_a_then_b(LineSource("memory", lines, 10), 10);
}

TEST(Records, ALineMayBeBlank) {
  EXPECT_THAT(records_in("a\n\nb", read_line), ElementsAre("1:a", "2:", "3:b"));
}

TEST(Records, BlocksAreTheSameHoweverTheFileWasSaved) {
  for (const std::string& bytes : std::vector<std::string>{
           "a\nb\n\nc\n\n", "a\nb\n\nc", "a\nb\n\t\nc\n", "a\nb\n \u00A0\nc\n\n\n",
           "\uFEFFa\r\nb\r\n\r\nc\r\n", gzip("a\nb\n\nc\n")}) {
    EXPECT_THAT(records_in(bytes, read_block), ElementsAre("1:a\nb", "4:c"));
  }
}

TEST(Records, ExtraBlankLinesMakeNoBlocks) {
  EXPECT_THAT(records_in("\n\na\n\n \n\nb\n", read_block), ElementsAre("3:a", "7:b"));
  EXPECT_THAT(records_in("\n\t\n", read_block), ElementsAre());
}

TEST(Records, AnEndlessBlockIsRefused) {
  const std::string bytes = "a\n\n" + repeat(std::string(1 << 20, 'x') + "\n", 17);
  EXPECT_THAT(error_of([&] { records_in(bytes, read_block); }),
              HasSubstr("file:3: no blank line ends this block within the limit of 16 MB"));
}

TEST(Records, ErrorsGetTheirFileAndLine) {
  EXPECT_EQ(at_record("f", 10, [] { return 7; }), 7);
  EXPECT_EQ(error_of([] { at_record("f", 10, [] { throw RecordError(2, "a {brace}"); }); }),
            "f:12: a {brace}");
  EXPECT_EQ(error_of([] { at_record("f", 10, [] { throw InputError("bad"); }); }), "f:10: bad");
}

}  // namespace xtrain::test
