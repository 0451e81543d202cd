#include "xtrain/config/resolve.h"

namespace xtrain {

void resolve(Node& root, const Registry& registry, const Overrides& overrides,
             Diagnostics& diagnostics) {
  Node draws = draw_random_params(root, overrides, diagnostics);
  remove_sugar(root, diagnostics);
  const auto complete = [&] {
    load_serialized(root, registry, overrides, diagnostics);
    update_spellings(root, registry, diagnostics);
    fill_defaults(root, registry);
    give_refs_paths(root, registry, diagnostics);
  };
  complete();
  if (Node* report = root.find("random_search_report");
      report != nullptr && !draws.children.empty()) {
    report->become(std::move(draws));
  }
  for (const std::string& setting : overrides.settings) {
    apply_setting(root, setting, registry, diagnostics, overrides.is_saved);
    complete();
  }
  for (Assignment own : overrides.assignments) {
    remove_sugar(own.value, diagnostics);
    set_at_path(root, "", own.path, std::move(own.value), own.path_mark, registry, diagnostics);
    complete();
  }
  apply_presets(root, overrides.presets);
  expand_placeholders(root, registry, overrides, diagnostics);
  fill_defaults(root, registry);  // A placeholder may have stood for short names.
  share_widths(root, registry, diagnostics);
  link_refs(root, diagnostics);
}

std::shared_ptr<const Blueprint> load_component(Node root, std::string_view interface,
                                                const Registry& registry) {
  Diagnostics diagnostics;
  resolve(root, registry, {}, diagnostics);
  std::shared_ptr<const Blueprint> blueprint =
      Loader(root, registry, diagnostics).load("", interface);
  diagnostics.settle();
  return blueprint;
}

}  // namespace xtrain
