#include "xtrain/formats/record_format.h"

#include <algorithm>

namespace xtrain {

std::string RecordFormat::record_of(const Value& value) const {
  const auto* text = std::get_if<Text>(&value);
  if (text == nullptr) refuse_value(value, "text");
  std::string line = text->text;
  std::ranges::replace_if(line, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  return line;
}

}  // namespace xtrain
