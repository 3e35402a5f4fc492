// CUB's block-wide and warp-wide collectives. Values that only change places among threads are not
// computed. CUB: "Block-Wide Collective Primitives" and "Warp-Wide Collective Primitives".
#pragma once

#include "../gpuproof/CubCore.h"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

#define __GPUPROOF_ALGORITHMS(Name, PREFIX)                                                        \
  enum Name {                                                                                      \
    PREFIX##_DIRECT,                                                                               \
    PREFIX##_STRIPED,                                                                              \
    PREFIX##_VECTORIZE,                                                                            \
    PREFIX##_TRANSPOSE,                                                                            \
    PREFIX##_WARP_TRANSPOSE,                                                                       \
    PREFIX##_WARP_TRANSPOSE_TIMESLICED,                                                            \
  };
__GPUPROOF_ALGORITHMS(BlockLoadAlgorithm, BLOCK_LOAD)
__GPUPROOF_ALGORITHMS(BlockStoreAlgorithm, BLOCK_STORE)
#undef __GPUPROOF_ALGORITHMS
enum WarpLoadAlgorithm {
  WARP_LOAD_DIRECT,
  WARP_LOAD_STRIPED,
  WARP_LOAD_VECTORIZE,
  WARP_LOAD_TRANSPOSE
};
enum WarpStoreAlgorithm {
  WARP_STORE_DIRECT,
  WARP_STORE_STRIPED,
  WARP_STORE_VECTORIZE,
  WARP_STORE_TRANSPOSE
};

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1,
          int = 0>
struct BlockReduce : __reducer<__gpuproof_block, T, X * Y * Z> {
  using BlockReduce::__reducer::__reducer;
};

template <class T, int Threads = 32, int = 0>
struct WarpReduce : __reducer<__gpuproof_tile, T, Threads> {
  using WarpReduce::__reducer::__reducer;

  template <class Flag> __device__ T HeadSegmentedSum(T value, Flag) { return this->Sum(value, 0); }
  template <class Flag> __device__ T TailSegmentedSum(T value, Flag) { return this->Sum(value, 0); }
  template <class Flag, class Operator>
  __device__ T HeadSegmentedReduce(T value, Flag, Operator combine) {
    return this->Reduce(value, combine, 0);
  }
  template <class Flag, class Operator>
  __device__ T TailSegmentedReduce(T value, Flag, Operator combine) {
    return this->Reduce(value, combine, 0);
  }
};

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
struct BlockScan : __scanner<__gpuproof_block, T, X * Y * Z> {
  using BlockScan::__scanner::__scanner;
};

template <class T, int Threads = 32, int = 0>
struct WarpScan : __scanner<__gpuproof_tile, T, Threads> {
  using WarpScan::__scanner::__scanner;

  __device__ T Broadcast(T value, unsigned lane) {
    this->__use_storage();
    return __gpuproof_shuffle<__gpuproof_tile, __gpuproof_from_lane>(Threads, value, lane, Threads);
  }
};

// A thread's items are every `Stride`th of a run of `Stride * Items`, and the runs follow each
// other.
template <int Stride, int Items> __device__ int __place(int rank, int item) {
  return Stride == 1   ? rank * Items + item
         : Stride > 32 ? rank + item * Stride
                       : rank / Stride * Stride * Items + rank % Stride + item * Stride;
}

#define __GPUPROOF_DIRECT(Name, Template, Stride)                                                  \
  template <__GPUPROOF_LIST Template, class T, int Items, class Iterator>                          \
  __device__ void LoadDirect##Name(int rank, Iterator from, T(&items)[Items]) {                    \
    __each<Items>([&](int i) { items[i] = from[__place<Stride, Items>(rank, i)]; });               \
  }                                                                                                \
  template <__GPUPROOF_LIST Template, class T, int Items, class Iterator>                          \
  __device__ void LoadDirect##Name(int rank, Iterator from, T(&items)[Items], int valid) {         \
    __each<Items>([&](int i) {                                                                     \
      if (__place<Stride, Items>(rank, i) < valid)                                                 \
        items[i] = from[__place<Stride, Items>(rank, i)];                                          \
    });                                                                                            \
  }                                                                                                \
  template <__GPUPROOF_LIST Template, class T, int Items, class Iterator, class Default>           \
  __device__ void LoadDirect##Name(int rank, Iterator from, T(&items)[Items], int valid,           \
                                   Default otherwise) {                                            \
    __each<Items>([&](int i) { items[i] = otherwise; });                                           \
    LoadDirect##Name<Stride>(rank, from, items, valid);                                            \
  }                                                                                                \
  template <__GPUPROOF_LIST Template, class T, int Items, class Iterator>                          \
  __device__ void StoreDirect##Name(int rank, Iterator to, T(&items)[Items]) {                     \
    __each<Items>([&](int i) { to[__place<Stride, Items>(rank, i)] = items[i]; });                 \
  }                                                                                                \
  template <__GPUPROOF_LIST Template, class T, int Items, class Iterator>                          \
  __device__ void StoreDirect##Name(int rank, Iterator to, T(&items)[Items], int valid) {          \
    __each<Items>([&](int i) {                                                                     \
      if (__place<Stride, Items>(rank, i) < valid)                                                 \
        to[__place<Stride, Items>(rank, i)] = items[i];                                            \
    });                                                                                            \
  }
__GPUPROOF_DIRECT(Blocked, (int Stride = 1), Stride)
__GPUPROOF_DIRECT(Striped, (int Stride), Stride)
__GPUPROOF_DIRECT(WarpStriped, (int Stride = 32), Stride)
#undef __GPUPROOF_DIRECT

// Loads and stores number their algorithms alike. Only those that transpose use their storage.
template <__gpuproof_team Team, class T, int Threads, int Items, int Algorithm>
    struct __mover : __collective < Team,
    Threads, Algorithm<BLOCK_LOAD_TRANSPOSE ? 1 : Threads * Items * sizeof(T)> {
  using __mover::__collective::__collective;

  static constexpr bool __transposes = Algorithm >= BLOCK_LOAD_TRANSPOSE;
  static constexpr int __stride = Algorithm > BLOCK_LOAD_TRANSPOSE ? 32
                                  : Algorithm % 2 == 1             ? Threads
                                                                   : 1;

  template <class Iterator, class... Limits>
  __device__ void Load(Iterator from, T (&items)[Items], Limits... limits) {
    LoadDirectStriped<__stride>(this->__rank(), from, items, limits...);
    if constexpr (__transposes)
      this->__permute(items);
  }
  template <class Iterator, class... Limits>
  __device__ void Store(Iterator to, T (&items)[Items], Limits... limits) {
    if constexpr (__transposes)
      this->__permute(items);
    StoreDirectStriped<__stride>(this->__rank(), to, items, limits...);
  }
};

template <class T, int X, int Items, BlockLoadAlgorithm A = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1,
          int = 0>
using BlockLoad = __mover<__gpuproof_block, T, X * Y * Z, Items, A>;
template <class T, int X, int Items, BlockStoreAlgorithm A = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int = 0>
using BlockStore = __mover<__gpuproof_block, T, X * Y * Z, Items, A>;
template <class T, int Items, WarpLoadAlgorithm A = WARP_LOAD_DIRECT, int Threads = 32, int = 0>
using WarpLoad = __mover<__gpuproof_tile, T, Threads, Items, A>;
template <class T, int Items, WarpStoreAlgorithm A = WARP_STORE_DIRECT, int Threads = 32, int = 0>
using WarpStore = __mover<__gpuproof_tile, T, Threads, Items, A>;

template <__gpuproof_team Team, class T, int Threads, int Items>
struct __exchanger : __collective<Team, Threads, Threads * Items * sizeof(T)> {
  using __exchanger::__collective::__collective;

#define __GPUPROOF_REARRANGE(Name)                                                                 \
  __device__ void Name(T(&items)[Items]) { this->__permute(items); }                               \
  template <class U> __device__ void Name(const T(&)[Items], U(&out)[Items]) {                     \
    this->__permute(out);                                                                          \
  }
  __GPUPROOF_REARRANGE(StripedToBlocked)
  __GPUPROOF_REARRANGE(BlockedToStriped)
  __GPUPROOF_REARRANGE(WarpStripedToBlocked)
  __GPUPROOF_REARRANGE(BlockedToWarpStriped)
#undef __GPUPROOF_REARRANGE
};

template <class T, int X, int Items, bool = false, int Y = 1, int Z = 1, int = 0>
using BlockExchange = __exchanger<__gpuproof_block, T, X * Y * Z, Items>;
template <class T, int Items, int Threads = 32, int = 0>
using WarpExchange = __exchanger<__gpuproof_tile, T, Threads, Items>;

template <class Key, int X, int Items, class Value = NullType, int = 4, bool = true,
          BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS, int = 0, int Y = 1, int Z = 1, int = 0>
struct BlockRadixSort : __collective<__gpuproof_block, X * Y * Z, X * Y * Z * Items * sizeof(Key)> {
  using BlockRadixSort::__collective::__collective;

#define __GPUPROOF_SORT(Name)                                                                      \
  __device__ void Name(Key(&keys)[Items], int = 0, int = 0) { this->__permute(keys); }             \
  __device__ void Name(Key(&keys)[Items], Value(&values)[Items], int = 0, int = 0) {               \
    this->__permute(keys);                                                                         \
    __gpuproof_obscure(values, sizeof(values), alignof(Value));                                    \
  }
  __GPUPROOF_SORT(Sort)
  __GPUPROOF_SORT(SortDescending)
  __GPUPROOF_SORT(SortBlockedToStriped)
  __GPUPROOF_SORT(SortDescendingBlockedToStriped)
#undef __GPUPROOF_SORT
};

template <__gpuproof_team Team, class Key, int Threads, int Items, class Value>
struct __merger : __collective<Team, Threads, Threads * Items * sizeof(Key)> {
  using __merger::__collective::__collective;

  // The comparison is made once, so that whatever it accesses is checked.
  template <class Less> __device__ void Sort(Key (&keys)[Items], Less less) {
    this->__permute(keys);
    less(keys[0], __gpuproof_obscured(keys[0]));
  }
  template <class Less> __device__ void Sort(Key (&keys)[Items], Less less, int, Key) {
    Sort(keys, less);
  }
  template <class Less, class... Limits>
  __device__ void Sort(Key (&keys)[Items], Value (&values)[Items], Less less, Limits...) {
    Sort(keys, less);
    __gpuproof_obscure(values, sizeof(values), alignof(Value));
  }
  template <class... Arguments> __device__ void StableSort(Arguments &&...arguments) {
    Sort(arguments...);
  }
};

template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1>
using BlockMergeSort = __merger<__gpuproof_block, Key, X * Y * Z, Items, Value>;
template <class Key, int Items, int Threads = 32, class Value = NullType, int = 0>
using WarpMergeSort = __merger<__gpuproof_tile, Key, Threads, Items, Value>;

} // namespace cub
