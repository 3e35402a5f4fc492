// The functions of the runtime API. They are only declared: host code is parsed, never run.
#pragma once

#include "Launch.h"
#include "RuntimeTypes.h"

extern "C" {
// Clang turns `<<<>>>` into a call of one of these, by the toolkit version that it assumes.
__host__ __device__ cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
__host__ __device__ unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
__device__ void *cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned = 0, cudaStream_t = 0);

// Those that a kernel may call too.
__host__ __device__ const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);
__host__ __device__ cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaDeviceSynchronize(),
    cudaGetDevice(int *), cudaMalloc(void **, size_t), cudaFree(void *),
    cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t = 0),
    cudaMemsetAsync(void *, int, size_t, cudaStream_t = 0),
    cudaStreamCreateWithFlags(cudaStream_t *, unsigned), cudaStreamDestroy(cudaStream_t);

// Devices.
cudaError_t cudaSetDevice(int), cudaSetDeviceFlags(unsigned), cudaGetDeviceCount(int *),
    cudaGetDeviceProperties(cudaDeviceProp *, int), cudaChooseDevice(int *, const cudaDeviceProp *),
    cudaDeviceGetAttribute(int *, cudaDeviceAttr, int), cudaDeviceReset(),
    cudaDeviceGetLimit(size_t *, cudaLimit), cudaDeviceSetLimit(cudaLimit, size_t),
    cudaDeviceSetCacheConfig(cudaFuncCache), cudaDeviceSetSharedMemConfig(cudaSharedMemConfig),
    cudaDeviceCanAccessPeer(int *, int, int), cudaDeviceEnablePeerAccess(int, unsigned),
    cudaDeviceDisablePeerAccess(int), cudaDeviceGetStreamPriorityRange(int *, int *),
    cudaDriverGetVersion(int *), cudaRuntimeGetVersion(int *), cudaThreadSynchronize(),
    cudaThreadExit();

// Streams, events and graphs.
cudaError_t cudaStreamCreate(cudaStream_t *),
    cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int),
    cudaStreamSynchronize(cudaStream_t), cudaStreamQuery(cudaStream_t),
    cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0),
    cudaStreamAddCallback(cudaStream_t, void (*)(cudaStream_t, cudaError_t, void *), void *,
                          unsigned),
    cudaLaunchHostFunc(cudaStream_t, void (*)(void *), void *),
    cudaEventCreate(cudaEvent_t *, unsigned = 0), cudaEventCreateWithFlags(cudaEvent_t *, unsigned),
    cudaEventRecord(cudaEvent_t, cudaStream_t = 0), cudaEventSynchronize(cudaEvent_t),
    cudaEventQuery(cudaEvent_t), cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t),
    cudaEventDestroy(cudaEvent_t), cudaStreamBeginCapture(cudaStream_t, cudaStreamCaptureMode),
    cudaStreamEndCapture(cudaStream_t, cudaGraph_t *),
    cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, ...),
    cudaGraphLaunch(cudaGraphExec_t, cudaStream_t), cudaGraphDestroy(cudaGraph_t),
    cudaGraphExecDestroy(cudaGraphExec_t);

// Memory.
cudaError_t cudaFreeHost(void *), cudaFreeAsync(void *, cudaStream_t),
    cudaMalloc3D(cudaPitchedPtr *, cudaExtent), cudaHostRegister(void *, size_t, unsigned),
    cudaHostUnregister(void *), cudaMemGetInfo(size_t *, size_t *),
    cudaPointerGetAttributes(cudaPointerAttributes *, const void *),
    cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind),
    cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind),
    cudaMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind,
                      cudaStream_t = 0),
    cudaMemcpy3D(const cudaMemcpy3DParms *), cudaMemcpyPeer(void *, int, const void *, int, size_t),
    cudaMemcpyPeerAsync(void *, int, const void *, int, size_t, cudaStream_t = 0),
    cudaMemset(void *, int, size_t), cudaMemset2D(void *, size_t, int, size_t, size_t),
    cudaMemset3D(cudaPitchedPtr, int, cudaExtent);
cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);
cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);

// Arrays, textures and surfaces.
cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind);
cudaError_t cudaMallocArray(cudaArray_t *, const cudaChannelFormatDesc *, size_t, size_t = 0,
                            unsigned = 0),
    cudaMalloc3DArray(cudaArray_t *, const cudaChannelFormatDesc *, cudaExtent, unsigned = 0),
    cudaFreeArray(cudaArray_t), cudaGetChannelDesc(cudaChannelFormatDesc *, cudaArray_const_t),
    cudaMemcpyToArray(cudaArray_t, size_t, size_t, const void *, size_t, cudaMemcpyKind),
    cudaMemcpyFromArray(void *, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind),
    cudaMemcpy2DToArray(cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t,
                        cudaMemcpyKind),
    cudaMemcpy2DFromArray(void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
                          cudaMemcpyKind),
    cudaCreateTextureObject(cudaTextureObject_t *, const cudaResourceDesc *,
                            const cudaTextureDesc *, const struct cudaResourceViewDesc *),
    cudaDestroyTextureObject(cudaTextureObject_t),
    cudaCreateSurfaceObject(cudaSurfaceObject_t *, const cudaResourceDesc *),
    cudaDestroySurfaceObject(cudaSurfaceObject_t);
}

// One template stands for all overloads of a function that takes any pointer, symbol or kernel.
#define __GPUPROOF_GENERIC(name)                                                                   \
  template <class... Arguments> cudaError_t name(const Arguments &...);
template <class T> __host__ __device__ cudaError_t cudaMalloc(T **, size_t);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
__GPUPROOF_GENERIC(cudaMallocHost)
__GPUPROOF_GENERIC(cudaMallocManaged)
__GPUPROOF_GENERIC(cudaMallocPitch)
__GPUPROOF_GENERIC(cudaMallocAsync)
__GPUPROOF_GENERIC(cudaMemAdvise)
__GPUPROOF_GENERIC(cudaMemPrefetchAsync)
__GPUPROOF_GENERIC(cudaHostAlloc)
__GPUPROOF_GENERIC(cudaHostGetDevicePointer)
__GPUPROOF_GENERIC(cudaStreamAttachMemAsync)
__GPUPROOF_GENERIC(cudaMemcpyToSymbol)
__GPUPROOF_GENERIC(cudaMemcpyToSymbolAsync)
__GPUPROOF_GENERIC(cudaMemcpyFromSymbol)
__GPUPROOF_GENERIC(cudaMemcpyFromSymbolAsync)
__GPUPROOF_GENERIC(cudaGetSymbolAddress)
__GPUPROOF_GENERIC(cudaGetSymbolSize)
__GPUPROOF_GENERIC(cudaLaunchKernel)
__GPUPROOF_GENERIC(cudaLaunchCooperativeKernel)
__GPUPROOF_GENERIC(cudaFuncGetAttributes)
__GPUPROOF_GENERIC(cudaFuncSetAttribute)
__GPUPROOF_GENERIC(cudaFuncSetCacheConfig)
__GPUPROOF_GENERIC(cudaFuncSetSharedMemConfig)
__GPUPROOF_GENERIC(cudaOccupancyMaxActiveBlocksPerMultiprocessor)
__GPUPROOF_GENERIC(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
__GPUPROOF_GENERIC(cudaOccupancyMaxPotentialBlockSize)
__GPUPROOF_GENERIC(cudaOccupancyAvailableDynamicSMemPerBlock)
__GPUPROOF_GENERIC(cudaBindTexture)
__GPUPROOF_GENERIC(cudaBindTexture2D)
__GPUPROOF_GENERIC(cudaBindTextureToArray)
__GPUPROOF_GENERIC(cudaBindSurfaceToArray)
__GPUPROOF_GENERIC(cudaUnbindTexture)
#undef __GPUPROOF_GENERIC
