// Runs a stretch of instructions.
#include "host/interpret/Arithmetic.h"
#include "host/interpret/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::host {

bool Interpreter::attempt(uint64_t budget, llvm::function_ref<void()> work) {
  const llvm::SaveAndRestore limit(stepLimit, std::min(stepLimit, steps + budget));
  const State state = memory.state;
  const Checkpoint point = checkpoint();
  try {
    work();
    return true;
  } catch (const GiveUp &) {
    memory.state = state;
    rollBack(point);
    return false;
  }
}

Term Interpreter::addressOfSlot(Frame &owner, SlotId slot) {
  std::optional<Term> &address = owner.slots[ir::indexOf(slot)];
  if (!address) {
    const Slot &declared = owner.code.slots[slot];
    address =
        memory.add({.kind = Region::Kind::Local,
                    .name = declared.name,
                    .bytes = declared.bytes != 0 ? std::optional(terms.constant(64, declared.bytes))
                                                 : std::nullopt});
  }
  return *address;
}

/// What the host assigns to a variable of the device goes to a copy that no kernel sees.
void Interpreter::forgetIfOnDevice(Term address) {
  const std::optional<RegionId> region = memory.regionOf(address);
  if (region && regions[*region].kind == Region::Kind::Global)
    if (const Variable &variable = *regions[*region].entity->variable();
        variable.isOnDevice && !variable.isManaged)
      memory.forgetRegion(address, {ir::Loss::Cause::Access, terms.here});
}

void Interpreter::jump(Label target) {
  if (memory.state.isReachable)
    (*frame().waiting)[target].push_back(std::exchange(memory.state, {}));
}

void Interpreter::branch(const op::Branch &branch) {
  const Term condition = memory.state.path.decide(terms, operand(branch.condition));
  if (branch.isLoopTest)
    noteLoopTest(branch, condition);
  if (const auto bit = terms.constantOf(condition)) {
    if (*bit != 0)
      jump(branch.target);
    return;
  }
  State other = memory.state;
  memory.assume(condition);
  jump(branch.target);
  memory.state = std::move(other);
  memory.assume(terms.negation(condition));
}

/// Takes the state to the handler of the present call, or out of the function. The destructors that
/// run on the way are not followed.
void Interpreter::raise() {
  Frame &own = frame();
  if (openHandlers == 0 || !memory.state.isReachable) {
    memory.state = {};
    return;
  }
  for (size_t slot = own.handler ? ir::indexOf(own.handler->firstSlot) : 0; slot < own.slots.size();
       ++slot)
    if (const auto destructor = own.code.slots[static_cast<SlotId>(slot)].destructor;
        destructor && own.slots[slot]) {
      const Entity function = context.program.resolve({own.function.unit, *destructor});
      calledLater.push_back(function);
      memory.escape(own.slots[slot].value_or(Term()));
      memory.clobber(exposeGlobalsOf(function) ? Reach::Named : Reach::Escaped,
                     {ir::Loss::Cause::UnreadCode, terms.here});
    }
  jump(own.handler ? own.handler->target : Unwinding);
}

void Interpreter::mayRaise() {
  if (openHandlers == 0 || !memory.state.isReachable || frames.empty())
    return;
  const Term throws = terms.lost(1, ir::Loss::Cause::LibraryCall);
  State goesOn = memory.state;
  memory.assume(throws);
  raise();
  memory.state = std::move(goesOn);
  memory.assume(terms.negation(throws));
}

void Interpreter::execute(Label begin, Label end, Waiting &waiting) {
  Frame &own = frame();
  const Unit &unit = *own.function.unit;
  const llvm::SaveAndRestore outer(own.waiting, &waiting);
  for (Label next = begin;;) {
    if (!memory.state.isReachable)
      next = waiting.empty() ? end : std::min(end, std::max(next, waiting.begin()->first));
    // The head of a loop does not stand for a path that jumps into its body.
    if (!waiting.empty() && waiting.begin()->first < next)
      throw GiveUp();
    if (!waiting.empty() && waiting.begin()->first == next) {
      // Those that parted last are joined first, so that their conditions cancel.
      for (const State &state : llvm::reverse(waiting.begin()->second))
        memory.join(state);
      waiting.erase(waiting.begin());
      noteEscapedFunctions();
    }
    if (next == end)
      return;
    if (++steps > stepLimit)
      throw GiveUp();

    const Instruction &instruction = own.code.instructions[ir::indexOf(next)];
    Term &result = own.registers[ir::indexOf(next)];
    next = static_cast<Label>(ir::indexOf(next) + 1);
    // What a library's own code loses is lost at the program's call.
    if (own.function->library() == nullptr)
      terms.here = &unit.module.positions[instruction.position];
    own.position = terms.here;
    const LossSite unread{ir::Loss::Cause::UnreadCode, terms.here};
    std::visit(
        llvm::makeVisitor(
            [&](const op::Stop &) { memory.state = {}; },
            [&](const op::Constant &each) { result = terms.constant(each.width, each.bits); },
            [&](const op::Lost &each) { result = terms.lost(each.width, each.cause); },
            [&](const op::Parameter &each) {
              const unsigned declared = own.code.parameters[each.index].width;
              const unsigned width = declared != 0 ? declared : ir::PointerWidth;
              const auto &values = own.invocation.values;
              // C lets a call disagree with the definition.
              result = each.index < values.size() && terms.widthOf(values[each.index]) == width
                           ? values[each.index]
                           : terms.lost(width, unread);
            },
            [&](const op::ResultAddress &) { result = own.result; },
            [&](const op::SlotAddress &each) { result = addressOfSlot(own, each.slot); },
            [&](const op::SymbolAddress &each) { result = addressOf({&unit, each.symbol}); },
            [&](const op::Compute &each) {
              llvm::SmallVector<Term, 3> operands;
              for (const Register name : each.operands)
                operands.push_back(operand(name));
              result = compute(terms, memory, regions, each, operands);
            },
            [&](const op::Subscript &each) {
              result = memory.subscript(operand(each.array), operand(each.offset), each.bytes);
            },
            [&](const op::Load &each) {
              result = memory.load(operand(each.address), each.width);
              if (each.isVolatile)
                memory.escape(
                    std::exchange(result, terms.lost(each.width, ir::Loss::Cause::Access)));
            },
            [&](const op::Store &each) {
              memory.store(operand(each.address), operand(each.value));
              forgetIfOnDevice(operand(each.address));
            },
            [&](const op::Copy &each) {
              memory.copy(operand(each.destination), operand(each.source), each.bytes);
              forgetIfOnDevice(operand(each.destination));
            },
            [&](const op::Zero &each) {
              memory.fill(operand(each.address), each.bytes, terms.constant(8, 0));
            },
            [&](const op::Forget &each) {
              memory.forget(operand(each.address),
                            each.bytes != 0 ? std::optional(each.bytes) : std::nullopt, unread);
            },
            [&](const op::Freeze &each) { memory.freeze(operand(each.address)); },
            [&](const op::Call &each) { result = call(each); },
            [&](const op::Jump &each) { jump(each.target); },
            [&](const op::Branch &each) { branch(each); },
            [&](const op::Loop &each) { executeLoop(each, std::exchange(next, each.end)); },
            [&](const op::Throw &each) {
              const llvm::SaveAndRestore handler(own.handler, each.handler);
              const llvm::SaveAndRestore open(openHandlers, openHandlers + (each.handler ? 1 : 0));
              raise();
            }),
        instruction.operation);
    noteEscapedFunctions();
  }
}

} // namespace gpuproof::host
