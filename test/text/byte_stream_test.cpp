#include "test/support/scratch.h"
#include "xtrain/text/line_reader.h"

namespace xtrain::test {

TEST(ByteStream, SkipsZerosAfterAGzipMember) {
  const Scratch scratch;
  const std::string zeros(100'000, '\0');
  EXPECT_THAT(read_lines(scratch.write("a", gzip("a\n") + zeros + gzip("b\n") + zeros)),
              ElementsAre("a", "b"));
  EXPECT_THAT(error_of([&] { read_lines(scratch.write("b", gzip("a\n") + zeros + "text")); }),
              HasSubstr("damaged"));
}

}  // namespace xtrain::test
