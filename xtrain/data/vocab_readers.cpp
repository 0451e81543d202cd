#include "xtrain/data/vocab_readers.h"

#include <fmt/ranges.h>

#include <ranges>

#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/subword_sampler.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

template <class Words>
Tokens look_up(const Words& words, const Vocab& vocab) {
  Tokens ids;
  ids.reserve(words.size() + 1);
  for (const auto& word : words) ids.push_back(vocab.id(word));
  ids.push_back(kEndToken);
  return ids;
}

std::string join_words(TokenSpan ids, const Vocab& vocab) {
  return fmt::to_string(
      fmt::join(ids | std::views::transform([&](Token id) { return vocab.word(id); }), " "));
}

// Splits a line into words. A vocabulary word may hold a no-break space, or another non-ASCII
// space.
std::vector<std::string_view> words_in(std::string_view line, const Vocab& vocab) {
  std::vector<std::string_view> words = split_words(line);
  const bool has_other_spaces = std::ranges::any_of(words, [&](std::string_view word) {
    return word.end() != line.end() &&
           static_cast<unsigned char>(line[word.end() - line.begin()]) >= 0x80;
  });
  if (!has_other_spaces || vocab.matching() == Vocab::Matching::bytes) return words;
  words.clear();
  for (const std::string_view run : split(line, ' ')) {
    const std::vector<std::string_view> parts =
        vocab.holds(run) ? std::vector{run} : split_words(run);
    words.insert(words.end(), parts.begin(), parts.end());
  }
  return words;
}

// The pieces that a model came with, which stand before <unk>, and then those that it has gained.
Vocab vocab_of_pieces(const KeptSubwords& subwords, Context& context) {
  const SubwordModel& model = subwords.model();
  const std::string gained = context.keep_unless_empty(".gained.txt", [&](std::string stored) {
    for (Token id = subwords.first_new(); id < model.size(); ++id) stored += model.token(id) + "\n";
    return stored;
  });
  context.note_gain(model.size() - subwords.first_new(), "token");
  const auto first_gained = model.size() - std::ranges::count(gained, '\n');
  std::vector<std::string> words{"<s>", "</s>"};
  for (Token id = 0; id < model.size(); ++id) {
    if (id == first_gained) words.emplace_back("<unk>");
    const std::string piece = model.token(id);
    if (id != model.unknown() && piece != "<s>" && piece != "</s>") words.push_back(piece);
  }
  return Vocab(std::move(words), Vocab::Matching::bytes);
}

// A copy of a given vocabulary, which fine-tuning extends by the pieces of the training files.
Vocab vocab_for_pieces(const Vocab& given, const SubwordModel& model, Context& context) {
  Vocab vocab(given.words(), Vocab::matching_of(context));
  vocab.grow(context, [&] {
    LabelSet::Counts counts;
    for (const TrainingFile& file : context.training_files()) {
      if (!context.is_fine_tuned()) break;
      LineReader reader(file.path);
      for (std::string line; reader.next(line);) {
        for (const std::string& piece : model.encode_as_pieces(with_tag(file.tag, line))) {
          ++counts[piece];
        }
      }
    }
    return LabelSet::by_frequency(counts);
  });
  return vocab;
}

// Subword sampling where a Vocab, and not the model, gives the pieces their ids.
class PieceSampling final : public TokenAugmenter {
 public:
  PieceSampling(const SubwordModel& model, const Vocab& vocab, SubwordSampler sampler)
      : model_(model), vocab_(vocab), sampler_(std::move(sampler)) {}

  Tokens vary(TokenSpan ids, Random random) const override {
    // Words that are no pieces of the model pass through the sampler as negative ids.
    Tokens pieces;
    for (const Token id : ids)
      pieces.push_back(model_.find_text(vocab_.word(id)).value_or(-1 - id));
    pieces = sampler_.resample(pieces, random);
    for (Token& id : pieces) id = id < 0 ? -1 - id : vocab_.id(model_.token(id));
    return pieces;
  }

 private:
  const SubwordModel& model_;
  const Vocab& vocab_;
  SubwordSampler sampler_;
};

}  // namespace

void PlainTextReader::Args::check(Problems& problems) const {
  if (vocab && vocab_size) {
    problems.error("vocab_size", "give either 'vocab' or, for files of ids, 'vocab_size'");
  }
}

PlainTextReader::PlainTextReader(const Args& args, Context& context)
    : vocab_(context.build(args.vocab)),
      size_(vocab_ ? vocab_->size() : args.vocab_size.value_or(0)),
      processors_(context.build(args.output_proc)) {
  if (args.read_sent_len) labels_.emplace();
}

void PlainTextReader::fit_to(Token size, std::string_view path) {
  if (labels_) return labels_->fit_to(size, path);
  if (size_ == 0) size_ = size;
  Reader::fit_to(size, path);
}

Token PlainTextReader::parse_id(std::string_view word) const {
  const std::optional<Token> id = parse_number<Token>(word);
  if (id && *id > kEndToken && *id < size_) return *id;
  throw InputError("a reader without a vocab expects ids from 2 to {}, got '{}'", size_ - 1, word);
}

Tokens PlainTextReader::encode(std::string_view line) const {
  if (labels_) return labels_->encode(std::to_string(split_words(line).size()));
  if (vocab_) return look_up(words_in(line, *vocab_), *vocab_);
  Tokens ids;
  for (const std::string_view word : split_words(line)) ids.push_back(parse_id(word));
  ids.push_back(kEndToken);
  return ids;
}

std::string PlainTextReader::spell(TokenSpan ids) const {
  if (labels_) return labels_->spell(ids);
  return vocab_ ? join_words(ids, *vocab_) : fmt::to_string(fmt::join(ids, " "));
}

std::string PlainTextReader::fingerprint() const {
  if (labels_) return "lengths as " + labels_->fingerprint();
  return vocab_ ? "words " + vocab_->fingerprint() : fmt::format("ids below {}", size_);
}

SentencePieceTextReader::SentencePieceTextReader(const Args& args, Context& context)
    : subwords_(context, [&] { return read_file(args.model_file.path); },
                {.name = args.model_file.path.string(), .grows_when_new = !args.vocab}),
      vocab_(args.vocab ? vocab_for_pieces(*context.build(args.vocab), subwords_.model(), context)
                        : vocab_of_pieces(subwords_, context)),
      processors_(context.build(args.output_proc)) {
  if (!args.sample_train) return;
  if (!subwords_.model().can_sample()) {
    throw InputError("sample_train needs a unigram or BPE model, which {} is not",
                     args.model_file.path.string());
  }
  own_parts().token_augmenter = std::make_shared<PieceSampling>(
      subwords_.model(), vocab_,
      SubwordSampler(subwords_.model(), args.alpha, args.l, subwords_.tags()));
}

Tokens SentencePieceTextReader::encode(std::string_view line) const {
  return look_up(subwords_.model().encode_as_pieces(line), vocab_);
}

std::string SentencePieceTextReader::spell(TokenSpan ids) const { return join_words(ids, vocab_); }

}  // namespace xtrain
