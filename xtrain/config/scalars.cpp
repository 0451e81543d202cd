// The part of Loader that reads plain values.

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "xtrain/base/strings.h"
#include "xtrain/config/loader.h"

namespace xtrain {
namespace {

bool is_plain_scalar(const Node& node) { return node.is_scalar() && node.tag.empty(); }

// YAML allows "+1" and "1_000". Quotes do no harm, since a placeholder needs them.
std::string digits_of(const Node& node) {
  if (!is_plain_scalar(node)) return "";
  return replace_all(std::string_view(node.text).substr(node.text.starts_with('+') ? 1 : 0), "_",
                     "");
}

}  // namespace

bool Loader::read_boolean(const Node& node) {
  std::string word = is_plain_scalar(node) ? node.text : "";
  for (char& letter : word) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word != "false" && word != "no" && word != "off") mismatch(node, "true or false");
  return false;
}

int64_t Loader::read_integer(const Node& node, int64_t largest) {
  std::optional<int64_t> value = parse_number<int64_t>(digits_of(node));
  if (const auto number = parse_number<double>(digits_of(node)); !value && number) {
    if (*number == std::floor(*number) && std::abs(*number) < 0x1p53) {
      value = static_cast<int64_t>(*number);  // Accepts 1e5.
    }
  }
  if (!value) {
    mismatch(node, "a whole number");
  } else if (*value > largest || *value < -largest) {
    mismatch(node, fmt::format("within ±{}", largest));
  } else {
    check_bounds(node, static_cast<double>(*value));
    return *value;
  }
  return 0;
}

double Loader::read_number(const Node& node) {
  const std::optional<double> value = parse_number<double>(digits_of(node));
  if (!value || !std::isfinite(*value)) {
    mismatch(node, "a number");
    return 0;
  }
  check_bounds(node, *value);
  return *value;
}

void Loader::check_bounds(const Node& node, double value) {
  const auto complain = [&](std::string_view relation, double bound) {
    diagnostics_.error(node.mark,
                       fmt::format("{} must be {} {}, got {}", path_, relation, bound, node.text));
  };
  if (arg_ == nullptr) return;
  const ArgRules& rules = arg_->rules;
  if (rules.at_least && value < *rules.at_least) complain("at least", *rules.at_least);
  if (rules.above && value <= *rules.above) complain("above", *rules.above);
  if (rules.at_most && value > *rules.at_most) complain("at most", *rules.at_most);
  if (rules.below && value >= *rules.below) complain("below", *rules.below);
}

std::string Loader::read_text(const Node& node) {
  if (is_plain_scalar(node)) return node.text;
  const bool bare_placeholder =
      node.is_map() && node.children.size() == 1 && node.children[0].is_null();
  mismatch(node, "text", bare_placeholder ? "a {PLACEHOLDER} needs quotes around it" : "");
  return "";
}

Path Loader::read_file_name(const Node& node, bool is_input) {
  if (node.is_null() && arg_ != nullptr && arg_->type.nullable && !arg_->type.is_list) return {};
  Path path = read_text(node);
  if (is_plain_scalar(node) && path.empty()) mismatch(node, "a file name");
  if (!path.empty()) {
    (is_input ? files_.inputs : files_.outputs).push_back({path, node.mark, path_});
  }
  return path;
}

Path Loader::read_input_folder(const Node& node) {
  Path path = read_file_name(node, true);
  if (!path.empty()) files_.inputs.back().is_folder = true;
  return path;
}

std::map<std::string, std::string> Loader::read_mapping(const Node& node) {
  std::map<std::string, std::string> entries;
  if (node.is_null()) return entries;
  if (!node.is_map() || !node.tag.empty()) {
    mismatch(node, "a mapping");
    return entries;
  }
  const std::string map_path = path_;
  for (const Node& value : node.children) {
    path_ = join_path(map_path, value.key);
    entries[value.key] = read_text(value);
  }
  path_ = map_path;
  return entries;
}

}  // namespace xtrain
