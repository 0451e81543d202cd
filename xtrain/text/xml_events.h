#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace xtrain {

// What to do for the parts of an XML document. Names have no namespace.
struct XmlEvents {
  using Attributes = std::map<std::string, std::string>;

  // An attribute that is missing reads as empty.
  std::function<void(std::string_view name, Attributes& attributes, int64_t line)> open{};
  std::function<void(std::string_view text)> text{};
  std::function<void(std::string_view name)> close{};
};

using ByteSink = std::function<void(std::string_view bytes)>;

// Parses the bytes that `feed` gives to its sink, without holding them all. It reads no other file
// and expands no entity but XML's own. A fault is an InputError with `name` and the line.
void parse_xml(const std::string& name, const std::function<void(const ByteSink&)>& feed,
               const XmlEvents& events);

}  // namespace xtrain
