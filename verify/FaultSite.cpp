#include "verify/FaultSite.h"

namespace gpuproof::verify {
namespace {

using ir::Check;

struct SiteFinder {
  FaultSite operator()(const replay::Race &race) const {
    bool isWithin = race.first.thread.block == race.second.thread.block;
    return {Check::Race,
            {race.first.instruction, race.second.instruction},
            isWithin ? smt::Pairing::WithinBlock : smt::Pairing::BetweenBlocks,
            race.place.object};
  }
  FaultSite operator()(const replay::Divergence &fault) const {
    FaultSite site{Check::Divergence, {fault.arrived.instruction}, smt::Pairing::WithinBlock};
    if (fault.otherStep)
      site.instructions.push_back(fault.otherStep->instruction);
    return site;
  }
  FaultSite operator()(const replay::Deadlock &fault) const {
    return {Check::Divergence, {fault.waiting.instruction}, smt::Pairing::WithinBlock};
  }
  FaultSite operator()(const replay::AbsentPeer &fault) const {
    const bool isOutside = fault.cause == replay::AbsentPeer::Cause::OutsideCluster;
    return {isOutside ? Check::Bounds : Check::Race, {fault.access.instruction}};
  }
  FaultSite operator()(const replay::OutOfBounds &fault) const {
    return {Check::Bounds, {fault.access.instruction}};
  }
  FaultSite operator()(const replay::BadIndex &fault) const {
    return {Check::Bounds, {fault.check.instruction}};
  }
  FaultSite operator()(const replay::FailedAssertion &fault) const {
    return {Check::Assertion, {fault.assertion.instruction}};
  }
  FaultSite operator()(const replay::BadOperand &fault) const {
    return {checkOf(fault.rule), {fault.check.instruction}};
  }
  FaultSite operator()(const replay::AsyncMisuse &fault) const {
    return {Check::Async, {fault.step.instruction}};
  }
  FaultSite operator()(const replay::BadCoverage &fault) const {
    FaultSite site{Check::Coverage, {}, std::nullopt, fault.place.object};
    for (const replay::Step &write : fault.writes)
      site.instructions.push_back(write.instruction);
    return site;
  }
};

} // namespace

FaultSite siteOf(const replay::Fault &fault) { return std::visit(SiteFinder(), fault); }

FaultSite siteOf(const smt::Subject &subject) {
  FaultSite site{
      subject.check.value_or(ir::Check()), {subject.event->instruction}, subject.pairing};
  if (subject.otherEvent != nullptr)
    site.instructions.push_back(subject.otherEvent->instruction);
  if (const auto *access = subject.event->as<smt::Access>())
    site.object = access->object;
  else if (const auto *extent = subject.event->as<smt::Extent>())
    site.object = extent->object;
  if (site.pairing == smt::Pairing::WithinBlockOrSame)
    site.pairing = smt::Pairing::WithinBlock;
  return site;
}

} // namespace gpuproof::verify
