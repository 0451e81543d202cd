#include "xtrain/pretrained/added_tokens.h"

#include <set>
#include <string>
#include <vector>

#include "xtrain/base/signals.h"
#include "xtrain/data/kept_subwords.h"
#include "xtrain/pretrained/graph_reader.h"
#include "xtrain/text/line_source.h"

namespace xtrain {
namespace {

void gather_from_file(const Path& file, const std::shared_ptr<Reader>& records,
                      const ExtendedTokenizer& tokenizer, std::set<std::string>& characters) {
  const auto graphs = as_amr_reader(records);
  const RecordFormat lines;
  const RecordFormat& format = records != nullptr ? records->format() : lines;
  const auto gather = [&](const std::string& text) {
    if (graphs == nullptr) {
      tokenizer.gather_characters(format.text_in(text), characters);
      return;
    }
    for (const std::string& token : graphs->tokens_of(text)) {
      if (token == "(" || token == ")" || is_pointer(token) || is_role(token)) continue;
      tokenizer.gather_characters(is_quoted(token) ? unquote(token) : token, characters);
    }
  };
  LineSource source(file);
  for (Record record; format.read(source, record); stop_if_requested()) {
    at_record(file, record.line, [&] { gather(record.text); });
  }
}

std::vector<std::string> tokens_to_add(const PretrainedSource& source, const RecordReaders& readers,
                                       const std::vector<std::string>& new_codes,
                                       const Context& context) {
  std::vector<std::string> tokens;
  for (const auto& reader : {readers.source, readers.target}) {
    if (const auto graphs = as_amr_reader(reader)) {
      tokens = PretrainedGraphReader::tokens_to_add(*graphs);
    }
  }
  for (const std::string& code : new_codes) tokens.push_back(Extension::entry_for_language(code));
  if (context.training_files().empty()) return tokens;
  std::set<std::string> lost;
  for (const bool is_target : {false, true}) {
    const ExtendedTokenizer tokenizer(
        source.tokenizer(is_target ? hub::Side::target : hub::Side::source),
        {.first_added = static_cast<Token>(source.architecture().vocab_size)});
    std::set<std::string> characters;
    for (const TrainingFile& file : context.training_files()) {
      if (file.is_target != is_target) continue;
      tokenizer.gather_characters(file.tag.value_or(""), characters);
      gather_from_file(file.path, is_target ? readers.target : readers.source, tokenizer,
                       characters);
    }
    for (const std::string& character : characters) {
      if (is_target ? tokenizer.alters(character) : tokenizer.lacks(character)) {
        lost.insert(Extension::entry_for(character));
      }
    }
  }
  tokens.insert(tokens.end(), lost.begin(), lost.end());
  return tokens;
}

}  // namespace

Extension kept_extension(const PretrainedSource& source, const RecordReaders& readers,
                         const std::vector<std::string>& new_codes, Context& context) {
  Extension extension{
      .first_added = static_cast<Token>(source.architecture().vocab_size),
      .added = LabelSet(context, "added",
                        [&] { return tokens_to_add(source, readers, new_codes, context); }),
      .composes = context.revision(2) >= 2,
      .spellings = kept_spellings(context, {})};
  // A model of revision 1 that has gained characters has them in NFC.
  for (Token i = 0; i < extension.added.size(); ++i) {
    extension.composes |= extension.character(extension.first_added + i).has_value();
  }
  return extension;
}

}  // namespace xtrain
