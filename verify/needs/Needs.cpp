#include "verify/needs/Needs.h"

#include "verify/needs/Assessment.h"
#include "verify/refinement/Abstractions.h"
#include "verify/refinement/Instance.h"

#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

void letWrap(query::Query &query, llvm::ArrayRef<ir::LocationId> locations) {
  for (query::Assumption &assumption : query.assumptions)
    if (auto *claim = std::get_if<query::NoOverflow>(&assumption.claim))
      llvm::append_range(claim->exceptions, locations);
}

/// Buffers that nothing writes may overlap as they like.
void requireNoOverlap(Assessor &assessor) {
  const ir::Kernel &kernel = assessor.kernel;
  NoOverlap need{.hasAliases = !kernel.aliases.empty()};
  bool isAnyWritten = false;
  for (const ir::ObjectId id : kernel.objects.ids())
    if (const ir::Object &object = kernel.objects[id];
        object.isArgument && object.space != ir::Space::Shared &&
        llvm::any_of(kernel.blocks, [&](const ir::Block &block) {
          return llvm::any_of(block.instructions, [&](ir::ValueId use) {
            return kernel[use].detail == ir::Detail(id);
          });
        })) {
      need.buffers.push_back(object.name);
      isAnyWritten |= assessor.facts.pointsTo.written().test(indexOf(id));
    }
  if (need.buffers.size() > 1 && isAnyWritten)
    assessor.result.needs.push_back({std::move(need)});
}

/// Of the arithmetic that has to wrap, the task lets that at `handled` do so as far as it can.
Assessment assessTrace(const Task &task, const Instance &instance, const analysis::Facts &facts,
                       prover::ObligationBuilder &builder, llvm::ArrayRef<ir::LocationId> handled) {
  Assessor assessor(task, instance.task().query, facts, builder);
  std::vector<ir::LocationId> wrapping = findWrapping(assessor);
  llvm::erase_if(wrapping, [&](ir::LocationId at) { return llvm::is_contained(handled, at); });
  if (!wrapping.empty())
    return {std::move(wrapping)};
  if (task.query.checks.has(ir::Check::Bounds))
    assessFootprints(assessor);
  assessOverflow(assessor);
  assessAlignment(assessor);
  if (!task.query.launch.areOverlapsKnown)
    requireNoOverlap(assessor);
  for (const ir::ParameterId id : task.query.launch.narrowed)
    assessor.result.needs.push_back(
        {FitsArgument{facts.kernel.parameters[id].name, facts.kernel.parameters[id].width}});
  if (!task.query.launch.contiguous.empty())
    assessor.result.needs.push_back({result::Contiguous{task.query.launch.contiguous}});
  return std::move(assessor).finish();
}

/// With the first abstraction that leaves nothing to be gained. Empty if the instance has changed.
std::optional<Assessment> assessInstance(const Task &task, Instance &instance,
                                         llvm::ArrayRef<ir::LocationId> handled) {
  const analysis::Facts facts(instance.kernel());
  smt::Solver solver(task.environment);
  solver.effort = Effort::Low;
  UsedAssumptions used;
  Abstractions abstractions(instance.task(), facts, Arithmetic::Exact, solver, used);
  std::optional<Assessment> assessment;
  for (const Abstraction abstraction :
       {Abstraction::ClosedForms, Abstraction::Invariants, Abstraction::Unrolling}) {
    prover::ObligationBuilder *builder = abstractions.build(abstraction);
    // That trace has the same loops and more facts.
    prover::ObligationBuilder *explored =
        builder != nullptr && abstraction == Abstraction::ClosedForms
            ? abstractions.build(Abstraction::ExploredRanges)
            : nullptr;
    if (explored != nullptr)
      builder = explored;
    if (!abstractions.mustWrap().empty()) {
      instance.letWrap(abstractions.mustWrap());
      return std::nullopt;
    }
    if (builder != nullptr)
      assessment = assessTrace(task, instance, facts, *builder, handled);
    // Loops that had to be explored are costly to analyse further, and only a need is at stake.
    if (!assessment->wantsInvariants || (explored != nullptr && assessment->findings.empty()))
      break;
  }
  return assessment;
}

/// Lets the task's arithmetic wrap where it does at modest sizes, and adds those places.
Assessment assess(Task &task, llvm::ArrayRef<query::Assumption> inferred,
                  std::vector<ir::LocationId> &wrapping) {
  // Each round adds a place, so this ends.
  while (true) {
    Task instrumented = task;
    instrumented.query.isInstrumented = true;
    instrumented.query.assumptions.insert(instrumented.query.assumptions.begin(), inferred.begin(),
                                          inferred.end());
    Instance instance(std::move(instrumented));
    std::optional<Assessment> assessment;
    while (!assessment)
      assessment = assessInstance(task, instance, wrapping);
    if (assessment->wrapping.empty())
      return std::move(*assessment);
    letWrap(task.query, assessment->wrapping);
    llvm::append_range(wrapping, assessment->wrapping);
  }
}

bool isWideAccess(const ir::Instruction &instruction) {
  return instruction.opcode == ir::Opcode::CheckAlignment ||
         (instruction.shape && instruction.shape->alignment > 4);
}

/// A misaligned access stops the kernel, so it gets a quick look even beside another fault.
std::vector<Finding> findMisalignment(Task task, llvm::ArrayRef<query::Assumption> inferred) {
  if (!task.query.checks.has(ir::Check::Alignment) ||
      llvm::none_of(task.query.kernel->values, isWideAccess))
    return {};
  task.query.checks.enabled = {ir::Check::Alignment};
  const llvm::SaveAndRestore deadline(task.environment.deadline, CpuClock::now() + NeedsTime);
  std::vector<Finding> findings;
  try {
    std::vector<ir::LocationId> wrapping;
    findings = assess(task, inferred, wrapping).findings;
  } catch (const smt::LimitReached &) {
    return {};
  }
  llvm::erase_if(findings, [](const Finding &each) {
    return each.severity != Severity::Error || each.kind != FindingKind(ir::Check::Alignment);
  });
  return findings;
}

bool hasSeverity(const Assessment &assessment, Severity severity) {
  return llvm::is_contained(llvm::map_range(assessment.findings, std::mem_fn(&Finding::severity)),
                            severity);
}

DecisionWithNeeds combine(Decision decision, Assessment assessment) {
  const bool wasProved =
      decision.verdict == Verdict::Proved || decision.verdict == Verdict::Conditional;
  decision.usedAssumptions.suppressions.merge(assessment.suppressions);
  if (hasSeverity(assessment, Severity::Error))
    decision.verdict = Verdict::Bug;
  else if (wasProved && hasSeverity(assessment, Severity::Warning))
    decision.verdict = Verdict::Unknown;
  else if (wasProved && !assessment.conditions.empty())
    decision.verdict = Verdict::Conditional;

  if (decision.verdict == Verdict::Conditional) {
    llvm::append_range(decision.conditions, assessment.conditions);
    llvm::append_range(decision.findings, assessment.excused);
  } else if (wasProved && !decision.isProved()) {
    // Those conditions no longer give a proof, and the faults that they excuse distract.
    decision.conditions.clear();
    if (decision.verdict == Verdict::Bug)
      llvm::erase_if(decision.findings,
                     [](const Finding &each) { return each.severity == Severity::Warning; });
  }
  for (Finding &finding : assessment.findings)
    if (wasProved || finding.severity != Severity::Warning)
      decision.findings.push_back(std::move(finding));
  std::ranges::stable_sort(decision.findings, {}, &Finding::severity);
  if (decision.verdict != Verdict::Proved && decision.verdict != Verdict::Conditional)
    assessment.needs.clear();
  std::ranges::stable_sort(assessment.needs, {},
                           [](const Need &need) { return need.demand.index(); });
  return {std::move(decision), std::move(assessment.needs)};
}

} // namespace

DecisionWithNeeds decideWithNeeds(Task task, llvm::function_ref<Decision(const Task &)> decide) {
  std::vector<ir::LocationId> wrapping;
  std::vector<Finding> overflows;
  while (true) {
    const size_t wrappedInProof = wrapping.size();
    Decision decision = decide(task);
    // A baseline that holds one fault must not hide another.
    if (decision.verdict == Verdict::Bug && !task.options.listsEveryFault) {
      llvm::append_range(overflows, findMisalignment(task, decision.inferred));
      return combine(std::move(decision), {.findings = std::move(overflows)});
    }
    if (decision.isContradictory)
      return combine(std::move(decision), {.findings = std::move(overflows)});

    smt::Environment &environment = task.environment;
    const llvm::SaveAndRestore grace(environment.deadline,
                                     std::max(environment.deadline, CpuClock::now() + NeedsTime));
    const llvm::SaveAndRestore waste(environment.wasteBudget,
                                     environment.statistics.z3ResourcesInVain +
                                         environment.limits[Limit::Z3WasteOnceConditional]);
    Assessment assessment;
    try {
      assessment = assess(task, decision.inferred, wrapping);
    } catch (const smt::LimitReached &limit) {
      const bool isTooLarge = dynamic_cast<const smt::NumberTooLarge *>(&limit) != nullptr;
      const ir::Kernel &kernel = *task.query.kernel;
      decision.ranOutOfTime |= !isTooLarge;
      assessment.findings = {
          limitFinding(kernel.locations[kernel.location].position,
                       {isTooLarge ? LimitHit::Cause::NumberTooLarge : LimitHit::Cause::Time})};
    }
    if (wrapping.size() == wrappedInProof || decision.verdict == Verdict::Bug ||
        (decision.ranOutOfTime && decision.verdict == Verdict::Unknown))
      return combine(std::move(decision), std::move(assessment));
    // The next round may end at the harm that these do.
    overflows = std::move(assessment.findings);
    llvm::erase_if(overflows, [](const Finding &each) { return each.severity != Severity::Error; });
    task.log() << "starting again, as more arithmetic must wrap\n";
  }
}

} // namespace gpuproof::verify
