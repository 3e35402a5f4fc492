#include "analysis/Exploration.h"

#include "ir/Effects.h"
#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace gpuproof::analysis {
namespace {

using ir::Opcode;

/// A number, or an offset into an object.
struct Known {
  uint64_t bits;
  std::optional<ir::ObjectId> object = {};
  auto operator<=>(const Known &) const = default;
};

struct Cell {
  unsigned bytes;
  Known value;
  auto operator<=>(const Cell &) const = default;
};

/// What is missing from either map is unknown.
struct State {
  ir::BlockId block;
  std::map<ir::ValueId, Known> values;
  std::map<std::pair<ir::ObjectId, int64_t>, Cell> memory;
  auto operator<=>(const State &) const = default;
};

class Explorer {
public:
  explicit Explorer(const Facts &facts)
      : facts(facts), kernel(facts.kernel), lastUse(kernel.values.size()) {
    auto noteUse = [&](ir::ValueId used, ir::BlockId user) {
      // A value from outside a loop is needed again in each iteration.
      for (auto loop = kernel.blocks[user].loop;
           loop && !kernel.loops[*loop].contains(facts.flow.blockOf(used));
           loop = kernel.loops[*loop].parent)
        user = kernel.loops[*loop].last;
      lastUse[used] = std::max(lastUse[used], user);
    };
    for (ir::BlockId id : kernel.blocks.ids()) {
      const ir::Block &block = kernel.blocks[id];
      for (ir::ValueId value : block.instructions)
        for (auto [index, operand] : llvm::enumerate(kernel[value].operands))
          noteUse(operand, kernel[value].opcode == Opcode::Phi ? block.predecessors[index] : id);
      if (block.condition)
        noteUse(*block.condition, id);
    }
  }

  std::optional<ExploredRanges> run(size_t steps) {
    pending.push_back({ir::BlockId{0}});
    while (!pending.empty()) {
      State state = std::move(pending.back());
      pending.pop_back();
      runBlock(state);
      if (spent > steps)
        return std::nullopt;
    }
    for (ir::ValueId value : sometimesUnknown)
      ranges.erase(value);
    return ranges;
  }

private:
  std::optional<Known> valueOf(const State &state, ir::ValueId id) const {
    if (kernel[id].opcode == Opcode::Constant)
      return Known{kernel[id].as<ir::Bits>().value};
    if (kernel[id].opcode == Opcode::Address)
      return Known{0, kernel[id].as<ir::ObjectId>()};
    auto found = state.values.find(id);
    return found != state.values.end() ? std::optional(found->second) : std::nullopt;
  }

  void define(State &state, ir::ValueId id, std::optional<Known> value) {
    if (value)
      state.values[id] = *value;
    else
      state.values.erase(id);
    bool isPointer = !facts.pointsTo.targets(id).empty();
    if (!value || value->object.has_value() != isPointer) {
      sometimesUnknown.insert(id);
      return;
    }
    int64_t number = llvm::SignExtend64(value->bits, kernel[id].width);
    ExploredRange &range = ranges.try_emplace(id, ExploredRange{number, number}).first->second;
    range = {std::min(range.low, number), std::max(range.high, number)};
  }

  std::optional<Known> load(const State &state, std::optional<Known> pointer,
                            unsigned bytes) const {
    if (!pointer || !pointer->object)
      return std::nullopt;
    llvm::ArrayRef<uint8_t> table = kernel.objects[*pointer->object].initializer;
    if (pointer->bits < table.size() && pointer->bits + bytes <= table.size() &&
        !facts.pointsTo.written().test(indexOf(*pointer->object))) {
      uint64_t bits = 0;
      for (uint8_t byte : llvm::reverse(table.slice(pointer->bits, bytes)))
        bits = bits << 8 | byte;
      return Known{bits};
    }
    auto found = state.memory.find({*pointer->object, pointer->bits});
    if (found == state.memory.end() || found->second.bytes != bytes)
      return std::nullopt;
    return found->second.value;
  }

  void write(State &state, const ir::Instruction &instruction, ir::ValueId destination) const {
    std::optional<Known> pointer = valueOf(state, destination);
    bool isPlain = pointer && pointer->object && instruction.opcode == Opcode::Store;
    auto offset = static_cast<int64_t>(isPlain ? pointer->bits : 0);
    unsigned bytes = isPlain ? kernel[instruction.operands[1]].width / 8 : 0;
    auto targets = facts.pointsTo.targets(destination);
    std::erase_if(state.memory, [&](const auto &entry) {
      auto [object, start] = entry.first;
      return isPlain ? object == pointer->object && start < offset + bytes &&
                           offset < start + entry.second.bytes
                     : llvm::is_contained(targets, object);
    });
    if (!isPlain || !facts.isRelevant.privateObjects().test(indexOf(*pointer->object)))
      return;
    if (std::optional<Known> value = valueOf(state, instruction.operands[1]))
      state.memory[{*pointer->object, offset}] = {bytes, *value};
  }

  std::optional<Known> compute(const State &state, const ir::Instruction &instruction) const {
    llvm::SmallVector<std::optional<Known>, 3> inputs;
    for (ir::ValueId operand : instruction.operands)
      inputs.push_back(valueOf(state, operand));
    if (instruction.opcode == Opcode::Load)
      return load(state, inputs[0], instruction.width / 8);
    if (instruction.opcode == Opcode::Select && inputs[0])
      return inputs[inputs[0]->bits != 0 ? 1 : 2];
    if (instruction.opcode == Opcode::Math || llvm::is_contained(inputs, std::nullopt))
      return std::nullopt;
    if (instruction.opcode == Opcode::Offset && !inputs[1]->object)
      return Known{inputs[0]->bits + inputs[1]->bits, inputs[0]->object};

    llvm::SmallVector<ir::Scalar, 3> numbers;
    for (auto [input, operand] : llvm::zip(inputs, instruction.operands)) {
      if (input->object &&
          (instruction.opcode != Opcode::Equal || inputs[0]->object != inputs[1]->object))
        return std::nullopt;
      numbers.push_back({input->bits, kernel[operand].width});
    }
    std::optional<uint64_t> bits = ir::evaluate(instruction, numbers);
    return bits ? std::optional(Known{*bits}) : std::nullopt;
  }

  void runBlock(State &state) {
    const ir::Block &block = kernel.blocks[state.block];
    spent += block.instructions.size() + state.values.size() + state.memory.size() + 1;
    for (ir::ValueId id : block.instructions) {
      const ir::Instruction &instruction = kernel[id];
      for (ir::ValueId destination : pointersWritten(instruction))
        write(state, instruction, destination);
      if (!llvm::is_contained({Opcode::Constant, Opcode::Address, Opcode::Phi},
                              instruction.opcode) &&
          facts.isRelevant(id))
        define(state, id, compute(state, instruction));
    }
    std::optional<Known> condition =
        block.condition ? valueOf(state, *block.condition) : std::nullopt;
    for (auto [index, successor] : llvm::enumerate(block.successors))
      if (!condition || (condition->bits != 0) == (index == 0))
        follow(state, successor);
  }

  void follow(const State &before, ir::BlockId to) {
    State state{to, {}, before.memory};
    for (auto [id, value] : before.values)
      if (facts.flow.blockOf(id) < to && lastUse[id] >= to)
        state.values.emplace_hint(state.values.end(), id, value);
    const auto &predecessors = kernel.blocks[to].predecessors;
    size_t edge = llvm::find(predecessors, before.block) - predecessors.begin();
    for (ir::ValueId phi : phisOf(kernel, to))
      if (facts.isRelevant(phi))
        define(state, phi, valueOf(before, kernel[phi].operands[edge]));
    if (predecessors.size() == 1 || seen.insert(state).second)
      pending.push_back(std::move(state));
  }

  const Facts &facts;
  const ir::Kernel &kernel;
  /// The last block in layout order in which each value may still be needed.
  ir::Table<ir::ValueId, ir::BlockId> lastUse;
  std::vector<State> pending;
  std::set<State> seen;
  ExploredRanges ranges;
  llvm::DenseSet<ir::ValueId> sometimesUnknown;
  size_t spent = 0;
};

} // namespace

std::optional<ExploredRanges> explore(const Facts &facts, size_t steps) {
  const std::optional<ExploredRanges> all = Explorer(facts).run(steps);
  if (!all)
    return std::nullopt;
  ExploredRanges wanted;
  const ir::Kernel &kernel = facts.kernel;
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (isEffect(kernel[id].opcode) && !kernel[id].operands.empty())
        if (auto found = all->find(kernel[id].operands[0]); found != all->end())
          wanted.insert(*found);
  return wanted;
}

} // namespace gpuproof::analysis
