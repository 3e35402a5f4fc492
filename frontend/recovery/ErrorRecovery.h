// Decides what the errors and missing includes of a file cost each of its kernels.
#pragma once

#include "frontend/recovery/ErrorTaint.h"
#include "frontend/recovery/MissingIncludes.h"
#include "frontend/syntax/Compilation.h"
#include "frontend/syntax/Uses.h"

namespace gpuproof::frontend {

class ErrorRecovery {
public:
  ErrorRecovery(const clang::ASTContext &ast, const TokenLog &tokens,
                llvm::ArrayRef<CompileError> errors, const MissingIncludes &missingIncludes,
                Uses &uses);

  /// Gives `source` its obstacle or assumptions. Returns false if the kernel is wrong as it stands,
  /// so that it gets errors in place of a verdict.
  bool assess(const clang::Decl &kernel, KernelSource &source);

  /// The kernels whose heads Clang could not read for gaps, each with that as its obstacle.
  std::vector<KernelSource> recoverLostKernels();

  /// Adds each error to the errors or the warnings, once the kernels have been assessed.
  void report(const Options &options, Compilation &compilation);

private:
  bool isInAny(clang::SourceRange text, llvm::ArrayRef<const clang::Decl *> decls) const;
  void addCaveats(llvm::ArrayRef<const clang::Decl *> used, KernelSource &source) const;
  std::string missingHeaders() const;
  bool lacksOwnHeader() const;
  bool blameGaps(const ErrorTaint::Errors &causes, KernelSource &source);

  const clang::ASTContext &ast;
  llvm::ArrayRef<CompileError> errors;
  const MissingIncludes &missingIncludes;
  Uses &uses;
  ErrorTaint errorTaint;
  Taint macroUses;
  /// The errors that come of what the built-in headers lack.
  ErrorTaint::Errors gaps;
  /// The errors that cost a kernel its verdict, and those that made one `unknown`.
  ErrorTaint::Errors costly;
  ErrorTaint::Errors obstructing;
  /// Those that a gap in some kernel explains.
  ErrorTaint::Errors explained;
};

/// Whether the error leaves nothing of the file to rely on.
bool spoilsFile(const CompileError &error, const clang::SourceManager &sources);

} // namespace gpuproof::frontend
