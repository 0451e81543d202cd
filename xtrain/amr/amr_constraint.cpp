#include "xtrain/amr/amr_constraint.h"

#include <algorithm>
#include <array>
#include "xtrain/amr/amr_readers.h"
#include "xtrain/amr/linear_graph.h"

namespace xtrain {
namespace {

struct AmrSymbol {
  enum class Kind : uint8_t {
    other,
    end,
    open,
    close,
    pointer,
    role,
    inverse_role,
    plain,
    quoted,
    piece
  };
  using Piece = GraphReader::Piece;

  Kind kind;
  size_t number = 0;  // A pointer's number.
  Piece piece = Piece::unusable;
};

AmrSymbol classify(const std::string& text) {
  using enum AmrSymbol::Kind;
  if (text == "(" || text == ")") return {text == "(" ? open : close};
  if (const auto number = pointer_number(text)) return {pointer, *number};
  if (is_role(text)) return {text.ends_with("-of") ? inverse_role : role};
  if (is_quoted(text)) return {quoted};
  return {is_plain_symbol(text) ? plain : other};
}

struct AmrSymbols {
  std::vector<AmrSymbol> by_id;
  size_t pointers = 0;  // How many pointers, from 0 on, the reader has.
};

class AmrState final : public Constraint::State {
 public:
  explicit AmrState(std::shared_ptr<const AmrSymbols> symbols) : symbols_(std::move(symbols)) {}

  std::unique_ptr<State> copy() const override { return std::make_unique<AmrState>(*this); }
  void advance(Token token) override { place_ = after(symbols_->by_id.at(token)).value(); }
  bool allows(Token token, size_t room) const override {
    if (token >= std::ssize(symbols_->by_id)) return false;
    const std::optional<Place> next = after(symbols_->by_id[token]);
    return next && tokens_to_finish(*next) < room;
  }

  enum class Wanted : uint8_t {
    top,
    pointer,
    label,
    edge,
    target,
    node_target,
    end,
    nothing,
    inner_piece
  };
  // The kind of value that the last token left open, which the next one may continue.
  enum class Value : uint8_t { none, plain, quoted };
  struct Place {
    Wanted wanted = Wanted::top;
    size_t depth = 0;
    size_t nodes = 0;
    Value open_value = Value::none;
  };

  // The fewest tokens that complete the graph. An edge's target needs only one: the top's pointer.
  static size_t tokens_to_finish(const Place& at) {
    constexpr std::array<size_t, 9> kBeforeClosing{5, 3, 2, 1, 2, 2, 1, 0, 2};
    return kBeforeClosing[static_cast<size_t>(at.wanted)] + at.depth;
  }

 private:
  static std::optional<Place> then(bool fits, Place next) {
    return fits ? std::optional(next) : std::nullopt;
  }

  std::optional<Place> after(AmrSymbol::Piece piece) const {
    using Piece = AmrSymbol::Piece;
    const auto [wanted, depth, nodes, open_value] = place_;
    if (open_value == Value::quoted) return then(piece != Piece::quote, place_);
    const bool at_value = wanted == Wanted::label || wanted == Wanted::target;
    switch (piece) {
      case Piece::first:
        return then(at_value, {Wanted::edge, depth, nodes, Value::plain});
      case Piece::space:
        return then(at_value, {Wanted::inner_piece, depth, nodes, Value::plain});
      case Piece::inner:
        return then(open_value == Value::plain, {Wanted::edge, depth, nodes, Value::plain});
      case Piece::quote:
        return then(wanted == Wanted::target, {Wanted::edge, depth, nodes, Value::quoted});
      default:
        return std::nullopt;
    }
  }

  std::optional<Place> after(const AmrSymbol& symbol) const {
    using Kind = AmrSymbol::Kind;
    const auto [wanted, depth, nodes, open_value] = place_;
    const bool at_target = wanted == Wanted::target || wanted == Wanted::node_target;
    switch (symbol.kind) {
      case Kind::open:
        return then((at_target || wanted == Wanted::top) && nodes < symbols_->pointers &&
                        depth < kMaxGraphDepth,
                    {Wanted::pointer, depth + 1, nodes});
      case Kind::pointer:
        if (wanted == Wanted::pointer)
          return then(symbol.number == nodes, {Wanted::label, depth, nodes + 1});
        return then(at_target && symbol.number < nodes, {Wanted::edge, depth, nodes});
      case Kind::plain:
        return then(wanted == Wanted::label || wanted == Wanted::target,
                    {Wanted::edge, depth, nodes});
      case Kind::quoted:
        return then(wanted == Wanted::target, {Wanted::edge, depth, nodes});
      case Kind::role:
        return then(wanted == Wanted::edge, {Wanted::target, depth, nodes});
      // Or a role that looks inverse. A constant cannot be the source of an edge.
      case Kind::inverse_role:
        return then(wanted == Wanted::edge, {Wanted::node_target, depth, nodes});
      case Kind::close:
        return then(wanted == Wanted::edge,
                    {depth > 1 ? Wanted::edge : Wanted::end, depth - 1, nodes});
      case Kind::piece:
        return after(symbol.piece);
      case Kind::end:
        return then(wanted == Wanted::end, {Wanted::nothing});
      default:
        return std::nullopt;
    }
  }

  std::shared_ptr<const AmrSymbols> symbols_;
  Place place_;
};

AmrSymbol symbol_of(const Reader& reader, const GraphReader* pieces, Token id) {
  using Piece = AmrSymbol::Piece;
  const Piece otherwise = reader.is_unknown(id) ? Piece::unusable : Piece::whole;
  const Piece piece = pieces != nullptr ? pieces->kind_of(id) : otherwise;
  if (piece == Piece::unusable) return {AmrSymbol::Kind::other};
  return piece == Piece::whole ? classify(reader.spell({&id, 1}))
                               : AmrSymbol{AmrSymbol::Kind::piece, 0, piece};
}

AmrSymbols symbols_of(const Reader& reader) {
  using enum AmrSymbol::Kind;
  AmrSymbols symbols{{{other}, {end}}};
  const GraphReader* pieces = GraphReader::of(reader);
  for (Token id = kEndToken + 1; id < reader.vocab_size(); ++id)
    symbols.by_id.push_back(symbol_of(reader, pieces, id));
  const auto has = [&](AmrSymbol::Kind kind, size_t number = 0) {
    return std::ranges::any_of(symbols.by_id, [&](const AmrSymbol& own) {
      return own.kind == kind && own.number == number;
    });
  };
  while (has(pointer, symbols.pointers)) ++symbols.pointers;
  if (has(open) && has(close) && has(pointer) && (has(plain) || has(piece))) return symbols;
  throw InputError(
      "!AmrConstraint needs a target reader with brackets, pointers and concepts, such as "
      "!AmrReader");
}

}  // namespace

std::vector<std::unique_ptr<Constraint::State>> AmrConstraint::start(
    const Reader& reader, std::span<const std::vector<std::string>> extra_tokens) const {
  const auto common = std::make_shared<AmrSymbols>(symbols_of(reader));
  std::vector<std::unique_ptr<State>> states;
  for (const std::vector<std::string>& extra : extra_tokens) {
    const auto symbols = extra.empty() ? common : std::make_shared<AmrSymbols>(*common);
    for (const std::string& text : extra) symbols->by_id.push_back(classify(text));
    states.push_back(std::make_unique<AmrState>(symbols));
  }
  return states;
}

size_t AmrConstraint::shortest_output() const { return AmrState::tokens_to_finish({}); }

}  // namespace xtrain
