// Sets Clang up for one file.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
} // namespace clang

namespace gpuproof::frontend {

/// A compiler that sees the built-in headers, or null if the driver's `arguments` are no use. If
/// there is a `precompiled` header, the headers that it was made from are not parsed again. The
/// built-in headers declare what they would call by one of `takenNames` under another name. With
/// the folder of `cccl`, its libraries are read from there.
std::unique_ptr<clang::CompilerInstance> makeCompiler(
    llvm::ArrayRef<std::string> arguments, clang::DiagnosticConsumer &diagnostics,
    llvm::StringRef precompiled = {}, const std::map<std::string, std::string> &unsavedFiles = {},
    const std::set<std::string> &takenNames = {}, std::vector<std::string> *absentFiles = nullptr,
    const std::optional<std::string> &cccl = std::nullopt);

} // namespace gpuproof::frontend
