// The expressions of a generated kernel, with the types that C gives them.
#pragma once

#include <cstdint>
#include <vector>

namespace gpuproof::differential {

/// The integers come first, in the order of their rank.
enum class Scalar : uint8_t {
  Char,
  UChar,
  Short,
  UShort,
  Int,
  UInt,
  Long,
  ULong,
  Float,
  Event,
  Accumulator, ///< A `wmma` fragment.
  Mbarrier,
  ThreadPipeline,
  BlockPipeline,
  PipelineState, ///< Of two stages.
};

enum class Space : uint8_t { Private, Shared, Global };

struct Type {
  Scalar scalar = Scalar::Int;
  int lanes = 1;
  /// How many subscripts it takes: 1 for a pointer or an array, 2 for an array of arrays.
  int depth = 0;
  /// Of what it points to.
  Space space = Space::Private;

  bool isInteger() const { return depth == 0 && lanes == 1 && scalar <= Scalar::ULong; }
  Type element() const { return {scalar, lanes}; }
  Type pointerInto(Space target) const { return {scalar, lanes, 1, target}; }
  bool operator==(const Type &) const = default;
};

int bytesOf(Scalar scalar);
bool isSigned(Scalar scalar);
/// The result of the usual arithmetic conversions.
Scalar commonType(Scalar a, Scalar b);
/// `value` converted to the type. An unsigned long keeps its bits.
int64_t convert(int64_t value, Scalar scalar);

/// Each has a row in the table of Printer.cpp. Comments give the meaning of `Expr::number`.
enum class Op : uint8_t {
  Literal,  ///< The value.
  Variable, ///< An index into `Program::variables`.
  ThreadId, ///< The axis, as for the next three.
  BlockSize,
  BlockId,
  GridSize,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  And,
  Or,
  Xor,
  Min,
  Max,
  Shl,
  Shr,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  Both,
  Either,
  Not,
  Negate,
  Complement,
  Choice,
  Cast,
  Index,
  AddressOf,
  Lane,    ///< The lane.
  Barrier, ///< A set of `Fence`, which CUDA ignores.
  MemoryFence,
  AtomicAdd,
  AtomicSub,
  AtomicMax,
  AtomicExchange,
  AtomicCompareExchange,
  AtomicAddInBlock,
  Copy,
  StridedCopy,
  Wait,
  Primitive, ///< The `Primitive`.
};

enum Fence : uint8_t { FenceShared = 1, FenceGlobal = 2, FenceBoth = 3 };

struct Expr {
  Expr(int value = 0);
  Expr(Op op, Type type, std::vector<Expr> operands, int64_t number = 0);

  Expr operator[](const Expr &index) const;
  Expr lane(int index) const;
  /// Itself, if it has the type already.
  Expr as(Type target) const;
  Expr as(Scalar target) const;

  Op op;
  Type type;
  std::vector<Expr> operands;
  int64_t number;
};

Expr literal(Scalar scalar, int64_t value);
/// For the operations from `Add` to `Either`.
Expr binary(Op op, const Expr &a, const Expr &b);
Expr choice(const Expr &condition, const Expr &ifTrue, const Expr &ifFalse);
Expr addressOf(const Expr &place);
Expr barrier(int fences);
/// Gives the old value. The operands are converted to the type of `place`.
Expr atomic(Op op, const Expr &place, std::vector<Expr> operands);

Expr operator!(const Expr &a);
Expr operator-(const Expr &a);
Expr operator~(const Expr &a);
inline Expr operator+(const Expr &a, const Expr &b) { return binary(Op::Add, a, b); }
inline Expr operator-(const Expr &a, const Expr &b) { return binary(Op::Sub, a, b); }
inline Expr operator*(const Expr &a, const Expr &b) { return binary(Op::Mul, a, b); }
inline Expr operator/(const Expr &a, const Expr &b) { return binary(Op::Div, a, b); }
inline Expr operator%(const Expr &a, const Expr &b) { return binary(Op::Rem, a, b); }
inline Expr operator&(const Expr &a, const Expr &b) { return binary(Op::And, a, b); }
inline Expr operator|(const Expr &a, const Expr &b) { return binary(Op::Or, a, b); }
inline Expr operator^(const Expr &a, const Expr &b) { return binary(Op::Xor, a, b); }
inline Expr operator<<(const Expr &a, const Expr &b) { return binary(Op::Shl, a, b); }
inline Expr operator>>(const Expr &a, const Expr &b) { return binary(Op::Shr, a, b); }
inline Expr operator<(const Expr &a, const Expr &b) { return binary(Op::Less, a, b); }
inline Expr operator<=(const Expr &a, const Expr &b) { return binary(Op::LessEqual, a, b); }
inline Expr operator>(const Expr &a, const Expr &b) { return binary(Op::Greater, a, b); }
inline Expr operator>=(const Expr &a, const Expr &b) { return binary(Op::GreaterEqual, a, b); }
inline Expr operator==(const Expr &a, const Expr &b) { return binary(Op::Equal, a, b); }
inline Expr operator!=(const Expr &a, const Expr &b) { return binary(Op::NotEqual, a, b); }
inline Expr operator&&(const Expr &a, const Expr &b) { return binary(Op::Both, a, b); }
inline Expr operator||(const Expr &a, const Expr &b) { return binary(Op::Either, a, b); }
inline Expr minimum(const Expr &a, const Expr &b) { return binary(Op::Min, a, b); }
inline Expr maximum(const Expr &a, const Expr &b) { return binary(Op::Max, a, b); }

} // namespace gpuproof::differential
