// The integer intrinsics. Where the hardware wraps, the bodies compute in unsigned arithmetic,
// because the verifier may assume that signed arithmetic does not overflow.
//
// CUDA Math API: "Integer Intrinsics". Those of "SIMD Intrinsics" are opaque.
#pragma once

#include "Language.h"

__GPUPROOF_DEVICE unsigned __umul24(unsigned x, unsigned y) {
  return (x << 8 >> 8) * (y << 8 >> 8);
}
__GPUPROOF_DEVICE int __mul24(int x, int y) {
  return unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8);
}
__GPUPROOF_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
__GPUPROOF_DEVICE unsigned __umulhi(unsigned x, unsigned y) {
  return (unsigned long long)x * y >> 32;
}
__GPUPROOF_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  unsigned long long first = (x >> 32) * unsigned(y) + __umulhi(x, y);
  unsigned long long second = (y >> 32) * unsigned(x) + unsigned(first);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}
__GPUPROOF_DEVICE long long __mul64hi(long long x, long long y) {
  return __umul64hi(x, y) - (x >> 63 & y) - (y >> 63 & x);
}

__GPUPROOF_DEVICE int __hadd(int x, int y) { return ((long long)x + y) >> 1; }
__GPUPROOF_DEVICE int __rhadd(int x, int y) { return ((long long)x + y + 1) >> 1; }
__GPUPROOF_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return (0ull + x + y) >> 1; }
__GPUPROOF_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return (1ull + x + y) >> 1; }
__GPUPROOF_DEVICE unsigned __sad(int x, int y, unsigned sum) {
  return sum + __builtin_elementwise_max(x, y) - __builtin_elementwise_min(x, y);
}
__GPUPROOF_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return sum + __builtin_elementwise_max(x, y) - __builtin_elementwise_min(x, y);
}

__GPUPROOF_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__GPUPROOF_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__GPUPROOF_DEVICE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__GPUPROOF_DEVICE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__GPUPROOF_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__GPUPROOF_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
__GPUPROOF_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__GPUPROOF_DEVICE unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
__GPUPROOF_ANYWHERE unsigned short __nv_bswap16(unsigned short x) { return x << 8 | x >> 8; }
__GPUPROOF_ANYWHERE unsigned __nv_bswap32(unsigned x) {
  return unsigned(__nv_bswap16(x)) << 16 | __nv_bswap16(x >> 16);
}
__GPUPROOF_ANYWHERE unsigned long long __nv_bswap64(unsigned long long x) {
  return (unsigned long long)__nv_bswap32(x) << 32 | __nv_bswap32(x >> 32);
}
__GPUPROOF_PURE unsigned __fns(unsigned mask, unsigned base, int offset);

__GPUPROOF_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  return (bytes >> (selectors & 7) * 8 & 0xff) | (bytes >> (selectors >> 4 & 7) * 8 & 0xff) << 8 |
         (bytes >> (selectors >> 8 & 7) * 8 & 0xff) << 16 |
         (bytes >> (selectors >> 12 & 7) * 8 & 0xff) << 24;
}

__GPUPROOF_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << __builtin_elementwise_min(shift, 32u) >> 32;
}
__GPUPROOF_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) >> __builtin_elementwise_min(shift, 32u);
}
__GPUPROOF_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
__GPUPROOF_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

// Arithmetic on the halves or bytes of a word.
template <class Packed, class Sum> __GPUPROOF_PURE Sum __dp4a(Packed, Packed, Sum);
template <class Halves, class Bytes, class Sum> __GPUPROOF_PURE Sum __dp2a_lo(Halves, Bytes, Sum);
template <class Halves, class Bytes, class Sum> __GPUPROOF_PURE Sum __dp2a_hi(Halves, Bytes, Sum);

typedef unsigned __gpuproof_unary(unsigned);
typedef unsigned __gpuproof_binary(unsigned, unsigned);
#define __GPUPROOF_PACKED(n)                                                                       \
  __GPUPROOF_PURE __gpuproof_unary __vabs##n, __vabsss##n, __vneg##n, __vnegss##n;                 \
  __GPUPROOF_PURE __gpuproof_binary __vabsdiffs##n, __vabsdiffu##n, __vadd##n, __vaddss##n,        \
      __vaddus##n, __vavgs##n, __vavgu##n, __vhaddu##n, __vsub##n, __vsubss##n, __vsubus##n,       \
      __vmaxs##n, __vmaxu##n, __vmins##n, __vminu##n, __vsads##n, __vsadu##n, __vcmpeq##n,         \
      __vcmpne##n, __vcmpges##n, __vcmpgeu##n, __vcmpgts##n, __vcmpgtu##n, __vcmples##n,           \
      __vcmpleu##n, __vcmplts##n, __vcmpltu##n, __vseteq##n, __vsetne##n, __vsetges##n,            \
      __vsetgeu##n, __vsetgts##n, __vsetgtu##n, __vsetles##n, __vsetleu##n, __vsetlts##n,          \
      __vsetltu##n;
__GPUPROOF_PACKED(2)
__GPUPROOF_PACKED(4)
#undef __GPUPROOF_PACKED
