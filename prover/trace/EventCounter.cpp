#include "prover/trace/EventCounter.h"

#include "smt/term/KnownBounds.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

constexpr Integer MaxCountedPeriod = 32;

Term larger(Term a, Term b) { return ite(less(a, b), b, a); }
Term smaller(Term a, Term b) { return ite(less(a, b), a, b); }

/// A number whose multiples, added to `variable`, are likely to leave all remainders in `term` as
/// they are. A wrong guess only means that no closed form is found.
Integer periodOf(Term term, Term variable) {
  if (!term.has(variable->tags))
    return 1;
  Integer period = 1;
  for (Term operand : term->operands) {
    const Integer own = periodOf(operand, variable);
    period = std::min(period / gcd(period, own) * own, MaxCountedPeriod + 1);
  }
  if ((term.is(Kind::Div) || term.is(Kind::Mod)) && contains(term[0], variable))
    period *= std::min(term[1].constant().value_or(Infinity), MaxCountedPeriod + 1);
  return std::min(period, MaxCountedPeriod + 1);
}

/// As `countSolutions`, where the condition bounds the variable from either side.
Term countInterval(Term condition, Term variable, Term end) {
  Term low = end.pool().constant(0);
  Terms others;
  for (Term test : conjunctsOf(condition)) {
    if (!contains(test, variable)) {
      others.push_back(test);
      continue;
    }
    if (!test.isLiteral() || test.is(Kind::NotEqual))
      return {};
    const Integer slope = Polynomial(test[0]).coefficientOf(variable);
    const Term rest = test[0] - variable * slope - test->value;
    if (contains(rest, variable))
      return {};
    // The test compares slope * variable + rest with 0.
    const Term scaled = slope > 0 ? -rest : rest;
    if (!test.is(slope > 0 ? Kind::AtMost : Kind::AtLeast))
      low = larger(low, -div(-scaled, magnitude(slope)));
    if (!test.is(slope > 0 ? Kind::AtLeast : Kind::AtMost))
      end = smaller(end, div(scaled, magnitude(slope)) + 1);
  }
  return ite(end.pool().all(others), larger(end - low, end * 0), end * 0);
}

} // namespace

Term countSolutions(Term condition, Term variable, Term end) {
  const Integer period = periodOf(condition, variable);
  if (period == 1 || period > MaxCountedPeriod)
    return countInterval(condition, variable, end);
  const Term laps = variable.pool().variable("laps", {0, variable->range.high}, variable->tags);
  Term total = end * 0;
  for (Integer residue = 0; residue < period; ++residue) {
    const Term count = countInterval(Substitution(variable, laps * period + residue)(condition),
                                     laps, div(end + (period - 1 - residue), period));
    if (!count)
      return {};
    total = total + count;
  }
  return total;
}

/// The first `count` iterations, all of which were followed by another.
bool EventCounter::addIterations(Sum &sum, const RolledLoop &loop, Term count) const {
  Sum body;
  if (!addStretch(body, loop.begin, loop.end, &loop))
    return false;
  const Terms continues = conjunctsOf(loop.continues);
  for (auto [condition, amount] : body) {
    Terms fixed;
    Terms varying;
    for (Term test : conjunctsOf(condition))
      if (!llvm::is_contained(continues, test))
        (contains(test, loop.iteration) ? varying : fixed).push_back(test);
    const Term times = countSolutions(count.pool().all(varying), loop.iteration, count);
    if (!times || contains(amount, loop.iteration))
      return false;
    sum.push_back({count.pool().all(fixed), amount * times});
  }
  return true;
}

/// These events, in one iteration of `loop` that is reached.
bool EventCounter::addStretch(Sum &sum, size_t begin, size_t end, const RolledLoop *loop) const {
  while (begin < end) {
    const Event &event = trace.events[begin++];
    if (event.loop == loop) {
      if (std::optional<Summand> own = weight(event))
        if (Term counts = event.guard & own->condition; !counts.isFalse())
          sum.push_back({counts, own->amount});
      continue;
    }
    const RolledLoop *inner = event.loop;
    while (inner->parent != loop)
      inner = inner->parent;
    begin = inner->end;
    Sum last;
    if (!addIterations(sum, *inner, inner->last) ||
        !addStretch(last, inner->begin, inner->end, inner))
      return false;
    Substitution atLast(inner->iteration, inner->last);
    for (auto [condition, amount] : last)
      if (!(condition & negate(inner->continues)).isFalse())
        sum.push_back({atLast(condition), atLast(amount)});
  }
  return true;
}

Term EventCounter::toTerm(const Sum &sum) const {
  Term total = trace.precondition.pool().constant(0);
  for (auto [condition, amount] : sum)
    total = total + ite(condition, amount, amount * 0);
  return total;
}

Term EventCounter::before(const Event &event) {
  if (Term found = known.lookup(&event))
    return found;
  Sum sum;
  size_t position = trace.positionOf(event);
  for (const RolledLoop *loop = event.loop; loop != nullptr; loop = loop->parent) {
    addStretch(sum, loop->begin, position, loop);
    addIterations(sum, *loop, loop->iteration);
    position = loop->begin;
  }
  addStretch(sum, 0, position, nullptr);
  return known[&event] = KnownBounds(event.guard).simplify(toTerm(sum));
}

Term EventCounter::atEnd() {
  auto [entry, isNew] = known.try_emplace(nullptr);
  if (Sum sum; isNew && addStretch(sum, 0, trace.events.size(), nullptr))
    entry->second = toTerm(sum);
  return entry->second;
}

} // namespace gpuproof::prover
