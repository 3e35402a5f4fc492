// The common part of the driver API. It is only declared: host code is parsed, never run.
#pragma once

#include "gpuproof/DriverTypes.h"

#ifdef __cplusplus
// Kernels written for GPUVerify expect cooperative groups from this header.
#include "gpuproof/Groups.h"
#endif

#define CUDA_VERSION CUDART_VERSION
#define __cuda_cuda_h__
#define CUDAAPI
#define CUDA_CB
#define CU_MEMHOSTALLOC_PORTABLE 1
#define CU_MEMHOSTALLOC_DEVICEMAP 2
#define CU_MEMHOSTALLOC_WRITECOMBINED 4
#define CU_TENSOR_MAP_NUM_QWORDS 16
#define CU_LAUNCH_PARAM_END ((void *)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)

__GPUPROOF_BEGIN_C
CUresult cuInit(unsigned), cuDriverGetVersion(int *), cuGetErrorName(CUresult, const char **),
    cuGetErrorString(CUresult, const char **);
CUresult cuDeviceGet(CUdevice *, int), cuDeviceGetCount(int *),
    cuDeviceGetName(char *, int, CUdevice), cuDeviceTotalMem(size_t *, CUdevice),
    cuDeviceGetAttribute(int *, CUdevice_attribute, CUdevice),
    cuDevicePrimaryCtxRetain(CUcontext *, CUdevice), cuDevicePrimaryCtxRelease(CUdevice);
CUresult cuCtxCreate(CUcontext *, ...), cuCtxDestroy(CUcontext), cuCtxGetCurrent(CUcontext *),
    cuCtxSetCurrent(CUcontext), cuCtxPushCurrent(CUcontext), cuCtxPopCurrent(CUcontext *),
    cuCtxGetDevice(CUdevice *), cuCtxSynchronize();
CUresult cuModuleLoad(CUmodule *, const char *), cuModuleLoadData(CUmodule *, const void *),
    cuModuleUnload(CUmodule), cuModuleGetFunction(CUfunction *, CUmodule, const char *),
    cuModuleGetGlobal(CUdeviceptr *, size_t *, CUmodule, const char *),
    cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   CUstream, void **, void **);
CUresult cuLaunchCooperativeKernel(CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,
                                   unsigned, unsigned, CUstream, void **),
    cuFuncSetAttribute(CUfunction, CUfunction_attribute, int),
    cuOccupancyMaxPotentialBlockSize(int *, int *, CUfunction, CUoccupancyB2DSize, size_t, int);
CUresult cuMemAlloc(CUdeviceptr *, size_t), cuMemAllocManaged(CUdeviceptr *, size_t, unsigned),
    cuMemAllocPitch(CUdeviceptr *, size_t *, size_t, size_t, unsigned),
    cuMemAllocAsync(CUdeviceptr *, size_t, CUstream),
    cuMemAllocFromPoolAsync(CUdeviceptr *, size_t, CUmemoryPool, CUstream),
    cuMemAllocHost(void **, size_t), cuMemHostAlloc(void **, size_t, unsigned),
    cuMemHostGetDevicePointer(CUdeviceptr *, void *, unsigned),
    cuMemHostRegister(void *, size_t, unsigned), cuMemHostUnregister(void *),
    cuMemFreeAsync(CUdeviceptr, CUstream), cuMemFree(CUdeviceptr), cuMemFreeHost(void *),
    cuMemGetInfo(size_t *, size_t *), cuMemcpyHtoD(CUdeviceptr, const void *, size_t),
    cuMemcpyDtoH(void *, CUdeviceptr, size_t), cuMemcpyDtoD(CUdeviceptr, CUdeviceptr, size_t),
    cuMemcpyHtoDAsync(CUdeviceptr, const void *, size_t, CUstream),
    cuMemcpyDtoHAsync(void *, CUdeviceptr, size_t, CUstream),
    cuMemcpyDtoDAsync(CUdeviceptr, CUdeviceptr, size_t, CUstream),
    cuMemcpy(CUdeviceptr, CUdeviceptr, size_t),
    cuMemcpyAsync(CUdeviceptr, CUdeviceptr, size_t, CUstream),
    cuMemsetD8(CUdeviceptr, unsigned char, size_t),
    cuMemsetD16(CUdeviceptr, unsigned short, size_t), cuMemsetD32(CUdeviceptr, unsigned, size_t),
    cuMemsetD8Async(CUdeviceptr, unsigned char, size_t, CUstream),
    cuMemsetD32Async(CUdeviceptr, unsigned, size_t, CUstream);
CUresult cuMemAddressReserve(CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long),
    cuMemAddressFree(CUdeviceptr, size_t),
    cuMemCreate(CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *,
                unsigned long long),
    cuMemRelease(CUmemGenericAllocationHandle),
    cuMemMap(CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long),
    cuMemUnmap(CUdeviceptr, size_t),
    cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc *, size_t),
    cuMemGetAllocationGranularity(size_t *, const CUmemAllocationProp *,
                                  CUmemAllocationGranularity_flags),
    cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *, CUmemGenericAllocationHandle);
CUresult cuStreamCreate(CUstream *, unsigned), cuStreamSynchronize(CUstream),
    cuStreamDestroy(CUstream), cuEventCreate(CUevent *, unsigned), cuEventRecord(CUevent, CUstream),
    cuEventSynchronize(CUevent), cuEventElapsedTime(float *, CUevent, CUevent),
    cuEventDestroy(CUevent);
CUresult cuLaunchKernelEx(const CUlaunchConfig *, CUfunction, void **, void **),
    cuOccupancyMaxActiveClusters(int *, CUfunction, const CUlaunchConfig *),
    cuOccupancyMaxPotentialClusterSize(int *, CUfunction, const CUlaunchConfig *),
    cuFuncGetAttribute(int *, CUfunction_attribute, CUfunction),
    cuPointerGetAttribute(void *, CUpointer_attribute, CUdeviceptr),
    cuGetProcAddress(const char *, void **, int, cuuint64_t, CUdriverProcAddressQueryResult *);
CUresult cuTensorMapEncodeTiled(CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *,
                                const cuuint64_t *, const cuuint64_t *, const cuuint32_t *,
                                const cuuint32_t *, CUtensorMapInterleave, CUtensorMapSwizzle,
                                CUtensorMapL2promotion, CUtensorMapFloatOOBfill),
    cuTensorMapEncodeIm2col(CUtensorMap *, CUtensorMapDataType, cuuint32_t, void *,
                            const cuuint64_t *, const cuuint64_t *, const int *, const int *,
                            cuuint32_t, cuuint32_t, const cuuint32_t *, CUtensorMapInterleave,
                            CUtensorMapSwizzle, CUtensorMapL2promotion, CUtensorMapFloatOOBfill),
    cuTensorMapReplaceAddress(CUtensorMap *, void *);
__GPUPROOF_END_C
