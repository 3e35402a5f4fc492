// The functions whose calls steer lowering itself.
#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace gpuproof::frontend {

enum class Marker : uint8_t {
  // From gpuproof_annotations.h.
  BeginDirectives,
  Directive, ///< (index, x, y, z)
  EndDirectives,
  BeginRequires,
  Requires, ///< (condition, text)
  // From `prepare`.
  CheckIndex,     ///< (index, length, [array])
  CheckAlignment, ///< (pointer, bytes)
  Unreachable,
  ComponentStore, ///< Beside a store to a part of a vector that other threads can see.
};

constexpr std::array<llvm::StringLiteral, 9> MarkerNames{
    "__gpuproof_begin_directives", "__gpuproof_directive",   "__gpuproof_end_directives",
    "__gpuproof_begin_requires",   "__gpuproof_requires",    "__gpuproof_check_index",
    "__gpuproof_check_alignment",  "__gpuproof_unreachable", "__gpuproof_component_store"};

/// With the name of an OpenCL kernel, that of the function in which Clang puts its body.
constexpr llvm::StringLiteral KernelBodyPrefix = "__clang_ocl_kern_imp_";

inline llvm::StringRef nameOf(Marker marker) { return MarkerNames[static_cast<size_t>(marker)]; }

inline std::optional<Marker> markerNamed(llvm::StringRef name) {
  const auto *found = llvm::find(MarkerNames, name);
  if (found == MarkerNames.end())
    return std::nullopt;
  return static_cast<Marker>(found - MarkerNames.begin());
}

} // namespace gpuproof::frontend
