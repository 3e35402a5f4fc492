// Folding keeps the value of what the builder is asked to emit.
#include "ir/Builder.h"

#include "ir/text/Printer.h"
#include "test/unit/Catch.h"
#include "test/unit/IntegerReference.h"
#include "test/unit/Valuation.h"

namespace gpuproof::test {
namespace {

using ir::ValueId;

constexpr unsigned InputWidth = 3;
constexpr size_t Points = 1 << (2 * InputWidth);

/// The bits at each combination of two inputs. Empty where they are unspecified.
using Column = std::vector<std::optional<APInt>>;

Column resultOf(const ir::Instruction &instruction, llvm::ArrayRef<Column> operands) {
  Column results(Points);
  for (size_t point = 0; point < Points; ++point) {
    llvm::SmallVector<APInt, 3> bits;
    for (const Column &operand : operands)
      if (operand[point])
        bits.push_back(*operand[point]);
    if (bits.size() == operands.size())
      results[point] = referenceResult(instruction, bits);
  }
  return results;
}

class Program {
public:
  explicit Program(unsigned seed) : dice(seed) {
    for (unsigned input : {0, 1}) {
      values.push_back(builder.arbitrary(InputWidth));
      for (size_t point = 0; point < Points; ++point)
        columns[values.back()].emplace_back(
            APInt(64, point).extractBits(InputWidth, input * InputWidth));
    }
  }

  /// Emits a random instruction on earlier values, which are mostly the latest.
  void step() {
    ValueId a = dice.below(3) != 0 ? values.back() : dice.among(values);
    unsigned width = builder.widthOf(a);
    ValueId b = operand(width);
    auto lowest = static_cast<unsigned>(dice.below(width));
    auto extract = [&](unsigned from, Integer most) {
      return emit(Opcode::Extract, dice.in({1, most}), {a}, ir::Bits{from});
    };
    auto binary = [&](Opcode opcode, ValueId left, ValueId right) {
      return emit(opcode, resultWidth(opcode, width), {left, right});
    };
    auto widened = [&](ValueId value) {
      unsigned wider = builder.widthOf(value) + dice.in({1, 2});
      return emit(dice.below(3) == 0 ? Opcode::SExt : Opcode::ZExt, wider, {value});
    };
    constexpr std::array Logic{Opcode::And, Opcode::Or, Opcode::Xor, Opcode::Equal};
    std::array<std::function<ValueId()>, 10> shapes{
        [&] { return binary(dice.among(BinaryOpcodes), a, b); },
        [&] { return binary(dice.among(BinaryOpcodes), b, a); },
        [&] { return binary(dice.among(Logic), a, b); },
        [&] { return binary(Opcode::Xor, binary(Opcode::Xor, a, b), operand(width)); },
        [&] { return widened(a); },
        [&] { return widened(binary(Opcode::ULess, a, b)); },
        [&] { return extract(lowest, width - lowest); },
        [&] { return emit(Opcode::Concat, 2 * width, {a, b}); },
        [&] {
          ValueId low = extract(lowest / 2, width - lowest);
          ValueId high = extract(lowest, width - lowest);
          return emit(Opcode::Concat, builder.widthOf(low) + builder.widthOf(high), {low, high});
        },
        [&] { return emit(Opcode::Select, width, {operand(1), b, operand(width)}); },
    };
    if (ValueId result = dice.among(shapes)(); builder.widthOf(result) <= 16)
      values.push_back(result);
  }

private:
  ValueId operand(unsigned width) {
    ValueId earlier = dice.among(values);
    if (builder.widthOf(earlier) == width && dice.below(4) != 0)
      return earlier;
    return builder.constant(width, dice.in({-1, 2}));
  }

  ValueId emit(Opcode opcode, unsigned width, llvm::ArrayRef<ValueId> operands,
               const ir::Detail &detail = {}) {
    INFO(nameOf(opcode).str());
    Column expected = resultOf({opcode, width, {}, detail}, columnsOf(operands));
    ValueId value = builder.emit(opcode, width, operands, detail);
    REQUIRE(builder.widthOf(value) == width);
    REQUIRE(std::ranges::equal(expected, columnOf(value), [](auto &wanted, auto &found) {
      return !wanted || wanted == found;
    }));
    return value;
  }

  llvm::SmallVector<Column, 3> columnsOf(llvm::ArrayRef<ValueId> operands) {
    return llvm::to_vector<3>(llvm::map_range(operands, [&](ValueId id) { return columnOf(id); }));
  }
  /// What the instructions that were really emitted compute.
  Column columnOf(ValueId value) {
    if (std::optional<uint64_t> bits = builder.constantOf(value))
      return Column(Points, APInt(builder.widthOf(value), *bits));
    if (!columns.contains(value))
      columns[value] = resultOf(kernel[value], columnsOf(kernel[value].operands));
    return columns[value];
  }

  Dice dice;
  ir::Kernel kernel{.name = "test", .target = ir::cudaTarget()};
  ir::Builder builder{kernel};
  std::vector<ValueId> values;
  std::map<ValueId, Column> columns;
};

} // namespace

TEST_CASE("Folded integer instructions keep their value at all inputs") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    Program program(seed);
    for (unsigned count = 0; count < 10; ++count)
      program.step();
  }
}

TEST_CASE("Only what nothing can change is folded from memory and addresses") {
  ir::Kernel kernel{.name = "test", .target = ir::cudaTarget()};
  ir::Builder builder(kernel);
  auto object = [&](ir::Space space) {
    return builder.address(
        kernel.objects.add({.space = space, .bytes = 4, .initializer = {1, 2, 3, 4}}));
  };
  ValueId table = object(ir::Space::Constant);
  auto loaded = [&](ValueId pointer) { return builder.constantOf(builder.load(pointer, 16)); };
  CHECK(loaded(builder.offset(table, 0)) == 0x0201U);
  CHECK(loaded(builder.offset(builder.offset(table, 3), -1)) == 0x0403U);
  CHECK(!loaded(builder.offset(table, 3)));
  CHECK(!loaded(builder.offset(table, -1)));
  CHECK(!loaded(builder.element(table, builder.arbitrary(32), 2)));
  CHECK(!loaded(object(ir::Space::Global)));

  auto isNull = [&](ValueId pointer) {
    return builder.constantOf(builder.equal(pointer, builder.constant(64, 0)));
  };
  CHECK(isNull(builder.offset(object(ir::Space::Private), 4)) == 0U);
  CHECK(!isNull(builder.offset(object(ir::Space::Private), -4)));
  CHECK(!isNull(object(ir::Space::Global)));
}

TEST_CASE("A function that devices round differently is not folded") {
  ir::Kernel kernel{.name = "test", .target = ir::cudaTarget()};
  ir::Builder builder(kernel);
  ValueId three = builder.real(32, 3);
  CHECK(builder.math(ir::MathFunction::Add, 32, {three, three}) == builder.real(32, 6));
  CHECK(!builder.constantOf(builder.math(ir::MathFunction::Div, 32, {three, three})));
}

} // namespace gpuproof::test
