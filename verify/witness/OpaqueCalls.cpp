#include "verify/witness/OpaqueCalls.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using Instructions = llvm::DenseSet<ir::ValueId>;
using Predicate = bool (*)(const ir::Instruction &);

enum class Direction : uint8_t { Forward, Backward };

bool isCall(const ir::Instruction &instruction) { return instruction.has<ir::OpaqueCall>(); }

/// A barrier of the block is left out: a call could pair with one only in a run that diverges.
bool maySynchronise(const ir::Instruction &instruction) {
  if (instruction.opcode == Opcode::Barrier)
    return groupOf(instruction) != ir::GroupKind::Block;
  return ir::maySynchronise(instruction.opcode);
}

/// The instructions that a path in this direction leads to from one that `isStart`.
Instructions reachableFrom(const ir::Kernel &kernel, Predicate isStart, Direction direction) {
  const bool isForward = direction == Direction::Forward;
  Instructions reached;
  llvm::SetVector<ir::BlockId> whole;
  for (const ir::Block &block : kernel.blocks) {
    std::vector<ir::ValueId> order = block.instructions;
    if (!isForward)
      std::ranges::reverse(order);
    const auto start = llvm::find_if(order, [&](ir::ValueId id) { return isStart(kernel[id]); });
    if (start == order.end())
      continue;
    reached.insert(std::next(start), order.end());
    whole.insert_range(isForward ? block.successors : block.predecessors);
  }
  for (size_t done = 0; done < whole.size(); ++done) {
    const ir::Block &block = kernel.blocks[whole[done]];
    reached.insert_range(block.instructions);
    whole.insert_range(isForward ? block.successors : block.predecessors);
  }
  return reached;
}

bool mayReadWrittenMemory(const ir::Instruction &instruction) {
  return hasKind(instruction.opcode, ir::OpcodeKind::Access, ir::OpcodeKind::AtomicAccess) &&
         instruction.width != 0 && !instruction.has<ir::AtLaunch>();
}

} // namespace

OpaqueCalls::OpaqueCalls(const ir::Kernel &kernel)
    : kernel(kernel), hasCalls(llvm::any_of(kernel.values, isCall)) {}

ir::Kernel OpaqueCalls::skipped() const {
  const Instructions afterCall = reachableFrom(kernel, isCall, Direction::Forward);
  ir::Kernel result = kernel;
  llvm::DenseMap<ir::ValueId, ir::ValueId> unknowns;
  for (ir::Block &block : result.blocks)
    for (const ir::ValueId id : std::exchange(block.instructions, {})) {
      if (!isCall(kernel[id]))
        block.instructions.push_back(id);
      if (afterCall.contains(id) && mayReadWrittenMemory(kernel[id]))
        block.instructions.push_back(unknowns[id] =
                                         result.values.add({.opcode = Opcode::Uncomputed,
                                                            .width = kernel[id].width,
                                                            .location = kernel[id].location}));
    }
  for (ir::Instruction &instruction : result.values)
    for (ir::ValueId &operand : instruction.operands)
      operand = unknowns.lookup_or(operand, operand);
  for (ir::Block &block : result.blocks)
    if (block.condition)
      block.condition = unknowns.lookup_or(*block.condition, *block.condition);
  return result;
}

/// A call may be a barrier, or take or release a lock. But one access can happen before another
/// thread's only if something synchronises after the first and something before the second.
std::vector<interpreter::Fault>
OpaqueCalls::certainAmong(std::vector<interpreter::Fault> faults) const {
  if (llvm::any_of(faults, [](const interpreter::Fault &fault) {
        return std::holds_alternative<interpreter::Divergence>(fault);
      }))
    return {};
  const Instructions released = reachableFrom(kernel, maySynchronise, Direction::Backward);
  const Instructions acquired = reachableFrom(kernel, maySynchronise, Direction::Forward);
  const auto mayPrecede = [&](const interpreter::Step &a, const interpreter::Step &b) {
    return released.contains(a.instruction) && acquired.contains(b.instruction);
  };
  std::erase_if(faults, [&](const interpreter::Fault &fault) {
    const auto *race = std::get_if<interpreter::Race>(&fault);
    return race == nullptr || race->cause != interpreter::Race::Cause::Unordered ||
           mayPrecede(race->first, race->second) || mayPrecede(race->second, race->first);
  });
  return faults;
}

} // namespace gpuproof::verify
