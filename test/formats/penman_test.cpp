#include "xtrain/formats/penman.h"

#include "test/support/scratch.h"
#include "xtrain/base/strings.h"
#include "xtrain/formats/penman_tokens.h"

namespace xtrain::test {
namespace {

// "first line:text" for each block.
std::vector<std::string> graph_blocks(std::string_view text, Graphs graphs = Graphs::required) {
  const std::vector<std::string_view> parts = split(text, '\n');
  const std::vector<std::string> lines(parts.begin(), parts.end());
  LineSource source("in.amr", lines);
  std::vector<std::string> blocks;
  for (Record record; read_graph_block(source, record, graphs);) {
    at_record(source.name(), record.line, [&] { parse_penman(record.text, graphs); });
    blocks.push_back(fmt::format("{}:{}", record.line, record.text));
  }
  return blocks;
}

std::string chain_of_nodes(size_t depth) {
  std::string text = "(v0 / c";
  for (size_t i = 1; i < depth; ++i) text += fmt::format(" :r (v{} / c", i);
  return text + std::string(depth, ')');
}

TEST(Penman, WritesBackWhatItRead) {
  const std::string text = R"x(# ::id 1
#  anything (at "all
(r~1 / read-01~e.2
      :ARG0~e.1 k~e.0
      :ARG1 (b / book
            :ARG1-of (o / own-01
                  :ARG0 (k / kid)
                  :cause r)
            :title "a (b) / :c ~1 # \"d\\"~3,4)
      :polarity -~e5
      :quant 1.5)
)x";
  EXPECT_EQ(join_lines(write_penman(parse_penman(text))), text);
}

TEST(Penman, NeedsNoSpaces) {
  EXPECT_THAT(write_penman(parse_penman("(a/b:r(c/d):s\"e\") # f")),
              ElementsAre("# f", "(a / b", "      :r (c / d)", "      :s \"e\")"));
}

TEST(Penman, GivesTriplesWithInversesTurned) {
  using enum Triple::Kind;
  const Graph graph =
      parse_penman(R"((a / x~1 :ARG0 b :ARG1-of (b / y :consist-of a :op1 "a" :op2 c)))");
  EXPECT_THAT(triples_of(graph),
              ElementsAre(Triple{instance, 0, "", "x"}, Triple{relation, 0, "ARG0", "", 1},
                          Triple{relation, 1, "ARG1", "", 0}, Triple{instance, 1, "", "y"},
                          Triple{relation, 1, "consist-of", "", 0},
                          Triple{attribute, 1, "op1", "\"a\""}, Triple{attribute, 1, "op2", "c"}));
}

TEST(Penman, FindsMetadata) {
  const Graph graph =
      parse_penman("# ::id a::b ::date 1 May ::preferred\n#::snt Type ::help now \n(a / b)");
  EXPECT_EQ(graph.metadata("id"), "a::b");
  EXPECT_EQ(graph.metadata("date"), "1 May");
  EXPECT_EQ(graph.metadata("preferred"), "");
  EXPECT_EQ(graph.metadata("snt"), "Type ::help now");
  EXPECT_EQ(graph.metadata("help"), std::nullopt);
}

TEST(Penman, RemovesWikiLinks) {
  Graph graph = parse_penman(R"((a / b :wiki - :r (c / d :wiki "E")))");
  remove_wiki(graph);
  EXPECT_THAT(write_penman(graph), ElementsAre("(a / b", "      :r (c / d))"));
}

TEST(Penman, NamesTheLineAndGraphOfAFault) {
  for (const auto& [graph, error] : std::vector<std::pair<std::string, std::string>>{
           {"(a / b\n:r (c / d)", "2: unbalanced brackets: '(a' is never closed"},
           {"(a / b\n:r (c / d)))", "3: unbalanced brackets: this ')' closes nothing"},
           {"(a / b)\n:r c)",
            "3: expected nothing after the bracket that closes the graph, got ':r'"},
           {"(a / b\n:r (a / d))", "3: the variable 'a' is defined twice"},
           {"(a :r c)", "2: expected '/' and the concept of 'a', got ':r'"},
           {"(a / )", "2: expected the concept of 'a', got ')'"},
           {"()", "2: expected a variable, got ')'"},
           {"(a / b :r\n:s c)", "3: expected the target of :r, got ':s'"},
           {"(a / b c)", "2: expected a role or ')', got 'c'"},
           {"(a / b~e.)", "2: expected a role or ')', got '~e.'"},
           {"(a / b :r \"c\\\n\")", "2: this line has a string without a closing quote"},
           {"Hello", "2: expected a graph, which begins with '(', got 'Hello'"},
           {"# ::snt Hello", "2: expected a graph, which begins with '(', got nothing"}}) {
    EXPECT_EQ(error_of([&] { graph_blocks("# ::id g7\n" + graph); }),
              "in.amr:" + error + " (graph g7)");
  }
}

TEST(Penman, RefusesNestingPastTheLimit) {
  EXPECT_EQ(parse_penman(chain_of_nodes(kMaxGraphDepth)).nodes.size(), kMaxGraphDepth);
  EXPECT_THAT(error_of([] { parse_penman(chain_of_nodes(100'000)); }), HasSubstr("limit of 500"));
}

TEST(GraphBlocks, SkipHeadersAndBlankLines) {
  EXPECT_THAT(graph_blocks("# header\n\n\t\n# ::id 1\n(a / b\n:r c)\n \n\n(d / e)\n\n# footer"),
              ElementsAre("4:# ::id 1\n(a / b\n:r c)", "9:(d / e)"));
  EXPECT_THAT(graph_blocks("# ::snt s\n\n(a / b\n\n:r c)"),
              ElementsAre("1:# ::snt s\n\n(a / b\n\n:r c)"));
}

TEST(GraphBlocks, NeedNoBlankLines) {
  EXPECT_THAT(graph_blocks("(a / b :r \"(\")\n(c / d :r\n(e / f))\n# ::snt :(\n(g / h)"),
              ElementsAre("1:(a / b :r \"(\")", "2:(c / d :r\n(e / f))", "4:# ::snt :(\n(g / h)"));
}

TEST(GraphBlocks, MayBeSentencesAloneIfAsked) {
  EXPECT_THAT(graph_blocks("# header\n\n# ::snt a\n# ::snt b\n\n# ::id 3\n# ::snt c\n"
                           "# ::id 4\n# ::snt d\n(a / b)",
                           Graphs::optional),
              ElementsAre("3:# ::snt a", "4:# ::snt b", "6:# ::id 3\n# ::snt c",
                          "8:# ::id 4\n# ::snt d\n(a / b)"));
  EXPECT_THAT(write_penman(parse_penman("# ::snt a", Graphs::optional)), ElementsAre("# ::snt a"));
}

TEST(PenmanTokens, QuoteAnyText) {
  for (const char* text : {"", "a b", "\"", "\\", "\\\"(:/~#"}) {
    EXPECT_TRUE(is_quoted(quote(text))) << text;
    EXPECT_EQ(unquote(quote(text)), text);
  }
  EXPECT_EQ(quote("a\nb"), "\"a b\"");
  for (const char* text : {"", "a", "\"", R"("a\")", R"("a"b")"}) {
    EXPECT_FALSE(is_quoted(text)) << text;
    EXPECT_EQ(unquote(text), text);
  }
}

}  // namespace
}  // namespace xtrain::test
