#include <map>

#include "xtrain/base/strings.h"
#include "xtrain/config/resolve.h"

namespace xtrain {

void give_refs_paths(Node& root, const Registry& registry, Diagnostics& diagnostics) {
  std::map<std::string, std::string> paths;
  std::vector<std::string> ids;
  root.walk("", [&](const Node& node, const std::string& path) {
    const Node* id = node.is_map() && !node.tag.empty() ? node.find("_xnmt_id") : nullptr;
    if (id == nullptr) return;
    ids.push_back(id->text);
    // Two loads of one model bring its ids twice, through no fault of the user's.
    if (!paths.emplace(id->text, path).second && node.find(kOriginKey) == nullptr) {
      diagnostics.error(id->mark, fmt::format("the _xnmt_id '{}' is used twice: by {} and by {}",
                                              id->text, paths.at(id->text), path));
    }
  });
  root.walk("", [&](Node& node, const std::string& /*path*/) {
    if (!node.is_ref()) return;
    if (Node* name = node.find("name")) {
      if (!paths.contains(name->text)) {
        diagnostics.error(name->mark, fmt::format("no component has the _xnmt_id '{}'", name->text),
                          suggest(name->text, ids));
        diagnostics.settle();
      }
      name->key = "path";
      name->text = paths.at(name->text);
    }
    Node& path = *node.find("path");
    path.text = update_path(root, path.text, registry);
  });
}

}  // namespace xtrain
