// Complex numbers as pairs of floats.
#pragma once

#include "gpuproof_cuda.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// Division and the modulus scale their operands in a way of the toolkit's own, so they are opaque.
#define __GPUPROOF_COMPLEX(Complex, T, f)                                                          \
  __GPUPROOF_ANYWHERE Complex make_##Complex(T real, T imaginary) {                                \
    return __GPUPROOF_MADE(Complex, real, imaginary);                                              \
  }                                                                                                \
  __GPUPROOF_ANYWHERE T cuCreal##f(Complex a) { return a.x; }                                      \
  __GPUPROOF_ANYWHERE T cuCimag##f(Complex a) { return a.y; }                                      \
  __GPUPROOF_ANYWHERE Complex cuConj##f(Complex a) { return __GPUPROOF_MADE(Complex, a.x, -a.y); } \
  __GPUPROOF_ANYWHERE Complex cuCadd##f(Complex a, Complex b) {                                    \
    return __GPUPROOF_MADE(Complex, a.x + b.x, a.y + b.y);                                         \
  }                                                                                                \
  __GPUPROOF_ANYWHERE Complex cuCsub##f(Complex a, Complex b) {                                    \
    return __GPUPROOF_MADE(Complex, a.x - b.x, a.y - b.y);                                         \
  }                                                                                                \
  __GPUPROOF_ANYWHERE Complex cuCmul##f(Complex a, Complex b) {                                    \
    return __GPUPROOF_MADE(Complex, a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                 \
  }                                                                                                \
  __GPUPROOF_ANYWHERE Complex cuCfma##f(Complex a, Complex b, Complex c) {                         \
    return cuCadd##f(cuCmul##f(a, b), c);                                                          \
  }                                                                                                \
  __host__ __GPUPROOF_PURE T __gpuproof_complex_quotient##f(int part, T, T, T, T);                 \
  __GPUPROOF_ANYWHERE Complex cuCdiv##f(Complex a, Complex b) {                                    \
    return __GPUPROOF_MADE(Complex, __gpuproof_complex_quotient##f(0, a.x, a.y, b.x, b.y),         \
                           __gpuproof_complex_quotient##f(1, a.x, a.y, b.x, b.y));                 \
  }                                                                                                \
  __host__ __GPUPROOF_PURE T __gpuproof_complex_modulus##f(T, T);                                  \
  __GPUPROOF_ANYWHERE T cuCabs##f(Complex a) { return __gpuproof_complex_modulus##f(a.x, a.y); }
__GPUPROOF_COMPLEX(cuFloatComplex, float, f)
__GPUPROOF_COMPLEX(cuDoubleComplex, double, )
#undef __GPUPROOF_COMPLEX

__GPUPROOF_ANYWHERE cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}
__GPUPROOF_ANYWHERE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) {
  return make_cuDoubleComplex(a.x, a.y);
}
__GPUPROOF_ANYWHERE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) {
  return make_cuFloatComplex(a.x, a.y);
}
