#include "verify/findings/FaultSite.h"

namespace gpuproof::verify {
namespace {

using ir::Check;

struct SiteFinder {
  FaultSite operator()(const interpreter::Race &race) const {
    bool isWithin = race.first.thread.block == race.second.thread.block;
    return {Check::Race,
            {race.first.instruction, race.second.instruction},
            isWithin ? prover::Pairing::WithinBlock : prover::Pairing::BetweenBlocks,
            race.place.object};
  }
  FaultSite operator()(const interpreter::Divergence &fault) const {
    FaultSite site{Check::Divergence, {fault.arrived.instruction}, prover::Pairing::WithinBlock};
    if (fault.otherStep)
      site.instructions.push_back(fault.otherStep->instruction);
    return site;
  }
  FaultSite operator()(const interpreter::Deadlock &fault) const {
    return {Check::Divergence, {fault.waiting.instruction}, prover::Pairing::WithinBlock};
  }
  FaultSite operator()(const interpreter::AbsentPeer &fault) const {
    const bool isOutside = fault.cause == interpreter::AbsentPeer::Cause::OutsideCluster;
    return {isOutside ? Check::Bounds : Check::Race, {fault.access.instruction}};
  }
  FaultSite operator()(const interpreter::OutOfBounds &fault) const {
    return {Check::Bounds, {fault.access.instruction}};
  }
  FaultSite operator()(const interpreter::BadIndex &fault) const {
    return {Check::Bounds, {fault.check.instruction}};
  }
  FaultSite operator()(const interpreter::Overflow &fault) const {
    return {Check::Overflow, {fault.check.instruction}};
  }
  FaultSite operator()(const interpreter::Misaligned &fault) const {
    return {Check::Alignment, {fault.check.instruction}};
  }
  FaultSite operator()(const interpreter::FailedAssertion &fault) const {
    return {Check::Assertion, {fault.assertion.instruction}};
  }
  FaultSite operator()(const interpreter::BadOperand &fault) const {
    return {checkOf(fault.rule), {fault.check.instruction}};
  }
  FaultSite operator()(const interpreter::AsyncMisuse &fault) const {
    return {Check::Async, {fault.step.instruction}};
  }
  FaultSite operator()(const interpreter::UndefinedUse &fault) const {
    return {.check = Check::Uninitialised,
            .instructions = {fault.source.instruction},
            .object = fault.place ? std::optional(fault.place->object) : std::nullopt,
            .use = fault.useLocation};
  }
  FaultSite operator()(const interpreter::BadCoverage &fault) const {
    FaultSite site{Check::Coverage, {}, std::nullopt, fault.place.object};
    for (const interpreter::Step &write : fault.writes)
      site.instructions.push_back(write.instruction);
    return site;
  }
};

} // namespace

FaultSite siteOf(const interpreter::Fault &fault) { return std::visit(SiteFinder(), fault); }

FaultSite siteOf(const prover::ProofObligation &subject) {
  FaultSite site{
      subject.check.value_or(ir::Check()), {subject.event->instruction}, subject.pairing};
  site.use = subject.use;
  if (subject.otherEvent != nullptr)
    site.instructions.push_back(subject.otherEvent->instruction);
  if (const auto *access = subject.event->as<prover::Access>())
    site.object = access->object;
  else if (const auto *extent = subject.event->as<prover::Extent>())
    site.object = extent->object;
  if (site.pairing == prover::Pairing::WithinBlockOrSame)
    site.pairing = prover::Pairing::WithinBlock;
  return site;
}

} // namespace gpuproof::verify
