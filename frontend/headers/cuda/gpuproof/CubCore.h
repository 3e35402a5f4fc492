// What CUB's block and warp collectives share: operators, temporary storage, reductions and scans.
//
// CUB asks for a barrier before temporary storage is used again, and promises no order of its own.
// So a collective orders no memory, and writes all of its storage.
#pragma once

#include "../cuda/functional"

#define CUB_VERSION 200300
#define CUB_PTX_WARP_THREADS 32

namespace cub {

struct NullType {};

template <class Key, class Value> struct KeyValuePair {
  Key key;
  Value value;
  KeyValuePair() = default;
  constexpr KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
};

struct Sum : __gpuproof_known_operator<__gpuproof_known::add> {
  template <class T> __device__ T operator()(const T &a, const T &b) const { return a + b; }
};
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
__GPUPROOF_DEVICE unsigned WarpId() { return __gpuproof_thread_rank() / 32; }
__GPUPROOF_DEVICE void CTA_SYNC() { __syncthreads(); }
__GPUPROOF_DEVICE void WARP_SYNC(unsigned mask) { __syncwarp(mask); }

// Calls `visit` with each number below `End`, in a straight line.
template <int End, int Index = 0, class Visit> __device__ void __each(Visit visit) {
  if constexpr (Index < End) {
    visit(Index);
    __each<End, Index + 1>(visit);
  }
}

// The team is the block, or a logical warp, of `Threads` threads.
template <__gpuproof_team Team, int Threads, size_t Bytes> class __collective {
public:
  struct TempStorage {
    unsigned long words[(Bytes + 7) / 8];
  };

  __device__ __collective(TempStorage &storage) : __storage(storage) {}
  __device__ __collective() : __storage(__own_storage()) {}

protected:
  static constexpr unsigned __members = Team == __gpuproof_block ? 0 : Threads;

  static __device__ unsigned __rank() {
    return Team == __gpuproof_block ? __gpuproof_thread_rank() : __gpuproof_thread_rank() % Threads;
  }

  // One thread stands for the team, so a call has no race within itself. Which thread is unknown,
  // so it conflicts with any other use. The turn only helps a witness to pick another each time.
  __device__ void __use_storage(int threads = Threads) const {
    if constexpr (Team == __gpuproof_block) {
      const int launched = __gpuproof_block_threads();
      __gpuproof_assert((launched <= Threads) & (launched >= threads),
                        "the block has the threads that the CUB collective is declared for");
    } else if ((Threads & (Threads - 1)) != 0) {
      __gpuproof_unsupported("a CUB warp whose size is no power of two");
    }
    const unsigned choice = __gpuproof_next_turn() + __gpuproof_arbitrary<unsigned>();
    if (__rank() == __gpuproof_first<Team>(__members, choice) %
                        (Team == __gpuproof_block ? __gpuproof_block_threads() : Threads))
      for (unsigned long &word : __storage.words)
        word = __gpuproof_arbitrary<unsigned long>();
  }

  // Passes a thread's items to others.
  template <class T> __device__ void __permute(T &items) const {
    __use_storage();
    __gpuproof_obscure(&items, sizeof(T), alignof(T));
  }

  template <int Items, class T, class Operator>
  static __device__ T __fold(const T *items, Operator &combine) {
    T total = items[0];
    __each<Items - 1>([&](int i) { total = combine(total, items[i + 1]); });
    return total;
  }

  template <class T, class Operator> static __device__ T __total(T value, Operator &combine) {
    return __gpuproof_combine<Team, __gpuproof_reduce>(__members, value, combine);
  }

  // Only the first thread gets the result.
  template <class T, class Operator> __device__ T __reduce(T value, Operator combine) const {
    __use_storage();
    const T total = __total(value, combine);
    return __rank() == 0 ? total : __gpuproof_obscured(total);
  }
  template <class T, class Operator>
  __device__ T __reduce(T value, Operator combine, int valid) const {
    __use_storage(__builtin_elementwise_min(valid, Threads));
    return __gpuproof_obscured(__total(value, combine));
  }

  // `seed` goes before the first item. If it is null, the first exclusive result is undefined.
  template <bool IsInclusive, int Items, class T, class Operator>
  __device__ void __scan(const T *in, T *out, Operator &combine, const T *seed) const {
    __use_storage();
    const T mine = __fold<Items>(in, combine);
    T running = __gpuproof_combine<Team, __gpuproof_scan>(__members, mine, combine);
    bool isEmpty = false;
    if constexpr (__gpuproof_is_integer_sum<T, Operator>()) {
      running = __gpuproof_without(running, mine) + (seed ? *seed : 0);
    } else {
      running = __gpuproof_shuffle<Team, __gpuproof_from_below>(__members, running, 1, __members);
      if (seed)
        running = __rank() == 0 ? *seed : T(combine(*seed, running));
      else
        isEmpty = __rank() == 0;
    }
    __each<Items>([&](int i) {
      const bool isFirst = i == 0 && isEmpty;
      const T next = isFirst ? in[i] : T(combine(running, in[i]));
      out[i] = IsInclusive ? next : isFirst ? __gpuproof_obscured(next) : running;
      running = next;
    });
  }

  // With the total of all items, which leaves out the seed.
  template <bool IsInclusive, int Items, class T, class Operator>
  __device__ void __scan(const T *in, T *out, Operator &combine, const T *seed,
                         T &aggregate) const {
    const T total = __total(__fold<Items>(in, combine), combine);
    __scan<IsInclusive, Items>(in, out, combine, seed);
    aggregate = total;
  }

  // The first warp calls `prefix` with the total, and what its first lane gets is the seed.
  template <bool IsInclusive, int Items, class T, class Operator, class Prefix>
  __device__ auto __scan(const T *in, T *out, Operator &combine, const T *, Prefix &prefix) const
      -> decltype(void(prefix(T(*in)))) {
    T seed = __total(__fold<Items>(in, combine), combine);
    if (__rank() < 32)
      seed = prefix(seed);
    seed = __gpuproof_first<Team>(__members, seed);
    __scan<IsInclusive, Items>(in, out, combine, &seed);
  }

private:
  static __device__ TempStorage &__own_storage() {
    __shared__ TempStorage temp_storage;
    return temp_storage;
  }

  TempStorage &__storage;
};

template <__gpuproof_team Team, class T, int Threads>
struct __reducer : __collective<Team, Threads, (Threads / 32 + 1) * sizeof(T)> {
  using __reducer::__collective::__collective;

  template <class Operator> __device__ T Reduce(T value, Operator combine) {
    return this->__reduce(value, combine);
  }
  template <class Operator> __device__ T Reduce(T value, Operator combine, int valid) {
    return this->__reduce(value, combine, valid);
  }
  template <int Items, class Operator>
  __device__ T Reduce(const T (&items)[Items], Operator combine) {
    return Reduce(this->template __fold<Items>(items, combine), combine);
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
template <__gpuproof_team Team, class T, int Threads>
struct __scanner : __collective<Team, Threads, (Threads / 32 + 1) * sizeof(T)> {
  using __scanner::__collective::__collective;

  template <class Operator>
  using __if_operator = decltype(void((*(Operator *)nullptr)(*(T *)nullptr, *(T *)nullptr)));

#define __GPUPROOF_SCANS(Template, parameters, Items, in, out)                                     \
  template <Template class... Last>                                                                \
  __device__ void InclusiveSum(__GPUPROOF_LIST parameters, Last &...last) {                        \
    cub::Sum add;                                                                                  \
    this->template __scan<true, Items>(in, out, add, (T *)nullptr, last...);                       \
  }                                                                                                \
  template <Template class... Last>                                                                \
  __device__ void ExclusiveSum(__GPUPROOF_LIST parameters, Last &...last) {                        \
    cub::Sum add;                                                                                  \
    const T zero{};                                                                                \
    this->template __scan<false, Items>(in, out, add, &zero, last...);                             \
  }                                                                                                \
  __GPUPROOF_SCAN(InclusiveScan, true, (Template), parameters, Items, in, out)                     \
  __GPUPROOF_SCAN(ExclusiveScan, false, (Template), parameters, Items, in, out)
#define __GPUPROOF_SCAN(Name, IsInclusive, Template, parameters, Items, in, out)                   \
  template <__GPUPROOF_LIST Template class Operator, class... Last>                                \
  __device__ __if_operator<Operator> Name(__GPUPROOF_LIST parameters, Operator combine,            \
                                          Last &...last) {                                         \
    this->template __scan<IsInclusive, Items>(in, out, combine, (T *)nullptr, last...);            \
  }                                                                                                \
  template <__GPUPROOF_LIST Template class Operator, class... Last>                                \
  __device__ __if_operator<Operator> Name(__GPUPROOF_LIST parameters, T seed, Operator combine,    \
                                          Last &...last) {                                         \
    this->template __scan<IsInclusive, Items>(in, out, combine, &seed, last...);                   \
  }
#define __GPUPROOF_OF_ARRAYS int Items,
  __GPUPROOF_SCANS(, (T in, T &out), 1, &in, &out)
  __GPUPROOF_SCANS(__GPUPROOF_OF_ARRAYS, (const T (&in)[Items], T (&out)[Items]), Items, in, out)
#undef __GPUPROOF_OF_ARRAYS
#undef __GPUPROOF_SCAN
#undef __GPUPROOF_SCANS
};

} // namespace cub
