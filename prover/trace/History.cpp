#include "prover/trace/History.h"

namespace gpuproof::prover {
namespace {

/// How far one stretch of events is searched, and how many that surely happen end the search.
constexpr unsigned MaxEventsInStretch = 8;
constexpr unsigned EnoughSureEvents = 2;

class Lookback {
public:
  Lookback(const Trace &trace, Claim claim) : trace(trace), claim(claim) {}

  Term from(const Event &point) {
    Terms holds;
    size_t position = trace.positionOf(point);
    for (const RolledLoop *loop = point.loop; loop != nullptr; loop = loop->parent) {
      holds.push_back(stretch(loop->begin, position, loop, point.guard));
      if (sureEvents >= EnoughSureEvents)
        return point.guard.pool().all(holds);
      holds.push_back(before(*loop, loop->iteration));
      position = loop->begin;
    }
    holds.push_back(stretch(0, position, nullptr, point.guard));
    return point.guard.pool().all(holds);
  }

  Term fromEnd() {
    return stretch(0, trace.events.size(), nullptr, trace.precondition.pool().truth(true));
  }

private:
  /// Of the whole iteration that came before the one of this number.
  Term before(const RolledLoop &loop, Term number) {
    return implies(atLeast(number, 1), loop.at(number - 1, whole(loop)));
  }

  Term whole(const RolledLoop &loop) const {
    return Lookback(trace, claim)
        .stretch(loop.begin, loop.end, &loop, loop.entered & loop.continues);
  }

  /// Of these events in one iteration of `loop` that is reached.
  Term stretch(size_t begin, size_t end, const RolledLoop *loop, Term known) {
    Terms holds;
    while (end > begin && holds.size() < MaxEventsInStretch && sureEvents < EnoughSureEvents) {
      const Event &event = trace.events[--end];
      if (event.loop != loop) {
        const RolledLoop *inner = event.loop;
        while (inner->parent != loop)
          inner = inner->parent;
        end = inner->begin;
        if (Term body = whole(*inner); !body.isTrue())
          holds.push_back(inner->at(inner->last, body) & before(*inner, inner->last));
      } else if (Term claimed = claim(event)) {
        holds.push_back(implies(event.guard, claimed));
        sureEvents += followsFrom(event.guard, known) ? 1 : 0;
      }
    }
    return known.pool().all(holds);
  }

  const Trace &trace;
  Claim claim;
  unsigned sureEvents = 0;
};

} // namespace

bool followsFrom(Term guard, Term known) {
  return std::ranges::includes(conjunctsOf(known), conjunctsOf(guard), std::less()) ||
         (known & negate(guard)).isFalse();
}

Term holdsOfRecent(const Trace &trace, const Event &point, Claim claim) {
  return Lookback(trace, claim).from(point);
}

Term holdsOfLast(const Trace &trace, Claim claim) { return Lookback(trace, claim).fromEnd(); }

} // namespace gpuproof::prover
