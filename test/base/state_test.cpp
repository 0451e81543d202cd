#include "xtrain/base/state.h"

#include <array>

#include "test/support/scratch.h"

namespace xtrain::test {
namespace {

struct Fields {
  double number = 0;
  bool flag = false;
  std::optional<int64_t> present;
  std::optional<int64_t> absent;
  std::array<float, 2> array{};

  void exchange(const State& state) {
    state.field("number", number);
    state.field("flag", flag);
    state.within("inner").field("present", present);
    state.field("absent", absent);
    state.field("array", array);
  }
  bool operator==(const Fields&) const = default;
};

}  // namespace

TEST(State, RestoresEveryBit) {
  Fields saved{0.1 + 0.2, true, int64_t{1} << 60, std::nullopt, {1.5F, -2}};
  StateTable table;
  saved.exchange(State::saving_to(table));
  Fields restored{.absent = 5};
  restored.exchange(State::restoring_from(table));
  EXPECT_TRUE(restored == saved);
}

TEST(State, NamesAMissingField) {
  StateTable table;
  EXPECT_THAT(error_of<Error>([&] { Fields().exchange(State::restoring_from(table).within("x")); }),
              HasSubstr("no x/number"));
}

}  // namespace xtrain::test
