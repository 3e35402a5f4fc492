// Guesses the types that a module does not state, from the way in which arguments are used.
#pragma once

#include <cstdint>

namespace llvm {
class Argument;
class Type;
} // namespace llvm

namespace gpuproof::frontend {

/// For the pointer at this offset of the argument: the smallest type by which it is indexed, or
/// else accessed. Null if it is neither.
llvm::Type *guessPointee(const llvm::Argument &argument, uint64_t offset);

/// Whether an integer is read as unsigned, and never as signed.
bool seemsUnsigned(const llvm::Argument &argument);

} // namespace gpuproof::frontend
