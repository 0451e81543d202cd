#include "xtrain/data/vocab_readers.h"

#include <fmt/ranges.h>

#include <ranges>

#include "xtrain/base/strings.h"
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

std::shared_ptr<Vocab> vocab_of_pieces(const SubwordModel& model) {
  std::vector<std::string> words{"<s>", "</s>"};
  for (Token id = 0; id < model.size(); ++id) {
    const std::string& piece = model.piece(id);
    if (id != model.unknown() && piece != "<s>" && piece != "</s>") words.push_back(piece);
  }
  return std::make_shared<Vocab>(std::move(words));
}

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
  if (vocab_) return look_up(split_words(line), *vocab_);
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
    : model_(context.keep_with_model(".spm", [&] { return read_file(args.model_file.path); }),
             args.model_file.path.string()),
      vocab_(args.vocab ? context.build(args.vocab) : vocab_of_pieces(model_)),
      processors_(context.build(args.output_proc)) {
  if (!args.sample_train) return;
  if (!model_.can_sample()) {
    throw InputError("sample_train needs a unigram or BPE model, which {} is not",
                     args.model_file.path.string());
  }
  sampler_.emplace(model_, args.alpha, args.l);
}

Tokens SentencePieceTextReader::encode(std::string_view line) const {
  return look_up(model_.encode_as_pieces(line), *vocab_);
}

std::string SentencePieceTextReader::spell(TokenSpan ids) const { return join_words(ids, *vocab_); }

Tokens SentencePieceTextReader::vary(TokenSpan ids, Random random) const {
  // Words that are no pieces of the model pass through the sampler as negative ids.
  Tokens pieces;
  for (const Token id : ids) pieces.push_back(model_.find_text(vocab_->word(id)).value_or(-1 - id));
  pieces = sampler_.value().resample(pieces, random);
  for (Token& id : pieces) id = id < 0 ? -1 - id : vocab_->id(model_.piece(id));
  return pieces;
}

}  // namespace xtrain
