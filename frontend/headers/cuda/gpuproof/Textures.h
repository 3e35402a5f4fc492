// Texture references and objects, and the functions that fetch from them.
//
// CUDA C++ Programming Guide: "Texture Functions".
#pragma once

#include "Conversions.h"
#include "RuntimeTypes.h"

template <class T, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};

template <int Count> struct __gpuproof_floats;
template <> struct __gpuproof_floats<1> {
  typedef float type;
};
template <> struct __gpuproof_floats<2> {
  typedef float2 type;
};
template <> struct __gpuproof_floats<4> {
  typedef float4 type;
};

// What a fetch from a texture reference returns.
template <class T, cudaTextureReadMode Mode> struct __gpuproof_read {
  typedef T type;
};
template <class T>
struct __gpuproof_read<T, cudaReadModeNormalizedFloat>
    : __gpuproof_floats<__gpuproof_layout<T>::count> {};

// Fetches of different kinds may differ at equal coordinates, so each has components of its own.
enum __gpuproof_fetch_kind : int {
  __gpuproof_by_position = 0,
  __gpuproof_by_index = 4,
  __gpuproof_by_level = 8,
  __gpuproof_by_gradient = 12,
  __gpuproof_by_gather = 16,
  __gpuproof_residency = 20,
};

template <class T, __gpuproof_fetch_kind Kind>
__device__ T __gpuproof_fetch(cudaTextureObject_t t, float x, float y = 0, float z = 0,
                              float w = 0) {
  T texel;
  __GPUPROOF_EACH_COMPONENT(T, __GPUPROOF_AT(T, texel) = __gpuproof_sample<__gpuproof_element<T>>(
                                   t, int(Kind) + i, x, y, z, w))
  return texel;
}

// Folds the arguments beyond the third into one coordinate. An opaque function may be injective,
// so no two fetches are taken to agree unless all their arguments do.
__GPUPROOF_PURE float __gpuproof_fold(float, float, float = 0, float = 0, float = 0, float = 0,
                                      float = 0);

// On the device Clang passes a texture reference as a 64-bit handle, like a texture object.
#define __GPUPROOF_HANDLE(reference) (*(const cudaTextureObject_t *)&reference)
#define __GPUPROOF_FETCH(name, kind, parameters, ...)                                              \
  template <class T> __device__ T name(cudaTextureObject_t t, __GPUPROOF_LIST parameters) {        \
    return __gpuproof_fetch<T, kind>(t, __VA_ARGS__);                                              \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void name(T *texel, cudaTextureObject_t t, __GPUPROOF_LIST parameters) {              \
    *texel = __gpuproof_fetch<T, kind>(t, __VA_ARGS__);                                            \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ T name(cudaTextureObject_t t, __GPUPROOF_LIST parameters, bool *isResident) {         \
    *isResident =                                                                                  \
        __gpuproof_fetch<int, __gpuproof_fetch_kind(kind + __gpuproof_residency)>(t, __VA_ARGS__); \
    return __gpuproof_fetch<T, kind>(t, __VA_ARGS__);                                              \
  }                                                                                                \
  template <class T, int Shape, cudaTextureReadMode Mode,                                          \
            class Texel = typename __gpuproof_read<T, Mode>::type>                                 \
  __device__ Texel name(texture<T, Shape, Mode> t, __GPUPROOF_LIST parameters) {                   \
    return __gpuproof_fetch<Texel, kind>(__GPUPROOF_HANDLE(t), __VA_ARGS__);                       \
  }

// An integer coordinate travels as its bits, since a conversion would round.
__GPUPROOF_FETCH(tex1Dfetch, __gpuproof_by_index, (int x), __int_as_float(x))
__GPUPROOF_FETCH(tex1D, __gpuproof_by_position, (float x), x)
__GPUPROOF_FETCH(tex2D, __gpuproof_by_position, (float x, float y), x, y)
__GPUPROOF_FETCH(tex3D, __gpuproof_by_position, (float x, float y, float z), x, y, z)
__GPUPROOF_FETCH(texCubemap, __gpuproof_by_position, (float x, float y, float z), x, y, z)
__GPUPROOF_FETCH(tex1DLayered, __gpuproof_by_position, (float x, int layer), x, layer)
__GPUPROOF_FETCH(tex2DLayered, __gpuproof_by_position, (float x, float y, int layer), x, y, layer)
__GPUPROOF_FETCH(texCubemapLayered, __gpuproof_by_position, (float x, float y, float z, int layer),
                 x, y, z, layer)

__GPUPROOF_FETCH(tex1DLod, __gpuproof_by_level, (float x, float level), x, level)
__GPUPROOF_FETCH(tex2DLod, __gpuproof_by_level, (float x, float y, float level), x, y, level)
__GPUPROOF_FETCH(tex3DLod, __gpuproof_by_level, (float x, float y, float z, float level), x, y, z,
                 level)
__GPUPROOF_FETCH(texCubemapLod, __gpuproof_by_level, (float x, float y, float z, float level), x, y,
                 z, level)
__GPUPROOF_FETCH(tex1DLayeredLod, __gpuproof_by_level, (float x, int layer, float level), x, layer,
                 level)
__GPUPROOF_FETCH(tex2DLayeredLod, __gpuproof_by_level, (float x, float y, int layer, float level),
                 x, y, layer, level)
__GPUPROOF_FETCH(texCubemapLayeredLod, __gpuproof_by_level,
                 (float x, float y, float z, int layer, float level), x, y, z,
                 __gpuproof_fold(layer, level))

__GPUPROOF_FETCH(tex1DGrad, __gpuproof_by_gradient, (float x, float dx, float dy), x, dx, dy)
__GPUPROOF_FETCH(tex2DGrad, __gpuproof_by_gradient, (float x, float y, float2 dx, float2 dy), x, y,
                 __gpuproof_fold(dx.x, dx.y, dy.x, dy.y))
__GPUPROOF_FETCH(tex3DGrad, __gpuproof_by_gradient,
                 (float x, float y, float z, float4 dx, float4 dy), x, y, z,
                 __gpuproof_fold(dx.x, dx.y, dx.z, dy.x, dy.y, dy.z))
__GPUPROOF_FETCH(texCubemapGrad, __gpuproof_by_gradient,
                 (float x, float y, float z, float4 dx, float4 dy), x, y, z,
                 __gpuproof_fold(dx.x, dx.y, dx.z, dy.x, dy.y, dy.z))
__GPUPROOF_FETCH(tex1DLayeredGrad, __gpuproof_by_gradient, (float x, int layer, float dx, float dy),
                 x, layer, dx, dy)
__GPUPROOF_FETCH(tex2DLayeredGrad, __gpuproof_by_gradient,
                 (float x, float y, int layer, float2 dx, float2 dy), x, y, layer,
                 __gpuproof_fold(dx.x, dx.y, dy.x, dy.y))
__GPUPROOF_FETCH(texCubemapLayeredGrad, __gpuproof_by_gradient,
                 (float x, float y, float z, int layer, float4 dx, float4 dy), x, y, z,
                 __gpuproof_fold(layer, dx.x, dx.y, dx.z, dy.x, dy.y, dy.z))
#undef __GPUPROOF_FETCH

// A gather returns one channel of four neighbouring texels. Never called: these name its type.
__device__ char4 __gpuproof_four(char), __gpuproof_four(signed char);
__device__ uchar4 __gpuproof_four(unsigned char);
__device__ short4 __gpuproof_four(short);
__device__ ushort4 __gpuproof_four(unsigned short);
__device__ int4 __gpuproof_four(int);
__device__ uint4 __gpuproof_four(unsigned);
__device__ float4 __gpuproof_four(float);

template <class T>
__device__ T tex2Dgather(cudaTextureObject_t t, float x, float y, int channel = 0) {
  return __gpuproof_fetch<T, __gpuproof_by_gather>(t, x, y, channel);
}
template <class T>
__device__ void tex2Dgather(T *texels, cudaTextureObject_t t, float x, float y, int channel = 0) {
  *texels = tex2Dgather<T>(t, x, y, channel);
}
template <class T, int Shape, cudaTextureReadMode Mode,
          class Channel = __gpuproof_element<typename __gpuproof_read<T, Mode>::type>>
__device__ decltype(__gpuproof_four(Channel())) tex2Dgather(texture<T, Shape, Mode> t, float x,
                                                            float y, int channel = 0) {
  return tex2Dgather<decltype(__gpuproof_four(Channel()))>(__GPUPROOF_HANDLE(t), x, y, channel);
}
#undef __GPUPROOF_HANDLE
