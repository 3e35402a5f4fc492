// The runtime's pools of memory, from which streams allocate.
#pragma once

#include "RuntimeTypes.h"

typedef struct CUmemPoolHandle_st *cudaMemPool_t;

// clang-format off
enum cudaMemAccessFlags {
  cudaMemAccessFlagsProtNone, cudaMemAccessFlagsProtRead, cudaMemAccessFlagsProtReadWrite = 3
};
enum cudaMemAllocationType {
  cudaMemAllocationTypeInvalid, cudaMemAllocationTypePinned, cudaMemAllocationTypeManaged
};
enum cudaMemAllocationHandleType {
  cudaMemHandleTypeNone, cudaMemHandleTypePosixFileDescriptor, cudaMemHandleTypeWin32,
  cudaMemHandleTypeWin32Kmt = 4, cudaMemHandleTypeFabric = 8
};
enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1, cudaMemPoolReuseAllowOpportunistic,
  cudaMemPoolReuseAllowInternalDependencies, cudaMemPoolAttrReleaseThreshold,
  cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh, cudaMemPoolAttrUsedMemCurrent,
  cudaMemPoolAttrUsedMemHigh
};
// clang-format on

struct cudaMemAccessDesc {
  struct cudaMemLocation location;
  enum cudaMemAccessFlags flags;
};
struct cudaMemPoolProps {
  enum cudaMemAllocationType allocType;
  enum cudaMemAllocationHandleType handleTypes;
  struct cudaMemLocation location;
  void *win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
};
struct cudaMemPoolPtrExportData {
  unsigned char reserved[64];
};

__GPUPROOF_BEGIN_C
cudaError_t cudaMallocAsync(void **, size_t, cudaStream_t),
    cudaMallocFromPoolAsync(void **, size_t, cudaMemPool_t, cudaStream_t),
    cudaFreeAsync(void *, cudaStream_t), cudaDeviceGetDefaultMemPool(cudaMemPool_t *, int),
    cudaDeviceGetMemPool(cudaMemPool_t *, int), cudaDeviceSetMemPool(int, cudaMemPool_t),
    cudaMemPoolCreate(cudaMemPool_t *, const struct cudaMemPoolProps *),
    cudaMemPoolDestroy(cudaMemPool_t), cudaMemPoolTrimTo(cudaMemPool_t, size_t),
    cudaMemPoolSetAttribute(cudaMemPool_t, enum cudaMemPoolAttr, void *),
    cudaMemPoolGetAttribute(cudaMemPool_t, enum cudaMemPoolAttr, void *),
    cudaMemPoolSetAccess(cudaMemPool_t, const struct cudaMemAccessDesc *, size_t),
    cudaMemPoolGetAccess(enum cudaMemAccessFlags *, cudaMemPool_t, struct cudaMemLocation *),
    cudaMemPoolExportToShareableHandle(void *, cudaMemPool_t, enum cudaMemAllocationHandleType,
                                       unsigned),
    cudaMemPoolImportFromShareableHandle(cudaMemPool_t *, void *, enum cudaMemAllocationHandleType,
                                         unsigned),
    cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *, void *),
    cudaMemPoolImportPointer(void **, cudaMemPool_t, struct cudaMemPoolPtrExportData *);
__GPUPROOF_END_C
