// Unrolls short loops, and runs the others for one round that stands for all.
#include "host/interpret/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::host {
namespace {

constexpr unsigned MaxRounds = 260;
/// A loop of launches whose counter runs longer is better said in terms of that counter.
constexpr unsigned MaxCountedLaunchingRounds = 33;
constexpr unsigned MaxLaunchingRounds = 66;
constexpr uint64_t MaxUnrolledSteps = 30'000;
constexpr uint64_t MaxUnrolledLaunchingSteps = 1'000'000;
constexpr unsigned MaxWidenings = 16;

void moveInto(std::map<Label, llvm::SmallVector<State, 1>> &whole,
              std::map<Label, llvm::SmallVector<State, 1>> &&part) {
  for (auto &[label, states] : part)
    whole[label].append(std::make_move_iterator(states.begin()),
                        std::make_move_iterator(states.end()));
}

} // namespace

bool Interpreter::mayLaunchIn(Label begin, Label end) {
  const Frame &own = frame();
  const auto instructions = llvm::ArrayRef(own.code.instructions);
  return llvm::any_of(instructions.slice(ir::indexOf(begin), ir::indexOf(end) - ir::indexOf(begin)),
                      [&](const Instruction &each) {
                        if (const auto *address = std::get_if<op::SymbolAddress>(&each.operation))
                          return context.graph.mayLaunch(
                              context.program.resolve({own.function.unit, address->symbol}));
                        const auto *call = std::get_if<op::Call>(&each.operation);
                        return call != nullptr &&
                               !std::holds_alternative<op::SymbolAddress>(
                                   instructions[ir::indexOf(call->callee)].operation);
                      });
}

void Interpreter::executeLoop(const op::Loop &operation, Label body) {
  Frame &own = frame();
  if (!own.waiting->empty() && own.waiting->begin()->first < operation.end)
    throw GiveUp();
  // A region that is older than the loop is one that it may carry from round to round.
  for (; own.declaredSlots < ir::indexOf(operation.firstSlot); ++own.declaredSlots)
    addressOfSlot(own, static_cast<SlotId>(own.declaredSlots));
  const auto [known, isNew] = launchingLoops.try_emplace(&operation);
  if (isNew)
    known->second = mayLaunchIn(body, operation.end);
  const Loop loop{operation, body, known->second};

  Waiting exits;
  const uint64_t budget = loop.launches ? MaxUnrolledLaunchingSteps : MaxUnrolledSteps;
  const bool mayUnroll =
      !isOverBudget && (loop.launches || !isHasty) && !context.longLoops.contains(&operation);
  const uint64_t before = steps;
  const Position *position = terms.here;
  if (!mayUnroll || !attempt(budget, [&] { unroll(loop, exits); })) {
    if (steps - before > budget / 4)
      context.longLoops.insert(&operation);
    exits.clear();
    terms.here = position;
    summarise(loop, exits);
  }
  memory.state = {};
  moveInto(*own.waiting, std::move(exits));
}

void Interpreter::runRound(const Loop &loop, Waiting &exits) {
  const llvm::SaveAndRestore here(terms.here);
  Waiting waiting;
  execute(loop.body, static_cast<Label>(ir::indexOf(loop.operation.end) - 1), waiting);
  moveInto(exits, std::move(waiting));
  for (uint32_t slot = ir::indexOf(loop.operation.firstSlot);
       slot < ir::indexOf(loop.operation.endSlot); ++slot)
    if (const std::optional<Term> address = frame().slots[slot])
      if (const std::optional<RegionId> region = memory.regionOf(*address)) {
        memory.state.regions.erase(*region);
        regions[*region].isDead = true;
        frame().slots[slot].reset();
      }
}

void Interpreter::unroll(const Loop &loop, Waiting &exits) {
  Unrolling own{&frame(), loop.launches ? MaxCountedLaunchingRounds : MaxRounds};
  const llvm::SaveAndRestore innermost(unrolling, &own);
  for (unsigned round = 0; memory.state.isReachable; ++round) {
    if (round == (loop.launches ? MaxLaunchingRounds : MaxRounds)) {
      context.longLoops.insert(&loop.operation);
      throw GiveUp();
    }
    runRound(loop, exits);
  }
}

/// Gives up unrolling as soon as it shows that the loop is open-ended or long.
void Interpreter::noteLoopTest(const op::Branch &test, Term condition) {
  if (unrolling == nullptr || unrolling->frame != &frame())
    return;
  if (!terms.constantOf(condition))
    throw GiveUp();
  const auto computeAt = [&](Register name) {
    return std::get_if<op::Compute>(&frame().code.instructions[ir::indexOf(name)].operation);
  };
  const op::Compute *comparison = computeAt(test.condition);
  while (comparison != nullptr && comparison->opcode == Opcode::Xor)
    comparison = computeAt(comparison->operands[0]);
  if (comparison == nullptr || comparison->operands.size() != 2 || comparison->function)
    return;
  const auto a = terms.signedOf(operand(comparison->operands[0]));
  const auto b = terms.signedOf(operand(comparison->operands[1]));
  auto &gaps = unrolling->gaps;
  if (!a || !b || gaps.size() == 3 || !llvm::isInt<48>(*a) || !llvm::isInt<48>(*b))
    return;
  gaps.push_back(std::abs(*b - *a));
  if (const int64_t pace = gaps.front() - gaps[gaps.size() / 2];
      gaps.size() == 3 && pace > 0 && pace == gaps[1] - gaps[2] &&
      gaps.front() / pace >= unrolling->mostRounds)
    throw GiveUp();
}

/// Runs rounds until the state at the head covers the one that comes round. Leaves that latter.
std::vector<Recurrence> Interpreter::findFixpoint(const Loop &loop, Widening &widening,
                                                  Waiting &exits) {
  const State entry = memory.state;
  const Checkpoint point = checkpoint();
  State head = entry;
  for (unsigned round = 0;; ++round) {
    if (round == MaxWidenings)
      throw GiveUp();
    // What is noted once holds from then on, also in the earlier part of the next round.
    const auto flags = std::pair(hasGraphs, hasUnknownCallbacks);
    runRound(loop, exits);
    State next = std::exchange(memory.state, std::move(head));
    const size_t exposed = memory.exposedFunctions.size();
    bool hasChanged = memory.widen(next, widening);
    if (exposed < memory.exposedFunctions.size()) {
      const State widened = memory.state;
      noteEscapedFunctions();
      hasChanged |= !widened.regions.differencesFrom(memory.state.regions).empty();
    }
    if (!hasChanged && flags == std::pair(hasGraphs, hasUnknownCallbacks)) {
      head = std::exchange(memory.state, std::move(next));
      break;
    }
    head = memory.state;
    // The functions that the widening has lost stay lost.
    const std::vector lost(memory.exposedFunctions.begin() +
                               static_cast<ptrdiff_t>(point.exposedFunctions),
                           memory.exposedFunctions.end());
    rollBack(point);
    llvm::append_range(memory.exposedFunctions, lost);
    exits.clear();
  }

  std::vector<Recurrence> recurrences;
  if (!memory.state.isReachable)
    return recurrences;
  Memory before(context.world, entry);
  Memory at(context.world, head);
  Memory after(context.world, memory.state);
  for (const auto &[address, value] : widening.variables)
    if (const unsigned width = terms.widthOf(value); at.load(address, width) == value)
      recurrences.push_back(
          {address, value, before.load(address, width), after.load(address, width)});
  return recurrences;
}

void Interpreter::summarise(const Loop &loop, Waiting &exits) {
  const State entry = memory.state;
  const Checkpoint point = checkpoint();
  const bool wantsClosedForms = loop.launches || !isHasty;
  const Widening start{terms.mark(), static_cast<RegionId>(regions.size())};
  const llvm::SaveAndRestore innermost(unrolling, static_cast<Unrolling *>(nullptr));
  const llvm::SaveAndRestore hasty(isHasty, isHasty || !loop.launches);
  const llvm::SaveAndRestore open(memory.openLoops, std::min(memory.openLoops, start.firstTerm));

  Widening widening = start;
  std::vector<Recurrence> recurrences = findFixpoint(loop, widening, exits);
  // The first run lets every changed pointer escape. The second follows those that are solved.
  if (const ClosedForms forms =
          wantsClosedForms ? solve(terms, widening, recurrences) : ClosedForms();
      !forms.values.empty()) {
    rollBack(point);
    exits.clear();
    memory.state = entry;
    widening = start;
    for (const auto &[address, value] : forms.values) {
      memory.replace(address, value);
      widening.solved.insert(address);
    }
    recurrences = findFixpoint(loop, widening, exits);
    boundRounds(terms, widening, forms,
                memory.state.isReachable ? memory.state.path.since(entry.path)
                                         : std::vector<Term>());
  }
  for (const Recurrence &recurrence : recurrences)
    addInvariant(terms, recurrence, memory.state.path);
}

} // namespace gpuproof::host
