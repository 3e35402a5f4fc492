// Splits LLVM types into scalars, and describes types as the source does.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/PointerIntPair.h"
#include "llvm/IR/Type.h"

namespace llvm {
class DataLayout;
class DICompositeType;
class DIType;
class Module;
} // namespace llvm

namespace gpuproof::frontend {

/// One of the scalars of a type. An integer of more than 64 bits is several.
struct Leaf {
  uint64_t offset;
  unsigned width;
  llvm::Type *type;
};

using Leaves = llvm::SmallVector<Leaf, 4>;

Leaves leavesOf(llvm::Type *type, const llvm::DataLayout &layout);

/// Whether the type, or its elements if it is an array, was declared `const`.
bool isConstQualified(const llvm::DIType *type);

class SourceTypes {
public:
  SourceTypes(ir::Kernel &kernel, const llvm::DataLayout &layout)
      : kernel(kernel), layout(layout) {}

  /// From the debug information if there is any.
  ir::TypeId describe(const llvm::DIType *debugType, llvm::Type *type, bool isUnsigned = false);
  /// For a variable that is only declared, and so has no debug information of its own.
  ir::TypeId describeDeclared(llvm::Type *type, const llvm::Module &module);
  /// The array of unknown length that a pointer leads into.
  ir::TypeId bufferBehind(ir::TypeId pointer);
  ir::TypeId bufferOf(llvm::Type *element, bool isUnsigned);
  /// In bytes, of the type that it points to.
  uint64_t alignmentBehind(ir::TypeId pointer) const;
  /// The scalar at this offset of `type`, or the innermost type that has none there.
  ir::TypeId scalarAt(ir::TypeId type, uint64_t offset) const;

private:
  ir::TypeId fromDebugInfo(const llvm::DIType *type);
  ir::TypeId fromComposite(const llvm::DICompositeType &type);
  ir::TypeId fromLlvm(llvm::Type *type, bool isUnsigned = false);
  ir::TypeId arrayOf(ir::TypeId element, uint64_t length);
  ir::TypeId vectorOf(ir::TypeId element, uint64_t lanes, uint64_t bytes);

  ir::Kernel &kernel;
  const llvm::DataLayout &layout;
  llvm::DenseMap<const llvm::DIType *, ir::TypeId> known;
  llvm::DenseMap<llvm::PointerIntPair<llvm::Type *, 1, bool>, ir::TypeId> knownFromLlvm;
  /// Described only on demand, since a type may point to itself.
  llvm::DenseMap<ir::TypeId, const llvm::DIType *> pointees;
};

} // namespace gpuproof::frontend
