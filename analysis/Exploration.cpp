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

/// By offset.
using Cells = std::map<int64_t, Cell>;

/// What is missing from any map is unknown.
struct State {
  ir::BlockId block;
  std::map<ir::ValueId, Known> values;
  /// Each object's contents, as an index into `Explorer::contents`, so that states share them.
  std::map<ir::ObjectId, size_t> memory;
  auto operator<=>(const State &) const = default;
};

/// A counter that indexes no private array only multiplies the states, so it is followed this far.
constexpr size_t MaxCounterValues = 32;

/// The values from which the addresses and contents of private memory and tables are computed.
llvm::SetVector<ir::ValueId> sourcesOfPrivateAccesses(const Facts &facts) {
  const ir::Kernel &kernel = facts.kernel;
  llvm::SetVector<ir::ValueId> sources;
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if ((kernel[id].opcode == Opcode::Load || kernel[id].opcode == Opcode::Store) &&
          llvm::any_of(facts.pointsTo.targets(kernel[id].operands[0]), [&](ir::ObjectId object) {
            return kernel.objects[object].space == ir::Space::Private ||
                   !kernel.objects[object].initializer.empty();
          }))
        sources.insert_range(kernel[id].operands);
  for (size_t done = 0; done < sources.size(); ++done)
    if (kernel[sources[done]].opcode != Opcode::Load)
      sources.insert_range(kernel[sources[done]].operands);
  return sources;
}

/// Nothing is computed from those, so to know some would only multiply the states.
bool holdsOnlyFloats(const ir::Kernel &kernel, ir::TypeId id) {
  const ir::SourceType &type = kernel.types[id];
  if (type.kind == ir::SourceType::Kind::Array)
    return holdsOnlyFloats(kernel, type.element);
  if (type.kind != ir::SourceType::Kind::Record || type.fields.empty())
    return type.kind == ir::SourceType::Kind::Float;
  // The half-precision types of libraries are structures around their bits.
  if (type.bytes == 2 && type.fields.size() == 1)
    return true;
  return llvm::all_of(type.fields, [&](const ir::SourceType::Field &field) {
    return holdsOnlyFloats(kernel, field.type);
  });
}

/// What becomes of a cell that a loop reads from an array which it also writes.
enum class Reads : uint8_t {
  /// It is forgotten, so that states do not differ in what lies above the top of a stack. If it is
  /// then read again, the exploration is given up.
  Pop,
  Keep,
};

class Explorer {
public:
  Explorer(const Facts &facts, Reads reads, size_t steps)
      : facts(facts), kernel(facts.kernel), reads(reads), steps(steps),
        lastUse(kernel.values.size()) {
    intern({});
    auto noteUse = [&](ir::ValueId used, ir::BlockId user) {
      // A value from outside a loop is needed again in each iteration.
      for (auto loop = kernel.blocks[user].loop;
           loop && !kernel.loops[*loop].contains(facts.flow.blockOf(used));
           loop = kernel.loops[*loop].parent) {
        user = kernel.loops[*loop].last;
        inputsOfLoops.insert({*loop, used});
      }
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

  std::optional<Exploration> run() {
    exitsFrom({ir::BlockId{0}}, std::nullopt);
    if (isGivenUp())
      return std::nullopt;
    for (ir::ValueId value : sometimesUnknown)
      result.ranges.erase(value);
    return result;
  }

  bool hasReadPoppedCell = false;

private:
  /// The search within a loop, or within the whole kernel.
  struct Search {
    std::optional<ir::LoopId> loop;
    std::vector<State> pending;
    std::set<State> seen = {};
    std::set<State> exits = {};
  };

  bool isGivenUp() const { return spent > steps || hasReadPoppedCell; }

  std::set<State> exitsFrom(State start, std::optional<ir::LoopId> loop) {
    Search search{loop, {std::move(start)}};
    while (!search.pending.empty() && !isGivenUp()) {
      State state = std::move(search.pending.back());
      search.pending.pop_back();
      runBlock(state, search);
    }
    return std::move(search.exits);
  }

  /// Values that a loop does not use would only multiply its states, so they go round it.
  void arrive(State state, ir::BlockId from, Search &search) {
    if (search.loop && !kernel.loops[*search.loop].contains(state.block)) {
      search.exits.insert(std::move(state));
      return;
    }
    if (kernel.blocks[state.block].predecessors.size() > 1 && !search.seen.insert(state).second)
      return;
    std::map<ir::ValueId, Known> unused;
    const std::optional<ir::LoopId> loop = kernel.blocks[state.block].loop;
    if (loop && !kernel.loops[*loop].contains(from))
      std::erase_if(state.values, [&](const auto &value) {
        return facts.flow.blockOf(value.first) < state.block &&
               !inputsOfLoops.contains({*loop, value.first}) && unused.insert(value).second;
      });
    if (unused.empty())
      return search.pending.push_back(std::move(state));
    const auto [summary, isNew] = summaries.try_emplace(state);
    if (isNew)
      summary->second = exitsFrom(state, loop);
    for (State after : summary->second) {
      for (const auto &value : unused)
        if (facts.flow.blockOf(value.first) < after.block && lastUse[value.first] >= after.block)
          after.values.insert(value);
      spent += after.values.size() + 1;
      arrive(std::move(after), state.block, search);
    }
  }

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
    ExploredRange &range =
        result.ranges.try_emplace(id, ExploredRange{number, number}).first->second;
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
    const Cells &cells = cellsOf(state, *pointer->object);
    auto found = cells.find(static_cast<int64_t>(pointer->bits));
    if (found == cells.end() || found->second.bytes != bytes)
      return std::nullopt;
    return found->second.value;
  }

  const Cells &cellsOf(const State &state, ir::ObjectId object) const {
    const auto found = state.memory.find(object);
    return *contents[found != state.memory.end() ? found->second : 0];
  }

  size_t intern(Cells cells) {
    spent += cells.size();
    const auto [entry, isNew] = indices.try_emplace(std::move(cells), contents.size());
    if (isNew)
      contents.push_back(&entry->first);
    return entry->second;
  }

  void write(State &state, const ir::Instruction &instruction, ir::ValueId destination) {
    const std::optional<Known> pointer = valueOf(state, destination);
    if (!pointer || !pointer->object || instruction.opcode != Opcode::Store) {
      for (const ir::ObjectId object : facts.pointsTo.targets(destination))
        state.memory.erase(object);
      return;
    }
    if (!facts.isRelevant.privateObjects().test(indexOf(*pointer->object)) ||
        holdsOnlyFloats(kernel, kernel.objects[*pointer->object].type))
      return;
    const auto offset = static_cast<int64_t>(pointer->bits);
    const unsigned bytes = kernel[instruction.operands[1]].width / 8;
    Cells cells = cellsOf(state, *pointer->object);
    std::erase_if(cells, [&](const auto &cell) {
      return cell.first < offset + bytes && offset < cell.first + cell.second.bytes;
    });
    if (std::optional<Known> value = valueOf(state, instruction.operands[1]))
      cells[offset] = {bytes, *value};
    state.memory[*pointer->object] = intern(std::move(cells));
  }

  void pop(State &state, ir::ValueId load) {
    const std::optional<Known> pointer = valueOf(state, kernel[load].operands[0]);
    const std::optional<ir::LoopId> loop = kernel.blocks[state.block].loop;
    if (!pointer || !pointer->object || !loop ||
        !facts.pointsTo.written(loop).test(indexOf(*pointer->object)))
      return;
    const auto offset = static_cast<int64_t>(pointer->bits);
    if (!cellsOf(state, *pointer->object).contains(offset)) {
      hasReadPoppedCell |= facts.isRelevant(load) && popped.contains({*pointer->object, offset});
      return;
    }
    popped.insert({*pointer->object, offset});
    Cells cells = cellsOf(state, *pointer->object);
    cells.erase(offset);
    state.memory[*pointer->object] = intern(std::move(cells));
  }

  /// Whether the block heads a loop with others inside it, and no other block leaves that.
  bool isOnlyExitOfNest(ir::BlockId header) const {
    const std::optional<ir::LoopId> id = kernel.blocks[header].loop;
    if (!id || kernel.loops[*id].header != header || headersOfOpenNests.contains(header))
      return false;
    const ir::Loop &loop = kernel.loops[*id];
    const auto isInside = std::bind_front(&ir::Loop::contains, &loop);
    return llvm::any_of(kernel.loops, [&](const ir::Loop &inner) { return inner.parent == id; }) &&
           llvm::all_of(kernel.blocks.ids(), [&](ir::BlockId each) {
             return !isInside(each) ||
                    llvm::all_of(kernel.blocks[each].successors, isInside) == (each != header);
           });
  }

  /// The value that a phi takes, unless it has had too many.
  std::optional<Known> widen(ir::ValueId phi, std::optional<Known> value) {
    if (!value || addressSources.contains(phi))
      return value;
    if (headersOfOpenNests.contains(facts.flow.blockOf(phi)))
      return std::nullopt;
    std::set<Known> &taken = counterValues[phi];
    if (taken.size() < MaxCounterValues)
      taken.insert(*value);
    return taken.contains(*value) ? value : std::nullopt;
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

  void runBlock(State &state, Search &search) {
    const ir::Block &block = kernel.blocks[state.block];
    result.reached.insert(state.block);
    spent += state.values.size() + state.memory.size() + 1;
    for (ir::ValueId id : block.instructions) {
      const ir::Instruction &instruction = kernel[id];
      for (ir::ValueId destination : pointersWritten(instruction))
        write(state, instruction, destination);
      if (!llvm::is_contained({Opcode::Constant, Opcode::Address, Opcode::Phi},
                              instruction.opcode) &&
          facts.isRelevant(id)) {
        define(state, id, compute(state, instruction));
        ++spent;
      }
      if (instruction.opcode == Opcode::Load && reads == Reads::Pop)
        pop(state, id);
    }
    std::optional<Known> condition =
        block.condition ? valueOf(state, *block.condition) : std::nullopt;
    if (block.condition && !condition && isOnlyExitOfNest(state.block))
      headersOfOpenNests.insert(state.block);
    for (auto [index, successor] : llvm::enumerate(block.successors))
      if (!condition || (condition->bits != 0) == (index == 0))
        arrive(follow(state, successor), state.block, search);
  }

  State follow(const State &before, ir::BlockId to) {
    State state{to, {}, before.memory};
    for (auto [id, value] : before.values)
      if (facts.flow.blockOf(id) < to && lastUse[id] >= to)
        state.values.emplace_hint(state.values.end(), id, value);
    const auto &predecessors = kernel.blocks[to].predecessors;
    size_t edge = llvm::find(predecessors, before.block) - predecessors.begin();
    for (ir::ValueId phi : phisOf(kernel, to))
      if (facts.isRelevant(phi))
        define(state, phi, widen(phi, valueOf(before, kernel[phi].operands[edge])));
    return state;
  }

  const Facts &facts;
  const ir::Kernel &kernel;
  Reads reads;
  size_t steps;
  /// The values from outside each loop that it uses.
  llvm::DenseSet<std::pair<ir::LoopId, ir::ValueId>> inputsOfLoops;
  /// The last block in layout order in which each value may still be needed.
  ir::Table<ir::ValueId, ir::BlockId> lastUse;
  const llvm::SetVector<ir::ValueId> addressSources = sourcesOfPrivateAccesses(facts);
  std::map<ir::ValueId, std::set<Known>> counterValues;
  /// These run any number of times, so each value of their counters would repeat all the work.
  llvm::DenseSet<ir::BlockId> headersOfOpenNests;
  std::set<std::pair<ir::ObjectId, int64_t>> popped;
  /// The first is empty.
  std::vector<const Cells *> contents;
  std::map<Cells, size_t> indices;
  /// The states in which a loop is left, for each in which it is entered.
  std::map<State, std::set<State>> summaries;
  Exploration result;
  llvm::DenseSet<ir::ValueId> sometimesUnknown;
  size_t spent = 0;
};

} // namespace

std::optional<Exploration> explore(const Facts &facts, size_t steps) {
  Explorer popping(facts, Reads::Pop, steps);
  std::optional<Exploration> all = popping.run();
  if (popping.hasReadPoppedCell)
    all = Explorer(facts, Reads::Keep, steps).run();
  if (!all)
    return std::nullopt;
  const ir::Kernel &kernel = facts.kernel;
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (isEffect(kernel[id].opcode) && !kernel[id].operands.empty())
        all->indices.insert(kernel[id].operands[0]);
  for (const ir::Loop &loop : kernel.loops)
    all->indices.insert_range(phisOf(kernel, loop.header));
  return all;
}

} // namespace gpuproof::analysis
