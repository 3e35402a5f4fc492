// Gives an access through a cast pointer the alignment of the type that it is cast to.
#pragma once

namespace clang {
class ASTContext;
class Stmt;
} // namespace clang

namespace gpuproof::frontend {

/// For `*(float4 *)&tile[i]` Clang asks only for the alignment that it knows `tile[i]` to have.
/// NVCC and OpenCL C ask for that of `float4`, and so does Clang once it cannot see the variable.
void hideVariablesFromCasts(const clang::ASTContext &ast, clang::Stmt &body);

} // namespace gpuproof::frontend
