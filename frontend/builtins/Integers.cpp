// Functions on each lane of integers, exactly, and OpenCL's conversions.
#include "frontend/builtins/Integers.h"

#include "frontend/builtins/Builtins.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace gpuproof::frontend {
namespace {

using enum Opcode;
using ir::MathFunction;

uint64_t largest(unsigned width, bool isSigned) {
  return llvm::maskTrailingOnes<uint64_t>(isSigned ? width - 1 : width);
}

uint64_t smallest(unsigned width, bool isSigned) { return isSigned ? ~largest(width, true) : 0; }

ValueId isNegative(Builder &b, ValueId x) { return b.less(x, b.constantLike(x, 0), true); }

ValueId lesser(Builder &b, ValueId x, ValueId y, bool isSigned) {
  return b.select(b.less(y, x, isSigned), y, x);
}

ValueId greater(Builder &b, ValueId x, ValueId y, bool isSigned) {
  return b.select(b.less(x, y, isSigned), y, x);
}

/// A signed sum or difference can overflow only on the side of its first operand.
ValueId signedLimit(const Lane &l) {
  return l.b.select(isNegative(l.b, l.x[0]), l.integer(smallest(l.width, true)),
                    l.integer(largest(l.width, true)));
}

} // namespace

namespace integers {

ValueId minimum(const Lane &l) { return lesser(l.b, l.x[0], l.x[1], l.isSigned); }
ValueId maximum(const Lane &l) { return greater(l.b, l.x[0], l.x[1], l.isSigned); }

ValueId absolute(const Lane &l) {
  if (!l.isSigned)
    return l.x[0];
  const ValueId negated = l.b.binary(Sub, l.integer(0), l.x[0]);
  return l.b.select(isNegative(l.b, l.x[0]), negated, l.x[0]);
}

ValueId addOverflows(const Lane &l) {
  const ValueId shrinks = l.b.less(l.b.binary(Add, l.x[0], l.x[1]), l.x[0], l.isSigned);
  return l.isSigned ? l.b.binary(Xor, shrinks, isNegative(l.b, l.x[1])) : shrinks;
}

ValueId subOverflows(const Lane &l) {
  const ValueId grows = l.b.less(l.x[0], l.b.binary(Sub, l.x[0], l.x[1]), l.isSigned);
  return l.isSigned ? l.b.binary(Xor, grows, isNegative(l.b, l.x[1])) : grows;
}

ValueId mulOverflows(const Lane &l) {
  const ValueId expected =
      l.isSigned ? l.b.binary(AShr, l.b.binary(Mul, l.x[0], l.x[1]), l.integer(l.width - 1))
                 : l.integer(0);
  return l.b.complement(l.b.equal(mulHigh(l), expected));
}

ValueId addSaturated(const Lane &l) {
  const ValueId limit = l.isSigned ? signedLimit(l) : l.integer(largest(l.width, false));
  const ValueId sum = l.b.binary(Add, l.x[0], l.x[1]);
  return l.b.select(addOverflows(l), limit, sum);
}

ValueId subSaturated(const Lane &l) {
  const ValueId limit = l.isSigned ? signedLimit(l) : l.integer(0);
  const ValueId difference = l.b.binary(Sub, l.x[0], l.x[1]);
  return l.b.select(subOverflows(l), limit, difference);
}

ValueId mulHigh(const Lane &l) {
  return l.math(l.isSigned ? MathFunction::SignedMulHigh : MathFunction::UnsignedMulHigh,
                {l.x[0], l.x[1]});
}

ValueId funnelLeft(Builder &b, ValueId high, ValueId low, ValueId amount) {
  const ValueId width = b.constantLike(high, b.widthOf(high));
  const ValueId shift = b.binary(URem, amount, width);
  const ValueId upper = b.binary(Shl, high, shift);
  const ValueId both = b.binary(Or, upper, b.binary(LShr, low, b.binary(Sub, width, shift)));
  return b.select(b.isNonZero(shift), both, high);
}

} // namespace integers

namespace {

using namespace integers;

ValueId shiftRight(const Lane &l, ValueId x) {
  return l.b.binary(l.isSigned ? AShr : LShr, x, l.integer(1));
}

/// The mean, without overflow. `Carry` says whether one odd operand rounds it up, or only two.
template <Opcode Carry> ValueId mean(const Lane &l) {
  const ValueId half = shiftRight(l, l.x[0]);
  const ValueId halves = l.b.binary(Add, half, shiftRight(l, l.x[1]));
  return l.b.binary(Add, halves, l.b.binary(And, l.b.binary(Carry, l.x[0], l.x[1]), l.integer(1)));
}

ValueId arithmetic24(const Lane &l, Opcode opcode, ValueId a, ValueId b) {
  return l.isSigned ? l.b.noWrap(opcode, a, b) : l.b.binary(opcode, a, b);
}

/// The result is the implementation's choice unless the operands fit 24 bits.
ValueId mul24(const Lane &l) {
  l.b.listAssumption("the factors of 'mul24' and 'mad24' fit 24 bits");
  return arithmetic24(l, Mul, l.x[0], l.x[1]);
}

ValueId saturateInteger(const Lane &l, bool toSigned) {
  ValueId x = l.x[0];
  const unsigned from = l.b.widthOf(x);
  if (l.isSigned && (!toSigned || l.width < from))
    x = greater(l.b, x, l.b.constant(from, smallest(l.width, toSigned)), true);
  if (largest(l.width, toSigned) < largest(from, l.isSigned))
    x = lesser(l.b, x, l.b.constant(from, largest(l.width, toSigned)), l.isSigned);
  return l.b.resize(x, l.width, l.isSigned);
}

ValueId multiplyAddSaturated(const Lane &l) {
  Builder &b = l.b;
  if (l.width < 64) {
    const auto wide = [&](size_t index) { return b.resize(l.x[index], 64, l.isSigned); };
    const ValueId product = b.emit(Mul, 64, {wide(0), wide(1)});
    const ValueId sum = b.binary(Add, product, wide(2));
    return saturateInteger({b, {sum}, l.width, l.isSigned, l.isVector}, l.isSigned);
  }
  // The sum is taken in two words, and fits if its high word only extends its low one.
  const auto extensionOf = [&](ValueId x) {
    return l.isSigned ? b.binary(AShr, x, l.integer(l.width - 1)) : l.integer(0);
  };
  const ValueId low = b.binary(Add, b.binary(Mul, l.x[0], l.x[1]), l.x[2]);
  const ValueId carry = b.resize(b.less(low, l.x[2], /*isSigned=*/false), l.width);
  const ValueId product = mulHigh(l);
  const ValueId high = b.binary(Add, b.binary(Add, product, extensionOf(l.x[2])), carry);
  ValueId limit = l.integer(largest(l.width, l.isSigned));
  if (l.isSigned)
    limit = b.select(isNegative(b, high), l.integer(smallest(l.width, true)), limit);
  return b.select(b.equal(high, extensionOf(low)), low, limit);
}

ValueId absoluteDifference(const Lane &l) {
  const ValueId larger = maximum(l);
  return l.b.binary(Sub, larger, minimum(l));
}

// The OpenCL C Specification: "Integer Functions".
// clang-format off
constexpr auto Functions = std::to_array<LaneFunction>({
    {"abs", 1, absolute},
    {"abs_diff", 2, absoluteDifference},
    {"add_sat", 2, addSaturated},
    {"clamp", 3, [](const Lane &l) { return lesser(l.b, maximum(l), l.x[2], l.isSigned); }},
    {"clz", 1, unary<MathFunction::LeadingZeros>},
    {"ctz", 1, unary<MathFunction::TrailingZeros>},
    {"hadd", 2, mean<And>},
    {"mad24", 3, [](const Lane &l) { return arithmetic24(l, Add, mul24(l), l.x[2]); }},
    {"mad_hi", 3, [](const Lane &l) { return l.b.binary(Add, mulHigh(l), l.x[2]); }},
    {"mad_sat", 3, multiplyAddSaturated},
    {"max", 2, maximum},
    {"min", 2, minimum},
    {"mul24", 2, mul24},
    {"mul_hi", 2, mulHigh},
    {"popcount", 1, unary<MathFunction::PopCount>},
    {"rhadd", 2, mean<Or>},
    {"rotate", 2, [](const Lane &l) { return funnelLeft(l.b, l.x[0], l.x[0], l.x[1]); }},
    {"sub_sat", 2, subSaturated},
    {"upsample", 2, [](const Lane &l) { return l.b.concat(l.x[1], l.x[0]); }},
});
// clang-format on
static_assert(isSorted(Functions));

ValueId floatToInteger(const Lane &l, MathFunction rounding, bool toSigned, bool saturates) {
  ValueId x = l.x[0];
  if (rounding != MathFunction::Trunc)
    x = l.b.math(rounding, l.b.widthOf(x), {x});
  ValueId result = l.math(toSigned ? MathFunction::ToSigned : MathFunction::ToUnsigned, {x});
  if (!saturates)
    return result;
  // A double holds each of the bounds exactly.
  if (l.b.widthOf(x) != 64)
    x = l.b.math(MathFunction::Resize, 64, {x});
  const double beyond = std::ldexp(1.0, static_cast<int>(toSigned ? l.width - 1 : l.width));
  const auto yield = [&](MathFunction test, ValueId a, ValueId b, uint64_t bits) {
    result = l.b.select(l.b.math(test, 1, {a, b}), l.integer(bits), result);
  };
  yield(MathFunction::LessEqual, l.b.real(64, beyond), x, largest(l.width, toSigned));
  yield(MathFunction::Less, x, l.b.real(64, toSigned ? -beyond : 0), smallest(l.width, toSigned));
  yield(MathFunction::Unordered, x, x, 0);
  return result;
}

struct Rounding {
  std::string_view name;
  MathFunction function;
};

constexpr auto Roundings = std::to_array<Rounding>({{"_rte", MathFunction::Rint},
                                                    {"_rtn", MathFunction::Floor},
                                                    {"_rtp", MathFunction::Ceil},
                                                    {"_rtz", MathFunction::Trunc}});
static_assert(isSorted(Roundings));

} // namespace

Lowered lowerIntegerFunction(const Call &call) {
  if (call.arguments.empty() || call.arguments[0].isFloat)
    return std::nullopt;
  return lowerLanes(findRow(Functions, call.name), call);
}

// The OpenCL C Specification: "Explicit Conversions".
Lowered lowerConversion(const Call &call) {
  llvm::StringRef target = call.name;
  if (!target.consume_front("convert_") || call.arguments.size() != 1)
    return std::nullopt;
  const Rounding *rounding = findRow(Roundings, target.take_back(4));
  const bool fromFloat = call.arguments[0].isFloat;

  if (target.starts_with("float") || target.starts_with("double") || target.starts_with("half")) {
    if (rounding != nullptr && rounding->function != MathFunction::Rint)
      return std::nullopt;
    return mapLanes(call, [&](const Lane &l) {
      if (!fromFloat)
        return l.math(l.isSigned ? MathFunction::FromSigned : MathFunction::FromUnsigned, l.x);
      return l.width == l.b.widthOf(l.x[0]) ? l.x[0] : l.math(MathFunction::Resize, l.x);
    });
  }
  const bool toSigned = !target.starts_with("u");
  const bool saturates = target.contains("_sat");
  return mapLanes(call, [&](const Lane &l) {
    if (fromFloat)
      return floatToInteger(l, rounding != nullptr ? rounding->function : MathFunction::Trunc,
                            toSigned, saturates);
    return saturates ? saturateInteger(l, toSigned) : l.b.resize(l.x[0], l.width, l.isSigned);
  });
}

} // namespace gpuproof::frontend
