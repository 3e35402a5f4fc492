// Functions on each lane of floats.
#include "frontend/builtins/Builtins.h"

#include <cmath>
#include <numbers>

namespace gpuproof::frontend {
namespace {

using enum ir::MathFunction;

template <ir::MathFunction Function> ValueId direct(const Lane &l) { return l.math(Function, l.x); }

template <ir::MathFunction Function> ValueId overPi(const Lane &l) {
  return l.math(Div, {l.math(Function, l.x), l.real(std::numbers::pi)});
}

template <ir::MathFunction Rounding> ValueId toInteger(const Lane &l) {
  return l.math(ToSigned, {l.b.math(Rounding, l.b.widthOf(l.x[0]), l.x)});
}

ValueId compare(const Lane &l, ir::MathFunction function, ValueId a, ValueId b) {
  return l.b.math(function, 1, {a, b});
}

ValueId clamp(const Lane &l, ValueId x, ValueId low, ValueId high) {
  return l.math(Min, {l.math(Max, {x, low}), high});
}

ValueId exp10(const Lane &l) { return l.math(Pow, {l.real(10), l.x[0]}); }
ValueId reciprocal(const Lane &l, ValueId x) { return l.math(Div, {l.real(1), x}); }
ValueId fromInteger(const Lane &l, ValueId x) { return l.math(FromSigned, {x}); }
ValueId integerPower(const Lane &l) { return l.math(Pow, {l.x[0], fromInteger(l, l.x[1])}); }

ValueId positivePower(const Lane &l) {
  return l.b.select(compare(l, Less, l.x[0], l.real(0)), l.real(NAN), l.math(Pow, l.x));
}

ValueId resized(Builder &b, ValueId x, unsigned width) {
  return b.widthOf(x) == width ? x : b.math(Resize, width, {x});
}

/// In doubles and in two steps, so that a power of two does not overflow where the result fits.
ValueId scale(const Lane &l) {
  const Lane wide{l.b, {}, 64, l.isSigned, l.isVector};
  const ValueId exponent =
      clamp(wide, fromInteger(wide, l.x[1]), wide.real(-2046), wide.real(2046));
  const ValueId half = wide.math(Trunc, {wide.math(Mul, {exponent, wide.real(0.5)})});
  ValueId x = resized(l.b, l.x[0], 64);
  for (const ValueId step : {half, wide.math(Sub, {exponent, half})})
    x = wide.math(Mul, {x, wide.math(Exp2, {step})});
  return resized(l.b, x, l.width);
}

/// Whole half turns are taken off before the product with pi, so that the zeros are exact.
template <bool IsCosine> ValueId ofHalfTurns(const Lane &l) {
  const ValueId whole = l.math(Rint, l.x);
  ValueId rest = l.math(Sub, {l.x[0], whole});
  if (IsCosine)
    rest = l.math(Sub, {l.real(0.5), l.math(Abs, {rest})});
  const ValueId size = l.math(Sin, {l.math(Mul, {rest, l.real(std::numbers::pi)})});
  const ValueId turns = l.math(Mul, {whole, l.real(0.5)});
  const ValueId isEven = compare(l, Equal, turns, l.math(Rint, {turns}));
  const ValueId value = l.b.select(isEven, size, l.math(Negate, {size}));
  const ValueId isZero = compare(l, Equal, rest, l.real(0));
  return l.b.select(isZero, IsCosine ? l.real(0) : l.math(CopySign, {rest, l.x[0]}), value);
}

ValueId tangentOfHalfTurns(const Lane &l) {
  const ValueId sine = ofHalfTurns<false>(l);
  return l.math(Div, {sine, ofHalfTurns<true>(l)});
}

ValueId smoothstep(const Lane &l) {
  const ValueId ratio = l.math(Div, {l.math(Sub, {l.x[2], l.x[0]}), l.math(Sub, {l.x[1], l.x[0]})});
  const ValueId t = clamp(l, ratio, l.real(0), l.real(1));
  return l.math(Mul, {l.math(Mul, {t, t}), l.math(MulAdd, {l.real(-2), t, l.real(3)})});
}

ValueId sign(const Lane &l) {
  const ValueId x = l.x[0];
  const ValueId zeroOrNan = l.b.select(compare(l, Unordered, x, x), l.real(0), x);
  return l.b.select(compare(l, Less, l.real(0), l.math(Abs, {x})), l.math(CopySign, {l.real(1), x}),
                    zeroOrNan);
}

/// OpenCL's true is 1 in a scalar and -1 in a vector.
ValueId truth(const Lane &l, ValueId bit) { return l.b.resize(bit, l.width, l.isVector); }

template <ir::MathFunction Function, unsigned First = 0> ValueId holds(const Lane &l) {
  return truth(l, compare(l, Function, l.x[First], l.x[(First + 1) % l.x.size()]));
}

template <ir::MathFunction Function> ValueId fails(const Lane &l) {
  return truth(l, l.b.complement(compare(l, Function, l.x[0], l.x[1])));
}

template <ir::MathFunction Function> ValueId againstInfinity(const Lane &l) {
  const unsigned width = l.b.widthOf(l.x[0]);
  return truth(l, compare(l, Function, l.b.math(Abs, width, l.x), l.b.real(width, INFINITY)));
}

// The OpenCL C Specification: "Math Functions", "Common Functions", "Relational Functions" and
// "Edge Case Behavior". CUDA Math API: "Single Precision Mathematical Functions" and "Single
// Precision Intrinsics". LLVM Language Reference: "Standard C/C++ Library Intrinsics" and
// "Specialized Arithmetic Intrinsics".
// clang-format off
constexpr auto Functions = std::to_array<LaneFunction>({
    {"acos", 1, direct<Acos>},
    {"acospi", 1, overPi<Acos>},
    {"asin", 1, direct<Asin>},
    {"asinpi", 1, overPi<Asin>},
    {"atan", 1, direct<Atan>},
    {"atan2", 2, direct<Atan2>},
    {"atan2pi", 2, overPi<Atan2>},
    {"atanpi", 1, overPi<Atan>},
    {"cbrt", 1, direct<Cbrt>},
    {"ceil", 1, direct<Ceil>},
    {"clamp", 3, [](const Lane &l) { return clamp(l, l.x[0], l.x[1], l.x[2]); }},
    {"copysign", 2, direct<CopySign>},
    {"cos", 1, direct<Cos>},
    {"cosh", 1, direct<Cosh>},
    {"cospi", 1, ofHalfTurns<true>},
    {"degrees", 1, [](const Lane &l) { return l.math(Div, {l.x[0], l.real(std::numbers::pi / 180)}); }},
    {"divide", 2, direct<Div>},
    {"erf", 1, direct<Erf>},
    {"exp", 1, direct<Exp>},
    {"exp10", 1, exp10},
    {"exp2", 1, direct<Exp2>},
    {"fabs", 1, direct<Abs>},
    {"fdivide", 2, direct<Div>},
    {"floor", 1, direct<Floor>},
    {"fma", 3, direct<MulAdd>},
    {"fmax", 2, direct<Max>},
    {"fmin", 2, direct<Min>},
    {"fmod", 2, direct<Rem>},
    {"fmuladd", 3, direct<MulAdd>},
    {"hypot", 2, [](const Lane &l) { return norm(l.b, l.x); }},
    {"isequal", 2, holds<Equal>},
    {"isfinite", 1, againstInfinity<Less>},
    {"isgreater", 2, holds<Less, 1>},
    {"isgreaterequal", 2, holds<LessEqual, 1>},
    {"isinf", 1, againstInfinity<Equal>},
    {"isless", 2, holds<Less>},
    {"islessequal", 2, holds<LessEqual>},
    {"islessgreater", 2, [](const Lane &l) { return l.b.binary(Opcode::Or, holds<Less>(l), holds<Less, 1>(l)); }},
    {"isnan", 1, holds<Unordered>},
    {"isnotequal", 2, fails<Equal>},
    {"isordered", 2, fails<Unordered>},
    {"isunordered", 2, holds<Unordered>},
    {"ldexp", 2, scale},
    {"llrint", 1, toInteger<Rint>},
    {"llround", 1, toInteger<Round>},
    {"log", 1, direct<Log>},
    {"log10", 1, direct<Log10>},
    {"log2", 1, direct<Log2>},
    {"lrint", 1, toInteger<Rint>},
    {"lround", 1, toInteger<Round>},
    {"mad", 3, direct<MulAdd>},
    {"max", 2, direct<Max>},
    {"maximumnum", 2, direct<Max>},
    {"maxnum", 2, direct<Max>},
    {"min", 2, direct<Min>},
    {"minimumnum", 2, direct<Min>},
    {"minnum", 2, direct<Min>},
    {"mix", 3, [](const Lane &l) { return l.math(MulAdd, {l.math(Sub, {l.x[1], l.x[0]}), l.x[2], l.x[0]}); }},
    {"nearbyint", 1, direct<Rint>},
    {"pow", 2, direct<Pow>},
    {"powi", 2, integerPower},
    {"pown", 2, integerPower},
    {"powr", 2, positivePower},
    {"radians", 1, [](const Lane &l) { return l.math(Div, {l.x[0], l.real(180 / std::numbers::pi)}); }},
    {"recip", 1, [](const Lane &l) { return reciprocal(l, l.x[0]); }},
    {"rint", 1, direct<Rint>},
    {"round", 1, direct<Round>},
    {"roundeven", 1, direct<Rint>},
    {"rsqrt", 1, [](const Lane &l) { return reciprocal(l, l.math(Sqrt, l.x)); }},
    {"scalbn", 2, scale},
    {"sign", 1, sign},
    {"signbit", 1, [](const Lane &l) { return truth(l, l.b.extract(l.x[0], l.b.widthOf(l.x[0]) - 1, 1)); }},
    {"sin", 1, direct<Sin>},
    {"sinh", 1, direct<Sinh>},
    {"sinpi", 1, ofHalfTurns<false>},
    {"smoothstep", 3, smoothstep},
    {"sqrt", 1, direct<Sqrt>},
    {"step", 2, [](const Lane &l) { return l.b.select(compare(l, Less, l.x[1], l.x[0]), l.real(0), l.real(1)); }},
    {"tan", 1, direct<Tan>},
    {"tanh", 1, direct<Tanh>},
    {"tanpi", 1, tangentOfHalfTurns},
    {"trunc", 1, direct<Trunc>},
});
// clang-format on
static_assert(isSorted(Functions));

} // namespace

/// In doubles, where the square of a narrower float neither overflows nor underflows.
ValueId norm(Builder &b, const Scalars &x) {
  ValueId sum = b.real(64, 0);
  for (const ValueId lane : x) {
    const ValueId wide = resized(b, lane, 64);
    sum = b.math(MulAdd, 64, {wide, wide, sum});
  }
  return resized(b, b.math(Sqrt, 64, {sum}), b.widthOf(x[0]));
}

Lowered lowerFloatFunction(const Call &call) {
  if (call.arguments.empty() || !call.arguments[0].isFloat)
    return std::nullopt;
  llvm::StringRef name = call.name;
  for (const llvm::StringRef prefix : {"llvm.", "native_", "half_", "__nv_fast_", "__nv_", "__"})
    name.consume_front(prefix);
  const LaneFunction *row = findRow(Functions, name);
  if (row == nullptr && name.consume_back("f")) // C's name for the `float` version.
    row = findRow(Functions, name);
  // This is how the source's `a * b + c` arrives, and no function is equated with it.
  if (call.name == "llvm.fmuladd")
    return lowerLanes(row, call);
  return withOwnRounding(call, [&] { return lowerLanes(row, call); });
}

} // namespace gpuproof::frontend
