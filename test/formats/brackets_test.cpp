#include "xtrain/formats/brackets.h"

#include "test/support/scratch.h"
#include "xtrain/base/random.h"
#include "xtrain/base/strings.h"

namespace xtrain::test {
namespace {

// "first line:tree" for each tree.
std::vector<std::string> trees_in(LineSource source) {
  std::vector<std::string> trees;
  for (Record record; read_tree(source, record);) {
    const Sentence tree =
        at_record(source.name(), record.line, [&] { return parse_tree(record.text); });
    trees.push_back(fmt::format("{}:{}", record.line, bracketed(tree)));
  }
  return trees;
}

std::vector<std::string> trees_in_text(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '\n');
  const std::vector<std::string> lines(parts.begin(), parts.end());
  return trees_in(LineSource("in.mrg", lines));
}

std::string tree_error(std::string_view text) {
  return error_of([&] { trees_in_text(text); });
}

std::vector<std::string> tree_column(const Sentence& tree, std::string_view column) {
  std::vector<std::string> values;
  values.reserve(tree.size());
  for (size_t i = 0; i < tree.size(); ++i) values.emplace_back(tree.get(i, column));
  return values;
}

Sentence words_with_bits(const std::vector<std::string>& bits) {
  Sentence tree = empty_tree_sentence();
  for (const std::string& bit : bits) {
    tree.add_word("w");
    tree.set(tree.size() - 1, "parse", bit);
  }
  return tree;
}

// Writes a random phrase, and notes its words and spans without the help of the code under test.
struct RandomTree {
  std::string phrase(int depth) {
    constexpr std::array kLabels{"S", "NP-SBJ", "VP=2", "", "N*", "מ"};
    const size_t place = spans.size();
    spans.push_back({forms.size(), 0, kLabels.at(random.below(kLabels.size()))});
    std::string text = fmt::format("({}", spans.back().type);
    for (uint64_t children = 1 + random.below(3); children > 0; --children) {
      text += random.below(4) == 0 ? "\n\t" : " ";
      text += depth > 0 && random.below(2) == 0 ? phrase(depth - 1) : leaf();
    }
    spans[place].end = forms.size();
    if (spans[place].begin == forms.size()) spans.resize(place);
    return text + ")";
  }

  std::string leaf() {
    constexpr std::array kWritten{"a", "*", "-LRB-", ":--RRB-", "b  c", "_", "猫"};
    constexpr std::array kRead{"a", "*", "(", ":-)", "b c", "_", "猫"};
    if (random.below(5) == 0) return "(-NONE- *T*-1)";
    const size_t choice = random.below(kRead.size());
    forms.emplace_back(kRead.at(choice));
    return fmt::format("(T {})", kWritten.at(choice));
  }

  Random random;
  std::vector<std::string> forms{};
  std::vector<Span> spans{};
};

TEST(Brackets, GivesWordsTagsAndParseBits) {
  const Sentence tree = parse_tree("(ROOT\n (S (NP-SBJ (DT The) (NN cat))\n  (VP (VBD sat))))");
  EXPECT_THAT(tree_column(tree, "form"), ElementsAre("The", "cat", "sat"));
  EXPECT_THAT(tree_column(tree, "xpos"), ElementsAre("DT", "NN", "VBD"));
  EXPECT_THAT(tree_column(tree, "parse"), ElementsAre("(ROOT(S(NP-SBJ*", "*)", "(VP*)))"));
  EXPECT_THAT(constituents(tree), ElementsAre(Span{0, 3, "ROOT"}, Span{0, 3, "S"},
                                              Span{0, 2, "NP-SBJ"}, Span{2, 3, "VP"}));
  EXPECT_EQ(tree.words[2].line, 2);
  EXPECT_THAT(tree.lines(), ElementsAre("(ROOT (S (NP-SBJ (DT The) (NN cat)) (VP (VBD sat))))"));
}

TEST(Brackets, KeepsAnOuterBracketWithoutALabel) {
  const Sentence tree = parse_tree("((S(V go)) )");
  EXPECT_THAT(constituents(tree), ElementsAre(Span{0, 1, ""}, Span{0, 1, "S"}));
  EXPECT_EQ(bracketed(tree), "( (S (V go)))");
}

TEST(Brackets, RemovesEmptyElementsAndWhatTheyEmpty) {
  EXPECT_EQ(bracketed(parse_tree("(S (NP (NP (-NONE- *))) (VP (V go) (S (-NONE- *T*-1))))")),
            "(S (VP (V go)))");
  EXPECT_EQ(parse_tree("(S (-NONE- *))").size(), 0);
  EXPECT_EQ(bracketed(parse_tree("(())")), "(())");
}

TEST(Brackets, UnescapesWordsButNotTags) {
  const Sentence tree =
      parse_tree("(X (-LRB- -LRB-) (N a-LRB-s-RRB-) (P -LCB--RSB-) (N hoc sinh))");
  EXPECT_THAT(tree_column(tree, "form"), ElementsAre("(", "a(s)", "{]", "hoc sinh"));
  EXPECT_EQ(bracketed(tree), "(X (-LRB- -LRB-) (N a-LRB-s-RRB-) (P -LCB-]) (N hoc sinh))");
}

TEST(Brackets, WritesOneTreeWhateverTheSentenceHolds) {
  Sentence tree = empty_tree_sentence();
  for (const char* form : {"a\nb", ""}) tree.add_word(form);
  EXPECT_TRUE(constituents(tree).empty());
  EXPECT_EQ(bracketed(tree), "( (_ a b) (_ _))");
  tree.set(0, "xpos", "$(");
  set_constituents(tree, std::array{Span{1, 2, "A (B)"}});
  EXPECT_EQ(bracketed(tree), "( ($-LRB- a b) (A_-LRB-B-RRB- (_ _)))");
}

TEST(Brackets, RefusesSpansThatAreNoTree) {
  Sentence tree = words_with_bits({"_", "_", "_"});
  for (const Span& second : {Span{1, 3, "B"}, Span{0, 3, "B"}, Span{2, 2, "B"}, Span{2, 4, "B"}}) {
    EXPECT_THROW(set_constituents(tree, std::array{Span{0, 2, "A"}, second}),
                 std::invalid_argument);
  }
}

TEST(Brackets, RefusesParseBitsThatDoNotFit) {
  const auto error_in = [](const std::vector<std::string>& bits) {
    return error_of([&] { constituents(words_with_bits(bits)); });
  };
  EXPECT_EQ(error_in({"(S*", "*"}), "the parse '*' leaves 1 phrase open");
  EXPECT_EQ(error_in({"(S*))"}), "the parse '(S*))' closes a phrase that is not open");
  EXPECT_EQ(error_in({"(S*)", "_"}), "the parse '_' shows that only some words have a tree");
  for (const char* bit : {"", "S*", "(S", "(S)*", ")"})
    EXPECT_THAT(error_in({bit}), HasSubstr("is not of the form"));
}

TEST(Brackets, CutsFunctionTags) {
  for (const char* label : {"NP", "NP-SBJ-1", "NP=2", "NP-TMP=3"})
    EXPECT_EQ(without_function_tags(label), "NP");
  for (const char* label : {"", "-LRB-", "="}) EXPECT_EQ(without_function_tags(label), label);
}

TEST(Brackets, CutsAFileIntoTreesInAnyLayout) {
  const std::string text =
      "*x* header\n(A (T a))\n(B\n  (T b)\n\n  (# #)\n)\n\n\n<S ID=2>\n(C (T c)) (D (T d))(E\n"
      "\t(T e)) # why\n  (T f)\n%% end";
  const auto wanted = ElementsAre("2:(A (T a))", "3:(B (T b) (# #))", "11:(C (T c))",
                                  "11:(D (T d))", "11:(E (T e))", "13:(T f)");
  EXPECT_THAT(trees_in_text(text), wanted);
  const Scratch scratch;
  EXPECT_THAT(trees_in(LineSource(scratch.write("in", replace_all(text, "\n", "\r\n")))), wanted);
}

TEST(Brackets, PeeksAtTheRestOfALine) {
  const std::vector<std::string> lines{"(T a) (T b)", "(T c)"};
  LineSource source("in.mrg", lines);
  Record record;
  ASSERT_TRUE(read_tree(source, record));
  EXPECT_EQ(*source.peek(), "(T b)");
  EXPECT_EQ(*source.peek(1), "(T c)");
  EXPECT_EQ(source.peek(2), nullptr);
}

TEST(Brackets, NamesTheLineOfAFault) {
  EXPECT_EQ(tree_error("(A (T a))\n(B (C (T b)\n\n(D (T d))))"),
            "in.mrg:2: this tree lacks 2 closing brackets where the next begins, on line 4; if "
            "that line continues this tree, indent it");
  EXPECT_EQ(tree_error("\n(A\n (T a)"),
            "in.mrg:2: this tree lacks 1 closing bracket at the end of the file");
  EXPECT_EQ(tree_error("(A\n (T a)))"), "in.mrg:2: this ')' closes nothing");
  EXPECT_EQ(tree_error("(A (T a))\n)"), "in.mrg:2: this ')' closes nothing");
  EXPECT_EQ(tree_error("It rains"), "in.mrg:1: expected a tree, which begins with '(', got 'It'");
  EXPECT_EQ(tree_error("(T a) b"), "in.mrg:1: expected the end of the tree, got 'b'");
  EXPECT_EQ(tree_error("(A (T a)\n b)"),
            "in.mrg:2: the word 'b' needs a bracket and a tag of its own");
  EXPECT_EQ(tree_error("(A b (T a))"), "in.mrg:1: expected ')' after the word 'b', got '('");
  EXPECT_THAT(tree_error("(A\n (T ))"), HasSubstr("in.mrg:2: expected a word or a phrase after"));
  EXPECT_EQ(error_of([] { parse_tree("(A (T a)"); }), "this tree lacks 1 closing bracket");
}

TEST(Brackets, TakesAVeryDeepTree) {
  constexpr size_t kDepth = 200'000;
  const std::string text = repeat("(A ", kDepth) + "(T a)" + repeat(")", kDepth);
  Sentence tree = parse_tree(text);
  set_constituents(tree, constituents(tree));
  EXPECT_TRUE(bracketed(tree) == text);
}

TEST(Brackets, ReadsAndWritesRandomTrees) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    RandomTree made{Random(seed)};
    const std::string text = made.phrase(4);
    SCOPED_TRACE(text);
    Sentence tree = parse_tree(text);
    ASSERT_EQ(tree_column(tree, "form"), made.forms);
    ASSERT_EQ(constituents(tree), made.spans);
    const std::string line = bracketed(tree);
    ASSERT_THAT(trees_in_text(text), ElementsAre("1:" + line));
    ASSERT_EQ(tree_column(parse_tree(line), "form"), made.forms);
    ASSERT_EQ(constituents(parse_tree(line)), made.spans);
    set_constituents(tree, {});
    set_constituents(tree, made.spans);
    ASSERT_EQ(bracketed(tree), line);
  }
}

}  // namespace
}  // namespace xtrain::test
