// OpenCL's functions that combine or choose among lanes.
#include "frontend/builtins/Builtins.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

using enum ir::MathFunction;

ValueId topBit(Builder &b, ValueId x) { return b.less(x, b.constantLike(x, 0), /*isSigned=*/true); }

template <Opcode Combine> Lowered reduceTopBits(const Call &call) {
  Builder &b = call.builder;
  ValueId result = topBit(b, call[0]);
  for (const ValueId lane : llvm::drop_begin(call.arguments[0].scalars))
    result = b.binary(Combine, result, topBit(b, lane));
  return Scalars{b.resize(result, 32)};
}

Lowered select(const Call &call) {
  return mapLanes(call, [](const Lane &l) {
    return l.b.select(l.isVector ? topBit(l.b, l.x[2]) : l.b.isNonZero(l.x[2]), l.x[1], l.x[0]);
  });
}

Lowered bitselect(const Call &call) {
  return mapLanes(call, [](const Lane &l) {
    const ValueId kept = l.b.binary(Opcode::And, l.x[0], l.b.complement(l.x[2]));
    return l.b.binary(Opcode::Or, kept, l.b.binary(Opcode::And, l.x[1], l.x[2]));
  });
}

Lowered shuffle(const Call &call) {
  Scalars sources;
  for (const Argument &argument : llvm::drop_end(call.arguments))
    llvm::append_range(sources, argument.scalars);
  return mapLanes(call, [&](const Lane &l) {
    const ValueId index = l.b.binary(Opcode::And, l.x.back(), l.integer(sources.size() - 1));
    ValueId chosen = sources[0];
    for (size_t i = 1; i < sources.size(); ++i)
      chosen = l.b.select(l.b.equal(index, l.integer(i)), sources[i], chosen);
    return chosen;
  });
}

Lowered dot(const Call &call) {
  if (!call.arguments[0].isFloat)
    return std::nullopt;
  Builder &b = call.builder;
  const Scalars &x = call.arguments[0].scalars;
  const Scalars &y = call.arguments[1].scalars;
  const unsigned width = b.widthOf(x[0]);
  ValueId sum = b.math(Mul, width, {x[0], y[0]});
  for (size_t i = 1; i < x.size(); ++i)
    sum = b.math(MulAdd, width, {x[i], y[i], sum});
  return Scalars{sum};
}

Lowered length(const Call &call) { return Scalars{norm(call.builder, call.arguments[0].scalars)}; }

Lowered distance(const Call &call) {
  Scalars difference;
  for (const auto [x, y] : llvm::zip(call.arguments[0].scalars, call.arguments[1].scalars))
    difference.push_back(call.builder.math(Sub, call.resultWidths[0], {x, y}));
  return Scalars{norm(call.builder, difference)};
}

Lowered normalize(const Call &call) {
  const ValueId size = norm(call.builder, call.arguments[0].scalars);
  return mapLanes(call, [&](const Lane &l) {
    const ValueId isZero = l.b.math(Equal, 1, {size, l.real(0)});
    return l.b.select(isZero, l.x[0], l.math(Div, {l.x[0], size}));
  });
}

Lowered cross(const Call &call) {
  Builder &b = call.builder;
  const Scalars &x = call.arguments[0].scalars;
  const Scalars &y = call.arguments[1].scalars;
  const unsigned width = call.resultWidths[0];
  Scalars result(x.size(), b.real(width, 0));
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned j = (i + 1) % 3;
    const unsigned k = (i + 2) % 3;
    const ValueId back = b.math(Negate, width, {b.math(Mul, width, {x[k], y[j]})});
    result[i] = b.math(MulAdd, width, {x[j], y[k], back});
  }
  return result;
}

// The OpenCL C Specification: "Geometric Functions", "Relational Functions" and "Miscellaneous
// Vector Functions".
constexpr auto Functions = std::to_array<Builtin>({
    {"all", 1, 1, reduceTopBits<Opcode::And>},
    {"any", 1, 1, reduceTopBits<Opcode::Or>},
    {"bitselect", 3, 3, bitselect},
    {"cross", 2, 2, cross},
    {"distance", 2, 2, distance},
    {"dot", 2, 2, dot},
    {"fast_distance", 2, 2, distance},
    {"fast_length", 1, 1, length},
    {"fast_normalize", 1, 1, normalize},
    {"length", 1, 1, length},
    {"normalize", 1, 1, normalize},
    {"select", 3, 3, select},
    {"shuffle", 2, 2, shuffle},
    {"shuffle2", 3, 3, shuffle},
});
static_assert(isSorted(Functions));

} // namespace

Lowered lowerVectorFunction(const Call &call) {
  return withOwnRounding(call, [&] { return lowerByTable(Functions, call); });
}

} // namespace gpuproof::frontend
