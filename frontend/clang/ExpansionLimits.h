// Stops Clang, with an error that says why, where a small file would grow without measure.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class Preprocessor;
} // namespace clang

namespace gpuproof::frontend {

void limitMacroExpansion(clang::Preprocessor &preprocessor);

std::unique_ptr<clang::ASTConsumer> limitInstantiation();

} // namespace gpuproof::frontend
