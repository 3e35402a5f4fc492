// Cooperative groups. CUDA C++ Programming Guide: "Cooperative Groups".
#pragma once

#include "../gpuproof_cuda.h"
#include "ThreadScope.h"

namespace cooperative_groups {

// A group whose kind is known only at run time. The others derive from it, and hide its functions
// behind their own.
class alignas(8) thread_group {
public:
  static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_device;
  __gpuproof_group_kind __team;
  unsigned __members;
  // Of a tile. The last one of a block may have fewer threads than `__members`.
  unsigned __threads;
  unsigned short __meta_rank, __meta_size;

  __device__ thread_group(__gpuproof_group_kind team, unsigned members = 0, unsigned threads = 0,
                          unsigned metaRank = 0, unsigned metaSize = 1)
      : __team(team), __members(members), __threads(threads), __meta_rank(metaRank),
        __meta_size(metaSize) {}

  __device__ void sync() const;
  __device__ unsigned long long thread_rank() const;
  __device__ unsigned long long num_threads() const;
  __device__ unsigned long long size() const { return num_threads(); }
};

class thread_block : public thread_group {
public:
  static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_block;
  void *__tile_memory = nullptr;

  __device__ thread_block() : thread_group(__gpuproof_block) {}

  static __device__ void sync() { __barrier_sync(0); }
  static __device__ unsigned thread_rank() { return __gpuproof_thread_rank(); }
  static __device__ unsigned num_threads() { return __gpuproof_block_threads(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 dim_threads() { return blockDim; }
  static __device__ dim3 group_dim() { return blockDim; }

  // The toolkit does all the work at the wait.
  struct arrival_token {};
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token &&) const { sync(); }
};

__GPUPROOF_DEVICE dim3 __threads_of(dim3 blocks) {
  const dim3 threads = blockDim;
  return {blocks.x * threads.x, blocks.y * threads.y, blocks.z * threads.z};
}
__GPUPROOF_DEVICE dim3 __thread_in(dim3 block) {
  const dim3 first = __threads_of(block), thread = threadIdx;
  return {first.x + thread.x, first.y + thread.y, first.z + thread.z};
}

class grid_group : public thread_group {
public:
  __device__ grid_group() : thread_group(__gpuproof_grid) {}

  static __device__ void sync() { __gpuproof_barrier(__gpuproof_grid, 0); }
  __device__ bool is_valid() const;
  static __device__ unsigned long long block_rank() { return __gpuproof_block_rank(); }
  static __device__ unsigned long long thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static __device__ unsigned long long num_blocks() { return __gpuproof_grid_blocks(); }
  static __device__ unsigned long long num_threads() {
    return num_blocks() * thread_block::num_threads();
  }
  static __device__ unsigned long long size() { return num_threads(); }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ dim3 dim_blocks() { return gridDim; }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 thread_index() { return __thread_in(blockIdx); }
  static __device__ dim3 dim_threads() { return __threads_of(gridDim); }

  using arrival_token = unsigned;
  __device__ arrival_token barrier_arrive() const;
  __device__ void barrier_wait(arrival_token &&) const;

  static __device__ dim3 cluster_index() { return __clusterIdx(); }
  static __device__ dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static __device__ unsigned long long num_clusters() {
    return num_blocks() / __clusterSizeInBlocks();
  }
  static __device__ unsigned long long cluster_rank() {
    const dim3 index = cluster_index(), clusters = dim_clusters();
    return (1ull * index.z * clusters.y + index.y) * clusters.x + index.x;
  }
};

class cluster_group : public thread_group {
public:
  __device__ cluster_group() : thread_group(__gpuproof_cluster) {}

  static __device__ void sync() { __gpuproof_barrier(__gpuproof_cluster, 0); }
  static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __device__ unsigned thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static __device__ unsigned num_threads() { return num_blocks() * thread_block::num_threads(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __device__ dim3 dim_blocks() { return __clusterDim(); }
  static __device__ dim3 thread_index() { return __thread_in(block_index()); }
  static __device__ dim3 dim_threads() { return __threads_of(dim_blocks()); }
  template <class T> static __device__ T *map_shared_rank(T *address, int rank) {
    return (T *)__gpuproof_map_shared_rank(address, rank);
  }
  static __device__ unsigned query_shared_rank(const void *address);

  struct arrival_token {};
  static __device__ arrival_token barrier_arrive() {
    __cluster_barrier_arrive();
    return {};
  }
  static __device__ void barrier_wait() { __cluster_barrier_wait(); }
  static __device__ void barrier_wait(arrival_token &&) { barrier_wait(); }
};

// What tiles and coalesced groups share.
template <__gpuproof_group_kind Team> class __warp_group : public thread_group {
public:
  static constexpr __gpuproof_group_kind __kind = Team;
  static constexpr cuda::thread_scope thread_scope = cuda::thread_scope_block;

  __device__ __warp_group(unsigned members, unsigned metaRank, unsigned metaSize)
      : thread_group(Team, members, members, metaRank, metaSize) {}

  __device__ void sync() const { __gpuproof_barrier(Team, __members); }
  __device__ unsigned meta_group_rank() const { return __meta_rank; }
  __device__ unsigned meta_group_size() const { return __meta_size; }
  __device__ int any(int vote) const {
    return __gpuproof_reduced<Team, __gpuproof_or>(__members, vote != 0);
  }
  __device__ int all(int vote) const {
    return __gpuproof_reduced<Team, __gpuproof_and>(__members, vote != 0);
  }
};

class coalesced_group : public __warp_group<__gpuproof_lanes> {
public:
  __device__ explicit coalesced_group(unsigned mask, unsigned metaRank = 0, unsigned metaSize = 1)
      : __warp_group(mask, metaRank, metaSize) {}

  __device__ unsigned __mask() const { return __members; }
  __device__ unsigned thread_rank() const {
    unsigned below;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    return __builtin_popcount(__members & below);
  }
  __device__ unsigned num_threads() const { return __builtin_popcount(__members); }
  __device__ unsigned size() const { return num_threads(); }

  template <class T> __device__ T shfl(T value, unsigned rank) const {
    return __shfl_sync(__members, value, rank == 0 ? __builtin_ctz(__members) : __lane_of(rank));
  }
  template <class T> __device__ T shfl_up(T value, unsigned distance) const {
    return shfl(value, thread_rank() - distance * (distance <= thread_rank()));
  }
  template <class T> __device__ T shfl_down(T value, unsigned distance) const {
    return shfl(value, thread_rank() + distance * (distance < size() - thread_rank()));
  }
  __device__ unsigned ballot(int vote) const {
    return __reduce_or_sync(__members, unsigned(vote != 0) << thread_rank());
  }
  template <class T> __device__ unsigned match_any(T value) const {
    const unsigned alike = __match_any_sync(__members, value);
    return __members == ~0u ? alike : __gpuproof_obscured(alike);
  }
  template <class T> __device__ unsigned match_all(T value, int &areAlike) const {
    __match_all_sync(__members, value, &areAlike);
    return areAlike * (~0u >> (32 - size()));
  }

private:
  // A binary search for the highest lane that has at most `rank` members below it.
  template <unsigned Step = 16>
  __device__ unsigned __lane_of(unsigned rank, unsigned low = 0) const {
    if constexpr (Step == 0)
      return low;
    else
      return __lane_of<Step / 2>(
          rank, low + Step * (__builtin_popcount(__members & ((1u << (low + Step)) - 1)) <= rank));
  }
};

template <unsigned Size> class __tile : public __warp_group<__gpuproof_tile> {
public:
  // A tile of several warps has a barrier in memory, which making it resets for all of `source`.
  template <class Source>
  __device__ __tile(const Source &source, unsigned metaRank, unsigned metaSize)
      : __warp_group(Size, metaRank, metaSize) {
    if constexpr (Size > 32 && __gpuproof_arch >= 800)
      source.sync();
  }

  static __device__ void sync() { __gpuproof_barrier(__gpuproof_tile, Size); }
  static __device__ unsigned __mask() {
    return ~0u >> (32 - Size) << (thread_block::thread_rank() % 32 / Size * Size);
  }
  static __device__ unsigned thread_rank() { return thread_block::thread_rank() % Size; }
  static constexpr unsigned num_threads() { return Size; }
  static constexpr unsigned size() { return Size; }

#define __GPUPROOF_SHUFFLE(name, kind)                                                             \
  template <class T> __device__ T name(T value, unsigned source) const {                           \
    return __gpuproof_shuffle<__gpuproof_tile, kind>(Size, value, source, Size);                   \
  }
  __GPUPROOF_SHUFFLE(shfl, __gpuproof_from_lane)
  __GPUPROOF_SHUFFLE(shfl_up, __gpuproof_from_below)
  __GPUPROOF_SHUFFLE(shfl_down, __gpuproof_from_above)
  __GPUPROOF_SHUFFLE(shfl_xor, __gpuproof_from_xor)
#undef __GPUPROOF_SHUFFLE

  __device__ unsigned ballot(int vote) const {
    return __gpuproof_lanes_with<__gpuproof_tile, __gpuproof_ballot>(Size, vote != 0);
  }
  template <class T> __device__ unsigned match_any(T value) const {
    return __gpuproof_lanes_with<__gpuproof_tile, __gpuproof_match>(Size, +value);
  }
  template <class T> __device__ unsigned match_all(T value, int &areAlike) const {
    return __gpuproof_match_all<__gpuproof_tile>(Size, +value, areAlike);
  }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public __tile<Size> {
public:
  __device__ explicit thread_block_tile(const Parent &parent)
      : __tile<Size>(parent, meta_group_rank(), meta_group_size()) {}

  static __device__ unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
  static __device__ unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
};
template <unsigned Size> class thread_block_tile<Size> : public __tile<Size> {
public:
  using __tile<Size>::__tile;
  template <class Parent>
  __device__ thread_block_tile(const thread_block_tile<Size, Parent> &other)
      : __tile<Size>(other, other.meta_group_rank(), other.meta_group_size()) {}

  __device__ operator coalesced_group() const {
    static_assert(Size <= 32);
    return coalesced_group(this->__mask(), this->meta_group_rank(), this->meta_group_size());
  }
};

__GPUPROOF_DEVICE void thread_group::sync() const {
  switch (__team) {
  case __gpuproof_lanes:
    return __syncwarp(__members);
  case __gpuproof_tile:
    return __gpuproof_barrier(__gpuproof_tile, __members);
  case __gpuproof_cluster:
    return cluster_group::sync();
  case __gpuproof_grid:
    return grid_group::sync();
  default:
    return thread_block::sync();
  }
}

#define __GPUPROOF_QUERY(name, ofTile)                                                             \
  __GPUPROOF_DEVICE unsigned long long thread_group::name() const {                                \
    switch (__team) {                                                                              \
    case __gpuproof_lanes:                                                                         \
      return coalesced_group(__members).name();                                                    \
    case __gpuproof_tile:                                                                          \
      return ofTile;                                                                               \
    case __gpuproof_cluster:                                                                       \
      return cluster_group::name();                                                                \
    case __gpuproof_grid:                                                                          \
      return grid_group::name();                                                                   \
    default:                                                                                       \
      return thread_block::name();                                                                 \
    }                                                                                              \
  }
__GPUPROOF_QUERY(thread_rank, thread_block::thread_rank() % __members)
__GPUPROOF_QUERY(num_threads, __threads)
#undef __GPUPROOF_QUERY

// The scratch memory of large tiles before sm_80, which only the library touches.
template <unsigned MaxBlockSize = 1024, unsigned = 0> struct alignas(8) block_tile_memory {
#if __CUDA_ARCH__ < 800
  char __scratch[32 + MaxBlockSize / 32 * 8];
#endif
};

__GPUPROOF_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned A, unsigned B>
__device__ thread_block this_thread_block(block_tile_memory<A, B> &) {
  if (__gpuproof_arch < 800)
    thread_block::sync();
  return {};
}
__GPUPROOF_DEVICE grid_group this_grid() { return {}; }
__GPUPROOF_DEVICE cluster_group this_cluster() { return {}; }
__GPUPROOF_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(parent);
}
__GPUPROOF_DEVICE thread_block_tile<1> this_thread() { return {thread_block(), 0, 1}; }

__GPUPROOF_DEVICE void __check_tile_size(unsigned size) {
  __gpuproof_assert((size - 1 < 32) & ((size & (size - 1)) == 0),
                    "the size of a tile, given as an argument, is a power of two up to 32");
}
__GPUPROOF_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  __check_tile_size(size);
  const unsigned part = parent.thread_rank() / size;
  const bool isWhole = parent.size() <= size;
  return coalesced_group(__match_any_sync(parent.__members, part),
                         isWhole ? parent.meta_group_rank() : part,
                         isWhole ? parent.meta_group_size() : (parent.size() + size - 1) / size);
}
__GPUPROOF_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  if (parent.__team == __gpuproof_lanes)
    return tiled_partition(coalesced_group(parent.__members), size);
  __check_tile_size(size);
  const bool isTile = parent.__team == __gpuproof_tile;
  const unsigned width = isTile ? min(size, parent.__members) : size;
  const unsigned rank = isTile ? parent.thread_rank() : thread_block::thread_rank();
  const unsigned threads = isTile ? parent.__threads : thread_block::size();
  return {__gpuproof_tile, width, min(width, threads - rank / width * width)};
}

// If all vote alike there is one part.
template <class Group> __device__ coalesced_group binary_partition(const Group &parent, bool side) {
  const unsigned ayes = __ballot_sync(parent.__mask(), side);
  const bool isSplit = (ayes != 0) & (ayes != parent.__mask());
  return coalesced_group(__match_any_sync(parent.__mask(), side), isSplit & side, 1 + isSplit);
}

// The parts are numbered in the order of their first lanes.
template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group &parent, Label label) {
  if constexpr (__is_same(Label, bool))
    return binary_partition(parent, label);
  const unsigned members = __match_any_sync(parent.__mask(), label), first = members & -members;
  const unsigned firsts =
      __ballot_sync(parent.__mask(), first == 1u << thread_block::thread_rank() % 32);
  return coalesced_group(members, __builtin_popcount(firsts & (first - 1)),
                         __builtin_popcount(firsts));
}

template <class Group> __device__ void sync(const Group &group) { group.sync(); }
template <class Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <class Group> __device__ auto thread_rank(const Group &group) -> decltype(group.size()) {
  return group.thread_rank();
}
template <class Group> __device__ auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}

// Which thread is chosen is unspecified.
template <class Group> __device__ unsigned __chosen_rank(const Group &group) {
  if constexpr (__is_base_of(thread_block, Group))
    return __gpuproof_shuffle<__gpuproof_block, __gpuproof_from_lane>(
               0, __gpuproof_havoc<unsigned>(), 0, 0) %
           group.size();
  else
    return group.shfl(__gpuproof_havoc<unsigned>(), 0) % group.size();
}
template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == __chosen_rank(group))
    function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group &group, Function &&function,
                                     Arguments &&...arguments)
    -> __gpuproof_plain<decltype(function(static_cast<Arguments &&>(arguments)...))> {
  __gpuproof_plain<decltype(function(static_cast<Arguments &&>(arguments)...))> result{};
  const unsigned chosen = __chosen_rank(group);
  if (group.thread_rank() == chosen)
    result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, chosen);
}

namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups
