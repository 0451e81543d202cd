#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "xtrain/base/strings.h"
#include "xtrain/config/arguments.h"
#include "xtrain/config/yaml.h"
#include "xtrain/reports/page.h"
#include "xtrain/reports/run_page/labels.h"
#include "xtrain/reports/run_page/sections.h"

namespace xtrain {
namespace {

constexpr size_t kMostDifferences = 60;
constexpr size_t kMostConfigLines = 2000;

// One config path, and its value in each run that has it. A component's value is its tag.
struct Setting {
  std::string path;
  std::string owner;  // The path of the nearest component above.
  std::map<size_t, std::string> values{};
};

class Settings {
 public:
  Settings(const RunSet& set, const Registry& registry) : sweep_(set), registry_(registry) {
    for (size_t run = 0; run < set.runs.size(); ++run) add(run, set.runs[run].config, "", "");
  }

  // In the order of the configs.
  std::vector<Setting> differences() const {
    std::vector<Setting> found;
    for (const Setting& setting : all_) {
      if ((varies(setting) || is_lacking(setting)) && !is_own_place(setting))
        found.push_back(setting);
    }
    return found;
  }

 private:
  void add(size_t run, const Node& node, const std::string& path, const std::string& owner) {
    const bool flat = node.is_list() && std::ranges::all_of(node.children, &Node::is_scalar);
    const bool whole = node.is_scalar() || node.is_null() || node.is_ref() || flat;
    if (whole || !node.tag.empty()) {
      const auto [entry, is_new] = index_.try_emplace(path, all_.size());
      if (is_new) all_.push_back({path, owner});
      all_[entry->second].values[run] = node.is_scalar() ? node.text
                                        : whole          ? write_flow_yaml(node)
                                                         : "!" + node.tag;
    }
    if (whole) return;
    const std::vector<std::string> names = node.child_names();
    for (size_t i = 0; i < names.size(); ++i) {
      add(run, node.children[i], join_path(path, names[i]), node.tag.empty() ? owner : path);
    }
  }

  // Any two runs have their own names and output files, so those say nothing.
  bool is_own_place(const Setting& setting) const {
    const Node& config = sweep_.runs[setting.values.begin()->first].config;
    const ArgInfo* arg = argument_at(config, setting.path, registry_).arg;
    return setting.path == "name" || (arg != nullptr && arg->type.is_output);
  }

  bool varies(const Setting& setting) const {
    std::set<std::string> values, nameless;
    for (const auto& [run, value] : setting.values) {
      const std::string& name = sweep_.runs[run].name;
      // A run may be named after its setting, as "relu" or "2" is.
      const bool keep = name.empty() || value == name || parse_number<double>(value);
      values.insert(value);
      nameless.insert(keep ? value : replace_all(value, name, "{EXP}"));
    }
    return values.size() > 1 && nameless.size() > 1;
  }

  // That another component has other arguments is no news, so only the same one can lack any.
  bool is_lacking(const Setting& setting) const {
    std::set<std::string> with, without;
    for (const auto& [run, tag] : all_[index_.at(setting.owner)].values) {
      (setting.values.contains(run) ? with : without).insert(tag);
    }
    return std::ranges::find_first_of(with, without) != with.end();
  }

  const RunSet& sweep_;
  const Registry& registry_;
  std::vector<Setting> all_;
  std::map<std::string, size_t> index_;
};

}  // namespace

PageData differences_section(const RunSet& set, const Registry& registry) {
  if (set.runs.size() == 1) return nullptr;
  const std::vector<Setting> differences = Settings(set, registry).differences();
  PageData runs = PageData::array(), settings = PageData::array();
  for (size_t run = 0; run < set.runs.size(); ++run) {
    runs.push_back({{"badge", run_badge(run, set.runs[run].label)}});
  }
  // The values are listed both by setting and by run, since either may be the table's rows.
  for (const Setting& setting : differences | std::views::take(kMostDifferences)) {
    std::vector<std::string> values(set.runs.size(), "–");
    for (const auto& [run, value] : setting.values) values[run] = shortened(value, 120);
    for (size_t run = 0; run < values.size(); ++run) runs[run]["values"].push_back(values[run]);
    settings.push_back({{"path", shortened(setting.path, 200)}, {"values", values}});
  }
  return {
      {"runs", std::move(runs)}, {"settings", std::move(settings)}, {"count", differences.size()}};
}

PageData configs_section(const RunSet& set) {
  PageData configs = PageData::array();
  for (size_t i = 0; i < std::min(set.runs.size(), kFeaturedRuns); ++i) {
    const StoredRun& run = set.runs[i];
    configs.push_back({{"badge", run_badge(i, run.label)},
                       {"model_file", run.model_file.string()},
                       {"lines", first_lines(write_yaml(run.config), kMostConfigLines)}});
  }
  return configs;
}

}  // namespace xtrain
