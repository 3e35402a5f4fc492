// Makes parameters and objects of what the host passes to a kernel.
#include "frontend/lower/Context.h"
#include "frontend/lower/Markers.h"
#include "ir/Element.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/IntrinsicInst.h"

namespace gpuproof::frontend {
namespace {

/// A by-value argument with more scalars than this stays in constant memory if it can.
constexpr size_t ManyScalars = 64;
/// CUDA's usual limit on the bytes of all arguments together.
constexpr size_t MaxScalars = 4096;

/// Clang copies a parameter to a local variable first, widening a `bool`.
Variable variableOf(const llvm::Value &value) {
  if (Variable variable = variableAt(value); variable.location != nullptr)
    return variable;
  for (const llvm::User *user : value.users()) {
    if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(user))
      return variableAt(*store->getPointerOperand()->stripInBoundsOffsets()->stripPointerCasts());
    if (llvm::isa<llvm::CastInst, llvm::ShuffleVectorInst, llvm::ExtractElementInst>(user))
      return variableOf(*user);
  }
  return {};
}

bool isOnlyRead(const llvm::Value &pointer) {
  return llvm::all_of(pointer.uses(), [](const llvm::Use &use) {
    const llvm::User *user = use.getUser();
    if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst>(user))
      return isOnlyRead(*user);
    if (llvm::isa<llvm::MemTransferInst>(user))
      return use.getOperandNo() == 1;
    if (const auto *call = llvm::dyn_cast<llvm::CallInst>(user))
      return call->isArgOperand(&use) &&
             (call->isByValArgument(use.getOperandNo()) ||
              llvm::is_contained({Marker::CheckIndex, Marker::CheckAlignment},
                                 markerNamed(call->getCalledOperand()->getName())));
    return llvm::isa<llvm::LoadInst>(user);
  });
}

bool isImage(const llvm::Type &type) {
  return type.isTargetExtTy() && type.getTargetExtName().ends_with("Image");
}

class ArgumentLowering {
public:
  ArgumentLowering(Context &context, const llvm::Argument &argument, const ParameterSource *source)
      : context(context), kernel(context.kernel), b(context.builder), argument(argument),
        source(source),
        type(argument.hasByValAttr() ? argument.getParamByValType() : argument.getType()),
        leaves(leavesOf(type, context.layout)) {}

  LoweredArgument run() {
    Variable variable = source != nullptr
                            ? Variable{source->name, source->debugType, nullptr, source->isUnsigned}
                            : variableOf(argument);
    if (variable.name.empty())
      variable.name = "argument" + std::to_string(argument.getArgNo() + 1);
    b.location = kernel.location;
    if (const llvm::DILocation *at = variable.location)
      b.location =
          context.locate({at->getFilename().str(), at->getLine(), at->getColumn()}, kernel.name);
    // This object gives each scalar its name, and for a structure it is the thread's copy too.
    whole = context.addPrivate(variable, type, b.location);
    if (argument.hasByValAttr())
      return {{b.address(whole)}, lowerStructure(), whole};
    const Scalars values = lowerLeaves();
    // Only a stub of directives reads this copy.
    if (source != nullptr)
      store(values);
    return {values, values, whole};
  }

private:
  Scalars lowerStructure() {
    Scalars values;
    const auto isPointer = [](const Leaf &leaf) { return leaf.type->isPointerTy(); };
    if (leaves.size() > ManyScalars && llvm::none_of(leaves, isPointer) && isOnlyRead(argument)) {
      kernel.objects[whole].space = ir::Space::Constant;
      kernel.objects[whole].place = {argument.getArgNo(), 0};
    } else if (leaves.size() > MaxScalars) {
      b.unsupported("a by-value argument of more than " + std::to_string(MaxScalars) + " scalars");
    } else {
      values = lowerLeaves();
      store(values);
    }
    return values;
  }

  void store(const Scalars &values) {
    for (const auto [leaf, value] : llvm::zip(leaves, values))
      b.store(b.offset(b.address(whole), static_cast<int64_t>(leaf.offset)), value);
  }

  Scalars lowerLeaves() {
    Scalars values;
    for (const Leaf &leaf : leaves)
      values.push_back(lowerLeaf(leaf));
    return values;
  }

  ValueId lowerLeaf(const Leaf &leaf) {
    std::string name = ir::nameElement(kernel, whole, static_cast<int64_t>(leaf.offset),
                                       llvm::divideCeil(leaf.width, 8));
    const ir::TypeId scalar = context.types.scalarAt(kernel.objects[whole].type, leaf.offset);
    const ir::ArgumentPlace place{argument.getArgNo(), leaf.offset};
    if (leaf.type->isPointerTy() || isImage(*leaf.type)) {
      const ir::Space space =
          isImage(*leaf.type) ? ir::Space::Image : spaceOf(leaf.type->getPointerAddressSpace());
      const ObjectId buffer =
          kernel.objects.add({.name = std::move(name),
                              .space = space,
                              .type = context.types.bufferBehind(scalar),
                              .location = b.location,
                              .isArgument = true,
                              .alignment = context.types.alignmentBehind(scalar),
                              .place = place});
      if (source != nullptr && source->pointees.contains(leaf.offset)) {
        llvm::Type *element = source->pointees.at(leaf.offset);
        kernel.objects[buffer].type = context.types.bufferOf(element, source->isUnsigned);
        kernel.objects[buffer].alignment = context.layout.getABITypeAlign(element).value();
      }
      context.addArgumentBuffer(buffer);
      return b.address(buffer);
    }
    ir::SourceType::Kind kind = kernel.types[scalar].kind;
    if (kind == ir::SourceType::Kind::Record)
      name += " at byte " + std::to_string(leaf.offset);
    if (kind >= ir::SourceType::Kind::Pointer ||
        kernel.types[scalar].bytes != llvm::divideCeil(leaf.width, 8))
      kind = ir::SourceType::Kind::Unsigned; // A sampler, bit-fields, padding or part of a union.
    // A byte of a union may hold more than the `bool` that is its first member.
    const unsigned width =
        kind == ir::SourceType::Kind::Bool && !holdsUnion(*type) ? 1 : leaf.width;
    const ir::ParameterId parameter = kernel.parameters.add(
        {.name = std::move(name), .width = width, .kind = kind, .place = place});
    return b.resize(b.emit(Opcode::Parameter, width, {}, parameter), leaf.width);
  }

  static bool holdsUnion(const llvm::Type &type) {
    const auto *record = llvm::dyn_cast<llvm::StructType>(&type);
    return (record != nullptr && record->hasName() && record->getName().starts_with("union.")) ||
           llvm::any_of(type.subtypes(), [](const llvm::Type *part) { return holdsUnion(*part); });
  }

  Context &context;
  ir::Kernel &kernel;
  Builder &b;
  const llvm::Argument &argument;
  const ParameterSource *source;
  llvm::Type *type;
  Leaves leaves;
  ObjectId whole = {};
};

} // namespace

std::vector<LoweredArgument> lowerArguments(Context &context, const llvm::Function &kernel,
                                            llvm::ArrayRef<ParameterSource> sources) {
  std::vector<LoweredArgument> values;
  for (const llvm::Argument &argument : kernel.args())
    values.push_back(ArgumentLowering(context, argument,
                                      sources.empty() ? nullptr : &sources[argument.getArgNo()])
                         .run());
  return values;
}

} // namespace gpuproof::frontend
