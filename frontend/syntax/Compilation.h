// What Clang makes of a source file: unoptimised LLVM IR, and what else the source tells.
#pragma once

#include "frontend/lower/DeviceCode.h"

namespace gpuproof::frontend {

/// Its module is null if Clang did not get that far. Its kernels are those that were chosen and
/// that no error bears on.
struct Compilation : DeviceCode {
  /// Null if it was not read.
  std::shared_ptr<host::Module> hostCode;
  std::vector<FunctionStructure> functions;
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
  /// All that was included, however indirectly.
  std::vector<std::string> includedFiles;
  /// The paths that were tried in vain.
  std::vector<std::string> absentFiles;
  /// For `Translation::skippedKernels`.
  std::vector<Diagnostic> skippedKernels;
  /// Whether a kernel was met, or errors may hide one.
  bool hasSeenKernel = false;
  /// Whether it may use a part of CUB, Thrust or libcu++ that is not built in.
  bool mayNeedCccl = false;
};

} // namespace gpuproof::frontend
