// Finds, makes and destroys the variables, members and temporaries of host code.
#include "frontend/host/FunctionImporter.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend {

using namespace clang;
using host::Label;
using host::Register;

namespace {

constexpr uint64_t MaxInitialisedElements = 1'024;
constexpr unsigned MaxConstructionDepth = 1'000;

} // namespace

Register FunctionImporter::addressOf(const ValueDecl &decl) {
  if (const auto *found = variables.find(&decl); found != variables.end()) {
    const auto [place, isReference] = found->second;
    const Register address = std::holds_alternative<Register>(place)
                                 ? std::get<Register>(place)
                                 : b.addressOf(std::get<host::SlotId>(place));
    return isReference ? b.load(address, ir::PointerWidth) : address;
  }
  if (const auto *named = dyn_cast<FunctionDecl>(&decl))
    return b.addressOf(module.symbolOf(named));
  if (const auto *binding = dyn_cast<BindingDecl>(&decl))
    return evaluate(binding->getBinding());
  const auto *variable = dyn_cast<VarDecl>(&decl);
  // A lambda uses a constant of the function around it without capturing it.
  if (variable == nullptr ||
      (!variable->hasGlobalStorage() && !variable->isUsableInConstantExpressions(ast)))
    return b.lost(ir::PointerWidth);
  const Register address = b.addressOf(module.symbolOf(*variable));
  return variable->getType()->isReferenceType() ? b.load(address, ir::PointerWidth) : address;
}

/// A bit-field is not followed. It gets a place of its own, and its real bytes are forgotten.
Register FunctionImporter::addressOfField(Register object, const FieldDecl &field) {
  if (field.getParent()->isInvalidDecl() || field.isInvalidDecl() ||
      field.getParent()->isDependentType())
    throw Unreadable();
  const uint64_t bits = ast.getFieldOffset(&field);
  const Register address = b.offset(object, static_cast<int64_t>(bits / 8));
  if (!field.isBitField())
    return address;
  b.emit(host::op::Forget{
      address, llvm::divideCeil((bits % 8) + std::max(field.getBitWidthValue(), 1U), 8)});
  return b.temporary(0);
}

Register FunctionImporter::load(Register address, QualType type) {
  const unsigned width = widthOf(type);
  if (type->isNullPtrType())
    return b.constant(width, 0);
  return width != 0 ? b.emit(host::op::Load{address, width, type.isVolatileQualified()}, width)
                    : b.lost(ir::PointerWidth, ir::Loss::Cause::FloatingPoint);
}

void FunctionImporter::noteCleanup(std::vector<Cleanup> &list, host::SlotId slot, QualType type) {
  if (!needsDestructor(type))
    return;
  list.push_back({slot, type, scope, isConditional});
  if (involvesOwnClass(*classOf(type)))
    b.code.slots[slot].destructor = module.symbolOf(classOf(type)->getDestructor());
}

void FunctionImporter::withCleanups(llvm::function_ref<void()> work) {
  const size_t outer = temporaries.size();
  const llvm::SaveAndRestore whole(isConditional, false);
  work();
  runCleanups(llvm::ArrayRef(temporaries).drop_front(outer));
  temporaries.resize(outer);
}

Register FunctionImporter::materialize(const Expr &value, bool isExtended) {
  const QualType type = value.getType();
  const host::SlotId slot = b.addSlot({}, sizeOf(ast, type));
  const Register address = b.addressOf(slot);
  initialize(address, type, &value);
  noteCleanup(isExtended ? cleanups : temporaries, slot, type);
  return address;
}

void FunctionImporter::initialize(Register address, QualType type, const Expr *value) {
  if (isAggregate(type))
    return construct(address, value);
  const Register scalar = evaluate(value);
  if (widthOf(type) == b.widthOf(scalar))
    b.store(address, scalar);
  else
    b.emit(host::op::Forget{address, sizeOf(ast, type)});
}

const Expr *FunctionImporter::innerOf(const Expr &expression) {
  if (const auto *parentheses = dyn_cast<ParenExpr>(&expression))
    return parentheses->getSubExpr();
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();
  if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&expression))
    return temporary->getSubExpr();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return argument->getExpr();
  if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(&expression))
    return initializer->getExpr();
  if (const auto *parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression))
    return parameter->getReplacement();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&expression))
    return rewritten->getSemanticForm();
  if (const auto *generic = dyn_cast<GenericSelectionExpr>(&expression))
    return generic->getResultExpr();
  if (const auto *list = dyn_cast<InitListExpr>(&expression);
      list != nullptr && list->isTransparent())
    return list->getInit(0);
  return nullptr;
}

void FunctionImporter::construct(Register address, const Expr *value) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (value == nullptr || value->containsErrors() || value->isValueDependent() ||
      depth > MaxConstructionDepth)
    throw Unreadable();
  if (constructKnown(address, *value))
    return;
  skip(*value);
  b.emit(host::op::Forget{address, sizeOf(ast, value->getType())});
}

bool FunctionImporter::constructKnown(Register address, const Expr &value) {
  const QualType type = value.getType();
  const uint64_t bytes = sizeOf(ast, type);
  const auto *cast = dyn_cast<CastExpr>(&value);
  const auto *binary = dyn_cast<BinaryOperator>(&value);
  if (const Expr *inner = innerOf(value)) {
    construct(address, inner);
  } else if (isa<StringLiteral, NoInitExpr>(value)) {
    b.emit(host::op::Forget{address, bytes});
  } else if (value.isGLValue() || opaqueValues.contains(&value)) {
    b.emit(host::op::Copy{address, evaluate(&value), bytes});
  } else if (cast != nullptr && llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                                                    CK_UserDefinedConversion, CK_LValueToRValue},
                                                   cast->getCastKind())) {
    construct(address, cast->getSubExpr());
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&value)) {
    callConstructor(*construction, address);
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&value)) {
    forwardParameters(*inherited->getConstructor(), address);
  } else if (const auto *called = dyn_cast<CallExpr>(&value)) {
    return evaluateCall(*called, address).has_value();
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&value)) {
    construct(address, literal->getInitializer());
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(&value)) {
    evaluateChoice(value, choice->getCond(), [&](bool holds) {
      const Expr *arm = holds ? choice->getTrueExpr() : choice->getFalseExpr();
      if (arm->getType()->isVoidType())
        evaluate(arm);
      else
        construct(address, arm);
      return b.constant(ir::PointerWidth, 0);
    });
  } else if (binary != nullptr && binary->getOpcode() == BO_Comma) {
    evaluate(binary->getLHS());
    construct(address, binary->getRHS());
  } else if (binary != nullptr && binary->getOpcode() == BO_Assign) {
    // An assignment of structures in C.
    construct(address, binary->getRHS());
    b.emit(host::op::Copy{evaluate(binary->getLHS()), address, bytes});
  } else if (const auto *member = dyn_cast<MemberExpr>(&value);
             member != nullptr && isa<FieldDecl>(member->getMemberDecl())) {
    const Register object = evaluate(member->getBase());
    b.emit(host::op::Copy{
        address, addressOfField(object, *llvm::cast<FieldDecl>(member->getMemberDecl())), bytes});
  } else if (isa<ImplicitValueInitExpr>(value)) {
    b.emit(host::op::Zero{address, dataSizeOf(ast, type)});
  } else if (const auto *list = dyn_cast<InitListExpr>(&value)) {
    if (!type->isUnionType() && !list->isStringLiteralInit())
      return constructFromList(address, type, list->inits(), list->getArrayFiller());
    b.emit(host::op::Forget{address, bytes});
    if (const FieldDecl *field = list->getInitializedFieldInUnion();
        field && list->getNumInits() == 1)
      initialize(addressOfField(address, *field), field->getType(), list->getInit(0));
  } else if (const auto *arguments = dyn_cast<CXXParenListInitExpr>(&value)) {
    return constructFromList(address, type, arguments->getInitExprs(), arguments->getArrayFiller());
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(&value)) {
    return constructFromList(address, type,
                             {lambda->capture_init_begin(), lambda->capture_init_end()}, nullptr);
  } else if (const auto *copy = dyn_cast<ArrayInitLoopExpr>(&value);
             copy != nullptr && type.isTriviallyCopyableType(ast)) {
    b.emit(host::op::Copy{address, evaluate(copy->getCommonExpr()->getSourceExpr()), bytes});
  } else if (const auto *braces = dyn_cast<CXXStdInitializerListExpr>(&value)) {
    // The libraries keep a pointer and a length.
    const auto fields = llvm::to_vector(type->getAsRecordDecl()->fields());
    const auto *array = ast.getAsConstantArrayType(braces->getSubExpr()->getType());
    if (fields.size() != 2 || !fields[1]->getType()->isIntegerType() || array == nullptr)
      return false;
    b.store(addressOfField(address, *fields[0]), evaluate(braces->getSubExpr()));
    b.store(addressOfField(address, *fields[1]), b.constant(64, array->getZExtSize()));
  } else {
    return false;
  }
  return true;
}

bool FunctionImporter::constructFromList(Register address, QualType type,
                                         llvm::ArrayRef<Expr *> values, const Expr *filler) {
  if (llvm::is_contained(values, nullptr) || values.size() > MaxInitialisedElements)
    return false;
  if (const auto *array = ast.getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    const auto stride = static_cast<int64_t>(sizeOf(ast, element));
    const uint64_t rest =
        array->getZExtSize() - std::min<uint64_t>(array->getZExtSize(), values.size());
    for (const auto [index, value] : llvm::enumerate(values))
      initialize(b.offset(address, static_cast<int64_t>(index) * stride), element, value);
    const Register past = b.offset(address, static_cast<int64_t>(values.size()) * stride);
    if (isa_and_nonnull<ImplicitValueInitExpr>(filler))
      b.emit(host::op::Zero{past, rest * stride});
    else if (filler != nullptr)
      b.repeat(b.constant(64, rest), [&](Register index) {
        withCleanups([&] {
          initialize(b.binary(ir::Opcode::Offset, past,
                              b.binary(ir::Opcode::Mul, index, b.constant(64, stride), true)),
                     element, filler);
        });
      });
    return true;
  }
  const RecordDecl *record = type->getAsRecordDecl();
  const auto *derived = dyn_cast_or_null<CXXRecordDecl>(record);
  if (record == nullptr || record->isUnion() || record->isInvalidDecl())
    return false;
  auto fields = llvm::to_vector(record->fields());
  llvm::erase_if(fields, std::mem_fn(&FieldDecl::isUnnamedBitField));
  const size_t bases = derived != nullptr ? derived->getNumBases() : 0;
  if (values.size() != bases + fields.size())
    return false;
  if (derived != nullptr)
    for (const auto [base, value] : llvm::zip(derived->bases(), values))
      construct(b.offset(address, offsetOfBase(*derived, *classOf(base.getType())).value_or(0)),
                value);
  // In the default initialiser of a member, `this` is the new object.
  const std::optional<Register> outer = self;
  for (const auto [field, value] : llvm::zip(fields, values.drop_front(bases))) {
    const llvm::SaveAndRestore inner(self, isa<CXXDefaultInitExpr>(value) ? address : outer);
    initialize(addressOfField(address, *field), field->getType(), value);
  }
  return true;
}

/// Visits the object itself unless it is an array.
void FunctionImporter::forEachElement(Register address, QualType type,
                                      llvm::function_ref<void(Register)> visit) {
  if (!type->isArrayType())
    return visit(address);
  const ConstantArrayType *array = ast.getAsConstantArrayType(type);
  const uint64_t stride = sizeOf(ast, ast.getBaseElementType(type));
  b.repeat(array != nullptr ? b.constant(64, ast.getConstantArrayElementCount(array)) : b.lost(64),
           [&](Register index) {
             const Register offset = b.binary(ir::Opcode::Mul, index, b.constant(64, stride), true);
             visit(
                 b.emit(host::op::Subscript{address, offset, sizeOf(ast, type)}, ir::PointerWidth));
           });
}

void FunctionImporter::destroy(Register address, QualType type, bool isDynamic) {
  if (!needsDestructor(type))
    return;
  const CXXDestructorDecl &destructor = *classOf(type)->getDestructor();
  const llvm::SaveAndRestore none(handler, std::optional<host::Handler>());
  // The last element goes first.
  const ConstantArrayType *array = ast.getAsConstantArrayType(type);
  const auto stride = static_cast<int64_t>(sizeOf(ast, ast.getBaseElementType(type)));
  if (array == nullptr) {
    forEachElement(address, type, [&](Register element) {
      call(calleeOf(destructor, element, isDynamic), {objectArgument(element, destructor)});
    });
    return;
  }
  const auto count = static_cast<int64_t>(ast.getConstantArrayElementCount(array));
  b.repeat(b.constant(64, count), [&](Register index) {
    const Register element =
        b.binary(ir::Opcode::Offset, b.offset(address, (count - 1) * stride),
                 b.binary(ir::Opcode::Mul, index, b.constant(64, -stride), true));
    call(calleeOf(destructor, element, false), {objectArgument(element, destructor)});
  });
}

std::optional<Register> FunctionImporter::evaluateNew(const CXXNewExpr &allocation) {
  const FunctionDecl *allocator = allocation.getOperatorNew();
  const QualType type = allocation.getAllocatedType();
  const uint64_t stride = sizeOf(ast, type);
  const Expr *value = allocation.getInitializer();
  if (allocator == nullptr || stride == 0 || allocation.passAlignment() ||
      (allocation.isArray() && isa_and_nonnull<InitListExpr>(value) &&
       !ast.getAsConstantArrayType(value->getType())))
    return std::nullopt;
  const Expr *size = allocation.getArraySize().value_or(nullptr);
  const Register count =
      size != nullptr ? convert(evaluate(size), size->getType(), ast.LongTy) : b.constant(64, 1);
  host::Argument bytes{b.binary(ir::Opcode::Mul, count, b.constant(64, stride), true)};
  bytes.type = scalarTypeOf(ast, ast.getSizeType());
  std::vector<host::Argument> arguments{bytes};
  for (const Expr *placement : allocation.placement_arguments())
    arguments.push_back(argumentOf(*placement, {}));
  const Register address =
      allocator->isReservedGlobalPlacementOperator()
          ? arguments[1].value
          : call(b.addressOf(module.symbolOf(allocator)), arguments, ast.VoidPtrTy);
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(value);
  if (value == nullptr)
    return address;
  if (!allocation.isArray() || isa<InitListExpr>(value)) {
    initialize(address, allocation.isArray() ? value->getType() : type, value);
    return address;
  }
  if (construction == nullptr || construction->requiresZeroInitialization())
    callLibrary("memset", {pointerArgument(address), {b.constant(32, 0), {}, {32}}, bytes});
  if (construction != nullptr && !construction->getConstructor()->isTrivial())
    b.repeat(count, [&](Register index) {
      const Register offset = b.binary(ir::Opcode::Mul, index, b.constant(64, stride), true);
      forEachElement(b.binary(ir::Opcode::Offset, address, offset), type, [&](Register element) {
        withCleanups([&] { constructOne(*construction, element); });
      });
    });
  return address;
}

void FunctionImporter::evaluateDelete(const CXXDeleteExpr &deletion) {
  const Register pointer = evaluate(deletion.getArgument());
  const QualType type = deletion.getDestroyedType();
  const Label end = b.makeLabel();
  const FunctionDecl *deallocator = deletion.getOperatorDelete();
  const bool hasOwnDeallocator = deallocator != nullptr && !isOfLibrary(*deallocator);
  if (type.isNull() || (!needsDestructor(type) && !hasOwnDeallocator))
    return b.place(end);
  b.branch(b.negation(b.isNonZero(pointer)), end);
  if (!deletion.isArrayForm())
    destroy(pointer, type, /*isDynamic=*/true);
  else if (needsDestructor(type))
    callLibrary("delete[]",
                {pointerArgument(pointer),
                 pointerArgument(b.addressOf(module.symbolOf(classOf(type)->getDestructor())))});
  if (hasOwnDeallocator)
    call(b.addressOf(module.symbolOf(deallocator)), {pointerArgument(pointer)});
  b.place(end);
}

} // namespace gpuproof::frontend
