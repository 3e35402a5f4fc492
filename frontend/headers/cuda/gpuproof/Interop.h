// Memory and semaphores that the runtime shares with graphics APIs and with other processes.
#pragma once

#include "RuntimeTypes.h"

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

#define cudaExternalMemoryDedicated 1
#define cudaIpcMemLazyEnablePeerAccess 1

// clang-format off
enum cudaGraphicsMapFlags {
  cudaGraphicsMapFlagsNone, cudaGraphicsMapFlagsReadOnly, cudaGraphicsMapFlagsWriteDiscard
};
enum cudaGraphicsRegisterFlags {
  cudaGraphicsRegisterFlagsNone, cudaGraphicsRegisterFlagsReadOnly,
  cudaGraphicsRegisterFlagsWriteDiscard, cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
  cudaGraphicsRegisterFlagsTextureGather = 8
};
enum cudaExternalMemoryHandleType {
  cudaExternalMemoryHandleTypeOpaqueFd = 1, cudaExternalMemoryHandleTypeOpaqueWin32,
  cudaExternalMemoryHandleTypeOpaqueWin32Kmt, cudaExternalMemoryHandleTypeNvSciBuf = 8
};
enum cudaExternalSemaphoreHandleType {
  cudaExternalSemaphoreHandleTypeOpaqueFd = 1, cudaExternalSemaphoreHandleTypeOpaqueWin32,
  cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt, cudaExternalSemaphoreHandleTypeNvSciSync = 6,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd = 9,
  cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32
};
// clang-format on

typedef struct cudaIpcMemHandle_st {
  char reserved[64];
} cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st {
  char reserved[64];
} cudaIpcEventHandle_t;

union __gpuproof_external_handle {
  int fd;
  struct {
    void *handle;
    const void *name;
  } win32;
  const void *nvSciBufObject, *nvSciSyncObj;
};
struct cudaExternalMemoryHandleDesc {
  enum cudaExternalMemoryHandleType type;
  union __gpuproof_external_handle handle;
  unsigned long long size;
  unsigned flags, reserved[16];
};
struct cudaExternalMemoryBufferDesc {
  unsigned long long offset, size;
  unsigned flags, reserved[16];
};
struct cudaExternalMemoryMipmappedArrayDesc {
  unsigned long long offset;
  struct cudaChannelFormatDesc formatDesc;
  struct cudaExtent extent;
  unsigned flags, numLevels, reserved[16];
};
struct cudaExternalSemaphoreHandleDesc {
  enum cudaExternalSemaphoreHandleType type;
  union __gpuproof_external_handle handle;
  unsigned flags, reserved[16];
};

struct __gpuproof_semaphore_state {
  struct {
    unsigned long long value;
  } fence;
  struct {
    void *fence;
  } nvSciSync;
  struct {
    unsigned long long key;
    unsigned timeoutMs;
  } keyedMutex;
  unsigned reserved[10];
};
struct cudaExternalSemaphoreSignalParams {
  struct __gpuproof_semaphore_state params;
  unsigned flags, reserved[16];
};
struct cudaExternalSemaphoreWaitParams {
  struct __gpuproof_semaphore_state params;
  unsigned flags, reserved[16];
};

__GPUPROOF_BEGIN_C
cudaError_t cudaGraphicsResourceGetMappedPointer(void **, size_t *, cudaGraphicsResource_t),
    cudaExternalMemoryGetMappedBuffer(void **, cudaExternalMemory_t,
                                      const struct cudaExternalMemoryBufferDesc *),
    cudaIpcOpenMemHandle(void **, cudaIpcMemHandle_t, unsigned),
    cudaIpcGetMemHandle(cudaIpcMemHandle_t *, void *), cudaIpcCloseMemHandle(void *);
__gpuproof_runtime cudaGraphicsMapResources, cudaGraphicsUnmapResources,
    cudaGraphicsUnregisterResource, cudaGraphicsResourceSetMapFlags,
    cudaGraphicsSubResourceGetMappedArray, cudaImportExternalMemory, cudaDestroyExternalMemory,
    cudaExternalMemoryGetMappedMipmappedArray, cudaImportExternalSemaphore,
    cudaDestroyExternalSemaphore, cudaSignalExternalSemaphoresAsync,
    cudaWaitExternalSemaphoresAsync, cudaIpcGetEventHandle, cudaIpcOpenEventHandle;
__GPUPROOF_END_C
