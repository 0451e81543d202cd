#include <fmt/ranges.h>
#include <algorithm>
#include "xtrain/amr/amr_formats.h"
#include "xtrain/amr/amr_readers.h"
#include "xtrain/base/strings.h"
#include "xtrain/data/kept_subwords.h"
#include "xtrain/formats/penman.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/stand_ins.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

constexpr std::string_view kRareWordStart = "<unk";
constexpr std::string_view kJoiner = "￭";

// The class of a rare word, by its shape: a number, a capital, or else its last two letters.
std::string rare_word_class(std::string_view word) {
  const std::u32string characters = to_characters(word);
  if (major_category(characters[0]) == 'N') return fmt::format("{}:0>", kRareWordStart);
  if (lower_case(characters[0]) != characters[0]) return fmt::format("{}:A>", kRareWordStart);
  return fmt::format(
      "{}:-{}>", kRareWordStart,
      to_utf8(characters.substr(characters.size() - std::min<size_t>(2, characters.size()))));
}

// Whether the reader marks split punctuation with joiners. A loaded reader stays as it was trained.
bool is_to_keep_spacing(Context& context) {
  const bool is_new_target =
      !context.is_fine_tuned() &&
      std::ranges::any_of(context.training_files(), &TrainingFile::is_target);
  const auto note = [&](const std::string& stored) {
    return is_new_target ? fmt::format("{}\n", kJoiner) : stored;
  };
  return !context.keep_unless_empty(".joiner.txt", note).empty();
}

}  // namespace

std::vector<std::string> split_amr_sentence(std::string_view sentence,
                                            std::u32string_view apostrophes,
                                            std::string_view joiner) {
  const auto is_mark = [](char32_t character) { return major_category(character) == 'P'; };
  std::vector<std::string> words;
  for (const std::string_view word : split_words(sentence)) {
    const std::u32string all = to_characters(word);
    const auto core = std::ranges::find_if_not(all, is_mark);
    if (core == all.end()) {
      words.emplace_back(word);
      continue;
    }
    // "'s" and "-3" keep their mark.
    const bool keeps_mark = all[0] == '-' || apostrophes.find(all[0]) != std::u32string_view::npos;
    const auto begin = core == all.begin() + 1 && keeps_mark ? all.begin() : core;
    const auto end = std::find_if_not(all.rbegin(), all.rend(), is_mark).base();
    for (auto at = all.begin(); at != all.end(); at = at == begin ? end : at + 1) {
      words.push_back(fmt::format("{}{}{}", at > begin ? joiner : "",
                                  to_utf8({at, at == begin ? end : at + 1}),
                                  at < begin ? joiner : ""));
    }
  }
  return words;
}

AmrSentenceReader::AmrSentenceReader(const Args& args, Context& context)
    : lowercase_(args.lowercase),
      composes_(Vocab::matching_of(context) == Vocab::Matching::equivalents),
      keeps_spacing_(is_to_keep_spacing(context)),
      vocab_(kept_amr_vocab(context, "words", [&] { return learn_words(args.files, context); })),
      spellings_(kept_spellings(context, args.files.train_files)) {
  own_parts() = {.format = std::make_shared<GraphSentenceFormat>(), .keeps_records = true};
}

std::vector<std::string> AmrSentenceReader::split_sentence(std::string_view sentence) const {
  if (!composes_) return split_amr_sentence(sentence, U"'");
  const std::string text = to_composed(sentence);
  return keeps_spacing_ ? split_amr_sentence(hide_spaces(escape_stand_ins(text)), U"'’", kJoiner)
                        : split_amr_sentence(text);
}

std::vector<std::string> AmrSentenceReader::learn_words(const AmrFiles& files,
                                                        const Context& context) const {
  constexpr int64_t kFewestOfAClass = 5;
  LabelSet::Counts as_written;
  const auto count_words = [&](std::string_view sentence) {
    for (const std::string& word : split_sentence(sentence)) ++as_written[word];
  };
  if (context.is_fine_tuned()) {
    // Fine-tuning files may hold plain sentences instead of graphs.
    for (const TrainingFile& file : context.training_files()) {
      LineSource source(file.path);
      for (Record record; GraphSentenceFormat().read(source, record);) {
        at_record(file.path, record.line,
                  [&] { count_words(GraphSentenceFormat().text_in(record.text)); });
      }
    }
  } else {
    for_each_graph(files.train_files,
                   [&](const Graph& graph) { count_words(graph.metadata("snt").value_or("")); });
  }
  const auto folded = [&](const std::string& word) { return lowercase_ ? to_lower(word) : word; };
  LabelSet::Counts words;
  for (const auto& [word, count] : as_written) words[folded(word)] += count;
  LabelSet::Counts classes;
  for (const auto& [word, count] : as_written) {
    if (words[folded(word)] < files.min_count) classes[rare_word_class(word)] += count;
  }
  std::vector<std::string> all{"<s>", "</s>"};
  for (const std::string& special : all) words.erase(special);
  std::ranges::move(LabelSet::by_frequency(words, files.min_count), std::back_inserter(all));
  std::ranges::move(LabelSet::by_frequency(classes, kFewestOfAClass), std::back_inserter(all));
  return all;
}

std::vector<std::string> AmrSentenceReader::words_of(std::string_view record) const {
  return split_sentence(format().text_in(record));
}

Tokens AmrSentenceReader::encode(std::string_view record) const {
  Tokens ids;
  for (const std::string& word : words_of(record)) {
    const Token id = vocab_.id(lowercase_ ? to_lower(word) : word);
    ids.push_back(id != vocab_.unknown() ? id : vocab_.id(rare_word_class(word)));
  }
  ids.push_back(kEndToken);
  return ids;
}

bool AmrSentenceReader::is_unknown(Token id) const {
  return vocab_.word(id).starts_with(kRareWordStart);
}

std::string AmrSentenceReader::spell(TokenSpan ids) const {
  std::vector<std::string_view> words;
  for (const Token id : ids)
    words.emplace_back(vocab_.word(is_unknown(id) ? vocab_.unknown() : id));
  return fmt::to_string(fmt::join(words, " "));
}

std::string AmrSentenceReader::decode(TokenSpan ids) const {
  std::string text = spell(ids);
  if (keeps_spacing_) {
    text = replace_all(text, fmt::format(" {}", kJoiner), kJoiner);
    text = replace_all(text, fmt::format("{} ", kJoiner), kJoiner);
    text = reveal_hidden(replace_all(text, kJoiner, ""));
  }
  return spellings_.apply(std::move(text));
}

std::string AmrSentenceReader::fingerprint() const {
  return fmt::format("sentences {} {}{}", lowercase_, vocab_.fingerprint(),
                     keeps_spacing_ ? kJoiner : "");
}

}  // namespace xtrain
