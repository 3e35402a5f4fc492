// Reads the forms in which host code launches a kernel.
#include "frontend/host/Evaluator.h"

#include "frontend/directives/DirectiveParser.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend::host {
namespace {

using namespace clang;

constexpr size_t MaxArguments = 256;
constexpr uint64_t MaxArrayElements = 16;
constexpr uint64_t MaxAttributes = 16;
/// Allocations up to this size are counters and flags, whose values at the launch may matter.
constexpr uint64_t MaxKnownBytes = 16;

} // namespace

/// A member of a structure, or of the structure that a pointer leads to.
std::optional<Evaluator::Operand> Evaluator::memberOf(const Operand &object, StringRef name) {
  const QualType type = object.type->isPointerType() ? object.type->getPointeeType() : object.type;
  const RecordDecl *record = type->isIncompleteType() ? nullptr : type->getAsRecordDecl();
  if (record != nullptr)
    for (const FieldDecl *field : record->fields())
      if (field->getIdentifier() != nullptr && field->getName() == name)
        return Operand{addressOfField(valueOf(object), *field), field->getType(), true};
  return std::nullopt;
}

Sizes Evaluator::sizesOf(const std::optional<Operand> &operand) {
  const Term one = terms.constant(32, 1);
  if (operand && operand->type->isIntegralOrEnumerationType())
    return {terms.resize(sizeOf(*operand), 32), one, one};
  const auto along = [&](StringRef axis) {
    const auto member = operand ? memberOf(*operand, axis) : std::nullopt;
    return member ? terms.resize(sizeOf(*member), 32) : terms.unknown(32);
  };
  return {along("x"), along("y"), along("z")};
}

bool Evaluator::readAttributes(const Operand &configuration, Launch &launch) {
  const auto count = memberOf(configuration, "numAttrs");
  const auto list = memberOf(configuration, "attrs");
  const auto length = count ? terms.constantOf(valueOf(*count)) : std::nullopt;
  if (!list || !length || *length > MaxAttributes)
    return false;
  const QualType type = list->type->getPointeeType();
  for (uint64_t index = 0; index < *length; ++index) {
    const Operand attribute{
        terms.offset(valueOf(*list), static_cast<int64_t>(index * bytesOf(type))), type, true};
    const auto id = memberOf(attribute, "id");
    const auto value = memberOf(attribute, "val");
    const auto number = id ? terms.constantOf(valueOf(*id)) : std::nullopt;
    const EnumDecl *ids = id ? id->type->getAsEnumDecl() : nullptr;
    if (!number || !value || ids == nullptr)
      return false;
    for (const EnumConstantDecl *known : ids->enumerators()) {
      if (known->getInitVal().getZExtValue() != *number)
        continue;
      if (known->getName() == "cudaLaunchAttributePreferredClusterDimension")
        return false;
      if (known->getName() == "cudaLaunchAttributeClusterDimension")
        launch.cluster = sizesOf(memberOf(*value, "clusterDim"));
      if (known->getName() == "cudaLaunchAttributeCooperative") {
        const auto flag = memberOf(*value, "cooperative");
        launch.mayBeCooperative = !flag || terms.constantOf(valueOf(*flag)) != 0U;
      }
    }
  }
  return true;
}

Launch Evaluator::launchFrom(const Operand &configuration, StringRef sharedBytes) {
  const auto shared = memberOf(configuration, sharedBytes);
  const Term one = terms.constant(32, 1);
  Launch launch{{},
                sizesOf(memberOf(configuration, "gridDim")),
                sizesOf(memberOf(configuration, "blockDim")),
                {one, one, one},
                shared ? sizeOf(*shared) : terms.unknown(64)};
  if (!readAttributes(configuration, launch)) {
    launch.cluster = sizesOf(std::nullopt);
    launch.mayBeCooperative = true;
  }
  return launch;
}

/// A kernel that it reaches through an unknown pointer has escaped before.
void Evaluator::setAttribute(const Call &made) {
  // From `cudaFuncAttribute` in the toolkit's driver_types.h.
  constexpr uint64_t MaxDynamicSharedMemorySize = 8;
  constexpr uint64_t NonPortableClusterSizeAllowed = 14;
  const auto attribute = terms.constantOf(valueOf(made.operands[1]));
  const uint64_t value = terms.constantOf(sizeOf(made.operands[2])).value_or(UINT64_MAX);
  for (const Term address : terms.find(valueOf(made.operands[0]), Opcode::Address)) {
    Attributes &granted =
        attributes[functionsByRegion.lookup(static_cast<RegionId>(terms[address].payload))];
    if (!attribute || attribute == MaxDynamicSharedMemorySize)
      granted.sharedBytes = std::max(granted.sharedBytes, value);
    if (!attribute || attribute == NonPortableClusterSizeAllowed)
      granted.hasNonPortableClusters |= value != 0;
  }
}

void Evaluator::launchWithChevrons(const CUDAKernelCallExpr &expression) {
  const Term callee = evaluate(expression.getCallee());
  SmallVector<Operand> configuration;
  for (const Expr *argument : expression.getConfig()->arguments())
    configuration.push_back(operandOf(argument));
  if (configuration.size() < 3)
    throw GiveUp();
  SmallVector<Term> addresses;
  for (const Expr *argument : expression.arguments())
    initialize(addresses.emplace_back(addLocal()), argument->getType(), argument);
  const Term one = terms.constant(32, 1);
  launch(expression, callee,
         {{},
          sizesOf(configuration[0]),
          sizesOf(configuration[1]),
          {one, one, one},
          sizeOf(configuration[2])},
         [&](unsigned index, QualType) {
           return index < addresses.size() ? std::optional(addresses[index]) : std::nullopt;
         });
  for (const Term address : addresses)
    memory.escapeContents(address);
  memory.clobberHeap();
}

bool Evaluator::launchWithFunction(StringRef name, const Call &made) {
  const auto &operands = made.operands;
  std::optional<Term> table;
  const auto fromTable = [&](unsigned index, QualType) {
    return std::optional(memory.load(terms.offset(*table, int64_t{8} * index), 64));
  };
  const auto converted = [&](unsigned index, QualType type) -> std::optional<Term> {
    if (index + 2 >= operands.size())
      return std::nullopt;
    const Operand &operand = operands[index + 2];
    if (type->isRecordType() || operand.type->isRecordType())
      return ast.hasSameUnqualifiedType(type, operand.type) ? std::optional(operand.term)
                                                            : std::nullopt;
    const Term address = addLocal();
    const Term value = valueOf(operand);
    store(address, operand.type->isArrayType() ? value : convert(value, operand.type, type));
    return address;
  };

  if ((name == "cudaLaunchKernel" || name == "cudaLaunchCooperativeKernel") &&
      operands.size() >= 4) {
    const Term one = terms.constant(32, 1);
    table = valueOf(operands[3]);
    launch(*made.expression, valueOf(operands[0]),
           {{},
            sizesOf(operands[1]),
            sizesOf(operands[2]),
            {one, one, one},
            operands.size() > 4 ? sizeOf(operands[4]) : terms.constant(64, 0),
            name == "cudaLaunchCooperativeKernel"},
           fromTable);
  } else if (name == "cudaLaunchKernelExC" && operands.size() == 3) {
    table = valueOf(operands[2]);
    launch(*made.expression, valueOf(operands[1]), launchFrom(operands[0], "dynamicSmemBytes"),
           fromTable);
  } else if (name == "cudaLaunchKernelEx" && operands.size() >= 2) {
    launch(*made.expression, valueOf(operands[1]), launchFrom(operands[0], "dynamicSmemBytes"),
           converted);
    for (const Operand &operand : llvm::drop_begin(operands, 2))
      if (operand.type->isRecordType())
        memory.escapeContents(operand.term);
      else
        memory.escape(valueOf(operand));
  } else if (name.starts_with("cudaGraph") && name.contains("KernelNode") &&
             !name.contains("Get") && !operands.empty()) {
    const auto kernel = memberOf(operands.back(), "func");
    const auto arguments = memberOf(operands.back(), "kernelParams");
    if (!kernel || !arguments)
      return false;
    hasGraphs = true;
    table = valueOf(*arguments);
    launch(*made.expression, valueOf(*kernel), launchFrom(operands.back(), "sharedMemBytes"),
           fromTable);
    if (name.contains("Add"))
      memory.forget(valueOf(operands[0]), 8);
  } else {
    return false;
  }
  memory.clobberHeap();
  return true;
}

void Evaluator::launch(
    const Expr &site, Term callee, const Launch &shape,
    llvm::function_ref<std::optional<Term>(unsigned, QualType)> addressOfArgument) {
  callThrough(callee, [&](Function kernel) {
    // A kernel that is launched through an unknown pointer has escaped before.
    if (kernel == nullptr || !memory.state.isReachable) {
      memory.escape(callee);
      return callee;
    }
    Launch made = shape;
    made.position = positionOfLaunch(site, kernel);
    made.conditions = memory.state.guard;
    SmallVector<Term> addresses;
    for (const auto [index, parameter] : llvm::enumerate(kernel->parameters()))
      if (const auto address = addressOfArgument(index, parameter->getType()))
        addArguments(addresses.emplace_back(*address), parameter->getType(),
                     parameter->getNameAsString(), made);
    for (const Term address : addresses)
      memory.escapeContents(address);
    // A kernel can write to a variable of the host only if it is handed its address.
    for (const Argument &argument : made.arguments)
      memory.shareWithDevice(argument.value);
    launches.push_back({kernel, std::move(made),
                        llvm::to_vector(llvm::map_range(frames, std::mem_fn(&Frame::function)))});
    return callee;
  });
}

/// Names the scalars of an argument as the kernel's parameters are named.
void Evaluator::addArguments(Term address, QualType type, const std::string &name, Launch &launch) {
  if (launch.arguments.size() >= MaxArguments || type->isReferenceType())
    return;
  if (widthOf(type)) {
    const Term value = load(address, type);
    launch.arguments.push_back(
        {name, value, allocationSizeOf(value), contentsOf(value), type->isPointerType()});
  } else if (const auto *array = ast.getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    for (uint64_t index = 0; index < std::min(array->getZExtSize(), MaxArrayElements); ++index)
      addArguments(terms.offset(address, static_cast<int64_t>(index * bytesOf(element))), element,
                   name + "[" + std::to_string(index) + "]", launch);
  } else if (const CXXRecordDecl *record = type->getAsCXXRecordDecl();
             record != nullptr && record->hasDefinition() && !record->isUnion()) {
    for (const CXXBaseSpecifier &base : record->bases())
      if (const auto inner = addressOfBase(address, type, base.getType()))
        addArguments(*inner, base.getType(), name, launch);
    for (const FieldDecl *field : record->fields())
      if (!field->isBitField() && field->getIdentifier() != nullptr)
        addArguments(addressOfField(address, *field), field->getType(),
                     name + "." + field->getNameAsString(), launch);
  }
}

std::optional<Term> Evaluator::allocationSizeOf(Term pointer) {
  if (const auto region = memory.regionOf(pointer))
    return regions[*region].bytes;
  const Node &choice = terms[terms.splitPointer(pointer).first];
  if (!choice.holdsAddress)
    return std::nullopt;
  const auto ifTrue = allocationSizeOf(choice.operands[1]);
  const auto ifFalse = allocationSizeOf(choice.operands[2]);
  return terms.select(choice.operands[0], ifTrue.value_or(terms.unknown(64)),
                      ifFalse.value_or(terms.unknown(64)));
}

std::vector<Term> Evaluator::contentsOf(Term pointer) {
  std::vector<Term> words;
  const auto region = terms.is(pointer, Opcode::Address) ? memory.regionOf(pointer) : std::nullopt;
  const std::optional<Term> size = region ? regions[*region].bytes : std::nullopt;
  const uint64_t bytes = size ? terms.constantOf(*size).value_or(0) : 0;
  for (uint64_t at = 0; !hasGraphs && bytes <= MaxKnownBytes && at + 4 <= bytes; at += 4) {
    const Term word = memory.load(terms.offset(pointer, static_cast<int64_t>(at)), 32);
    if (!terms.constantOf(word))
      break;
    words.push_back(word);
  }
  return words;
}

/// A helper that launches any kernel is less telling than the call that names this one.
Position Evaluator::positionOfLaunch(const Expr &site, Function kernel) const {
  const Expr *call = &site;
  for (const Frame &open : llvm::reverse(frames)) {
    if (call != nullptr && callGraph.mentionsOf(open.function).functions.contains(kernel))
      return positionOf(ast.getSourceManager(), call->getBeginLoc());
    call = open.call;
  }
  return positionOf(ast.getSourceManager(), site.getBeginLoc());
}

} // namespace gpuproof::frontend::host
