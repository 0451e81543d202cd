#include "xtrain/base/ranks.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "xtrain/base/error.h"
#include "xtrain/base/files.h"

namespace xtrain {
namespace {

constexpr std::array kLauncherVariables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};

std::unique_ptr<Ranks> load_mpi_ranks() {
  Dl_info this_library{};
  dladdr(&kLauncherVariables, &this_library);
  const Path module = Path(this_library.dli_fname).replace_filename(XTRAIN_MPI_MODULE);
  // Global, because MPI loads modules of its own that look for its symbols.
  void* handle = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* maker = handle != nullptr ? dlsym(handle, "xtrain_new_mpi_ranks") : nullptr;
  if (maker == nullptr) throw Error("cannot load MPI: {}", dlerror());
  return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(maker)());
}

}  // namespace

std::unique_ptr<Ranks> join_ranks() {
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  if (std::ranges::none_of(kLauncherVariables, is_set)) return nullptr;
  std::unique_ptr<Ranks> ranks = load_mpi_ranks();
  // An xtrain that one of the run's shell commands starts is no rank.
  for (const char* name : kLauncherVariables) unsetenv(name);
  return ranks->count() > 1 ? std::move(ranks) : nullptr;
}

}  // namespace xtrain
