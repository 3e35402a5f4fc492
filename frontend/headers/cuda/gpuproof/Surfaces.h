// Surface references and objects, and the functions that read and write them.
//
// CUDA C++ Programming Guide: "Surface Functions".
#pragma once

#include "RuntimeTypes.h"

template <class T, int Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};

// A surface object, or the variable that declares a surface reference.
struct __gpuproof_surface {
  const void *identity;
  __device__ __gpuproof_surface(cudaSurfaceObject_t object) : identity(object) {}
  template <class T, int Shape>
  __device__ __gpuproof_surface(const surface<T, Shape> &reference) : identity(&reference) {}
};

// Whether the access is surely outside the surface, and then reads zeros or is dropped.
__GPUPROOF_DEVICE bool __gpuproof_misses_surface(cudaSurfaceBoundaryMode mode, int x, int y,
                                                 int z) {
  // Clamping maps distinct coordinates to one element.
  if (mode == cudaBoundaryModeClamp)
    __gpuproof_unsupported("a surface access with 'cudaBoundaryModeClamp'");
  return mode == cudaBoundaryModeZero && (x < 0 || y < 0 || z < 0);
}

template <class T>
__device__ T __gpuproof_read_surface(const void *s, cudaSurfaceBoundaryMode mode, int x, int y = 0,
                                     int z = 0) {
  T value = T();
  if (!__gpuproof_misses_surface(mode, x, y, z)) {
    __GPUPROOF_EACH_COMPONENT(
        T, __GPUPROOF_AT(T, value) =
               __gpuproof_surface_load<__gpuproof_element<T>>(s, sizeof(T), i, x, y, z));
  }
  return value;
}

template <class T>
__device__ void __gpuproof_write_surface(T value, const void *s, cudaSurfaceBoundaryMode mode,
                                         int x, int y = 0, int z = 0) {
  if (!__gpuproof_misses_surface(mode, x, y, z)) {
    __GPUPROOF_EACH_COMPONENT(
        T, __gpuproof_surface_store(s, sizeof(T), i, x, y, z, __GPUPROOF_AT(T, value)));
  }
}

#define __GPUPROOF_SURFACE(name, parameters, ...)                                                  \
  template <class T>                                                                               \
  __device__ T name##read(__gpuproof_surface s, __GPUPROOF_LIST parameters,                        \
                          cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                   \
    return __gpuproof_read_surface<T>(s.identity, mode, __VA_ARGS__);                              \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void name##read(T *value, __gpuproof_surface s, __GPUPROOF_LIST parameters,           \
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                \
    *value = __gpuproof_read_surface<T>(s.identity, mode, __VA_ARGS__);                            \
  }                                                                                                \
  template <class T>                                                                               \
  __device__ void name##write(T value, __gpuproof_surface s, __GPUPROOF_LIST parameters,           \
                              cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {               \
    __gpuproof_write_surface(value, s.identity, mode, __VA_ARGS__);                                \
  }
__GPUPROOF_SURFACE(surf1D, (int x), x)
__GPUPROOF_SURFACE(surf2D, (int x, int y), x, y)
__GPUPROOF_SURFACE(surf3D, (int x, int y, int z), x, y, z)
__GPUPROOF_SURFACE(surf1DLayered, (int x, int layer), x, layer)
__GPUPROOF_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)
__GPUPROOF_SURFACE(surfCubemap, (int x, int y, int face), x, y, face)
__GPUPROOF_SURFACE(surfCubemapLayered, (int x, int y, int layerFace), x, y, layerFace)
#undef __GPUPROOF_SURFACE
