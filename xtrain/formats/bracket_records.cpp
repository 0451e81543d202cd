#include "xtrain/base/strings.h"
#include "xtrain/formats/brackets.h"

namespace xtrain {
namespace {

// What the Penn, Chinese, NEGRA and other treebanks have between their trees.
bool lies_between_trees(std::string_view line) {
  line = trim(line);
  return is_blank(line) || line.starts_with('#') || line.starts_with("%%") ||
         line.starts_with(";;") || line.starts_with("*x*") ||
         (line.starts_with('<') && line.ends_with('>'));
}

std::string_view indentation_of(std::string_view line) {
  return line.substr(0, line.find_first_not_of(" \t"));
}

// Counts brackets from `from`, and gives the place after the one that ends the tree, or npos.
size_t find_tree_end(std::string_view text, size_t from, size_t& open_brackets) {
  for (size_t i = from; i < text.size(); ++i) {
    if (text[i] == '(') ++open_brackets;
    if (text[i] == ')' && --open_brackets == 0) return i + 1;
  }
  return std::string_view::npos;
}

// Reads on from the line that `record` holds, to the one on which its tree ends. Gives that place.
size_t complete_tree(LineSource& source, Record& record) {
  const std::string indentation(indentation_of(record.text));
  size_t open_brackets = 0;
  size_t end = find_tree_end(record.text, 0, open_brackets);
  const auto unclosed = [&](std::string_view where) {
    return InputError("{}:{}: this tree lacks {} {}", source.name().string(), record.line,
                      count_of(open_brackets, "closing bracket"), where);
  };
  for (std::string line; end == std::string::npos;) {
    if (!source.next(line)) throw unclosed("at the end of the file");
    if (trim(line).starts_with('(') && indentation.starts_with(indentation_of(line))) {
      throw unclosed(
          fmt::format("where the next begins, on line {}; if that line continues this "
                      "tree, indent it",
                      source.line_number()));
    }
    if (record.text.size() > kMaxLineBytes)
      throw unclosed(fmt::format("at the limit of {} MB", kMaxLineBytes >> 20));
    const size_t from = record.text.size();
    end = find_tree_end(record.text.append("\n").append(line), from, open_brackets);
  }
  return end;
}

}  // namespace

bool read_tree(LineSource& source, Record& record) {
  do {
    if (!read_line(source, record)) return false;
  } while (lies_between_trees(record.text));
  if (trim(record.text).starts_with('(')) {
    const size_t end = complete_tree(source, record);
    const std::string_view rest = trim(std::string_view(record.text).substr(end));
    const bool has_another = rest.starts_with('(');
    if (has_another) source.put_back(std::string(rest));
    if (has_another || lies_between_trees(rest)) {
      record.text.resize(end);
      return true;
    }
  } else if (trim(record.text).starts_with(')')) {
    throw InputError("{}:{}: this ')' closes nothing", source.name().string(), record.line);
  }
  // There is text outside the brackets, for which the parser has the message.
  at_record(source.name(), record.line, [&] { parse_tree(record.text); });
  return true;
}

}  // namespace xtrain
