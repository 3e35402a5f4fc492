// Stacks and lists, which are written up to a counter whose value is not known (Lemma 17).
#include "prover/checks/Writers.h"
#include "prover/value/Operations.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

bool storesZero(const Access &access) {
  const auto *plain = access.as<PlainAccess>();
  return plain != nullptr && !plain->stored.empty() &&
         llvm::all_of(plain->stored, [](Term piece) { return piece.constant() == 0; });
}

/// The offset as it is where no index wraps.
Term withoutWrapping(Term offset) {
  Substitution unwrapped;
  for (const auto [part, coefficient] : Polynomial(offset).monomials)
    for (const unsigned width : {8, 16, 32, 64})
      if (part.is(Kind::Mod) && part[1].constant() == twoTo(width))
        unwrapped.set(part, reduceCoefficients(part[0], width));
  return unwrapped(offset);
}

} // namespace

/// That the cell lies in an element whose number is at least `low` and below `high`.
Term Writers::liesBetween(const Cells &cells, Term low, Term high) const {
  const Term distance = cellByte - cells.base;
  return atMost(mod(distance, cells.stride), cells.bytes - 1) &
         lessOrEqual(low * cells.stride, distance) & less(distance, high * cells.stride);
}

/// From the stores that a loop's variable indexes. A push may follow a pop, and so lie one lower.
std::vector<Writers::Cells> Writers::guessCells() const {
  std::vector<Cells> guesses;
  for (const Event *write : writes)
    for (const RolledLoop *loop = write->loop; loop != nullptr; loop = loop->parent)
      for (const Recurrence &counter : loop->recurrences) {
        if (!counter.current.has(tag::Iteration))
          continue;
        const auto [slope, rest] =
            divideByForm(withoutWrapping(accessOf(*write).offset), counter.current);
        const Integer stride = slope.constant().value_or(0);
        Polynomial base(rest);
        llvm::erase_if(base.monomials,
                       [](const Monomial &each) { return each.term.has(tag::Iteration); });
        for (const Integer shift : {Integer{0}, stride})
          if (const Cells cells{base.build(pool) + shift, stride, accessOf(*write).bytes};
              stride > 0 && !llvm::is_contained(guesses, cells))
            guesses.push_back(cells);
      }
  return guesses;
}

/// Whether each iteration writes the elements by which it raises the counter.
bool Writers::fillsWhatItAdds(const RolledLoop &loop, const Recurrence &counter,
                              const Cells &cells) {
  const auto [entry, isNew] =
      filledStacks.try_emplace({&counter, cells.base, cells.stride, cells.bytes});
  if (!isNew)
    return entry->second;
  const Event end{.guard = loop.entered & loop.continues,
                  .loop = &loop,
                  .sequence = loop.iterationEnd + 1,
                  .action = ProxyFence()};
  const flow::Lifetime iteration{loop.begin, &loop};
  const Term isFilled =
      wrote(cellByte, end, iteration, WriterSearch::SameIteration) | belowStackTops(end, iteration);
  const Term gap = end.guard & holdsValue(cellByte) &
                   liesBetween(cells, counter.current, counter.next) & negate(isFilled);
  return entry->second = context.builder.refutes(gap, std::nullopt, {{loop.iterationEnd, &loop}});
}

/// A counter that has come from its start to its present value has passed each value in between.
Term Writers::belowStackTops(const Event &read, flow::Lifetime lifetime) {
  const std::vector<Cells> guesses = guessCells();
  Terms ways;
  for (const RolledLoop &loop : trace.loops) {
    const bool isAround = loop.holds(read.loop);
    const bool isBefore = loop.iterationEnd < read.sequence &&
                          (loop.parent == nullptr || loop.parent->holds(read.loop));
    if ((!isAround && !isBefore) || loop.begin < lifetime.firstEvent || loop.holds(lifetime.loop))
      continue;
    for (const Recurrence &counter : loop.recurrences)
      for (const Cells &cells : guesses) {
        if (!fillsWhatItAdds(loop, counter, cells))
          continue;
        const Term top = isAround ? counter.current : loop.at(loop.last, counter.current);
        ways.push_back(loop.entered & liesBetween(cells, loop.atFirst(counter.current), top));
      }
  }
  return pool.any(ways);
}

/// That the cell is the element of a ticket below `count`, which the thread that `add` gave it to
/// has written.
Term Writers::isStoredFor(const Event &add, Term count, const Event &read) const {
  const Term ticket = accessAs<AtomicAccess>(add)->old;
  const Terms given = conjunctsOf(add.guard);
  const auto readsCounter = [&](const Event &event) {
    return event.as<Access>() != nullptr && accessOf(event).object == accessOf(add).object &&
           !accessOf(event).writes;
  };
  Terms ways;
  for (const Event *write : writes) {
    if (write < &add || write->loop != add.loop || write->sequence > read.sequence ||
        llvm::any_of(llvm::ArrayRef(&add, write), readsCounter))
      continue;
    // A ticket that is small reads the same as signed and as unsigned.
    const Term number = pool.variable(
        "ticket", intersect(ticket->range, {0, twoTo(8 * accessOf(add).bytes - 1) - 1}));
    Substitution holder(ticket, number);
    const auto [slope, base] = divideByForm(holder(accessOf(*write).offset), number);
    Terms tests = conjunctsOf(write->guard);
    llvm::erase_if(tests, [&](Term test) { return llvm::is_contained(given, test); });
    const Term condition = holder(pool.all(tests));
    const Integer stride = slope.constant().value_or(0);
    if (stride <= 0 || contains(base, number) || base.has(tag::Thread | tag::Iteration) ||
        condition.has(tag::Thread | tag::Iteration))
      continue;
    const Term own = div(cellByte - base, stride);
    ways.push_back(liesBetween({base, stride, accessOf(*write).bytes}, pool.constant(0), count) &
                   within(own, number->range) & Substitution(number, own)(condition));
  }
  return pool.any(ways);
}

/// A counter in shared memory that is only cleared and counted up by 1 has given out each ticket
/// below its value.
Term Writers::belowTicketCounts(const Event &read) {
  if (isPrivate || read.as<Access>() == nullptr)
    return pool.truth(false);
  Terms ways;
  Subterms(tag::Data).visit(read.guard & atLeast(accessOf(read).offset, 0), [&](Term count) {
    const auto found = trace.contents.find(count->symbol);
    if (found == trace.contents.end() || !count[0].is(Kind::Constant))
      return;
    const auto [counter, bytes, isAtLaunch] = found->second;
    if (isAtLaunch || context.facts.kernel.objects[counter].space != ir::Space::Shared ||
        context.facts.pointsTo.reachedByPeers().test(indexOf(counter)))
      return;
    Terms holds;
    for (const Event *event : trace.accessesTo(counter)) {
      const Access &access = accessOf(*event);
      const Term distance = count[0] - access.offset;
      const Term overlaps = within(distance, {1 - Integer{bytes}, access.bytes - 1});
      if (!access.writes || storesZero(access) || context.builder.refutesAt(*event, overlaps))
        continue;
      const auto *atomic = access.as<AtomicAccess>();
      if (atomic == nullptr || !atomic->addend || atomic->addend.constant() != 1 ||
          distance.constant() != 0 || access.bytes != Integer{bytes})
        return;
      if (event->sequence < read.sequence || commonLoop(event->loop, read.loop) != nullptr)
        holds.push_back(isStoredFor(*event, count, read));
    }
    if (!holds.empty())
      ways.push_back(pool.all(holds));
  });
  return pool.any(ways);
}

} // namespace gpuproof::prover
