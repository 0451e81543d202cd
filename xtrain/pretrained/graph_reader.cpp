#include "xtrain/pretrained/graph_reader.h"

#include <algorithm>
#include <set>

#include "xtrain/base/strings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kOpeningQuote = "\"";

bool is_structure(std::string_view token) {
  return token == "(" || token == ")" || is_pointer(token) || is_role(token);
}

// The sense suffix of a concept: "-01" for "want-01". Empty if it has none.
std::string_view sense_of(std::string_view value) {
  constexpr size_t kLength = 3;
  if (value.size() <= kLength) return {};
  const std::string_view sense = value.substr(value.size() - kLength);
  return sense[0] == '-' && parse_number<unsigned>(sense.substr(1)) ? sense : "";
}

// Turns decoded bytes into a valid concept or constant: byte pieces may spell invalid or control
// characters.
std::string finished_value(const std::string& bytes, bool quoted) {
  std::u32string characters = to_characters(bytes);
  std::ranges::replace_if(
      characters, [](char32_t x) { return x < ' ' || is_space(x); }, quoted ? U' ' : U'-');
  const std::string text = to_utf8(characters);
  return quoted ? quote(trim(text)) : text;
}

}  // namespace

PretrainedGraphReader::PretrainedGraphReader(const PretrainedSource& source, hub::Side side,
                                             const std::string& prefix,
                                             const std::shared_ptr<AmrReader>& graphs,
                                             const Extension& extension)
    : PretrainedTextReader(source, side, prefix, graphs, extension),
      graphs_(graphs),
      prefix_(tokenizer().encode(trim(prefix))),
      first_added_(extension.first_added),
      added_(extension.added) {
  own_parts() = graphs->parts();
  for (Token id = 0; id < vocab_size(); ++id) kinds_.push_back(classify(id));
}

std::vector<std::string> PretrainedGraphReader::tokens_to_add(const AmrReader& graphs) {
  const Vocab& vocab = graphs.vocab();
  std::set<std::string> added{std::string(kOpeningQuote)};
  for (Token id = 0; id < vocab.size(); ++id) {
    const std::string_view token = vocab.word(id);
    added.emplace(is_structure(token) ? token : sense_of(token));
  }
  added.erase("");
  return {added.begin(), added.end()};
}

std::string PretrainedGraphReader::fingerprint() const {
  return PretrainedTextReader::fingerprint() + join_lines(added_.labels());
}

GraphReader::Piece PretrainedGraphReader::classify(Token id) const {
  if (tokenizer().extension().is_of_graphs(id)) {
    if (piece(id) == kOpeningQuote) return Piece::quote;
    return is_structure(piece(id)) ? Piece::whole : Piece::inner;
  }
  const std::string text = spelling_of(id);
  if (text.empty() || id <= kEndToken) return Piece::unusable;
  if (text == " ") return Piece::space;
  const bool begins = text.starts_with(' ');
  // With "<", pieces might add up to a pointer.
  if (text.find('<') != std::string::npos ||
      !is_plain_symbol(to_utf8(to_characters(text.substr(begins ? 1 : 0)))))
    return Piece::quoted;
  return begins ? Piece::first : Piece::inner;
}

std::string PretrainedGraphReader::piece(Token id) const {
  return tokenizer().extension().is_of_graphs(id) ? added_[id - first_added_]
                                                  : PretrainedTextReader::piece(id);
}

// A token's text inside a graph. A model without added characters writes the unknown token for
// them, so that is spelt "?".
std::string PretrainedGraphReader::spelling_of(Token id) const {
  if (tokenizer().extension().is_of_graphs(id)) return piece(id);
  return is_unknown(id) ? "?" : text_of(id);
}

Tokens PretrainedGraphReader::tokens_like(Token added) const {
  std::string words = piece(added);
  if (const auto number = pointer_number(words)) words = fmt::format("node {}", *number);
  if (is_role(words)) words = replace_all(words.substr(1), "-", " ");
  Tokens ids;
  append(tokenizer().encode_word(words), ids);
  std::erase_if(ids, [&](Token id) { return id >= first_added_; });
  if (ids.size() > 1 && kind_of(ids[0]) == Piece::space) ids.erase(ids.begin());
  return ids;
}

void PretrainedGraphReader::append_added(std::string_view token, Tokens& ids) const {
  const Token number = added_.id(token);
  ids.push_back(number != kUnknownLabel ? first_added_ + number
                                        : numbers().own(tokenizer().unknown()));
}

void PretrainedGraphReader::append_value(std::string_view value, Tokens& ids) const {
  if (is_quoted(value)) {
    append_added(kOpeningQuote, ids);
    append(tokenizer().encode_word(unquote(value)), ids);
    return;
  }
  const std::string_view sense = sense_of(value);
  const bool has_token = added_.id(sense) != kUnknownLabel;
  append(tokenizer().encode_word(value.substr(0, value.size() - (has_token ? sense.size() : 0))),
         ids);
  if (has_token) append_added(sense, ids);
}

Tokens PretrainedGraphReader::encode(std::string_view record) const {
  Tokens ids = lead();
  append(prefix_, ids);
  for (const std::string& token : graphs_->tokens_of(record)) {
    is_structure(token) ? append_added(token, ids) : append_value(token, ids);
  }
  ids.push_back(kEndToken);
  return ids;
}

std::vector<std::string> PretrainedGraphReader::graph_tokens(
    TokenSpan ids, std::span<const std::string> /*extra_tokens*/) const {
  std::vector<std::string> tokens;
  for (auto at = ids.begin(); at != ids.end();) {
    if (kind_of(*at) == Piece::whole) {
      tokens.push_back(piece(*at++));
      continue;
    }
    const bool quoted = kind_of(*at) == Piece::quote;
    std::string bytes;
    for (at += quoted ? 1 : 0; at != ids.end() && kind_of(*at) != Piece::whole; ++at) {
      bytes += spelling_of(*at);
    }
    tokens.push_back(
        graphs_->as_taught(finished_value(bytes.substr(bytes.starts_with(' ') ? 1 : 0), quoted)));
  }
  return tokens;
}

std::string PretrainedGraphReader::decode(TokenSpan ids) const {
  try {
    return graph_line(graph_tokens(ids, {}));
  } catch (const InputError&) {
    return spell(ids);
  }
}

}  // namespace xtrain
