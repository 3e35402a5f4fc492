// Reads that a write of the same launch does not reach, although it is ordered before them.
//
// Two accesses that do not race are ordered one way or the other. Barriers, lock step and a thread
// itself order them as the program does, so only gates and tickets can put a write that comes later
// in the program before a read.
#include "prover/checks/Checks.h"
#include "prover/order/LastBlockRule.h"
#include "prover/order/Phases.h"
#include "prover/trace/ProgramOrder.h"

namespace gpuproof::prover {
namespace {

class CoherenceCheck {
public:
  CoherenceCheck(const ProofContext &context, Phases &phases, const LastBlock &lastBlock)
      : context(context), builder(context.builder), phases(phases), lastBlock(lastBlock) {
    for (const Event &event : builder.trace.events) {
      const auto *barrier = event.as<Barrier>();
      const auto *access = event.as<Access>();
      ordersThreads |= barrier != nullptr || event.as<Arrival>() != nullptr ||
                       (access != nullptr && access->mode == ir::AccessMode::ByWarp);
      ordersBlocks |= barrier != nullptr && barrier->participants.team > ir::GroupKind::Block;
    }
  }

  void checkNonCoherent(const Event &write, const Event &read) {
    Substitution later = laterIterations(read);
    ask({ir::Check::Race, &write, &read, Pairing::WithinBlockOrSame}, precedes(write, read, later),
        later);

    Substitution first;
    if (ordersThreads || context.options.warpSize) {
      Substitution second = builder.secondThread(Pairing::WithinBlock, read.loop);
      ask({ir::Check::Race, &write, &read, Pairing::WithinBlock},
          phases.orders(write, first, read, second) |
              (precedes(write, read, second) & negate(phases.orders(read, second, write, first))),
          second);
    }
    if (!context.options.onlyWithinBlocks) {
      Substitution second = builder.secondThread(Pairing::BetweenBlocks, read.loop);
      ask({ir::Check::Race, &write, &read, Pairing::BetweenBlocks},
          lastBlock.orders(write, first, read, second) |
              (precedes(write, read, second) & read.guard.pool().truth(ordersBlocks)),
          second);
    }
  }

  /// In OpenCL a thread sees its own write to an image only after a fence. That of another thread
  /// races unless a barrier on images, which is such a fence, lies between.
  void checkOwnPixel(const Event &write, const Event &read) {
    Substitution later = laterIterations(read);
    Terms holds{precedes(write, read, later)};
    for (const Event &fence : builder.trace.events) {
      if (fence.as<ProxyFence>() == nullptr)
        continue;
      if (&write < &fence && commonLoop(fence.loop, write.loop) == fence.loop)
        holds.push_back(negate(fence.guard & precedes(fence, read, later)));
      if (&fence < &read && commonLoop(fence.loop, read.loop) == fence.loop)
        holds.push_back(negate(later(fence.guard) & precedes(write, fence, later)));
    }
    ask({ir::Check::Race, &write, &read, Pairing::WithinBlockOrSame}, read.guard.pool().all(holds),
        later);
  }

private:
  /// The first thread again, when it comes to the event.
  static Substitution laterIterations(const Event &event) {
    Substitution later;
    for (const RolledLoop *loop = event.loop; loop != nullptr; loop = loop->parent)
      later.set(loop->iteration, loop->otherIteration);
    return later;
  }

  void ask(const ProofObligation &obligation, Term isWrittenFirst, Substitution &second) {
    const Event &write = *obligation.event;
    const Event &read = *obligation.otherEvent;
    const Term meet = overlap(accessOf(write), accessOf(read), second);
    if (!isWrittenFirst.isFalse() &&
        !builder.solver.refutesCheaply(meet & builder.setting(obligation.pairing)))
      context.discharge(obligation, meet & isWrittenFirst & write.guard & second(read.guard),
                        {ObligationBuilder::at(write), ObligationBuilder::at(read, &second)});
  }

  const ProofContext &context;
  ObligationBuilder &builder;
  Phases &phases;
  const LastBlock &lastBlock;
  /// Whether the kernel has anything that orders two threads of a block, or two blocks.
  bool ordersThreads = false;
  bool ordersBlocks = false;
};

} // namespace

void checkCoherence(const ProofContext &context, Phases &phases, const LastBlock &lastBlock) {
  CoherenceCheck check(context, phases, lastBlock);
  const std::vector<Event> &events = context.builder.trace.events;
  for (const Event &read : events) {
    const auto *access = read.as<Access>();
    if (access == nullptr || access->writes ||
        !context.facts.pointsTo.written().test(indexOf(access->object)))
      continue;
    const bool isNonCoherent = access->mode == ir::AccessMode::NonCoherent;
    const ir::Space space = context.facts.kernel.objects[access->object].space;
    if (space != ir::Space::Image && (!isNonCoherent || space == ir::Space::Private))
      continue;
    context.builder.solver.checkDeadline();
    for (const Event &write : events) {
      const auto *other = write.as<Access>();
      if (other == nullptr || !other->writes || other->object != access->object)
        continue;
      if (isNonCoherent)
        check.checkNonCoherent(write, read);
      else
        check.checkOwnPixel(write, read);
    }
  }
}

} // namespace gpuproof::prover
