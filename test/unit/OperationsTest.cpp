// The encoding of each instruction has the bits that running it gives.
#include "prover/value/Operations.h"

#include "ir/text/Printer.h"
#include "test/unit/Catch.h"
#include "test/unit/IntegerReference.h"
#include "test/unit/Valuation.h"

namespace gpuproof::test {
namespace {

using prover::Value;
using smt::twoTo;

/// A value of the IR, with its encoding and its bits at each point.
struct Operand {
  ir::ValueId id;
  unsigned width;
  Value value;
  std::vector<APInt> bits;
};

APInt lowBits(const Number &number, unsigned width) {
  return {width, static_cast<uint64_t>(toInteger(leftOver(number, toNumber(twoTo(width)))))};
}

prover::Domain oneThread() {
  constexpr prover::PerAxis<Interval> Ones{{{1, 1}, {1, 1}, {1, 1}}};
  return {Ones, Ones, Ones, {{{0, 0}, {0, 0}, {0, 0}}}, 1, {1, 1}, {}};
}

ir::Kernel kernelWithBuffers() {
  ir::Kernel kernel{.name = "test", .target = ir::cudaTarget()};
  for (const char *name : {"p", "q"})
    kernel.objects.add({.name = name, .space = ir::Space::Global, .isArgument = true});
  kernel.objects.add({.name = "tile", .space = ir::Space::Shared});
  kernel.objects.add({.name = "own", .space = ir::Space::Private});
  return kernel;
}

/// Encodes and runs instructions side by side, on two inputs.
class Machine {
public:
  Machine(unsigned seed, Interval first, Interval second)
      : dice(seed), inputs{pool.variable("x", first), pool.variable("y", second)},
        valuation(inputs, dice) {}

  /// Adds a fact of the path, unless no point satisfies it.
  void assume(Term fact) {
    if (!llvm::is_contained(valuation(fact), 1))
      return;
    operations.setKnowledge(operations.knowledge() & fact);
    valuation.assume(fact);
  }

  Operand leaf(Term term, unsigned width) {
    Operand operand{kernel.values.add({Opcode::Havoc, width}),
                    width,
                    operations.fromNumber(Value::of(term), width),
                    {}};
    for (const Number &number : valuation(term))
      operand.bits.push_back(lowBits(number, width));
    return operand;
  }
  Operand constant(Integer value, unsigned width) {
    return leaf(prover::reduceCoefficients(pool.constant(value), width), width);
  }

  /// A pointer to an object that lies at `place`, which may be 0.
  Operand buffer(unsigned object, uint64_t place) {
    addresses["&" + kernel.objects[ir::ObjectId{object}].name] = place;
    Operand pointer = constant(place, 64);
    pointer.value = {pool.constant(0), Interval::point(0), pool.constant(object)};
    return pointer;
  }

  Operand run(Opcode opcode, unsigned width, llvm::ArrayRef<Operand> operands,
              ir::Detail detail = {}, bool relevant = true) {
    ir::Instruction instruction{opcode, width, {}, std::move(detail)};
    std::vector<Value> values;
    std::string text = nameOf(opcode).str() + " " + std::to_string(width);
    for (const Operand &operand : operands) {
      instruction.operands.push_back(operand.id);
      values.push_back(operand.value);
      text += ", " + toString(operand.value.term, 4);
    }
    INFO(text << " if " << toString(operations.knowledge()));
    Operand result{kernel.values.add(instruction),
                   width,
                   operations.compute(instruction, values, relevant),
                   {}};
    for (size_t point = 0; point < valuation.size(); ++point) {
      llvm::SmallVector<APInt, 3> bits(
          llvm::map_range(operands, [&](const Operand &operand) { return operand.bits[point]; }));
      // What is unspecified may be any function of the operands.
      result.bits.push_back(referenceResult(instruction, bits).value_or(~(bits[0] * 3)));
    }
    check(result);
    if (instruction.has<ir::NoWrap>())
      if (Value exact = operations.computeExactly(instruction, values))
        checkExact(instruction, operands, exact);
    return result;
  }
  Operand run(Opcode opcode, const Operand &a, const Operand &b) {
    return run(opcode, resultWidth(opcode, a.width), {a, b});
  }

  Dice dice;
  smt::TermPool pool;
  std::array<Term, 2> inputs;

private:
  /// A function that the encoding leaves uninterpreted is given the true result, once. So the check
  /// fails if one symbol stands for two things.
  void check(const Operand &result) {
    valuation.choose = [&](const smt::Symbol &symbol, const Numbers &, size_t point) {
      auto address = addresses.find(symbol.name);
      return toNumber(address != addresses.end() ? address->second
                                                 : result.bits[point].getZExtValue());
    };
    INFO(toString(result.value.term, 6));
    REQUIRE(result.value.term.isFormula() == (result.width == 1));
    REQUIRE(holds(result.value.range, valuation(result.value.term)));
    for (bool isSigned : {false, true}) {
      Value number = operations.read(result.value, result.width, isSigned);
      Numbers expected;
      for (const APInt &bits : result.bits)
        expected.push_back(isSigned ? Number(bits.getSExtValue()) : toNumber(bits.getZExtValue()));
      REQUIRE((valuation(number.term) == expected));
      REQUIRE(holds(number.range, expected));
    }
  }

  void checkExact(const ir::Instruction &instruction, llvm::ArrayRef<Operand> operands,
                  const Value &exact) {
    bool isSigned = instruction.as<ir::NoWrap>() == ir::NoWrap::Signed;
    REQUIRE(exact.term.isFormula() == (instruction.width == 1));
    REQUIRE(holds(exact.range, valuation(exact.term)));
    bool agrees = true;
    for (auto [number, a, b] : llvm::zip(valuation(exact.term), operands[0].bits, operands[1].bits))
      agrees = agrees &&
               lowBits(number, instruction.width) == *referenceResult(instruction, {a, b}) &&
               holds(Interval::ofBits(instruction.width, isSigned), number) !=
                   breaksPromise(instruction, a, b);
    REQUIRE(agrees);
  }

  Valuation valuation;
  ir::Kernel kernel = kernelWithBuffers();
  prover::Trace trace{pool, kernel, oneThread()};
  prover::Operations operations{pool, kernel, trace, /*ignoresWrapping=*/false};
  std::map<std::string, uint64_t> addresses;
};

/// What may be known of an operand. The last two wrap, in part and as a whole.
std::array<Interval, 7> rangesFor(unsigned width) {
  Integer half = twoTo(width - 1);
  return {{Interval::ofBits(width, false),
           Interval::ofBits(width, true),
           {0, half - 1},
           {1, half},
           {-half, -1},
           {-3, 2 * half + 2},
           {3 * half, 4 * half - 1}}};
}

/// Runs a random instruction, or one of the idioms that the encoding knows, on earlier values.
Operand step(Machine &machine, llvm::ArrayRef<Operand> earlier) {
  Dice &dice = machine.dice;
  Operand a = dice.below(2) == 0 ? earlier.back() : dice.among(earlier);
  unsigned width = a.width;
  auto constant = [&](Integer value) { return machine.constant(value, width); };
  auto run = [&](Opcode opcode, const Operand &x, const Operand &y) {
    return machine.run(opcode, x, y);
  };
  Operand b = dice.among(earlier);
  if (b.width != width || dice.below(3) == 0)
    b = constant(dice.below(2) == 0 ? dice.in({-3, 8}) : dice.in(Interval::ofBits(width, false)));
  unsigned wider = std::min(64U, width <= 8 ? width + 2 : width * 2);
  auto bit = [&] { return static_cast<unsigned>(dice.below(width)); };

  std::array<std::function<Operand()>, 14> shapes{
      [&] {
        using enum ir::MathFunction;
        return machine.run(Opcode::Math, width, {a},
                           dice.among(std::array{PopCount, LeadingZeros, TrailingZeros}));
      },
      [&] { return run(dice.among(BinaryOpcodes), a, b); },
      [&] { return run(dice.among(BinaryOpcodes), b, a); },
      [&] { return run(Opcode::Add, run(Opcode::Mul, a, b), dice.below(2) == 0 ? a : b); },
      [&] {
        Opcode opcode = dice.among(BinaryOpcodes);
        return machine.run(opcode, resultWidth(opcode, width), {a, b}, {}, /*relevant=*/false);
      },
      [&] {
        Opcode opcode = dice.among(std::array{Opcode::Add, Opcode::Sub, Opcode::Mul});
        return machine.run(opcode, width, {a, b}, ir::NoWrap::Signed);
      },
      [&] { return machine.run(Opcode::Add, width, {a, b}, ir::NoWrap::Counter); },
      [&] { return machine.run(dice.below(2) == 0 ? Opcode::ZExt : Opcode::SExt, wider, {a}); },
      [&] {
        unsigned lowest = bit();
        return machine.run(Opcode::Extract, (width - lowest + 1) / 2, {a}, ir::Bits{lowest});
      },
      [&] { return width > 32 ? a : machine.run(Opcode::Concat, 2 * width, {a, b}); },
      [&] { return machine.run(Opcode::Select, width, {run(Opcode::SLess, a, b), a, b}); },
      [&] { return run(Opcode::Sub, a, run(Opcode::Mul, run(Opcode::UDiv, a, b), b)); },
      [&] {
        Operand cleared = run(Opcode::And, a, run(Opcode::Sub, a, constant(dice.in({1, 2}))));
        return run(Opcode::Equal, cleared, constant(0));
      },
      [&] {
        return run(Opcode::Or, run(Opcode::Shl, a, constant(bit())),
                   run(Opcode::URem, b, constant(twoTo(bit()))));
      },
  };
  return dice.among(shapes)();
}

} // namespace

TEST_CASE("Each binary instruction is right at all narrow operands, whatever is known of them") {
  unsigned width = GENERATE(1, 2, 3, 4, 5);
  auto runAll = [&](Interval first, Interval second) {
    Machine machine(0, first, second);
    for (Opcode opcode : BinaryOpcodes)
      machine.run(opcode, machine.leaf(machine.inputs[0], width),
                  machine.leaf(machine.inputs[1], width));
  };
  for (Interval range : rangesFor(width)) {
    for (Interval other : rangesFor(width))
      runAll(range, other);
    for (Integer constant = -twoTo(width - 1); constant < twoTo(width - 1); ++constant) {
      runAll(range, Interval::point(constant));
      runAll(Interval::point(constant), range);
    }
  }
}

TEST_CASE("A quotient that is rounded up by a test of the remainder is right") {
  const unsigned width = GENERATE(3, 4, 5);
  const Opcode divide = GENERATE(Opcode::UDiv, Opcode::SDiv);
  const Opcode leaveOver = divide == Opcode::UDiv ? Opcode::URem : Opcode::SRem;
  auto roundUp = [&](Interval dividends, Interval divisors) {
    Machine machine(0, dividends, divisors);
    const Operand x = machine.leaf(machine.inputs[0], width);
    const Operand d = machine.leaf(machine.inputs[1], width);
    const Operand zero = machine.constant(0, width);
    const Operand one = machine.constant(1, width);
    const Operand quotient = machine.run(divide, x, d);
    const Operand isExact = machine.run(Opcode::Equal, machine.run(leaveOver, x, d), zero);
    machine.run(Opcode::Add, quotient, machine.run(Opcode::Select, width, {isExact, zero, one}));
    machine.run(Opcode::Select, width,
                {isExact, quotient, machine.run(Opcode::Add, quotient, one)});
  };
  for (const Interval dividends : rangesFor(width)) {
    for (const Interval divisors : rangesFor(width))
      roundUp(dividends, divisors);
    for (Integer divisor = -2; divisor <= 3; ++divisor)
      roundUp(dividends, Interval::point(divisor));
  }
}

TEST_CASE("Chains of instructions are right wherever the path's facts hold") {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    unsigned width = dice.among(std::array{1, 2, 3, 3, 4, 4, 32, 64});
    Interval first = dice.among(rangesFor(width));
    Machine machine(seed, first, dice.among(rangesFor(width)));
    auto [x, y] = machine.inputs;
    for (Term fact : {less(x, y), atLeast(x, dice.in({0, 2})), atMost(y, dice.in({0, 9}))})
      if (dice.below(3) == 0)
        machine.assume(fact);
    std::vector<Operand> values{machine.leaf(x, width), machine.leaf(y, width)};
    try {
      while (values.size() < 10)
        values.push_back(step(machine, values));
    } catch (const smt::NumberTooLarge &) {
      REQUIRE(width >= 32);
    }
  }
}

TEST_CASE("Instructions on polynomials that are too large to expand keep their bits") {
  Machine machine(0, {0, 3}, {0, 3});
  Operand large = machine.leaf(machine.inputs[0] * (twoTo(101) + 1), 64);
  for (Opcode opcode : BinaryOpcodes)
    machine.run(opcode, large, machine.leaf(machine.inputs[1], 64));
}

TEST_CASE("Fields of a number that is too large to divide stay different") {
  Machine machine(0, {0, twoTo(119)}, {0, 0});
  Operand large = machine.leaf(div(machine.inputs[0] * machine.inputs[0], twoTo(115)), 64);
  for (unsigned lowest : {8, 16, 24})
    machine.run(Opcode::Extract, 8, {large}, ir::Bits{lowest});
}

TEST_CASE("Pointers compare and convert as their addresses do") {
  uint64_t place = GENERATE(0, 72);
  Machine machine(0, {0, 9}, {0, 3});
  Operand x = machine.leaf(machine.inputs[0], 64);
  Operand y = machine.leaf(machine.inputs[1], 64);
  Operand p = machine.buffer(0, 64);
  Operand q = machine.buffer(1, place);
  Operand null = machine.constant(0, 64);
  Operand isSmall = machine.run(Opcode::ULess, y, machine.constant(2, 64));
  std::vector<Operand> pointers{machine.buffer(2, 128),
                                machine.buffer(3, 192),
                                p,
                                q,
                                null,
                                machine.run(Opcode::Offset, p, x),
                                machine.run(Opcode::Offset, q, y),
                                machine.run(Opcode::Offset, null, y),
                                machine.run(Opcode::Offset, machine.run(Opcode::Add, p, y), x),
                                machine.run(Opcode::Select, 64, {isSmall, p, q}),
                                machine.run(Opcode::Select, 64, {isSmall, null, p})};
  for (const Operand &a : pointers)
    for (const Operand &b : pointers)
      for (Opcode opcode : {Opcode::Equal, Opcode::ULess, Opcode::Sub})
        machine.run(opcode, a, b);
}

} // namespace gpuproof::test
