// Tells the errors that come of *gaps*, which are what the CUDA toolkit has and the built-in
// headers lack, from the user's own.
#pragma once

#include "frontend/recovery/ErrorLog.h"

#include <set>

namespace gpuproof::frontend {

/// Whether the error is that a name is not declared.
bool isFailedLookup(unsigned id);
/// Whether the error is that arguments do not suit a function or template, which its notes show.
bool isFailedCall(unsigned id);

/// `name` is the first that the error quotes.
bool mayBeGap(const clang::Diagnostic &error, llvm::StringRef name, const clang::Sema &sema);

/// Goes by one note of an error. `callee` is that of a failed call, or empty.
bool mayShowGap(const clang::Diagnostic &info, llvm::StringRef callee);

/// The places of the gaps among `errors`, and of the errors that follow from them.
std::set<size_t> errorsFromGaps(const TokenLog &tokens, llvm::ArrayRef<CompileError> errors);

} // namespace gpuproof::frontend
