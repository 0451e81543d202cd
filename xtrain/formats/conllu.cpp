#include "xtrain/formats/conllu.h"

#include <algorithm>
#include <ranges>
#include "xtrain/base/strings.h"
#include "xtrain/text/folding.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr size_t kConllColumns = 10;
constexpr size_t kShortConllColumns = 8;
constexpr size_t kFirstTagColumn = 3;

std::shared_ptr<const Sentence::Columns> conll_columns(size_t count) {
  static const auto kAll = std::make_shared<const Sentence::Columns>(Sentence::Columns{
      "id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"});
  static const auto kShort =
      std::make_shared<const Sentence::Columns>(kAll->begin(), kAll->begin() + kShortConllColumns);
  return count == kShortConllColumns ? kShort : kAll;
}

// Parses an id such as "3-4" or "8.1".
std::optional<std::pair<size_t, size_t>> parse_id_pair(std::string_view id, char joint) {
  const size_t at = id.find(joint);
  if (at == std::string_view::npos) return std::nullopt;
  const auto first = parse_number<size_t>(id.substr(0, at));
  const auto second = parse_number<size_t>(id.substr(at + 1));
  return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

class ConllParser {
 public:
  explicit ConllParser(Conll dialect) : dialect_(dialect) {}

  Sentence parse(std::string_view record) {
    for (const std::string_view text : split(record, '\n')) {
      if (text.starts_with('#')) {
        sentence_.asides.push_back({sentence_.size(), Sentence::Comment{std::string(text)}});
      } else {
        add_row(text);
      }
      ++line_;
    }
    if (range_end_ <= sentence_.size()) return std::move(sentence_);
    throw sentence_.error(range_line_, "this multiword token reaches past the last word");
  }

 private:
  void add_row(std::string_view text) {
    const std::vector<std::string_view> fields = fields_of(text);
    const size_t next = sentence_.size() + 1;
    Sentence::Word row{{fields.begin(), fields.end()}, line_};
    if (parse_number<size_t>(fields[0]) == next) {
      sentence_.words.push_back(std::move(row));
    } else if (const auto range = parse_id_pair(fields[0], '-')) {
      if (range->first != next || range->second <= next || range_end_ >= next) {
        fail(fmt::format("the range {} does not fit before word {}", fields[0], next));
      }
      range_end_ = range->second;
      range_line_ = line_;
      sentence_.asides.push_back(
          {sentence_.size(),
           Sentence::MultiwordToken{range_end_ - sentence_.size(), std::move(row)}});
    } else if (const auto id = parse_id_pair(fields[0], '.')) {
      sentence_.asides.push_back(
          {sentence_.size(), Sentence::EmptyNode{{id->first, id->second}, std::move(row)}});
    } else {
      fail(fmt::format("expected word {}, got the id '{}'{}", next, fields[0],
                       fields[0] == "1" ? "; a blank line must end each sentence" : ""));
    }
  }

  std::vector<std::string_view> fields_of(std::string_view text) {
    if (dialect_ == Conll::x && sentence_.size() == 0 && text.find('\t') == std::string::npos) {
      sentence_.separator = ' ';
    }
    std::vector<std::string_view> fields = split(text, sentence_.separator);
    if (sentence_.separator == ' ') std::erase(fields, "");
    if (fields.size() > 1 && is_blank(fields.back())) fields.pop_back();
    if (!fields.empty()) fields.back() = trim(fields.back());
    if (dialect_ == Conll::x && sentence_.size() == 0) {
      sentence_.columns = conll_columns(fields.size());
    }
    if (fields.size() != sentence_.columns->size()) {
      fail(fmt::format("expected {} columns with tabs between them, got {}",
                       sentence_.columns->size(), fields.size()));
    }
    if (const auto empty = std::ranges::find_if(fields, is_blank); empty != fields.end()) {
      fail(fmt::format("the column {} is empty; write _ for no value",
                       sentence_.columns->at(empty - fields.begin())));
    }
    for (size_t i = kFirstTagColumn; i < kShortConllColumns; ++i) fields[i] = trim_label(fields[i]);
    return fields;
  }

  [[noreturn]] void fail(std::string_view cause) const { throw sentence_.error(line_, cause); }

  Conll dialect_;
  Sentence sentence_ = empty_conll_sentence();
  int64_t line_ = 0;
  size_t range_end_ = 0;
  int64_t range_line_ = 0;
};

bool has_space_after(std::string_view misc) { return find_attribute(misc, "SpaceAfter") != "No"; }

// Whether a text ends in Kana, Han or their punctuation. Marks that all scripts share, such as ”
// and …, do not count.
bool ends_in_unspaced_script(std::string_view text) {
  for (const char32_t last : to_characters(text) | std::views::reverse) {
    if ((last >= 0x3000 && last <= 0x30FF) || (last >= 0x3400 && last <= 0x9FFF) ||
        (last >= 0xFF00 && last <= 0xFF9F)) {
      return true;
    }
    if (major_category(last) != 'P') break;
  }
  return false;
}

// Sets the tokens' spacing from the text. A token may not occur in it, as where `` stands for a
// quotation mark; the next token is then sought a little further on.
void join_as_in_text(std::vector<SurfaceToken>& tokens, std::string_view text) {
  constexpr size_t kFarthestSkip = 32;
  bool is_lost = false;
  SurfaceToken* before = nullptr;  // The last token, if it was found.
  for (SurfaceToken& token : tokens) {
    const std::string form = folded(token.form, Folding::plain);
    size_t spaces = 0;
    for (std::string_view rest = text; !rest.empty() && is_space(take_character(rest));) {
      spaces = text.size() - rest.size();
    }
    text.remove_prefix(spaces);
    const size_t at = text.substr(0, form.size() + (is_lost ? kFarthestSkip : 0)).find(form);
    is_lost = at == std::string_view::npos;
    if (before != nullptr && !is_lost && spaces == 0) before->space_after = false;
    if (!is_lost) text.remove_prefix(at + form.size());
    before = is_lost ? nullptr : &token;
  }
}

}  // namespace

Sentence parse_conll(std::string_view record, Conll dialect) {
  return ConllParser(dialect).parse(record);
}

Sentence empty_conll_sentence() { return {conll_columns(kConllColumns)}; }

bool is_conllu(const Sentence& sentence) {
  return sentence.columns == conll_columns(kConllColumns) && sentence.comment("sent_id");
}

bool looks_like_conll(std::string_view line) {
  const std::string_view id = line.substr(0, line.find('\t'));
  return id.size() < line.size() &&
         (parse_number<size_t>(id) || parse_id_pair(id, '-') || parse_id_pair(id, '.'));
}

bool opens_conllu(std::string_view line) {
  return std::ranges::any_of(std::array{"# sent_id", "# text =", "# newdoc", "# newpar"},
                             [&](const char* start) { return line.starts_with(start); });
}

std::vector<int32_t> heads_of(const Sentence& sentence) {
  std::vector<int32_t> heads;
  for (const std::optional<Arc>& arc : sentence.arcs()) {
    if (!arc) return {};
    heads.push_back(arc->head);
  }
  return heads;
}

std::vector<SurfaceToken> surface_tokens(const Sentence& sentence) {
  std::vector<SurfaceToken> tokens;
  size_t covered = 0;
  const auto add_words_up_to = [&](size_t end) {
    for (; covered < end; ++covered) {
      tokens.push_back({std::string(sentence.get(covered, "form")), covered, 1,
                        has_space_after(sentence.words[covered].fields.back())});
    }
  };
  for (const Sentence::Aside& aside : sentence.asides) {
    const auto* token = std::get_if<Sentence::MultiwordToken>(&aside.content);
    if (token == nullptr) continue;
    add_words_up_to(aside.words_before);
    tokens.push_back({token->row.fields.at(1), covered, token->word_count,
                      has_space_after(token->row.fields.back())});
    covered += token->word_count;
  }
  add_words_up_to(sentence.size());
  return tokens;
}

std::vector<SurfaceToken> spaced_tokens(const Sentence& sentence) {
  std::vector<SurfaceToken> tokens = surface_tokens(sentence);
  const std::optional<std::string_view> text = sentence.comment("text");
  if (!text || tokens.empty()) return tokens;
  const auto joined = [&] { return std::ranges::count(tokens, false, &SurfaceToken::space_after); };
  const bool says_nothing = joined() == 0;
  join_as_in_text(tokens, folded(*text, Folding::plain));
  // The comment cannot show what follows the sentence, but Chinese and Japanese have no space
  // there.
  if (says_nothing && 2 * joined() >= std::ssize(tokens) && ends_in_unspaced_script(*text)) {
    tokens.back().space_after = false;
  }
  return tokens;
}

void add_token(Sentence& sentence, std::string_view form, std::span<const std::string> words,
               bool space_after) {
  const std::string_view misc = space_after ? kNoValue : "SpaceAfter=No";
  const size_t before = sentence.size();
  if (words.size() < 2) {
    sentence.add_word(form);
    return sentence.set(before, "misc", misc);
  }
  Sentence::Word row{std::vector(kConllColumns, std::string(kNoValue))};
  row.fields[0] = fmt::format("{}-{}", before + 1, before + words.size());
  row.fields[1] = form;
  row.fields.back() = misc;
  sentence.asides.push_back({before, Sentence::MultiwordToken{words.size(), std::move(row)}});
  for (const std::string& word : words) sentence.add_word(word);
}

std::string running_text(const Sentence& sentence) {
  std::string text;
  for (const SurfaceToken& token : spaced_tokens(sentence)) {
    text.append(token.form).append(token.space_after ? " " : "");
  }
  return text;
}

bool starts_paragraph(const Sentence& sentence) {
  return std::ranges::any_of(std::array{"newpar", "newpar id", "newdoc", "newdoc id"},
                             [&](const char* key) { return sentence.comment(key).has_value(); });
}

void add_comments(Sentence& sentence, int64_t id, bool new_paragraph) {
  const std::array<Sentence::Aside, 3> comments{
      {{0, Sentence::Comment{"# newpar"}},
       {0, Sentence::Comment{fmt::format("# sent_id = {}", id)}},
       {0, Sentence::Comment{fmt::format("# text = {}", trim(running_text(sentence)))}}}};
  sentence.asides.insert(sentence.asides.begin(), comments.begin() + (new_paragraph ? 0 : 1),
                         comments.end());
}

}  // namespace xtrain
