#include "xtrain/metrics/external.h"

#include <fcntl.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "xtrain/base/error.h"
#include "xtrain/base/outside_failure.h"
#include "xtrain/base/process.h"
#include "xtrain/base/strings.h"
#include "xtrain/metrics/corpus.h"

namespace xtrain {
namespace {

constexpr size_t kQuotedOutputLines = 10;

// One list of lines for each file. A sentence that has fewer references than others repeats its
// first.
std::vector<std::vector<std::string>> reference_columns(
    std::span<const std::vector<std::string>> references) {
  size_t count = 1;
  for (const auto& lines : references) count = std::max(count, lines.size());
  std::vector<std::vector<std::string>> columns(count);
  for (const auto& lines : references) {
    for (size_t i = 0; i < count; ++i) columns[i].push_back(lines[i < lines.size() ? i : 0]);
  }
  return columns;
}

// Digits within a name, as in "wmt22", are no number. "nan" is one, so that it is not passed over
// in favour of something earlier on the line.
std::optional<double> last_number(std::string_view line) {
  const auto in_word = [&](size_t at) {
    return at < line.size() &&
           (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || line[at] == '_');
  };
  std::optional<double> last;
  for (size_t at = 0; at < line.size(); ++at) {
    if (at > 0 && in_word(at - 1)) continue;
    double number = 0;
    const auto [stop, error] = std::from_chars(line.data() + at, line.data() + line.size(), number);
    const size_t end = stop - line.data();
    if (error != std::errc()) continue;
    if (!in_word(end)) last = number;
    at = end - 1;
  }
  return last;
}

std::string quote_output(std::span<const std::string_view> lines) {
  if (lines.back().empty()) return "Its standard output is empty";
  std::string quoted = "Its standard output ends:";
  for (const std::string_view line : lines.last(std::min(lines.size(), kQuotedOutputLines))) {
    quoted += fmt::format("\n  {:.300}", line);
  }
  return quoted;
}

}  // namespace

void ExternalEvaluator::Args::check(Problems& problems) const {
  if (trim(command).empty()) problems.error("command", "command must not be empty");
  if (trim(name).empty()) problems.error("name", "name must not be empty");
}

Score ExternalEvaluator::evaluate(std::span<const std::string> hypotheses,
                                  std::span<const std::vector<std::string>> references) const {
  if (args_.command.find("XTRAIN_SRC") != std::string::npos) {
    throw InputError("the command '{}' reads XTRAIN_SRC, but no source lines were given",
                     args_.command);
  }
  return run(std::nullopt, hypotheses, references);
}

Score ExternalEvaluator::evaluate_with_sources(
    std::span<const std::string> sources, std::span<const std::string> hypotheses,
    std::span<const std::vector<std::string>> references) const {
  if (sources.size() != hypotheses.size()) {
    throw Error("the output has {} lines but the source has {}; they must match line for line",
                hypotheses.size(), sources.size());
  }
  return run(sources, hypotheses, references);
}

Measurement ExternalEvaluator::measure(
    std::span<const std::string> /*sources*/, std::span<const std::string> /*hypotheses*/,
    std::span<const std::vector<std::string>> /*references*/) const {
  throw InputError(
      "'{}' cannot compare systems: an !ExternalEvaluator would have to run its command twice for "
      "every resample. Score each system by itself",
      args_.name);
}

Score ExternalEvaluator::run(std::optional<std::span<const std::string>> sources,
                             std::span<const std::string> hypotheses,
                             std::span<const std::vector<std::string>> references) const {
  check_references(hypotheses, references);
  const TemporaryFolder folder;
  BackgroundCommand::Variables variables;
  const auto offer = [&](const std::string& role, std::span<const std::string> lines) {
    const File file = File::open_for_writing(folder.path() / (role + ".txt"), O_TRUNC);
    file.write(join_lines(lines));
    variables["XTRAIN_" + role] = file.name();
  };
  if (sources) offer("SRC", *sources);
  offer("HYP", hypotheses);
  const auto columns = reference_columns(references);
  for (size_t i = 0; i < columns.size(); ++i) {
    offer(i == 0 ? "REF" : fmt::format("REF{}", i + 1), columns[i]);
  }

  const File output = File::open_for_writing(folder.path() / "output.txt", O_TRUNC);
  const int status = BackgroundCommand(args_.command, variables, &output).wait();
  const std::string printed = read_file(output.name());
  const std::vector<std::string_view> lines = split(trim(printed), '\n');
  if (status != 0) {
    throw OutsideFailure("the command '{}' ended with status {}. {}", args_.command, status,
                         quote_output(lines));
  }
  const std::optional<double> value = last_number(lines.back());
  if (!value || !std::isfinite(*value)) {
    throw OutsideFailure("the command '{}' gave no finite number on its last line. {}",
                         args_.command, quote_output(lines));
  }
  return {.metric = args_.name,
          .value = *value,
          .higher_is_better = args_.higher_is_better,
          .text = fmt::format("{}: {:g}", args_.name, *value)};
}

}  // namespace xtrain
