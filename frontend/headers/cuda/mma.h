// Matrix products by a whole warp. Which lane holds an element is unspecified, so the values in
// fragments are not computed.
//
// CUDA C++ Programming Guide: "Warp Matrix Functions".
#pragma once

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

// How an element is stored, and how many bits it takes in memory.
template <class T, unsigned Bits = 8 * sizeof(T)> struct __stored_as {
  using type = T;
  static constexpr unsigned bits = Bits;
};
template <class T> struct __element : __stored_as<T> {};
template <> struct __element<precision::tf32> : __stored_as<float> {};
template <> struct __element<experimental::precision::u4> : __stored_as<unsigned, 4> {};
template <> struct __element<experimental::precision::s4> : __stored_as<int, 4> {};
template <> struct __element<experimental::precision::b1> : __stored_as<unsigned, 1> {};

template <class Use, int M, int N, int K, class T, class Layout = void> struct alignas(8) fragment {
  using element_type = T;
  using storage_element_type = typename __element<T>::type;
  static constexpr int __rows = __is_same(Use, matrix_b) ? K : M;
  static constexpr int __columns = __is_same(Use, matrix_a) ? K : N;
  // Each lane has 16 halves of a factor, whatever its shape.
  static constexpr int num_elements =
      __is_same(T, __half) && !__is_same(Use, accumulator) ? 16 : __rows * __columns / 32;
  static constexpr int num_storage_elements =
      num_elements * __element<T>::bits / (8 * sizeof(storage_element_type));

  storage_element_type x[num_storage_elements];
};

// The warp's one access to `Lines` runs of `Length` elements, shared out evenly. The lanes
// wait for each other, which orders no other memory.
template <int Lines, int Length, unsigned Bits, unsigned Alignment, bool Writes>
__device__ void __access(const void *start, unsigned pitch, unsigned madeFrom) {
  constexpr unsigned lanesPerLine = 32 / Lines, bytes = Length * Bits / 8 / lanesPerLine;
  const unsigned lane = __gpuproof_thread_rank() % 32;
  const long pitchBytes = Bits < 8 ? pitch / (8 / Bits) : long(pitch) * (Bits / 8);
  __gpuproof_agree(__gpuproof_sub_group, 32, start, pitch);
  __gpuproof_check_alignment(start, Alignment);
  __gpuproof_check_alignment((const char *)start + pitchBytes, 16);
  __gpuproof_touch_by_warp((const char *)start + lane / lanesPerLine * pitchBytes +
                               lane % lanesPerLine * bytes,
                           bytes, Writes, madeFrom);
  __gpuproof_matrix_sync();
}

template <class Fragment, bool Writes>
__device__ void __access(const void *start, unsigned pitch, bool isRowMajor,
                         unsigned madeFrom = 0) {
  constexpr unsigned bits = __element<typename Fragment::element_type>::bits;
  // The programming guide asks for 32 bytes. PTX asks only for the size of a lane's fragment, and
  // NVIDIA's own kernels rely on that. Rows are a multiple of 16 bytes apart in any case.
  constexpr unsigned alignment = sizeof(Fragment) < 32 ? 16 : 32;
  constexpr int rows = Fragment::__rows, columns = Fragment::__columns;
  if (isRowMajor)
    __access<rows, columns, bits, alignment, Writes>(start, pitch, madeFrom);
  else
    __access<columns, rows, bits, alignment, Writes>(start, pitch, madeFrom);
}

// A word that is undefined if any of the fragment is.
template <int Word = 0, class Fragment> __device__ unsigned __digest(const Fragment &part) {
  if constexpr (4 * Word < sizeof(part.x))
    return ((const unsigned *)part.x)[Word] ^ __digest<Word + 1>(part);
  return 0;
}

// Each element of a product takes in the lane's own addend, and factors from other lanes.
template <int Word = 0, class Fragment>
__device__ void __obscure(Fragment &part, unsigned factors = 0, unsigned addend = 0) {
  ((unsigned *)part.x)[Word] = __gpuproof_uncomputed(factors) ^ addend;
  if constexpr (4 * (Word + 1) < sizeof(part.x))
    __obscure<Word + 1>(part, factors, addend);
}

template <class Use, int M, int N, int K, class T, class Layout>
__device__ void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &part, const void *start,
                                 unsigned pitch,
                                 layout_t layout = layout_t(__is_same(Layout, col_major))) {
  __access<fragment<Use, M, N, K, T, Layout>, false>(start, pitch, layout == mem_row_major);
  __obscure(part);
}

template <int M, int N, int K, class T>
__device__ void store_matrix_sync(T *start, const fragment<accumulator, M, N, K, T> &part,
                                  unsigned pitch, layout_t layout) {
  __access<fragment<accumulator, M, N, K, T>, true>(start, pitch, layout == mem_row_major,
                                                    __digest(part));
}

template <class Fragment, int Index = 0>
__device__ void fill_fragment(Fragment &part,
                              const typename Fragment::storage_element_type &value) {
  part.x[Index] = value;
  if constexpr (Index + 1 < Fragment::num_storage_elements)
    fill_fragment<Fragment, Index + 1>(part, value);
}

template <class D, class A, class B, class C>
__device__ void mma_sync(D &result, const A &a, const B &b, const C &c, bool = false) {
  __gpuproof_matrix_sync();
  __obscure(result, __digest(a) ^ __digest(b), __digest(c));
}
template <class D, class A, class B, class C>
__device__ void bmma_sync(D &result, const A &a, const B &b, const C &c,
                          experimental::bmmaBitOp = {}, experimental::bmmaAccumulateOp = {}) {
  mma_sync(result, a, b, c);
}

__GPUPROOF_PURE float __float_to_tf32(float);

} // namespace wmma
} // namespace nvcuda
