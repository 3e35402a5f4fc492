#include "frontend/lower/Types.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DerivedTypes.h"

namespace gpuproof::frontend {
namespace {

namespace dwarf = llvm::dwarf;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using Kind = ir::SourceType::Kind;

void appendLeaves(llvm::Type *type, uint64_t offset, const llvm::DataLayout &layout,
                  Leaves &leaves) {
  if (auto *record = dyn_cast<llvm::StructType>(type)) {
    for (const auto [index, field] : llvm::enumerate(record->elements()))
      appendLeaves(field, offset + layout.getStructLayout(record)->getElementOffset(index), layout,
                   leaves);
  } else if (type->isArrayTy() || type->isVectorTy()) {
    llvm::Type *element = type->getContainedType(0);
    const uint64_t count = type->isArrayTy()
                               ? type->getArrayNumElements()
                               : llvm::cast<llvm::FixedVectorType>(type)->getNumElements();
    for (uint64_t index = 0; index < count; ++index)
      appendLeaves(element, offset + (index * layout.getTypeAllocSize(element)), layout, leaves);
  } else if (type->isSized()) {
    const uint64_t bits = layout.getTypeSizeInBits(type);
    for (uint64_t low = 0; low < bits; low += 64)
      leaves.push_back(
          {offset + (low / 8), static_cast<unsigned>(std::min<uint64_t>(64, bits - low)), type});
  }
}

Kind kindOf(const llvm::DIBasicType &type) {
  switch (type.getEncoding()) {
  case dwarf::DW_ATE_boolean:
    return Kind::Bool;
  case dwarf::DW_ATE_float:
    return Kind::Float;
  case dwarf::DW_ATE_signed:
  case dwarf::DW_ATE_signed_char:
    return Kind::Signed;
  default:
    return Kind::Unsigned;
  }
}

bool isPointer(const llvm::DIType &type) {
  return llvm::is_contained({dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type,
                             dwarf::DW_TAG_rvalue_reference_type},
                            type.getTag());
}

uint64_t lengthOf(const llvm::DINode *dimension) {
  const auto *range = dyn_cast<llvm::DISubrange>(dimension);
  const auto *count = range != nullptr
                          ? llvm::dyn_cast_if_present<llvm::ConstantInt *>(range->getCount())
                          : nullptr;
  return count == nullptr || count->isNegative() ? 0 : count->getZExtValue();
}

uint64_t alignmentOf(const llvm::DIType *type) {
  if (type == nullptr)
    return 1;
  uint64_t alignment = std::max<uint64_t>(type->getAlignInBytes(), 1);
  const auto *composite = dyn_cast<llvm::DICompositeType>(type);
  const auto *derived = dyn_cast<llvm::DIDerivedType>(type);
  if (derived != nullptr && !isPointer(*derived))
    return derived->isStaticMember() ? 1 : std::max(alignment, alignmentOf(derived->getBaseType()));
  if (composite == nullptr || composite->isVector())
    return std::max(alignment, llvm::PowerOf2Ceil(type->getSizeInBits() / 8));
  for (const llvm::DINode *member : composite->getElements())
    alignment = std::max(alignment, alignmentOf(dyn_cast<llvm::DIDerivedType>(member)));
  return std::max(alignment, alignmentOf(composite->getBaseType()));
}

} // namespace

Leaves leavesOf(llvm::Type *type, const llvm::DataLayout &layout) {
  Leaves leaves;
  appendLeaves(type, 0, layout, leaves);
  return leaves;
}

bool isConstQualified(const llvm::DIType *type) {
  if (const auto *array = dyn_cast_or_null<llvm::DICompositeType>(type))
    return array->getTag() == dwarf::DW_TAG_array_type && isConstQualified(array->getBaseType());
  const auto *derived = dyn_cast_or_null<llvm::DIDerivedType>(type);
  return derived != nullptr && !isPointer(*derived) &&
         (derived->getTag() == dwarf::DW_TAG_const_type ||
          isConstQualified(derived->getBaseType()));
}

ir::TypeId SourceTypes::describe(const llvm::DIType *debugType, llvm::Type *type, bool isUnsigned) {
  return debugType != nullptr ? fromDebugInfo(debugType) : fromLlvm(type, isUnsigned);
}

ir::TypeId SourceTypes::describeDeclared(llvm::Type *type, const llvm::Module &module) {
  if (type->isArrayTy())
    return arrayOf(describeDeclared(type->getArrayElementType(), module),
                   type->getArrayNumElements());
  if (const auto *record = dyn_cast<llvm::StructType>(type);
      record != nullptr && record->hasName() && record->isSized()) {
    llvm::DebugInfoFinder finder;
    finder.processModule(module);
    // Clang calls the type `struct.float4`.
    for (const llvm::DIType *candidate : finder.types())
      if (candidate->getName() == record->getName().split('.').second &&
          candidate->getSizeInBits() == layout.getTypeAllocSizeInBits(type))
        return fromDebugInfo(candidate);
  }
  return fromLlvm(type);
}

ir::TypeId SourceTypes::bufferBehind(ir::TypeId pointer) {
  ir::TypeId element = fromDebugInfo(pointees.lookup(pointer));
  if (kernel.types[element].bytes == 0)
    element = fromDebugInfo(nullptr);
  return arrayOf(element, 0);
}

ir::TypeId SourceTypes::bufferOf(llvm::Type *element, bool isUnsigned) {
  return arrayOf(fromLlvm(element, isUnsigned), 0);
}

uint64_t SourceTypes::alignmentBehind(ir::TypeId pointer) const {
  return alignmentOf(pointees.lookup(pointer));
}

ir::TypeId SourceTypes::scalarAt(ir::TypeId type, uint64_t offset) const {
  const ir::SourceType &outer = kernel.types[type];
  if (outer.kind == Kind::Array && kernel.types[outer.element].bytes != 0)
    return scalarAt(outer.element, offset % kernel.types[outer.element].bytes);
  // An empty base class shares its offset with a member, so the search goes on past it.
  for (const ir::SourceType::Field &field : outer.fields)
    if (offset >= field.offset && offset - field.offset < kernel.types[field.type].bytes)
      if (const ir::TypeId inner = scalarAt(field.type, offset - field.offset);
          kernel.types[inner].kind != Kind::Record)
        return inner;
  return type;
}

ir::TypeId SourceTypes::fromDebugInfo(const llvm::DIType *type) {
  if (const auto found = known.find(type); found != known.end())
    return found->second;
  ir::TypeId id;
  if (type == nullptr) { // `void`, which is counted in bytes.
    id = kernel.types.add({Kind::Unsigned, 1});
  } else if (const auto *basic = dyn_cast<llvm::DIBasicType>(type)) {
    id = kernel.types.add({kindOf(*basic), basic->getSizeInBits() / 8});
  } else if (const auto *composite = dyn_cast<llvm::DICompositeType>(type)) {
    id = fromComposite(*composite);
  } else if (const auto *derived = dyn_cast<llvm::DIDerivedType>(type)) {
    if (isPointer(*derived)) {
      id = kernel.types.add({Kind::Pointer, ir::PointerWidth / 8});
      pointees[id] = derived->getBaseType();
    } else if (derived->getTag() == dwarf::DW_TAG_ptr_to_member_type) {
      id = kernel.types.add({Kind::Record, derived->getSizeInBits() / 8});
    } else {
      id = fromDebugInfo(derived->getBaseType());
    }
  } else {
    id = fromDebugInfo(nullptr);
  }
  return known[type] = id;
}

ir::TypeId SourceTypes::fromComposite(const llvm::DICompositeType &type) {
  const uint64_t bytes = type.getSizeInBits() / 8;
  if (type.getTag() == dwarf::DW_TAG_enumeration_type)
    return type.getBaseType() != nullptr ? fromDebugInfo(type.getBaseType())
                                         : kernel.types.add({Kind::Signed, bytes});
  if (type.getTag() == dwarf::DW_TAG_array_type) {
    ir::TypeId id = fromDebugInfo(type.getBaseType());
    if (type.isVector())
      return vectorOf(id, lengthOf(type.getElements()[0]), bytes);
    for (unsigned dimension = type.getElements().size(); dimension-- > 0;)
      id = arrayOf(id, lengthOf(type.getElements()[dimension]));
    return id;
  }
  ir::SourceType record{Kind::Record, bytes};
  for (const llvm::DINode *element : type.getElements()) {
    const auto *member = dyn_cast<llvm::DIDerivedType>(element);
    record.hasBitFields |= member != nullptr && member->isBitField();
    if (member == nullptr || member->isStaticMember() || member->isBitField() ||
        member->isVirtual() ||
        (member->getTag() != dwarf::DW_TAG_member && member->getTag() != dwarf::DW_TAG_inheritance))
      continue;
    const ir::TypeId field = fromDebugInfo(member->getBaseType());
    record.fields.push_back({member->getName().str(), member->getOffsetInBits() / 8, field});
  }
  return kernel.types.add(std::move(record));
}

ir::TypeId SourceTypes::fromLlvm(llvm::Type *type, bool isUnsigned) {
  if (const auto found = knownFromLlvm.find({type, isUnsigned}); found != knownFromLlvm.end())
    return found->second;
  const uint64_t bytes = type->isSized() ? layout.getTypeAllocSize(type).getFixedValue() : 0;
  ir::TypeId id;
  if (type->isArrayTy()) {
    id = arrayOf(fromLlvm(type->getArrayElementType(), isUnsigned), type->getArrayNumElements());
  } else if (const auto *vector = dyn_cast<llvm::FixedVectorType>(type)) {
    id = vectorOf(fromLlvm(vector->getElementType(), isUnsigned), vector->getNumElements(), bytes);
  } else if (auto *structure = dyn_cast<llvm::StructType>(type)) {
    ir::SourceType record{Kind::Record, bytes};
    for (const auto [index, field] : llvm::enumerate(structure->elements()))
      record.fields.push_back({"field" + std::to_string(index),
                               layout.getStructLayout(structure)->getElementOffset(index),
                               fromLlvm(field)});
    id = kernel.types.add(std::move(record));
  } else if (type->isIntegerTy(1)) {
    id = kernel.types.add({Kind::Bool, bytes});
  } else if (type->isIntegerTy()) {
    id = kernel.types.add({isUnsigned ? Kind::Unsigned : Kind::Signed, bytes});
  } else {
    id = kernel.types.add({type->isFloatingPointTy() ? Kind::Float : Kind::Pointer, bytes});
  }
  return knownFromLlvm[{type, isUnsigned}] = id;
}

ir::TypeId SourceTypes::arrayOf(ir::TypeId element, uint64_t length) {
  return kernel.types.add({Kind::Array, kernel.types[element].bytes * length, element});
}

ir::TypeId SourceTypes::vectorOf(ir::TypeId element, uint64_t lanes, uint64_t bytes) {
  ir::SourceType record{Kind::Record, bytes};
  for (uint64_t lane = 0; lane < lanes; ++lane)
    record.fields.push_back({lanes <= 4 ? std::string(1, "xyzw"[lane])
                                        : "s" + llvm::utohexstr(lane, /*LowerCase=*/true),
                             lane * kernel.types[element].bytes, element});
  return kernel.types.add(std::move(record));
}

} // namespace gpuproof::frontend
