// Khronos's translator between SPIR-V and LLVM IR. A build that lacks it has NoTranslator.cpp.
//
// It meets bad input by aborting or crashing, so these must run under `recoverFromCrash`.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace gpuproof::frontend {

/// The result calls the built-in functions of OpenCL C 2.0.
llvm::Expected<std::unique_ptr<llvm::Module>>
translateSpirv(const std::string &bytes, const std::map<uint32_t, uint64_t> &constants,
               llvm::LLVMContext &context);

/// Replaces the `__spirv_*` functions and variables by those built-in functions.
llvm::Error translateSpirvBuiltins(llvm::Module &module);

} // namespace gpuproof::frontend
