#include "xtrain/metrics/spacing.h"

#include <fmt/format.h>

namespace xtrain {

std::string isolate_each(std::string_view text, const Regex& wanted) {
  return wanted.replace_all(text, " $0 ");
}

std::string isolate_ascii_symbols(std::string_view text) {
  static const Regex symbol(R"([!"#$%&()*+/:;<=>?@[\\\]^_`{|}~])");
  return isolate_each(text, symbol);
}

MarksOutsideNumbers::MarksOutsideNumbers(std::string_view mark, std::string_view not_digit)
    : after_other_(fmt::format("({})({})", not_digit, mark)),
      before_other_(fmt::format("({})({})", mark, not_digit)) {}

std::string MarksOutsideNumbers::isolate(std::string_view text) const {
  return before_other_.replace_all(after_other_.replace_all(text, "$1 $2 "), " $1 $2");
}

std::string isolate_number_marks(std::string_view text) {
  static const MarksOutsideNumbers stops_and_commas("[.,]", "[^0-9]");
  static const Regex hyphen_after_digit("([0-9])-");
  return hyphen_after_digit.replace_all(stops_and_commas.isolate(text), "$1 - ");
}

}  // namespace xtrain
