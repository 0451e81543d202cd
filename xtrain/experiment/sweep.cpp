#include "xtrain/experiment/sweep.h"

#include <algorithm>
#include <cmath>
#include <set>
#include "xtrain/base/checksum.h"
#include "xtrain/base/random.h"
#include "xtrain/base/strings.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

constexpr double kMostRunsOfASweep = 10'000;

struct SweepRange {
  double low;
  double high;
  bool logarithmic;
  bool whole;

  std::string draw(Random random) const {
    const double top = whole ? high + 1 : high;
    const double value = logarithmic ? low * std::pow(top / low, random.uniform())
                                     : std::lerp(low, top, random.uniform());
    return whole ? fmt::format("{:.0f}", std::min(std::floor(value), high))
                 : fmt::format("{:.4g}", value);
  }
};

std::optional<SweepRange> range_of(const Node& node) {
  if (!node.is_map() || node.children.size() != 1) return std::nullopt;
  const Node& bounds = node.children[0];
  const bool logarithmic = bounds.key == "log_uniform";
  if ((!logarithmic && bounds.key != "uniform") || !bounds.is_list() || bounds.children.size() != 2)
    return std::nullopt;
  const auto is_whole = [](const Node& bound) {
    return parse_number<int64_t>(bound.text).has_value();
  };
  const SweepRange range{parse_number<double>(bounds.children[0].text).value_or(NAN),
                         parse_number<double>(bounds.children[1].text).value_or(NAN), logarithmic,
                         std::ranges::all_of(bounds.children, is_whole)};
  const bool sound = range.low < range.high && std::isfinite(range.high - range.low) &&
                     (!logarithmic || range.low > 0);
  return sound ? std::optional(range) : std::nullopt;
}

bool is_list_of_values(const Node& node) {
  return node.is_list() && node.tag.empty() && !node.children.empty();
}

// One part of a run's name, such as "alpha=0.001". A value that is long or unfit for a file name is
// shortened and given a checksum.
std::string part_of_name(std::string_view path, const std::string& value) {
  constexpr size_t kLongest = 20;
  std::string plain = value.substr(0, value.starts_with('!') ? value.find(' ') : value.size());
  std::erase_if(plain, [](unsigned char letter) {
    return std::isalnum(letter) == 0 && letter != '.' && letter != '-' && letter != '_';
  });
  if (plain != value || plain.size() > kLongest)
    plain = plain.substr(0, kLongest) + "." + Checksum().add(value).hex().substr(0, 6);
  return fmt::format("-{}={}", path.substr(path.rfind('.') + 1), plain);
}

void assign_to_point(SweepPoint& point, const Node& axis, const Node& value) {
  point.values.emplace_back(axis.key, write_flow_yaml(value));
  point.assignments.push_back({axis.key, axis.key_mark, value});
}

// Replaces each point by `count` copies, and applies one choice to each.
void multiply_points(std::vector<SweepPoint>& points, size_t count,
                     const std::function<void(SweepPoint&, size_t)>& choose) {
  for (const SweepPoint& point : std::exchange(points, {})) {
    for (size_t i = 0; i < count; ++i) choose(points.emplace_back(point), i);
  }
}

}  // namespace

void Sweep::Args::check(Problems& problems) const {
  double runs = samples.value_or(1) * static_cast<double>(runs_per_setting());
  std::set<std::string> paths;
  if (!seeds.empty()) paths.insert("exp_global.seed");
  if (!rungs.empty()) paths.insert(rung_limit);
  for (const Node& axis : grid.node.children) {
    runs *= static_cast<double>(axis.children.size());
    if (!is_list_of_values(axis))
      problems.error("grid", fmt::format("{} needs a list of values", axis.key));
    if (!paths.insert(axis.key).second)
      problems.error("grid", fmt::format("the sweep sets {} twice", axis.key));
  }
  for (const Node& axis : random.node.children) {
    if (!paths.insert(axis.key).second)
      problems.error("random", fmt::format("the sweep sets {} twice", axis.key));
    if (is_list_of_values(axis) || range_of(axis)) continue;
    problems.error("random", fmt::format("{} needs a list of values, {{uniform: [low, high]}}, or "
                                         "{{log_uniform: [low, high]}} above 0",
                                         axis.key));
  }
  if (random.node.children.empty() == samples.has_value())
    problems.error("samples", "'random' and 'samples' go together");
  if (runs > kMostRunsOfASweep)
    problems.error("grid",
                   fmt::format("{} runs are over the limit of {}", runs, kMostRunsOfASweep));
  if (std::ranges::adjacent_find(rungs, std::greater_equal()) != rungs.end())
    problems.error("rungs", "the rungs must rise");
  if (std::set(seeds.begin(), seeds.end()).size() < seeds.size())
    problems.error("seeds", "a seed is given twice");
  for (const char* name : {"rung_limit", "keep"}) {
    if (rungs.empty() && !problems.defaulted(name))
      problems.warn(name, fmt::format("{} has no effect without rungs", name));
  }
}

std::vector<SweepPoint> points_of(const Sweep::Args& rules, const std::string& sweep) {
  std::vector<SweepPoint> points{
      {.sweep = sweep, .name = sweep, .rules = std::make_shared<Sweep::Args>(rules)}};
  for (const Node& axis : rules.grid.node.children) {
    multiply_points(points, axis.children.size(), [&](SweepPoint& point, size_t i) {
      assign_to_point(point, axis, axis.children[i]);
      point.name += part_of_name(axis.key, point.values.back().second);
    });
  }
  multiply_points(points, rules.samples.value_or(1), [&](SweepPoint& point, size_t i) {
    if (rules.samples) point.name += fmt::format("-sample={}", i + 1);
    for (const Node& axis : rules.random.node.children) {
      Random random = Random().fork(sweep).fork(axis.key).fork(i);
      if (axis.is_list()) {
        assign_to_point(point, axis, axis.children[random.below(axis.children.size())]);
      } else {
        Node drawn = Node::scalar(range_of(axis).value().draw(random));
        drawn.move_marks_to(axis.mark);
        assign_to_point(point, axis, drawn);
      }
    }
    point.setting = point.name;
  });
  multiply_points(points, rules.folds.value_or(1), [&](SweepPoint& point, size_t i) {
    if (!rules.folds) return;
    point.fold = static_cast<int>(i) + 1;
    point.name += fmt::format("-fold={}", i + 1);
  });
  if (rules.seeds.empty()) return points;
  multiply_points(points, rules.seeds.size(), [&](SweepPoint& point, size_t i) {
    point.seed = rules.seeds[i];
    point.name += fmt::format("-seed={}", rules.seeds[i]);
  });
  return points;
}

}  // namespace xtrain
