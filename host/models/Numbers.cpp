// The functions that compute a number.
#include "host/models/LibraryCall.h"
#include "ir/Evaluate.h"

#include <cmath>
#include <numeric>

namespace gpuproof::host {
namespace {

using Math = ir::MathFunction;

constexpr int64_t MaxComparedBytes = 64;

bool isOnNumbers(const LibraryCall &call) {
  return llvm::all_of(call.invocation.arguments, [](const Argument &each) {
    return each.type.width != 0 && each.type.kind != ScalarType::Kind::Pointer;
  });
}

bool givesInteger(const LibraryCall &call) {
  return call.invocation.result.width != 0 &&
         call.invocation.result.kind <= ScalarType::Kind::Signed;
}

/// Any value can be typed on the command line. A text that the program holds itself is not
/// followed.
std::optional<Term> parseInteger(LibraryCall &call) {
  if (!givesInteger(call))
    return std::nullopt;
  if (call.count() > 1 && call[1].type.kind == ScalarType::Kind::Pointer)
    call.memory.forget(call.value(1), 8, call.site());
  Terms &terms = call.terms;
  const unsigned width = call.invocation.result.width;
  if (call.count() == 0 || call[0].type.kind != ScalarType::Kind::Pointer)
    return terms.unknown(width, Unknown::Origin::Stated);
  if (terms[call.value(0)].holdsAddress)
    return call.lostResult();
  // Its first bytes are the same unknown only as long as nothing may have changed the text.
  const Term text = call.memory.load(call.value(0), 64);
  const auto [number, isNew] = call.machine.parsedNumbers.try_emplace({text, call.callee});
  if (isNew || call.count() > 1)
    number->second = terms.unknown(width, Unknown::Origin::Stated);
  return number->second;
}

/// Only the sign of the result is specified.
std::optional<Term> compareTexts(LibraryCall &call) {
  Terms &terms = call.terms;
  for (int64_t at = 0; givesInteger(call); ++at) {
    const auto a = call.memory.loadBytes(terms.offset(call.value(0), at), 1);
    const auto b = call.memory.loadBytes(terms.offset(call.value(1), at), 1);
    if (!a || !b || at == MaxComparedBytes)
      break;
    if (a != b || a->front() == 0)
      return terms.constant(call.invocation.result.width, a->front() - b->front());
  }
  return std::nullopt;
}

/// From 0 to `RAND_MAX`, which is 2^31 - 1 in the GNU C library.
std::optional<Term> drawRandom(LibraryCall &call) {
  if (!givesInteger(call))
    return std::nullopt;
  Terms &terms = call.terms;
  const Term drawn = terms.unknown(32, Unknown::Origin::Stated);
  terms.about(drawn).name = "rand";
  terms.about(drawn).invariant = terms.atMost(terms.constant(32, 0), drawn, true);
  return terms.resize(drawn, call.invocation.result.width, true);
}

/// `std::min` and `std::max` have bodies, which are followed.
template <bool IsMinimum> std::optional<Term> chooseExtreme(LibraryCall &call) {
  if (!givesInteger(call) || !call.isInteger(0) || !call.isInteger(1))
    return isOnNumbers(call) ? doNothing(call) : std::nullopt;
  const ScalarType type = call.invocation.result;
  const Term a = call.integer(0, type.width);
  const Term b = call.integer(1, type.width);
  const Term isLess = call.terms.less(a, b, type.kind == ScalarType::Kind::Signed);
  return call.terms.select(isLess, IsMinimum ? a : b, IsMinimum ? b : a);
}

std::optional<Term> takeMagnitude(LibraryCall &call) {
  if (!givesInteger(call) || !call.isInteger(0))
    return isOnNumbers(call) ? doNothing(call) : std::nullopt;
  Terms &terms = call.terms;
  const Term value = call.integer(0, call.invocation.result.width);
  const Term zero = terms.constantLike(value, 0);
  return terms.select(terms.less(value, zero, true), terms.exact(Opcode::Sub, zero, value), value);
}

/// The greatest power of two up to `most` that divides the number, as the width of a vector is
/// chosen.
Term widestDividing(Terms &terms, Term number, int64_t most) {
  Term widest = terms.constantLike(number, 1);
  for (int64_t each = 2; each <= most; each *= 2) {
    const Term width = terms.constantLike(number, each);
    const Term rest = terms.binary(Opcode::URem, terms.wrapping(number), width);
    widest = terms.select(terms.equal(rest, terms.constantLike(number, 0)), width, widest);
  }
  return widest;
}

std::optional<Term> findDivisor(LibraryCall &call) {
  if (!givesInteger(call))
    return std::nullopt;
  Terms &terms = call.terms;
  const unsigned width = call.invocation.result.width;
  const Term a = call.integer(0, width);
  const Term b = call.integer(1, width);
  const auto first = terms.signedOf(a);
  const auto second = terms.signedOf(b);
  if (first >= 0 && second >= 0)
    return terms.constant(width, std::gcd(first.value_or(0), second.value_or(0)));
  constexpr int64_t WidestVector = 32;
  if (const int64_t most = first.value_or(second.value_or(0));
      most > 0 && most <= WidestVector && llvm::isPowerOf2_64(most))
    return widestDividing(terms, first ? b : a, most);
  const Term divisor = terms.lostFrom(width, ir::Loss::Cause::Complexity, {a, b});
  const Term zero = terms.constant(width, 0);
  const auto divides = [&](Term number) {
    return terms.equal(terms.binary(Opcode::SRem, terms.wrapping(number), divisor), zero);
  };
  const auto isPositive = [&](Term number) {
    return terms.less(zero, terms.wrapping(number), true);
  };
  terms.about(divisor).invariant =
      terms.implies(terms.all({isPositive(a), isPositive(b)}),
                    terms.all({isPositive(divisor), divides(a), divides(b)}));
  return divisor;
}

std::optional<Term> findMultiple(LibraryCall &call) {
  Terms &terms = call.terms;
  const auto a = terms.constantOf(call.integer(0));
  const auto b = terms.constantOf(call.integer(1));
  if (!givesInteger(call) || !a || !b || std::max(*a, *b) > INT32_MAX)
    return doNothing(call);
  return terms.constant(call.invocation.result.width, std::lcm(*a, *b));
}

template <Math Function> std::optional<Term> countBits(LibraryCall &call) {
  Terms &terms = call.terms;
  const Term value = call.value(0);
  const unsigned width = call.invocation.result.width;
  if (!givesInteger(call) || !call.isInteger(0))
    return std::nullopt;
  return terms.isChoiceOfConstants(value)
             ? terms.resize(terms.math(Function, terms.widthOf(value), value), width)
             : terms.lostFrom(width, ir::Loss::Cause::Complexity, value);
}

template <Math Function> std::optional<Term> computeOnFloats(LibraryCall &call) {
  Terms &terms = call.terms;
  const ScalarType type = call.invocation.result;
  if (!isOnNumbers(call))
    return std::nullopt;
  if (type.kind != ScalarType::Kind::Float || type.width == 0)
    return doNothing(call);
  llvm::SmallVector<Term> operands;
  for (size_t index = 0; index < call.count(); ++index) {
    using enum ScalarType::Kind;
    const ScalarType from = call[index].type;
    const Math conversion = from.kind == Float    ? Math::Resize
                            : from.kind == Signed ? Math::FromSigned
                                                  : Math::FromUnsigned;
    const Term value = call.value(index);
    operands.push_back(from.kind == Float && from.width == type.width
                           ? value
                           : terms.math(conversion, type.width, value));
  }
  const Term result = terms.math(Function, type.width, operands);
  if (ir::isExact(Function) || Function == Math::Sqrt)
    return result;
  // Libraries round the others differently, but agree where the result is a whole number.
  const auto bits = terms.constantOf(result);
  const double value = bits ? ir::decodeFloat({*bits, type.width}) : 0.5;
  return value == std::floor(value)
             ? result
             : terms.lostFrom(type.width, ir::Loss::Cause::FloatingPoint, operands);
}

std::optional<Term> computeUnknown(LibraryCall &call) {
  return isOnNumbers(call) ? doNothing(call) : std::nullopt;
}

std::optional<Term> giveFirst(LibraryCall &call) { return call.raw(0); }

std::optional<Term> giveFalse(LibraryCall &call) {
  return call.terms.constant(std::max(call.invocation.result.width, 1U), 0);
}

// clang-format off
constexpr auto Numbers = std::to_array<ModelEntry>({
    {"atoi", parseInteger}, {"atol", parseInteger}, {"atoll", parseInteger},
    {"strtol", parseInteger}, {"strtoll", parseInteger}, {"strtoul", parseInteger},
    {"strtoull", parseInteger}, {"stoi", parseInteger}, {"stol", parseInteger},
    {"stoll", parseInteger}, {"stoul", parseInteger}, {"stoull", parseInteger},
    {"strcmp", compareTexts, 2},
    {"rand", drawRandom}, {"random", drawRandom}, {"lrand48", drawRandom},
    {"srand", doNothing}, {"srandom", doNothing}, {"srand48", doNothing}, {"drand48", doNothing},
    {"::min", chooseExtreme<true>, 2}, {"::max", chooseExtreme<false>, 2},
    {"abs", takeMagnitude, 1}, {"labs", takeMagnitude, 1}, {"llabs", takeMagnitude, 1},
    {"gcd", findDivisor, 2}, {"__gcd", findDivisor, 2}, {"lcm", findMultiple, 2},
    {"clz", countBits<Math::LeadingZeros>, 1}, {"clzl", countBits<Math::LeadingZeros>, 1},
    {"clzll", countBits<Math::LeadingZeros>, 1}, {"ctz", countBits<Math::TrailingZeros>, 1},
    {"ctzl", countBits<Math::TrailingZeros>, 1}, {"ctzll", countBits<Math::TrailingZeros>, 1},
    {"popcount", countBits<Math::PopCount>, 1}, {"popcountl", countBits<Math::PopCount>, 1},
    {"popcountll", countBits<Math::PopCount>, 1},
    {"ceil", computeOnFloats<Math::Ceil>, 1}, {"ceilf", computeOnFloats<Math::Ceil>, 1},
    {"floor", computeOnFloats<Math::Floor>, 1}, {"floorf", computeOnFloats<Math::Floor>, 1},
    {"round", computeOnFloats<Math::Round>, 1}, {"roundf", computeOnFloats<Math::Round>, 1},
    {"fabs", computeOnFloats<Math::Abs>, 1}, {"fabsf", computeOnFloats<Math::Abs>, 1},
    {"fmin", computeOnFloats<Math::Min>, 2}, {"fminf", computeOnFloats<Math::Min>, 2},
    {"fmax", computeOnFloats<Math::Max>, 2}, {"fmaxf", computeOnFloats<Math::Max>, 2},
    {"sqrt", computeOnFloats<Math::Sqrt>, 1}, {"sqrtf", computeOnFloats<Math::Sqrt>, 1},
    {"log2", computeOnFloats<Math::Log2>, 1}, {"log2f", computeOnFloats<Math::Log2>, 1},
    {"pow", computeOnFloats<Math::Pow>, 2}, {"powf", computeOnFloats<Math::Pow>, 2},
    {"exp", computeUnknown}, {"expf", computeUnknown}, {"exp2", computeUnknown},
    {"exp2f", computeUnknown}, {"log", computeUnknown}, {"logf", computeUnknown},
    {"log10", computeUnknown}, {"log10f", computeUnknown}, {"sin", computeUnknown},
    {"sinf", computeUnknown}, {"cos", computeUnknown}, {"cosf", computeUnknown},
    {"tan", computeUnknown}, {"tanf", computeUnknown}, {"tanh", computeUnknown},
    {"tanhf", computeUnknown}, {"atan", computeUnknown}, {"atanf", computeUnknown},
    {"atan2", computeUnknown}, {"atan2f", computeUnknown}, {"acos", computeUnknown},
    {"acosf", computeUnknown}, {"erf", computeUnknown}, {"erff", computeUnknown},
    {"fmod", computeUnknown}, {"fmodf", computeUnknown}, {"isnan", computeUnknown},
    {"isinf", computeUnknown}, {"isfinite", computeUnknown},
    {"expect", giveFirst, 1}, {"is_constant_evaluated", giveFalse},
    {"__is_constant_evaluated", giveFalse},
});
// clang-format on

} // namespace

llvm::ArrayRef<ModelEntry> numberModels() { return Numbers; }

} // namespace gpuproof::host
