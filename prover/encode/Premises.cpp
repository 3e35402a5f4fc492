// What the encoder takes for granted, held against the trace that it made.
#include "prover/encode/Encode.h"
#include "prover/order/HappensBefore.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// Whether two threads may be at unaligned barriers of which no one thread passes both. Only
/// counting them can then prove that they pair.
bool mayMeetAtDifferentBarriers(const analysis::Facts &facts, ObligationBuilder &builder) {
  llvm::SmallVector<const Event *> earlier;
  for (const Event &event : builder.trace.events) {
    if (!facts.kernel[event.instruction].has<ir::Unaligned>() || !event.guard.has(tag::Thread) ||
        llvm::any_of(earlier, [&](const Event *other) { return other->guard == event.guard; }))
      continue;
    Substitution second = builder.secondThread(Pairing::WithinBlock, event.loop);
    for (const Event *other : earlier)
      if (((other->guard & event.guard).isFalse() ||
           facts.flow.areExclusive(facts.flow.blockOf(other->instruction),
                                   facts.flow.blockOf(event.instruction))) &&
          !builder.refutes(other->guard & inSameIterations(*other, {event, &second}) &
                               second(event.guard),
                           Pairing::WithinBlock, {{*other}, {event, &second}}))
        return true;
    earlier.push_back(&event);
  }
  return false;
}

} // namespace

bool reviseOrdering(const analysis::Facts &facts, ObligationBuilder &builder,
                    OrderingModel &model) {
  if (!model.countsBarriers && mayMeetAtDifferentBarriers(facts, builder)) {
    model.countsBarriers = true;
    return true;
  }
  const CheckOptions options;
  HappensBefore order(facts, builder, options);
  analysis::ObjectSet reordered(facts.kernel.objects.size());
  for (ir::ObjectId object : facts.kernel.objects.ids())
    reordered[indexOf(object)] = !builder.trace.untracked.test(indexOf(object)) &&
                                 facts.kernel.objects[object].space != ir::Space::Private &&
                                 order.mayReorder(builder.trace.accessesTo(object));
  model.reordered |= reordered;
  return reordered.any();
}

std::vector<ir::ValueId> findUnprovedShuffles(ObligationBuilder &builder) {
  std::vector<ir::ValueId> unproved;
  for (const Event &event : builder.trace.events)
    if (const auto *call = event.as<Collective>();
        call != nullptr && call->source && !llvm::is_contained(unproved, event.instruction) &&
        !isSourcePresent(builder, event, call->source))
      unproved.push_back(event.instruction);
  return unproved;
}

} // namespace gpuproof::prover
