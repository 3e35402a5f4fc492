#include "query/Query.h"

#include "llvm/ADT/SetVector.h"

namespace gpuproof::query {
namespace {

/// Whether the condition is `input == 1 || input == 2 || ...`, with any constants.
bool listsValues(const Expression &condition, const Input &input) {
  if (condition.opcode == ir::Opcode::Or)
    return listsValues(condition.operands[0], input) && listsValues(condition.operands[1], input);
  return condition.opcode == ir::Opcode::Equal && condition.operands[0].asInput() == input &&
         condition.operands[1].asConstant();
}

} // namespace

LaunchSizes statedSizes(const ir::Kernel &kernel, LaunchSizes given) {
  if (!given.block)
    given.block = kernel.block;
  if (!given.grid && !given.globalSize)
    given.grid = kernel.grid;
  if (!given.cluster)
    given.cluster = kernel.cluster;
  return given;
}

Query makeQuery(ir::Kernel kernel, const LaunchSizes &given, Checks checks) {
  Launch launch{statedSizes(kernel, given)};
  const LaunchSizes &sizes = launch.sizes;
  launch.blockOrigin = sizes.block ? Origin::User : Origin::Default;
  launch.gridOrigin = sizes.grid || sizes.globalSize ? Origin::User : Origin::Default;
  launch.hasDefaultAxes =
      llvm::is_contained({launch.blockOrigin, launch.gridOrigin}, Origin::Default);
  return {.kernel = std::make_shared<const ir::Kernel>(std::move(kernel)),
          .launch = std::move(launch),
          .assumptions = {{Origin::Default, NoOverflow()}},
          .checks = std::move(checks)};
}

bool isEnumerated(const Query &query, const Input &input) {
  return llvm::any_of(query.assumptions, [&](const Assumption &assumption) {
    if (!isFromCaller(assumption.origin))
      return false;
    if (const auto *argument = std::get_if<ArgumentValue>(&assumption.claim))
      return input == Input(argument->parameter) && argument->value.asConstant();
    const auto *fact = std::get_if<Holds>(&assumption.claim);
    return fact != nullptr && listsValues(fact->condition, input);
  });
}

std::vector<std::pair<ir::ParameterId, uint64_t>> constantArguments(const Query &query) {
  std::vector<std::pair<ir::ParameterId, uint64_t>> arguments;
  const auto addIfConstant = [&](ir::ParameterId parameter, const Expression &value) {
    if (value.asConstant() && indexOf(parameter) < query.kernel->parameters.size())
      arguments.emplace_back(parameter, *value.asConstant());
  };
  for (const Assumption &assumption : query.assumptions) {
    if (!isFromCaller(assumption.origin))
      continue;
    if (const auto *argument = std::get_if<ArgumentValue>(&assumption.claim))
      addIfConstant(argument->parameter, argument->value);
    if (const auto *fact = std::get_if<Holds>(&assumption.claim);
        fact != nullptr && fact->condition.opcode == ir::Opcode::Equal)
      if (const auto *parameter = std::get_if<ir::ParameterId>(&fact->condition.operands[0].detail))
        addIfConstant(*parameter, fact->condition.operands[1]);
  }
  return arguments;
}

llvm::DenseSet<ir::ParameterId> argumentsConstrainedByUser(const ir::Kernel &kernel) {
  llvm::SetVector<ir::ValueId> slice;
  llvm::SetVector<ir::BlockId> earlier;
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel[id].has<ir::Precondition>() &&
          kernel[id].as<ir::Precondition>().origin == ir::Origin::User) {
        slice.insert(id);
        earlier.insert_range(block.predecessors);
      }
  // The left side of an `&&` or `||` is a branch on the way.
  for (size_t done = 0; done < earlier.size(); ++done) {
    const ir::Block &block = kernel.blocks[earlier[done]];
    earlier.insert_range(block.predecessors);
    if (block.condition)
      slice.insert(*block.condition);
  }
  llvm::DenseSet<ir::ParameterId> arguments;
  for (size_t done = 0; done < slice.size(); ++done) {
    const ir::Instruction &instruction = kernel[slice[done]];
    slice.insert_range(instruction.operands);
    if (const auto *argument = std::get_if<ir::ParameterId>(&instruction.detail))
      arguments.insert(*argument);
  }
  return arguments;
}

} // namespace gpuproof::query
