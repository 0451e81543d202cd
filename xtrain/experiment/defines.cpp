#include "xtrain/experiment/defines.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

bool is_from_command_line(const Node& value) {
  return value.mark.source && value.mark.source->kind == Source::Kind::command_line;
}

// Whether the placeholder `name` is given with -D or built from one that is, as "{TRAIN}.dev" is.
// {DATA} does not count, since it says only where the file's own corpus lies.
bool follows_command_line(const Node& config, const Node& placeholders, const std::string& name) {
  const Node* templates = config.find("_templates");
  const Node* written =
      templates != nullptr ? templates->find("exp_global.placeholders." + name) : nullptr;
  return std::ranges::any_of(placeholders.children, [&](const Node& given) {
    if (!is_from_command_line(given)) return false;
    return given.key == name ||
           (written != nullptr && given.key != "DATA" &&
            written->find("0")->text.find("{" + given.key + "}") != std::string::npos);
  });
}

}  // namespace

Placeholders parse_defines(std::span<const std::string> defines) {
  Placeholders values;
  for (const std::string& define : defines) {
    const size_t equals = define.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError("-D takes KEY=VALUE, got '{}'", define);
    }
    values[define.substr(0, equals)] = define.substr(equals + 1);
  }
  return values;
}

void expect_all_used(const Placeholders& defines, const std::set<std::string>& used,
                     Diagnostics& diagnostics) {
  const std::vector<std::string> names(used.begin(), used.end());
  for (const auto& [name, value] : defines) {
    if (used.contains(name)) continue;
    const std::string suggestion = suggest(name, names);
    diagnostics.error({}, fmt::format("-D {0} has no effect: nothing uses {{{0}}}", name),
                      !suggestion.empty() || names.empty()
                          ? suggestion
                          : fmt::format("there are {}", fmt::join(names, ", ")));
  }
}

void expect_own_held_out_sets(const Node& config, const std::set<std::string>& used,
                              Diagnostics& diagnostics) {
  const Node* placeholders = config.find_path("exp_global.placeholders");
  const Node* train = placeholders != nullptr ? placeholders->find("TRAIN") : nullptr;
  if (train == nullptr || !is_from_command_line(*train) || !used.contains("TRAIN")) return;
  for (const std::string name : {"DEV", "TEST"}) {
    const Node* own = placeholders->find(name);
    if (own == nullptr || !used.contains(name) ||
        follows_command_line(config, *placeholders, name)) {
      continue;
    }
    diagnostics.error(own->mark,
                      fmt::format("TRAIN is your file, but {} is still the default, {}, so its "
                                  "scores would be of other data",
                                  name, own->text),
                      fmt::format("add -D {}=...", name));
  }
}

}  // namespace xtrain
