// PyTorch, with the part of pybind11 that declares a module's functions.
#pragma once

#include "../ATen/ATen.h"

#if __has_include(<pybind11/pybind11.h>)
#include <pybind11/pybind11.h>
#else
namespace pybind11 {
struct arg {
  explicit arg(const char *) {}
  template <class T> arg operator=(const T &) const { return *this; }
};
struct none {};
struct kw_only {};
struct gil_scoped_release {};
template <class...> struct call_guard {};

struct module_ : __gpuproof_torch::Registry<module_> {
  arg doc() { return arg(""); }
  arg attr(const char *name) { return arg(name); }
  module_ def_submodule(const char *, const char * = nullptr) { return {}; }
};
using module = module_;
} // namespace pybind11

#define PYBIND11_MODULE(name, variable, ...)                                                       \
  static void __gpuproof_module(::pybind11::module_ &variable)
#endif

namespace py = pybind11;
