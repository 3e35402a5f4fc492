// Finds and initialises the variables, members and temporaries of host code.
#include "frontend/host/Evaluator.h"

#include "clang/AST/Attr.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend::host {
namespace {

using namespace clang;

constexpr uint64_t MaxInitialisedElements = 256;

bool isInvalid(QualType type) {
  const RecordDecl *record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return record != nullptr && record->isInvalidDecl();
}

} // namespace

std::optional<unsigned> Evaluator::widthOf(QualType type) const {
  if (type->isBooleanType())
    return 1;
  if (type->isPointerType() || type->isNullPtrType() || type->isReferenceType())
    return 64;
  const bool isInteger = type->isIntegralOrEnumerationType() && !type->isBitIntType();
  if ((isInteger && ast.getIntWidth(type) <= 64) ||
      type->isSpecificBuiltinType(BuiltinType::Float) ||
      type->isSpecificBuiltinType(BuiltinType::Double))
    return isInteger ? ast.getIntWidth(type) : ast.getTypeSize(type);
  return std::nullopt;
}

/// 0 if it is not known.
uint64_t Evaluator::bytesOf(QualType type) const {
  if (type->isIncompleteType() || type->isFunctionType() || type->isDependentType() ||
      type->containsErrors() || isInvalid(type) || !type->isConstantSizeType())
    return 0;
  return ast.getTypeSizeInChars(type).getQuantity();
}

Term Evaluator::unknownOf(QualType type) { return terms.unknown(widthOf(type).value_or(64)); }

Term Evaluator::addLocal(std::string name, Unknown::Origin origin) {
  return frame().locals.emplace_back(memory.add({Region::Kind::Local, std::move(name)}, origin));
}

Term Evaluator::addressOf(const ValueDecl &decl) {
  if (const auto found = frame().variables.find(&decl); found != frame().variables.end())
    return found->second;
  if (const auto *named = dyn_cast<FunctionDecl>(&decl)) {
    Function function = representativeOf(named);
    const auto [entry, isNew] = statics.try_emplace(function);
    if (isNew) {
      const RegionId region = regions.add({Region::Kind::Function});
      functionsByRegion[region] = function;
      entry->second = terms.address(region);
    }
    return entry->second;
  }
  if (const auto *binding = dyn_cast<BindingDecl>(&decl))
    return evaluate(binding->getBinding());
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (variable == nullptr)
    return terms.unknown(64);
  if (variable->getType()->isReferenceType()) {
    // What it refers to is a global, or was thrown, and so has escaped.
    return terms.unknown(64);
  }
  // A lambda uses a constant of the function around it without capturing it.
  if (variable->hasGlobalStorage() || variable->isUsableInConstantExpressions(ast))
    return addressOfGlobal(*variable);
  const Term address = memory.add({Region::Kind::Local, variable->getNameAsString()});
  return frame().variables[variable] = address;
}

Term Evaluator::addressOfGlobal(const VarDecl &variable) {
  const auto [entry, isNew] = statics.try_emplace(variable.getCanonicalDecl());
  if (isNew) {
    const bool isOnDevice =
        !variable.getType().isConstant(ast) &&
        (variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDAConstantAttr>() ||
         variable.hasAttr<HIPManagedAttr>());
    entry->second = memory.add({.kind = Region::Kind::Global,
                                .name = variable.getNameAsString(),
                                .isConstant = !isOnDevice && callGraph.neverChanges(variable),
                                .isVolatile = isOnDevice});
  }
  const Term address = entry->second;
  const auto region = static_cast<RegionId>(terms[address].payload);
  if (regions[region].isConstant && !memory.state.regions.contains(region)) {
    memory.forget(address);
    initializeGlobal(variable, address);
  }
  return address;
}

/// Leaves it unknown unless the compiler could work out its initial value.
void Evaluator::initializeGlobal(const VarDecl &variable, Term address) {
  const VarDecl *owner = nullptr;
  const Expr *value = variable.getAnyInitializer(owner);
  if (variable.isInvalidDecl())
    return;
  if (value != nullptr && !value->isValueDependent() && !value->containsErrors() &&
      (owner->hasConstantInitialization() || owner->isUsableInConstantExpressions(ast))) {
    const Term before = memory.state.globals;
    initialize(address, owner->getType(), value);
    // Code that is not followed leaves constants alone, but may change one that it initialises.
    if (memory.state.globals != before)
      memory.forget(address);
  } else if (value == nullptr && variable.getDefinition() != nullptr) {
    memory.zero(address, bytesOf(variable.getType()));
  }
}

Term Evaluator::addressOfField(Term object, const FieldDecl &field) {
  if (field.getParent()->isInvalidDecl())
    throw GiveUp();
  return terms.offset(object, static_cast<int64_t>(ast.getFieldOffset(&field) / 8));
}

std::optional<Term> Evaluator::addressOfBase(Term object, QualType type, QualType base) {
  const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  if (record == nullptr || record->isInvalidDecl() || record->getNumVBases() != 0)
    return std::nullopt;
  return terms.offset(
      object,
      ast.getASTRecordLayout(record).getBaseClassOffset(base->getAsCXXRecordDecl()).getQuantity());
}

Term Evaluator::load(Term address, QualType type) {
  const auto width = widthOf(type);
  if (!width || type.isVolatileQualified()) {
    memory.escapeContents(address);
    return unknownOf(type);
  }
  const Term value = memory.load(address, *width);
  if (terms[value].holdsAddress && !type->isPointerType() && !type->isReferenceType()) {
    memory.escape(value);
    return unknownOf(type);
  }
  if (const auto region = memory.regionOf(address);
      region && terms.is(value, Opcode::Havoc) && terms.about(value).name.empty())
    terms.about(value).name = regions[*region].name;
  return value;
}

void Evaluator::store(Term address, Term value) {
  memory.store(address, value);
  const auto target = memory.regionOf(value);
  if (const auto holder = memory.regionOf(address);
      holder && target && regions[*target].kind == Region::Kind::Allocation &&
      regions[*target].name.empty())
    regions[*target].name = regions[*holder].name;
}

void Evaluator::initialize(Term address, QualType type, const Expr *value) {
  if (type->isRecordType() || type->isArrayType())
    return construct(address, value);
  const Term scalar = evaluate(value);
  if (widthOf(type))
    store(address, scalar);
  else
    memory.forget(address, bytesOf(type));
}

const Expr *Evaluator::innerOf(const Expr &expression) {
  if (const auto *parentheses = dyn_cast<ParenExpr>(&expression))
    return parentheses->getSubExpr();
  if (const auto *constant = dyn_cast<ConstantExpr>(&expression))
    return constant->getSubExpr();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return argument->getExpr();
  if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(&expression))
    return initializer->getExpr();
  if (const auto *parameter = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression))
    return parameter->getReplacement();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&expression))
    return rewritten->getSemanticForm();
  if (const auto *list = dyn_cast<InitListExpr>(&expression);
      list != nullptr && list->isTransparent())
    return list->getInit(0);
  return nullptr;
}

void Evaluator::construct(Term address, const Expr *value) {
  if (value == nullptr || value->containsErrors())
    throw GiveUp();
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  step();
  if (!memory.state.isReachable || constructKnown(address, *value))
    return;
  skip(*value);
  memory.forget(address);
}

bool Evaluator::constructKnown(Term address, const Expr &value) {
  const QualType type = value.getType();
  const auto *cast = dyn_cast<CastExpr>(&value);
  if (const Expr *inner = innerOf(value)) {
    construct(address, inner);
  } else if (isa<StringLiteral>(value)) {
    memory.forget(address, bytesOf(type));
  } else if (value.isGLValue()) {
    memory.copy(address, evaluate(&value), bytesOf(type));
  } else if (cast != nullptr && llvm::is_contained({CK_NoOp, CK_ConstructorConversion,
                                                    CK_UserDefinedConversion, CK_LValueToRValue},
                                                   cast->getCastKind())) {
    construct(address, cast->getSubExpr());
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&value)) {
    callConstructor(*construction, address);
  } else if (const auto *called = dyn_cast<CallExpr>(&value)) {
    evaluateCall(*called, address);
  } else if (const auto *full = dyn_cast<ExprWithCleanups>(&value)) {
    const size_t first = frame().destructible.size();
    construct(address, full->getSubExpr());
    runDestructors(first);
  } else if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&value)) {
    construct(address, temporary->getSubExpr());
    noteDestructor(address, type);
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&value)) {
    construct(address, literal->getInitializer());
  } else if (const auto *choice = dyn_cast<ConditionalOperator>(&value)) {
    branch(
        test(choice->getCond()), [&] { construct(address, choice->getTrueExpr()); },
        [&] { construct(address, choice->getFalseExpr()); });
  } else if (isa<ImplicitValueInitExpr>(value)) {
    memory.zero(address, bytesOf(type));
  } else if (const auto *list = dyn_cast<InitListExpr>(&value)) {
    if (const FieldDecl *field = list->getInitializedFieldInUnion();
        field != nullptr && !field->isBitField() && list->getNumInits() == 1)
      initialize(address, field->getType(), list->getInit(0));
    else if (list->isStringLiteralInit() || (type->isUnionType() && list->getNumInits() == 0))
      memory.forget(address, bytesOf(type));
    else
      return constructFromList(address, type, list->inits(), list->getArrayFiller());
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(&value)) {
    return constructFromList(address, type,
                             {lambda->capture_init_begin(), lambda->capture_init_end()}, nullptr);
  } else if (const auto *braces = dyn_cast<CXXStdInitializerListExpr>(&value)) {
    // The libraries keep a pointer and a length.
    const auto fields = llvm::to_vector(type->getAsRecordDecl()->fields());
    const auto *array = ast.getAsConstantArrayType(braces->getSubExpr()->getType());
    if (fields.size() != 2 || !fields[1]->getType()->isIntegerType() || array == nullptr)
      return false;
    store(addressOfField(address, *fields[0]), evaluate(braces->getSubExpr()));
    store(addressOfField(address, *fields[1]), terms.constant(64, array->getZExtSize()));
  } else {
    return false;
  }
  return true;
}

bool Evaluator::constructFromList(Term address, QualType type, llvm::ArrayRef<Expr *> values,
                                  const Expr *filler) {
  if (llvm::is_contained(values, nullptr) || values.size() > MaxInitialisedElements)
    return false;
  if (const auto *array = ast.getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    const bool isRestZero = isa_and_nonnull<ImplicitValueInitExpr>(filler);
    const uint64_t count = filler == nullptr || isRestZero ? values.size() : array->getZExtSize();
    if (count > MaxInitialisedElements)
      return false;
    if (isRestZero)
      memory.zero(address, bytesOf(type));
    for (uint64_t index = 0; index < count; ++index)
      initialize(terms.offset(address, static_cast<int64_t>(index * bytesOf(element))), element,
                 index < values.size() ? values[index] : filler);
    return true;
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || record->isUnion() ||
      llvm::any_of(record->fields(), std::mem_fn(&FieldDecl::isBitField)) ||
      values.size() != record->getNumBases() + llvm::range_size(record->fields()))
    return false;
  for (const auto [base, value] : llvm::zip(record->bases(), values))
    construct(addressOfBase(address, type, base.getType()).value_or(address), value);
  // In the default initialiser of a member, `this` is the new object.
  const std::optional<Term> self = frame().self;
  for (const auto [field, value] :
       llvm::zip(record->fields(), values.drop_front(record->getNumBases()))) {
    const llvm::SaveAndRestore inner(frame().self, isa<CXXDefaultInitExpr>(value) ? address : self);
    initialize(addressOfField(address, *field), field->getType(), value);
  }
  return true;
}

void Evaluator::initializeMembers(const CXXConstructorDecl &constructor) {
  const Term self = frame().self.value_or(terms.unknown(64));
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    const Expr *value = initializer->getInit();
    const FieldDecl *field = initializer->getMember();
    std::optional<Term> base;
    if (initializer->isDelegatingInitializer())
      base = self;
    else if (initializer->isBaseInitializer())
      base = addressOfBase(self, ast.getCanonicalTagType(constructor.getParent()),
                           QualType(initializer->getBaseClass(), 0));
    if (base)
      construct(*base, value);
    else if (field != nullptr && !field->isBitField())
      initialize(addressOfField(self, *field), field->getType(), value);
    else
      skip(*value);
  }
}

} // namespace gpuproof::frontend::host
