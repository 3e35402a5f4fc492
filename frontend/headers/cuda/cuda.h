// The common part of the driver API. It is only declared: host code is parsed, never run.
#pragma once

// Kernels written for GPUVerify expect cooperative groups from this header.
#include "gpuproof/Groups.h"
#include "gpuproof_cuda.h"

#define CUDA_VERSION CUDART_VERSION
#define __cuda_cuda_h__
#define CUDAAPI

// clang-format off
typedef enum cudaError_enum {
  CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_NOT_INITIALIZED,
  CUDA_ERROR_DEINITIALIZED, CUDA_ERROR_NO_DEVICE = 100, CUDA_ERROR_INVALID_DEVICE,
  CUDA_ERROR_INVALID_CONTEXT = 201, CUDA_ERROR_FILE_NOT_FOUND = 301, CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_NOT_READY = 600, CUDA_ERROR_LAUNCH_FAILED = 719, CUDA_ERROR_UNKNOWN = 999
} CUresult;
typedef enum CUdevice_attribute_enum {
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8, CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
  CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
} CUdevice_attribute;
// clang-format on

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct CUarray_st *CUarray;
typedef cudaTextureObject_t CUtexObject;
typedef cudaSurfaceObject_t CUsurfObject;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;

extern "C" {
CUresult cuInit(unsigned), cuDriverGetVersion(int *), cuGetErrorName(CUresult, const char **),
    cuGetErrorString(CUresult, const char **);
CUresult cuDeviceGet(CUdevice *, int), cuDeviceGetCount(int *),
    cuDeviceGetName(char *, int, CUdevice), cuDeviceTotalMem(size_t *, CUdevice),
    cuDeviceGetAttribute(int *, CUdevice_attribute, CUdevice),
    cuDevicePrimaryCtxRetain(CUcontext *, CUdevice), cuDevicePrimaryCtxRelease(CUdevice);
CUresult cuCtxCreate(CUcontext *, ...), cuCtxDestroy(CUcontext), cuCtxGetCurrent(CUcontext *),
    cuCtxSetCurrent(CUcontext), cuCtxPushCurrent(CUcontext), cuCtxPopCurrent(CUcontext *),
    cuCtxSynchronize();
CUresult cuModuleLoad(CUmodule *, const char *), cuModuleLoadData(CUmodule *, const void *),
    cuModuleUnload(CUmodule), cuModuleGetFunction(CUfunction *, CUmodule, const char *),
    cuModuleGetGlobal(CUdeviceptr *, size_t *, CUmodule, const char *),
    cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   CUstream, void **, void **);
CUresult cuMemAlloc(CUdeviceptr *, size_t), cuMemAllocManaged(CUdeviceptr *, size_t, unsigned),
    cuMemAllocHost(void **, size_t), cuMemFree(CUdeviceptr), cuMemFreeHost(void *),
    cuMemGetInfo(size_t *, size_t *), cuMemcpyHtoD(CUdeviceptr, const void *, size_t),
    cuMemcpyDtoH(void *, CUdeviceptr, size_t), cuMemcpyDtoD(CUdeviceptr, CUdeviceptr, size_t),
    cuMemcpyHtoDAsync(CUdeviceptr, const void *, size_t, CUstream),
    cuMemcpyDtoHAsync(void *, CUdeviceptr, size_t, CUstream),
    cuMemsetD8(CUdeviceptr, unsigned char, size_t), cuMemsetD32(CUdeviceptr, unsigned, size_t);
CUresult cuStreamCreate(CUstream *, unsigned), cuStreamSynchronize(CUstream),
    cuStreamDestroy(CUstream), cuEventCreate(CUevent *, unsigned), cuEventRecord(CUevent, CUstream),
    cuEventSynchronize(CUevent), cuEventElapsedTime(float *, CUevent, CUevent),
    cuEventDestroy(CUevent);
}
