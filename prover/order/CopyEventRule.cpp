#include "prover/order/CopyEventRule.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

class Lookahead {
public:
  Lookahead(const Trace &trace, Term event, const Event *until)
      : trace(trace), pool(event.pool()), event(event), until(until),
        // Stands for the copy's event while iteration numbers are being replaced.
        named(pool.variable("named", event->range, tag::Placeholder)) {
    for (const RolledLoop *loop = until != nullptr ? until->loop : nullptr; loop != nullptr;
         loop = loop->parent)
      second.set(loop->iteration, loop->otherIteration);
  }

  Term from(const Event &copy) {
    Terms conditions;
    size_t position = &copy - trace.events.data();
    for (const RolledLoop *loop = copy.loop; loop != nullptr; loop = loop->parent) {
      Term k = loop->iteration;
      conditions.append({missesIn(position, loop->end, loop), successorFacts(*loop, 1),
                         implies(loop->continues, Substitution(k, k + 1)(missesFrom(*loop)))});
      position = loop->end;
    }
    conditions.push_back(missesIn(position, trace.events.size(), nullptr));
    return Substitution(named, event)(pool.all(conditions));
  }

private:
  /// Of these events in one iteration of `loop` that is reached.
  Term missesIn(size_t begin, size_t end, const RolledLoop *loop) {
    Terms conditions;
    for (const Event &wait : llvm::ArrayRef(trace.events).slice(begin, end - begin)) {
      if (wait.loop != loop || wait.as<WaitEvents>() == nullptr)
        continue;
      Term isInTime = until != nullptr ? precedes(wait, *until, second) : pool.truth(true);
      for (Term listed : wait.as<WaitEvents>()->events)
        conditions.push_back(negate(wait.guard & isInTime & equal(listed, named)));
    }
    for (const RolledLoop &inner : trace.loops) {
      if (inner.parent != loop || inner.begin < begin || inner.end > end || !matters(inner))
        continue;
      Term atFirst = Substitution(inner.iteration, pool.constant(0))(missesFrom(inner));
      Term atLast =
          Substitution(inner.iteration, inner.last)(missesIn(inner.begin, inner.end, &inner));
      conditions.push_back(implies(inner.entered, atFirst & atLast));
    }
    return pool.all(conditions);
  }

  /// Of an iteration that is reached and of the few after it.
  Term missesFrom(const RolledLoop &loop) {
    Term here = missesIn(loop.begin, loop.end, &loop) & successorFacts(loop, 1);
    Substitution next(loop.iteration, loop.iteration + 1);
    Term all = here;
    for (size_t more = 1; more < loop.eventLifetime; ++more)
      all = here & implies(loop.continues, next(all));
    return all;
  }

  bool matters(const RolledLoop &loop) const {
    return loop.eventLifetime > 1 ||
           llvm::any_of(llvm::ArrayRef(trace.events).slice(loop.begin, loop.end - loop.begin),
                        [](const Event &inside) { return inside.as<WaitEvents>() != nullptr; });
  }

  const Trace &trace;
  TermPool &pool;
  Term event;
  const Event *until;
  Term named;
  Substitution second;
};

} // namespace

Term isInFlight(const Trace &trace, const Event &copy, Term event, const Event *until) {
  return Lookahead(trace, event, until).from(copy);
}

} // namespace gpuproof::prover
