// What CUB's collectives share: operators, thread utilities, teams and temporary storage.
//
// Storage has the layout of CUB 3.0, and a collective has its barriers. It also makes the accesses
// that CUB makes before the first barrier and after the last, since only those can meet the
// caller's. Of those in between, it makes enough to reach the same bytes.
#pragma once

#include "../cuda/functional"

#define CUB_VERSION 300001
#define CUB_MAJOR_VERSION 3
#define CUB_MINOR_VERSION 0
#define CUB_SUBMINOR_VERSION 1
#ifdef __CUDA_ARCH__
#define CUB_PTX_ARCH __CUDA_ARCH__
#else
#define CUB_PTX_ARCH 0
#endif
#define CUB_PTX_WARP_THREADS 32

namespace cub {

struct NullType {};

template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;
  Key key;
  Value value;
  KeyValuePair() = default;
  constexpr KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};

template <class T> struct alignas(alignof(T) < 16 ? alignof(T) : 16) Uninitialized {
  unsigned char storage[sizeof(T)];
  __host__ __device__ T &Alias() { return reinterpret_cast<T &>(*this); }
};

using Sum = cuda::std::plus<>;
using Min = cuda::minimum<>;
using Max = cuda::maximum<>;
struct Equality {
  template <class T> __device__ bool operator()(const T &a, const T &b) const { return a == b; }
};
struct Inequality {
  template <class T> __device__ bool operator()(const T &a, const T &b) const { return a != b; }
};
struct ArgMin {
  template <class T> __device__ T operator()(const T &a, const T &b) const {
    return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};
struct ArgMax {
  template <class T> __device__ T operator()(const T &a, const T &b) const {
    return b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a;
  }
};

__GPUPROOF_DEVICE unsigned LaneId() { return __gpuproof_thread_rank() % 32; }
__GPUPROOF_DEVICE void CTA_SYNC() { __syncthreads(); }
__GPUPROOF_DEVICE void WARP_SYNC(unsigned mask) { __syncwarp(mask); }

// The hardware's number of the warp, which is not its place in the block.
__GPUPROOF_DEVICE unsigned WarpId() {
  unsigned number;
  asm("mov.u32 %0, %%warpid;" : "=r"(number));
  return number;
}

// An axis of declared size 1 is not read, whatever the launch.
__GPUPROOF_DEVICE int RowMajorTid(int x, int y, int z) {
  return threadIdx.x + (y == 1 ? 0 : threadIdx.y * x) + (z == 1 ? 0 : threadIdx.z * x * y);
}

template <int Lanes, class T> __device__ T ShuffleIndex(T value, int lane, unsigned mask) {
  return __gpuproof_shuffle<__gpuproof_lanes, __gpuproof_from_lane>(mask, value, lane, Lanes);
}
template <int Lanes, class T> __device__ T ShuffleUp(T value, int by, int first, unsigned mask) {
  const T other =
      __gpuproof_shuffle<__gpuproof_lanes, __gpuproof_from_below>(mask, value, by, Lanes);
  return int(LaneId() % Lanes) - by >= first ? other : value;
}
template <int Lanes, class T> __device__ T ShuffleDown(T value, int by, int last, unsigned mask) {
  const T other =
      __gpuproof_shuffle<__gpuproof_lanes, __gpuproof_from_above>(mask, value, by, Lanes);
  return int(LaneId() % Lanes) + by <= last ? other : value;
}

enum CacheLoadModifier {
  LOAD_DEFAULT,
  LOAD_CA,
  LOAD_CG,
  LOAD_CS,
  LOAD_CV,
  LOAD_LDG,
  LOAD_VOLATILE
};
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };

template <CacheLoadModifier Modifier, class Iterator> __device__ auto ThreadLoad(Iterator from) {
  if constexpr (Modifier == LOAD_LDG && __is_pointer(Iterator))
    return __ldg(from);
  else if constexpr (Modifier == LOAD_VOLATILE && __is_scalar(__gpuproof_plain<decltype(*from)>))
    return *(const volatile __gpuproof_plain<decltype(*from)> *)&*from;
  else
    return *from;
}
template <CacheStoreModifier Modifier, class Iterator, class T>
__device__ void ThreadStore(Iterator to, T value) {
  if constexpr (Modifier == STORE_VOLATILE && __is_scalar(T))
    *(volatile T *)&*to = value;
  else
    *to = value;
}

// Calls `visit` with each number below `End`, in a straight line.
template <int End, int Index = 0, class Visit> __device__ void __each(Visit visit) {
  if constexpr (Index < End) {
    visit(Index);
    __each<End, Index + 1>(visit);
  }
}

template <class T> __device__ void __mark_read(const T &place) {
  __gpuproof_touch(&place, sizeof(T), false);
}
template <class T> __device__ void __mark_written(T &place) {
  __gpuproof_touch(&place, sizeof(T), true);
}

constexpr bool __is_power_of_two(int n) { return (n & (n - 1)) == 0; }
constexpr int __power_of_two_from(int n) {
  return n <= 1 ? 1 : 2 * __power_of_two_from((n + 1) / 2);
}

// The two kinds of team. `check` is given the number of threads that must be there.
template <int X, int Y, int Z> struct __block {
  static constexpr __gpuproof_group_kind kind = __gpuproof_block;
  static constexpr unsigned members = 0;
  static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;

  static __device__ int rank() {
    if constexpr (Y * Z == 1)
      return threadIdx.x;
    else if constexpr (Z == 1)
      return threadIdx.x + threadIdx.y * X;
    else
      return RowMajorTid(X, Y, Z);
  }
  static __device__ void sync() { __syncthreads(); }
  static __device__ void check(int needed = threads) {
    const int launched = __gpuproof_block_threads();
    if constexpr (Y * Z == 1)
      if ((blockDim.x == X) & (launched > X))
        __gpuproof_unsupported("a CUB collective for each row of a block");
    __gpuproof_assert((launched <= threads) & (launched >= needed) &
                          (rank() == int(__gpuproof_thread_rank())),
                      "the block has the threads that the CUB collective is declared for");
  }
};

template <int Threads> struct __warp {
  static constexpr __gpuproof_group_kind kind = __gpuproof_tile;
  static constexpr unsigned members = Threads;
  static constexpr int threads = Threads, warps = 1;

  static __device__ int rank() { return __gpuproof_thread_rank() % Threads; }
  static __device__ void sync() { __gpuproof_barrier(kind, members); }
  static __device__ void check(int = 0) {
    if (!__is_power_of_two(Threads))
      __gpuproof_unsupported("a CUB warp whose size is no power of two");
  }
};

// Each class `Self` has private storage of its own.
template <class Self, class Layout> class __collective {
public:
  struct TempStorage : Uninitialized<Layout> {};

  __device__ __collective(TempStorage &storage) : __storage(storage.Alias()) {}
  __device__ __collective() : __collective(__own_storage()) {}

protected:
  Layout &__storage;

private:
  static __device__ TempStorage &__own_storage() {
    __shared__ TempStorage temp_storage;
    return temp_storage;
  }
};

} // namespace cub
