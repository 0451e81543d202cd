#include "xtrain/data/reader.h"

#include <algorithm>

#include "xtrain/data/subword_reader.h"
#include "xtrain/data/vocab_readers.h"
#include "xtrain/text/unicode.h"

namespace xtrain {

Tokens encode_line(const Reader& reader, std::string_view line, const Path& file, int64_t number) {
  try {
    return reader.encode(line);
  } catch (const InputError& error) {
    throw InputError("{}:{}: {}", file.string(), number, error.what());
  }
}

std::string with_tag(const std::optional<std::string>& tag, std::string line) {
  return tag && !strip_spaces(line).empty() ? *tag + " " + line : std::move(line);
}

void expect_known_tag(const std::optional<std::string>& tag, const Reader& reader) {
  if (tag &&
      std::ranges::any_of(reader.encode(*tag), [&](Token id) { return reader.is_unknown(id); })) {
    throw InputError(
        "the source reader does not know the tag '{}'; add it to the vocabulary, or to "
        "the `symbols` of a !SubwordReader",
        *tag);
  }
}

void register_readers(Registry& registry) {
  registry.add<Vocab>();
  registry.add<PlainTextReader>();
  registry.add<SentencePieceTextReader>();
  registry.add<SubwordReader>();
}

}  // namespace xtrain
