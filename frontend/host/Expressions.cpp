// Evaluates the expressions of host code.
#include "frontend/host/Evaluator.h"

#include "ir/Evaluate.h"

#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

namespace gpuproof::frontend::host {
namespace {

using namespace clang;
using Math = ir::MathFunction;

bool isSigned(QualType type) { return type->isSignedIntegerOrEnumerationType(); }

std::optional<Opcode> opcodeOf(BinaryOperatorKind kind, bool isSignedOperand) {
  // clang-format off
  switch (kind) {
  case BO_Add: return Opcode::Add;
  case BO_Sub: return Opcode::Sub;
  case BO_Mul: return Opcode::Mul;
  case BO_Div: return isSignedOperand ? Opcode::SDiv : Opcode::UDiv;
  case BO_Rem: return isSignedOperand ? Opcode::SRem : Opcode::URem;
  case BO_Shl: return Opcode::Shl;
  case BO_Shr: return isSignedOperand ? Opcode::AShr : Opcode::LShr;
  case BO_And: return Opcode::And;
  case BO_Or:  return Opcode::Or;
  case BO_Xor: return Opcode::Xor;
  default:     return std::nullopt;
  }
  // clang-format on
}

Term operateOnFloats(Terms &terms, BinaryOperatorKind kind, Term a, Term b) {
  const unsigned width = terms.widthOf(a);
  // clang-format off
  switch (kind) {
  case BO_Add: return terms.math(Math::Add, width, {a, b});
  case BO_Sub: return terms.math(Math::Sub, width, {a, b});
  case BO_Mul: return terms.math(Math::Mul, width, {a, b});
  case BO_Div: return terms.math(Math::Div, width, {a, b});
  case BO_LT:  return terms.math(Math::Less, 1, {a, b});
  case BO_GT:  return terms.math(Math::Less, 1, {b, a});
  case BO_LE:  return terms.math(Math::LessEqual, 1, {a, b});
  case BO_GE:  return terms.math(Math::LessEqual, 1, {b, a});
  case BO_EQ:  return terms.math(Math::Equal, 1, {a, b});
  default:     return terms.negation(terms.math(Math::Equal, 1, {a, b}));
  }
  // clang-format on
}

Term compare(Terms &terms, BinaryOperatorKind kind, Term a, Term b, bool isSignedOperand) {
  // clang-format off
  switch (kind) {
  case BO_LT: return terms.less(a, b, isSignedOperand);
  case BO_GT: return terms.less(b, a, isSignedOperand);
  case BO_LE: return terms.atMost(a, b, isSignedOperand);
  case BO_GE: return terms.atMost(b, a, isSignedOperand);
  case BO_EQ: return terms.equal(a, b);
  default:    return terms.negation(terms.equal(a, b));
  }
  // clang-format on
}

bool isCallOf(const Node &node, Math function) {
  return node.opcode == Opcode::Math && static_cast<Math>(node.payload) == function;
}

/// Looks through conversions from `float` to `double`, which are exact.
Term narrowest(const Terms &terms, Term real) {
  const Node &node = terms[real];
  return isCallOf(node, Math::Resize) && node.width == 64 ? node.operands[0] : real;
}

/// The integer, in 64 bits, that was converted to give `real`.
std::optional<Term> integerBehind(Terms &terms, Term real) {
  const Node &node = terms[real];
  if (node.opcode == Opcode::Constant) {
    const double value = ir::decodeFloat({node.payload, node.width});
    if (value >= 0 && value <= UINT32_MAX && value == std::floor(value))
      return terms.constant(64, static_cast<uint64_t>(value));
  } else if (isCallOf(node, Math::FromSigned) || isCallOf(node, Math::FromUnsigned)) {
    return terms.resize(node.operands[0], 64, isCallOf(node, Math::FromSigned));
  }
  return std::nullopt;
}

} // namespace

Term Evaluator::evaluate(const Expr *expression) {
  if (expression == nullptr || expression->containsErrors() || expression->isValueDependent())
    throw GiveUp();
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  step();
  const QualType type = expression->getType();
  if (expression->isPRValue() && (type->isRecordType() || type->isArrayType())) {
    const Term address = addLocal();
    construct(address, expression);
    return address;
  }
  const unsigned width = expression->isGLValue() ? 64 : widthOf(type).value_or(64);
  if (!memory.state.isReachable)
    return terms.unknown(width);
  const auto known = evaluateKnown(*expression);
  if (known && terms.widthOf(*known) == width)
    return *known;
  if (known)
    memory.escape(*known);
  else
    skip(*expression);
  return terms.unknown(width);
}

/// Empty, with nothing evaluated, for what is not understood.
std::optional<Term> Evaluator::evaluateKnown(const Expr &expression) {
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
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression);
      element != nullptr && element->getBase()->getType()->isPointerType()) {
    const Term base = evaluate(element->getBase());
    return advance(base, element->getBase()->getType(), evaluate(element->getIdx()),
                   element->getIdx()->getType(), false);
  }
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
    return evaluateChoice(
        choice->getCond(), [&] { return evaluate(choice->getTrueExpr()); },
        [&] { return evaluate(choice->getFalseExpr()); });
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression)) {
    const Term address = addLocal();
    initialize(address, temporary->getSubExpr()->getType(), temporary->getSubExpr());
    return address;
  }
  if (const auto *full = dyn_cast<ExprWithCleanups>(&expression)) {
    const size_t first = frame().destructible.size();
    const Term value = evaluate(full->getSubExpr());
    runDestructors(first);
    return value;
  }
  if (isa<CXXThisExpr>(expression))
    return frame().self;
  if (const auto *thrower = dyn_cast<CXXThrowExpr>(&expression)) {
    if (thrower->getSubExpr() != nullptr)
      memory.escape(evaluate(thrower->getSubExpr()));
    mayThrow();
    memory.state.isReachable = false;
    return terms.unknown(64);
  }
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&expression);
      allocation != nullptr && allocation->getNumPlacementArgs() == 0 &&
      isOfLibrary(*allocation->getOperatorNew())) {
    if (const auto count = allocation->getArraySize())
      evaluate(*count);
    const Term address = memory.add({Region::Kind::Allocation});
    if (allocation->hasInitializer())
      initialize(address, allocation->getInitializer()->getType(), allocation->getInitializer());
    return address;
  }
  if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&expression);
      deletion != nullptr && deletion->getDestroyedType().isDestructedType() == QualType::DK_none &&
      isOfLibrary(*deletion->getOperatorDelete()))
    return evaluate(deletion->getArgument());
  if (const auto *block = dyn_cast<StmtExpr>(&expression);
      block != nullptr && block->getType()->isVoidType()) {
    execute(block->getSubStmt());
    return terms.unknown(64);
  }
  return evaluateLiteral(expression);
}

std::optional<Term> Evaluator::evaluateLiteral(const Expr &expression) {
  if (isa<StringLiteral, PredefinedExpr>(expression))
    return terms.unknown(64);
  const auto width = widthOf(expression.getType());
  if (!width || expression.isGLValue())
    return std::nullopt;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(
          expression))
    return terms.constant(*width, 0);
  if (const auto *list = dyn_cast<InitListExpr>(&expression))
    return list->getNumInits() == 0 ? terms.constant(*width, 0) : evaluate(list->getInit(0));
  Expr::EvalResult result;
  if (!expression.EvaluateAsRValue(result, ast) || result.HasSideEffects)
    return std::nullopt;
  if (result.Val.isInt())
    return terms.constant(*width, result.Val.getInt().extOrTrunc(64).getZExtValue());
  if (result.Val.isFloat())
    return terms.constant(*width, result.Val.getFloat().bitcastToAPInt().getZExtValue());
  return std::nullopt;
}

std::optional<Term> Evaluator::evaluateCast(const CastExpr &cast) {
  const Expr *source = cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue: {
    const Term address = evaluate(source);
    return source->refersToBitField() ? unknownOf(cast.getType())
                                      : load(address, source->getType());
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
    return evaluate(source);
  case CK_ToVoid:
    evaluate(source);
    return terms.unknown(64);
  case CK_NullToPointer:
    evaluate(source);
    return terms.constant(64, 0);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    Term address = evaluate(source);
    QualType type = source->isGLValue() ? source->getType() : source->getType()->getPointeeType();
    for (const CXXBaseSpecifier *base : cast.path()) {
      const auto inner =
          base->isVirtual() ? std::nullopt : addressOfBase(address, type, base->getType());
      // A null pointer would stay null.
      if (!inner || (*inner != address && !memory.regionOf(address))) {
        memory.escape(address);
        return terms.unknown(64);
      }
      address = *inner;
      type = base->getType();
    }
    return address;
  }
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
  case CK_PointerToBoolean:
    return convert(evaluate(source), source->getType(), cast.getType());
  case CK_PointerToIntegral:
  case CK_IntegralToPointer:
    memory.escape(evaluate(source));
    return unknownOf(cast.getType());
  default:
    return std::nullopt;
  }
}

Term Evaluator::convert(Term value, QualType from, QualType to) {
  const auto width = widthOf(to);
  if (!width || !widthOf(from))
    return unknownOf(to);
  if (to->isBooleanType()) {
    const Term zero = terms.constantLike(value, 0);
    return from->isRealFloatingType() ? operateOnFloats(terms, BO_NE, value, zero)
                                      : compare(terms, BO_NE, value, zero, false);
  }
  if (from->isRealFloatingType() && to->isRealFloatingType())
    return *width == terms.widthOf(value) ? value : terms.math(Math::Resize, *width, value);
  if (to->isRealFloatingType())
    return terms.math(isSigned(from) ? Math::FromSigned : Math::FromUnsigned, *width, value);
  if (!from->isRealFloatingType())
    return terms.resize(value, *width, isSigned(from));
  if (terms.isChoiceOfConstants(value))
    return terms.math(isSigned(to) ? Math::ToSigned : Math::ToUnsigned, *width, value);
  return roundedQuotient(value, *width).value_or(terms.unknown(*width));
}

/// Reads `ceil(a / b)` on converted integers. While both fit the significand, a quotient that is no
/// integer is too far from one to be rounded to it. Beyond that, the result is unknown.
std::optional<Term> Evaluator::roundedQuotient(Term real, unsigned width) {
  const Node &rounding = terms[narrowest(terms, real)];
  if (!isCallOf(rounding, Math::Ceil) || width < 32)
    return std::nullopt;
  const Node &quotient = terms[narrowest(terms, rounding.operands[0])];
  if (!isCallOf(quotient, Math::Div))
    return std::nullopt;
  const auto dividend = integerBehind(terms, quotient.operands[0]);
  const auto divisor = integerBehind(terms, quotient.operands[1]);
  if (!dividend || !divisor)
    return std::nullopt;
  const Term one = terms.constant(64, 1);
  const Term sum = terms.binary(Opcode::Add, *dividend, terms.binary(Opcode::Sub, *divisor, one));
  const Term limit = terms.constant(64, quotient.width == 32 ? 1 << 24 : INT32_MAX);
  const Term isExact =
      terms.all({terms.atMost(*dividend, limit, false),
                 terms.less(terms.binary(Opcode::Sub, *divisor, one), limit, false)});
  const Term exact = terms.resize(terms.binary(Opcode::UDiv, sum, *divisor), width);
  // A negative dividend gives nothing positive.
  const Node &conversion = terms[*dividend];
  if (quotient.width == 64 && conversion.opcode == Opcode::SExt &&
      terms.constantOf(*divisor).value_or(0) != 0) {
    const Term isNegative = terms.less(*dividend, terms.constant(64, 0), true);
    return terms.select(
        isNegative, terms.resize(terms.binary(Opcode::SDiv, *dividend, *divisor), width), exact);
  }
  return terms.select(isExact, exact, terms.unknown(width));
}

std::optional<Term> Evaluator::evaluateUnary(const UnaryOperator &unary) {
  const Expr *source = unary.getSubExpr();
  const QualType type = source->getType();
  if (unary.getOpcode() == UO_AddrOf && unary.getType()->isMemberPointerType())
    return std::nullopt;
  if (llvm::is_contained({UO_AddrOf, UO_Deref, UO_Plus, UO_Extension}, unary.getOpcode()))
    return evaluate(source);
  const auto width = widthOf(type);
  if (!width || source->refersToBitField())
    return std::nullopt;
  if (unary.isIncrementDecrementOp()) {
    const Term address = evaluate(source);
    const Term before = load(address, type);
    const BinaryOperatorKind kind = unary.isIncrementOp() ? BO_Add : BO_Sub;
    const QualType wide = ast.isPromotableIntegerType(type) ? ast.IntTy : type;
    const Term one = terms.constant(32, 1);
    store(address, type->isPointerType() ? operate(kind, before, type, one, ast.IntTy)
                                         : convert(operate(kind, convert(before, type, wide), wide,
                                                           convert(one, ast.IntTy, wide), wide),
                                                   wide, type));
    return unary.isPrefix() ? address : before;
  }
  switch (unary.getOpcode()) {
  case UO_Minus:
    return type->isRealFloatingType()
               ? terms.math(Math::Negate, *width, evaluate(source))
               : operate(BO_Sub, terms.constant(*width, 0), type, evaluate(source), type);
  case UO_Not:
    return terms.binary(Opcode::Xor, evaluate(source), terms.constant(*width, ~uint64_t{0}));
  case UO_LNot:
    return terms.negation(test(source));
  default:
    return std::nullopt;
  }
}

std::optional<Term> Evaluator::evaluateBinary(const BinaryOperator &binary) {
  const Expr *left = binary.getLHS();
  const Expr *right = binary.getRHS();
  const BinaryOperatorKind kind = binary.getOpcode();
  if (kind == BO_Comma) {
    evaluate(left);
    return evaluate(right);
  }
  if (binary.isPtrMemOp() || !widthOf(left->getType()) || !widthOf(right->getType()) ||
      left->refersToBitField())
    return std::nullopt;
  if (binary.isLogicalOp()) {
    const auto rest = [&] { return test(right); };
    const auto decided = [&] { return terms.truth(kind == BO_LOr); };
    return kind == BO_LAnd ? evaluateChoice(left, rest, decided)
                           : evaluateChoice(left, decided, rest);
  }
  if (!binary.isAssignmentOp()) {
    const Term a = evaluate(left);
    return operate(kind, a, left->getType(), evaluate(right), right->getType());
  }
  Term value = evaluate(right);
  const Term address = evaluate(left);
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&binary)) {
    const QualType type = left->getType();
    const QualType wide = compound->getComputationLHSType();
    value = operate(BinaryOperator::getOpForCompoundAssignment(kind),
                    convert(load(address, type), type, wide), wide, value, right->getType());
    value = convert(value, compound->getComputationResultType(), type);
  }
  store(address, value);
  return address;
}

Term Evaluator::operate(BinaryOperatorKind kind, Term a, QualType aType, Term b, QualType bType) {
  const bool isComparison = BinaryOperator::isComparisonOp(kind);
  if (aType->isPointerType() && (isComparison || bType->isPointerType()))
    return operateOnPointers(kind, a, b, aType);
  if (aType->isPointerType())
    return advance(a, aType, b, bType, kind == BO_Sub);
  if (bType->isPointerType())
    return advance(b, bType, a, aType, false);
  if (BinaryOperator::isShiftOp(kind))
    b = terms.resize(b, terms.widthOf(a));
  if (!widthOf(aType) || terms.widthOf(a) != terms.widthOf(b))
    return terms.unknown(isComparison ? 1 : terms.widthOf(a));
  if (aType->isRealFloatingType())
    return operateOnFloats(terms, kind, a, b);
  const auto opcode = opcodeOf(kind, isSigned(aType));
  if (!opcode)
    return compare(terms, kind, a, b, isSigned(aType));
  const bool cannotWrap = isSigned(aType) && (BinaryOperator::isAdditiveOp(kind) || kind == BO_Mul);
  return terms.make(*opcode, terms.widthOf(a), {a, b}, cannotWrap ? NoSignedWrap : 0);
}

Term Evaluator::operateOnPointers(BinaryOperatorKind kind, Term a, Term b, QualType type) {
  if (BinaryOperator::isEqualityOp(kind))
    return compare(terms, kind, a, b, false);
  const auto [base, offset] = terms.splitPointer(a);
  const auto [otherBase, otherOffset] = terms.splitPointer(b);
  if (base != otherBase)
    return terms.unknown(kind == BO_Sub ? 64 : 1);
  if (kind != BO_Sub)
    return compare(terms, kind, offset, otherOffset, true);
  return terms.binary(Opcode::SDiv, terms.binary(Opcode::Sub, offset, otherOffset),
                      terms.constant(64, bytesOf(type->getPointeeType())));
}

Term Evaluator::advance(Term pointer, QualType type, Term index, QualType indexType,
                        bool isBackwards) {
  const uint64_t stride = type->isVoidPointerType() ? 1 : bytesOf(type->getPointeeType());
  const Term bytes = stride == 0 ? terms.unknown(64)
                                 : terms.make(Opcode::Mul, 64,
                                              {terms.resize(index, 64, isSigned(indexType)),
                                               terms.constant(64, isBackwards ? -stride : stride)},
                                              NoSignedWrap);
  return terms.binary(Opcode::Offset, pointer, bytes);
}

std::optional<Term> Evaluator::evaluateMember(const MemberExpr &member) {
  const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
  if (field != nullptr && field->isBitField())
    return std::nullopt;
  const Term object = evaluate(member.getBase());
  if (field == nullptr)
    return member.isGLValue() ? addressOf(*member.getMemberDecl()) : unknownOf(member.getType());
  const Term address = addressOfField(object, *field);
  if (field->getType()->isReferenceType())
    return memory.load(address, 64);
  return member.isGLValue() ? address : load(address, member.getType());
}

Term Evaluator::evaluateChoice(const Expr *condition, llvm::function_ref<Term()> ifTrue,
                               llvm::function_ref<Term()> ifFalse) {
  const Term holds = test(condition);
  std::array<std::optional<Term>, 2> arms;
  const auto take = [&](llvm::function_ref<Term()> arm, std::optional<Term> &result) {
    if (const Term value = arm(); memory.state.isReachable)
      result = value;
  };
  branch(holds, [&] { take(ifTrue, arms[0]); }, [&] { take(ifFalse, arms[1]); });
  if (arms[0] && arms[1] && terms.widthOf(*arms[0]) == terms.widthOf(*arms[1]))
    return terms.select(holds, *arms[0], *arms[1]);
  return arms[0] ? *arms[0] : arms[1].value_or(terms.unknown(64));
}

Term Evaluator::test(const Expr *condition) {
  const Term value = evaluate(condition);
  return terms.widthOf(value) == 1 ? value : convert(value, condition->getType(), ast.BoolTy);
}

} // namespace gpuproof::frontend::host
