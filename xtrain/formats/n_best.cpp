#include "xtrain/formats/n_best.h"

#include <map>

#include "xtrain/base/error.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

std::vector<std::string> first_entries(std::vector<std::string> lines, const Path& file) {
  std::map<size_t, std::string> best;
  for (const std::string& line : lines) {
    if (trim(line).empty()) continue;
    const std::optional<NBestEntry> entry = parse_n_best(line);
    if (!entry) return lines;
    best.try_emplace(entry->index, entry->text);
  }
  if (best.empty()) return lines;
  lines.clear();
  for (auto& [index, text] : best) {
    if (index != lines.size()) {
      throw InputError("the n-best list {} has no entry for index {}", file.string(), lines.size());
    }
    lines.push_back(std::move(text));
  }
  return lines;
}

}  // namespace

std::optional<NBestEntry> parse_n_best(std::string_view line) {
  constexpr std::string_view kSeparator = " |||";
  const size_t separator = line.find(kSeparator);
  const auto index = parse_number<size_t>(line.substr(0, separator));
  if (!index || separator == std::string_view::npos) return std::nullopt;
  line.remove_prefix(separator + kSeparator.size());
  return NBestEntry{*index, std::string(trim(line.substr(0, line.find(" ||| "))))};
}

BestOutputs best_of_each(std::vector<std::string> lines, const Path& file) {
  BestOutputs outputs;
  for (std::string& text : first_entries(std::move(lines), file)) {
    outputs.emplace_back();
    if (text != kNoDecodingAttempted) outputs.back() = std::move(text);
  }
  return outputs;
}

}  // namespace xtrain
