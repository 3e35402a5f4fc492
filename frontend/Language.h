// Tells the language of a source file.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpuproof::frontend {

enum class FileKind : uint8_t { DeviceSource, HostSource, DeviceHeader, Header, Other };

// These go by the file's extension alone.
FileKind kindByName(llvm::StringRef path);
std::optional<ir::Language> languageByName(llvm::StringRef path);
bool isC(llvm::StringRef path);
/// A source, and not a header.
bool isCOrCpp(llvm::StringRef path);

/// Whether it is named as SPIR-V or LLVM IR. Being what a build makes, these are `FileKind::Other`.
bool isModuleByName(llvm::StringRef path);

/// As `-x` spells it.
std::optional<ir::Language> languageCalled(llvm::StringRef name);

/// Compiler arguments, with their `-x` options taken out.
struct LanguageArguments {
  explicit LanguageArguments(llvm::ArrayRef<std::string> arguments);

  /// What the last `-x` names.
  std::optional<std::string> language;
  std::vector<std::string> others;
};

/// The one that the compiler arguments name, or else that of the extension.
std::optional<ir::Language> languageOf(llvm::StringRef path,
                                       llvm::ArrayRef<std::string> compilerArguments);

} // namespace gpuproof::frontend
