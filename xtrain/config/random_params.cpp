#include <map>
#include <tuple>

#include "xtrain/base/random.h"
#include "xtrain/config/resolve.h"
#include "xtrain/config/yaml.h"

namespace xtrain {
namespace {

constexpr std::string_view kSeedPath = "exp_global.seed";

// The draws are a function of the seed and the experiment's name, so that a run can be resumed.
Random stream_of_draws(const Node& root, const Overrides& overrides) {
  const Node* written = root.find_path(kSeedPath);
  std::string seed = written != nullptr ? written->text : "1";
  for (const std::string& setting : overrides.settings) {
    if (setting.starts_with(std::string(kSeedPath) + "=")) {
      seed = setting.substr(kSeedPath.size() + 1);
    }
  }
  const auto name = overrides.built_in.find("EXP");
  return Random().fork(seed).fork(name != overrides.built_in.end() ? name->second : "");
}

}  // namespace

Node draw_random_params(Node& root, const Overrides& overrides, Diagnostics& diagnostics) {
  Random random = stream_of_draws(root, overrides);
  // By source position, so that YAML aliases share a draw.
  std::map<std::tuple<const Source*, int, int>, uint64_t> draws;
  Node report = Node::map();
  root.walk("", [&](Node& node, const std::string& path) {
    while (node.tag == "RandomParam") {
      allow_only_keys(node, {"values"}, diagnostics);
      const Node* values = node.is_map() ? node.find("values") : nullptr;
      if (values == nullptr || !values->is_list() || values->children.empty()) {
        return node.become({.text = "!RandomParam needs a list of 'values'", .mark = node.mark});
      }
      const auto [draw, is_new] =
          draws.try_emplace({node.mark.source.get(), node.mark.line, node.mark.column});
      if (is_new) draw->second = random.next();
      node.become(values->children[draw->second % values->children.size()]);
      report.set(path, Node::scalar(node.is_scalar() ? node.text : write_flow_yaml(node)));
    }
  });
  report.move_marks_to(root.mark);
  return report;
}

}  // namespace xtrain
