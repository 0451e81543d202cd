#include "xtrain/config/resolve.h"

namespace xtrain {

void resolve(Node& root, const Registry& registry, const Overrides& overrides,
             Diagnostics& diagnostics) {
  remove_sugar(root, diagnostics);
  fill_defaults(root, registry);
  for (const std::string& setting : overrides.settings) {
    apply_setting(root, setting, registry, diagnostics);
  }
  expand_placeholders(root, overrides, diagnostics);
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
