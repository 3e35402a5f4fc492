// As much of CUDA as generated programs use, for a compiler that knows only C++.
//
// It shares nothing with gpuproof's built-in headers. The names are NVIDIA's.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#define __global__
#define __host__
#define __device__
#define __constant__
#define __managed__
#define __shared__

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

inline int min(int a, int b) { return std::min(a, b); }
inline int max(int a, int b) { return std::max(a, b); }

using cudaStream_t = struct Stream *;
using cudaError_t = int;
constexpr cudaError_t cudaSuccess = 0;
constexpr unsigned cudaHostAllocMapped = 2;
enum cudaMemcpyKind : char {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice
};
enum cudaDeviceAttr : char { cudaDevAttrMultiProcessorCount, cudaDevAttrMaxThreadsPerBlock };
enum cudaLaunchAttributeID : char { cudaLaunchAttributeClusterDimension };

struct cudaDeviceProp {
  int multiProcessorCount, maxThreadsPerBlock, warpSize;
};
struct cudaExtent {
  size_t width, height, depth;
};
struct cudaPitchedPtr {
  void *ptr;
  size_t pitch, xsize, ysize;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  struct {
    dim3 clusterDim;
  } val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaGetLastError();
cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);

// A `place` is the address of a pointer of any type.
cudaError_t cudaMalloc(void *place, size_t bytes);
cudaError_t cudaMallocManaged(void *place, size_t bytes);
cudaError_t cudaMallocHost(void *place, size_t bytes);
cudaError_t cudaMallocAsync(void *place, size_t bytes, cudaStream_t stream);
cudaError_t cudaHostAlloc(void *place, size_t bytes, unsigned flags);
cudaError_t cudaHostGetDevicePointer(void *place, void *host, unsigned flags);
cudaError_t cudaMallocPitch(void *place, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent);
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth);
cudaError_t cudaFree(void *pointer);

cudaError_t cudaMemset(void *to, int byte, size_t bytes);
cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream = nullptr);

template <class T>
cudaError_t cudaMemcpyToSymbol(T &symbol, const void *from, size_t bytes, size_t offset = 0) {
  return cudaMemcpy(reinterpret_cast<char *>(&symbol) + offset, from, bytes,
                    cudaMemcpyHostToDevice);
}
template <class T> cudaError_t cudaMemcpyFromSymbol(void *to, T &symbol, size_t bytes) {
  return cudaMemcpy(to, &symbol, bytes, cudaMemcpyDeviceToHost);
}
template <class T> cudaError_t cudaGetSymbolAddress(void **place, T &symbol) {
  *place = &symbol;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration, const void *kernel,
                                void **arguments);
cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t sharedBytes = 0, cudaStream_t stream = nullptr);
cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t sharedBytes = 0, cudaStream_t stream = nullptr);

namespace logging {

/// A number from `low` to `high` that the device is free to choose.
int choose(int low, int high);

template <class... Parameters> struct Launcher {
  void (*kernel)(Parameters...);
  cudaLaunchConfig_t configuration;

  cudaError_t operator()(Parameters... arguments) const {
    void *addresses[] = {static_cast<void *>(&arguments)...};
    return cudaLaunchKernelExC(&configuration, reinterpret_cast<void *>(kernel), addresses);
  }
};

/// `chevrons(kernel, grid, block)` stands for `kernel<<<grid, block>>>`.
template <class... Parameters>
Launcher<Parameters...> chevrons(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                 size_t sharedBytes = 0, cudaStream_t stream = nullptr) {
  return {kernel, {grid, block, sharedBytes, stream, nullptr, 0}};
}

using Caller = void (*)(void *kernel, void **arguments);
void addKernel(const char *name, void *kernel, Caller caller, std::initializer_list<size_t> sizes);
void addVariable(const char *name, void *address, size_t bytes);

template <class... Parameters, size_t... Indices> Caller callerOf(std::index_sequence<Indices...>) {
  return [](void *kernel, void **arguments) {
    reinterpret_cast<void (*)(Parameters...)>(kernel)(
        *static_cast<Parameters *>(arguments[Indices])...);
  };
}

template <class... Parameters> void addKernel(const char *name, void (*kernel)(Parameters...)) {
  addKernel(name, reinterpret_cast<void *>(kernel),
            callerOf<Parameters...>(std::index_sequence_for<Parameters...>()),
            {sizeof(Parameters)...});
}

/// The programs of an executable. Each adds its kernels and variables, and calls its own `main`.
extern int (*const Programs[])(int, char **);

} // namespace logging

template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *configuration,
                               void (*kernel)(Parameters...), Arguments... arguments) {
  return logging::Launcher<Parameters...>{kernel, *configuration}(arguments...);
}

template <class Kernel>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, Kernel, size_t = 0,
                                               int limit = 0) {
  *grid = logging::choose(1, 264);
  *block = min(32 * logging::choose(1, 32), limit == 0 ? 1024 : limit);
  return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel, int block, size_t) {
  *blocks = logging::choose(1, min(32, 2048 / block));
  return cudaSuccess;
}
