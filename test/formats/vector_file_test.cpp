#include "xtrain/formats/vector_file.h"

#include <array>

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

// Each entry as "word=x,y".
std::vector<std::string> vectors_in(std::string_view bytes) {
  const Scratch scratch;
  std::vector<std::string> entries;
  std::array<float, 2> values{};
  for (VectorFile file(scratch.write("v", bytes), 2); file.next();) {
    file.read_values(values);
    entries.push_back(fmt::format("{}={},{}", file.word(), values[0], values[1]));
  }
  return entries;
}

std::string vector_error(std::string_view bytes) {
  return error_of([&] { vectors_in(bytes); });
}

std::string binary_entry(const std::string& word, float x, float y) {
  return word + " " + std::string(bytes_of(std::array{x, y}));
}

}  // namespace

TEST(VectorFile, ReadsEveryPublishedFormAlike) {
  const std::string first = binary_entry("5", 0.1F, -2), second = binary_entry("猫", 0, 0.03F);
  for (const std::string& bytes : std::vector<std::string>{
           "5 0.1 -2\n猫 0 3e-2\n", "2 2\n5 0.1 -2 \n猫 0 0.03 \n",
           "\uFEFF2 2\r\n\r\n5\t0.1\t-2\r\n猫  0 0.03", "2 2\r5 0.1 -2\r猫 0 0.03\r",
           fmt::format("2 2\n{}\n{}\n", first, second), fmt::format("2 2\n{}{}", first, second)}) {
    EXPECT_THAT(vectors_in(bytes), ElementsAre("5=0.1,-2", "猫=0,0.03")) << bytes;
    EXPECT_EQ(vectors_in(gzip(bytes)), vectors_in(bytes));
  }
}

TEST(VectorFile, KeepsWordsThatHoldSpaces) {
  EXPECT_THAT(vectors_in("route 66 1 2\n. . . 3 4\nweb 2.0 5 6\n  7 8\nno\u00A0break 9 0\n"),
              ElementsAre("route 66=1,2", ". . .=3,4", "web 2.0=5,6", "no\u00A0break=9,0"));
  EXPECT_THAT(
      vectors_in("2 2\n" + binary_entry("a", 1, 2) + "\n" + binary_entry("Hà Nội", 3, 4) + "\n"),
      ElementsAre("a=1,2", "Hà Nội=3,4"));
}

TEST(VectorFile, PassesOverWordsThatAreCutInsideACharacter) {
  EXPECT_THAT(vectors_in("3 2\nд\xD0 1 2\n\xE7\x8C 1 2\nд 3 4\n"), ElementsAre("д=3,4"));
  EXPECT_THAT(vectors_in("2 2\n" + binary_entry("д\xD0", 1, 2) + binary_entry("a", 3, 4)),
              ElementsAre("a=3,4"));
  EXPECT_THAT(vector_error("\xFC"
                           "ber 1 2\n"),
              HasSubstr("another encoding than UTF-8"));
}

TEST(VectorFile, ComposesWords) {
  EXPECT_THAT(vectors_in("e\u0301 1 2\n"), ElementsAre("\u00E9=1,2"));
}

TEST(VectorFile, ReadsABinaryFileOfManyBlocks) {
  std::string bytes = "30000 2\n";
  for (int i = 0; i < 30000; ++i) bytes += binary_entry(fmt::format("w{}", i), i, 0.1F) + "\n";
  EXPECT_EQ(vectors_in(bytes).at(29999), "w29999=29999,0.1");
}

TEST(VectorFile, SaysThatAFileIsCutOffWhereverItIsCut) {
  const std::string text = "2 2\nab 1 2\ncd 3 4";
  const std::string binary =
      "2 2\n" + binary_entry("ab", 0.1F, 2) + "\n" + binary_entry("cd", 3, 4);
  for (const std::string& whole : {text, binary, gzip(text), gzip(binary)}) {
    for (size_t size = 3; size < whole.size(); ++size) {
      EXPECT_THAT(vector_error(whole.substr(0, size)), HasSubstr("cut off")) << size;
    }
  }
  EXPECT_THAT(vector_error("a 1 2\nb 3"), AllOf(HasSubstr("v:2: "), HasSubstr("cut off")));
}

TEST(VectorFile, NamesWhatElseIsWrong) {
  EXPECT_THAT(vector_error(""), HasSubstr("is empty"));
  EXPECT_THAT(vector_error("a 1 2 3\nb 4 5 6\n"), HasSubstr("v:1: the vectors are 3 wide"));
  EXPECT_THAT(vector_error("a 1\nb 4\n"), HasSubstr("v:1: the vectors are 1 wide"));
  EXPECT_THAT(vector_error("1 2\na 1 2 3\n"), HasSubstr("v:2: expected a word and 2 numbers"));
  EXPECT_THAT(vector_error("a 1 2\nb 0.5 1 2\n"), HasSubstr("v:2: expected a word and 2 numbers"));
  EXPECT_THAT(vector_error("a 1 2\nb 1e99 2\n"), HasSubstr("v:2: '1e99' is not a finite"));
  EXPECT_THAT(vector_error("<html>\n<body>\n"), HasSubstr("v:1: expected a word and its vector"));
  EXPECT_THAT(vector_error("\xBA\x16\x4F\x2F\x0C"), HasSubstr("a fastText model"));
}

TEST(VectorFile, RefusesALastNumberThatIsCutShort) {
  for (const std::string last : {"0.43", "0.", "0"}) {
    EXPECT_THAT(vector_error("a 0.1234 0.5678\nb 0.8765 " + last),
                HasSubstr(":2: the file is cut off"));
    EXPECT_EQ(vectors_in("b 0.8765 " + last + "\n").size(), 1);
  }
  EXPECT_THAT(vectors_in("b 0.8765 0.4321"), ElementsAre("b=0.8765,0.4321"));
}

}  // namespace xtrain::test
