#include "xtrain/config/describe.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "xtrain/base/strings.h"
#include "xtrain/config/registry.h"

namespace xtrain {
namespace {

constexpr size_t kTextWidth = 100;

std::map<std::string_view, std::vector<const ComponentType*>> by_interface(
    const Registry& registry) {
  std::map<std::string_view, std::vector<const ComponentType*>> groups;
  for (const auto& [tag, type] : registry.types()) groups[type.interface].push_back(&type);
  return groups;
}

std::string name_of_type(const ArgInfo& arg) {
  using Kind = ValueType::Kind;
  const std::map<Kind, std::string> names{
      {Kind::boolean, "true or false"},
      {Kind::integer, "integer"},
      {Kind::number, "number"},
      {Kind::text, "text"},
      {Kind::file, "path"},
      {Kind::mapping, "mapping"},
      {Kind::choice, fmt::to_string(fmt::join(arg.type.choices, " / "))},
      {Kind::component, std::string(arg.type.interface)}};
  std::string text = (arg.type.is_list ? "list of " : "") + names.at(arg.type.kind);
  const ArgRules& rules = arg.rules;
  for (const auto& [sign, bound] : {std::pair("≥", rules.at_least), std::pair(">", rules.above),
                                    std::pair("≤", rules.at_most), std::pair("<", rules.below)}) {
    if (bound) text += fmt::format(", {} {}", sign, *bound);
  }
  return text;
}

// The default as help shows it. Empty for a required argument that has none.
std::string default_text(const ArgInfo& arg) {
  const std::string path = arg.rules.default_path();
  if (!path.empty()) return "!Ref " + path;
  return arg.rules.required ? "" : write_flow_yaml(arg.default_value);
}

std::string wrap(std::string_view text, size_t indent, size_t first_column) {
  std::string wrapped;
  size_t column = first_column;
  for (const std::string_view word : split(text, ' ')) {
    if (!wrapped.empty()) {
      const bool fits = column + 1 + word.size() <= kTextWidth;
      wrapped += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    wrapped += word;
    column += word.size();
  }
  return wrapped;
}

std::string capitalised(std::string_view text) {
  return static_cast<char>(std::toupper(text.front())) + std::string(text.substr(1));
}

// Whole sentences on what the table of arguments does not show.
std::vector<std::string> remarks_on(const ComponentType& type) {
  std::vector<std::string> remarks;
  if (!type.second_interface.empty()) {
    remarks.push_back(fmt::format("Also serves as: {}.", type.second_interface));
  }
  for (const auto& paths : type.shared_widths) {
    remarks.push_back(fmt::format("Shared: `{}`.", fmt::join(paths, "` = `")));
  }
  for (const auto& [old_name, path] : type.renamed) {
    remarks.push_back(fmt::format("`{}` is an older spelling of `{}`.", old_name, path));
  }
  for (const Retired& retired : type.retired) {
    remarks.push_back(
        fmt::format("`{}` is accepted, to no effect: {}.", retired.name, retired.reason));
  }
  return remarks;
}

std::string reference_entry(const ComponentType& type) {
  std::string text = fmt::format("\n### !{}\n\n{}\n", type.tag, wrap(type.help, 0, 0));
  if (!type.args.empty()) text += "\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n";
  for (const ArgInfo& arg : type.args) {
    const std::string value = default_text(arg);
    text += fmt::format("| `{}` | {} | {} | {} |\n", arg.rules.name, name_of_type(arg),
                        value.empty() ? "required" : "`" + value + "`",
                        replace_all(arg.rules.help, "|", "\\|"));
  }
  const std::vector<std::string> remarks = remarks_on(type);
  return remarks.empty() ? text : text + fmt::format("\n- {}\n", fmt::join(remarks, "\n- "));
}

}  // namespace

std::string describe_all(const Registry& registry) {
  size_t width = 0;
  for (const std::string& tag : registry.tags()) width = std::max(width, tag.size());
  std::string text;
  for (const auto& [interface, types] : by_interface(registry)) {
    text += capitalised(interface) + "\n";
    for (const ComponentType* type : types) {
      text +=
          fmt::format("  !{:{}}  {}\n", type->tag, width, wrap(type->help, width + 5, width + 5));
    }
  }
  return text + "\nFor a component's arguments: xtrain describe TAG\n";
}

std::string describe_tag(const Registry& registry, std::string_view tag) {
  if (tag.starts_with('!')) tag.remove_prefix(1);
  const ComponentType* type = registry.find(tag);
  if (type == nullptr) {
    const std::string suggestion = suggest(tag, registry.tags());
    throw InputError("unknown tag !{}; {}", tag,
                     suggestion.empty() ? "`xtrain describe` lists them" : suggestion);
  }
  std::string text = fmt::format("!{} ({})\n{}\n\n", tag, type->interface, wrap(type->help, 0, 0));
  for (const ArgInfo& arg : type->args) {
    const std::string value = default_text(arg);
    const std::string head = fmt::format("{}: {} ({})", arg.rules.name, name_of_type(arg),
                                         value.empty() ? "required" : "default " + value);
    text += fmt::format("  {}\n      {}\n", wrap(head, 4, 2), wrap(arg.rules.help, 6, 6));
  }
  for (const std::string& remark : remarks_on(*type)) {
    text += fmt::format("  {}\n", wrap(remark, 4, 2));
  }
  return type->args.empty() ? text + "  It takes no arguments.\n" : text;
}

std::string write_reference(const Registry& registry) {
  std::string text =
      "# Components\n\nGenerated from the declarations by `xtrain describe --markdown > "
      "docs/components.md`.\n\n"
      "| Kind | Tags |\n|---|---|\n";
  std::string entries;
  for (const auto& [interface, types] : by_interface(registry)) {
    entries += fmt::format("\n## {}\n", capitalised(interface));
    if (const std::vector<std::string> names = registry.short_names(interface); !names.empty()) {
      entries += fmt::format("\nShort names: `{}`.\n", fmt::join(names, "`, `"));
    }
    std::vector<std::string> links;
    for (const ComponentType* type : types) {
      std::string anchor = type->tag;
      for (char& letter : anchor) letter = static_cast<char>(std::tolower(letter));
      links.push_back(fmt::format("[{}](#{})", type->tag, anchor));
      entries += reference_entry(*type);
    }
    text += fmt::format("| {} | {} |\n", interface, fmt::join(links, ", "));
  }
  return text + entries;
}

}  // namespace xtrain
