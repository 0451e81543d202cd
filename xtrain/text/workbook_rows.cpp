#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"
#include "xtrain/base/zip_file.h"
#include "xtrain/text/regex.h"
#include "xtrain/text/row_source.h"
#include "xtrain/text/table_survey.h"
#include "xtrain/text/unicode.h"
#include "xtrain/text/xml_events.h"

// The parts of an Office Open XML workbook (ECMA-376) that hold text.

namespace xtrain {
namespace {

// A character that XML cannot hold is written as _x000D_.
std::string unescape_cell(std::string_view text) {
  constexpr size_t kEscapeSize = 7;
  std::string plain;
  for (size_t at = text.find("_x"); at != std::string::npos; at = text.find("_x")) {
    const std::string_view escape = text.substr(at, kEscapeSize);
    uint32_t character = 0;
    const bool is_escape =
        escape.size() == kEscapeSize && escape.back() == '_' &&
        std::from_chars(&escape[2], &escape.back(), character, 16).ptr == &escape.back();
    plain += text.substr(0, is_escape ? at : at + 1);
    if (is_escape) append_utf8(plain, character);
    text.remove_prefix(at + (is_escape ? kEscapeSize : 1));
  }
  return plain.append(text);
}

// Gathers the text of a string or a value. Reading aids (furigana) are not part of it.
struct CellText {
  void open(std::string_view name) {
    in_aid |= name == "rPh";
    is_wanted = !in_aid && (name == "t" || name == "v");
  }
  void add(std::string_view part) { text += is_wanted ? part : ""; }
  void close(std::string_view name) {
    in_aid &= name != "rPh";
    is_wanted = false;
  }
  std::string take() { return unescape_cell(std::exchange(text, {})); }

  std::string text;
  bool is_wanted = false;
  bool in_aid = false;
};

// Whether a number's format shows something else than the number: a date, a time or a percentage.
bool hides_its_number(int id, std::string_view code) {
  static const Regex kLiterals(R"("[^"]*"|\[[^\]]*\]|\\.|General)");
  const auto within = [&](int first, int last) { return id >= first && id <= last; };
  return within(9, 10) || within(12, 22) || within(27, 36) || within(45, 47) || within(50, 58) ||
         kLiterals.replace_all(code, "").find_first_of("dmyhsDMYHS%") != std::string::npos;
}

// "AB12" is in column 27, from 0.
size_t column_of_cell(std::string_view reference) {
  size_t number = 0;
  for (const char letter : reference.substr(0, 3)) {
    if (letter >= 'A' && letter <= 'Z') number = (26 * number) + (letter - 'A') + 1;
  }
  return std::max<size_t>(number, 1) - 1;
}

class WorkbookRows final : public RowSource {
 public:
  WorkbookRows(const Path& file, const std::optional<std::string>& sheet)
      : file_(file), zip_(file, ZipReader::Kind::workbook) {
    read_relationships();
    read_shared_strings();
    read_styles();
    choose_sheet(sheet);
  }

  Layout layout() const override { return Layout::grid; }

  void scan(const Sink& take) override {
    CellRow row{0};
    CellText content;
    XmlEvents::Attributes cell;
    size_t column = 0;
    bool has_formula = false;
    const auto open = [&](std::string_view name, XmlEvents::Attributes& attributes, int64_t) {
      content.open(name);
      has_formula = name != "c" && (has_formula || name == "f");
      if (name == "c") cell = attributes;
      if (name != "row") return;
      const int64_t number = parse_number<int32_t>(attributes["r"]).value_or(row.line + 1);
      // One empty row stands for those that the file leaves out.
      if (CellRow empty{number - 1}; number > row.line + 1) take(empty);
      row = {number};
      column = 0;
    };
    const auto close = [&](std::string_view name) {
      content.close(name);
      if (name == "row") take(row);
      if (name != "c") return;
      if (!cell["r"].empty()) column = column_of_cell(cell["r"]);
      add_cell(row, column++, cell, content.take(), has_formula);
    };
    parse(sheet_, {open, [&](std::string_view part) { content.add(part); }, close});
  }

 private:
  void parse(const std::string& part, const XmlEvents& events) const {
    if (!zip_.holds(part)) throw InputError("{} is no workbook: it lacks {}", file_.string(), part);
    parse_xml(
        fmt::format("{} ({})", file_.string(), part),
        [&](const ByteSink& sink) { zip_.read(part, sink); }, events);
  }

  void read_relationships() {
    parse("xl/_rels/workbook.xml.rels",
          {[&](std::string_view name, XmlEvents::Attributes& attributes, int64_t) {
            if (name != "Relationship") return;
            const std::string& target = attributes["Target"];
            const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
            parts_[attributes["Id"]] = parts_[Path(attributes["Type"]).filename()] = part;
          }});
  }

  void read_shared_strings() {
    if (!parts_.contains("sharedStrings")) return;
    CellText content;
    parse(parts_["sharedStrings"],
          {[&](std::string_view name, XmlEvents::Attributes&, int64_t) { content.open(name); },
           [&](std::string_view part) { content.add(part); },
           [&](std::string_view name) {
             content.close(name);
             if (name == "si") strings_.push_back(content.take());
           }});
  }

  void read_styles() {
    if (!parts_.contains("styles")) return;
    std::map<std::string, std::string> codes;
    bool is_of_cells = false;
    parse(
        parts_["styles"], {[&](std::string_view name, XmlEvents::Attributes& attributes, int64_t) {
          const std::string& id = attributes["numFmtId"];
          if (name == "numFmt") codes.emplace(id, attributes["formatCode"]);
          if (name.ends_with("Xfs")) is_of_cells = name == "cellXfs";
          if (name == "xf" && is_of_cells)
            hides_number_.push_back(hides_its_number(parse_number<int>(id).value_or(0), codes[id]));
        }});
  }

  void choose_sheet(const std::optional<std::string>& wanted) {
    std::vector<std::string> all;
    std::map<std::string, std::string> fitting;
    parse("xl/workbook.xml",
          {[&](std::string_view name, XmlEvents::Attributes& attributes, int64_t) {
            if (name != "sheet") return;
            all.push_back(attributes["name"]);
            const bool is_shown = attributes["state"].empty() || attributes["state"] == "visible";
            if (wanted ? to_lower(to_composed(all.back())) == to_lower(to_composed(*wanted))
                       : is_shown)
              fitting[all.back()] = parts_[attributes["id"]];
          }});
    if (fitting.size() > 1)
      std::erase_if(fitting, [&](const auto& one) { return !is_a_table(one.second); });
    if (fitting.size() == 1) {
      sheet_ = fitting.begin()->second;
      return;
    }
    throw InputError("{} has the sheets {}; name one before the columns, as in {}#{}!1",
                     file_.string(), fmt::join(all, ", "), file_.filename().string(),
                     all.empty() ? "" : all[0]);
  }

  // As opposed to an empty sheet, or one of notes.
  bool is_a_table(const std::string& part) {
    sheet_ = part;
    int64_t wide_rows = 0;
    scan([&](CellRow& row) { wide_rows += filled_cells(row) > 1 ? 1 : 0; });
    return wide_rows > 1;
  }

  void add_cell(CellRow& row, size_t column, XmlEvents::Attributes& cell, std::string text,
                bool has_formula) const {
    const std::string& type = cell["t"];
    if (text.empty() && (!has_formula || type == "str")) return;
    const auto distrust = [&](std::string_view what) {
      row.faults[column] = fmt::format(
          "cell {} holds {}; format the column as text, and type it again", cell["r"], what);
    };
    if (text.empty()) {
      distrust("a formula that was never worked out");
    } else if (type == "s") {
      const std::optional<size_t> index = parse_number<size_t>(text);
      if (!index || *index >= strings_.size())
        throw InputError("{} is damaged: cell {} names no string", file_.string(), cell["r"]);
      text = strings_[*index];
    } else if (type == "b") {
      text = text == "0" ? "FALSE" : "TRUE";
    } else if (type == "e") {
      distrust("the error " + text);
    } else if (type != "str" && type != "inlineStr") {
      const size_t style = parse_number<size_t>(cell["s"]).value_or(0);
      if (type == "d" || (style < hides_number_.size() && hides_number_[style]))
        distrust("a date, a time or a percentage, which is not stored as it was typed");
      if (const auto number = parse_number<double>(text)) text = fmt::format("{:.15g}", *number);
    }
    row.cells.resize(std::max(row.cells.size(), column + 1));
    row.cells[column] = std::move(text);
  }

  Path file_;
  ZipReader zip_;
  std::map<std::string, std::string> parts_;  // By the id of their relationship, and by its type.
  std::vector<std::string> strings_;
  std::vector<bool> hides_number_;  // By style.
  std::string sheet_;
};

}  // namespace

std::unique_ptr<RowSource> workbook_rows(const Path& file,
                                         const std::optional<std::string>& sheet) {
  return std::make_unique<WorkbookRows>(file, sheet);
}

}  // namespace xtrain
