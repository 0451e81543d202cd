#pragma once

#include <string>
#include <vector>
#include "xtrain/config/component.h"
#include "xtrain/config/resolve.h"

namespace xtrain {

// The values that a sweep tries, by config path. They stay YAML until they are set.
struct Axes {
  Node node = Node::map();
};

template <>
struct Codec<Axes> {
  static ValueType type() { return {.kind = ValueType::Kind::mapping, .nullable = true}; }
  static Axes read(const Node& node, Loader& loader) {
    if (!node.is_null() && (!node.is_map() || !node.tag.empty()))
      loader.mismatch(node, "a mapping from paths to values");
    return {node.is_map() ? node : Node::map()};
  }
  static Node write(const Axes& axes) { return axes.node.children.empty() ? Node{} : axes.node; }
};

struct Sweep final : Component {
  static constexpr std::string_view kind = "sweep";

  struct Args {
    Axes grid{};
    Axes random{};
    std::optional<int> samples{};
    std::vector<int64_t> seeds{};
    std::optional<int> folds{};
    std::vector<int64_t> rungs{};
    std::string rung_limit = "train.run_for_epochs";
    double keep = 0.5;

    size_t runs_per_setting() const {
      return std::max<size_t>(1, seeds.size()) * folds.value_or(1);
    }
    void check(Problems& problems) const;
  };
  static constexpr auto spec = component<Sweep>(
      "Sweep", "Makes many runs of an experiment, and compares them by their dev scores.",
      arg("grid", &Args::grid, "For each config path, a list of values. Every combination is run."),
      arg("random", &Args::random,
          "For each config path, a list to draw from, `{uniform: [low, high]}` or `{log_uniform: "
          "[low, high]}`. "
          "Whole bounds give whole numbers."),
      arg("samples", &Args::samples, "How many draws of `random`, for each point of the grid.")
          .at_least(1),
      arg("seeds", &Args::seeds, "Each setting is run with each of these."),
      arg("folds", &Args::folds,
          "Cross-validation: each setting is run with each of so many parts of the "
          "`!PrepareCorpus` "
          "as its test set.")
          .at_least(2),
      arg("rungs", &Args::rungs,
          "Successive halving: all settings train to the first of these limits, the best go on to "
          "the next, and so on.")
          .at_least(1),
      arg("rung_limit", &Args::rung_limit, "The path of the limit that `rungs` sets."),
      arg("keep", &Args::keep, "The share of the settings that go on from a rung, rounded up.")
          .above(0)
          .at_most(1));

  explicit Sweep(Args args) : settings(std::move(args)) {}

  Args settings;
};

// One run of a sweep.
struct SweepPoint {
  std::string sweep;  // The experiment's name.
  std::string name;
  std::string setting;  // The same for runs that differ only in their seed and fold.
  std::vector<std::pair<std::string, std::string>> values;  // By path, as YAML.
  std::optional<int64_t> seed;
  std::shared_ptr<const Sweep::Args> rules;
  std::vector<Assignment> assignments;  // `values`, as they stand in the file.
  std::optional<int> fold{};
};

// Lists the runs of a sweep. A run's name depends only on its own values, and a random draw only on
// the sweep's name, the path and the sample's number. So extending a sweep changes no existing run.
std::vector<SweepPoint> points_of(const Sweep::Args& rules, const std::string& sweep);

}  // namespace xtrain
