#include "test/host/generate/Integer.h"

#include "llvm/Support/ErrorHandling.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace gpuproof::host_campaign {
namespace {

using Number = __int128;

Type promoted(const Type &type) { return type.width < Int.width ? Int : type; }

/// The usual arithmetic conversions.
Type commonType(const Type &first, const Type &second) {
  const Type a = promoted(first);
  const Type b = promoted(second);
  if (a.width != b.width)
    return a.width > b.width ? a : b;
  return a.isSigned ? b : a;
}

/// For a function that is monotonic in each operand.
Range corners(const Range &a, const Range &b, Number (*function)(Number, Number)) {
  const auto [low, high] = std::minmax({function(a.low, b.low), function(a.low, b.high),
                                        function(a.high, b.low), function(a.high, b.high)});
  return {low, high};
}

/// The exact results, which may lie outside the type.
Range resultOf(Operator operation, const Range &a, const Range &b, const Type &type) {
  switch (operation) {
  case Operator::Add:
    return {a.low + b.low, a.high + b.high};
  case Operator::Subtract:
    return {a.low - b.high, a.high - b.low};
  case Operator::Multiply:
    return corners(a, b, [](Number x, Number y) { return x * y; });
  case Operator::Divide:
    return corners(a, b, [](Number x, Number y) { return x / y; });
  case Operator::Remainder:
    return {a.low < 0 ? 1 - b.high : 0, std::clamp<Number>(a.high, 0, b.high - 1)};
  case Operator::And:
    return b.low >= 0 ? Range{0, b.high} : type.range();
  case Operator::Or:
  case Operator::Xor:
    if (a.low < 0 || b.low < 0)
      return type.range();
    return {0, (Number{1} << std::bit_width(static_cast<uint64_t>(a.high | b.high))) - 1};
  case Operator::Left:
    return corners(a, b, [](Number x, Number y) { return x * (Number{1} << y); });
  case Operator::Right:
    return corners(a, b, [](Number x, Number y) { return x >> y; });
  }
  llvm_unreachable("every operator is handled");
}

} // namespace

Range Type::range() const {
  const Number count = Number{1} << width;
  return isSigned ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

Integer literal(int value) { return {std::to_string(value), {value, value}}; }

Range convert(const Range &range, const Type &type) {
  return type.range().contains(range) ? range : type.range();
}

Integer cast(const Integer &value, const Type &type) {
  if (value.type == type)
    return value;
  return {std::string("(") + type.name + ")" + value.text, convert(value.range, type), type};
}

Range rightOperandOf(Operator operation) {
  switch (operation) {
  case Operator::Multiply:
    return {0, 100'000};
  case Operator::Divide:
  case Operator::Remainder:
    return {1, 256};
  case Operator::Left:
  case Operator::Right:
    return {0, 7};
  default:
    return {Long.range().low, Size.range().high};
  }
}

Integer apply(Operator operation, const Integer &a, const Integer &b) {
  constexpr std::array Spellings{" + ", " - ", " * ", " / ",  " % ",
                                 " & ", " | ", " ^ ", " << ", " >> "};
  assert(operation == Operator::Remainder ? b.range.low > 0
                                          : rightOperandOf(operation).contains(b.range));
  const bool shifts = operation == Operator::Left || operation == Operator::Right;
  const Type type = shifts ? promoted(a.type) : commonType(a.type, b.type);
  const Range result = resultOf(operation, convert(a.range, type), convert(b.range, type), type);
  if (type.isSigned &&
      (!type.range().contains(result) || (operation == Operator::Left && a.range.low < 0)))
    return apply(operation, cast(a, Size), b);
  return {"(" + a.text + Spellings[static_cast<size_t>(operation)] + b.text + ")",
          convert(result, type), type};
}

Integer select(const std::string &condition, const Integer &a, const Integer &b) {
  const Type type = a.type == b.type ? a.type : commonType(a.type, b.type);
  const Range both{std::min(a.range.low, b.range.low), std::max(a.range.high, b.range.high)};
  return {"(" + condition + " ? " + a.text + " : " + b.text + ")", convert(both, type), type};
}

Integer confine(const Integer &value, const Range &range) {
  if (range.contains(value.range))
    return value;
  const auto count = static_cast<int>(range.high - range.low + 1);
  Integer result = value.range.low < 0 ? cast(value, Unsigned) : value;
  if (result.range.high >= count)
    result = apply(Operator::Remainder, result, literal(count));
  return range.low == 0 ? result
                        : apply(Operator::Add, result, literal(static_cast<int>(range.low)));
}

} // namespace gpuproof::host_campaign
