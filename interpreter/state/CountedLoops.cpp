#include "interpreter/state/CountedLoops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::interpreter {
namespace {

using ir::Opcode;

/// How a counter moves in each iteration.
struct Movement {
  bool rises;
  /// It passes through every value of the type in which it is compared.
  bool isByOne;
  bool neverWraps;
};

class CountedLoop {
public:
  CountedLoop(const ir::Kernel &kernel, const ir::Table<ir::ValueId, ir::BlockId> &blockOf,
              const ir::Loop &loop)
      : kernel(kernel), blockOf(blockOf), loop(loop) {}

  /// Whether the branch of `block` leaves the loop in the end, if it is passed again and again.
  bool isLeftAt(ir::BlockId block) const {
    const ir::Block &from = kernel.blocks[block];
    if (!from.condition || leaves(from.successors[0]) == leaves(from.successors[1]))
      return false;
    bool staysIfTrue = leaves(from.successors[1]);
    const ir::Instruction *test = &kernel[*from.condition];
    for (; test->opcode == Opcode::Xor && constantOf(test->operands[1]) == -1;
         test = &kernel[test->operands[0]])
      staysIfTrue = !staysIfTrue;
    if (kindOf(test->opcode) != ir::OpcodeKind::Comparison)
      return false;
    const bool isOnLeft = !isInvariant(test->operands[0]);
    const std::optional<Movement> counter = movementOf(test->operands[isOnLeft ? 0 : 1]);
    if (!counter || !isInvariant(test->operands[isOnLeft ? 1 : 0]))
      return false;
    if (test->opcode == Opcode::Equal)
      return !staysIfTrue && counter->isByOne;
    // Only a strict bound stops a counter before it can wrap.
    return counter->rises == (isOnLeft == staysIfTrue) &&
           (counter->neverWraps || (staysIfTrue && counter->isByOne));
  }

private:
  bool leaves(ir::BlockId block) const {
    const auto &next = kernel.blocks[block].successors;
    return !loop.contains(block) ||
           (block != loop.header && next.size() == 1 && next[0] > block && leaves(next[0]));
  }

  std::optional<int64_t> constantOf(ir::ValueId value) const {
    if (kernel[value].opcode != Opcode::Constant)
      return std::nullopt;
    return llvm::SignExtend64(kernel[value].as<ir::Bits>().value, kernel[value].width);
  }

  ir::ValueId withoutExtensions(ir::ValueId value) const {
    while (kernel[value].opcode == Opcode::ZExt || kernel[value].opcode == Opcode::SExt)
      value = kernel[value].operands[0];
    return value;
  }

  bool isInvariant(ir::ValueId value, unsigned depth = 4) const {
    using enum ir::OpcodeKind;
    const ir::Instruction &instruction = kernel[value];
    if (!loop.contains(blockOf[value]) ||
        llvm::is_contained({Opcode::Constant, Opcode::Parameter, Opcode::Launch},
                           instruction.opcode))
      return true;
    return depth > 0 && hasKind(instruction.opcode, Ring, Division, Shift, Bitwise, Cast) &&
           llvm::all_of(instruction.operands,
                        [&](ir::ValueId operand) { return isInvariant(operand, depth - 1); });
  }

  /// Of a phi of the header, or of the value that it takes next.
  std::optional<Movement> movementOf(ir::ValueId compared) const {
    const ir::ValueId counter = withoutExtensions(compared);
    const ir::ValueId phi = kindOf(kernel[counter].opcode) == ir::OpcodeKind::Ring
                                ? kernel[counter].operands[0]
                                : counter;
    if (kernel[phi].opcode != Opcode::Phi || blockOf[phi] != loop.header)
      return std::nullopt;
    llvm::SmallVector<ir::ValueId, 2> nextValues;
    for (const auto [value, from] :
         llvm::zip(kernel[phi].operands, kernel.blocks[loop.header].predecessors))
      if (loop.contains(from))
        nextValues.push_back(value);
    if (nextValues.empty() || !llvm::all_equal(nextValues) ||
        (counter != phi && counter != nextValues.front()))
      return std::nullopt;

    const ir::Instruction &next = kernel[nextValues.front()];
    if ((next.opcode != Opcode::Add && next.opcode != Opcode::Sub) || next.operands[0] != phi)
      return std::nullopt;
    const std::optional<int64_t> step = constantOf(next.operands[1]);
    const ir::Instruction &stride = kernel[withoutExtensions(next.operands[1])];
    const bool isBlockSize = stride.has<ir::LaunchQuery>() &&
                             stride.as<ir::LaunchQuery>().value == ir::LaunchValue::BlockSize;
    if (step == 0 || (!step && !isBlockSize))
      return std::nullopt;
    const bool rises = (step.value_or(1) > 0) == (next.opcode == Opcode::Add);
    return Movement{.rises = rises,
                    .isByOne = (step == 1 || step == -1) && counter == compared,
                    .neverWraps = next.has<ir::NoWrap>() &&
                                  (rises || next.as<ir::NoWrap>() == ir::NoWrap::Signed) &&
                                  (rises || kernel[compared].opcode != Opcode::ZExt)};
  }

  const ir::Kernel &kernel;
  const ir::Table<ir::ValueId, ir::BlockId> &blockOf;
  const ir::Loop &loop;
};

} // namespace

bool isCounted(const ir::Kernel &kernel, const ir::Table<ir::ValueId, ir::BlockId> &blockOf,
               ir::LoopId id) {
  const ir::Loop &loop = kernel.loops[id];
  const CountedLoop counted(kernel, blockOf, loop);
  // Each iteration passes the header, and the latch if there is only one.
  const auto latches = llvm::to_vector(
      llvm::make_filter_range(kernel.blocks[loop.header].predecessors,
                              [&](ir::BlockId from) { return loop.contains(from); }));
  return counted.isLeftAt(loop.header) ||
         (latches.size() == 1 && counted.isLeftAt(latches.front()));
}

} // namespace gpuproof::interpreter
