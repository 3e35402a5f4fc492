// Cooperative groups. CUDA C++ Programming Guide: "Cooperative Groups".
#pragma once

#include "gpuproof_cuda.h"

namespace cooperative_groups {

// A group whose kind is known only at run time. The others derive from it, and hide its functions
// behind their own.
class thread_group {
public:
  __gpuproof_team __team;
  unsigned __members;

  __device__ thread_group(__gpuproof_team team, unsigned members = 0)
      : __team(team), __members(members) {}

  __device__ void sync() const;
  __device__ unsigned long long thread_rank() const;
  __device__ unsigned long long num_threads() const;
  __device__ unsigned long long size() const { return num_threads(); }
};

class thread_block : public thread_group {
public:
  __device__ thread_block() : thread_group(__gpuproof_block) {}

  static __device__ void sync() { __syncthreads(); }
  static __device__ unsigned thread_rank() { return __gpuproof_thread_rank(); }
  static __device__ unsigned num_threads() { return __gpuproof_block_threads(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 dim_threads() { return blockDim; }
  static __device__ dim3 group_dim() { return blockDim; }

  struct arrival_token {};
  __device__ arrival_token barrier_arrive() const;
  __device__ void barrier_wait(arrival_token &&) const;
};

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

#define __GPUPROOF_REGISTER(name)                                                                  \
  ({                                                                                               \
    unsigned __value;                                                                              \
    asm("mov.u32 %0, %%" name ";" : "=r"(__value));                                                \
    __value;                                                                                       \
  })
#define __GPUPROOF_REGISTERS(name)                                                                 \
  dim3(__GPUPROOF_REGISTER(name ".x"), __GPUPROOF_REGISTER(name ".y"),                             \
       __GPUPROOF_REGISTER(name ".z"))

  static __device__ dim3 cluster_index() { return __GPUPROOF_REGISTERS("clusterid"); }
  static __device__ dim3 dim_clusters() { return __GPUPROOF_REGISTERS("nclusterid"); }
  static __device__ unsigned long long num_clusters() {
    return num_blocks() / __GPUPROOF_REGISTER("cluster_nctarank");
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
  static __device__ unsigned block_rank() { return __GPUPROOF_REGISTER("cluster_ctarank"); }
  static __device__ unsigned num_blocks() { return __GPUPROOF_REGISTER("cluster_nctarank"); }
  static __device__ unsigned thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static __device__ unsigned num_threads() { return num_blocks() * thread_block::num_threads(); }
  static __device__ unsigned size() { return num_threads(); }
  static __device__ dim3 block_index() { return __GPUPROOF_REGISTERS("cluster_ctaid"); }
  static __device__ dim3 dim_blocks() { return __GPUPROOF_REGISTERS("cluster_nctaid"); }
  static __device__ dim3 dim_threads() {
    const dim3 blocks = dim_blocks(), threads = blockDim;
    return {blocks.x * threads.x, blocks.y * threads.y, blocks.z * threads.z};
  }
  template <class T> static __device__ T *map_shared_rank(T *address, int rank) {
    return (T *)__gpuproof_peer(address, rank);
  }
  static __device__ unsigned query_shared_rank(const void *address);

  struct arrival_token {};
  static __device__ arrival_token barrier_arrive() {
    asm("barrier.cluster.arrive;");
    return {};
  }
  static __device__ void barrier_wait() { asm("barrier.cluster.wait;"); }
  static __device__ void barrier_wait(arrival_token &&) { barrier_wait(); }
};

// What tiles and coalesced groups share.
template <__gpuproof_team Team> class __warp_group : public thread_group {
public:
  static constexpr __gpuproof_team __kind = Team;
  unsigned __meta_rank, __meta_size;

  __device__ __warp_group(unsigned members, unsigned metaRank, unsigned metaSize)
      : thread_group(Team, members), __meta_rank(metaRank), __meta_size(metaSize) {}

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
    return __builtin_popcount(__members & __GPUPROOF_REGISTER("lanemask_lt"));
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

template <unsigned Size, class Parent = void>
class thread_block_tile : public __warp_group<__gpuproof_tile> {
public:
  __device__ thread_block_tile(unsigned metaRank, unsigned metaSize)
      : __warp_group(Size, metaRank, metaSize) {}
  template <class Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &other) : __warp_group(other) {}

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
#undef __GPUPROOF_REGISTERS
#undef __GPUPROOF_REGISTER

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
__GPUPROOF_QUERY(num_threads, __members)
#undef __GPUPROOF_QUERY

// The scratch memory of large tiles before sm_80, which only the library touches.
template <unsigned MaxBlockSize = 1024, unsigned = 0> struct block_tile_memory {};

__GPUPROOF_DEVICE thread_block this_thread_block() { return {}; }
template <unsigned A, unsigned B>
__device__ thread_block this_thread_block(block_tile_memory<A, B> &) {
  return {};
}
__GPUPROOF_DEVICE grid_group this_grid() { return {}; }
__GPUPROOF_DEVICE cluster_group this_cluster() { return {}; }
__GPUPROOF_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {unsigned(parent.thread_rank() / Size), unsigned((parent.size() + Size - 1) / Size)};
}
__GPUPROOF_DEVICE thread_block_tile<1> this_thread() { return tiled_partition<1>(thread_block()); }

__GPUPROOF_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  const unsigned part = parent.thread_rank() / size;
  return coalesced_group(__match_any_sync(parent.__members, part), part,
                         (parent.size() + size - 1) / size);
}
__GPUPROOF_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  if (parent.__team == __gpuproof_lanes)
    return tiled_partition(coalesced_group(parent.__members), size);
  return {__gpuproof_tile, size};
}

template <class Group, class Label>
__device__ coalesced_group labeled_partition(const Group &parent, Label label) {
  return coalesced_group(__match_any_sync(parent.__mask(), label), __gpuproof_obscured(0u),
                         __gpuproof_obscured(0u));
}
template <class Group> __device__ coalesced_group binary_partition(const Group &parent, bool side) {
  return coalesced_group(__match_any_sync(parent.__mask(), side), side, 2);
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
               0, __gpuproof_arbitrary<unsigned>(), 0, 0) %
           group.size();
  else
    return group.shfl(__gpuproof_arbitrary<unsigned>(), 0) % group.size();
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
