#include "xtrain/text/vocab.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "xtrain/base/checksum.h"
#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/taught_spellings.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// Reads a vocabulary file, and returns its words one a line, with <s> and </s> first.
std::string read_vocab_file(const Path& path, bool from_sentencepiece) {
  std::string words = "<s>\n</s>\n";
  std::unordered_map<std::string, int64_t> first_lines;
  LineReader reader(path);
  const auto refuse = [&](const std::string& cause) {
    return InputError("{}:{}: {}", path.string(), reader.line_number(), cause);
  };
  for (std::string line; reader.next(line);) {
    if (from_sentencepiece) line = line.substr(0, line.find('\t'));
    const std::string word(strip_spaces(line));
    const bool special = word == "<s>" || word == "</s>" || word == "<unk>";
    if (word.empty() || (special && from_sentencepiece)) continue;
    if (special) throw refuse(word + " is added automatically and must not be in the file");
    if (word.find_first_of(" \t") != std::string::npos) {
      throw refuse(
          fmt::format("expected one word, got '{}'. Remove any counts, or set sentencepiece_vocab: "
                      "true for sentencepiece's file",
                      word));
    }
    if (const auto [entry, is_new] = first_lines.emplace(word, reader.line_number()); !is_new) {
      throw refuse(fmt::format("'{}' is already on line {}", word, entry->second));
    }
    words += word + "\n";
  }
  if (first_lines.empty()) throw InputError("{} holds no words", path.string());
  return words + "<unk>\n";
}

std::vector<std::string> words_of(const Vocab::Args& args, Context& context) {
  if (!args.vocab_file) return args.i2w;
  const std::string text = context.keep_with_model(
      ".txt", [&] { return read_vocab_file(args.vocab_file->path, args.sentencepiece_vocab); });
  const std::vector<std::string_view> words = split(trim(text), '\n');
  return {words.begin(), words.end()};
}

// The source tags and new words of the training files, each word in its most frequent spelling.
std::vector<std::string> find_new_words(const Vocab& vocab, std::span<const TrainingFile> files) {
  std::vector<std::string> words;
  LabelSet::Counts as_written;
  for (const TrainingFile& file : files) {
    const std::string tag = file.tag.value_or("");
    for (const std::string_view word : split_words(tag)) words.emplace_back(word);
    LineReader reader(file.path);
    for (std::string line; reader.next(line); stop_if_requested()) {
      for (const std::string_view word : split_words(line)) ++as_written[std::string(word)];
    }
  }
  LabelSet::Counts counts;
  std::unordered_map<std::string, std::string> usual;
  for (const std::string& word : LabelSet::by_frequency(as_written)) {
    counts[to_composed(word)] += as_written[word];
    usual.emplace(to_composed(word), word);
  }
  for (const std::string& word :
       words_to_gain(counts, vocab.size(), [&](const auto& one) { return vocab.holds(one); })) {
    words.push_back(usual[word]);
  }
  return words;
}

}  // namespace

std::vector<std::string> words_to_gain(const LabelSet::Counts& counts, size_t size,
                                       const std::function<bool(const std::string&)>& is_known) {
  // A smaller vocabulary is of labels or phones, all of which are needed.
  constexpr size_t kSmallestCut = 1000;
  constexpr size_t kUsualRoom = 32'000;
  std::vector<std::string> words = LabelSet::by_frequency(counts);
  const size_t cut = std::max(size, kSmallestCut);
  const int64_t too_rare = words.size() > cut ? counts.at(words[cut]) : 0;
  std::erase_if(words, is_known);
  const bool is_new_text = !words.empty() && counts.at(words[0]) > too_rare;
  const size_t room = is_new_text ? std::max(size, kUsualRoom) : 0;
  std::vector<std::string> gained;
  for (const std::string& word : words) {
    if (gained.size() < room || to_characters(word).size() == 1) gained.push_back(word);
  }
  if (gained.size() < words.size()) {
    log::info("The vocabulary leaves {} unknown",
              count_of(words.size() - gained.size(), "rare word"));
  }
  return gained;
}

void Vocab::Args::check(Problems& problems) const {
  if (i2w.empty() != vocab_file.has_value()) {
    problems.error("i2w", "!Vocab takes exactly one of 'i2w' and 'vocab_file'");
  } else if (!vocab_file && (i2w.size() < 2 || i2w[0] != "<s>" || i2w[1] != "</s>")) {
    problems.error("i2w", "i2w must begin with <s> and </s>");
  } else if (std::set(i2w.begin(), i2w.end()).size() < i2w.size()) {
    problems.error("i2w", "i2w holds a word twice");
  }
  if (sentencepiece_vocab && !vocab_file) {
    problems.warn("sentencepiece_vocab", "sentencepiece_vocab has no effect without vocab_file");
  }
}

Vocab::Matching Vocab::matching_of(Context& context) {
  return context.renewed_revision(2) == 1 ? Matching::bytes : Matching::equivalents;
}

Vocab::Vocab(const Args& args, Context& context)
    : Vocab(words_of(args, context), matching_of(context)) {
  grow(context, [&] {
    return context.is_fine_tuned() ? find_new_words(*this, context.training_files())
                                   : std::vector<std::string>();
  });
}

Vocab::Vocab(std::vector<std::string> words, Matching matching)
    : words_(std::move(words)), matching_(matching) {
  if (std::ranges::find(words_, "<unk>") == words_.end()) words_.emplace_back("<unk>");
  unknown_ = static_cast<Token>(std::ranges::find(words_, "<unk>") - words_.begin());
  for (Token id = kEndToken + 1; id < size(); ++id) index(id);
}

void Vocab::index(Token id) {
  if (matching_ == Matching::bytes) {
    ids_.emplace(words_[id], id);
    return;
  }
  const std::string composed = to_composed(words_[id]);
  ids_.emplace(composed, id);
  const std::string straight = with_straight_apostrophes(composed);
  if (straight.find('\'') != std::string::npos) by_straight_apostrophes_.emplace(straight, id);
}

void Vocab::grow(Context& context, const std::function<std::vector<std::string>()>& find_new) {
  const auto append = [&](const std::vector<std::string>& words) {
    for (const std::string& word : words) {
      if (holds(word)) continue;
      words_.push_back(word);
      index(size() - 1);
    }
  };
  append(kept_lines(context.keep_unless_empty(".gained.txt", [&](const std::string& stored) {
    append(kept_lines(stored));
    const Token before = size();
    append(find_new());
    context.note_gain(size() - before, "token");
    return stored + join_lines(std::span(words_).subspan(before));
  })));
}

bool Vocab::holds(std::string_view word) const {
  return word == "<s>" || word == "</s>" || ids_.contains(word) ||
         (matching_ == Matching::equivalents && ids_.contains(to_composed(word)));
}

Token Vocab::id(std::string_view word) const {
  if (const auto found = ids_.find(word); found != ids_.end()) return found->second;
  if (matching_ == Matching::bytes) return unknown_;
  const std::string composed = to_composed(word);
  if (const auto found = ids_.find(composed); found != ids_.end()) return found->second;
  const auto found = by_straight_apostrophes_.find(with_straight_apostrophes(composed));
  return found != by_straight_apostrophes_.end() ? found->second : unknown_;
}

std::string Vocab::fingerprint() const {
  return Checksum().add(fmt::format("{}", fmt::join(words_, "\n"))).hex() +
         (matching_ == Matching::bytes ? "" : " equivalents");
}

}  // namespace xtrain
