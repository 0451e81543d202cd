#include "xtrain/experiment/plugins.h"

#include <dlfcn.h>

namespace xtrain {

void load_plugin(const Path& library, Registry& registry) {
  // An absolute path, so that no other library of that name is searched for.
  void* handle = dlopen(absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw InputError(
        "cannot load the plugin {}{}", dlerror(),
        exists(library) ? "; it must be built against this xtrain and its LibTorch" : "");
  }
  const auto add_components =
      reinterpret_cast<decltype(&xtrain_plugin_v1)>(dlsym(handle, "xtrain_plugin_v1"));
  if (add_components == nullptr) {
    throw InputError("{} is no plugin: it does not define extern \"C\" xtrain_plugin_v1",
                     library.string());
  }
  add_components(registry);
}

}  // namespace xtrain
