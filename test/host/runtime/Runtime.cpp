// A runtime that logs each launch, and keeps the device's memory in the host's.
//
// usage: EXECUTABLE PROGRAM SEED LOG [ARGUMENTS]
#include "test/host/runtime/Cuda.h"
#include "test/host/runtime/Log.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include <fstream>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

using gpuproof::host_campaign::LoggedLaunch;
using gpuproof::host_campaign::Region;

/// Generated kernels write in the first threads along x only.
constexpr unsigned WritingThreads = 4;

struct Kernel {
  std::string name;
  logging::Caller caller;
  std::vector<size_t> sizes;
};

struct Memory {
  const uint8_t *start;
  size_t bytes;
  std::string variable;

  Region region() const {
    Region region{reinterpret_cast<uint64_t>(start), bytes, {}, variable};
    for (size_t offset = 0; offset < bytes; ++offset)
      if (offset == 0 || start[offset] != start[offset - 1])
        region.changes[offset] = start[offset];
    return region;
  }
};

struct Device {
  std::map<const void *, Kernel> kernels;
  std::vector<Memory> memories;
  int multiprocessors = 0;
  size_t pitchAlignment = 512;
  std::ofstream log;
};

/// Constructors and destructors of globals use it too, so it is never destroyed.
Device &device() {
  static auto *const only = new Device;
  return *only;
}

bool isPassed(const Memory &memory, const LoggedLaunch &launch) {
  const Region bounds{reinterpret_cast<uint64_t>(memory.start), memory.bytes, {}};
  for (const std::vector<uint8_t> &argument : launch.arguments)
    for (size_t offset = 0; offset + sizeof(uint64_t) <= argument.size();
         offset += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, &argument[offset], sizeof word);
      if (bounds.contains(word))
        return true;
    }
  return false;
}

LoggedLaunch::Sizes sizesOf(dim3 sizes) { return {sizes.x, sizes.y, sizes.z}; }

void log(const cudaLaunchConfig_t &configuration, const Kernel &kernel, void **arguments) {
  LoggedLaunch launch{kernel.name, sizesOf(configuration.gridDim), sizesOf(configuration.blockDim)};
  if (configuration.numAttrs != 0)
    launch.cluster = sizesOf(configuration.attrs->val.clusterDim);
  launch.sharedBytes = configuration.dynamicSmemBytes;
  for (const size_t size : kernel.sizes) {
    const auto *bytes = static_cast<const uint8_t *>(*arguments++);
    launch.arguments.emplace_back(bytes, bytes + size);
  }
  for (const Memory &memory : device().memories)
    if (!memory.variable.empty() || isPassed(memory, launch))
      launch.regions.push_back(memory.region());
  cereal::BinaryOutputArchive{device().log}(launch);
  device().log.flush();
}

} // namespace

int logging::choose(int low, int high) { return low + std::rand() % (high - low + 1); }

void logging::addKernel(const char *name, void *kernel, Caller caller,
                        std::initializer_list<size_t> sizes) {
  device().kernels[kernel] = {name, caller, sizes};
}

void logging::addVariable(const char *name, void *address, size_t bytes) {
  device().memories.push_back({static_cast<uint8_t *>(address), bytes, name});
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
  *properties = {device().multiprocessors, 1024, 32};
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
  *value = attribute == cudaDevAttrMultiProcessorCount ? device().multiprocessors : 1024;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  *stream = nullptr;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void *place, size_t bytes) {
  auto *start = new uint8_t[bytes];
  // Nothing may be concluded about fresh memory.
  std::memset(start, logging::choose(1, 254), bytes);
  device().memories.push_back({start, bytes, {}});
  *static_cast<void **>(place) = start;
  return cudaSuccess;
}

cudaError_t cudaMallocManaged(void *place, size_t bytes) { return cudaMalloc(place, bytes); }
cudaError_t cudaMallocHost(void *place, size_t bytes) { return cudaMalloc(place, bytes); }
cudaError_t cudaHostAlloc(void *place, size_t bytes, unsigned) { return cudaMalloc(place, bytes); }

cudaError_t cudaMallocAsync(void *place, size_t bytes, cudaStream_t) {
  return cudaMalloc(place, bytes);
}

cudaError_t cudaHostGetDevicePointer(void *place, void *host, unsigned) {
  *static_cast<void **>(place) = host;
  return cudaSuccess;
}

cudaError_t cudaMallocPitch(void *place, size_t *pitch, size_t width, size_t height) {
  const size_t alignment = device().pitchAlignment;
  *pitch = (width + alignment - 1) / alignment * alignment;
  return cudaMalloc(place, *pitch * height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  pointer->xsize = extent.width;
  pointer->ysize = extent.height;
  return cudaMallocPitch(static_cast<void *>(&pointer->ptr), &pointer->pitch, extent.width,
                         extent.height * extent.depth);
}

cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}

/// The address is not used again, so a launch that passes it has no region for it.
cudaError_t cudaFree(void *pointer) {
  std::erase_if(device().memories, [&](const Memory &memory) { return memory.start == pointer; });
  return cudaSuccess;
}

cudaError_t cudaMemset(void *to, int byte, size_t bytes) {
  std::memset(to, byte, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t) {
  return cudaMemset(to, byte, bytes);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
  std::memmove(to, from, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
  return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration, const void *kernel,
                                void **arguments) {
  gridDim = configuration->gridDim;
  blockDim = configuration->blockDim;
  assert(gridDim.x * gridDim.y * gridDim.z != 0 && blockDim.x * blockDim.y * blockDim.z != 0 &&
         blockDim.x * blockDim.y * blockDim.z <= 1024 && "a device would refuse the launch");
  const Kernel &known = device().kernels.at(kernel);
  log(*configuration, known, arguments);
  for (unsigned thread = 0; thread < std::min(WritingThreads, gridDim.x * blockDim.x); ++thread) {
    blockIdx = {thread / blockDim.x, 0, 0};
    threadIdx = {thread % blockDim.x, 0, 0};
    known.caller(const_cast<void *>(kernel), arguments);
  }
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes, cudaStream_t stream) {
  const cudaLaunchConfig_t configuration{grid, block, sharedBytes, stream, nullptr, 0};
  return cudaLaunchKernelExC(&configuration, kernel, arguments);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
}

int main(int argc, char **argv) {
  constexpr int Own = 3;
  assert(argc > Own);
  std::srand(std::stoul(argv[2]));
  device().multiprocessors = logging::choose(1, 132);
  device().pitchAlignment >>= logging::choose(0, 1);
  device().log.open(argv[3], std::ios::binary);
  return logging::Programs[std::stoul(argv[1])](argc - Own, argv + Own);
}
