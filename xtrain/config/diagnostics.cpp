#include "xtrain/config/diagnostics.h"

#include <algorithm>
#include <tuple>

#include "xtrain/base/log.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr size_t kMostProblemsShown = 100;
constexpr size_t kLongestLineShown = 240;

size_t count_characters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string_view line_at(const Mark& mark) {
  const std::vector<std::string_view> lines = split(mark.source->text, '\n');
  const size_t index = mark.line - 1;
  return index < lines.size() ? lines[index] : "";
}

// The line, and under it a caret that runs to the end of the word.
std::string quote_place(const Mark& mark, const std::string& hint) {
  const std::string_view line = mark.source ? line_at(mark) : "";
  if (line.empty() || line.size() > kLongestLineShown) {
    return hint.empty() ? "" : "  " + hint + "\n";
  }
  const size_t begin = std::min<size_t>(std::max(mark.column, 1) - 1, line.size());
  const size_t end = std::min(line.find_first_of(" :,]}", begin + 1), line.size());
  const size_t width = std::max<size_t>(1, count_characters(line.substr(begin, end - begin)));
  return fmt::format("{:4} | {}\n     | {}^{}{}{}\n", mark.line, replace_all(line, "\t", " "),
                     std::string(count_characters(line.substr(0, begin)), ' '),
                     std::string(width - 1, '~'), hint.empty() ? "" : " ", hint);
}

}  // namespace

void Diagnostics::error(const Mark& mark, std::string message, std::string hint) {
  add({mark, true, std::move(message), std::move(hint)});
}

void Diagnostics::warn(const Mark& mark, std::string message, std::string hint) {
  add({mark, false, std::move(message), std::move(hint)});
}

void Diagnostics::add(Problem problem) {
  // Report a problem once for each place, although YAML aliases repeat their anchor's mistakes.
  const bool repeated = std::ranges::any_of(problems_, [&](const Problem& other) {
    return other.mark.source == problem.mark.source && other.mark.line == problem.mark.line &&
           other.mark.column == problem.mark.column && other.message == problem.message;
  });
  if (problem.is_error) ++error_count_;
  if (repeated || (problems_.size() >= kMostProblemsShown && error_count_ != 1)) return;
  problems_.push_back(std::move(problem));
}

void Diagnostics::recommend_describing(const std::string& tag) {
  if (tag_to_describe_.empty()) tag_to_describe_ = tag;
}

std::string Diagnostics::report() const {
  std::vector<Problem> sorted = problems_;
  std::ranges::stable_sort(sorted, {}, [](const Problem& problem) {
    const Mark& mark = problem.mark;
    return std::tuple(mark.source ? std::string_view(mark.source->name) : "", mark.line,
                      mark.column);
  });
  std::string text;
  for (const auto& [mark, is_error, message, hint] : sorted) {
    if (mark.source) text += fmt::format("{}:{}:{}: ", mark.source->name, mark.line, mark.column);
    text += fmt::format("{}: {}\n", is_error ? "error" : "warning", message);
    text += quote_place(mark, hint);
  }
  if (error_count_ == 0) return std::string(trim(text));
  text += count_of(std::ranges::count_if(sorted, &Problem::is_error), "error");
  text += sorted.size() >= kMostProblemsShown ? " shown." : ".";
  if (!tag_to_describe_.empty()) {
    text += " To list the arguments: xtrain describe " + tag_to_describe_;
  }
  return text;
}

void Diagnostics::settle() {
  if (error_count_ > 0) throw ConfigError("{}", report());
  if (!problems_.empty()) log::info("{}", report());
  problems_.clear();
}

}  // namespace xtrain
