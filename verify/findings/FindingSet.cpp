#include "verify/findings/FindingSet.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {

FindingSet::FindingSet(const analysis::Facts &facts, const Task &task)
    : facts(facts), query(task.query), listsEveryFault(task.options.listsEveryFault),
      barriersBefore(facts.kernel.values.size()) {
  unsigned barriers = 0;
  for (const ir::Block &block : facts.kernel.blocks)
    for (ir::ValueId id : block.instructions) {
      barriersBefore[id] = barriers;
      barriers += facts.kernel[id].opcode == ir::Opcode::Barrier ? 1 : 0;
    }
}

Cause FindingSet::causeOf(const FaultSite &site) const {
  Cause cause = likelyCauseOf(site);
  if (!listsEveryFault)
    return cause;
  // The prover and the interpreter agree on both accesses of a race, but only on the first
  // instruction of other faults.
  std::set<Position> lines;
  for (ir::ValueId id :
       llvm::ArrayRef(site.instructions).take_front(site.check == ir::Check::Race ? 2 : 1))
    for (std::optional at = facts.kernel[id].location; at;
         at = facts.kernel.locations[*at].caller) {
      const Position &position = facts.kernel.locations[*at].position;
      lines.insert({position.file, position.line});
    }
  cause.lines.assign(lines.begin(), lines.end());
  // Unrolled or inlined copies of a line lie between other barriers.
  cause.place = {};
  return cause;
}

Cause FindingSet::likelyCauseOf(const FaultSite &site) const {
  const auto involves = [&](std::initializer_list<ir::Opcode> opcodes) {
    return llvm::any_of(site.instructions, [&](ir::ValueId id) {
      return llvm::is_contained(opcodes, facts.kernel[id].opcode);
    });
  };
  // An access to a peer that may be absent, or a misused mbarrier.
  if ((site.check == ir::Check::Race && site.instructions.size() == 1) ||
      (site.check == ir::Check::Async &&
       involves({ir::Opcode::AsyncCopy, ir::Opcode::MbarrierArrive, ir::Opcode::MbarrierWait})))
    return {site.check};
  // The stages of a pipeline all suffer from one wrong wait.
  if (site.check == ir::Check::Race && involves({ir::Opcode::AsyncCopy}))
    return {site.check, site.pairing, site.object};
  if (site.check == ir::Check::Race) {
    std::pair<unsigned, unsigned> phases = std::minmax(
        {barriersBefore[site.instructions.front()], barriersBefore[site.instructions.back()]});
    return {site.check, site.pairing, site.object,
            site.pairing == prover::Pairing::WithinBlock ? phases : std::pair(0U, 0U)};
  }
  // After one divergence, the barriers that follow pair up in no way worth reporting.
  if (site.check == ir::Check::Divergence || site.check == ir::Check::Coverage)
    return {site.check, std::nullopt, site.object};
  if (site.check == ir::Check::Bounds) {
    const ir::Instruction &access = facts.kernel[site.instructions.front()];
    bool isCheck = access.opcode == ir::Opcode::CheckIndex;
    if (auto objects =
            facts.pointsTo.targets(isCheck ? access.operands.back() : access.operands.front());
        objects.size() == 1 && !involves({ir::Opcode::WorkGroupCopy, ir::Opcode::AsyncCopy}))
      return {site.check, std::nullopt, objects.front()};
  }
  return {site.check,
          std::nullopt,
          std::nullopt,
          {facts.kernel.positionOf(site.instructions.front()).line, 0}};
}

void FindingSet::addFault(Evidence evidence) {
  if (shown.insert(causeOf(siteOf(evidence.fault))).second)
    faults.push_back(std::move(evidence));
}

void FindingSet::addNote(Finding note) {
  if (llvm::none_of(notes, [&](const Finding &other) { return other.message == note.message; }))
    notes.push_back(std::move(note));
}

std::vector<Finding> FindingSet::close(std::vector<Finding> warnings) {
  for (Evidence &evidence : incidental)
    if (llvm::none_of(
            shown, [&](const Cause &cause) { return cause.check == siteOf(evidence.fault).check; }))
      addFault(std::move(evidence));

  std::vector<Finding> findings;
  std::vector<const Evidence *> leaders;
  for (const Evidence &fault : faults) {
    Finding finding = describeFault(facts, query, fault);
    auto leader = llvm::find_if(leaders, [&](const Evidence *other) {
      return shareCause(facts, other->fault, fault.fault);
    });
    if (leader == leaders.end()) {
      leaders.push_back(&fault);
      findings.push_back(std::move(finding));
      continue;
    }
    Finding &first = findings[leader - leaders.begin()];
    llvm::append_range(first.origins, finding.origins);
    if (first.primary.position != finding.primary.position)
      first.related.push_back({finding.primary.position,
                               "for the same reason, a " + finding.message.text(),
                               finding.primary.calls});
  }

  // A doubt says little beside a fault of its kind, or beside what was not modelled at all.
  for (Finding &warning : warnings)
    if (llvm::none_of(findings, [&](const Finding &other) {
          bool isUnmodelled = other.kind == FindingKind(Shortfall::Unsupported);
          return other.message == warning.message ||
                 (other.severity == Severity::Error && other.kind == warning.kind &&
                  !listsEveryFault) ||
                 (isUnmodelled && std::holds_alternative<ir::Check>(warning.kind));
        }))
      findings.push_back(std::move(warning));
  llvm::append_range(findings, notes);
  return findings;
}

} // namespace gpuproof::verify
