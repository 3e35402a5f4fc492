#include "interpreter/state/Program.h"

#include "interpreter/state/Slice.h"
#include "ir/Effects.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace gpuproof::interpreter {
namespace {

using ir::BlockId;
using ir::Opcode;
using ir::ValueId;

/// The value of an instruction that is the same throughout the launch, if it plainly is.
std::optional<Value> fixedValue(const ir::Kernel &kernel, const Scenario &scenario,
                                const ir::Instruction &instruction) {
  switch (instruction.opcode) {
  case Opcode::Constant:
    return Value{instruction.as<ir::Bits>().value};
  case Opcode::Parameter: {
    const auto parameter = instruction.as<ir::ParameterId>();
    if (ir::indexOf(parameter) >= scenario.arguments.size() ||
        kernel.parameters[parameter].kind == ir::SourceType::Kind::Pointer)
      return Unknown;
    return Value{scenario.arguments[parameter] & lowBits(instruction.width)};
  }
  case Opcode::Address: {
    const auto object = instruction.as<ir::ObjectId>();
    return Value{llvm::is_contained(scenario.nullArguments, object) ? 0 : startOf(object)};
  }
  case Opcode::Uncomputed:
  case Opcode::Opaque:
  case Opcode::OtherThread:
    return Unknown;
  default:
    return std::nullopt;
  }
}

/// Numbers the instructions and branches in layout order, and gives for each value the last
/// number at which it may be live.
ir::Table<ValueId, uint32_t> findLastUses(const ir::Kernel &kernel,
                                          const ir::Table<ValueId, BlockId> &blockOf) {
  ir::Table<BlockId, uint32_t> ends(kernel.blocks.size());
  uint32_t position = 0;
  for (const BlockId block : kernel.blocks.ids()) {
    position += kernel.blocks[block].instructions.size();
    ends[block] = position++;
  }

  ir::Table<ValueId, uint32_t> lastUses(kernel.values.size());
  const auto use = [&](ValueId value, BlockId block, uint32_t until) {
    // A loop needs what was defined before it in every iteration.
    for (auto loop = kernel.blocks[block].loop;
         loop && !kernel.loops[*loop].contains(blockOf[value]); loop = kernel.loops[*loop].parent)
      until = ends[kernel.loops[*loop].last];
    lastUses[value] = std::max(lastUses[value], until);
  };
  for (const BlockId id : kernel.blocks.ids()) {
    const ir::Block &block = kernel.blocks[id];
    position = ends[id] - block.instructions.size();
    for (const ValueId value : block.instructions) {
      if (kernel[value].opcode == Opcode::Phi) {
        use(value, id, ends[id]); // Keeps the phis of a block apart, even unused ones.
        for (const auto [operand, from] : llvm::zip(kernel[value].operands, block.predecessors))
          use(operand, from, ends[from]);
      } else {
        use(value, id, position);
        for (const ValueId operand : kernel[value].operands)
          use(operand, id, position);
      }
      ++position;
    }
    if (block.condition)
      use(*block.condition, id, ends[id]);
  }
  return lastUses;
}

/// A linear scan with no limit on the number of registers.
class SlotAllocator {
public:
  explicit SlotAllocator(std::vector<Value> &registers) : registers(registers) {}

  Slot reserve(Value value) {
    registers.push_back(value);
    return registers.size() - 1;
  }

  Slot borrow(uint32_t from, uint32_t until) {
    Slot slot = 0;
    if (!loans.empty() && loans.top().first < from) {
      slot = loans.top().second;
      loans.pop();
    } else {
      slot = reserve({});
    }
    loans.emplace(until, slot);
    return slot;
  }

private:
  using Loan = std::pair<uint32_t, Slot>;
  std::vector<Value> &registers;
  std::priority_queue<Loan, std::vector<Loan>, std::greater<>> loans;
};

Operation decode(const ir::Kernel &kernel, const Program &program, ValueId value) {
  const ir::Instruction &instruction = kernel[value];
  Operation operation{.mask = lowBits(instruction.width),
                      .instruction = value,
                      .result = program.slots[value],
                      .opcode = instruction.opcode,
                      .assumesNoWrap = instruction.has<ir::NoWrap>(),
                      .hasMoreOperands = instruction.operands.size() > 3};
  for (auto [slot, operand] : llvm::zip(operation.operands, instruction.operands))
    slot = program.slots[operand];
  if (!instruction.operands.empty())
    operation.firstOperandWidth = kernel[instruction.operands[0]].width;
  return operation;
}

/// Unless `to` is a successor of `from`, the slice has none of its phis.
Edge decodeEdge(const ir::Kernel &kernel, const Program &program, const std::optional<Slice> &slice,
                BlockId from, BlockId to) {
  Edge edge{to};
  for (auto loop = kernel.blocks[from].loop; loop && !kernel.loops[*loop].contains(to);
       loop = kernel.loops[*loop].parent)
    ++edge.loopsLeft;

  const ir::Block &target = kernel.blocks[to];
  if (target.loop && kernel.loops[*target.loop].header == to)
    edge.arrival = from < to ? Edge::Arrival::EntersLoop : Edge::Arrival::RepeatsLoop;

  const size_t index = llvm::find(target.predecessors, from) - target.predecessors.begin();
  for (const ValueId phi : target.instructions) {
    if (kernel[phi].opcode != Opcode::Phi)
      break;
    if (!slice || slice->contains(phi))
      edge.moves.push_back({program.slots[phi], program.slots[kernel[phi].operands[index]]});
  }
  return edge;
}

void decodeBranch(const ir::Kernel &kernel, Program &program, const std::optional<Slice> &slice,
                  BlockId block) {
  Segment &segment = program.segments[block];
  if (const std::optional<BlockId> end = slice ? slice->bypassFrom(block) : std::nullopt)
    segment.bypass = decodeEdge(kernel, program, slice, block, *end);
  if (const std::optional<BlockId> end = slice ? slice->shortcutFrom(block) : std::nullopt) {
    segment.edges.push_back(decodeEdge(kernel, program, slice, block, *end));
    return;
  }
  if (const std::optional<ValueId> condition = kernel.blocks[block].condition)
    segment.condition = program.slots[*condition];
  for (const BlockId successor : kernel.blocks[block].successors)
    segment.edges.push_back(decodeEdge(kernel, program, slice, block, successor));
}

/// Accesses to the other objects cannot race and need no shadow.
ir::Table<ir::ObjectId, bool> findWrittenObjects(const ir::Kernel &kernel, const Program &program) {
  std::vector<ValueId> pointers;
  for (const Operation &operation : program.operations)
    llvm::append_range(pointers, pointersWritten(kernel[operation.instruction]));

  ir::Table<ir::ObjectId, bool> written(kernel.objects.size());
  for (const ValueId root : rootsOf(kernel, pointers)) {
    if (kernel[root].opcode != Opcode::Address)
      return ir::Table<ir::ObjectId, bool>(kernel.objects.size(), true);
    written[kernel[root].as<ir::ObjectId>()] = true;
  }
  return written;
}

unsigned flagOf(ir::Space space) {
  if (space == ir::Space::Private)
    return 0;
  return space == ir::Space::Shared  ? ir::FenceShared
         : space == ir::Space::Image ? ir::FenceImage
                                     : ir::FenceGlobal;
}

/// Finds which of the costlier means of the interpreter the kernel needs.
void findFeatures(const ir::Kernel &kernel, Program &program) {
  const auto has = [&](llvm::function_ref<bool(const ir::Instruction &)> test) {
    return llvm::any_of(program.operations, [&](const Operation &operation) {
      return test(kernel[operation.instruction]);
    });
  };
  const auto hasAnyOf = [&](std::initializer_list<Opcode> opcodes) {
    return has(
        [&](const ir::Instruction &each) { return llvm::is_contained(opcodes, each.opcode); });
  };
  program.hasPeers = hasAnyOf({Opcode::MapSharedRank});
  program.hasBulkCopies = has([](const ir::Instruction &each) {
    return each.has<ir::AsyncCopyKind>() && each.as<ir::AsyncCopyKind>().isBulk();
  });
  program.ordersByAtomics = (hasAnyOf({Opcode::Fence}) && hasAnyOf({Opcode::Atomic})) ||
                            has([](const ir::Instruction &each) {
                              return each.has<ir::AtomicAccess>() &&
                                     each.as<ir::AtomicAccess>().order != ir::MemoryOrder::Relaxed;
                            });
  const bool isAsynchronous =
      hasAnyOf({Opcode::AsyncCopy, Opcode::NamedBarrier, Opcode::MbarrierInit});
  program.meetsPartly =
      isAsynchronous || has([](const ir::Instruction &each) { return hasMembers(groupOf(each)); });
  program.ordersPartly =
      isAsynchronous || program.ordersByAtomics || program.hasPeers ||
      has([](const ir::Instruction &each) {
        return each.opcode == Opcode::Barrier && groupOf(each) != ir::GroupKind::Block;
      });

  // The order on shared memory also tells whether a peer is running.
  program.writtenSpaces = program.hasPeers ? ir::FenceShared : 0;
  for (const ir::ObjectId object : kernel.objects.ids()) {
    program.spaces.add(kernel.objects[object].space);
    program.writtenSpaces |= program.mayBeWritten[object] ? flagOf(program.spaces[object]) : 0;
  }
}

} // namespace

Program::Program(const ir::Kernel &kernel, const Scenario &scenario)
    : segments(kernel.blocks.size()), slots(kernel.values.size()), blockOf(kernel.values.size()),
      operationOf(kernel.values.size()), registers(1) {
  for (const BlockId block : kernel.blocks.ids())
    for (const ValueId value : kernel.blocks[block].instructions)
      blockOf[value] = block;

  const ir::Table<ValueId, uint32_t> lastUses = findLastUses(kernel, blockOf);
  std::optional<Slice> slice;
  if (!scenario.watched.empty())
    slice.emplace(kernel, blockOf, scenario.watched);
  SlotAllocator allocator(registers);
  const Slot slicedAway = allocator.reserve(Unknown);
  uint32_t position = 0;
  for (const BlockId block : kernel.blocks.ids()) {
    segments[block].begin = operations.size();
    for (const ValueId value : kernel.blocks[block].instructions) {
      if (slice && !slice->contains(value)) {
        slots[value] = slicedAway;
      } else if (const std::optional<Value> fixed = fixedValue(kernel, scenario, kernel[value])) {
        slots[value] = allocator.reserve(*fixed);
      } else {
        slots[value] = allocator.borrow(position, lastUses[value]);
        operationOf[value] = operations.size();
        if (kernel[value].opcode != Opcode::Phi)
          operations.push_back(decode(kernel, *this, value));
      }
      ++position;
    }
    segments[block].end = operations.size();
    ++position;
  }

  for (const BlockId block : kernel.blocks.ids())
    decodeBranch(kernel, *this, slice, block);
  mayBeWritten = findWrittenObjects(kernel, *this);
  findFeatures(kernel, *this);
}

} // namespace gpuproof::interpreter
