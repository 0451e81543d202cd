#include "xtrain/ranks/ranks.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "xtrain/base/error.h"
#include "xtrain/base/files.h"
#include "xtrain/base/strings.h"

namespace xtrain {
namespace {

constexpr std::array kLauncherVariables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
constexpr std::array kTaskCountVariables{"PMI_SIZE", "SLURM_STEP_NUM_TASKS"};

bool is_in_environment(const char* name) { return std::getenv(name) != nullptr; }

// Without PMIx, Open MPI makes each of srun's tasks rank 0 of 1, and all would start the same run.
void refuse_lone_task() {
  // The task count means nothing inside mpirun, where the tasks are its daemons, or under `srun
  // --pty`, where only one task has the terminal.
  if (is_in_environment("OMPI_COMM_WORLD_SIZE") || is_in_environment("SLURM_PTY_PORT")) return;
  for (const char* name : kTaskCountVariables) {
    const char* tasks = std::getenv(name);
    if (tasks == nullptr || parse_number<int>(tasks).value_or(1) <= 1) continue;
    throw InputError(
        "the launcher started {} tasks ({}), but MPI does not connect them, so each would run the "
        "whole experiment. Use `srun --mpi=pmix` or Open MPI's mpirun. If each task is meant to "
        "run an experiment of its own, unset {}",
        tasks, name, name);
  }
}

std::unique_ptr<Ranks> load_mpi_ranks() {
  Dl_info this_library{};
  dladdr(&kLauncherVariables, &this_library);
  const Path module = Path(this_library.dli_fname).replace_filename(XTRAIN_MPI_MODULE);
  if (!exists(module))
    throw InputError(
        "this xtrain has no MPI, as a wheel has none; for several ranks, use the conda package or "
        "./dev build");
  // RTLD_GLOBAL, because MPI loads modules of its own that look for its symbols.
  void* handle = dlopen(module.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* maker = handle != nullptr ? dlsym(handle, "xtrain_new_mpi_ranks") : nullptr;
  if (maker == nullptr) throw Error("cannot load MPI: {}", dlerror());
  return std::unique_ptr<Ranks>(reinterpret_cast<Ranks* (*)()>(maker)());
}

}  // namespace

std::unique_ptr<Ranks> join_ranks() {
  std::unique_ptr<Ranks> ranks;
  if (std::ranges::any_of(kLauncherVariables, is_in_environment)) ranks = load_mpi_ranks();
  if (ranks && ranks->count() == 1) ranks = nullptr;
  if (!ranks) refuse_lone_task();
  // Clear the launcher's variables, so that an xtrain started by a shell command is not taken for a
  // rank.
  for (const char* name : kLauncherVariables) unsetenv(name);
  for (const char* name : kTaskCountVariables) unsetenv(name);
  return ranks;
}

}  // namespace xtrain
