#include "xtrain/text/vocab.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "xtrain/base/checksum.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// One word a line, from <s> on.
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

}  // namespace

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

Vocab::Vocab(const Args& args, Context& context) : Vocab(words_of(args, context)) {}

Vocab::Vocab(std::vector<std::string> words) : words_(std::move(words)) {
  if (std::ranges::find(words_, "<unk>") == words_.end()) words_.emplace_back("<unk>");
  unknown_ = static_cast<Token>(std::ranges::find(words_, "<unk>") - words_.begin());
  for (Token id = kEndToken + 1; id < size(); ++id) ids_.emplace(words_[id], id);
}

Token Vocab::id(std::string_view word) const {
  const auto found = ids_.find(word);
  return found != ids_.end() ? found->second : unknown_;
}

std::string Vocab::fingerprint() const {
  return Checksum().add(fmt::format("{}", fmt::join(words_, "\n"))).hex();
}

}  // namespace xtrain
