// How an extension gives its functions to Python, which may then call them with any arguments.
#pragma once

#include "Functions.h"

namespace __gpuproof_torch {

// What is no plain function goes where it is not followed.
template <class T> void keep(const T &);

template <class F, class = void> constexpr bool decays = false;
template <class F>
constexpr bool decays<F, std::enable_if_t<std::is_function_v<
                             std::remove_pointer_t<decltype(+std::declval<const F &>())>>>> = true;

template <class F, class = void> constexpr bool is_functor = false;
template <class F> constexpr bool is_functor<F, std::void_t<decltype(&F::operator())>> = true;

template <class F> void bind(const F &function) {
  if constexpr (decays<F>)
    export_function(reinterpret_cast<void (*)()>(+function));
  else if constexpr (is_functor<F> || std::is_member_pointer_v<F>)
    keep(function);
}

template <class Self> struct Registry {
  template <class Name, class... A> Self &def(const Name &, const A &...rest) {
    return (bind(rest), ...), static_cast<Self &>(*this);
  }
};

} // namespace __gpuproof_torch

namespace torch {
struct Library : __gpuproof_torch::Registry<Library> {
  template <class... A> Library &impl(const A &...all) { return def(all...); }
};
} // namespace torch

#define TORCH_FN(...) (__VA_ARGS__)
#define TORCH_BOX(...) (__VA_ARGS__)
#define TORCH_LIBRARY(name, library)                                                               \
  static void C10_CONCATENATE(__gpuproof_library, __COUNTER__)(::torch::Library & library)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, library) TORCH_LIBRARY(name, library)
#define STABLE_TORCH_LIBRARY TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_IMPL TORCH_LIBRARY_IMPL
