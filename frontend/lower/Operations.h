// Lowers the LLVM operations that only compute a value.
#pragma once

#include "frontend/builtins/Call.h"

namespace llvm {
class DataLayout;
class Operator;
class Type;
} // namespace llvm

namespace gpuproof::frontend {

/// Lowers an instruction or a constant expression, given the scalars of its operands. Empty if it
/// is not such an operation, or works on a type that is not modelled.
std::optional<Scalars> lowerOperation(Builder &builder, const llvm::DataLayout &layout,
                                      const llvm::Operator &operation,
                                      llvm::ArrayRef<Scalars> operands);

/// Whether `Math` and the integer instructions can compute with the scalars of this type.
bool isComputable(const llvm::Type &type);

/// Any value of the type.
Scalars arbitraryValue(Builder &builder, const llvm::DataLayout &layout, llvm::Type *type);

} // namespace gpuproof::frontend
