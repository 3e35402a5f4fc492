#include "ir/Effects.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {

Role roleOf(const Instruction &instruction, size_t operand) {
  const OperandInfo *info = infoOf(instruction.opcode).operandAt(operand);
  assert(info != nullptr && "more operands than the opcode has");
  if (info->role == Role::Updated && instruction.has<AtomicAccess>() &&
      instruction.as<AtomicAccess>().operation == AtomicOperation::Load)
    return Role::Read;
  if (info->role == Role::Updated && instruction.has<AsyncCopyKind>() &&
      instruction.as<AsyncCopyKind>().completion != Completion::Phase)
    return Role::Control;
  if (instruction.has<Collective>() && instruction.as<Collective>().kind == CollectiveKind::Agree)
    return Role::Control;
  return info->role;
}

Operands operandsWith(const Instruction &instruction, std::initializer_list<Role> roles) {
  Operands found;
  for (const auto [index, operand] : llvm::enumerate(instruction.operands))
    if (llvm::is_contained(roles, roleOf(instruction, index)))
      found.push_back(operand);
  return found;
}

Operands rootsOf(const Kernel &kernel, llvm::ArrayRef<ValueId> pointers) {
  Operands roots;
  llvm::SmallDenseSet<ValueId> seen;
  for (Operands pending(pointers); !pending.empty();) {
    const ValueId value = pending.pop_back_val();
    if (!seen.insert(value).second)
      continue;
    if (kindOf(kernel[value].opcode) == OpcodeKind::Forwarding)
      llvm::append_range(pending, operandsWith(kernel[value], {Role::Forwarded}));
    else
      roots.push_back(value);
  }
  return roots;
}

} // namespace gpuproof::ir
