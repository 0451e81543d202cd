#include "xtrain/data/kept_subwords.h"

#include <algorithm>

#include <map>
#include <set>
#include "xtrain/base/strings.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

std::string with_training_text(const std::string& bytes, const KeptSubwords::Options& options,
                               const Context& context) {
  const bool is_new = !context.is_fine_tuned();
  if (is_new && !options.grows_when_new) return bytes;
  SubwordGrowth growth{options.character_coverage};
  std::vector<Path> files;
  for (const TrainingFile& file : context.training_files()) {
    if (file.tag) growth.tags.push_back(*file.tag);
    const bool is_learnt =
        is_new && std::ranges::find(options.learnt_from, file.path, &InputFile::path) !=
                      options.learnt_from.end();
    if (!is_learnt) files.push_back(file.path);
  }
  if (files.empty() && growth.tags.empty()) return bytes;
  if (is_new) growth.room_for_words = 0;  // A new model's words are already chosen.
  return extend_subwords(bytes, files, growth);
}

bool is_special_space(char32_t character) {
  return character != ' ' && major_category(character) == 'Z';
}

// Adds the special spaces that at least one training source in twenty has.
std::string with_common_spaces(const std::string& stored, const Context& context) {
  constexpr int64_t kMostLines = 100'000;
  constexpr int64_t kOneIn = 20;
  std::u32string spaces = to_characters(stored);
  for (const TrainingFile& file : context.training_files()) {
    if (file.is_target) continue;
    std::map<char32_t, int64_t> lines_with;
    LineReader reader(file.path);
    for (std::string line; reader.line_number() < kMostLines && reader.next(line);) {
      std::u32string own = to_characters(line);
      std::erase_if(own, std::not_fn(is_special_space));
      for (const char32_t space : std::set(own.begin(), own.end())) ++lines_with[space];
    }
    for (const auto& [space, lines] : lines_with) {
      if (lines * kOneIn >= reader.line_number() && spaces.find(space) == std::u32string::npos)
        spaces += space;
    }
  }
  return to_utf8(spaces);
}

}  // namespace

TaughtSpellings kept_spellings(Context& context, std::span<const InputFile> own_files) {
  return TaughtSpellings(
      context.keep_unless_empty(".spellings.txt", [&](const std::string& stored) {
        std::vector<Path> targets;
        for (const TrainingFile& file : context.training_files()) {
          if (file.is_target) targets.push_back(file.path);
        }
        if (context.training_files().empty()) {
          for (const InputFile& file : own_files) targets.push_back(file.path);
        }
        return TaughtSpellings::learn(targets, stored);
      }));
}

KeptSubwords::KeptSubwords(Context& context, const std::function<std::string()>& make,
                           const Options& options) {
  std::optional<Token> size_before;
  const auto grow = [&](const std::string& bytes) {
    size_before = SubwordModel(bytes, options.name).size();
    return with_training_text(bytes, options, context);
  };
  const Preparation newest = options.lenient ? Preparation::lenient : Preparation::exact;
  model_.emplace(context.keep_with_model(
                     ".spm", [&] { return grow(make()); }, grow),
                 options.name, context.renewed_revision(2) == 1 ? Preparation::none : newest);
  first_new_ = size_before.value_or(model_->size());
  spellings_ = kept_spellings(context, options.learnt_from);
  tags_ = kept_lines(context.keep_unless_empty(".tags.txt", [&](std::string stored) {
    for (Token id = first_new_; id < model_->size() && !model_->takes_words(); ++id) {
      if (to_characters(model_->piece(id)).size() > 1) stored += model_->piece(id) + "\n";
    }
    return stored;
  }));
  familiar_spaces_ =
      to_characters(context.keep_unless_empty(".spaces.txt", [&](const std::string& stored) {
        return with_common_spaces(stored, context);
      }));
}

std::string KeptSubwords::with_familiar_spaces(std::string source) const {
  if (std::ranges::all_of(source, [](unsigned char byte) { return byte < 0x80; })) return source;
  std::u32string characters = to_characters(source);
  const auto is_unfamiliar = [&](char32_t character) {
    return is_special_space(character) && familiar_spaces_.find(character) == std::u32string::npos;
  };
  std::ranges::replace_if(characters, is_unfamiliar, U' ');
  return to_utf8(characters);
}

}  // namespace xtrain
