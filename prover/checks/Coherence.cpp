// Reads that a write of the same launch does not reach, although it is ordered before them
// (Lemma 13).
#include "prover/checks/Checks.h"

namespace gpuproof::prover {
namespace {

void requireNoEarlierWrite(CheckContext &context, const Event &write, Instance read,
                           Pairing pairing, Term isWrittenFirst) {
  const Term meet = overlap(accessOf(write), accessOf(read.event), *read.thread);
  if (!isWrittenFirst.isFalse() &&
      !context.builder.solver.refutesCheaply(meet & context.builder.setting(pairing)))
    context.discharge({ir::Check::Race, &write, &read.event, pairing},
                      meet & isWrittenFirst & write.guard & read(read.event.guard),
                      {{write}, {read.event, read.thread}});
}

/// `__ldg`, and a read of a surface.
void checkNonCoherent(CheckContext &context, const Event &write, const Event &read) {
  Substitution own = otherIterations(read.loop);
  requireNoEarlierWrite(context, write, {read, &own}, Pairing::WithinBlockOrSame,
                        precedes(write, {read, &own}));
  for (const Pairing pairing : {Pairing::WithinBlock, Pairing::BetweenBlocks}) {
    if (pairing == Pairing::BetweenBlocks && context.options.onlyWithinBlocks)
      continue;
    Substitution other = context.builder.secondThread(pairing, read.loop);
    requireNoEarlierWrite(context, write, {read, &other}, pairing,
                          context.happensBefore().mayHappenFirst(write, {read, &other}, pairing));
  }
}

/// In OpenCL a thread sees its own write to an image only after a fence. That of another thread
/// races unless a barrier on images, which is such a fence, lies between.
void checkOwnPixel(CheckContext &context, const Event &write, const Event &read) {
  Substitution own = otherIterations(read.loop);
  Terms holds{precedes(write, {read, &own})};
  for (const Event &fence : context.builder.trace.events) {
    if (fence.as<ProxyFence>() == nullptr)
      continue;
    if (&write < &fence && commonLoop(fence.loop, write.loop) == fence.loop)
      holds.push_back(negate(fence.guard & precedes(fence, {read, &own})));
    if (&fence < &read && commonLoop(fence.loop, read.loop) == fence.loop)
      holds.push_back(negate(own(fence.guard) & precedes(write, {fence, &own})));
  }
  requireNoEarlierWrite(context, write, {read, &own}, Pairing::WithinBlockOrSame,
                        read.guard.pool().all(holds));
}

} // namespace

void checkCoherence(CheckContext &context) {
  const Trace &trace = context.builder.trace;
  for (const Event &read : trace.events) {
    const auto *access = read.as<Access>();
    if (access == nullptr || access->writes ||
        !context.facts.pointsTo.written().test(indexOf(access->object)))
      continue;
    const bool isNonCoherent = access->is(ir::AccessMode::NonCoherent);
    const ir::Space space = context.facts.kernel.objects[access->object].space;
    if (space != ir::Space::Image && (!isNonCoherent || space == ir::Space::Private))
      continue;
    context.builder.solver.checkDeadline();
    for (const Event *write : trace.accessesTo(access->object))
      if (accessOf(*write).writes)
        (isNonCoherent ? checkNonCoherent : checkOwnPixel)(context, *write, read);
  }
}

} // namespace gpuproof::prover
