// The cluster of a block, as the toolkit's intrinsics give it. PTX ISA: "Special Registers",
// "mapa" and "barrier.cluster".
#pragma once

#include "VectorTypes.h"

#define __GPUPROOF_CLUSTER_SHAPE(name, source)                                                     \
  __GPUPROOF_DEVICE dim3 name() {                                                                  \
    unsigned x, y, z;                                                                              \
    asm("mov.u32 %0, %%" source ".x; mov.u32 %1, %%" source ".y; mov.u32 %2, %%" source ".z;"      \
        : "=r"(x), "=r"(y), "=r"(z));                                                              \
    return dim3(x, y, z);                                                                          \
  }
__GPUPROOF_CLUSTER_SHAPE(__clusterDim, "cluster_nctaid")
__GPUPROOF_CLUSTER_SHAPE(__clusterRelativeBlockIdx, "cluster_ctaid")
__GPUPROOF_CLUSTER_SHAPE(__clusterGridDimInClusters, "nclusterid")
__GPUPROOF_CLUSTER_SHAPE(__clusterIdx, "clusterid")
#undef __GPUPROOF_CLUSTER_SHAPE

__GPUPROOF_DEVICE unsigned __clusterRelativeBlockRank() {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}
__GPUPROOF_DEVICE unsigned __clusterSizeInBlocks() {
  unsigned count;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(count));
  return count;
}

__GPUPROOF_DEVICE void *__cluster_map_shared_rank(const void *shared, unsigned rank) {
  return __gpuproof_map_shared_rank(shared, rank);
}

__GPUPROOF_DEVICE void __cluster_barrier_arrive() { asm("barrier.cluster.arrive;"); }
__GPUPROOF_DEVICE void __cluster_barrier_arrive_relaxed() {
  asm("barrier.cluster.arrive.relaxed;");
}
__GPUPROOF_DEVICE void __cluster_barrier_wait() { asm("barrier.cluster.wait;"); }

// Not modelled.
__device__ unsigned __clusterDimIsSpecified(), __cluster_query_shared_rank(const void *),
    __isCtaShared(const void *), __isClusterShared(const void *);
__device__ uint2 __cluster_map_shared_multicast(const void *, unsigned);
