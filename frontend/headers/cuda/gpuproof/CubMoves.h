// CUB's loads, stores, exchanges and sorts. What a sort gives is not computed.
#pragma once

#include "CubScans.h"

namespace cub {

// The arrangements: where in a tile each of a thread's items lies.
template <int Items> struct __blocked {
  static __device__ int place(int rank, int item) { return rank * Items + item; }
};
template <int Stride> struct __striped {
  static __device__ int place(int rank, int item) { return rank + item * Stride; }
};
template <int Items> struct __warp_striped {
  static __device__ int place(int rank, int item) {
    return rank / 32u * 32 * Items + rank % 32u + item * 32;
  }
};

template <class Order, class Iterator, class T, int Items>
__device__ void __load(int rank, Iterator from, T (&items)[Items]) {
  __each<Items>([&](int i) { items[i] = from[Order::place(rank, i)]; });
}
template <class Order, class Iterator, class T, int Items>
__device__ void __load(int rank, Iterator from, T (&items)[Items], int valid) {
  __each<Items>([&](int i) {
    if (Order::place(rank, i) < valid)
      items[i] = from[Order::place(rank, i)];
  });
}
template <class Order, class Iterator, class T, int Items, class Default>
__device__ void __load(int rank, Iterator from, T (&items)[Items], int valid, Default otherwise) {
  __each<Items>([&](int i) { items[i] = otherwise; });
  __load<Order>(rank, from, items, valid);
}
template <class Order, class Iterator, class T, int Items>
__device__ void __store(int rank, Iterator to, T (&items)[Items]) {
  __each<Items>([&](int i) { to[Order::place(rank, i)] = items[i]; });
}
template <class Order, class Iterator, class T, int Items>
__device__ void __store(int rank, Iterator to, T (&items)[Items], int valid) {
  __each<Items>([&](int i) {
    if (Order::place(rank, i) < valid)
      to[Order::place(rank, i)] = items[i];
  });
}

#define __GPUPROOF_DIRECT(Name, Order, ...)                                                        \
  template <__VA_ARGS__, int Items, class Iterator, class... Limits>                               \
  __device__ void LoadDirect##Name(int rank, Iterator from, T(&items)[Items], Limits... limits) {  \
    __load<Order>(rank, from, items, limits...);                                                   \
  }                                                                                                \
  template <__VA_ARGS__, int Items, class Iterator, class... Limits>                               \
  __device__ void StoreDirect##Name(int rank, Iterator to, T(&items)[Items], Limits... limits) {   \
    __store<Order>(rank, to, items, limits...);                                                    \
  }
__GPUPROOF_DIRECT(Blocked, __blocked<Items>, class T)
__GPUPROOF_DIRECT(BlockedVectorized, __blocked<Items>, class T)
__GPUPROOF_DIRECT(Striped, __striped<Stride>, int Stride, class T)
__GPUPROOF_DIRECT(WarpStriped, __warp_striped<Items>, class T)
#undef __GPUPROOF_DIRECT

// The tile through which a team exchanges its items. One that is sliced in time holds those of one
// warp.
template <class T, class Team, int Items, bool IsSliced = false>
struct alignas(Team::kind == __gpuproof_block ? 16 : 1) alignas(T) __tile {
  static constexpr bool isPadded = Items > 4 && __is_power_of_two(Items);
  static constexpr int count =
      (IsSliced && Team::warps > 1 ? 32 : Team::threads) * Items + (Team::kind == __gpuproof_tile);
  T cells[count + count / 32 * isPadded];

  static __device__ unsigned padded(unsigned place) { return place + place / 32 * isPadded; }
  // A warp pads only where it scatters.
  __device__ T &at(unsigned place) {
    return cells[Team::kind == __gpuproof_block ? padded(place) : place];
  }
  template <class Order> __device__ void put(int rank, const T *in) {
    __each<Items>([&](int i) { at(Order::place(rank, i)) = in[i]; });
  }
  template <class Order, class U> __device__ void get(int rank, U *out) {
    __each<Items>([&](int i) { out[i] = at(Order::place(rank, i)); });
  }

  template <class From, class To, class U> __device__ void exchange(const T *in, U *out) {
    if (IsSliced)
      __gpuproof_unsupported("an exchange across warps that CUB slices in time");
    Team::check();
    put<From>(Team::rank(), in);
    Team::sync();
    get<To>(Team::rank(), out);
  }

  template <class From, class To, class U> __device__ void exchangeInWarps(const T *in, U *out) {
    if (Team::threads % 32 != 0)
      __gpuproof_unsupported("a warp-striped exchange in a block that ends with part of a warp");
    Team::check();
    const int rank = IsSliced ? Team::rank() % 32u : Team::rank();
    __each<IsSliced ? Team::warps : 1>([&](int slice) {
      if (IsSliced && (slice > 0 || __is_same(To, __blocked<Items>)))
        Team::sync();
      if (IsSliced && Team::rank() / 32u != slice)
        return;
      put<From>(rank, in);
      __syncwarp();
      get<To>(rank, out);
    });
  }

  template <class To, class U, class Rank, class Guard>
  __device__ void scatter(const T *in, U *out, Rank *ranks, Guard isValid) {
    if (IsSliced)
      __gpuproof_unsupported("an exchange across warps that CUB slices in time");
    Team::check();
    __each<Items>([&](int i) {
      if (isValid(i))
        cells[padded(ranks[i])] = in[i];
      if (Team::kind == __gpuproof_tile)
        ranks[i] = padded(ranks[i]);
    });
    Team::sync();
    __each<Items>([&](int i) { out[i] = cells[padded(To::place(Team::rank(), i))]; });
  }
};

template <class Self, class T, class Team, int Items, bool IsSliced>
struct __exchanger : __collective<Self, __tile<T, Team, Items, IsSliced>> {
  using __exchanger::__collective::__collective;
  using _Blocked = __blocked<Items>;
  using _Striped = __striped<Team::threads>;
  using _WarpStriped = __warp_striped<Items>;

#define __GPUPROOF_EXCHANGE(From, Into, exchange)                                                  \
  template <class U> __device__ void From##To##Into(const T(&in)[Items], U(&out)[Items]) {         \
    this->__storage.template exchange<_##From, _##Into>(in, out);                                  \
  }                                                                                                \
  __device__ void From##To##Into(T(&items)[Items]) { From##To##Into(items, items); }
  __GPUPROOF_EXCHANGE(Striped, Blocked, exchange)
  __GPUPROOF_EXCHANGE(Blocked, Striped, exchange)
  __GPUPROOF_EXCHANGE(WarpStriped, Blocked, exchangeInWarps)
  __GPUPROOF_EXCHANGE(Blocked, WarpStriped, exchangeInWarps)
#undef __GPUPROOF_EXCHANGE

#define __GPUPROOF_SCATTER(Name, Order, isValid)                                                   \
  template <class U, class Rank>                                                                   \
  __device__ void Name(const T(&in)[Items], U(&out)[Items], Rank(&ranks)[Items]) {                 \
    this->__storage.template scatter<Order>(in, out, ranks, [&](int i) { return isValid; });       \
  }                                                                                                \
  template <class Rank> __device__ void Name(T(&items)[Items], Rank(&ranks)[Items]) {              \
    Name(items, items, ranks);                                                                     \
  }
  __GPUPROOF_SCATTER(ScatterToBlocked, _Blocked, true)
  __GPUPROOF_SCATTER(ScatterToStriped, _Striped, true)
  __GPUPROOF_SCATTER(ScatterToStripedGuarded, _Striped, ranks[i] >= 0)
#undef __GPUPROOF_SCATTER
};

template <class T, int X, int Items, bool IsSliced = false, int Y = 1, int Z = 1, int = 0>
struct BlockExchange : __exchanger<BlockExchange<T, X, Items, IsSliced, Y, Z>, T, __block<X, Y, Z>,
                                   Items, IsSliced> {
  using BlockExchange::__exchanger::__exchanger;
};
enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM };
template <class T, int Items, int Lanes = 32, int = WARP_EXCHANGE_SMEM>
struct WarpExchange : __exchanger<WarpExchange<T, Items, Lanes>, T, __warp<Lanes>, Items, false> {
  using WarpExchange::__exchanger::__exchanger;
};

// Loads and stores number their algorithms alike. Only those that transpose use their storage.
#define __GPUPROOF_ALGORITHMS(P) P##_DIRECT, P##_STRIPED, P##_VECTORIZE, P##_TRANSPOSE
enum BlockLoadAlgorithm {
  __GPUPROOF_ALGORITHMS(BLOCK_LOAD),
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  __GPUPROOF_ALGORITHMS(BLOCK_STORE),
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
enum WarpLoadAlgorithm { __GPUPROOF_ALGORITHMS(WARP_LOAD) };
enum WarpStoreAlgorithm { __GPUPROOF_ALGORITHMS(WARP_STORE) };
#undef __GPUPROOF_ALGORITHMS

// A block's store passes its count of valid items on through its storage.
template <class Tile> struct __counted_tile : Tile {
  int valid;
};

template <class T, class Team, int Items, int A>
using __mover_tile = __tile<T, Team, Items, A == BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED>;

template <class Self, class T, class Team, int Items, int A,
          class Tile = __mover_tile<T, Team, Items, A>>
class __mover
    : public __collective<Self, __gpuproof_either<A >= BLOCK_LOAD_TRANSPOSE, Tile, NullType>> {
  using _Blocked = __blocked<Items>;
  using _Order =
      __gpuproof_either<A >= BLOCK_LOAD_WARP_TRANSPOSE, __warp_striped<Items>,
                        __gpuproof_either<A == BLOCK_LOAD_STRIPED || A == BLOCK_LOAD_TRANSPOSE,
                                          __striped<Team::threads>, _Blocked>>;

  template <class From, class To> __device__ void __transpose(T *items) {
    if constexpr (A == BLOCK_LOAD_TRANSPOSE)
      this->__storage.template exchange<From, To>(items, items);
    else if constexpr (A > BLOCK_LOAD_TRANSPOSE)
      this->__storage.template exchangeInWarps<From, To>(items, items);
    else if constexpr (Team::kind == __gpuproof_tile)
      Team::check();
  }

public:
  using __mover::__collective::__collective;

  template <class Iterator, class... Limits>
  __device__ void Load(Iterator from, T (&items)[Items], Limits... limits) {
    __load<_Order>(Team::rank(), from, items, limits...);
    __transpose<_Order, _Blocked>(items);
  }
  template <class Iterator> __device__ void Store(Iterator to, T (&items)[Items]) {
    __transpose<_Blocked, _Order>(items);
    __store<_Order>(Team::rank(), to, items);
  }
  template <class Iterator> __device__ void Store(Iterator to, T (&items)[Items], int valid) {
    __transpose<_Blocked, _Order>(items);
    if constexpr (A >= BLOCK_LOAD_TRANSPOSE && Team::kind == __gpuproof_block) {
      if (Team::rank() == 0)
        this->__storage.valid = valid;
      Team::sync();
      valid = this->__storage.valid;
    }
    __store<_Order>(Team::rank(), to, items, valid);
  }
};

template <class T, int X, int Items, BlockLoadAlgorithm A = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1,
          int = 0>
struct BlockLoad : __mover<BlockLoad<T, X, Items, A, Y, Z>, T, __block<X, Y, Z>, Items, A> {
  using BlockLoad::__mover::__mover;
};
template <class T, int X, int Items, BlockStoreAlgorithm A = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int = 0>
struct BlockStore : __mover<BlockStore<T, X, Items, A, Y, Z>, T, __block<X, Y, Z>, Items, A,
                            __counted_tile<__mover_tile<T, __block<X, Y, Z>, Items, A>>> {
  using BlockStore::__mover::__mover;
};
template <class T, int Items, WarpLoadAlgorithm A = WARP_LOAD_DIRECT, int Lanes = 32, int = 0>
struct WarpLoad : __mover<WarpLoad<T, Items, A, Lanes>, T, __warp<Lanes>, Items, A> {
  using WarpLoad::__mover::__mover;
};
template <class T, int Items, WarpStoreAlgorithm A = WARP_STORE_DIRECT, int Lanes = 32, int = 0>
struct WarpStore : __mover<WarpStore<T, Items, A, Lanes>, T, __warp<Lanes>, Items, A> {
  using WarpStore::__mover::__mover;
};

// One pass of a radix sort stands for all: threads count digits, scan the counts, and exchange.
template <class Key, class Value, class Team, int Items, int Bits, BlockScanAlgorithm A, class Word>
union __radix_passes {
  static constexpr int digitsPerWord = sizeof(Word) / 2;
  static constexpr int words = ((1 << Bits) + digitsPerWord - 1) / digitsPerWord + 1;
  struct alignas(16) {
    Word counts[words][Team::threads];
    Uninitialized<__block_scan<Word, Team, A>> scan;
  } ranks;
  Uninitialized<__tile<Key, Team, Items>> keys;
  Uninitialized<__tile<Value, Team, Items>> values;

  __device__ void rank() {
    Team::check();
    __each<words>([&](int i) { __mark_written(ranks.counts[i][Team::rank()]); });
    Team::sync();
    ranks.scan.Alias().beginScan();
    ranks.scan.Alias().endScan(/*hasTotal=*/false, /*hasPrefix=*/true);
  }
  template <class To, class Tile, class T>
  static __device__ void move(Tile &tile, T (&items)[Items]) {
    Team::sync();
    tile.Alias().template exchange<__blocked<Items>, To>(items, items);
    __gpuproof_uncomputed_object(items, sizeof(items), alignof(T));
  }
};

template <class Key, int X, int Items, class Value = NullType, int Bits = 4, bool Memoizes = true,
          BlockScanAlgorithm A = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig Banks = cudaSharedMemBankSizeFourByte, int Y = 1, int Z = 1, int = 0>
struct BlockRadixSort
    : __collective<BlockRadixSort<Key, X, Items, Value, Bits, Memoizes, A, Banks, Y, Z>,
                   __radix_passes<Key, Value, __block<X, Y, Z>, Items, Bits, A,
                                  __gpuproof_either<Banks == cudaSharedMemBankSizeEightByte,
                                                    unsigned long, unsigned>>> {
  using BlockRadixSort::__collective::__collective;

#define __GPUPROOF_SORT(Name, Order)                                                               \
  __device__ void Name(Key(&keys)[Items], int = 0, int = 0) {                                      \
    this->__storage.rank();                                                                        \
    this->__storage.template move<Order>(this->__storage.keys, keys);                              \
  }                                                                                                \
  __device__ void Name(Key(&keys)[Items], Value(&values)[Items], int = 0, int = 0) {               \
    Name(keys);                                                                                    \
    this->__storage.template move<Order>(this->__storage.values, values);                          \
  }
  __GPUPROOF_SORT(Sort, __blocked<Items>)
  __GPUPROOF_SORT(SortDescending, __blocked<Items>)
  __GPUPROOF_SORT(SortBlockedToStriped, __striped<X * Y * Z>)
  __GPUPROOF_SORT(SortDescendingBlockedToStriped, __striped<X * Y * Z>)
#undef __GPUPROOF_SORT
};

template <class Key, class Value, int Count> union __merge_tile {
  Uninitialized<Key[Count + 1]> keys;
  Uninitialized<Value[Count + 1]> values;
};

template <class Self, class Key, class Team, int Items, class Value>
class __merger : public __collective<Self, __merge_tile<Key, Value, Team::threads * Items>> {
  // The last merge stands for all. Which items a thread takes depends on the keys.
  template <class T> static __device__ void __merge(T *cells, T (&items)[Items]) {
    Team::check();
    if constexpr (Team::threads > 1) {
      Team::sync();
      __each<Items>([&](int i) { cells[Team::rank() * Items + i] = items[i]; });
      Team::sync();
      __mark_read(cells[__gpuproof_havoc<unsigned>() % (Team::threads * Items + 1)]);
    }
    __gpuproof_uncomputed_object(items, sizeof(items), alignof(T));
  }

public:
  using __merger::__collective::__collective;

  // The comparison is made once, so that whatever it accesses is checked.
  template <class Less> __device__ void Sort(Key (&keys)[Items], Less less) {
    __merge(this->__storage.keys.Alias(), keys);
    less(keys[0], __gpuproof_obscured(keys[0]));
  }
  template <class Less> __device__ void Sort(Key (&keys)[Items], Less less, int, Key) {
    Sort(keys, less);
  }
  template <class Less, class... Limits>
  __device__ void Sort(Key (&keys)[Items], Value (&values)[Items], Less less, Limits...) {
    Sort(keys, less);
    __merge(this->__storage.values.Alias(), values);
  }
  template <class... Arguments> __device__ void StableSort(Arguments &&...arguments) {
    Sort(arguments...);
  }
};

template <class Key, int X, int Items, class Value = NullType, int Y = 1, int Z = 1>
struct BlockMergeSort
    : __merger<BlockMergeSort<Key, X, Items, Value, Y, Z>, Key, __block<X, Y, Z>, Items, Value> {
  using BlockMergeSort::__merger::__merger;
};
template <class Key, int Items, int Lanes = 32, class Value = NullType, int = 0>
struct WarpMergeSort
    : __merger<WarpMergeSort<Key, Items, Lanes, Value>, Key, __warp<Lanes>, Items, Value> {
  using WarpMergeSort::__merger::__merger;
};

} // namespace cub
