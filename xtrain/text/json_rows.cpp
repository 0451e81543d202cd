#include <nlohmann/json.hpp>

#include "xtrain/base/strings.h"
#include "xtrain/text/line_reader.h"
#include "xtrain/text/records.h"
#include "xtrain/text/row_source.h"

namespace xtrain {
namespace {

class JsonRows final : public RowSource {
 public:
  explicit JsonRows(Path file) : file_(std::move(file)) {}

  Layout layout() const override { return Layout::keyed; }

  void scan(const Sink& take) override {
    LineReader lines(open_input(file_));
    bool is_first = true;
    for (std::string line; lines.next(line);) {
      if (trim(line).empty()) continue;
      if (std::exchange(is_first, false) && opens_list_of_rows(line))
        return scan_list(read_text(file_), take);
      give(parse(line, lines.line_number()), lines.line_number(), take);
    }
  }

 private:
  using Tree = nlohmann::ordered_json;

  static bool opens_list_of_rows(std::string_view line) {
    if (!trim(line).starts_with('[')) return false;
    const std::string_view rest = trim(trim(line).substr(1));
    return rest.empty() || rest.starts_with('{') || rest.starts_with('[');
  }

  static bool is_deeper(const nlohmann::json& value, int levels) {
    return value.is_structured() &&
           (levels == 0 || std::ranges::any_of(value, [&](const nlohmann::json& part) {
              return is_deeper(part, levels - 1);
            }));
  }

  Tree parse(std::string_view text, int64_t first_line) const {
    constexpr int kDeepest = 32;
    try {
      // An ordered object copies its members by recursion as it grows, so the depth is checked
      // first.
      if (is_deeper(nlohmann::json::parse(text), kDeepest)) {
        throw InputError("{}:{}: the JSON is nested deeper than the limit of {}", file_.string(),
                         first_line, kDeepest);
      }
      return Tree::parse(text);
    } catch (const Tree::parse_error& error) {
      const int64_t line = first_line + std::ranges::count(text.substr(0, error.byte - 1), '\n');
      throw InputError("{}:{}: this is not valid JSON; each line must hold one whole object",
                       file_.string(), line);
    } catch (const Tree::out_of_range&) {
      throw InputError("{}:{}: a number is too large", file_.string(), first_line);
    }
  }

  // The items of one list are numbered as if each had a line.
  void scan_list(const std::string& text, const Sink& take) {
    for (int64_t number = 1; const Tree& item : parse(text, 1)) give(item, number++, take);
  }

  // As in {"fr": ["Un chat.", …], "bam": […]}. Lists of tokens have no spaces in them.
  static bool is_of_whole_columns(const Tree& item) {
    const auto is_sentence = [](const Tree& cell) {
      return cell.is_string() && cell.get<std::string>().find(' ') != std::string::npos;
    };
    return item.is_object() && !item.empty() && std::ranges::all_of(item, [&](const Tree& value) {
             return value.is_array() && value.size() > 1 && std::ranges::any_of(value, is_sentence);
           });
  }

  void give(const Tree& item, int64_t line, const Sink& take) {
    CellRow row{line};
    at_record(file_, line, [&] {
      if (!item.is_structured()) throw InputError("expected an object, such as {{\"fr\": \"…\"}}");
      if (line == 1 && is_of_whole_columns(item))
        throw InputError("this object holds whole columns; save one object for each row");
      if (item.is_object()) return add_members(item, "", row);
      for (size_t i = 0; i < item.size(); ++i) put(row, std::to_string(i + 1), text_of(item[i]));
    });
    take(row);
  }

  // {"translation": {"fr": …}} has the column translation.fr.
  void add_members(const Tree& object, const std::string& path, CellRow& row) {
    for (const auto& [key, value] : object.items()) {
      value.is_object() ? add_members(value, path + key + ".", row)
                        : void(put(row, path + key, text_of(value)));
    }
  }

  // A list, as of phones or tokens, is joined by spaces.
  static std::string text_of(const Tree& value) {
    if (value.is_string()) return value;
    if (!value.is_array()) return value.is_null() ? "" : value.dump();
    std::string text;
    for (const Tree& item : value) text += text_of(item) + " ";
    return text;
  }

  Path file_;
};

}  // namespace

std::unique_ptr<RowSource> json_rows(const Path& file) { return std::make_unique<JsonRows>(file); }

}  // namespace xtrain
