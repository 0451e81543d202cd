#include "xtrain/nn/runtime.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/core/Tensor.h>
#include <c10/core/GradMode.h>
#include <dlfcn.h>
#include <torch/version.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <string_view>

#include "xtrain/base/error.h"
#include "xtrain/base/memory.h"
#include "xtrain/base/strings.h"
#include "xtrain/base/threads.h"
#include "xtrain/kernels/amx.h"
#include "xtrain/kernels/rows.h"
#include "xtrain/nn/device.h"
#include "xtrain/nn/precision.h"
#include "xtrain/nn/tensor_memory.h"
#include "xtrain/nn/thread_settings.h"

namespace xtrain {
namespace {

Kernels kernels_from_environment() {
  const char* variable = std::getenv("XTRAIN_KERNELS");
  const std::string_view name = variable != nullptr ? variable : "";
  if (name == "aten") return Kernels::aten;
  if (name.empty() || name == "fused") return Kernels::fused;
  throw InputError("XTRAIN_KERNELS must be 'fused' or 'aten', got '{}'", name);
}

Kernels& kernel_choice() {
  static Kernels choice = kernels_from_environment();
  return choice;
}

// LLVM's and Intel's OpenMP let an idle thread spin for 200 ms. Beside a busy process, it then uses
// up its share of a CPU while waiting, and is missing when there is work. GNU's has no such call.
void let_idle_threads_sleep() {
  if (std::getenv("KMP_BLOCKTIME") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr) return;
  if (void* set_defaults = dlsym(RTLD_DEFAULT, "kmp_set_defaults"))
    reinterpret_cast<void (*)(const char*)>(set_defaults)("KMP_BLOCKTIME=100us");
}

}  // namespace

void start_runtime(int threads) {
  kernel_choice();
  kernels::chosen_amx();
  keep_freed_memory();
  limit_tensor_memory();
  set_thread_count(threads);
  let_idle_threads_sleep();
  at::set_num_threads(threads);  // Also turns off MKL's dynamic threading.
  // Gradients of unlikely words underflow, and many CPUs take a slow path on denormals.
  at::parallel_for(0, threads, 1,
                   [](int64_t, int64_t) { at::globalContext().setFlushDenormal(true); });
}

Kernels chosen_kernels() { return kernel_choice(); }

void choose_kernels(Kernels kernels) { kernel_choice() = kernels; }

std::string describe_platform() {
  const bool uses_amx =
      chosen_precision() == Precision::bfloat16 && kernels::chosen_amx() == kernels::Amx::on;
  const std::string place =
      compute_device().is_cpu()
          ? fmt::format("{}, {} kernels{}", count_of(at::get_num_threads(), "thread"),
                        chosen_kernels() == Kernels::fused ? kernels::instruction_set() : "ATen",
                        uses_amx ? " with AMX" : "")
          : c10::DeviceTypeName(compute_device().type(), /*lower_case=*/true);
  return fmt::format("{}{}, LibTorch {}", place,
                     chosen_precision() == Precision::float32
                         ? ""
                         : fmt::format(", {}", name_of(chosen_precision())),
                     TORCH_VERSION);
}

bool runs_fused(const Tensor& x) {
  return chosen_kernels() == Kernels::fused && x.is_cpu() && x.scalar_type() == at::kFloat;
}

int64_t free_threads() { return at::in_parallel_region() ? 1 : at::get_num_threads(); }

int64_t count_parts(int64_t count, int64_t grain) {
  return std::clamp<int64_t>(count / std::max<int64_t>(grain, 1), 1, at::get_num_threads());
}

void for_each_part(int64_t count, int64_t grain,
                   const std::function<void(int64_t, int64_t, int64_t)>& work) {
  const int64_t parts = count_parts(count, grain);
  if (parts == 1) {
    const c10::NoGradGuard no_grad;
    return work(0, 0, count);
  }
  const ThreadSettings settings = thread_settings();
  at::parallel_for(0, parts, 1, [&](int64_t first, int64_t last) {
    // The threads of the pool inherit neither of these.
    const c10::NoGradGuard no_grad;
    const SettingsScope scope(settings);
    for (int64_t part = first; part < last; ++part) {
      work(part, count * part / parts, count * (part + 1) / parts);
    }
  });
}

void for_each_job(int64_t count, const std::function<void(int64_t)>& work) {
  std::atomic<int64_t> next = 0;
  for_each_part(count, 1, [&](int64_t, int64_t, int64_t) {
    for (int64_t job = next++; job < count; job = next++) work(job);
  });
}

}  // namespace xtrain
