#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/train/expression/expression_term.h"
#include "xtrain/train/expression/expression_tokens.h"

namespace xtrain::arithmetic {
namespace {

// These keep the stack small: nesting bounds the parser's recursion, and length the height of the
// tree for "1 + 1 + ...".
constexpr size_t kMaxNesting = 50;
constexpr size_t kMaxLength = 2000;

struct Spelling {
  std::string_view text;
  Operation operation;
};

constexpr auto kOr = std::to_array<Spelling>({{"or", Operation::logical_or}});
constexpr auto kAnd = std::to_array<Spelling>({{"and", Operation::logical_and}});
constexpr auto kComparisons = std::to_array<Spelling>({{"<", Operation::less},
                                                       {"<=", Operation::less_equal},
                                                       {">", Operation::greater},
                                                       {">=", Operation::greater_equal},
                                                       {"==", Operation::equal},
                                                       {"!=", Operation::not_equal}});
constexpr auto kSums = std::to_array<Spelling>({{"+", Operation::add}, {"-", Operation::subtract}});
constexpr auto kProducts = std::to_array<Spelling>({{"*", Operation::multiply},
                                                    {"/", Operation::divide},
                                                    {"//", Operation::floor_divide},
                                                    {"%", Operation::modulo}});
constexpr auto kFunctions = std::to_array<Spelling>({{"min", Operation::min},
                                                     {"max", Operation::max},
                                                     {"sum", Operation::sum},
                                                     {"len", Operation::len},
                                                     {"abs", Operation::abs},
                                                     {"log", Operation::log},
                                                     {"exp", Operation::exp},
                                                     {"sqrt", Operation::sqrt},
                                                     {"math.log", Operation::log},
                                                     {"math.exp", Operation::exp},
                                                     {"math.sqrt", Operation::sqrt}});

// Moves the operands, where braces would copy whole trees.
template <class... Terms>
Term make_term(Operation operation, size_t position, Terms... operands) {
  Term term{operation, position};
  (term.operands.push_back(std::move(operands)), ...);
  return term;
}

// Recursive descent, with one function for each of Python's levels of precedence, loosest first.
class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), tokens_(tokenize(text)) {}

  Term whole() {
    Term term = conditional();
    if (next().kind != Token::Kind::end) expected("an operator or the end");
    return as_number(std::move(term));
  }

 private:
  using Level = Term (Parser::*)();

  Term conditional() {
    Term chosen = disjunction();
    if (!accept("if")) return chosen;
    Term condition = as_number(disjunction());
    expect("else");
    Term otherwise = nested(&Parser::conditional);
    if (chosen.is_list() != otherwise.is_list()) {
      reject(text_, otherwise.position, "one branch is a list and the other a number");
    }
    const size_t position = chosen.position;
    return make_term(Operation::conditional, position, std::move(condition), std::move(chosen),
                     std::move(otherwise));
  }

  Term disjunction() { return left_to_right(kOr, &Parser::conjunction); }
  Term conjunction() { return left_to_right(kAnd, &Parser::negation); }

  Term negation() {
    const size_t position = next().position;
    if (!accept("not")) return comparison();
    return make_term(Operation::logical_not, position, as_number(nested(&Parser::negation)));
  }

  Term comparison() {
    Term chain = make_term(Operation::chain, next().position);
    chain.operands.push_back(sum());
    while (const std::optional<Operation> operation = accept_any(kComparisons)) {
      require_number(chain.operands.front());
      chain.operands.push_back(make_term(*operation, chain.position, as_number(sum())));
    }
    return std::move(chain.operands.size() == 1 ? chain.operands.front() : chain);
  }

  Term sum() { return left_to_right(kSums, &Parser::product); }
  Term product() { return left_to_right(kProducts, &Parser::signed_power); }

  // A sign binds more loosely than the ** after it, and more tightly than one before: -2 ** -1.
  Term signed_power() {
    const size_t position = next().position;
    if (accept("+")) return as_number(nested(&Parser::signed_power));
    if (accept("-")) {
      return make_term(Operation::negate, position, as_number(nested(&Parser::signed_power)));
    }
    Term base = atom();
    while (accept("[")) base = subscript(std::move(base));
    if (!accept("**")) return base;
    require_number(base);
    return make_term(Operation::power, position, std::move(base),
                     as_number(nested(&Parser::signed_power)));
  }

  Term subscript(Term list) {
    require_list(list);
    const size_t position = list.position;
    Term term = make_term(Operation::index, position, std::move(list));
    if (next().text == "]") expected("an index");
    do {
      const bool omitted = next().text == ":" || next().text == "]";
      term.operands.push_back(omitted ? Term{} : as_number(nested(&Parser::conditional)));
    } while (term.operands.size() < 4 && accept(":"));
    expect("]");
    if (term.operands.size() > 2) {
      term.operation = Operation::slice;
      term.operands.resize(4);
    }
    return term;
  }

  Term atom() {
    const Token token = next();
    if (accept("x")) return {Operation::scores, token.position};
    if (accept("[")) return list_of(items_until("]"), token.position);
    if (accept("(")) {
      Term inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    if (const std::optional<Operation> function = accept_any(kFunctions)) {
      expect("(");
      return call(*function, token, items_until(")"));
    }
    if (token.kind == Token::Kind::name) reject_name(token);
    if (token.kind != Token::Kind::number) expected("a value");
    const std::optional<double> number = parse_number<double>(token.text);
    if (!number) reject(text_, token.position, fmt::format("'{}' is not a number", token.text));
    ++at_;
    return {.operation = Operation::number, .position = token.position, .number = *number};
  }

  Term call(Operation function, const Token& name, std::vector<Term> arguments) const {
    const size_t position = name.position;
    const bool picks = function == Operation::min || function == Operation::max;
    if (picks && arguments.size() > 1) {
      return make_term(function, position, list_of(std::move(arguments), position));
    }
    if (function == Operation::log && arguments.size() == 2) {  // The second is the base.
      for (Term& term : arguments) term = make_term(function, position, as_number(std::move(term)));
      return {Operation::divide, position, std::move(arguments)};
    }
    const bool takes_list = picks || function == Operation::sum || function == Operation::len;
    if (arguments.size() != 1) {
      reject(text_, position,
             fmt::format("{} takes {}, but got {}", name.text, takes_list ? "a list" : "a number",
                         count_of(arguments.size(), "argument")));
    }
    takes_list ? require_list(arguments.front()) : require_number(arguments.front());
    return {function, position, std::move(arguments)};
  }

  Term list_of(std::vector<Term> items, size_t position) const {
    for (const Term& item : items) require_number(item);
    return {Operation::list, position, std::move(items)};
  }

  std::vector<Term> items_until(std::string_view closer) {
    std::vector<Term> items;
    while (next().text != closer) {
      items.push_back(nested(&Parser::conditional));
      if (!accept(",")) break;
    }
    expect(closer);
    return items;
  }

  Term left_to_right(std::span<const Spelling> operators, Level operand) {
    const size_t position = next().position;
    Term left = (this->*operand)();
    while (const std::optional<Operation> operation = accept_any(operators)) {
      require_number(left);
      left = make_term(*operation, position, std::move(left), as_number((this->*operand)()));
    }
    return left;
  }

  // Every cycle of the grammar passes through here.
  Term nested(Level level) {
    if (++nesting_ > kMaxNesting) {
      reject(text_, next().position, fmt::format("nested more than {} deep", kMaxNesting));
    }
    Term term = (this->*level)();
    --nesting_;
    return term;
  }

  const Token& next() const { return tokens_[at_]; }

  bool accept(std::string_view text) {
    if (next().text != text) return false;
    ++at_;
    return true;
  }

  std::optional<Operation> accept_any(std::span<const Spelling> spellings) {
    for (const Spelling& spelling : spellings) {
      if (accept(spelling.text)) return spelling.operation;
    }
    return std::nullopt;
  }

  void expect(std::string_view text) {
    if (!accept(text)) expected(fmt::format("'{}'", text));
  }

  void require_list(const Term& term) const {
    if (!term.is_list()) {
      reject(text_, term.position, "expected a list, such as x, but found a number");
    }
  }

  void require_number(const Term& term) const {
    if (term.is_list()) {
      reject(text_, term.position, "expected a number, such as x[0] or sum(x), but found a list");
    }
  }

  Term as_number(Term term) const {
    require_number(term);
    return term;
  }

  [[noreturn]] void expected(std::string_view wanted) const {
    const Token& token = next();
    const std::string found =
        token.kind == Token::Kind::end ? "the end" : fmt::format("'{}'", token.text);
    const bool misspelt = token.kind == Token::Kind::name && !is_keyword(token.text);
    const std::string hint = misspelt ? suggest(token.text, keywords_) : "";
    reject(
        text_, token.position,
        fmt::format("expected {} but found {}{}{}", wanted, found, hint.empty() ? "" : "; ", hint));
  }

  [[noreturn]] void reject_name(const Token& token) const {
    if (is_keyword(token.text)) expected("a value");
    std::vector<std::string> names{"x", "not"};
    for (const Spelling& function : kFunctions) names.emplace_back(function.text);
    std::string hint = suggest(token.text, names);
    if (hint.empty()) hint = "there are x, min, max, sum, len, abs, log, exp and sqrt";
    reject(text_, token.position, fmt::format("unknown name '{}'; {}", token.text, hint));
  }

  bool is_keyword(std::string_view name) const { return std::ranges::count(keywords_, name) > 0; }

  std::array<std::string, 5> keywords_{"if", "else", "and", "or", "not"};
  std::string_view text_;
  std::vector<Token> tokens_;
  size_t at_ = 0;
  size_t nesting_ = 0;
};

}  // namespace

Term parse(std::string_view text) {
  if (text.size() > kMaxLength) {
    throw InputError("an expression may have at most {} characters, got {}", kMaxLength,
                     text.size());
  }
  return Parser(text).whole();
}

}  // namespace xtrain::arithmetic
