#include "xtrain/pretrained/trimming.h"

#include <algorithm>
#include <array>
#include <set>

#include "xtrain/base/log.h"
#include "xtrain/base/signals.h"
#include "xtrain/base/strings.h"
#include "xtrain/pretrained/hub/vocabulary_choice.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/line_source.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

void gather_words(std::string_view text, std::set<std::string>& words) {
  const std::string composed = to_composed(text);
  for (const std::string_view word : split_words(composed)) words.emplace(word);
}

}  // namespace

Tokens tokens_after_trimming(const PretrainedSource& source, const SourceArgs& args,
                             const std::string& prefix, const Context& context) {
  const Token published = source.architecture().vocab_size;
  const int wanted = args.vocab_size.value();
  std::set<std::string> words;
  std::set<Path> files;
  gather_words(prefix, words);
  for (const InputFile& file : args.vocab_files) files.insert(file.path);
  for (const TrainingFile& file : context.training_files()) {
    files.insert(file.path);
    gather_words(file.tag.value_or(""), words);
  }
  if (files.empty())
    throw InputError(
        "{}.vocab_size needs some text of the languages to keep; name it in vocab_files",
        context.path());
  for (const Path& file : files) {
    LineSource lines(file);
    for (std::string line; lines.next(line); stop_if_requested()) gather_words(line, words);
  }
  const auto reading = source.tokenizer(hub::Side::source);
  const auto writing = source.tokenizer(hub::Side::target);
  const std::array<const hub::Tokenizer*, 2> sides{reading.get(), writing.get()};
  Tokens kept = hub::tokens_worth_keeping(sides, published, words, wanted);
  if (wanted >= published || std::cmp_equal(kept.size(), published)) {
    log::info("{} keeps all its {} tokens", source.name(), published);
    return {};
  }
  const bool is_over = static_cast<double>(kept.size()) > 1.01 * wanted;
  log::info("Trimmed the vocabulary of {} from {} to {} tokens{}", source.name(), published,
            kept.size(), is_over ? ", since its single characters and the files need so many" : "");
  return kept;
}

Tokens keep_trimmed_ids(const Tokens& ids, Token count, Context& context) {
  const std::string text = context.keep_unless_empty(".kept_ids.txt", [&](std::string stored) {
    for (const Token id : ids) stored += fmt::format("{}\n", id);
    return stored;
  });
  Tokens kept;
  for (const std::string& line : kept_lines(text))
    kept.push_back(parse_number<Token>(line).value_or(-1));
  if (kept.empty() || (std::ssize(kept) == count && kept[0] >= 0 && std::ranges::is_sorted(kept)))
    return kept;
  throw InputError("{}.kept_ids.txt is damaged", context.path());
}

}  // namespace xtrain
