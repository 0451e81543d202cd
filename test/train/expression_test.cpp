#include "xtrain/train/expression/expression.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "xtrain/base/error.h"
#include "xtrain/base/random.h"

namespace xtrain::arithmetic {
namespace {

double result(std::string_view text, const std::vector<double>& x = {2, 3, 5}) {
  return Expression(text)(x);
}

// Empty if there is none.
std::string complaint(std::string_view text, size_t size = 3) {
  try {
    Expression(text).check_indices(size);
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

void expect_results(const std::vector<std::pair<std::string_view, double>>& cases) {
  for (const auto& [text, expected] : cases) EXPECT_DOUBLE_EQ(result(text), expected) << text;
}

TEST(Expression, HasPythonsPrecedence) {
  expect_results({{"1 + 2 * 3", 7},
                  {"(1 + 2) * 3", 9},
                  {"8 - 4 - 2", 2},
                  {"8 / 4 / 2", 1},
                  {"2 ** 3 ** 2", 512},
                  {"-2 ** 2", -4},
                  {"2 ** -1 * 4", 2},
                  {"-x[0] ** 2", -4},
                  {"not 1 == 2", 1},
                  {"1 or 0 and 0", 1},
                  {"1 + 1 if 0 else 5", 5},
                  {"1 if 0 else 2 if 0 else 3", 3},
                  {"1e-1+.5-+2.", -1.4}});
}

TEST(Expression, FloorsAsPythonDoes) {
  expect_results({{"-7 // 2", -4},
                  {"7 // -2", -4},
                  {"-7 // -2", 3},
                  {"-7 % 3", 2},
                  {"7 % -3", -2},
                  {"-6 % 3", 0},
                  {"1 // 0.1", 9},
                  {"5.5 % 2", 1.5}});
}

TEST(Expression, ChainsComparisons) {
  expect_results(
      {{"3 > 2 > 1", 1}, {"(3 > 2) > 1", 0}, {"1 < 2 <= 2 != 3 >= 3", 1}, {"1 < 3 < 2", 0}});
}

TEST(Expression, EvaluatesOnlyWhatItNeeds) {
  expect_results({{"4 if 1 else 1 / 0", 4},
                  {"1 / 0 if 0 else 4", 4},
                  {"0 and 1 / 0", 0},
                  {"7 or 1 / 0", 7},
                  {"2 and 7", 7},
                  {"2 < 1 < 1 / 0", 0}});
}

TEST(Expression, HasListsAndSlices) {
  expect_results({{"x[0] - x[-1]", -3},
                  {"x[len(x) // 2]", 3},
                  {"sum(x[1:])", 8},
                  {"sum(x[:-1])", 5},
                  {"sum(x[::2])", 7},
                  {"x[::-1][0]", 5},
                  {"sum(x[7:])", 0},
                  {"len(x[-9:9])", 3},
                  {"[4, x[1],][1]", 3},
                  {"sum([])", 0},
                  {"(x if 0 else [9])[0]", 9}});
}

TEST(Expression, HasFunctions) {
  expect_results({{"min(x)", 2},
                  {"max(x[0], x[1])", 3},
                  {"abs(-2)", 2},
                  {"sqrt(9)", 3},
                  {"math.log(math.exp(2))", 2},
                  {"log(8, 2)", 3}});
}

TEST(Expression, IsNanWherePythonRaises) {
  for (const char* text :
       {"1 / 0", "1 // 0", "1 % 0", "0 ** -1", "(-8) ** 0.5", "log(0)", "log(-1)", "log(2, 1)",
        "sqrt(-1)", "exp(1000)", "min(x[3:])", "x[3]", "x[x[0] / 4]", "x[x[0] * 1e300]",
        "len(x[::x[0] - 2])", "1 if 1 / 0 > 0 else 2", "(1 / 0) ** 0"}) {
    EXPECT_TRUE(std::isnan(result(text))) << text;
  }
}

TEST(Expression, NeverHidesANanScoreThatItUses) {
  const std::vector<double> x{1, std::numeric_limits<double>::quiet_NaN()};
  for (const char* text : {"max(x)", "min(x[0], x[1])", "x[1] > 0", "2 if x[1] else 3"}) {
    EXPECT_TRUE(std::isnan(result(text, x))) << text;
  }
  EXPECT_EQ(result("x[0] + len(x)", x), 3);
}

TEST(Expression, SaysWhereAndWhatTheMistakeIs) {
  EXPECT_EQ(complaint("1 + sqr(2)"),
            "at character 5 of '1 + sqr(2)': unknown name 'sqr'; did you mean 'sqrt'?");
  EXPECT_EQ(complaint("x[0"), "at character 4 of 'x[0': expected ']' but found the end");
  EXPECT_TRUE(complaint("1 if 2 els 3").ends_with("found 'els'; did you mean 'else'?"));
  EXPECT_TRUE(complaint("2 ^ 3").ends_with("a power is written '**'"));
  EXPECT_TRUE(complaint("2 − 3").ends_with("unexpected character U+2212"));
  EXPECT_TRUE(complaint("x - 1").ends_with("but found a list"));
}

TEST(Expression, RejectsMistakesWhenConstructed) {
  for (const char* text : {"",
                           "1 +",
                           "1 2",
                           "2x",
                           "1.2.3",
                           "1e999",
                           "(1",
                           "x[]",
                           "x[1:2:3:4]",
                           "1 if 2",
                           "1 + not 2",
                           "abs",
                           "abs()",
                           "abs(1, 2)",
                           "x",
                           "x[1:]",
                           "-x",
                           "x + x",
                           "x < 1",
                           "abs(x)",
                           "min(1)",
                           "min(x, 1)",
                           "sum(1, 2)",
                           "x[0][0]",
                           "x[x]",
                           "[x][0]",
                           "1 if x else 2",
                           "1 if 1 else x",
                           "x[0.5]",
                           "x[1 / 0]",
                           "sum(x[::0])"}) {
    EXPECT_THROW(Expression{text}, InputError) << text;
  }
}

TEST(Expression, ChecksConstantIndicesInEveryBranch) {
  EXPECT_EQ(complaint("x[2]", 2),
            "at character 3 of 'x[2]': index 2 is out of range: x has 2 scores, counted from 0");
  for (const char* text : {"x[-4]", "x[1 + 2]", "1 if 1 else x[3]", "0 and x[3]", "x[1:][2]",
                           "[x[0]][1]", "(x if x[0] else [1])[1]", "sum(x[x[3]:])"}) {
    EXPECT_NE(complaint(text), "") << text;
  }
  for (const char* text : {"x[2] + x[-3]", "sum(x[5:])", "x[x[0] > 1]", "x[x[0] > 1:][2]"}) {
    EXPECT_EQ(complaint(text), "") << text;
  }
}

TEST(Expression, LimitsNestingAndLength) {
  for (const char* opener : {"(", "[", "-", "not ", "x[", "abs(", "2**", "1 if 1 else "}) {
    EXPECT_TRUE(complaint(repeated(opener, 100) + "1").ends_with("nested more than 50 deep"))
        << opener;
  }
  EXPECT_EQ(result(repeated("(", 50) + "1" + repeated(")", 50)), 1);
  EXPECT_EQ(result(repeated("1+", 999) + "1"), 1000);
  EXPECT_EQ(complaint("x" + repeated("[:]", 660) + "[0]"), "");
  EXPECT_THROW(Expression(repeated("1+", 100'000) + "1"), InputError);
}

TEST(Expression, OutlivesItsTextAndItsOriginal) {
  Expression copy("0");
  {
    const Expression original(repeated("x[0] + ", 9) + "1");
    copy = original;
  }
  EXPECT_EQ(copy(std::vector<double>{2}), 19);
  EXPECT_THROW(copy.check_indices(0), InputError);
}

TEST(Expression, EvaluatesOrRejectsAnyRunOfTokens) {
  const std::vector<std::string> tokens{"x",    "x[",     "1",    "0",    "[",   "]",  "]",
                                        "(",    ")",      ":",    ",",    "-",   "**", "<",
                                        " if ", " else ", " or ", "min(", "log("};
  Random random(4);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (size_t i = random.below(7); i > 0; --i) text += tokens[random.below(tokens.size())];
    if (!complaint(text).empty()) continue;
    ++accepted;
    EXPECT_NO_THROW(result(text)) << text;
  }
  EXPECT_GT(accepted, 50);
}

}  // namespace
}  // namespace xtrain::arithmetic
