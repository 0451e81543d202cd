#include "xtrain/text/line_reader.h"

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

using namespace std::string_literals;

std::vector<std::string> lines_in(const std::string& bytes) {
  const Scratch scratch;
  return read_lines(scratch.write("file", bytes));
}

std::string fault_in(const std::string& bytes) {
  return error_of([&] { lines_in(bytes); });
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    const auto low = static_cast<char>(unit & 0xFF);
    const auto high = static_cast<char>(unit >> 8);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

}  // namespace

TEST(LineReader, GivesTheSameLinesHoweverTheFileWasSaved) {
  for (const std::string& bytes :
       {"é 😀\n\nb\n"s, "é 😀\r\n\r\nb\r\n"s, "é 😀\r\rb\r"s, "é 😀\n\nb"s, "\uFEFFé 😀\n\nb\n"s,
        gzip("é 😀\n\nb\n"), gzip("é 😀\n") + gzip("\nb\n"), utf16(u"é 😀\r\n\r\nb", false),
        utf16(u"é 😀\n\nb\n", true), gzip(utf16(u"é 😀\n\nb\n", false))}) {
    EXPECT_THAT(lines_in(bytes), ElementsAre("é 😀", "", "b"));
  }
  EXPECT_TRUE(lines_in("").empty());
}

TEST(LineReader, OtherBreaksInsideALineAreText) {
  const std::string line = "a\rb\u2028c\u0085d\te\ff";
  EXPECT_THAT(lines_in(line + "\nnext\n"), ElementsAre(line, "next"));
}

TEST(LineReader, CharactersAndLineEndsMayStraddleBlocks) {
  std::u16string wide;
  for (int i = 0; i < 40'000; ++i) wide += u"😀x\r\n";
  const std::string narrow = repeat("😀x\r\n", 40'000);
  for (const std::string& bytes : {narrow, gzip(narrow), utf16(wide, false)}) {
    EXPECT_EQ(lines_in(bytes), std::vector<std::string>(40'000, "😀x"));
  }
}

TEST(LineReader, NamesTheFileTheLineAndTheByte) {
  EXPECT_THAT(fault_in("ok\ncaf\xe9 au lait\n"),
              HasSubstr("file:2: invalid UTF-8 at byte 4 (0xE9)"));
  EXPECT_THAT(fault_in("a\0b\0\n\0"s), HasSubstr("file:1: a NUL at byte 2"));
  EXPECT_THAT(fault_in("\xfd\x37zXZ\0"s), HasSubstr("xz"));
}

TEST(LineReader, FindsACutOffOrDamagedGzip) {
  std::string whole = gzip(repeat("a line\n", 1000));
  for (size_t size = 2; size < whole.size(); ++size) {
    EXPECT_THAT(fault_in(whole.substr(0, size)), AllOf(HasSubstr("file:"), HasSubstr("cut off")));
  }
  whole[whole.size() - 6] ^= 1;
  EXPECT_THAT(fault_in(whole), HasSubstr("damaged"));
}

TEST(LineReader, RefusesALineOverTheLimit) {
  EXPECT_THAT(fault_in("short\n" + std::string(kMaxLineBytes + 1, 'x')),
              HasSubstr("file:2: the line is longer than the limit of 16 MB"));
}

}  // namespace xtrain::test
