// Gives code that has no debug information the places that it has in the module's text.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class AsmParserContext;
class Module;
class Value;
} // namespace llvm

namespace gpuproof::frontend {

/// The line of each function and instruction.
using ListingLines = llvm::DenseMap<const llvm::Value *, unsigned>;

/// For a module that was just parsed.
ListingLines linesOfParsed(const llvm::Module &module, const llvm::AsmParserContext &parsed);

/// For a module that has no text yet, to which this writes one.
ListingLines printListing(const llvm::Module &module, std::string &text);

/// Whether a function with a body has no lines.
bool needsListing(const llvm::Module &module);

/// Afterwards each function with a body has debug information.
void placeInListing(llvm::Module &module, llvm::StringRef path, const ListingLines &lines);

} // namespace gpuproof::frontend
