// The functions of the runtime API. They are only declared: host code is parsed, never run.
#pragma once

#include "Interop.h"
#include "Launch.h"

__GPUPROOF_BEGIN_C
// Clang turns `<<<>>>` into a call of one of these, by the toolkit version that it assumes.
__host__ __device__ cudaError_t cudaConfigureCall(dim3, dim3, size_t __GPUPROOF_DEFAULT(0),
                                                  cudaStream_t __GPUPROOF_DEFAULT(0));
__host__ __device__ unsigned __cudaPushCallConfiguration(dim3, dim3, size_t __GPUPROOF_DEFAULT(0),
                                                         cudaStream_t __GPUPROOF_DEFAULT(0));
__device__ void *cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned __GPUPROOF_DEFAULT(0),
                                        cudaStream_t __GPUPROOF_DEFAULT(0));

// Those that a kernel may call too.
__host__ __device__ const char *cudaGetErrorString(cudaError_t), *cudaGetErrorName(cudaError_t);
__host__ __device__ cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaDeviceSynchronize(),
    cudaGetDevice(int *), cudaMalloc(void **, size_t), cudaFree(void *),
    cudaMemcpyAsync(void *, const void *, size_t, enum cudaMemcpyKind,
                    cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemsetAsync(void *, int, size_t, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaStreamCreateWithFlags(cudaStream_t *, unsigned), cudaStreamDestroy(cudaStream_t);

// Devices.
cudaError_t cudaSetDevice(int), cudaSetDeviceFlags(unsigned), cudaGetDeviceCount(int *),
    cudaGetDeviceProperties(struct cudaDeviceProp *, int),
    cudaChooseDevice(int *, const struct cudaDeviceProp *),
    cudaDeviceGetAttribute(int *, enum cudaDeviceAttr, int), cudaDeviceReset(),
    cudaDeviceGetLimit(size_t *, enum cudaLimit), cudaDeviceSetLimit(enum cudaLimit, size_t),
    cudaDeviceSetCacheConfig(enum cudaFuncCache),
    cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig),
    cudaDeviceCanAccessPeer(int *, int, int), cudaDeviceEnablePeerAccess(int, unsigned),
    cudaDeviceDisablePeerAccess(int), cudaDeviceGetStreamPriorityRange(int *, int *),
    cudaDriverGetVersion(int *), cudaRuntimeGetVersion(int *),
    cudaDeviceGetP2PAttribute(int *, enum cudaDeviceP2PAttr, int, int),
    cudaDeviceGetPCIBusId(char *, int, int), cudaGetDeviceFlags(unsigned *),
    cudaCtxResetPersistingL2Cache(), cudaThreadSynchronize(), cudaThreadExit();

// The driver's functions.
enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault,
  cudaEnableLegacyStream,
  cudaEnablePerThreadDefaultStream
};
enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess,
  cudaDriverEntryPointSymbolNotFound,
  cudaDriverEntryPointVersionNotSufficent
};
cudaError_t cudaGetDriverEntryPoint(const char *, void **, unsigned long long,
                                    enum cudaDriverEntryPointQueryResult *__GPUPROOF_DEFAULT(0)),
    cudaGetDriverEntryPointByVersion(const char *, void **, unsigned, unsigned long long,
                                     enum cudaDriverEntryPointQueryResult *__GPUPROOF_DEFAULT(0));

// Streams, events and graphs.
cudaError_t cudaStreamCreate(cudaStream_t *),
    cudaStreamCreateWithPriority(cudaStream_t *, unsigned, int),
    cudaStreamSynchronize(cudaStream_t), cudaStreamQuery(cudaStream_t),
    cudaStreamGetFlags(cudaStream_t, unsigned *), cudaStreamGetPriority(cudaStream_t, int *),
    cudaStreamAttachMemAsync(cudaStream_t, void *, size_t __GPUPROOF_DEFAULT(0),
                             unsigned __GPUPROOF_DEFAULT(cudaMemAttachSingle)),
    cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned __GPUPROOF_DEFAULT(0)),
    cudaStreamAddCallback(cudaStream_t, void (*)(cudaStream_t, cudaError_t, void *), void *,
                          unsigned),
    cudaLaunchHostFunc(cudaStream_t, void (*)(void *), void *), cudaEventCreate(cudaEvent_t *),
    cudaEventCreateWithFlags(cudaEvent_t *, unsigned),
    cudaEventRecord(cudaEvent_t, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaEventRecordWithFlags(cudaEvent_t, cudaStream_t __GPUPROOF_DEFAULT(0),
                             unsigned __GPUPROOF_DEFAULT(0)),
    cudaEventSynchronize(cudaEvent_t), cudaEventQuery(cudaEvent_t),
    cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t), cudaEventDestroy(cudaEvent_t),
    cudaStreamBeginCapture(cudaStream_t, enum cudaStreamCaptureMode),
    cudaStreamEndCapture(cudaStream_t, cudaGraph_t *),
    cudaGraphInstantiate(cudaGraphExec_t *, cudaGraph_t, ...),
    cudaGraphLaunch(cudaGraphExec_t, cudaStream_t), cudaGraphDestroy(cudaGraph_t),
    cudaGraphExecDestroy(cudaGraphExec_t);

// Memory.
cudaError_t cudaMallocManaged(void **, size_t, unsigned __GPUPROOF_DEFAULT(cudaMemAttachGlobal)),
    cudaMallocPitch(void **, size_t *, size_t, size_t), cudaMallocHost(void **, size_t),
    cudaHostAlloc(void **, size_t, unsigned), cudaHostGetDevicePointer(void **, void *, unsigned),
    cudaFreeHost(void *),
    cudaMemAdvise(const void *, size_t, enum cudaMemoryAdvise, struct cudaMemLocation),
    cudaMemPrefetchAsync(const void *, size_t, struct cudaMemLocation, unsigned,
                         cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMalloc3D(struct cudaPitchedPtr *, struct cudaExtent),
    cudaHostRegister(void *, size_t, unsigned), cudaHostUnregister(void *),
    cudaMemGetInfo(size_t *, size_t *),
    cudaPointerGetAttributes(struct cudaPointerAttributes *, const void *),
    cudaMemcpy(void *, const void *, size_t, enum cudaMemcpyKind),
    cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind),
    cudaMemcpy2DAsync(void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind,
                      cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemcpy3D(const struct cudaMemcpy3DParms *),
    cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemcpyPeer(void *, int, const void *, int, size_t),
    cudaMemcpyPeerAsync(void *, int, const void *, int, size_t, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemset(void *, int, size_t), cudaMemset2D(void *, size_t, int, size_t, size_t),
    cudaMemset2DAsync(void *, size_t, int, size_t, size_t, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemset3D(struct cudaPitchedPtr, int, struct cudaExtent),
    cudaMemset3DAsync(struct cudaPitchedPtr, int, struct cudaExtent,
                      cudaStream_t __GPUPROOF_DEFAULT(0));

// Arrays, textures and surfaces.
struct cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, enum cudaChannelFormatKind);
cudaError_t cudaMallocArray(cudaArray_t *, const struct cudaChannelFormatDesc *, size_t,
                            size_t __GPUPROOF_DEFAULT(0), unsigned __GPUPROOF_DEFAULT(0)),
    cudaMalloc3DArray(cudaArray_t *, const struct cudaChannelFormatDesc *, struct cudaExtent,
                      unsigned __GPUPROOF_DEFAULT(0)),
    cudaFreeArray(cudaArray_t),
    cudaGetChannelDesc(struct cudaChannelFormatDesc *, cudaArray_const_t),
    cudaMemcpyToArray(cudaArray_t, size_t, size_t, const void *, size_t, enum cudaMemcpyKind),
    cudaMemcpyFromArray(void *, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind),
    cudaMemcpy2DToArray(cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t,
                        enum cudaMemcpyKind),
    cudaMemcpy2DFromArray(void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
                          enum cudaMemcpyKind),
    cudaMemcpy2DToArrayAsync(cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t,
                             enum cudaMemcpyKind, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemcpy2DFromArrayAsync(void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t,
                               enum cudaMemcpyKind, cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaCreateTextureObject(cudaTextureObject_t *, const struct cudaResourceDesc *,
                            const struct cudaTextureDesc *, const struct cudaResourceViewDesc *),
    cudaDestroyTextureObject(cudaTextureObject_t),
    cudaCreateSurfaceObject(cudaSurfaceObject_t *, const struct cudaResourceDesc *),
    cudaDestroySurfaceObject(cudaSurfaceObject_t);
__gpuproof_runtime cudaArrayGetInfo, cudaMemcpy2DArrayToArray, cudaMallocMipmappedArray,
    cudaGetMipmappedArrayLevel, cudaFreeMipmappedArray;

// Symbols.
cudaError_t cudaMemcpyToSymbol(const void *, const void *, size_t, size_t __GPUPROOF_DEFAULT(0),
                               enum cudaMemcpyKind __GPUPROOF_DEFAULT(cudaMemcpyHostToDevice)),
    cudaMemcpyFromSymbol(void *, const void *, size_t, size_t __GPUPROOF_DEFAULT(0),
                         enum cudaMemcpyKind __GPUPROOF_DEFAULT(cudaMemcpyDeviceToHost)),
    cudaMemcpyToSymbolAsync(const void *, const void *, size_t, size_t, enum cudaMemcpyKind,
                            cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaMemcpyFromSymbolAsync(void *, const void *, size_t, size_t, enum cudaMemcpyKind,
                              cudaStream_t __GPUPROOF_DEFAULT(0)),
    cudaGetSymbolAddress(void **, const void *), cudaGetSymbolSize(size_t *, const void *);

// Kernels.
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *, const void *),
    cudaFuncSetAttribute(const void *, enum cudaFuncAttribute, int),
    cudaFuncSetCacheConfig(const void *, enum cudaFuncCache),
    cudaFuncSetSharedMemConfig(const void *, enum cudaSharedMemConfig),
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, const void *, int, size_t);
__GPUPROOF_END_C

__GPUPROOF_CONSTEXPR struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  return __GPUPROOF_MADE(struct cudaExtent, width, height, depth);
}
__GPUPROOF_CONSTEXPR struct cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  return __GPUPROOF_MADE(struct cudaPos, x, y, z);
}
__GPUPROOF_CONSTEXPR struct cudaPitchedPtr make_cudaPitchedPtr(void *data, size_t pitch,
                                                               size_t width, size_t height) {
  return __GPUPROOF_MADE(struct cudaPitchedPtr, data, pitch, width, height);
}
