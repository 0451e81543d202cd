#include "xtrain/starter/column_choice.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/text/regex.h"
#include "xtrain/text/table.h"
#include "xtrain/text/unicode.h"

namespace xtrain::starter {
namespace {

struct Role {
  std::string_view name;
  std::string_view labels;  // A pattern of the headers that mean it.
};

std::vector<Role> roles_in(Task task) {
  if (task == Task::inflection) {
    return {{"lemma", "^(lemma|lexeme|headword)"},
            {"form", "^(form|word ?form|inflect)"},
            {"features", "^(feat|tags?$|msd|morph|unimorph)"}};
  }
  if (task == Task::g2p)
    return {{"word", "^(word|spelling|orth|graphem)"}, {"phones", "^(phon|pron|ipa|transcri)"}};
  return {{"source", "^(source|src|original|input)"},
          {"target", "^(target|trg|tgt|output|translation$)"}};
}

// What most cells of each column are like.
class ColumnKinds {
 public:
  explicit ColumnKinds(const Table& table) : counts_(table.width()) {
    static const Regex kNumber(R"(^[0-9]+([.,][0-9]+)?$)");
    static const Regex kBundle(R"(^[A-Z][A-Z0-9.]*([;(][A-Z0-9;.,+/()]*)$)");
    // A column that cannot be read is of no use, and an error only if it is chosen.
    for (size_t column = 0; column < table.width(); ++column) {
      Counts& own = counts_[column];
      try {
        table.for_each_row({&column, 1}, [&](std::span<const std::string> cells) {
          constexpr int kSampleCells = 1000;
          if (cells[0].empty() || own.filled == kSampleCells) return;
          ++own.filled;
          own.numbers += kNumber.find_all(cells[0]).empty() ? 0 : 1;
          own.bundles += kBundle.find_all(cells[0]).empty() ? 0 : 1;
        });
      } catch (const InputError&) {
        own.filled += own.filled > 0 ? 1 : 0;
      }
    }
  }

  bool holds_text(size_t column) const { return counts_[column].numbers < counts_[column].filled; }
  bool holds_features(size_t column) const {
    return 2 * counts_[column].bundles > counts_[column].filled;
  }

 private:
  struct Counts {
    int filled = 0;
    int numbers = 0;
    int bundles = 0;
  };
  std::vector<Counts> counts_;
};

// The one column that each test accepts, if there is one for each and they differ.
template <class Fits>
std::vector<size_t> one_for_each(size_t roles, const Table& table, const Fits& fits) {
  std::vector<size_t> columns;
  for (size_t role = 0; role < roles; ++role) {
    for (size_t column = 0; column < table.names().size(); ++column) {
      if (fits(role, to_lower(table.names()[column]))) columns.push_back(column);
    }
    if (columns.size() != role + 1 || std::ranges::count(columns, columns.back()) > 1) return {};
  }
  return columns;
}

std::vector<size_t> guess_columns(const Table& table, std::span<const Role> roles,
                                  const Sides* training) {
  if (training != nullptr && !training->names.empty()) {
    auto same = one_for_each(roles.size(), table, [&](size_t role, const std::string& name) {
      return name == to_lower(training->names[role]);
    });
    if (!same.empty()) return same;
  }
  if (training != nullptr && table.names().empty() && table.width() == training->width)
    return training->columns;
  auto named = one_for_each(roles.size(), table, [&](size_t role, const std::string& name) {
    return !Regex(roles[role].labels).find_all(name).empty();
  });
  if (!named.empty()) return named;
  std::vector<size_t> columns(table.width());
  std::iota(columns.begin(), columns.end(), 0);
  constexpr size_t kMostColumnsToLookAt = 20;
  if (columns.size() > kMostColumnsToLookAt || (roles.size() == 2 && columns.size() == 2))
    return columns;
  const ColumnKinds kinds(table);
  static const Regex kIdLabel("^(id|index|key|no|nr)$");
  std::erase_if(columns, [&](size_t column) {
    const bool is_id =
        !table.names().empty() && !kIdLabel.find_all(to_lower(table.names()[column])).empty();
    return table.width() > roles.size() && (is_id || !kinds.holds_text(column));
  });
  // Some shared tasks put the features before the form.
  if (columns.size() == 3 && kinds.holds_features(columns[1]) && !kinds.holds_features(columns[2]))
    std::swap(columns[1], columns[2]);
  return columns;
}

// By name where that finds the same column again, since it outlasts a change to the table.
std::string name_of_column(const Table& table, size_t column) {
  const std::string name = table.names().empty() ? "" : table.names()[column];
  const bool is_usable = !name.empty() && name.find_first_of(",!{}\t") == std::string::npos &&
                         !parse_number<size_t>(name) &&
                         std::ranges::count(table.names(), to_lower(name), to_lower) == 1;
  return is_usable ? name : std::to_string(column + 1);
}

}  // namespace

Sides find_sides(Task task, std::span<const Path> files, const Sides* training) {
  if (files.size() == 2)
    return {files[0], files[1], {},
            0,        {},       fmt::format("{} and {}", files[0].string(), files[1].string())};
  const Table table(files[0]);
  const std::vector<Role> roles = roles_in(task);
  const std::vector<size_t> columns =
      table.chosen().empty() ? guess_columns(table, roles, training) : table.chosen();
  // All of the name but its columns, which leaves any sheet.
  const std::string given = columns_named_in(files[0]).value_or("");
  const std::string file = file_behind(files[0]);
  const std::string start = file + "#" + given.substr(0, given.rfind('!') + 1);
  std::vector<std::string> names;
  for (const size_t column : columns) names.push_back(name_of_column(table, column));
  if (columns.size() != roles.size()) {
    std::vector<std::string_view> wanted;
    for (const Role& role : roles) wanted.push_back(role.name);
    throw InputError("{} has {} ({}), but this task takes {}. {}", file,
                     count_of(columns.size(), "column"), fmt::join(names, ", "),
                     fmt::join(wanted, ", "),
                     columns.size() < roles.size()
                         ? "Give a table, or a file of sources and a file of targets"
                         : fmt::format("Choose them, as in \"{}{}\"", start,
                                       fmt::join(std::span(names).first(roles.size()), ",")));
  }
  Sides sides{start + names[0] + (task == Task::inflection ? "," + names[2] : ""), start + names[1],
              columns, table.width()};
  std::vector<std::string> parts;
  for (size_t i = 0; i < roles.size(); ++i) {
    if (!table.names().empty()) sides.names.push_back(table.names()[columns[i]]);
    parts.push_back(fmt::format("{} in column {}", roles[i].name, names[i]));
  }
  sides.description =
      fmt::format("{}, {} header: {}", file, sides.names.empty() ? "with no" : "with a",
                  fmt::join(parts, ", "));
  return sides;
}

}  // namespace xtrain::starter
