#include "verify/findings/FindingSet.h"

#include "verify/findings/Advice.h"
#include "verify/findings/RaceWindow.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

/// Whether two findings say the same, wherever they are. No two faults do, as each has its own run.
bool sayTheSame(const Finding &a, const Finding &b) {
  const auto isInB = [&]<typename T>(const T &problem) {
    if constexpr (std::equality_comparable<T>)
      return std::holds_alternative<T>(b.problem) && std::get<T>(b.problem) == problem;
    return false;
  };
  return a.kind == b.kind && a.allowedBecause == b.allowedBecause && std::visit(isInB, a.problem);
}

} // namespace

Failure failureAt(const ir::Kernel &kernel, const FaultSite &site) {
  if (site.instructions.empty())
    return {site.check, {kernel.location, kernel.location}};
  return {site.check,
          {kernel[site.instructions.front()].location, kernel[site.instructions.back()].location}};
}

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
  using enum ir::CheckInfo::Grouping;
  using ir::Opcode;
  const auto involves = [&](std::initializer_list<Opcode> opcodes) {
    return llvm::any_of(site.instructions, [&](ir::ValueId id) {
      return llvm::is_contained(opcodes, facts.kernel[id].opcode);
    });
  };

  const auto lineOnly = [&] {
    return Cause{.check = site.check,
                 .place = {facts.kernel.positionOf(site.instructions.front()).line, 0}};
  };
  switch (ir::infoOf(site.check).grouping) {
  case ByLine:
    return lineOnly();
  case ByObject:
    return {.check = site.check, .object = site.object};
  case ByArray: {
    const ir::Instruction &first = facts.kernel[site.instructions.front()];
    const auto objects = facts.pointsTo.targets(
        first.opcode == Opcode::CheckIndex ? first.operands.back() : first.operands.front());
    return objects.size() == 1 && !involves({Opcode::WorkGroupCopy, Opcode::AsyncCopy})
               ? Cause{.check = site.check, .object = objects.front()}
               : lineOnly();
  }
  case ByCopy:
    return involves({Opcode::AsyncCopy, Opcode::MbarrierArrive, Opcode::MbarrierWait})
               ? Cause{site.check}
               : lineOnly();
  case ByBarrierInterval: {
    // A fault of one access is that the block which owns the memory may not be running.
    if (site.instructions.size() == 1)
      return {site.check};
    Cause cause{site.check, site.pairing, site.object};
    // No barrier of a block orders two blocks, and one wrong wait harms all stages of a pipeline.
    if (site.pairing == prover::Pairing::WithinBlock && !involves({Opcode::AsyncCopy}))
      cause.place = std::minmax(barriersBefore[site.instructions.front()],
                                barriersBefore[site.instructions.back()]);
    return cause;
  }
  }
  llvm_unreachable("invalid grouping");
}

std::vector<Failure> FindingSet::failures() const {
  const auto all = llvm::map_range(
      faults, [&](const Evidence &each) { return failureAt(facts.kernel, siteOf(each.fault)); });
  return {all.begin(), all.end()};
}

void FindingSet::addFault(Evidence evidence) {
  if (shown.insert(causeOf(siteOf(evidence.fault))).second)
    faults.push_back(std::move(evidence));
}

void FindingSet::addNote(Finding note) {
  if (llvm::none_of(notes, std::bind_front(sayTheSame, std::cref(note))))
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
    Finding finding = findingOf(facts, query, fault.scenario, fault.fault);
    auto leader = llvm::find_if(leaders, [&](const Evidence *other) {
      return shareCause(facts, other->fault, fault.fault);
    });
    if (leader == leaders.end()) {
      nameNeededArguments(WitnessVariations(facts, query, fault.scenario, fault.fault),
                          finding.advice);
      leaders.push_back(&fault);
      findings.push_back(std::move(finding));
      continue;
    }
    Finding &first = findings[leader - leaders.begin()];
    llvm::append_range(first.origins, finding.origins);
    if (first.primary.position != finding.primary.position) {
      first.related.push_back({finding.primary.position, finding.primary.calls});
      llvm::append_range(std::get<result::Race>(first.problem).conflicts,
                         std::get<result::Race>(finding.problem).conflicts);
    }
  }

  // An open obligation says little beside a fault of its kind, or beside an unmodelled construct.
  for (Finding &warning : warnings)
    if (llvm::none_of(findings, [&](const Finding &other) {
          bool isUnmodelled = other.kind == FindingKind(Incompleteness::Unsupported);
          return sayTheSame(other, warning) ||
                 (other.severity == Severity::Error && other.kind == warning.kind &&
                  !listsEveryFault) ||
                 (isUnmodelled && std::holds_alternative<ir::Check>(warning.kind));
        }))
      findings.push_back(std::move(warning));
  llvm::append_range(findings, notes);
  return findings;
}

} // namespace gpuproof::verify
