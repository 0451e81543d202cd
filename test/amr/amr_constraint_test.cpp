#include "xtrain/amr/amr_constraint.h"
#include <set>
#include "test/support/building.h"
#include "test/support/scratch.h"
#include "xtrain/amr/linear_graph.h"
#include "xtrain/data/components.h"

namespace xtrain::test {
namespace {

const std::vector<std::string> kAmrTokens{"<s>", "</s>", "(", ")",     "<0>",
                                          "<1>", ":r",   "c", "<unk>", "\"copied\""};

// Every output of at most `room` tokens that the constraint allows.
void follow_allowed(const Constraint::State& state, size_t room,
                    const std::vector<std::string>& so_far,
                    std::set<std::vector<std::string>>& found) {
  bool is_dead_end = true;
  for (Token token = 0; token <= std::ssize(kAmrTokens); ++token) {
    if (!state.allows(token, room)) continue;
    is_dead_end = false;
    if (token == kEndToken) {
      found.insert(so_far);
      continue;
    }
    const auto next = state.copy();
    next->advance(token);
    std::vector longer = so_far;
    longer.push_back(kAmrTokens.at(token));
    follow_allowed(*next, room - 1, longer, found);
  }
  EXPECT_FALSE(is_dead_end);
}

std::set<std::vector<std::string>> allowed_outputs(size_t room) {
  const auto reader = build<Reader>(
      "!PlainTextReader {vocab: !Vocab {i2w: [<s>, </s>, '(', ')', <0>, <1>, ':r', c]}}",
      registry_of({register_data}));
  const std::vector<std::vector<std::string>> extra_tokens{{kAmrTokens.back()}};
  std::set<std::vector<std::string>> found;
  follow_allowed(*AmrConstraint().start(*reader, extra_tokens)[0], room, {}, found);
  return found;
}

}  // namespace

// An edge takes two tokens, with three choices of target, or four once the second node is defined;
// or five tokens, to define that node.
TEST(AmrConstraint, AllowsExactlyTheGraphsThatFitAndNeverEndsUpStuck) {
  const std::map<size_t, size_t> counts{{5, 1},
                                        {6, 1},
                                        {7, 1 + 3},
                                        {9, 1 + 3 + 9},
                                        {10, 1 + 3 + 9 + 1},
                                        {12, 1 + 3 + 9 + 27 + 1 + (3 + 4 + 4)}};
  for (const auto& [room, count] : counts) EXPECT_EQ(allowed_outputs(room).size(), count) << room;
  for (const std::vector<std::string>& tokens : allowed_outputs(17)) {
    EXPECT_EQ(linearize(rebuild(tokens), written_order()), tokens);
  }
}

}  // namespace xtrain::test
