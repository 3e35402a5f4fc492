// CUB's reductions and scans. Each algorithm is a layout of storage with the accesses to it; the
// values come from the verifier's own collectives.
#pragma once

#include "CubCore.h"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

// A warp whose size is a power of two only shuffles. A scan runs in two halves, and a prefix
// callback between them.
struct __shuffles {
  __device__ void reduce(int) {}
  __device__ void beginScan() {}
  __device__ void endScan(bool, bool) {}
};
template <class T, int Lanes> struct __warp_scan_cells : __shuffles {
  T cells[Lanes + __power_of_two_from(Lanes) / 2];
};
template <class T, int Lanes> struct __warp_reduce_cells : __shuffles {
  T cells[Lanes + __power_of_two_from(Lanes) / 2];
  unsigned char flags[sizeof(cells) / sizeof(T)];
};
template <class T, int Lanes>
using __warp_scan =
    __gpuproof_either<__is_power_of_two(Lanes), __shuffles, __warp_scan_cells<T, Lanes>>;
template <class T, int Lanes>
using __warp_reduce =
    __gpuproof_either<__is_power_of_two(Lanes), __shuffles, __warp_reduce_cells<T, Lanes>>;

// An item for each thread, in a row for each lane of the first warp.
template <class T, int Threads> struct alignas(16) alignas(T) __grid {
  static constexpr int length = (Threads + 31) / 32, rows = (Threads + length - 1) / length;
  static constexpr int padding = length % 2 == 0 && length > 2;
  T cells[rows * (length + padding)];

  __device__ T &of(unsigned rank) { return cells[rank + rank / length * padding]; }
  __device__ void rake(int row, int valid) {
    if (row < rows)
      __each<length>([&](int i) {
        if (i == 0 || row * length + i < valid)
          __mark_read(cells[row * (length + padding) + i]);
      });
  }
};

template <class T, class Team> struct __warp_reductions {
  static constexpr int lanes = Team::threads < 32 ? Team::threads : 32;
  Uninitialized<__warp_reduce<T, lanes>> warps[Team::warps];
  T totals[Team::warps], prefix;

  __device__ void reduce(int valid) {
    __warp<lanes>::check();
    if (Team::rank() % 32u == 0)
      __mark_written(totals[Team::rank() / 32u]);
    Team::sync();
    if (Team::rank() == 0)
      __each<Team::warps, 1>([&](int warp) {
        if (warp * 32 < valid)
          __mark_read(totals[warp]);
      });
  }
};

template <class T, class Team> union __raking_reduction {
  Uninitialized<__warp_reduce<T, __grid<T, Team::threads>::rows>> warp;
  Uninitialized<__grid<T, Team::threads>> grid;

  __device__ void reduce(int valid) {
    if constexpr (Team::warps == 1)
      return __warp<Team::threads>::check();
    __mark_written(grid.Alias().of(Team::rank()));
    Team::sync();
    grid.Alias().rake(Team::rank(), valid);
  }
};

// The first warp keeps its items, if all warps are whole and all items count.
template <class T, class Team> union __commutative_reduction {
  static constexpr int others = Team::warps == 1 ? 1 : Team::threads - 32;
  struct {
    NullType warp;
    Uninitialized<__grid<T, others>> grid;
  } whole;
  __raking_reduction<T, Team> partial;

  __device__ void reduce(int valid) {
    if (Team::warps == 1 || Team::threads % 32 != 0 || valid < Team::threads)
      return partial.reduce(valid);
    if (Team::rank() >= 32)
      __mark_written(whole.grid.Alias().of(Team::rank() - 32));
    Team::sync();
    whole.grid.Alias().rake(Team::rank(), others);
  }
};

template <class T, class Team> struct __raking_scan {
  Uninitialized<__warp_scan<T, __grid<T, Team::threads>::rows>> warp;
  Uninitialized<__grid<T, Team::threads>> grid;
  T total;

  __device__ void beginScan() {
    if constexpr (Team::warps == 1)
      return __warp<Team::threads>::check();
    __mark_written(grid.Alias().of(Team::rank()));
    Team::sync();
  }
  __device__ void endScan(bool hasTotal, bool /*hasPrefix*/) {
    if constexpr (Team::warps == 1)
      return;
    if (hasTotal && Team::rank() == 0)
      __mark_written(total);
    Team::sync();
    __mark_read(grid.Alias().of(Team::rank()));
    if (hasTotal)
      __mark_read(total);
  }
};

template <class T, class Team> struct alignas(32) alignas(T) __warp_scans {
  T totals[Team::warps];
  NullType warps[Team::warps];
  T prefix;

  __device__ void beginScan() {
    if (Team::rank() % 32u == 31)
      __mark_written(totals[Team::rank() / 32u]);
    Team::sync();
    __mark_read(totals);
  }
  __device__ void endScan(bool /*hasTotal*/, bool hasPrefix) {
    if (!hasPrefix)
      return;
    if (Team::rank() == 0)
      __mark_written(prefix);
    Team::sync();
    __mark_read(prefix);
  }
};

template <class T, class Team, BlockReduceAlgorithm A>
using __block_reduce =
    __gpuproof_either<A == BLOCK_REDUCE_WARP_REDUCTIONS, __warp_reductions<T, Team>,
                      __gpuproof_either<A == BLOCK_REDUCE_RAKING, __raking_reduction<T, Team>,
                                        __commutative_reduction<T, Team>>>;
template <class T, class Team, BlockScanAlgorithm A>
using __block_scan = __gpuproof_either<A == BLOCK_SCAN_WARP_SCANS && Team::threads % 32 == 0,
                                       __warp_scans<T, Team>, __raking_scan<T, Team>>;

template <int Items, class T, class Operator>
__device__ T __fold(const T *items, Operator &combine) {
  T total = items[0];
  __each<Items, 1>([&](int i) { total = combine(total, items[i]); });
  return total;
}

template <class Team, class T, class Operator> __device__ T __total(T value, Operator &combine) {
  return __gpuproof_combine<Team::kind, __gpuproof_reduce>(Team::members, value, combine);
}

// Only the first thread gets the result.
template <class Self, class T, class Team, class Layout>
struct __reducer : __collective<Self, Layout> {
  using __reducer::__collective::__collective;

  template <class Operator> __device__ T Reduce(T value, Operator combine) {
    Team::check();
    this->__storage.reduce(Team::threads);
    const T total = __total<Team>(value, combine);
    return Team::rank() == 0 ? total : __gpuproof_obscured(total);
  }
  template <class Operator> __device__ T Reduce(T value, Operator combine, int valid) {
    Team::check(valid < Team::threads ? valid : Team::threads);
    this->__storage.reduce(valid);
    // Items that do not count need no value.
    if (Team::rank() >= valid)
      __builtin_memset(&value, 0, sizeof(T));
    return __gpuproof_obscured(__total<Team>(value, combine));
  }
  template <int Items, class Operator>
  __device__ T Reduce(const T (&items)[Items], Operator combine) {
    return Reduce(__fold<Items>(items, combine), combine);
  }

#define __GPUPROOF_REDUCTION(Name)                                                                 \
  __device__ T Name(T value) { return Reduce(value, cub::Name()); }                                \
  __device__ T Name(T value, int valid) { return Reduce(value, cub::Name(), valid); }              \
  template <int Items> __device__ T Name(const T(&items)[Items]) {                                 \
    return Reduce(items, cub::Name());                                                             \
  }
  __GPUPROOF_REDUCTION(Sum)
  __GPUPROOF_REDUCTION(Min)
  __GPUPROOF_REDUCTION(Max)
#undef __GPUPROOF_REDUCTION
};

// Each scan takes one item or an array, and last, optionally, an aggregate or a prefix callback.
template <class Self, class T, class Team, class Layout>
class __scanner : public __collective<Self, Layout> {
  // CUB reads the items before its first barrier, and again as it writes the results.
  template <int Items, class Operator> __device__ T __begin(const T *in, Operator &combine) {
    Team::check();
    const T mine = __fold<Items>(in, combine);
    this->__storage.beginScan();
    return mine;
  }

  // `seed` goes before the first item. If it is null, the first exclusive result is undefined.
  template <bool IsInclusive, int Items, class Operator>
  static __device__ void __compute(T mine, const T *in, T *out, Operator &combine, const T *seed) {
    T running = __gpuproof_combine<Team::kind, __gpuproof_scan>(Team::members, mine, combine);
    // To subtract `mine` instead would spread an item that is undefined to those before it.
    running = __gpuproof_shuffle<Team::kind, __gpuproof_from_below>(Team::members, running, 1,
                                                                    Team::members);
    if (seed)
      running = Team::rank() == 0 ? *seed : T(combine(*seed, running));
    const bool isEmpty = !seed && Team::rank() == 0;
    __each<Items>([&](int i) {
      const bool isFirst = i == 0 && isEmpty;
      const T next = isFirst ? in[i] : T(combine(running, in[i]));
      out[i] = IsInclusive ? next : isFirst ? __gpuproof_obscured(next) : running;
      running = next;
    });
  }

  template <bool IsInclusive, int Items, class Operator>
  __device__ void __scan(const T *in, T *out, Operator &combine, const T *seed) {
    const T mine = __begin<Items>(in, combine);
    this->__storage.endScan(/*hasTotal=*/false, /*hasPrefix=*/false);
    __compute<IsInclusive, Items>(mine, in, out, combine, seed);
  }

  // With the total of all items, which leaves out the seed.
  template <bool IsInclusive, int Items, class Operator>
  __device__ void __scan(const T *in, T *out, Operator &combine, const T *seed, T &aggregate) {
    const T mine = __begin<Items>(in, combine);
    this->__storage.endScan(/*hasTotal=*/true, /*hasPrefix=*/false);
    __compute<IsInclusive, Items>(mine, in, out, combine, seed);
    aggregate = __total<Team>(mine, combine);
  }

  // The first warp calls `prefix` with the total, and what its first lane gets is the seed.
  template <bool IsInclusive, int Items, class Operator, class Prefix>
  __device__ auto __scan(const T *in, T *out, Operator &combine, const T *, Prefix &prefix)
      -> decltype(void(prefix(T(*in)))) {
    const T mine = __begin<Items>(in, combine);
    T seed = __total<Team>(mine, combine);
    if (Team::rank() < 32)
      seed = prefix(seed);
    this->__storage.endScan(/*hasTotal=*/false, /*hasPrefix=*/true);
    seed = __gpuproof_first<Team::kind>(Team::members, seed);
    __compute<IsInclusive, Items>(mine, in, out, combine, &seed);
  }

  template <class Operator>
  using __if_operator = decltype(void((*(Operator *)nullptr)(*(T *)nullptr, *(T *)nullptr)));

public:
  using __scanner::__collective::__collective;

#define __GPUPROOF_SCANS(Template, parameters, Items, in, out)                                     \
  template <Template class... Last>                                                                \
  __device__ void InclusiveSum(__GPUPROOF_LIST parameters, Last &...last) {                        \
    cub::Sum add;                                                                                  \
    __scan<true, Items>(in, out, add, nullptr, last...);                                           \
  }                                                                                                \
  template <Template class... Last>                                                                \
  __device__ void ExclusiveSum(__GPUPROOF_LIST parameters, Last &...last) {                        \
    cub::Sum add;                                                                                  \
    const T zero{};                                                                                \
    __scan<false, Items>(in, out, add, &zero, last...);                                            \
  }                                                                                                \
  __GPUPROOF_SCAN(InclusiveScan, true, (Template), parameters, Items, in, out)                     \
  __GPUPROOF_SCAN(ExclusiveScan, false, (Template), parameters, Items, in, out)
#define __GPUPROOF_SCAN(Name, IsInclusive, Template, parameters, Items, in, out)                   \
  template <__GPUPROOF_LIST Template class Operator, class... Last>                                \
  __device__ __if_operator<Operator> Name(__GPUPROOF_LIST parameters, Operator combine,            \
                                          Last &...last) {                                         \
    __scan<IsInclusive, Items>(in, out, combine, nullptr, last...);                                \
  }                                                                                                \
  template <__GPUPROOF_LIST Template class Operator, class... Last>                                \
  __device__ __if_operator<Operator> Name(__GPUPROOF_LIST parameters, T seed, Operator combine,    \
                                          Last &...last) {                                         \
    __scan<IsInclusive, Items>(in, out, combine, &seed, last...);                                  \
  }
#define __GPUPROOF_OF_ARRAYS int Items,
  __GPUPROOF_SCANS(, (T in, T &out), 1, &in, &out)
  __GPUPROOF_SCANS(__GPUPROOF_OF_ARRAYS, (const T (&in)[Items], T (&out)[Items]), Items, in, out)
#undef __GPUPROOF_OF_ARRAYS
#undef __GPUPROOF_SCAN
#undef __GPUPROOF_SCANS
};

// The last parameter of each class is the architecture, which CUB 2 had.
template <class T, int X, BlockReduceAlgorithm A = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1,
          int Z = 1, int = 0>
struct BlockReduce : __reducer<BlockReduce<T, X, A, Y, Z>, T, __block<X, Y, Z>,
                               __block_reduce<T, __block<X, Y, Z>, A>> {
  using BlockReduce::__reducer::__reducer;
};

template <class T, int X, BlockScanAlgorithm A = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
struct BlockScan : __scanner<BlockScan<T, X, A, Y, Z>, T, __block<X, Y, Z>,
                             __block_scan<T, __block<X, Y, Z>, A>> {
  using BlockScan::__scanner::__scanner;
};

template <class T, int Lanes = 32, int = 0>
struct WarpReduce : __reducer<WarpReduce<T, Lanes>, T, __warp<Lanes>, __warp_reduce<T, Lanes>> {
  using WarpReduce::__reducer::__reducer;

  template <class Flag> __device__ T HeadSegmentedSum(T value, Flag) {
    return this->Sum(value, Lanes);
  }
  template <class Flag> __device__ T TailSegmentedSum(T value, Flag) {
    return this->Sum(value, Lanes);
  }
  template <class Flag, class Operator>
  __device__ T HeadSegmentedReduce(T value, Flag, Operator combine) {
    return this->Reduce(value, combine, Lanes);
  }
  template <class Flag, class Operator>
  __device__ T TailSegmentedReduce(T value, Flag, Operator combine) {
    return this->Reduce(value, combine, Lanes);
  }
};

template <class T, int Lanes = 32, int = 0>
struct WarpScan : __scanner<WarpScan<T, Lanes>, T, __warp<Lanes>, __warp_scan<T, Lanes>> {
  using WarpScan::__scanner::__scanner;

  // The last arguments are the operator, with or without a seed before it.
  template <class... Last> __device__ void Scan(T in, T &inclusive, T &exclusive, Last... last) {
    this->InclusiveScan(in, inclusive, last...);
    this->ExclusiveScan(in, exclusive, last...);
  }
  __device__ T Broadcast(T value, unsigned lane) {
    __warp<Lanes>::check();
    return __gpuproof_shuffle<__gpuproof_tile, __gpuproof_from_lane>(Lanes, value, lane, Lanes);
  }
};

} // namespace cub
