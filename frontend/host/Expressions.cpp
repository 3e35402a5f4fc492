// Imports expressions.
#include "frontend/host/FunctionImporter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::frontend {

using namespace clang;
using host::Label;
using host::Register;
using ir::Opcode;

namespace {

using Math = ir::MathFunction;

constexpr unsigned MaxExpressionDepth = 1'000;

bool isSignedType(QualType type) { return type->isSignedIntegerOrEnumerationType(); }

std::optional<Opcode> opcodeOf(BinaryOperatorKind kind, bool isSigned) {
  // clang-format off
  switch (kind) {
  case BO_Add: return Opcode::Add;
  case BO_Sub: return Opcode::Sub;
  case BO_Mul: return Opcode::Mul;
  case BO_Div: return isSigned ? Opcode::SDiv : Opcode::UDiv;
  case BO_Rem: return isSigned ? Opcode::SRem : Opcode::URem;
  case BO_Shl: return Opcode::Shl;
  case BO_Shr: return isSigned ? Opcode::AShr : Opcode::LShr;
  case BO_And: return Opcode::And;
  case BO_Or:  return Opcode::Or;
  case BO_Xor: return Opcode::Xor;
  default:     return std::nullopt;
  }
  // clang-format on
}

Register operateOnFloats(CodeBuilder &b, BinaryOperatorKind kind, Register x, Register y) {
  const unsigned width = b.widthOf(x);
  // clang-format off
  switch (kind) {
  case BO_Add: return b.math(Math::Add, width, {x, y});
  case BO_Sub: return b.math(Math::Sub, width, {x, y});
  case BO_Mul: return b.math(Math::Mul, width, {x, y});
  case BO_Div: return b.math(Math::Div, width, {x, y});
  case BO_LT:  return b.math(Math::Less, 1, {x, y});
  case BO_GT:  return b.math(Math::Less, 1, {y, x});
  case BO_LE:  return b.math(Math::LessEqual, 1, {x, y});
  case BO_GE:  return b.math(Math::LessEqual, 1, {y, x});
  case BO_EQ:  return b.math(Math::Equal, 1, {x, y});
  default:     return b.negation(b.math(Math::Equal, 1, {x, y}));
  }
  // clang-format on
}

Register compareIntegers(CodeBuilder &b, BinaryOperatorKind kind, Register x, Register y,
                         bool isSigned) {
  const Opcode less = isSigned ? Opcode::SLess : Opcode::ULess;
  // clang-format off
  switch (kind) {
  case BO_LT: return b.binary(less, x, y);
  case BO_GT: return b.binary(less, y, x);
  case BO_LE: return b.negation(b.binary(less, y, x));
  case BO_GE: return b.negation(b.binary(less, x, y));
  case BO_EQ: return b.binary(Opcode::Equal, x, y);
  default:    return b.negation(b.binary(Opcode::Equal, x, y));
  }
  // clang-format on
}

} // namespace

unsigned FunctionImporter::widthOf(const Expr &expression) const {
  const unsigned width = expression.isGLValue() ? 0 : widthOf(expression.getType());
  return width != 0 ? width : ir::PointerWidth;
}

Register FunctionImporter::evaluate(const Expr *expression) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  if (expression == nullptr || expression->containsErrors() || expression->isValueDependent() ||
      expression->getType().isNull() || depth > MaxExpressionDepth)
    throw Unreadable();
  if (expression->isPRValue() && isAggregate(expression->getType()) &&
      !isa<OpaqueValueExpr>(expression))
    return materialize(*expression, /*isExtended=*/false);
  const unsigned width = widthOf(*expression);
  const std::optional<Register> known = evaluateKnown(*expression);
  if (!known)
    skip(*expression);
  // In C a comparison gives an `int`.
  if (known && (b.widthOf(*known) == width ||
                (b.widthOf(*known) == 1 && expression->getType()->isIntegerType())))
    return b.resize(*known, width);
  return expression->getType()->isVoidType() ? b.constant(width, 0) : b.lost(width);
}

/// Empty, with nothing emitted, for what is not understood.
std::optional<Register> FunctionImporter::evaluateKnown(const Expr &expression) {
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return evaluateCast(*cast);
  if (const auto *reference = dyn_cast<DeclRefExpr>(&expression);
      reference != nullptr && !isa<EnumConstantDecl>(reference->getDecl()))
    return addressOf(*reference->getDecl());
  if (const auto *binary = dyn_cast<BinaryOperator>(&expression))
    return evaluateBinary(*binary);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression))
    return evaluateUnary(*unary);
  if (const auto *member = dyn_cast<MemberExpr>(&expression))
    return evaluateMember(*member);
  if (const auto *called = dyn_cast<CallExpr>(&expression))
    return evaluateCall(*called, std::nullopt);
  if (const Expr *inner = innerOf(expression))
    return evaluate(inner);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression))
    return evaluateSubscript(*element);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expression)) {
    if (const auto *shortened = dyn_cast<BinaryConditionalOperator>(choice)) {
      const Register common = evaluate(shortened->getCommon());
      opaqueValues[shortened->getOpaqueValue()] = common;
    }
    return evaluateChoice(expression, choice->getCond(), [&](bool holds) {
      return evaluate(holds ? choice->getTrueExpr() : choice->getFalseExpr());
    });
  }
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression))
    return temporary->getStorageDuration() == SD_Static ||
                   temporary->getStorageDuration() == SD_Thread
               ? std::nullopt
               : std::optional(materialize(*temporary->getSubExpr(),
                                           temporary->getExtendingDecl() != nullptr));
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expression);
      literal && literal->isGLValue())
    return literal->isFileScope() ? std::nullopt
                                  : std::optional(materialize(*literal->getInitializer(), true));
  if (const auto found = opaqueValues.find(&expression); found != opaqueValues.end())
    return found->second;
  if (isa<CXXThisExpr>(expression))
    return self;
  if (const auto *thrower = dyn_cast<CXXThrowExpr>(&expression)) {
    if (thrower->getSubExpr() != nullptr)
      callLibrary("throw", {pointerArgument(evaluate(thrower->getSubExpr()))});
    return b.emit(host::op::Throw{handler});
  }
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&expression))
    return evaluateNew(*allocation);
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&expression)) {
    evaluateDelete(*deletion);
    return b.constant(1, 0);
  }
  if (const auto *block = dyn_cast<StmtExpr>(&expression); block != nullptr && !hasUnparsedCode) {
    const CompoundStmt &body = *block->getSubStmt();
    const auto *last = body.body_empty() ? nullptr : dyn_cast<Expr>(body.body_back());
    if (last == nullptr && !block->getType()->isVoidType())
      return std::nullopt;
    Register value{};
    inScope(body, [&] {
      const std::vector<const Stmt *> statements(body.body_begin(),
                                                 body.body_end() - (last ? 1 : 0));
      executeBlock(body, statements);
      value = last != nullptr ? evaluate(last) : b.constant(1, 0);
    });
    return value;
  }
  if (const auto *block = dyn_cast<StmtExpr>(&expression);
      block && block->getType()->isVoidType()) {
    execute(block->getSubStmt());
    return b.constant(1, 0);
  }
  if (const auto *literal = dyn_cast<StringLiteral>(&expression))
    if (const std::optional<host::SymbolId> word = module.wordOf(*literal))
      return b.addressOf(*word);
  if (isa<StringLiteral, PredefinedExpr>(expression))
    return b.binary(Opcode::Offset, b.addressOf(module.unknownText()), b.lost(64));
  const unsigned width = expression.isGLValue() ? 0 : widthOf(expression.getType());
  if (const auto *list = dyn_cast<InitListExpr>(&expression); list != nullptr && width != 0)
    return list->getNumInits() == 0 ? b.constant(width, 0) : evaluate(list->getInit(0));
  if (width != 0 &&
      isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(
          expression))
    return b.constant(width, 0);
  if (isa<FloatingLiteral>(expression) && width == 0)
    return b.lost(ir::PointerWidth, ir::Loss::Cause::FloatingPoint);
  return evaluateConstant(expression);
}

std::optional<Register> FunctionImporter::evaluateConstant(const Expr &expression) {
  const unsigned width = expression.isGLValue() ? 0 : widthOf(expression.getType());
  Expr::EvalResult result;
  if (width == 0 || !expression.EvaluateAsRValue(result, ast) || result.HasSideEffects)
    return std::nullopt;
  if (result.Val.isInt())
    return b.constant(width, result.Val.getInt().extOrTrunc(64).getZExtValue());
  if (result.Val.isFloat())
    return b.constant(width, result.Val.getFloat().bitcastToAPInt().getZExtValue());
  return std::nullopt;
}

std::optional<Register> FunctionImporter::evaluateCast(const CastExpr &cast) {
  const Expr *source = cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue: {
    if (const auto *name = dyn_cast<DeclRefExpr>(source->IgnoreParens());
        name != nullptr && name->isNonOdrUse() == NOUR_Constant)
      if (const std::optional<Register> constant = evaluateConstant(cast))
        return constant;
    const Register address = evaluate(source);
    return source->refersToBitField() ? b.lost(widthOf(cast)) : load(address, source->getType());
  }
  case CK_BitCast:
    if (!cast.getType()->isPointerType())
      return std::nullopt;
    [[fallthrough]];
  case CK_NoOp:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_ToVoid:
    return evaluate(source);
  case CK_NullToPointer:
    evaluate(source);
    return b.constant(ir::PointerWidth, 0);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return convertClass(cast);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
    return convert(evaluate(source), source->getType(), cast.getType());
  default:
    return std::nullopt;
  }
}

std::optional<Register> FunctionImporter::convertClass(const CastExpr &cast) {
  const bool isDown = cast.getCastKind() == CK_BaseToDerived;
  const QualType whole = (isDown ? &cast : cast.getSubExpr())->getType();
  const CXXRecordDecl *record = classOf(whole->isPointerType() ? whole->getPointeeType() : whole);
  int64_t offset = 0;
  for (const CXXBaseSpecifier *base : cast.path()) {
    const CXXRecordDecl *inner = classOf(base->getType());
    const auto distance = record != nullptr && inner != nullptr && !base->isVirtual()
                              ? offsetOfBase(*record, *inner)
                              : std::nullopt;
    // A stream's state is a virtual base, and holds nothing that is followed.
    if (!distance && record != nullptr && isOfLibrary(*record)) {
      evaluate(cast.getSubExpr());
      return b.lost(ir::PointerWidth);
    }
    if (!distance)
      return std::nullopt;
    offset += *distance;
    record = inner;
  }
  const Register pointer = evaluate(cast.getSubExpr());
  const Register moved = b.offset(pointer, isDown ? -offset : offset);
  if (offset == 0 || !whole->isPointerType() || cast.getCastKind() == CK_UncheckedDerivedToBase)
    return moved;
  return b.emit(
      host::op::Compute{Opcode::Select, ir::PointerWidth, {b.isNonZero(pointer), moved, pointer}},
      ir::PointerWidth);
}

Register FunctionImporter::convert(Register value, QualType from, QualType to) {
  const unsigned width = widthOf(to);
  if (width == 0 || widthOf(from) == 0)
    return b.lost(width != 0 ? width : ir::PointerWidth, ir::Loss::Cause::FloatingPoint);
  if (to->isBooleanType())
    return from->isRealFloatingType()
               ? operateOnFloats(b, BO_NE, value, b.constant(b.widthOf(value), 0))
               : b.isNonZero(value);
  if (from->isRealFloatingType() && to->isRealFloatingType())
    return width == b.widthOf(value) ? value : b.math(Math::Resize, width, value);
  if (to->isRealFloatingType())
    return b.math(isSignedType(from) ? Math::FromSigned : Math::FromUnsigned, width,
                  b.widthOf(value) == 1 ? b.resize(value, 32) : value);
  if (from->isRealFloatingType())
    return b.math(isSignedType(to) ? Math::ToSigned : Math::ToUnsigned, width, value);
  return b.resize(value, width, isSignedType(from));
}

std::optional<Register> FunctionImporter::evaluateUnary(const UnaryOperator &unary) {
  const Expr *source = unary.getSubExpr();
  const QualType type = source->getType();
  if (unary.getOpcode() == UO_AddrOf && unary.getType()->isMemberPointerType())
    return std::nullopt;
  if (llvm::is_contained({UO_AddrOf, UO_Deref, UO_Plus, UO_Extension}, unary.getOpcode()))
    return evaluate(source);
  const unsigned width = widthOf(type);
  if (width == 0 || source->refersToBitField())
    return std::nullopt;
  if (unary.isIncrementDecrementOp()) {
    const Register address = evaluate(source);
    const Register before = load(address, type);
    const BinaryOperatorKind kind = unary.isIncrementOp() ? BO_Add : BO_Sub;
    const QualType wide = ast.isPromotableIntegerType(type) ? ast.IntTy : type;
    const Register one = b.constant(32, 1);
    const Register after = type->isPointerType()
                               ? operate(kind, before, type, one, ast.IntTy)
                               : convert(operate(kind, convert(before, type, wide), wide,
                                                 convert(one, ast.IntTy, wide), wide),
                                         wide, type);
    b.store(address, after);
    return unary.isGLValue() ? address : unary.isPrefix() ? after : before;
  }
  switch (unary.getOpcode()) {
  case UO_Minus:
    return type->isRealFloatingType()
               ? b.math(Math::Negate, width, evaluate(source))
               : operate(BO_Sub, b.constant(width, 0), type, evaluate(source), type);
  case UO_Not:
    return b.binary(Opcode::Xor, evaluate(source), b.constant(width, ~uint64_t{0}));
  case UO_LNot:
    return b.negation(convert(evaluate(source), type, ast.BoolTy));
  default:
    return std::nullopt;
  }
}

std::optional<Register> FunctionImporter::evaluateBinary(const BinaryOperator &binary) {
  const Expr *left = binary.getLHS();
  const Expr *right = binary.getRHS();
  const BinaryOperatorKind kind = binary.getOpcode();
  if (kind == BO_Comma) {
    evaluate(left);
    return evaluate(right);
  }
  if (binary.isLogicalOp())
    return evaluateChoice(binary, left, [&](bool holds) {
      return b.resize(holds == (kind == BO_LOr)
                          ? b.constant(1, holds ? 1 : 0)
                          : convert(evaluate(right), right->getType(), ast.BoolTy),
                      widthOf(binary));
    });
  if (binary.isPtrMemOp() || kind == BO_Cmp || left->getType()->isMemberPointerType() ||
      left->getType()->isAtomicType())
    return std::nullopt;
  if (!binary.isAssignmentOp()) {
    const Register first = evaluate(left);
    return operate(kind, first, left->getType(), evaluate(right), right->getType());
  }
  const QualType type = left->getType();
  Register value = evaluate(right);
  const Register address = evaluate(left);
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&binary)) {
    const QualType wide = compound->getComputationLHSType();
    value = operate(BinaryOperator::getOpForCompoundAssignment(kind),
                    convert(load(address, type), type, wide), wide, value, right->getType());
    value = convert(value, compound->getComputationResultType(), type);
  }
  if (widthOf(type) != 0)
    b.store(address, value);
  else
    b.emit(host::op::Forget{address, sizeOf(ast, type)});
  return binary.isGLValue() ? address : left->refersToBitField() ? b.lost(widthOf(binary)) : value;
}

Register FunctionImporter::operate(BinaryOperatorKind kind, Register x, QualType xType, Register y,
                                   QualType yType) {
  const bool isComparison = BinaryOperator::isComparisonOp(kind);
  if (widthOf(xType) == 0 || widthOf(yType) == 0)
    return b.lost(isComparison ? 1 : b.widthOf(x), ir::Loss::Cause::FloatingPoint);
  if (xType->isPointerType() && yType->isPointerType() && kind == BO_Sub)
    return b.binary(Opcode::SDiv, b.binary(Opcode::Sub, x, y),
                    bytesOfElements(xType, b.constant(64, 1), ast.LongTy, 1));
  if (xType->isPointerType() && !isComparison)
    return b.binary(Opcode::Offset, x, bytesOfElements(xType, y, yType, kind == BO_Sub ? -1 : 1));
  if (yType->isPointerType() && !isComparison)
    return b.binary(Opcode::Offset, y, bytesOfElements(yType, x, xType, 1));
  if (BinaryOperator::isShiftOp(kind))
    y = b.resize(y, b.widthOf(x));
  if (xType->isRealFloatingType())
    return operateOnFloats(b, kind, x, y);
  const std::optional<Opcode> opcode = opcodeOf(kind, isSignedType(xType));
  if (!opcode)
    return compareIntegers(b, kind, x, y, isSignedType(xType));
  return b.binary(*opcode, x, y,
                  isSignedType(xType) && (BinaryOperator::isAdditiveOp(kind) || kind == BO_Mul));
}

Register FunctionImporter::bytesOfElements(QualType pointer, Register count, QualType countType,
                                           int64_t sign) {
  const uint64_t stride = pointer->isVoidPointerType() ? 1 : sizeOf(ast, pointer->getPointeeType());
  if (stride == 0)
    return b.lost(64);
  return b.binary(Opcode::Mul, b.resize(count, 64, isSignedType(countType)),
                  b.constant(64, sign * static_cast<int64_t>(stride)), true);
}

std::optional<Register> FunctionImporter::evaluateSubscript(const ArraySubscriptExpr &element) {
  const Expr *base = element.getBase();
  if (!base->getType()->isPointerType())
    return std::nullopt;
  const Register start = evaluate(base);
  const Register offset =
      bytesOfElements(base->getType(), evaluate(element.getIdx()), element.getIdx()->getType(), 1);
  // An array of one element at the end of a structure is often longer, and a row is run past.
  const Expr *array = base->IgnoreParenImpCasts();
  const ConstantArrayType *type = ast.getAsConstantArrayType(array->getType());
  const bool isBounded =
      type != nullptr && type->getZExtSize() > 1 && !isa<ArraySubscriptExpr>(array);
  return b.emit(host::op::Subscript{start, offset, isBounded ? sizeOf(ast, array->getType()) : 0},
                ir::PointerWidth);
}

std::optional<Register> FunctionImporter::evaluateMember(const MemberExpr &member) {
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  const Register object = evaluate(member.getBase());
  if (field == nullptr)
    return member.isGLValue() ? addressOf(*member.getMemberDecl())
                              : evaluateConstant(member).value_or(b.lost(widthOf(member)));
  const Register address = addressOfField(object, *field);
  if (field->getType()->isReferenceType())
    return b.load(address, ir::PointerWidth);
  return member.isGLValue() ? address : load(address, member.getType());
}

Register FunctionImporter::evaluateChoice(const Expr &whole, const Expr *condition,
                                          llvm::function_ref<Register(bool)> arm) {
  const unsigned width = widthOf(whole);
  const Register result = b.temporary((width + 7) / 8);
  const Label otherwise = b.makeLabel();
  const Label end = b.makeLabel();
  branchOn(condition, false, otherwise);
  const llvm::SaveAndRestore conditional(isConditional, true);
  for (const bool holds : {true, false}) {
    // An arm that throws has no value.
    if (const Register value = arm(holds); b.widthOf(value) == width)
      b.store(result, value);
    if (holds) {
      b.jump(end);
      b.place(otherwise);
    }
  }
  b.place(end);
  return b.load(result, width);
}

void FunctionImporter::branchOn(const Expr *condition, bool value, Label target, bool isLoopTest) {
  if (condition == nullptr || condition->containsErrors())
    throw Unreadable();
  const Expr *inner = condition->IgnoreParens();
  if (const auto *negation = dyn_cast<UnaryOperator>(inner);
      negation != nullptr && negation->getOpcode() == UO_LNot)
    return branchOn(negation->getSubExpr(), !value, target, isLoopTest);
  const auto *binary = dyn_cast<BinaryOperator>(inner);
  if (binary == nullptr || !binary->isLogicalOp()) {
    Register holds{};
    const auto test = [&] {
      holds = convert(evaluate(condition), condition->getType(), ast.BoolTy);
    };
    if (isa<ExprWithCleanups>(condition))
      withCleanups(test);
    else
      test();
    return b.branch(value ? holds : b.negation(holds), target, isLoopTest);
  }
  const bool deciding = binary->getOpcode() == BO_LOr;
  const Label past = b.makeLabel();
  branchOn(binary->getLHS(), deciding, value == deciding ? target : past, isLoopTest);
  const llvm::SaveAndRestore conditional(isConditional, true);
  branchOn(binary->getRHS(), value, target, isLoopTest);
  b.place(past);
}

} // namespace gpuproof::frontend
