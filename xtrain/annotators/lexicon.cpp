#include "xtrain/annotators/lexicon.h"

#include <fmt/ranges.h>
#include <numeric>
#include "xtrain/base/strings.h"
#include "xtrain/formats/sentence.h"
#include "xtrain/text/folding.h"
#include "xtrain/text/label_set.h"
#include "xtrain/text/table.h"
#include "xtrain/text/unicode.h"

namespace xtrain {
namespace {

// A header that names the form, and perhaps the lemma, says where they are.
std::vector<size_t> lexicon_columns(const Table& table) {
  if (!table.chosen().empty()) return table.chosen();
  std::vector<size_t> columns(table.width());
  std::iota(columns.begin(), columns.end(), 0);
  if (table.names().size() != columns.size()) return columns;
  for (const std::string_view name : {"lemma", "form"}) {
    std::ranges::stable_partition(columns,
                                  [&](size_t i) { return to_lower(table.names()[i]) == name; });
  }
  if (columns.size() > 1 && to_lower(table.names()[columns[0]]) == "lemma")
    std::swap(columns[0], columns[1]);
  return columns;
}

// A lemma has several forms, so a first column that repeats much more than the second holds lemmas.
void expect_forms_first(const Table& table, const std::vector<size_t>& columns, const Path& file) {
  if (!table.chosen().empty() || columns.size() < 2) return;
  std::array<std::unordered_set<std::string>, 2> distinct;
  table.for_each_row(columns, [&](std::span<const std::string> cells) {
    distinct[0].insert(cells[0]);
    distinct[1].insert(cells[1]);
  });
  if (distinct[0].size() < 2 || 2 * distinct[1].size() <= 3 * distinct[0].size()) return;
  throw InputError(
      "the lexicon {0} has {1} different forms but {2} lemmas, so its columns seem to be in "
      "another order. "
      "Name those of the form, the lemma and any tags, as in '{0}#2,1,3'",
      file.string(), distinct[0].size(), distinct[1].size());
}

// A line for each analysis: the form, the lemma and each tag, with tabs between them.
std::string read_lexicon(const Path& file) {
  const Table table(file);
  std::string text;
  const std::vector<size_t> columns = lexicon_columns(table);
  expect_forms_first(table, columns, file);
  table.for_each_row(columns, [&](std::span<const std::string> cells) {
    if (cells[0].empty()) return;
    std::vector<std::string> fields{folded(cells[0], Folding::plain),
                                    cells.size() > 1 ? to_composed(cells[1]) : ""};
    for (size_t i = 2; i < cells.size(); ++i) {
      const std::string tags = replace_all(replace_all(cells[i], "|", " "), ";", " ");
      for (const std::string_view tag : split_words(tags)) {
        if (tag != kNoValue) fields.emplace_back(tag);
      }
    }
    if (fields[1] == kNoValue) fields[1].clear();
    for (std::string& field : fields) std::ranges::replace(field, '\t', ' ');
    text += fmt::format("{}\n", fmt::join(fields, "\t"));
  });
  if (text.empty()) throw InputError("the lexicon {} has no word", file.string());
  return text;
}

}  // namespace

Lexicon::Lexicon(const Args& args, Context& context) {
  const std::string text =
      context.keep_with_model(".tsv", [&] { return read_lexicon(args.filename.path); });
  for (const std::string& line : kept_lines(text)) {
    const std::vector<std::string_view> fields = split(line, '\t');
    const std::string lemma(fields.at(1));
    by_form_[std::string(fields[0])].push_back({lemma, {fields.begin() + 2, fields.end()}});
    lemmas_.insert(lemma);
  }
}

std::span<const Lexicon::Analysis> Lexicon::analyses(std::string_view form) const {
  const std::string plain = folded(form, Folding::plain);
  auto found = by_form_.find(plain);
  if (found == by_form_.end()) found = by_form_.find(to_lower(plain));
  return found != by_form_.end() ? found->second : std::span<const Analysis>();
}

std::vector<std::string> Lexicon::forms() const {
  std::vector<std::string> forms;
  for (const auto& [form, analyses] : by_form_) forms.push_back(form);
  return forms;
}

}  // namespace xtrain
