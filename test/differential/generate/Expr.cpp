#include "test/differential/generate/Expr.h"

#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace gpuproof::differential {

int bytesOf(Scalar scalar) {
  return scalar <= Scalar::ULong ? 1 << (static_cast<int>(scalar) / 2) : 4;
}

bool isSigned(Scalar scalar) { return static_cast<int>(scalar) % 2 == 0; }

Scalar commonType(Scalar a, Scalar b) { return std::max({a, b, Scalar::Int}); }

int64_t convert(int64_t value, Scalar scalar) {
  const unsigned width = 8 * bytesOf(scalar);
  return isSigned(scalar) ? llvm::SignExtend64(value, width)
                          : static_cast<int64_t>(value & llvm::maxUIntN(width));
}

Expr::Expr(int value) : op(Op::Literal), number(value) {}

Expr::Expr(Op op, Type type, std::vector<Expr> operands, int64_t number)
    : op(op), type(type), operands(std::move(operands)), number(number) {}

Expr Expr::operator[](const Expr &index) const {
  return {
      Op::Index, type.depth > 1 ? type.pointerInto(type.space) : type.element(), {*this, index}};
}

Expr Expr::lane(int index) const { return {Op::Lane, {type.scalar}, {*this}, index}; }

Expr Expr::as(Type target) const {
  if (type == target)
    return *this;
  if (op == Op::Literal && target.isInteger() && target.scalar >= Scalar::Int)
    return literal(target.scalar, number);
  return {Op::Cast, target, {*this}};
}

Expr Expr::as(Scalar target) const { return as(Type{target}); }

Expr literal(Scalar scalar, int64_t value) {
  return {Op::Literal, {commonType(scalar, scalar)}, {}, convert(value, scalar)};
}

Expr binary(Op op, const Expr &a, const Expr &b) {
  if (op >= Op::Less)
    return {op, {}, {a, b}};
  if (a.type.depth > 0)
    return {op, a.type, {a, b}};
  const Type type{commonType(a.type.scalar, op >= Op::Shl ? a.type.scalar : b.type.scalar)};
  // These are overloaded functions, which do not convert their arguments to one type.
  if (op == Op::Min || op == Op::Max)
    return {op, type, {a.as(type), b.as(type)}};
  return {op, type, {a, b}};
}

Expr choice(const Expr &condition, const Expr &ifTrue, const Expr &ifFalse) {
  return {Op::Choice,
          ifTrue.type.isInteger() ? Type{commonType(ifTrue.type.scalar, ifFalse.type.scalar)}
                                  : ifTrue.type,
          {condition, ifTrue, ifFalse}};
}

Expr addressOf(const Expr &place) {
  const Space space = place.op == Op::Index ? place.operands[0].type.space : Space::Private;
  return {Op::AddressOf, place.type.pointerInto(space), {place}};
}

Expr barrier(int fences) { return {Op::Barrier, {}, {}, fences}; }

Expr atomic(Op op, const Expr &place, std::vector<Expr> operands) {
  for (Expr &operand : operands)
    operand = operand.as(place.type);
  operands.insert(operands.begin(), addressOf(place));
  return {op, place.type, std::move(operands)};
}

Expr operator!(const Expr &a) { return {Op::Not, {}, {a}}; }

Expr operator-(const Expr &a) {
  return {Op::Negate, {commonType(a.type.scalar, Scalar::Int)}, {a}};
}

Expr operator~(const Expr &a) {
  return {Op::Complement, {commonType(a.type.scalar, Scalar::Int)}, {a}};
}

} // namespace gpuproof::differential
