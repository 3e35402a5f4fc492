#include "verify/Inputs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using llvm::formatv;

constexpr size_t MaxNamedArguments = 4;

/// All that flows into these values, the nearest first. It is followed through private and shared
/// memory and other lanes, and from a loop's variable to the loop's test.
llvm::SetVector<ir::ValueId> valuesBehind(const analysis::Facts &facts,
                                          llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  ir::Table<ir::ObjectId, std::vector<ir::ValueId>> stored(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks)
    for (const ir::ValueId id : block.instructions)
      if (kernel[id].opcode == Opcode::Store)
        for (const ir::ObjectId object : facts.pointsTo.targets(kernel[id].operands[0]))
          if (kernel.objects[object].space != ir::Space::Global)
            stored[object].push_back(kernel[id].operands[1]);

  llvm::SetVector<ir::ValueId> slice(llvm::from_range, culprits);
  for (size_t done = 0; done < slice.size(); ++done) {
    const ir::ValueId id = slice[done];
    const ir::Instruction &instruction = kernel[id];
    if (instruction.opcode == Opcode::Load)
      for (const ir::ObjectId object : facts.pointsTo.targets(instruction.operands[0]))
        slice.insert_range(std::exchange(stored[object], {}));
    if (!isEffect(instruction.opcode) || instruction.opcode == Opcode::Collective)
      slice.insert_range(instruction.operands);
    if (instruction.opcode == Opcode::Phi && culprits.size() == 1)
      if (const ir::Block &block = kernel.blocks[facts.flow.blockOf(id)];
          block.loop && block.condition &&
          &kernel.blocks[kernel.loops[*block.loop].header] == &block)
        slice.insert(*block.condition);
  }
  return slice;
}

} // namespace

std::optional<Sentence> dataHelp(const analysis::Facts &facts,
                                 llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  std::vector<ir::ObjectId> inputs;
  for (const ir::ValueId id : valuesBehind(facts, culprits)) {
    if (kernel[id].opcode == Opcode::Atomic && culprits.size() == 2)
      return Sentence("the index comes from the atomic on line ", kernel.positionOf(id),
                      ", yet two threads get the same; if the host's initial values rule that out, "
                      "say so with `// gpuproof: requires ...`, and if either thread may win, with "
                      "`allow race -- REASON`");
    if (kernel[id].opcode == Opcode::Load)
      llvm::copy_if(
          facts.pointsTo.targets(kernel[id].operands[0]), std::back_inserter(inputs),
          [&](ir::ObjectId target) {
            const ir::Object &object = kernel.objects[target];
            return (object.space == ir::Space::Global || object.space == ir::Space::Constant) &&
                   object.initializer.empty() && !facts.pointsTo.written().test(indexOf(target));
          });
  }
  if (inputs.empty())
    return std::nullopt;
  const ir::Object &object = kernel.objects[inputs.front()];
  std::string directives = "`// gpuproof: assume ...`";
  if (culprits.size() == 2 && object.isArgument && !object.distinct && !object.sorted)
    directives = formatv("`// gpuproof: distinct {0}`, `sorted {0}` or `assume ...`", object.name);
  return formatv("this depends on the data in '{0}'; if the host rules that data out, say so "
                 "with {1}",
                 object.name, directives)
      .str();
}

std::optional<std::string> argumentHelp(const analysis::Facts &facts, const query::Query &query,
                                        llvm::ArrayRef<ir::ValueId> culprits) {
  const ir::Kernel &kernel = facts.kernel;
  const llvm::DenseSet<ir::ParameterId> stated = argumentsInPreconditions(kernel);
  const bool mayBoundGrid =
      !stated.empty() || llvm::any_of(query.assumptions, [](const query::Assumption &each) {
        return isFromCaller(each.origin);
      });
  llvm::SmallVector<std::string> names;
  for (const ir::ValueId id : valuesBehind(facts, culprits)) {
    std::string name;
    if (const auto *argument = std::get_if<ir::ParameterId>(&kernel[id].detail);
        argument != nullptr && !stated.contains(*argument) && !isEnumerated(query, *argument) &&
        !kernel.parameters[*argument].isOfHost &&
        kernel.parameters[*argument].kind <= ir::SourceType::Kind::Unsigned)
      name = "'" + kernel.parameters[*argument].name + "'";
    if (const auto *read = std::get_if<ir::LaunchQuery>(&kernel[id].detail);
        read != nullptr && read->value == ir::LaunchValue::BlockId && culprits.size() == 1 &&
        !(kernel.grid && (*kernel.grid)[read->axis]) && !mayBoundGrid)
      name = "the number of blocks";
    if (!name.empty() && !llvm::is_contained(names, name))
      names.push_back(name);
  }
  if (names.empty())
    return std::nullopt;
  if (names.size() > MaxNamedArguments) {
    names.truncate(MaxNamedArguments);
    names.back() = "others";
  }
  const std::string last = names.pop_back_val();
  return formatv("this depends on {0}{1}{2}; if the host rules out such values as the witness has, "
                 "say so with `// gpuproof: requires ...`",
                 llvm::join(names, ", "), names.empty() ? "" : " and ", last)
      .str();
}

llvm::DenseSet<ir::ParameterId> argumentsInPreconditions(const ir::Kernel &kernel) {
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

} // namespace gpuproof::verify
