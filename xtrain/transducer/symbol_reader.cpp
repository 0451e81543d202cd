#include "xtrain/transducer/symbol_reader.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/kept_subwords.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// A line is one word. It is not to be cut into sentences, or at its tab.
struct WordFormat final : RecordFormat {
  bool reads_running_text() const override { return false; }
};

struct WordAndFeatures {
  std::string_view word;
  std::vector<std::string> features{};  // Each after a tab.
};

// "V;NOM(3,SG)" has the features V, NOM, NOM(3 and NOM(SG.
std::vector<std::string> features_in(std::string_view bundle) {
  std::vector<std::string> features;
  std::vector<std::string> owners{"\t"};
  while (!bundle.empty()) {
    const size_t end = std::min(bundle.find_first_of(";,|+ ()"), bundle.size());
    const std::string feature = owners.back() + to_composed(bundle.substr(0, end));
    if (end > 0) features.push_back(feature);
    bundle.remove_prefix(end);
    constexpr size_t kDeepest = 8;
    if (bundle.starts_with('(') && owners.size() < kDeepest) owners.push_back(feature + "(");
    if (bundle.starts_with(')') && owners.size() > 1) owners.pop_back();
    if (!bundle.empty()) bundle.remove_prefix(1);
  }
  return features;
}

WordAndFeatures parse_word_line(std::string_view line) {
  std::vector<std::string_view> fields = split(line, '\t');
  std::ranges::transform(fields, fields.begin(), strip_spaces);
  // The shared tasks' test files leave the form's column empty.
  fields.erase(std::remove(fields.begin() + 1, fields.end(), ""), fields.end());
  if (fields.size() > 2) {
    throw InputError(
        "the line has {} columns, but a word and its features make two; to choose columns, name "
        "the file as in FILE#1,3",
        fields.size());
  }
  if (fields.size() == 1) return {fields[0]};
  if (fields[0].empty()) throw InputError("the line has features, but no word before them");
  return {fields[0], features_in(fields[1])};
}

bool is_hangul_syllable(char32_t character) { return character >= U'가' && character <= U'힣'; }

}  // namespace

SymbolReader::SymbolReader(const Args& args, Context& context)
    : args_(args),
      labels_(context, "symbols", [&] { return learn(context); }),
      spellings_(kept_spellings(context, args.train_files)),
      has_features_(std::ranges::any_of(
          labels_.labels(), [](const std::string& label) { return label.starts_with('\t'); })) {
  own_parts().format = std::make_shared<WordFormat>();
}

std::vector<std::string> SymbolReader::symbols_in(std::string_view word) const {
  const std::string text = args_.decompose ? to_decomposed(word) : to_composed(word);
  const std::vector<std::string_view> parts = split_words(text);
  if (args_.symbols == SymbolKind::phones) return {parts.begin(), parts.end()};
  std::vector<std::string> symbols;
  for (const char32_t character : to_characters(fmt::to_string(fmt::join(parts, " ")))) {
    const std::string own = to_utf8({&character, 1});
    for (const char32_t letter :
         to_characters(is_hangul_syllable(character) ? to_decomposed(own) : own)) {
      symbols.push_back(to_utf8({&letter, 1}));
    }
  }
  return symbols;
}

std::vector<std::string> SymbolReader::learn(const Context& context) const {
  std::set<Path> files;
  for (const TrainingFile& file : context.training_files()) files.insert(file.path);
  for (const InputFile& file : args_.train_files) {
    if (!context.is_fine_tuned()) files.insert(file.path);
  }
  LabelSet::Counts counts;
  for (const Path& file : files) {
    LineReader reader(file);
    for (std::string line; reader.next(line);) {
      const auto [word, features] =
          at_record(file, reader.line_number(), [&] { return parse_word_line(line); });
      for (const std::string& symbol : symbols_in(word)) ++counts[symbol];
      for (const std::string& feature : features) ++counts[feature];
    }
  }
  return LabelSet::by_frequency(counts);
}

bool SymbolReader::is_feature(Token id) const {
  return id >= kFirstSymbol && id < learnt_size() && labels_[id - kFirstSymbol].starts_with('\t');
}

void SymbolReader::add_unknown(const std::string& symbol, Tokens& ids) const {
  if (args_.byte_fallback) {
    for (const unsigned char byte : symbol) ids.push_back(learnt_size() + byte);
    return;
  }
  const std::string lower = to_lower(symbol);
  const std::string bare = to_utf8(to_characters(to_decomposed(lower)).substr(0, 1));
  const Token found = labels_.id(lower) != kUnknownLabel ? labels_.id(lower) : labels_.id(bare);
  ids.push_back(found != kUnknownLabel ? kFirstSymbol + found : kUnknown);
}

Tokens SymbolReader::encode(std::string_view record) const {
  const auto [word, features] = parse_word_line(record);
  std::set<Token> known;
  for (const std::string& feature : features) {
    if (const Token id = labels_.id(feature); id != kUnknownLabel) known.insert(kFirstSymbol + id);
  }
  Tokens ids(known.begin(), known.end());
  for (const std::string& symbol : symbols_in(word)) {
    const Token id = labels_.id(symbol);
    id != kUnknownLabel ? ids.push_back(kFirstSymbol + id) : add_unknown(symbol, ids);
  }
  ids.push_back(kEndToken);
  return ids;
}

std::string SymbolReader::as_source(std::string record) const {
  const auto [word, features] = parse_word_line(record);
  if (!word.empty() && features.empty() == has_features_) {
    throw InputError("{}", has_features_ ? "expected a lemma, a tab, and its features"
                                         : "expected a word alone, but the line has two columns");
  }
  for (const std::string& feature : features) {
    if (labels_.id(feature) != kUnknownLabel) continue;
    const std::scoped_lock lock(warned_mutex_);
    constexpr size_t kMostWarnings = 20;
    if (warned_features_.size() < kMostWarnings && warned_features_.insert(feature).second)
      log::warn("the feature {:?} was not in the training data, and has no effect", trim(feature));
  }
  return record;
}

std::string SymbolReader::text_of(Token id) const {
  if (id >= learnt_size()) return {static_cast<char>(id - learnt_size())};
  return id < kFirstSymbol ? "<unk>" : labels_[id - kFirstSymbol];
}

std::string SymbolReader::spell(TokenSpan ids) const {
  std::vector<std::string> tokens;
  for (const Token id : ids) {
    const std::string text = text_of(id);
    if (id >= learnt_size()) {
      tokens.push_back(fmt::format("<0x{:02X}>", id - learnt_size()));
    } else {
      tokens.emplace_back(text == " " ? "▁" : trim(text));
    }
  }
  return fmt::to_string(fmt::join(tokens, " "));
}

std::string SymbolReader::decode(TokenSpan ids) const {
  std::string text;
  for (const Token id : ids) {
    if (is_feature(id)) continue;
    if (args_.symbols == SymbolKind::phones && id < learnt_size()) text += ' ';
    text += text_of(id);
  }
  // Bytes can spell anything, but an output must stay one line of text.
  std::erase_if(text, [](unsigned char byte) { return byte < ' '; });
  return spellings_.apply(to_composed(trim(replace_invalid_utf8(text, ""))));
}

std::string SymbolReader::fingerprint() const {
  return fmt::format("symbols {} {} {} {}", static_cast<int>(args_.symbols), args_.decompose,
                     args_.byte_fallback, Checksum().add(join_lines(labels_.labels())).hex());
}

}  // namespace xtrain
