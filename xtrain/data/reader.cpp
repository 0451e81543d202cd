#include "xtrain/data/reader.h"

#include <algorithm>
#include <typeinfo>

#include "xtrain/base/strings.h"
#include "xtrain/data/compound_reader.h"
#include "xtrain/data/id_reader.h"
#include "xtrain/data/raml_text_reader.h"
#include "xtrain/data/subword_reader.h"
#include "xtrain/data/vocab_readers.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

void Tokenizer::fit_to(Token size, std::string_view path) {
  if (vocab_size() > 0 && size >= vocab_size()) return;
  throw InputError(
      "{} has room for {} ids, but its reader has {}. Without a vocab_size or a vocab of its own, "
      "it follows its reader",
      path, size, vocab_size());
}

void expect_file_count(const Reader& reader, size_t count, std::string_view argument) {
  const size_t wanted = 1 + reader.factor_readers().size();
  if (count == wanted) return;
  throw InputError(
      "{} names {}, but its reader takes {}. Several files need a !CompoundReader with one reader "
      "for each; to train on several corpora, use 'corpora'",
      argument, count_of(count, "file"), wanted);
}

Tokens encode_line(const Reader& reader, std::string_view line, const Path& file, int64_t number) {
  return at_record(file, number, [&] { return reader.encode(line); });
}

// Readers of two releases may differ in how they read, and yet give each token the same id.
bool have_same_ids(const Reader& a, const Reader& b) {
  const auto same = [](const auto& x, const auto& y) { return have_same_ids(*x, *y); };
  if (!std::ranges::equal(a.factor_readers(), b.factor_readers(), same)) return false;
  if (a.fingerprint() == b.fingerprint()) return true;
  if (typeid(a) != typeid(b) || a.vocab_size() != b.vocab_size() || a.parts().keeps_records)
    return false;
  for (Token id = kEndToken + 1; id < a.vocab_size(); ++id) {
    if (a.spell({&id, 1}) != b.spell({&id, 1})) return false;
  }
  return true;
}

std::string with_tag(const std::optional<std::string>& tag, std::string line) {
  return tag && !strip_spaces(line).empty() ? *tag + " " + line : std::move(line);
}

void expect_known_tag(const std::optional<std::string>& tag, const Reader& reader) {
  if (tag && !reader.parts().has_ids) throw InputError("a source tag is for translators");
  if (tag &&
      std::ranges::any_of(reader.encode(*tag), [&](Token id) { return reader.is_unknown(id); })) {
    throw InputError(
        "the source reader does not know the tag '{}'; add it to the vocabulary, or to the "
        "`symbols` of a !SubwordReader. A pretrained model takes only what its tokenizer can spell",
        *tag);
  }
}

void register_readers(Registry& registry) {
  registry.add<Vocab>();
  registry.add<PlainTextReader>();
  registry.add<SentencePieceTextReader>();
  registry.add<SubwordReader>();
  registry.add<RamlTextReader>();
  registry.add<IDReader>();
  registry.add<CompoundReader>();
}

}  // namespace xtrain
