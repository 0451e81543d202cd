#include "xtrain/amr/linear_graph.h"

#include <fmt/ranges.h>

#include <set>

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/penman.h"
#include "xtrain/text/unicode.h"

namespace xtrain::test {
namespace {

std::string linear_text(std::string_view penman, const SiblingOrder& order = written_order()) {
  return fmt::to_string(fmt::join(linearize(parse_penman(penman), order), " "));
}

// On one line.
std::string rebuilt_text(std::string_view linear) {
  const std::vector<std::string_view> words = split_words(linear);
  const Graph graph = rebuild(std::vector<std::string>(words.begin(), words.end()));
  return fmt::to_string(fmt::join(split_words(join_lines(write_penman(graph))), " "));
}

// Every concept is different, so that triples can be compared without a mapping.
std::string tangled_graph(Random& random) {
  const std::array roles{":ARG0", ":ARG1-of", ":op1", ":op2", ":mod"};
  const auto role = [&] { return roles[random.below(roles.size())]; };
  std::string text = "(v0 / c0";
  size_t depth = 1;
  for (int node = 1; node < 8; ++node) {
    text += fmt::format(" {} v{} {} c{}", role(), random.below(8), role(), random.below(8));
    for (; depth > 1 && random.below(2) == 0; --depth) text += ')';
    text += fmt::format(" {} (v{} / c{}", role(), node, node);
    ++depth;
  }
  return text + std::string(depth, ')');
}

std::multiset<std::string> triples_by_concept(const Graph& graph) {
  std::multiset<std::string> triples;
  for (const Triple& triple : triples_of(graph)) {
    triples.insert(fmt::format("{} {} {} {}", graph.nodes[triple.source].label.text, triple.role,
                               triple.value, graph.nodes[triple.target].label.text));
  }
  return triples;
}

TEST(LinearGraph, DefinesANodeAtItsFirstMention) {
  const std::string linear = "( <0> want-01 :ARG0 ( <1> boy ) :ARG1 ( <2> go-02 :ARG0 <1> ) )";
  const std::string penman = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))";
  EXPECT_EQ(linear_text(penman), linear);
  EXPECT_EQ(linear_text("(x / want-01~1 :ARG0~2 y~3 :ARG1 (z / go-02 :ARG0 (y / boy)))"), linear);
  EXPECT_EQ(rebuilt_text(linear), penman);
}

TEST(LinearGraph, KeepsEachConstantAsOneTokenThatIsNoPointer) {
  EXPECT_THAT(linearize(parse_penman(R"x((a / b :r "c (d)" :s <0>))x"), written_order()),
              ElementsAre("(", "<0>", "b", ":r", "\"c (d)\"", ":s", "\"<0>\"", ")"));
}

TEST(LinearGraph, ShufflesAllButNumberedSeries) {
  std::set<std::string> orders;
  for (int seed = 0; seed < 1000; ++seed) {
    const auto shuffled = [&] {
      return linear_text("(a / b :op1 1 :op2 2 :snt1 3 :snt2 4 :opinion 5)",
                         shuffled_order(Random(seed)));
    };
    const std::string text = shuffled();
    EXPECT_EQ(text, shuffled());
    EXPECT_LT(text.find(":op1"), text.find(":op2"));
    EXPECT_LT(text.find(":snt1"), text.find(":snt2"));
    orders.insert(text);
  }
  EXPECT_EQ(orders.size(), 30);  // 5! / (2! 2!)
}

TEST(LinearGraph, OrdersByFallingFrequencyThenByName) {
  EXPECT_EQ(linear_text("(a / b :z 1 :y 2 :op1 3 :op2 4 :x 6 :x 5)",
                        frequency_order({{":op2", 9}, {":x", 5}, {":op1", 1}})),
            "( <0> b :op1 3 :x 6 :x 5 :op2 4 :y 2 :z 1 )");
}

TEST(LinearGraph, NamesNoVariableAsAConstant) {
  EXPECT_EQ(rebuilt_text("( <0> ant :r a :s ( <1> Ape :r a3 :t <0> ) :u ( <2> 猫 ) )"),
            "(a2 / ant :r a :s (a4 / Ape :r a3 :t a2) :u (x / 猫))");
}

TEST(LinearGraph, KeepsTheTriplesOfRandomGraphs) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Graph graph = parse_penman(tangled_graph(random));
    const Graph rebuilt = rebuild(linearize(graph, shuffled_order(random.fork(trial))));
    ASSERT_EQ(triples_by_concept(parse_penman(join_lines(write_penman(rebuilt)))),
              triples_by_concept(graph));
  }
}

TEST(LinearGraph, RefusesTokensThatAreNoGraph) {
  for (const char* linear :
       {"", "( <0> a", "( <0> a ) )", "( <1> a )", "( <0> )", "( <0> <0> )", "( <0> a :r )",
        "( <0> a b )", "( <0> a/b )", "( <0> a :r \"b )", "( <0> a :r ( <0> b ) )"}) {
    EXPECT_THROW(rebuilt_text(linear), InputError) << linear;
  }
  EXPECT_EQ(error_of([] { rebuilt_text("( <0> a :r <1> )"); }),
            "token 5 of a linearised graph: expected a pointer that is defined, got '<1>'");
}

TEST(LinearGraph, RefusesNestingPastTheLimit) {
  std::string flat = "(top / c", deep;
  for (size_t i = 0; i <= kMaxGraphDepth; ++i) {
    flat += fmt::format(" :r (v{} / c :r v{})", i, i + 1);
    deep += fmt::format("( <{}> c :r ", i);
  }
  EXPECT_THAT(error_of([&] { linear_text(flat + ")"); }), HasSubstr("limit of 500"));
  EXPECT_THAT(error_of([&] { rebuilt_text(deep); }), HasSubstr("limit of 500"));
}

TEST(LinearGraph, TellsTokensApart) {
  EXPECT_EQ(pointer_number("<12>"), 12);
  for (const char* text : {"", "<", "<>", "<s>", "<-1>", "1"}) EXPECT_FALSE(is_pointer(text));
  EXPECT_TRUE(is_role(":ARG0-of"));
  for (const char* text : {"", ":", "::", ":)", "ARG0"}) EXPECT_FALSE(is_role(text)) << text;
  for (const char* text : {"go-02", "-", "1.5", "C#", "it's", "猫"}) {
    EXPECT_TRUE(is_plain_symbol(text)) << text;
  }
  for (const char* text :
       {"", "a b", "a/b", "9:30", "(", "a\"", "a~1", "#1", "<0>", "a\u2028", "\xff", "\x01"}) {
    EXPECT_FALSE(is_plain_symbol(text)) << text;
  }
}

}  // namespace
}  // namespace xtrain::test
