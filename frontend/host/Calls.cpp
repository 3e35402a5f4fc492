// Imports calls, constructions and launches.
#include "frontend/host/FunctionImporter.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend {

using namespace clang;
using host::Argument;
using host::Register;

namespace {

/// `&x` of a variable or a member, or a whole array, as against a pointer into a row of elements.
QualType wholeObjectOf(const Expr &pointer) {
  const Expr *inner = pointer.IgnoreParenCasts();
  if (inner->getType()->isConstantArrayType() && isa<DeclRefExpr, MemberExpr>(inner))
    return inner->getType();
  const auto *address = dyn_cast<UnaryOperator>(inner);
  return address != nullptr && address->getOpcode() == UO_AddrOf &&
                 isa<DeclRefExpr, MemberExpr>(address->getSubExpr()->IgnoreParens())
             ? address->getSubExpr()->getType()
             : QualType();
}

/// Nothing that the program reads lies behind a handle.
bool isHandle(QualType target) {
  const RecordDecl *record = target->getAsRecordDecl();
  return record != nullptr && (target->isIncompleteType() || record->getName() == "_IO_FILE");
}

Argument::Passing passingOf(QualType parameter, QualType argument) {
  using enum Argument::Passing;
  if (parameter.isNull() || !parameter->isReferenceType())
    return isAggregate(argument) ? Object : Scalar;
  if (argument->isArrayType() || argument->isFunctionType())
    return Scalar;
  if (parameter.getNonReferenceType().isConstQualified())
    return ConstReference;
  return parameter->isRValueReferenceType() ? RvalueReference : Reference;
}

} // namespace

Argument FunctionImporter::pointerArgument(Register pointer) const {
  return {.value = pointer,
          .type = {b.widthOf(pointer), host::ScalarType::Kind::Pointer},
          .target = Argument::Target::Elements};
}

Argument FunctionImporter::objectArgument(Register address, const CXXMethodDecl &method) {
  const QualType type = ast.getCanonicalTagType(method.getParent());
  Argument argument = pointerArgument(address);
  argument.targetBytes = dataSizeOf(ast, type);
  argument.target = method.isConst() || method.getParent()->isEmpty()
                        ? Argument::Target::Constant
                        : Argument::Target::WholeObject;
  argument.record = module.recordOf(type);
  return argument;
}

Argument FunctionImporter::argumentOf(const Expr &expression, QualType parameter) {
  QualType type = expression.getType();
  Argument argument{.value = evaluate(&expression), .passing = passingOf(parameter, type)};
  if (argument.passing == Argument::Passing::Scalar && expression.isGLValue())
    type = type->isArrayType() ? ast.getArrayDecayedType(type) : ast.getPointerType(type);
  argument.type = scalarTypeOf(ast, type);
  argument.bytes = sizeOf(ast, type);
  if (!type->isPointerType()) {
    argument.record = module.recordOf(type);
    return argument;
  }
  const QualType target = type->getPointeeType();
  const QualType whole = wholeObjectOf(expression);
  using enum Argument::Target;
  argument.target = target->isFunctionType()                        ? Function
                    : target.isConstQualified() || isHandle(target) ? Constant
                    : sizeOf(ast, whole) != 0                       ? WholeObject
                                                                    : Elements;
  argument.targetBytes = sizeOf(ast, sizeOf(ast, whole) != 0 ? whole : target);
  argument.record = module.recordOf(target);
  return argument;
}

std::vector<Argument> FunctionImporter::argumentsOf(llvm::ArrayRef<const Expr *> expressions,
                                                    QualType callee) {
  const auto *prototype = callee.isNull() ? nullptr : callee->getAs<FunctionProtoType>();
  std::vector<Argument> arguments;
  for (const auto [index, expression] : llvm::enumerate(expressions))
    arguments.push_back(
        argumentOf(*expression, prototype != nullptr && index < prototype->getNumParams()
                                    ? prototype->getParamType(index)
                                    : QualType()));
  return arguments;
}

Register FunctionImporter::call(Register callee, std::vector<Argument> arguments, QualType result,
                                std::optional<Register> resultAddress) {
  const host::ScalarType type = scalarTypeOf(ast, result);
  return b.emit(host::op::Call{callee, std::move(arguments), type, resultAddress,
                               resultAddress ? sizeOf(ast, result) : 0, handler},
                std::max(type.width, 1U));
}

Register FunctionImporter::callLibrary(llvm::StringRef name, std::vector<Argument> arguments,
                                       QualType result) {
  return call(b.addressOf(module.libraryFunction(name)), std::move(arguments), result);
}

Register FunctionImporter::calleeOf(const CXXMethodDecl &method, Register object, bool isDynamic) {
  if (!isDynamic || !method.isVirtual() || method.hasAttr<FinalAttr>() ||
      (isOfLibrary(method) && !method.isPureVirtual() && isa<CXXDestructorDecl>(method) &&
       method.getParent()->getNumVBases() != 0))
    return b.addressOf(module.symbolOf(&method));
  const auto table = virtualFunctionsOf(*method.getParent());
  const auto isSame = [&](const CXXMethodDecl *each) {
    return each->getCanonicalDecl() == method.getCanonicalDecl();
  };
  if (!table || llvm::none_of(*table, isSame))
    return b.lost(ir::PointerWidth, ir::Loss::Cause::IndirectCall);
  const int64_t index = llvm::find_if(*table, isSame) - table->begin();
  return b.load(b.offset(b.load(object, ir::PointerWidth), 8 * index), ir::PointerWidth);
}

std::optional<Register> FunctionImporter::evaluateCall(const CallExpr &expression,
                                                       std::optional<Register> result) {
  const FunctionDecl *direct = expression.getDirectCallee();
  const unsigned builtin = expression.getBuiltinCallee();
  if (isa<CXXPseudoDestructorExpr>(expression.getCallee()->IgnoreParens()))
    return b.constant(1, 0);
  if (llvm::is_contained({Builtin::BImove, Builtin::BIforward, Builtin::BImove_if_noexcept,
                          Builtin::BIaddressof, Builtin::BI__addressof, Builtin::BIas_const},
                         builtin))
    return evaluate(expression.getArg(0));
  if (direct != nullptr && direct->hasAttr<ReturnsTwiceAttr>())
    throw Unreadable();
  if (builtin == Builtin::BI__builtin_constant_p)
    return b.lost(widthOf(expression));
  if (direct != nullptr && (direct->isConstexpr() || builtin != 0) &&
      expression.getType()->isIntegerType())
    if (const std::optional<Register> constant = evaluateConstant(expression))
      return constant;
  if (const auto *chevrons = dyn_cast<CUDAKernelCallExpr>(&expression))
    return launchWithChevrons(*chevrons);
  if (direct != nullptr && direct->getIdentifier() != nullptr &&
      direct->getName() == "cudaLaunchKernelEx" && isOfLibrary(*direct))
    return launchWithConversions(expression);

  llvm::ArrayRef<const Expr *> given(expression.getArgs(), expression.getNumArgs());
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(direct);
  const auto *member = dyn_cast<CXXMemberCallExpr>(&expression);
  const bool isOperator = method != nullptr && isa<CXXOperatorCallExpr>(expression);
  if ((member != nullptr && method == nullptr) ||
      (isOperator && !method->isImplicitObjectMemberFunction()))
    return std::nullopt;
  std::vector<Argument> arguments;
  Register callee{};
  if (member != nullptr || isOperator) {
    const Register object =
        evaluate(isOperator ? given.consume_front() : member->getImplicitObjectArgument());
    if (method->isTrivial() && method->getOverloadedOperator() == OO_Equal)
      b.emit(host::op::Copy{object, evaluate(given.front()),
                            dataSizeOf(ast, ast.getCanonicalTagType(method->getParent()))});
    if (method->isTrivial())
      return object;
    const auto *name = dyn_cast<MemberExpr>(expression.getCallee()->IgnoreParens());
    callee = calleeOf(*method, object, name == nullptr || !name->hasQualifier());
    arguments.push_back(objectArgument(object, *method));
  } else {
    callee = direct != nullptr && isa<DeclRefExpr>(expression.getCallee()->IgnoreParenImpCasts())
                 ? b.addressOf(module.symbolOf(direct))
                 : evaluate(expression.getCallee());
  }
  llvm::append_range(arguments,
                     argumentsOf(given, direct != nullptr
                                            ? direct->getType()
                                            : expression.getCallee()->getType()->getPointeeType()));
  // A container only copies the numbers that it is given to construct an element from.
  if (direct != nullptr && direct->isTemplateInstantiation() && method != nullptr &&
      method->getIdentifier() != nullptr && method->getName().contains("emplace"))
    for (Argument &argument : arguments)
      if (argument.passing == Argument::Passing::Reference && argument.type.width != 0 &&
          !involvesOwnClass(*method->getParent()))
        argument.passing = Argument::Passing::ConstReference;

  const llvm::SaveAndRestore position(b.position, positionOfCall(expression));
  const Register value =
      call(callee, std::move(arguments),
           expression.isGLValue() ? ast.VoidPtrTy : expression.getType(), result);
  if (direct != nullptr && direct->isNoReturn() &&
      !direct->getNameAsString().starts_with("__throw"))
    b.emit(host::op::Stop());
  else if (direct != nullptr && direct->isNoReturn())
    b.emit(host::op::Throw{handler});
  return value;
}

host::PositionId FunctionImporter::positionOfCall(const Expr &call) {
  return function == nullptr || function->isImplicit() || call.getBeginLoc().isInvalid()
             ? b.position
             : module.positionOf(call.getBeginLoc());
}

void FunctionImporter::callConstructor(const CXXConstructExpr &expression, Register address) {
  const QualType type = expression.getType();
  if (expression.isElidable())
    if (const auto *temporary =
            dyn_cast<MaterializeTemporaryExpr>(expression.getArg(0)->IgnoreParenImpCasts()))
      return construct(address, temporary->getSubExpr());
  if (expression.requiresZeroInitialization())
    b.emit(host::op::Zero{address, dataSizeOf(ast, type)});
  if (!expression.getConstructor()->isTrivial())
    forEachElement(address, type, [&](Register element) { constructOne(expression, element); });
  else if (expression.getNumArgs() != 0)
    b.emit(host::op::Copy{address, evaluate(expression.getArg(0)), dataSizeOf(ast, type)});
}

void FunctionImporter::constructOne(const CXXConstructExpr &expression, Register address) {
  const CXXConstructorDecl &constructor = *expression.getConstructor();
  std::vector<Argument> arguments{objectArgument(address, constructor)};
  llvm::append_range(arguments, argumentsOf({expression.getArgs(), expression.getNumArgs()},
                                            constructor.getType()));
  const llvm::SaveAndRestore position(b.position, positionOfCall(expression));
  call(b.addressOf(module.symbolOf(&constructor)), std::move(arguments));
}

Register FunctionImporter::tableOfArguments(llvm::ArrayRef<Register> addresses) {
  const Register table = b.temporary(8 * addresses.size());
  for (const auto [index, address] : llvm::enumerate(addresses))
    b.store(b.offset(table, static_cast<int64_t>(8 * index)), address);
  return table;
}

std::optional<Register> FunctionImporter::launchWithChevrons(const CUDAKernelCallExpr &expression) {
  const CallExpr *configuration = expression.getConfig();
  if (configuration == nullptr || configuration->getNumArgs() < 3)
    return std::nullopt;
  const Argument kernel = pointerArgument(evaluate(expression.getCallee()));
  const std::vector<Argument> shape =
      argumentsOf({configuration->getArgs(), configuration->getNumArgs()}, {});
  llvm::SmallVector<Register> addresses;
  for (const Expr *argument : expression.arguments()) {
    if (argument->isPRValue()) {
      addresses.push_back(materialize(*argument, /*isExtended=*/false));
      continue;
    }
    const Register place = addresses.emplace_back(b.temporary(8));
    b.store(place, evaluate(argument));
  }
  const llvm::SaveAndRestore position(b.position, positionOfCall(expression));
  return callLibrary("cudaLaunchKernel", {kernel, shape[0], shape[1],
                                          pointerArgument(tableOfArguments(addresses)), shape[2]});
}

/// It converts each argument to the type of the kernel's parameter.
std::optional<Register> FunctionImporter::launchWithConversions(const CallExpr &expression) {
  const auto *prototype =
      expression.getNumArgs() < 2
          ? nullptr
          : expression.getArg(1)->getType()->getPointeeType()->getAs<FunctionProtoType>();
  if (prototype == nullptr || prototype->getNumParams() + 2 != expression.getNumArgs())
    return std::nullopt;
  const Argument configuration = argumentOf(*expression.getArg(0), {});
  const Argument kernel = argumentOf(*expression.getArg(1), {});
  llvm::SmallVector<Register> addresses;
  for (const auto [type, argument] :
       llvm::zip(prototype->param_types(), llvm::drop_begin(expression.arguments(), 2))) {
    const QualType from = argument->getType();
    const Register source = evaluate(argument);
    const Register place = addresses.emplace_back(b.temporary(sizeOf(ast, type)));
    if (from->isArrayType() && type->isPointerType())
      b.store(place, source);
    else if (widthOf(type) != 0 && widthOf(from) != 0 &&
             (!type->isPointerType() || classOf(type->getPointeeType()) == nullptr ||
              !from->isPointerType() ||
              classOf(type->getPointeeType()) == classOf(from->getPointeeType())))
      b.store(place, convert(load(source, from), from, type));
    else if (ast.hasSameUnqualifiedType(type, from) && type.isTriviallyCopyableType(ast))
      b.emit(host::op::Copy{place, source, sizeOf(ast, type)});
    else
      callLibrary("a conversion", {pointerArgument(place), pointerArgument(source)});
  }
  const llvm::SaveAndRestore position(b.position, positionOfCall(expression));
  return callLibrary("cudaLaunchKernelExC",
                     {configuration, kernel, pointerArgument(tableOfArguments(addresses))},
                     expression.getType());
}

} // namespace gpuproof::frontend
