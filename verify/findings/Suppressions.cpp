#include "verify/findings/Suppressions.h"

namespace gpuproof::verify {

const ir::Suppression *findSuppression(const ir::Kernel &kernel, ir::Check check,
                                       llvm::ArrayRef<ir::LocationId> locations) {
  for (const ir::Suppression &suppression : kernel.suppressions)
    for (ir::LocationId innermost : locations)
      for (std::optional<ir::LocationId> id = innermost; id; id = kernel.locations[*id].caller) {
        const Position &position = kernel.locations[*id].position;
        if (suppression.check == check && position.line == suppression.line &&
            position.file == suppression.directive.file)
          return &suppression;
      }
  return nullptr;
}

const ir::Suppression *findAllowedExit(const analysis::Facts &facts, ir::ValueId barrier) {
  const ir::Kernel &kernel = facts.kernel;
  if (kernel.suppressions.empty() || groupOf(kernel[barrier]) != ir::GroupKind::Block)
    return nullptr;
  std::vector<ir::LocationId> locations{kernel[barrier].location};
  for (ir::BlockId block : kernel.blocks.ids())
    if (block < facts.flow.blockOf(barrier) ||
        facts.flow.areExclusive(block, facts.flow.blockOf(barrier)))
      locations.push_back(kernel.blocks[block].location);
  return findSuppression(kernel, ir::Check::Divergence, locations);
}

const ir::Suppression *findSuppression(const analysis::Facts &facts, const FaultSite &site,
                                       bool isExit) {
  const ir::Kernel &kernel = facts.kernel;
  if (site.check == ir::Check::Divergence)
    return isExit && kernel[site.instructions.front()].opcode == ir::Opcode::Barrier
               ? findAllowedExit(facts, site.instructions.front())
               : nullptr;
  llvm::SmallVector<ir::LocationId> locations;
  for (ir::ValueId id : site.instructions)
    locations.push_back(kernel[id].location);
  if (site.use)
    locations.push_back(*site.use);
  return findSuppression(kernel, site.check, locations);
}

const ir::Suppression *findSuppression(const analysis::Facts &facts,
                                       const interpreter::Fault &fault) {
  const auto *divergence = std::get_if<interpreter::Divergence>(&fault);
  return findSuppression(facts, siteOf(fault),
                         divergence != nullptr &&
                             divergence->cause == interpreter::Divergence::Cause::Exited);
}

std::vector<ir::ValueId> barriersWithAllowedExits(const analysis::Facts &facts) {
  std::vector<ir::ValueId> barriers;
  for (const ir::Block &block : facts.kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (facts.kernel[id].opcode == ir::Opcode::Barrier && findAllowedExit(facts, id) != nullptr)
        barriers.push_back(id);
  return barriers;
}

bool isReported(const interpreter::Fault &fault, const query::Checks &checks) {
  const FaultSite site = siteOf(fault);
  return checks.has(site.check) &&
         !(checks.onlyWithinBlocks && site.pairing == prover::Pairing::BetweenBlocks);
}

analysis::ObjectSet objectsWithAllowedRaces(const analysis::Facts &facts) {
  const ir::Kernel &kernel = facts.kernel;
  analysis::ObjectSet objects(kernel.objects.size());
  for (const ir::Block &block : kernel.blocks)
    for (ir::ValueId id : block.instructions)
      if (isEffect(kernel[id].opcode) &&
          findSuppression(kernel, ir::Check::Race, kernel[id].location) != nullptr)
        for (ir::ValueId operand : kernel[id].operands)
          for (ir::ObjectId object : facts.pointsTo.targets(operand))
            objects.set(indexOf(object));
  return objects &= facts.pointsTo.written();
}

} // namespace gpuproof::verify
