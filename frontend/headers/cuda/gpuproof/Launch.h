// Launches with attributes, and graphs. They are only declared: host code is parsed, never run.
#pragma once

#include "RuntimeTypes.h"

typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef unsigned long long cudaGraphConditionalHandle;
typedef void (*cudaHostFn_t)(void *);

enum cudaAccessProperty {
  cudaAccessPropertyNormal,
  cudaAccessPropertyStreaming,
  cudaAccessPropertyPersisting
};
struct cudaAccessPolicyWindow {
  void *base_ptr;
  size_t num_bytes;
  float hitRatio;
  cudaAccessProperty hitProp, missProp;
};

enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore,
  cudaLaunchAttributeAccessPolicyWindow,
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeSynchronizationPolicy,
  cudaLaunchAttributeClusterDimension,
  cudaLaunchAttributeClusterSchedulingPolicyPreference,
  cudaLaunchAttributeProgrammaticStreamSerialization,
  cudaLaunchAttributeProgrammaticEvent,
  cudaLaunchAttributePriority,
  cudaLaunchAttributeMemSyncDomainMap,
  cudaLaunchAttributeMemSyncDomain,
  cudaLaunchAttributePreferredClusterDimension
};
union cudaLaunchAttributeValue {
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct {
    unsigned x, y, z;
  } clusterDim, preferredClusterDim;
};
struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute *attrs;
  unsigned numAttrs;
};
typedef cudaLaunchAttributeID cudaStreamAttrID;
typedef cudaLaunchAttributeValue cudaStreamAttrValue;
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow

// The kernel's type must be deduced, or the name of a template would not be resolved.
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *, void (*)(Parameters...),
                               Arguments &&...);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *, const void *, void **);

struct cudaKernelNodeParams {
  void *func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};
struct cudaMemsetParams {
  void *dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
};
struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void *userData;
};

typedef cudaError_t __gpuproof_runtime(...);
__gpuproof_runtime cudaGraphCreate, cudaGraphClone, cudaGraphUpload, cudaGraphGetNodes,
    cudaGraphAddKernelNode, cudaGraphAddMemcpyNode, cudaGraphAddMemsetNode, cudaGraphAddHostNode,
    cudaGraphAddEmptyNode, cudaGraphAddDependencies, cudaGraphExecUpdate,
    cudaGraphExecKernelNodeSetParams, cudaStreamSetAttribute, cudaStreamIsCapturing,
    cudaGraphicsMapResources, cudaGraphicsUnmapResources, cudaGraphicsUnregisterResource,
    cudaGraphicsResourceGetMappedPointer, cudaGraphicsSubResourceGetMappedArray,
    cudaDeviceGetDefaultMemPool, cudaMemPoolSetAttribute;

// These order a launch against other launches, which are never compared with it.
__GPUPROOF_DEVICE void cudaGridDependencySynchronize() {}
__GPUPROOF_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
__GPUPROOF_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned) {}
