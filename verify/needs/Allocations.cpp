// Holds accesses against an allocation that the host may keep in step with them by means that were
// not read, such as the contents of a table of indices.
#include "verify/findings/Advice.h"
#include "verify/needs/Assessment.h"

namespace gpuproof::verify {
namespace {

using smt::Term;

/// Whether nothing steers the access but stated values and those that the size is made of.
bool isSteeredBySize(Assessor &assessor, const prover::Event &event, Term size) {
  const prover::Launch &launch = assessor.trace.launch;
  const Term offset = accessOf(event).offset;
  smt::Terms parts{offset, event.guard};
  if (llvm::any_of(parts, [](Term each) {
        return each.has(prover::tag::Data | prover::tag::Opaque | prover::tag::Unsolved);
      }))
    return false;
  llvm::append_range(parts, launch.gridSize);
  llvm::append_range(parts, launch.blockSize);
  smt::Terms inputs = assessor.inputs.inputsOf(parts);
  // Where the kernel's own guard bounds the access, a lost launch size only says who makes it.
  const auto isLostSize = [&](Term input) {
    return assessor.inputs.isLost(input) && !assessor.inputs.isArgument(input);
  };
  if (llvm::any_of(inputs, isLostSize))
    if (const Term bound = assessor.upperBound(offset, event.guard);
        bound && llvm::none_of(assessor.inputs.inputsOf(bound), isLostSize))
      llvm::erase_if(inputs, isLostSize);
  const auto isInSize = [&](Term input) { return size && contains(size, input); };
  return llvm::all_of(assessor.inputs.openAmong(inputs), isInSize) &&
         llvm::all_of(inputs, [&](Term input) {
           return !assessor.inputs.isLost(input) || isInSize(input) ||
                  !assessor.inputs.openAmong(input).empty();
         });
}

/// Returns whether the fault is settled: reported, or allowed.
bool report(Assessor &assessor, Suspicion suspicion, Term size) {
  prover::Counterexample &candidate = suspicion.candidate;
  if (!candidate.answer.isSatisfied() || assessor.hasFault(ir::Check::Bounds))
    return false;
  suspicion.allocation = {accessOf(*suspicion.event).object};
  if (size) {
    candidate.answer.model = assessor.builder.solver.shrink(
        candidate.formula, *candidate.answer.model, assessor.inputs.inputsOf(candidate.formula));
    const smt::Integer bytes = candidate.answer.model->evaluate(size);
    candidate.formula = candidate.formula & equal(size, bytes);
    suspicion.allocation = {accessOf(*suspicion.event).object, static_cast<int64_t>(bytes)};
  }
  if (assessor.isAllowed(suspicion))
    return true;
  Finding fault = assessor.replay(suspicion);
  if (fault.severity != Severity::Error || isInDoubt(fault))
    return false;
  assessor.report(std::move(fault));
  return true;
}

/// An index that is negative whatever the arguments are needs no size to be a fault.
bool checkStart(Assessor &assessor, const prover::Event &event, std::optional<uint64_t> known) {
  const auto before = static_cast<smt::Integer>(known.value_or(0));
  const Term offset = accessOf(event).offset;
  const Term least = assessor.bounds.lower(offset, assessor.factsAt(event.guard));
  if (least && least.constant() >= -before)
    return true;
  const auto suspicion = assessor.suspect(ir::Check::Bounds, event, atMost(offset, -before - 1));
  if (suspicion && least && least.constant() && known == 0U &&
      !event.guard.has(prover::tag::Data) && !assessor.isFromData(offset, event))
    return report(assessor, *suspicion, {});
  return !suspicion;
}

bool checkEnd(Assessor &assessor, const prover::Event &event, Term size, bool isInDoubt) {
  const Term end = accessOf(event).offset + accessOf(event).bytes;
  const std::optional<Suspicion> suspicion =
      assessor.suspect(ir::Check::Bounds, event, less(size, end));
  if (!suspicion)
    return true;
  assessor.approximationOf(*suspicion);
  if (isInDoubt || !isSteeredBySize(assessor, event, size))
    return false;
  // An empty allocation, or one of an absurd size, shows nothing about the kernel.
  const std::optional<Suspicion> ordinary =
      assessor.suspect(ir::Check::Bounds, event,
                       less(size, end) & atLeast(size, 1) &
                           assessor.inputs.areModest(assessor.inputs.inputsOf(size)));
  return ordinary && report(assessor, *ordinary, size);
}

} // namespace

void holdAgainstAllocation(Assessor &assessor, ir::ObjectId buffer,
                           std::vector<const prover::Event *> &accesses) {
  const std::optional<query::KnownAllocation> allocation = allocationOf(assessor.query, buffer);
  if (!allocation)
    return;
  const Term size = assessor.trace.sizes[allocation->standIn];
  std::vector<const prover::Event *> left;
  for (const prover::Event *event : accesses) {
    assessor.builder.solver.checkDeadline();
    const bool isStartChecked = (allocation->claim.before || size) &&
                                checkStart(assessor, *event, allocation->claim.before);
    if (!size || !checkEnd(assessor, *event, size, allocation->claim.isInDoubt) || !isStartChecked)
      left.push_back(event);
  }
  if (allocation->claim.isShared)
    left = accesses;
  // A need speaks of the whole buffer.
  if (left.empty() || assessor.hasFault(ir::Check::Bounds))
    accesses.clear();
  if (left.empty() && size)
    assessor.extents.push_back(size);
}

} // namespace gpuproof::verify
