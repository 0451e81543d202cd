#include "xtrain/store/event_file.h"
#include "test/support/scratch.h"

namespace xtrain::test {

TEST(Crc32c, GivesTheCheckValueOfRfc3720) { EXPECT_EQ(crc32c(std::string(32, '\0')), 0x8a9136aa); }

TEST(EventFile, FramesAScalarAsWorkedByHand) {
  const Scratch folder;
  EventFile file(folder / "events", 0);
  const size_t before = file.size();
  file.add_scalar("a", 300, 1);
  const std::string frame = folder.read("events").substr(before);
  // The length, two checksums and the time stand around: step 300, then a summary of "a" and 1.0f.
  const std::string event("\x10\xac\x02\x2a\x0a\x0a\x08\x0a\x01\x61\x15\x00\x00\x80\x3f", 15);
  ASSERT_EQ(frame.size(), 8 + 4 + 9 + event.size() + 4);
  EXPECT_EQ(frame.substr(0, 8), std::string("\x18\0\0\0\0\0\0\0", 8));
  EXPECT_EQ(frame.substr(21, event.size()), event);
}

}  // namespace xtrain::test
