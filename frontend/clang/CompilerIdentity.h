// Makes the source see the compiler that its author uses, and not the Clang that reads it.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

/// CUDA sees NVCC with GCC as the host's compiler, or Clang alone if the command line undefines
/// `__NVCC__`. OpenCL C does not see SPIR, which is only our choice of a target. The headers of the
/// C and C++ libraries, of Clang and of ourselves see what is really there.
void presentCompiler(clang::Preprocessor &preprocessor);

} // namespace gpuproof::frontend
