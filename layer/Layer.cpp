// The entry points of the layer, and which hook stands before which function.
#include "layer/Hooks.h"

#include <CL/cl_layer.h>

#include <array>

#include <pthread.h>

namespace gpuproof::layer {
namespace {

/// Gives a hook the signature of a function, which `Real()` returns.
template <const auto &Hook, auto Real, typename Function = decltype(Real())> struct Wrapper;

template <const auto &Hook, auto Real, typename Result, typename... Arguments>
struct Wrapper<Hook, Real, Result (*)(Arguments...)> {
  static Result CL_API_CALL call(Arguments... arguments) { return Hook(Real(), arguments...); }
};

/// Each platform has its own function for an extension, and a wrapper cannot hold data. So there
/// are several wrappers, each with a slot for the function that it stands for.
template <const auto &Hook, typename Signature> class Extension {
public:
  /// Null if all are taken.
  static void *wrap(void *real) {
    return []<size_t... Slots>(void *real, std::index_sequence<Slots...>) -> void * {
      const std::array wrappers = {&Wrapper<Hook, functionIn<Slots>>::call...};
      for (size_t slot = 0; slot < slots.size(); ++slot)
        if (void *held = nullptr; slots[slot].compare_exchange_strong(held, real) || held == real)
          return reinterpret_cast<void *>(wrappers[slot]);
      return nullptr;
    }(real, std::make_index_sequence<MaxPlatforms>());
  }

private:
  static constexpr size_t MaxPlatforms = 8;

  template <size_t Slot> static Signature *functionIn() {
    return reinterpret_cast<Signature *>(slots[Slot].load());
  }

  static inline std::array<std::atomic<void *>, MaxPlatforms> slots;
};

struct ExtensionHook {
  std::string_view name;
  void *(*wrap)(void *real);
};

#define DECLARED(NAME, HOOK)                                                                       \
  ExtensionHook { #NAME, Extension<hooks::HOOK, decltype(NAME)>::wrap }
// For those that Debian 12's headers lack, or declare as an earlier draft had them.
#define TYPED(NAME, HOOK, ...)                                                                     \
  ExtensionHook { #NAME, Extension<hooks::HOOK, __VA_ARGS__>::wrap }

constexpr std::array ExtensionHooks = {
    DECLARED(clCreateProgramWithILKHR, CreateProgramWithIl),
    DECLARED(clCreateBufferWithPropertiesINTEL, CreateObject),
    DECLARED(clImportMemoryARM, CreateObject),
    TYPED(clCreateBufferNV, CreateObject,
          cl_mem(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *)),
    DECLARED(clSVMAllocARM, AllocateShared),
    DECLARED(clSVMFreeARM, Free),
    DECLARED(clEnqueueSVMFreeARM, EnqueueFree),
    DECLARED(clSetKernelArgSVMPointerARM, SetPointer),
    DECLARED(clHostMemAllocINTEL, AllocateUnified),
    DECLARED(clDeviceMemAllocINTEL, AllocateUnified),
    DECLARED(clSharedMemAllocINTEL, AllocateUnified),
    DECLARED(clMemFreeINTEL, Free),
    DECLARED(clMemBlockingFreeINTEL, Free),
    DECLARED(clSetKernelArgMemPointerINTEL, SetPointer),
    TYPED(clSetKernelArgDevicePointerEXT, SetPointer, cl_int(cl_kernel, cl_uint, cl_ulong)),
    DECLARED(clCreateCommandBufferKHR, CreateCommandBuffer),
    DECLARED(clCommandNDRangeKernelKHR, AddKernelCommand),
    DECLARED(clEnqueueCommandBufferKHR, EnqueueCommands),
    // Its drafts take two arguments or four, and this passes on the registers of either.
    TYPED(clUpdateMutableCommandsKHR, UpdateCommands, cl_int(void *, uintptr_t, void *, void *)),
    TYPED(clRemapCommandBufferKHR, RemapCommands,
          void *(void *, cl_bool, cl_uint, const void *, cl_uint, const void *, void *, cl_int *)),
};

#undef DECLARED
#undef TYPED

bool mayAffectLaunches(std::string_view name) {
  const bool namesKernel = name.find("Kernel") != std::string_view::npos;
  return name.starts_with("clSetKernelArg") || name.starts_with("clCreateProgram") ||
         (namesKernel && (name.starts_with("clEnqueue") || name.starts_with("clCommand")));
}

void *wrapExtension(const char *name, void *real) {
  if (!real)
    return nullptr;
  const auto *hook = std::ranges::find(ExtensionHooks, name, &ExtensionHook::name);
  if (void *wrapper = hook != ExtensionHooks.end() ? hook->wrap(real) : nullptr)
    return wrapper;
  if (hook != ExtensionHooks.end() || mayAffectLaunches(name))
    observe([&] { observer->addGap(name); });
  return real;
}

constexpr auto GetExtension = [](auto real, auto... arguments) {
  return wrapExtension(std::get<const char *>(std::tuple(arguments...)), real(arguments...));
};

template <auto Member> auto nextFunction() { return observer->next().*Member; }

/// The loader passes over the entries that are null.
constexpr Dispatch makeDispatch() {
  using namespace hooks;
  Dispatch table = {};
#define HOOK(NAME, HOOK) table.NAME = Wrapper<HOOK, nextFunction<&Dispatch::NAME>>::call
  HOOK(clCreateProgramWithSource, CreateProgramWithSource);
  HOOK(clCreateProgramWithIL, CreateProgramWithIl);
  HOOK(clCreateProgramWithBinary, CreateProgramWithBinary);
  HOOK(clCreateProgramWithBuiltInKernels, CreateProgramWithBuiltInKernels);
  HOOK(clSetProgramSpecializationConstant, SetSpecializationConstant);
  HOOK(clBuildProgram, BuildProgram);
  HOOK(clCompileProgram, CompileProgram);
  HOOK(clLinkProgram, LinkProgram);
  HOOK(clGetProgramInfo, GetProgramInfo);
  HOOK(clCreateBuffer, CreateObject);
  HOOK(clCreateBufferWithProperties, CreateObject);
  HOOK(clCreateSubBuffer, CreateObject);
  HOOK(clCreateImage, CreateObject);
  HOOK(clCreateImageWithProperties, CreateObject);
  HOOK(clCreateImage2D, CreateObject);
  HOOK(clCreateImage3D, CreateObject);
  HOOK(clCreatePipe, CreateObject);
  HOOK(clCreateFromGLBuffer, CreateObject);
  HOOK(clCreateFromGLTexture, CreateObject);
  HOOK(clCreateFromGLTexture2D, CreateObject);
  HOOK(clCreateFromGLTexture3D, CreateObject);
  HOOK(clCreateFromGLRenderbuffer, CreateObject);
  HOOK(clCreateFromEGLImageKHR, CreateObject);
  HOOK(clGetMemObjectInfo, GetObjectInfo);
  HOOK(clCreateSampler, CreateSampler);
  HOOK(clCreateSamplerWithProperties, CreateSampler);
  HOOK(clCreateCommandQueueWithProperties, CreateQueue);
  HOOK(clSVMAlloc, AllocateShared);
  HOOK(clSVMFree, Free);
  HOOK(clEnqueueSVMFree, EnqueueFree);
  HOOK(clCreateKernel, CreateKernel);
  HOOK(clCreateKernelsInProgram, CreateKernels);
  HOOK(clCloneKernel, CloneKernel);
  HOOK(clSetKernelArg, SetArgument);
  HOOK(clSetKernelArgSVMPointer, SetPointer);
  HOOK(clEnqueueNDRangeKernel, EnqueueKernel);
  HOOK(clEnqueueTask, EnqueueTask);
  HOOK(clGetExtensionFunctionAddress, GetExtension);
  HOOK(clGetExtensionFunctionAddressForPlatform, GetExtension);
#undef HOOK
  return table;
}

constexpr Dispatch LayerDispatch = makeDispatch();

/// Null outside `gpuproof record`, or once that has ended.
Observer *startObserver() noexcept {
  const char *folder = std::getenv(journal::FolderVariable);
  if (!folder)
    return nullptr;
  try {
    observer = new Observer(folder);
  } catch (const std::exception &) {
    return nullptr;
  }
  pthread_atfork([] { observer->beforeFork(); }, [] { observer->afterForkInParent(); },
                 [] { observer->afterForkInChild(); });
  std::atexit([] { observer->atExit(); });
  return observer;
}

} // namespace
} // namespace gpuproof::layer

// The names are those of cl_layer.h.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cl_int CL_API_CALL clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret) {
  constexpr cl_layer_api_version Version = CL_LAYER_API_VERSION_100;
  constexpr auto Name = std::to_array("gpuproof");
  const std::span answer = param_name == CL_LAYER_NAME
                               ? gpuproof::layer::bytesOf(Name.data(), Name.size())
                               : gpuproof::layer::bytesOf(&Version, sizeof(Version));
  if ((param_name != CL_LAYER_NAME && param_name != CL_LAYER_API_VERSION) ||
      (param_value && param_value_size < answer.size()))
    return CL_INVALID_VALUE;
  if (param_value)
    std::memcpy(param_value, answer.data(), answer.size());
  if (param_value_size_ret)
    *param_value_size_ret = answer.size();
  return CL_SUCCESS;
}

cl_int CL_API_CALL clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                               cl_uint *num_entries_ret,
                               const cl_icd_dispatch **layer_dispatch_ret) {
  using namespace gpuproof::layer;
  // Later entries are neither hooked nor called.
  constexpr cl_uint Entries = offsetof(Dispatch, clCreateImageWithProperties) / sizeof(void *) + 1;
  if (num_entries < Entries || !target_dispatch || !num_entries_ret || !layer_dispatch_ret)
    return CL_INVALID_VALUE;
  static Observer *const started = startObserver();
  if (!started)
    return CL_INVALID_OPERATION;
  started->connect(*target_dispatch);
  started->status().isLayerLoaded = true;
  *num_entries_ret = Entries;
  *layer_dispatch_ret = &LayerDispatch;
  return CL_SUCCESS;
}

/// Khronos's newer loaders call only this one.
// NOLINTNEXTLINE(misc-use-internal-linkage)
cl_int CL_API_CALL clInitLayerWithProperties(cl_uint num_entries,
                                             const cl_icd_dispatch *target_dispatch,
                                             cl_uint *num_entries_ret,
                                             const cl_icd_dispatch **layer_dispatch_ret,
                                             const cl_properties * /*properties*/) {
  return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
