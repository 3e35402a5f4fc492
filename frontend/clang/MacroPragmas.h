// Accepts `#define UNROLL #pragma unroll`, which works because NVCC reads its own preprocessed
// text.
#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

/// Makes each such macro empty, as unrolling does not change what a kernel does.
void dropUnrollPragmasOfMacros(clang::Preprocessor &preprocessor);

} // namespace gpuproof::frontend
