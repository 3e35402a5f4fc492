// Asks the driver about its objects.
#pragma once

#include "recording/Recording.h"

#include <CL/cl_icd.h>

#include <algorithm>

namespace gpuproof::layer {

/// The functions of the next layer, or else of the drivers.
using Dispatch = cl_icd_dispatch;

/// Calls one of the `clGet*Info` functions. The result is 0 if the driver does not know the query.
template <typename T> T query(auto get, auto... arguments) {
  T value = {};
  // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-implicit-pointer-conversion)
  return get(arguments..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T();
}

template <typename T> std::vector<T> queryList(auto get, auto... arguments) {
  constexpr size_t ItemSize = sizeof(T); // NOLINT(bugprone-sizeof-expression): handles are pointers
  size_t size = 0;
  if (get(arguments..., 0, nullptr, &size) != CL_SUCCESS || size < ItemSize)
    return {};
  std::vector<T> values(size / ItemSize);
  if (get(arguments..., values.size() * ItemSize, static_cast<void *>(values.data()), nullptr) !=
      CL_SUCCESS)
    return {};
  return values;
}

std::string queryText(auto get, auto... arguments) {
  const std::vector<char> text = queryList<char>(get, arguments...);
  return {text.begin(), std::ranges::find(text, '\0')};
}

/// The device itself, unless it is a sub-device.
cl_device_id rootOf(const Dispatch &cl, cl_device_id device);

recording::Device describeDevice(const Dispatch &cl, cl_device_id device);

recording::Sampler describeSampler(const Dispatch &cl, cl_sampler sampler);

/// All but its place in an allocation.
recording::Argument describeMemory(const Dispatch &cl, cl_mem memory);

recording::Access accessOf(cl_mem_flags flags);

} // namespace gpuproof::layer
