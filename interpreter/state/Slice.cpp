#include "interpreter/state/Slice.h"

#include "interpreter/state/CountedLoops.h"
#include "ir/Effects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::interpreter {
namespace {

using ir::BlockId;
using ir::Opcode;
using ir::ValueId;

/// Whether nothing changes if the instruction is left out, but that its own faults go unseen.
bool onlyLooks(const ir::Instruction &instruction) {
  return llvm::is_contained({Opcode::Load, Opcode::PixelLoad, Opcode::CheckIndex,
                             Opcode::CheckAlignment, Opcode::CheckOverflow},
                            instruction.opcode);
}

ir::Operands pointersChanged(const ir::Instruction &instruction) {
  return instruction.opcode == Opcode::LifetimeStart ? ir::Operands{instruction.operands[0]}
                                                     : pointersWritten(instruction);
}

} // namespace

Slice::Slice(const ir::Kernel &kernel, const ir::Table<ValueId, BlockId> &blockOf,
             llvm::ArrayRef<ir::ObjectId> watched)
    : kernel(kernel), blockOf(blockOf), writers(kernel.objects.size()) {
  for (const ir::Block &block : kernel.blocks)
    for (const ValueId id : block.instructions)
      for (const ir::ObjectId object : targetsOf(pointersChanged(kernel[id])))
        writers[object].push_back(id);
  for (const ir::LoopId loop : kernel.loops.ids())
    if (!isCounted(kernel, blockOf, loop) && mayWait(kernel.loops[loop])) {
      waitingHeaders.insert(kernel.loops[loop].header);
      keep(kernel.loops[loop].header);
    }
  for (const BlockId block : kernel.blocks.ids()) {
    if (kernel.blocks[block].successors.empty())
      keep(block);
    for (const ValueId id : kernel.blocks[block].instructions)
      if (isRoot(kernel[id], watched))
        execute(id);
  }
  closeOverData();
  while (addSteeringBranches())
    ;
}

Slice::Objects Slice::targetsOf(llvm::ArrayRef<ValueId> pointers) const {
  Objects objects;
  for (const ValueId root : rootsOf(kernel, pointers)) {
    if (kernel[root].opcode != Opcode::Address)
      return llvm::to_vector<2>(kernel.objects.ids());
    objects.push_back(kernel[root].as<ir::ObjectId>());
  }
  return objects;
}

bool Slice::isOnlyPrivate(const ir::Instruction &write) const {
  return llvm::all_of(targetsOf(pointersChanged(write)), [&](ir::ObjectId object) {
    return kernel.objects[object].space == ir::Space::Private;
  });
}

/// Whether the loop has no way out, or reads what another thread may write.
bool Slice::mayWait(const ir::Loop &loop) const {
  bool hasExit = false;
  for (const BlockId block : kernel.blocks.ids()) {
    if (!loop.contains(block))
      continue;
    hasExit |= llvm::any_of(kernel.blocks[block].successors,
                            [&](BlockId next) { return !loop.contains(next); });
    for (const ValueId id : kernel.blocks[block].instructions)
      for (const ir::ObjectId object : targetsOf(pointersRead(kernel[id])))
        if (kernel.objects[object].space != ir::Space::Private && !writers[object].empty())
          return true;
  }
  return !hasExit;
}

bool Slice::isRoot(const ir::Instruction &instruction, llvm::ArrayRef<ir::ObjectId> watched) const {
  using enum ir::Role;
  if (!isEffect(instruction.opcode))
    return false;
  if (!onlyLooks(instruction) &&
      (instruction.opcode != Opcode::Store || !isOnlyPrivate(instruction)))
    return true;
  return llvm::any_of(targetsOf(operandsWith(instruction, {Read, Written, Label})),
                      [&](ir::ObjectId object) { return llvm::is_contained(watched, object); });
}

/// The headers around it are kept too, since they count its iterations.
void Slice::keep(BlockId block) {
  kept.insert(block);
  for (auto loop = kernel.blocks[block].loop; loop; loop = kernel.loops[*loop].parent)
    kept.insert(kernel.loops[*loop].header);
}

void Slice::execute(ValueId id) {
  if (!executed.insert(id).second)
    return;
  keep(blockOf[id]);
  const ir::Instruction &instruction = kernel[id];
  for (const ValueId operand : controlOperands(instruction))
    needValue(operand);
  // What it reads must be unknown or right, and a private store that is left out leaves it stale.
  for (const ir::ObjectId object : targetsOf(pointersRead(instruction)))
    if (kernel.objects[object].space == ir::Space::Private)
      needContents(object);
  // The lanes compare the operands of a collective that gives nothing.
  if (instruction.opcode == Opcode::Collective && instruction.width == 0)
    needValue(id);
}

void Slice::needValue(ValueId id) {
  if (needed.insert(id).second)
    pending.push_back(id);
}

void Slice::needContents(ir::ObjectId object) {
  for (const ValueId writer : std::exchange(writers[object], {}))
    needValue(writer);
}

void Slice::closeOverData() {
  while (!pending.empty()) {
    const ValueId id = pending.back();
    pending.pop_back();
    execute(id);
    for (const ValueId operand : kernel[id].operands)
      needValue(operand);
    for (const ir::ObjectId object : targetsOf(pointersRead(kernel[id])))
      needContents(object);
    if (kernel[id].opcode == Opcode::Phi)
      for (const BlockId from : kernel.blocks[blockOf[id]].predecessors)
        keep(from);
  }
}

/// Inner branches go first, since an outer one may lead to two places only by way of them.
bool Slice::addSteeringBranches() {
  const size_t before = steering.size();
  for (const BlockId block : std::views::reverse(kernel.blocks.ids())) {
    const std::optional<ValueId> condition = kernel.blocks[block].condition;
    if (!condition || steering.contains(block) || shortcutFrom(block))
      continue;
    steering.insert(block);
    keep(block);
    needValue(*condition);
    closeOverData();
  }
  return steering.size() != before;
}

std::optional<BlockId> Slice::onlyEndFrom(BlockId start,
                                          llvm::function_ref<bool(BlockId)> isIdle) const {
  std::optional<BlockId> end;
  llvm::SetVector<BlockId> reached(llvm::from_range, kernel.blocks[start].successors);
  for (size_t done = 0; done < reached.size(); ++done)
    if (const BlockId block = reached[done]; isIdle(block))
      reached.insert_range(kernel.blocks[block].successors);
    else if (std::exchange(end, block))
      return std::nullopt;
  return end;
}

std::optional<BlockId> Slice::shortcutFrom(BlockId block) const {
  if (!kernel.blocks[block].condition || steering.contains(block))
    return std::nullopt;
  return onlyEndFrom(block, [&](BlockId each) { return !kept.contains(each); });
}

/// Whether the loop waits for nothing, and the rest of the slice cannot tell whether it ran.
bool Slice::isUnobserved(const ir::Loop &loop) const {
  const auto isFromLoop = [&](ValueId value) {
    return contains(value) && loop.contains(blockOf[value]);
  };
  return llvm::all_of(kernel.blocks.ids(), [&](BlockId id) {
    const ir::Block &block = kernel.blocks[id];
    const auto running =
        llvm::make_filter_range(block.instructions, [&](ValueId each) { return contains(each); });
    if (!loop.contains(id))
      return (!steering.contains(id) || !isFromLoop(*block.condition)) &&
             llvm::none_of(running, [&](ValueId user) {
               return llvm::any_of(kernel[user].operands, isFromLoop);
             });
    return !block.successors.empty() && !waitingHeaders.contains(id) &&
           llvm::all_of(running, [&](ValueId each) {
             return onlyLooks(kernel[each]) ||
                    (!isEffect(kernel[each].opcode) && pointersChanged(kernel[each]).empty());
           });
  });
}

std::optional<BlockId> Slice::bypassFrom(BlockId header) const {
  const std::optional<ir::LoopId> id = kernel.blocks[header].loop;
  if (!id || kernel.loops[*id].header != header || !kept.contains(header) ||
      !isUnobserved(kernel.loops[*id]))
    return std::nullopt;
  const std::optional<BlockId> end = onlyEndFrom(header, [&](BlockId block) {
    return kernel.loops[*id].contains(block) || !kept.contains(block);
  });
  const auto isNeededPhi = [&](ValueId each) {
    return kernel[each].opcode == Opcode::Phi && contains(each);
  };
  return end && llvm::none_of(kernel.blocks[*end].instructions, isNeededPhi) ? end : std::nullopt;
}

} // namespace gpuproof::interpreter
