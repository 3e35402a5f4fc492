// What the claim `NoOverflow` assumes.
#include "query/NoOverflow.h"

#include "analysis/BackwardSlice.h"
#include "analysis/ControlFlow.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;

/// The values that must stay below something for `loop` to go on, and whether that test reads them
/// as signed. Only such a counter can end its loop without wrapping, and only in that reading.
class UpperBounds {
public:
  UpperBounds(const ir::Kernel &kernel, const ir::Loop &loop) : kernel(kernel), loop(loop) {
    llvm::SetVector<ir::BlockId> goesRound = analysis::cycleOf(kernel, loop);
    for (ir::BlockId id : goesRound)
      if (const ir::Block &block = kernel.blocks[id];
          block.condition &&
          goesRound.contains(block.successors[0]) != goesRound.contains(block.successors[1]))
        require(*block.condition, goesRound.contains(block.successors[0]), block);
  }

  /// Empty if the value is not bounded, or is so in both readings.
  std::optional<bool> isSigned(ir::ValueId value) const {
    bool asSigned = bounded.contains({value, 1});
    return asSigned != bounded.contains({value, 0}) ? std::optional(asSigned) : std::nullopt;
  }

private:
  /// The loop goes on only if `condition`, which `block` holds or uses, is `truth`.
  void require(ir::ValueId condition, bool truth, const ir::Block &block) {
    const ir::Instruction &test = kernel[condition];
    if (test.opcode == Opcode::ULess || test.opcode == Opcode::SLess) {
      bound(test.operands[truth ? 0 : 1], test.opcode == Opcode::SLess);
    } else if (test.opcode == Opcode::Xor &&
               kernel[test.operands[1]].detail == ir::Detail(ir::Bits{1}) &&
               kernel[test.operands[1]].opcode == Opcode::Constant) {
      require(test.operands[0], !truth, block);
    } else if (test.opcode == (truth ? Opcode::And : Opcode::Or)) {
      for (ir::ValueId operand : test.operands)
        require(operand, truth, block);
    } else if (test.opcode == Opcode::Select &&
               kernel[test.operands[truth ? 2 : 1]].opcode == Opcode::Constant &&
               (kernel[test.operands[truth ? 2 : 1]].as<ir::Bits>().value != 0) != truth) {
      // That is how optimised code writes `&&` and `||`.
      require(test.operands[0], truth, block);
      require(test.operands[truth ? 1 : 2], truth, block);
    } else if (test.opcode == Opcode::Phi && &block != &kernel.blocks[loop.header] &&
               llvm::is_contained(block.instructions, condition)) {
      requireShortCircuit(test, truth, block);
    }
  }

  /// In `a && b`, the test `a` is a branch that brings the failing constant to the phi.
  void requireShortCircuit(const ir::Instruction &phi, bool truth, const ir::Block &join) {
    auto fails = [&](ir::ValueId value) {
      return kernel[value].opcode == Opcode::Constant &&
             (kernel[value].as<ir::Bits>().value != 0) != truth;
    };
    if (llvm::count_if(phi.operands, fails) + 1 != static_cast<ptrdiff_t>(phi.operands.size()))
      return;
    for (auto [operand, from] : llvm::zip(phi.operands, join.predecessors)) {
      const ir::Block &source = kernel.blocks[from];
      if (!fails(operand))
        require(operand, truth, source);
      else if (source.condition)
        require(*source.condition, &kernel.blocks[source.successors[0]] != &join, source);
    }
  }

  void bound(ir::ValueId value, bool asSigned) {
    if (!bounded.insert({value, asSigned ? 1 : 0}).second)
      return;
    const ir::Instruction &source = kernel[value];
    if (source.opcode == Opcode::ZExt || source.opcode == Opcode::SExt)
      bound(source.operands[0], source.opcode == Opcode::SExt);
    // A bound on a sum that may wrap says nothing of its parts.
    else if (source.has<ir::NoWrap>() && source.as<ir::NoWrap>() == ir::NoWrap::Signed && asSigned)
      for (ir::ValueId operand :
           llvm::ArrayRef(source.operands).take_front(source.opcode == Opcode::Sub ? 1 : 2))
        bound(operand, asSigned);
  }

  const ir::Kernel &kernel;
  const ir::Loop &loop;
  llvm::DenseSet<std::pair<ir::ValueId, unsigned>> bounded;
};

/// Rewrites `(int)((long)counter + x)`, as in `i += get_local_size(0)`, as `counter + (int)x`.
void narrowStep(ir::Builder &builder, ir::ValueId counter, ir::ValueId step) {
  ir::Kernel &kernel = builder.kernel;
  if (kernel[step].opcode != Opcode::Extract || kernel[step].as<ir::Bits>().value != 0)
    return;
  const ir::Instruction sum = kernel[kernel[step].operands[0]];
  const auto *widened = llvm::find_if(sum.operands, [&](ir::ValueId operand) {
    const ir::Instruction &source = kernel[operand];
    return (source.opcode == Opcode::SExt || source.opcode == Opcode::ZExt) &&
           source.operands[0] == counter;
  });
  if (sum.opcode != Opcode::Add || widened == sum.operands.end())
    return;
  const unsigned width = kernel[step].width;
  for (const ir::BlockId block : kernel.blocks.ids())
    if (llvm::is_contained(kernel.blocks[block].instructions, step))
      builder.insertBefore(block, step);
  const ir::ValueId amount =
      builder.extract(sum.operands[widened == sum.operands.begin() ? 1 : 0], 0, width);
  kernel.values[step] = {Opcode::Add, width, {counter, amount}, {}, builder.location};
}

/// Marks `step` if it moves `counter` up. A shift becomes the product that it stands for.
void markCounterStep(ir::Builder &builder, ir::ValueId counter, ir::ValueId step, bool isSigned) {
  ir::Kernel &kernel = builder.kernel;
  narrowStep(builder, counter, step);
  ir::Instruction instruction = kernel[step];
  auto &operands = instruction.operands;
  bool commutes = instruction.opcode == Opcode::Add || instruction.opcode == Opcode::Mul;
  if ((!commutes && instruction.opcode != Opcode::Shl) || instruction.has<ir::NoWrap>())
    return;
  if (commutes && operands[1] == counter)
    std::swap(operands[0], operands[1]);
  if (operands[0] != counter)
    return;

  const ir::Instruction amount = kernel[operands[1]];
  bool isConstant = amount.opcode == Opcode::Constant;
  uint64_t constant = isConstant ? amount.as<ir::Bits>().value : 0;
  if (constant >> (instruction.width - 1) != 0 ||
      (instruction.opcode != Opcode::Add && !isConstant))
    return;
  if (instruction.opcode == Opcode::Shl) {
    if (constant >= instruction.width - 1)
      return;
    instruction.opcode = Opcode::Mul;
    operands[1] = builder.constant(amount.width, uint64_t{1} << constant);
  }
  instruction.detail = isSigned ? ir::NoWrap::Signed : ir::NoWrap::Counter;
  kernel.values[step] = instruction;
}

} // namespace

void markDefaultNoOverflow(ir::Builder &builder) {
  ir::Kernel &kernel = builder.kernel;
  for (const ir::Loop &loop : kernel.loops) {
    UpperBounds bounds(kernel, loop);
    for (ir::ValueId phi : analysis::phisOf(kernel, loop.header))
      // A narrower counter can wrap in runs that people really make.
      if (std::optional<bool> isSigned = bounds.isSigned(phi); isSigned && kernel[phi].width >= 32)
        for (auto [from, step] : llvm::zip(kernel.blocks[loop.header].predecessors,
                                           llvm::to_vector(kernel[phi].operands)))
          if (from >= loop.header)
            markCounterStep(builder, phi, step, *isSigned);
  }

  const analysis::BackwardSlice isRelevant(kernel, analysis::PointsTo(kernel));
  for (ir::ValueId value : kernel.values.ids())
    if (kernel[value].has<ir::NoWrap>() && !isRelevant(value))
      kernel.values[value].detail = std::monostate();
}

} // namespace gpuproof::query
