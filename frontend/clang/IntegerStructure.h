// Finds the integer variables and arithmetic in the text of a function.
#pragma once

#include "frontend/Structure.h"

namespace clang {
class ASTContext;
class Stmt;
} // namespace clang

namespace gpuproof::frontend {

Integers describeIntegers(const clang::ASTContext &ast, const clang::Stmt &body);

} // namespace gpuproof::frontend
