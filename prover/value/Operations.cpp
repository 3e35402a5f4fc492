#include "prover/value/Operations.h"

#include "ir/Portable.h"
#include "ir/text/Printer.h"
#include "smt/term/NonNegativity.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

using ir::Opcode;

// Larger polynomials, as hashes make them, become uninterpreted.
constexpr size_t MaxMonomials = 40;
constexpr size_t MaxDegree = 6;
constexpr unsigned MaxCoefficientBits = 100;

/// Rewrites `a - b * (a div b)` as `a mod b`, whose range is known.
Term recogniseRemainders(Term term) {
  if (!term.is(Kind::Sum))
    return term;
  for (Term monomial : term->operands)
    for (Term factor : factorsOf(monomial)) {
      if (!factor.is(Kind::Div))
        continue;
      Term multiple = factor * factor[1];
      Term count = divideByForm(term, multiple).quotient;
      Term shorter = term - count * (multiple - factor[0] + mod(factor[0], factor[1]));
      if (Polynomial(shorter).monomials.size() < term->operands.size())
        return shorter;
    }
  return term;
}

/// Rewrites `x div d + (x mod d != 0)` and `(x - 1) div d + 1` as `(x + d - 1) div d`, whose range
/// is known. The three are equal wherever `d` is positive.
Term recogniseCeilings(Term term) {
  if (!term.is(Kind::Sum))
    return term;
  const Polynomial form(term);
  if (const Term whole = term - 1; whole.is(Kind::Div) && !whole[1].is(Kind::Constant) &&
                                   whole[1]->range.low >= 1 && Polynomial(whole[0]).constant == -1)
    return div(whole[0] + whole[1], whole[1]);
  for (auto [choice, coefficient] : form.monomials) {
    if (!choice.is(Kind::Ite) || !choice[0].isLiteral() || !choice[0][0].is(Kind::Mod))
      continue;
    const Term x = choice[0][0][0];
    const Term d = choice[0][0][1];
    if (d->range.low >= 1 && form.coefficientOf(div(x, d)) == coefficient &&
        choice == indicator(negate(equal(choice[0][0], 0))))
      return term + (div(x + d - 1, d) - div(x, d) - choice) * coefficient;
  }
  return term;
}

/// Rewrites `d * (address div d)`, as a mask rounds an address down, as `address - address mod d`.
Term recogniseRoundedAddresses(Term term) {
  for (const auto [quotient, coefficient] : Polynomial(term).monomials)
    if (quotient.is(Kind::Div) && quotient[0].has(tag::Address) &&
        quotient[1].constant() == coefficient)
      term = term - quotient * coefficient + quotient[0] - mod(quotient[0], quotient[1]);
  return term;
}

/// That `x` is 0 or a power of two.
Term hasAtMostOneBit(Term x) {
  Terms cases{equal(x, 0)};
  for (Integer power = 1; power <= x->range.high; power *= 2)
    cases.push_back(equal(x, power));
  return x.pool().any(cases);
}

Approximation approximationOf(const ir::Instruction &uninterpreted) {
  if (uninterpreted.opcode == Opcode::Sample)
    return Approximation::Sample;
  if (uninterpreted.opcode == Opcode::Opaque)
    return Approximation::UncomputedResult;
  return uninterpreted.has<ir::MathFunction>() &&
                 !isOnIntegers(uninterpreted.as<ir::MathFunction>())
             ? Approximation::FloatOperation
             : Approximation::IntegerOperation;
}

} // namespace

Term reduceCoefficients(Term term, unsigned width) {
  Polynomial whole(term);
  auto reduced = [&](Integer number) {
    return floorModulo(number + twoTo(width - 1), twoTo(width)) - twoTo(width - 1);
  };
  Polynomial result(reduced(whole.constant));
  for (auto [monomial, coefficient] : whole.monomials)
    result.add(monomial, reduced(coefficient));
  return result.build(term.pool());
}

KnownBounds &Operations::context() {
  std::unique_ptr<KnownBounds> &slot = contexts[known];
  if (!slot)
    slot = std::make_unique<KnownBounds>(known);
  return *slot;
}

Value Operations::narrowed(Term term, Interval range) {
  Interval tight = intersect(range, context().rangeOf(term));
  // Only where the point is never reached can the two disagree.
  return {term, tight.isEmpty() ? term->range : tight};
}

Value Operations::read(const Value &value, unsigned width, bool isSigned) {
  if (value.term.isFormula())
    return Value::of(indicator(value.term) * (isSigned ? -1 : 1));
  Interval type = Interval::ofBits(width, isSigned);
  if (!value.object && type.contains(value.range))
    return value;
  Value number = value.object ? narrowed(addressOf(value)) : narrowed(value.term, value.range);
  Integer modulus = twoTo(width);
  if (auto wraps = (number.range - Interval::point(type.low)).commonQuotient(modulus))
    return {number.term - *wraps * modulus, number.range - Interval::point(*wraps * modulus)};
  if (ignoresWrapping && width >= 32)
    return {number.term, intersect(number.range, type)};
  // Bounds on whole products say more than the ranges of their factors.
  if (hasProduct(number.term) && !number.term.has(tag::Data | tag::Placeholder) &&
      number.range.low >= type.low &&
      NonNegativityProver(context()).isNonNegative(-number.term + type.high))
    return {number.term, intersect(number.range, type)};
  return narrowed(context().mod(number.term - type.low, pool.constant(modulus)) + type.low, type);
}

Value Operations::fromNumber(const Value &number, unsigned width) {
  return width == 1 ? Value{equal(mod(number.term, 2), 1)} : number;
}

Term Operations::baseOf(ir::ObjectId id) {
  Term &base = trace.addresses[id];
  if (!base) {
    const ir::Object &object = kernel.objects[id];
    bool mayBeNull = object.isArgument && object.space != ir::Space::Shared;
    Terms instance;
    if (object.space == ir::Space::Private || object.space == ir::Space::Shared)
      llvm::append_range(instance, trace.launch.self.block);
    if (object.space == ir::Space::Private)
      llvm::append_range(instance, trace.launch.self.thread);
    base = pool.apply(trace.approximate({.kind = Approximation::Address, .object = id},
                                        pool.symbol("&" + object.name,
                                                    {mayBeNull ? 0 : 1, twoTo(62)}, tag::Address)),
                      instance);
  }
  return base;
}

Term Operations::addressOf(const Value &pointer) {
  Term base = pool.constant(0);
  Interval objects = intersect(pointer.object->range, {0, Integer{kernel.objects.size()} - 1});
  for (Integer index = objects.low; index <= objects.high; ++index)
    if (Term isTarget = equal(pointer.object, index); !isTarget.isFalse())
      base = ite(isTarget, baseOf(ir::ObjectId(index)), base);
  return base + pointer.term;
}

Value Operations::asPointer(const Value &value) {
  if (value.object)
    return value;
  // An address that went through integer arithmetic is its object's base plus something.
  Term address = withoutRemainders(recogniseRoundedAddresses(value.term), twoTo(ir::PointerWidth));
  Polynomial form(address);
  for (ir::ObjectId object : kernel.objects.ids())
    if (Term base = trace.addresses[object]; base && form.coefficientOf(base) == 1) {
      Value offset = read(Value::of(address - base), ir::PointerWidth, true);
      return {offset.term, offset.range, pool.constant(indexOf(object))};
    }
  Value number = read(value, ir::PointerWidth, true);
  return {number.term, number.range, pool.constant(NoObject)};
}

Value Operations::choose(Term condition, const Value &ifTrue, const Value &ifFalse) {
  if (condition.is(Kind::Truth))
    return condition.isTrue() ? ifTrue : ifFalse;
  if (static_cast<bool>(ifTrue.object) != static_cast<bool>(ifFalse.object))
    return choose(condition, asPointer(ifTrue), asPointer(ifFalse));
  Term term = recogniseCeilings(ite(condition, ifTrue.term, ifFalse.term));
  Interval range = intersect(hull(ifTrue.range, ifFalse.range), term->range);
  return {term, range.isEmpty() ? term->range : range,
          ifTrue.object ? ite(condition, ifTrue.object, ifFalse.object) : Term()};
}

Value Operations::ring(Opcode opcode, const Value &a, const Value &b) {
  Polynomial left(a.term);
  Polynomial right(b.term);
  if (opcode != Opcode::Mul) {
    if (left.monomials.size() + right.monomials.size() > MaxMonomials ||
        std::max(left.coefficientBits(), right.coefficientBits()) > MaxCoefficientBits)
      return {};
    return opcode == Opcode::Add ? Value{recogniseCeilings(a.term + b.term), a.range + b.range}
                                 : Value{recogniseRemainders(a.term - b.term), a.range - b.range};
  }
  if (left.monomials.size() * right.monomials.size() > MaxMonomials ||
      left.degree() + right.degree() > MaxDegree ||
      left.coefficientBits() + right.coefficientBits() > MaxCoefficientBits)
    return {};
  return {a.term * b.term, a.range * b.range};
}

Value Operations::computeExactly(const ir::Instruction &instruction,
                                 llvm::ArrayRef<Value> operands) {
  if (instruction.width == 1)
    return {};
  bool isSigned = instruction.as<ir::NoWrap>() == ir::NoWrap::Signed;
  Value a = read(operands[0], instruction.width, isSigned);
  Value b = read(operands[1], instruction.width, true);
  if (!isSigned && narrowed(b.term, b.range).range.low < 0)
    return {};
  Value exact = ring(instruction.opcode, a, b);
  return exact ? narrowed(exact.term, exact.range) : exact;
}

Value Operations::divide(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands) {
  Opcode opcode = instruction.opcode;
  bool isSigned = opcode == Opcode::SDiv || opcode == Opcode::SRem;
  bool isQuotient = opcode == Opcode::SDiv || opcode == Opcode::UDiv;
  Value a = read(operands[0], instruction.width, isSigned);
  Value b = read(operands[1], instruction.width, isSigned);
  KnownBounds &facts = context();
  // C rounds towards zero, so the magnitudes are divided and the signs put back.
  auto bySign = [&](const Value &number, Integer least, auto &&ifAbove, auto &&ifBelow) {
    Term isAbove =
        number.range.low >= least ? pool.truth(true) : facts.simplify(atLeast(number.term, least));
    if (isAbove.is(Kind::Truth))
      return isAbove.isTrue() ? ifAbove() : ifBelow();
    return ite(isAbove, ifAbove(), ifBelow());
  };
  auto byMagnitude = [&](Term divisor) {
    auto apply = [&](Term x) { return isQuotient ? facts.div(x, divisor) : facts.mod(x, divisor); };
    return bySign(a, 0, [&] { return apply(a.term); }, [&] { return -apply(-a.term); });
  };
  Term result = bySign(
      b, 1, [&] { return byMagnitude(b.term); },
      [&] {
        return bySign(
            b, 0,
            [&] {
              return read(uninterpreted(instruction, operands), instruction.width, isSigned).term;
            },
            [&] { return byMagnitude(-b.term) * (isQuotient ? -1 : 1); });
      });
  Interval bound = isSigned ? Interval{-twoTo(instruction.width - 1), twoTo(instruction.width - 1)}
                            : Interval::ofBits(instruction.width, false);
  if (a.range.low >= 0 && narrowed(b.term, b.range).range.low >= 1)
    bound = isQuotient ? quotient(a.range, intersect(b.range, Interval::atLeast(1)))
                       : remainder(a.range, intersect(b.range, Interval::atLeast(1)));
  return narrowed(result, bound);
}

Value Operations::shift(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands) {
  unsigned width = instruction.width;
  Term amount = read(operands[1], width, false).term;
  Value power = Value::of(pow2(amount));
  Value result;
  if (instruction.opcode == Opcode::Shl) {
    result = ring(Opcode::Mul, operands[0], narrowed(power.term));
  } else {
    Value a = read(operands[0], width, instruction.opcode == Opcode::AShr);
    result = narrowed(context().div(a.term, power.term), quotient(a.range, power.range));
  }
  Term isDefined = context().simplify(atMost(amount, width - 1));
  if (!result || isDefined.isTrue())
    return result;
  return choose(isDefined, result, read(uninterpreted(instruction, operands), width, false));
}

Value Operations::bitwise(Opcode opcode, const Value &left, const Value &right, unsigned width) {
  // Bits above the width do not reach those below, so a mask needs no wrapping.
  bool hasMask = left.term.is(Kind::Constant) || right.term.is(Kind::Constant);
  auto operand = [&](const Value &value) {
    if (value.term.is(Kind::Constant))
      return read(value, width, true);
    return hasMask ? narrowed(value.term, value.range) : read(value, width, false);
  };
  Value a = operand(left);
  Value b = operand(right);
  a = narrowed(a.term, a.range);
  b = narrowed(b.term, b.range);
  Term both = context().simplify(bitAnd(a.term, b.term));
  for (auto [low, high] : {std::pair(a, b), std::pair(b, a)}) {
    Polynomial form(high.term);
    if (low.range.low >= 0 && low.range.isFinite() &&
        gcd(form.content(), form.constant) % twoTo(bitLength(low.range.high)) == 0)
      both = pool.constant(0);
  }

  Interval range = bitHull(a.range, b.range);
  if (opcode != Opcode::And)
    return narrowed(a.term + b.term - both * (opcode == Opcode::Or ? 1 : 2), range);
  for (const Value &side : {a, b})
    if (side.range.low >= 0)
      range = intersect(range, {0, side.range.high});
  return narrowed(both, range);
}

Term Operations::pointersEqual(const Value &a, const Value &b) {
  Term sameObject = equal(a.object, b.object);
  if (sameObject.isTrue())
    return equal(a.term, b.term);
  auto isNull = [&](const Value &p) { return equal(addressOf({p.term * 0, {}, p.object}), 0); };
  auto isNullConstant = [](const Value &p) {
    return p.object.constant() == NoObject && p.term.constant() == 0;
  };
  if (isNullConstant(a) || isNullConstant(b))
    return isNull(a) & isNull(b) & equal(a.term, b.term);
  // Two objects start at different addresses, unless both are null.
  Term atStarts = equal(a.term, 0) & equal(b.term, 0);
  return ite(sameObject, equal(a.term, b.term),
             ite(atStarts, isNull(a) & isNull(b), equal(addressOf(a), addressOf(b))));
}

Term Operations::compare(Opcode opcode, const Value &a, const Value &b, unsigned width) {
  if (opcode == Opcode::Equal && (a.object || b.object))
    return pointersEqual(asPointer(a), asPointer(b));
  if (a.object && a.object == b.object && a.object->range.low >= 0)
    return less(a.term, b.term);
  if (opcode != Opcode::Equal) {
    bool isSigned = opcode == Opcode::SLess;
    return less(read(a, width, isSigned).term, read(b, width, isSigned).term);
  }
  Interval naturals = Interval::ofBits(width, false);
  auto isNatural = [&](const Value &value) {
    return value.term.isFormula() || value.term.is(Kind::Constant) ||
           naturals.contains(value.range);
  };
  bool isSigned = !isNatural(a) || !isNatural(b);
  Term x = read(a, width, isSigned).term;
  Term y = read(b, width, isSigned).term;
  for (auto [bits, zero] : {std::pair(x, y), std::pair(y, x)})
    if (bits.is(Kind::BitAnd) && zero.constant() == 0)
      for (size_t side : {0, 1})
        if (naturals.contains(bits[side]->range) &&
            mod(bits[side] - bits[1 - side] - 1, twoTo(width)).constant() == 0)
          return hasAtMostOneBit(bits[side]);
  return equal(x, y);
}

Value Operations::uninterpreted(const ir::Instruction &instruction,
                                llvm::ArrayRef<Value> operands) {
  std::vector<unsigned> widths{instruction.width};
  Terms arguments;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    widths.push_back(widthOf(instruction, index));
    // Which image is sampled does not depend on where it lies.
    if (instruction.opcode == Opcode::Sample && operand.object) {
      arguments.push_back(operand.object * twoTo(64) + operand.term);
      continue;
    }
    // A function of the bits is also a function of any number that has them.
    arguments.push_back(operand.object || operand.term.isFormula() ||
                                operand.term.is(Kind::Constant)
                            ? read(operand, widths.back(), false).term
                            : operand.term);
  }
  std::string name = instruction.has<ir::Text>() ? instruction.as<ir::Text>().value : "";
  auto function =
      instruction.has<ir::MathFunction>() ? instruction.as<ir::MathFunction>() : ir::MathFunction();
  uint64_t lowestBit = instruction.has<ir::Bits>() ? instruction.as<ir::Bits>().value : 0;
  if (instruction.has<ir::ImageAxis>())
    name = std::string("image_size.") + "xyz"[instruction.as<ir::ImageAxis>().axis];
  const Symbol *&symbol = functions[{instruction.opcode, name, function, lowestBit, widths}];
  if (symbol == nullptr) {
    Interval range = Interval::ofBits(instruction.width, false);
    if (countsBits(function))
      range = intersect(range, {0, widths[1]});
    if (instruction.has<ir::ImageAxis>())
      range = {1, twoTo(31) - 1};
    symbol = pool.symbol(name.empty() ? nameOf(instruction.opcode).str() : name, range,
                         tag::Data | tag::Opaque);
    trace.approximate({approximationOf(instruction)}, symbol);
  }
  return fromNumber(Value::of(pool.apply(symbol, arguments)), instruction.width);
}

/// Null where the result is left uninterpreted.
Value Operations::interpret(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands) {
  unsigned width = instruction.width;
  Opcode opcode = instruction.opcode;
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
    return ring(opcode, operands[0], operands[1]);
  case Opcode::UDiv:
  case Opcode::SDiv:
  case Opcode::URem:
  case Opcode::SRem:
    return divide(instruction, operands);
  case Opcode::Shl:
  case Opcode::LShr:
  case Opcode::AShr:
    return shift(instruction, operands);
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    if (std::max(Polynomial(operands[0].term).coefficientBits(),
                 Polynomial(operands[1].term).coefficientBits()) > MaxCoefficientBits ||
        operands[0].term->operands.size() + operands[1].term->operands.size() > MaxMonomials)
      return {};
    return bitwise(opcode, operands[0], operands[1], width);
  case Opcode::ZExt:
  case Opcode::SExt:
    return read(operands[0], widthOf(instruction, 0), opcode == Opcode::SExt);
  case Opcode::Extract: {
    Integer divisor = twoTo(instruction.as<ir::Bits>().value);
    return {div(operands[0].term, divisor), quotient(operands[0].range, Interval::point(divisor))};
  }
  case Opcode::Concat: {
    unsigned lowWidth = widthOf(instruction, 0);
    Value high = ring(Opcode::Mul, operands[1], Value::of(pool.constant(twoTo(lowWidth))));
    return high ? ring(Opcode::Add, read(operands[0], lowWidth, false), high) : high;
  }
  default:
    return {};
  }
}

Value Operations::compute(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands,
                          bool relevant) {
  unsigned width = instruction.width;
  Opcode opcode = instruction.opcode;
  using enum ir::OpcodeKind;
  if (opcode == Opcode::Select)
    return choose(context().simplify(operands[0].term), operands[1], operands[2]);
  if (opcode == Opcode::Sample)
    return uninterpreted(instruction, operands);
  if (opcode == Opcode::Offset) {
    Value pointer = asPointer(operands[0]);
    Value bytes = read(operands[1], ir::PointerWidth, true);
    return {pointer.term + bytes.term, pointer.range + bytes.range, pointer.object};
  }
  if (kindOf(opcode) == Comparison) {
    Term holds = compare(opcode, operands[0], operands[1], widthOf(instruction, 0));
    return {relevant ? context().simplify(holds) : holds};
  }
  if (width == 1 && kindOf(opcode) == Bitwise) {
    Term a = operands[0].term;
    Term b = operands[1].term;
    return {opcode == Opcode::Xor ? ite(b, negate(a), a) : opcode == Opcode::And ? a & b : a | b};
  }

  llvm::SmallVector<Value, 3> numbers;
  llvm::SmallVector<ir::Scalar, 3> constants;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    unsigned own = widthOf(instruction, index);
    bool isNumber = !operand.object && !operand.term.isFormula();
    numbers.push_back(isNumber ? operand : read(operand, own, opcode == Opcode::SExt));
    if (std::optional<Integer> constant = numbers.back().term.constant())
      constants.push_back({static_cast<uint64_t>(floorModulo(*constant, twoTo(own))), own});
  }
  if (constants.size() == operands.size() && ir::isPortable(instruction, constants))
    if (std::optional<uint64_t> bits = ir::evaluate(instruction, constants))
      return fromNumber(Value::of(reduceCoefficients(pool.constant(*bits), width)), width);

  bool isCheap =
      hasKind(opcode, Ring, Cast, Function) ||
      (constants.size() == 1 && !numbers[0].term.has(tag::Data | tag::Placeholder) &&
       !numbers[1].term.has(tag::Data | tag::Placeholder) && hasKind(opcode, Division, Shift));
  Value result = relevant || isCheap
                     ? unlessTooLarge([&] { return interpret(instruction, numbers); }, Value())
                     : Value();
  if (!result)
    return uninterpreted(instruction, numbers);
  if (Polynomial(result.term).coefficientBits() > width + 1)
    result = Value::of(reduceCoefficients(result.term, width));
  // The path may bound the result here, and be forgotten by the time that it is read.
  if (relevant && !Interval{0, twoTo(width - 1) - 1}.contains(result.range))
    result = narrowed(result.term, result.range);
  return fromNumber(result, width);
}

} // namespace gpuproof::prover
