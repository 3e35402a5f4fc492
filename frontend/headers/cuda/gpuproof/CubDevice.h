// CUB's device-wide algorithms. They are only declared, so that the host code around a launch
// compiles.
#pragma once

#include "CubCore.h"

namespace cub {

// Each takes its temporary storage and the size of that first.
#define __GPUPROOF_ALGORITHM(name)                                                                 \
  template <class... A> __host__ __device__ static cudaError_t name(void *, size_t &, A...)
struct DeviceAdjacentDifference {
  __GPUPROOF_ALGORITHM(SubtractLeft);
  __GPUPROOF_ALGORITHM(SubtractLeftCopy);
  __GPUPROOF_ALGORITHM(SubtractRight);
  __GPUPROOF_ALGORITHM(SubtractRightCopy);
};
struct DeviceHistogram {
  __GPUPROOF_ALGORITHM(HistogramEven);
  __GPUPROOF_ALGORITHM(HistogramRange);
};
struct DeviceMergeSort {
  __GPUPROOF_ALGORITHM(SortKeys);
  __GPUPROOF_ALGORITHM(SortPairs);
  __GPUPROOF_ALGORITHM(StableSortKeys);
  __GPUPROOF_ALGORITHM(StableSortPairs);
};
struct DevicePartition {
  __GPUPROOF_ALGORITHM(Flagged);
  __GPUPROOF_ALGORITHM(If);
};
struct DeviceRadixSort {
  __GPUPROOF_ALGORITHM(SortKeys);
  __GPUPROOF_ALGORITHM(SortKeysDescending);
  __GPUPROOF_ALGORITHM(SortPairs);
  __GPUPROOF_ALGORITHM(SortPairsDescending);
};
struct DeviceReduce {
  __GPUPROOF_ALGORITHM(Reduce);
  __GPUPROOF_ALGORITHM(Sum);
  __GPUPROOF_ALGORITHM(Min);
  __GPUPROOF_ALGORITHM(Max);
  __GPUPROOF_ALGORITHM(ArgMin);
  __GPUPROOF_ALGORITHM(ArgMax);
  __GPUPROOF_ALGORITHM(TransformReduce);
  __GPUPROOF_ALGORITHM(ReduceByKey);
};
struct DeviceRunLengthEncode {
  __GPUPROOF_ALGORITHM(Encode);
  __GPUPROOF_ALGORITHM(NonTrivialRuns);
};
struct DeviceScan {
  __GPUPROOF_ALGORITHM(ExclusiveSum);
  __GPUPROOF_ALGORITHM(ExclusiveScan);
  __GPUPROOF_ALGORITHM(InclusiveSum);
  __GPUPROOF_ALGORITHM(InclusiveScan);
  __GPUPROOF_ALGORITHM(ExclusiveSumByKey);
  __GPUPROOF_ALGORITHM(InclusiveSumByKey);
};
struct DeviceSegmentedRadixSort {
  __GPUPROOF_ALGORITHM(SortKeys);
  __GPUPROOF_ALGORITHM(SortKeysDescending);
  __GPUPROOF_ALGORITHM(SortPairs);
  __GPUPROOF_ALGORITHM(SortPairsDescending);
};
struct DeviceSegmentedReduce {
  __GPUPROOF_ALGORITHM(Reduce);
  __GPUPROOF_ALGORITHM(Sum);
  __GPUPROOF_ALGORITHM(Min);
  __GPUPROOF_ALGORITHM(Max);
  __GPUPROOF_ALGORITHM(ArgMin);
  __GPUPROOF_ALGORITHM(ArgMax);
};
struct DeviceSegmentedSort {
  __GPUPROOF_ALGORITHM(SortKeys);
  __GPUPROOF_ALGORITHM(SortKeysDescending);
  __GPUPROOF_ALGORITHM(SortPairs);
  __GPUPROOF_ALGORITHM(SortPairsDescending);
};
struct DeviceSelect {
  __GPUPROOF_ALGORITHM(Flagged);
  __GPUPROOF_ALGORITHM(If);
  __GPUPROOF_ALGORITHM(Unique);
  __GPUPROOF_ALGORITHM(UniqueByKey);
};
#undef __GPUPROOF_ALGORITHM

} // namespace cub
