// Rules that each serve one idiom. None is needed for soundness, and those that add facts have a
// switch in support/Limits.def that shows what they win.
#include "prover/encode/Encoder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

using ir::CollectiveKind;
using ir::Opcode;

/// No swizzle of an index has so many rounds.
constexpr unsigned MaxMixings = 12;

/// The two operands of an instruction whose result does not depend on their order.
std::optional<std::pair<ir::ValueId, ir::ValueId>>
commutingOperands(const ir::Kernel &kernel, const ir::Instruction &instruction) {
  using enum ir::MathFunction;
  llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  if (llvm::is_contained({Opcode::Add, Opcode::Mul, Opcode::And, Opcode::Or, Opcode::Xor},
                         instruction.opcode) ||
      (instruction.has<ir::MathFunction>() &&
       llvm::is_contained({Add, Mul, Min, Max}, instruction.as<ir::MathFunction>())))
    return std::pair(operands[0], operands[1]);
  if (instruction.opcode != Opcode::Select)
    return std::nullopt;
  const ir::Instruction &test = kernel[operands[0]];
  if ((test.opcode == Opcode::SLess || test.opcode == Opcode::ULess) &&
      std::ranges::is_permutation(test.operands, operands.drop_front()))
    return std::pair(operands[1], operands[2]);
  return std::nullopt;
}

} // namespace

/// In `if (i < n) i += m; if (i < n) ...`, the second test can hold only if the first did.
Term Encoder::withEarlierBranches(Term test) {
  if (!uses(Switch::EarlierBranches) || !test.isLiteral())
    return test;
  Term plain = test;
  for (Term choice :
       llvm::make_filter_range(test[0]->operands, [](Term part) { return part.is(Kind::Ite); }))
    for (size_t arm : {1, 2}) {
      const Term taken = arm == 1 ? choice[0] : negate(choice[0]);
      const Term otherwise = Substitution(choice, choice[3 - arm])(test);
      if (branchTests.lookup(otherwise) == taken)
        plain = taken & KnownBounds(taken).simplify(test);
    }
  return branchTests[test] = plain;
}

/// No solver sees through a hash, and its formula would slow every query that mentions it. So all
/// that is kept of it is what it depends on.
Value Encoder::hashValue(ir::ValueId id) {
  const ir::Instruction &instruction = kernel[id];
  const auto isWide = [&](ir::ValueId operand) {
    const Value &value = values[operand];
    return !value.object && value.range.high - value.range.low >= twoTo(31);
  };
  const auto isMixed = [&](ir::ValueId operand) { return mixings.lookup(operand) > 0; };
  // What is cut down to an index keeps its range, and a sum with a plain index its form.
  const bool mixes = llvm::all_of(instruction.operands, isWide) &&
                     (instruction.opcode == Opcode::Xor ||
                      (instruction.opcode == Opcode::Add && !instruction.has<ir::NoWrap>() &&
                       llvm::all_of(instruction.operands, isMixed)));
  unsigned before = 0;
  for (const ir::ValueId operand : instruction.operands)
    before = std::max(before, mixings.lookup(operand));
  mixings[id] = before + (mixes ? 1 : 0);
  if (!mixes || before < MaxMixings || !facts.isRelevant(id))
    return {};
  return memory.function(
      {Approximation::IntegerOperation, instruction.location}, instruction.width,
      /*isSigned=*/false,
      dependenciesOf({values[instruction.operands[0]].term, values[instruction.operands[1]].term}));
}

/// An unrolled counter is a constant, so it overflows in the smallest launch as in any other. But
/// the guard shows that it comes so far only if its bound is huge, which the smallest is not.
bool Encoder::isFarCounter(ir::ValueId id, Term exact, Interval type) const {
  return uses(Switch::FarCounters) && exact.is(Kind::Constant) &&
         kernel[kernel[id].operands[0]].opcode == Opcode::Phi &&
         llvm::any_of(conjunctsOf(guard), [&](Term test) {
           return test.is(Kind::AtLeast) && test[0].isVariable() && test->value > type.high / 4;
         });
}

/// Only 0 has no bit set, and the bits below a lane are no more than its number. A count of zeros
/// says where a bit is, which is worth the solver's while for sizes but not for data.
void Encoder::boundBitCount(ir::ValueId id) {
  using enum ir::MathFunction;
  const ir::Instruction &instruction = kernel[id];
  const auto function = instruction.as<ir::MathFunction>();
  if (!uses(Switch::BitCounts) || !countsBits(function))
    return;
  const Term bits = number(instruction.operands[0], false);
  const Term count = number(id, false);
  const Term isNone = equal(count, function == PopCount ? 0 : instruction.width);
  Term holds = ite(equal(bits, 0), isNone, negate(isNone));
  if (function == PopCount && bits.is(Kind::Mod) && bits[1].is(Kind::Pow2))
    holds = holds & implies(atLeast(bits[1][0], 0), lessOrEqual(count, bits[1][0]));
  if (function != PopCount && !bits.has(tag::Data)) {
    const Term bit = pow2(function == TrailingZeros ? count : -count + (instruction.width - 1));
    holds = holds & implies(atLeast(bits, 1), function == TrailingZeros
                                                  ? equal(mod(bits, bit * 2), bit)
                                                  : lessOrEqual(bit, bits) & less(bits, bit * 2));
  }
  addFact(holds, Fact::Source::Auxiliary);
}

/// In `v + shuffle_xor(v, d)`, the lanes that differ in the bit `d` add the same two numbers. So
/// after a step for each bit, all lanes hold the same sum, even of floats.
Value Encoder::butterflyStep(ir::ValueId id) {
  std::optional<std::pair<ir::ValueId, ir::ValueId>> pair = commutingOperands(kernel, kernel[id]);
  if (!uses(Switch::Butterflies) || !pair || !values[pair->first] || values[pair->first].object)
    return {};
  auto [own, shuffled] = *pair;
  if (kernel[own].opcode == Opcode::Collective && kernel[own].operands.size() > 1 &&
      kernel[own].operands[1] == shuffled)
    std::swap(own, shuffled);
  const ir::Instruction &call = kernel[shuffled];
  if (!call.has<ir::Collective>() || call.as<ir::Collective>().kind != CollectiveKind::ShuffleXor ||
      call.operands[1] != own || !hasMembers(groupOf(call)) ||
      options.unprovedShuffles.contains(shuffled) ||
      facts.flow.blockOf(shuffled) != facts.flow.blockOf(id))
    return {};
  const Integer distance =
      number(*ir::op::Collective(call).sourceLane(), false).constant().value_or(0);
  const Integer width =
      number(*ir::op::Collective(call).segmentWidth(), false).constant().value_or(0);
  if (!isPowerOfTwo(distance) || !isPowerOfTwo(width) || distance >= width ||
      distance >= participantsOf(call).reach->range.low)
    return {};

  const Integer idleBits = idleLaneBits.lookup(values[own].term) | distance;
  const Value result =
      commonValue(id, {bitAnd(trace->launch.rankOf(trace->launch.self), pool.constant(~idleBits))});
  idleLaneBits[result.term] = idleBits;
  return result;
}

} // namespace gpuproof::prover
