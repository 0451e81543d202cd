// A plugin that adds the LibTorch device `sim`, on which the code for a GPU can be tested without
// one. The CPU does the arithmetic, but as with CUDA, tensors of two devices do not mix, reading
// its memory directly is a crash, and memory runs out. As the program ends, it prints how often the
// host had to wait for it, the most memory that was in use, and how much was copied either way.
//
// SIM_MEMORY is its memory in bytes. With SIM_OLD, it says that it lacks bfloat16.

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/autocast_mode.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/native/CPUFallback.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/ScopeExit.h>

#include <cstdio>
#include <cstdlib>

namespace {

using at::Tensor;

constexpr c10::DeviceType kSim = c10::DeviceType::PrivateUse1;
constexpr uintptr_t kUnreadable = uintptr_t{1} << 62;

struct Meter {
  ~Meter() {
    std::fprintf(stderr, "sim: %zu waits, %zu bytes, %zu sent, %zu fetched\n", waits.load(),
                 peak.load(), sent.load(), fetched.load());
  }

  std::atomic<size_t> waits = 0;
  std::atomic<size_t> used = 0;
  std::atomic<size_t> peak = 0;
  std::atomic<size_t> sent = 0;
  std::atomic<size_t> fetched = 0;
} meter;

thread_local bool computing = false;  // The copies are then the simulation's own.

void* flip_address(const void* address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(address) ^ kUnreadable);
}

struct Memory final : c10::Allocator {
  struct Block {
    void* data;
    size_t size;
  };

  c10::DataPtr allocate(size_t size) override {
    static const char* const kLimit = std::getenv("SIM_MEMORY");
    TORCH_CHECK_WITH(OutOfMemoryError, kLimit == nullptr || meter.used + size <= std::stoul(kLimit),
                     "sim is out of memory");
    meter.peak = std::max<size_t>(meter.peak, meter.used += size);
    auto* block = new Block{c10::alloc_cpu(size), size};
    return {flip_address(block->data), block, &release, {kSim, 0}};
  }

  static void release(void* context) {
    const std::unique_ptr<Block> block(static_cast<Block*>(context));
    meter.used -= block->size;
    c10::free_cpu(block->data);
  }

  void copy_data(void* to, const void* from, size_t size) const override {
    default_copy_data(flip_address(to), flip_address(from), size);
  }
} memory;

struct Streams final : c10::impl::NoOpDeviceGuardImpl<kSim> {
  c10::Device getDevice() const override { return {kSim, 0}; }
  c10::Device exchangeDevice(c10::Device /*device*/) const override { return getDevice(); }
  c10::Stream getStream(c10::Device /*device*/) const noexcept override {
    return c10::Stream(c10::Stream::DEFAULT, {kSim, 0});
  }
  c10::Stream getDefaultStream(c10::Device device) const override { return getStream(device); }
  c10::Stream exchangeStream(c10::Stream stream) const noexcept override { return stream; }
  void record(void** /*event*/, const c10::Stream& /*stream*/, c10::DeviceIndex /*index*/,
              c10::EventFlag /*flag*/) const override {}
  void block(void* /*event*/, const c10::Stream& /*stream*/) const override {}
  void synchronizeEvent(void* /*event*/) const override {}
  c10::DeviceCapability getDeviceCapability(c10::Device /*device*/) const override {
    c10::DeviceCapability capability;
    if (std::getenv("SIM_OLD") != nullptr)
      capability.capability_data.capability_bits &= ~(uint64_t{1} << c10::kIndex_BFloat16);
    return capability;
  }
} streams;

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
  const at::Generator& getDefaultGenerator(c10::DeviceIndex /*index*/) const override {
    return at::detail::getDefaultCPUGenerator();
  }
} hooks;

Tensor readable(const Tensor& x) {
  if (x.is_cpu()) return x;
  return at::from_blob(flip_address(x.const_data_ptr()), x.sizes(), x.strides(), x.scalar_type());
}

Tensor empty(at::IntArrayRef sizes, std::optional<at::ScalarType> type,
             std::optional<at::Layout> /*layout*/, std::optional<at::Device> /*device*/,
             std::optional<bool> /*pinned*/, std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(sizes, &memory,
                                   c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                   c10::dtype_or_default(type), format);
}

Tensor empty_strided(at::IntArrayRef sizes, at::IntArrayRef strides,
                     std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                     std::optional<at::Device> /*device*/, std::optional<bool> /*pinned*/) {
  return at::detail::empty_strided_generic(sizes, strides, &memory,
                                           c10::DispatchKeySet(c10::DispatchKey::PrivateUse1),
                                           c10::dtype_or_default(type));
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the operator has this signature.
const Tensor& resize(const Tensor& x, at::IntArrayRef sizes,
                     std::optional<at::MemoryFormat> /*format*/) {
  if (x.sizes() == sizes) return x;
  const Tensor fresh = x.new_empty(sizes);
  x.unsafeGetTensorImpl()->set_storage_keep_dtype(fresh.storage());
  x.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, fresh.strides(), 0);
  return x;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

Tensor copy_from(const Tensor& from, const Tensor& to, bool non_blocking) {
  if (from.device() != to.device() && !computing) {
    if (!non_blocking) ++meter.waits;
    (from.is_cpu() ? meter.sent : meter.fetched) += to.nbytes();
  }
  if (to.numel() > 0) readable(to).copy_(readable(from));
  return to;
}

Tensor copy_and_resize(const Tensor& from, const Tensor& to) {
  return copy_from(from, to.resize_(from.sizes()), false);
}

at::Scalar read_number(const Tensor& x) {
  ++meter.waits;
  return readable(x).item();
}

void compute_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const auto expect_on_device = [&](const Tensor& x) {
    TORCH_CHECK(!x.defined() || !x.is_cpu() || x.dim() == 0, op.schema().name(),
                " got tensors on two devices");
  };
  for (const c10::IValue& argument : torch::jit::last(*stack, op.schema().arguments().size())) {
    if (argument.isTensor()) expect_on_device(argument.toTensor());
    if (argument.isTensorList()) std::ranges::for_each(argument.toTensorVector(), expect_on_device);
  }
  if (op.hasTag(at::Tag::dynamic_output_shape)) ++meter.waits;
  const bool before = std::exchange(computing, true);
  const auto restore = c10::make_scope_exit([&] { computing = before; });
  at::native::cpu_fallback(op, stack, /*error_on_views=*/true);
}

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", empty);
  m.impl("empty_strided", empty_strided);
  m.impl("resize_", resize);
  m.impl("_copy_from", copy_from);
  m.impl("_copy_from_and_resize", copy_and_resize);
  m.impl("_local_scalar_dense", read_number);
  m.impl("as_strided", at::native::as_strided_tensorimpl);
  m.impl("view", at::native::view);
  m.impl("_reshape_alias", at::native::_reshape_alias);
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) {
  m.fallback(torch::CppFunction::makeFromBoxedFunction<&compute_on_cpu>());
}

// CUDA's rules of mixed precision, for the operations that xtrain uses.
TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m){
    KERNEL_PRIVATEUSEONE(linear, lower_precision_fp) KERNEL_PRIVATEUSEONE(mm, lower_precision_fp)
        KERNEL_PRIVATEUSEONE(addmm, lower_precision_fp)
            KERNEL_PRIVATEUSEONE(bmm, lower_precision_fp) KERNEL_PRIVATEUSEONE(matmul,
                                                                               lower_precision_fp)
                KERNEL_PRIVATEUSEONE(scaled_dot_product_attention, lower_precision_fp)
                    KERNEL_PRIVATEUSEONE(exp, fp32) KERNEL_PRIVATEUSEONE(log, fp32)
                        KERNEL_PRIVATEUSEONE(layer_norm, fp32) KERNEL_PRIVATEUSEONE(logsumexp, fp32)
                            KERNEL_PRIVATEUSEONE(softmax, int, fp32_set_opt_dtype)
                                KERNEL_PRIVATEUSEONE(log_softmax, int, fp32_set_opt_dtype)
                                    KERNEL_PRIVATEUSEONE(sum, fp32_set_opt_dtype)
                                        KERNEL_PRIVATEUSEONE(sum, dim_IntList, fp32_set_opt_dtype)
                                            KERNEL_PRIVATEUSEONE(dot, promote)}

TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, m) {
  m.fallback(torch::CppFunction::makeFallthrough());
}

namespace xtrain {
class Registry;
}

extern "C" void xtrain_plugin_v1(xtrain::Registry& /*registry*/) {
  c10::register_privateuse1_backend("sim");
  c10::SetAllocator(kSim, &memory);
  const c10::impl::DeviceGuardImplRegistrar registrar(kSim, &streams);
  at::RegisterPrivateUse1HooksInterface(&hooks);
}
