// Kernels, and the many spellings of their launches and allocations.
#pragma once

#include "test/host/generate/Writer.h"

namespace gpuproof::host_campaign {

/// Defines a kernel that uses all its arguments, and the cells that are in scope. Only its first
/// four threads write, and they stay within four elements of each pointer.
Kernel defineKernel(Writer &w);
/// The same with these parameters.
Kernel defineKernel(Writer &w, std::vector<Kernel::Parameter> parameters);
Kernel::Parameter bufferParameter(Kernel::Parameter::Kind kind);

/// What a launch is to have. The rest is drawn.
struct LaunchWishes {
  std::optional<Kernel> kernel = {};
  /// An expression with no blanks that is launched in place of the kernel's name.
  std::string callee = {};
  std::string grid = {};
  std::string block = {};
  /// For the first parameters.
  std::vector<std::string> arguments = {};
};

/// With chevrons. Outside a CUDA file there can be no wishes, and it calls a function that
/// launches.
void launch(Writer &w, const LaunchWishes &wishes = {});
/// With `cudaLaunchKernel` or its like.
void launchByCall(Writer &w);

/// Points `pointer` to `count` new elements.
void allocate(Writer &w, const std::string &pointer, const Piece &count);
/// Declares a count and a buffer of that size, and adds both to the scope.
void declareBuffer(Writer &w);
/// Declares a buffer if none of at least that kind is in scope.
Buffer needBuffer(Writer &w, Buffer::Kind least = Buffer::Kind::Borrowed);

/// Has `fill` write a function in that file, whose parameters are a buffer and two integers, and
/// calls it so many times.
void callHelper(Writer &w, File file, int calls, Writer::Fill fill);
/// Adds the parameters `HelperParameters` to the scope.
void addHelperParameters(Writer &w);
std::string helperArguments(Writer &w);
inline constexpr const char *HelperParameters = "int *data@, int count@, int threads@";

} // namespace gpuproof::host_campaign
