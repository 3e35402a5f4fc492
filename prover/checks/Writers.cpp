#include "prover/checks/Writers.h"

#include "ir/Element.h"
#include "prover/lemmas/Inverse.h"
#include "prover/trace/History.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// More than any block's or thread's memory.
constexpr Integer MostBytes = twoTo(40);
constexpr uint64_t LargestPaddedType = 4096;

bool overwrites(const ir::Kernel &kernel, const Event &event) {
  using enum ir::AtomicOperation;
  if (const auto *atomic = std::get_if<ir::AtomicAccess>(&kernel[event.instruction].detail))
    return atomic->operation == Store || atomic->operation == Exchange;
  const auto *use = accessAs<MbarrierAccess>(event);
  return use != nullptr ? use->isInit : accessOf(event).writes;
}

Integer smallestStride(Term offset) {
  Integer smallest = Infinity;
  for (const auto [monomial, coefficient] : Polynomial(offset).monomials)
    smallest = std::min(smallest, magnitude(coefficient));
  return smallest;
}

/// Whether the test is linear in `k`, so that it holds between any two values for which it does.
bool isConvexIn(Term test, Term k) {
  if (!test.isLiteral() || test.is(Kind::NotEqual))
    return false;
  const auto [slope, rest] = divideByForm(test[0], k);
  return !contains(slope, k) && !contains(rest, k);
}

/// That `writer` comes to its iteration of `loop`, given that it enters the loop.
Term comesToIteration(const RolledLoop &loop, Substitution &writer, const Event &read) {
  TermPool &pool = loop.iteration.pool();
  const Term number = writer(loop.iteration);
  if (number.constant() == 0)
    return pool.truth(true);
  const Term earlier = pool.variable("earlier", loop.iteration->range);
  Terms holds;
  for (const Term test : conjunctsOf(loop.continues)) {
    const Term open = loop.at(earlier, test);
    const Term theirs = writer(open);
    const auto at = [&](Term value) { return Substitution(earlier, value)(theirs); };
    if (loop.holds(read.loop) && theirs == open && lessOrEqual(number, loop.iteration).isTrue())
      continue; // The reader has passed the same test.
    if (isConvexIn(open, earlier))
      holds.push_back(implies(atLeast(number, 1), at(pool.constant(0)) & at(number - 1)));
    else
      holds.push_back(implies(less(earlier, number), theirs));
  }
  return pool.all(holds);
}

/// How many iterations back a buffer may have been filled: the slots of the ring, if there is one.
Integer depthOfRing(llvm::ArrayRef<Term> terms, const RolledLoop &loop, Integer most) {
  Integer depth = 1;
  Subterms subterms(tag::Iteration);
  for (const Term term : terms)
    subterms.visit(term, [&](Term part) {
      if (part.is(Kind::Mod) && part[1].constant().value_or(Infinity) <= most &&
          contains(part[0], loop.iteration))
        depth = std::max(depth, part[1]->value);
    });
  return depth;
}

} // namespace

Writers::Writers(CheckContext &context, ir::ObjectId object)
    : context(context), trace(context.builder.trace), pool(trace.precondition.pool()),
      object(object), isPrivate(context.facts.kernel.objects[object].space == ir::Space::Private) {
  for (const Event *event : trace.accessesTo(object)) {
    const Polynomial offset(accessOf(*event).offset);
    unitBytes = gcd(gcd(unitBytes, accessOf(*event).bytes), gcd(offset.content(), offset.constant));
    if (overwrites(context.facts.kernel, *event))
      writes.push_back(event);
  }
  unitBytes = gcd(unitBytes, sizeof(uint64_t));
  const Integer bytes = trace.sizes[object] ? trace.sizes[object]->range.high : MostBytes;
  // With a single value it would be a constant, for which nothing can be substituted.
  cell = pool.variable("cell", {0, std::clamp<Integer>((bytes - 1) / unitBytes, 1, MostBytes)});
  cellByte = cell * unitBytes;
}

Term Writers::holdsValue(Term byte) const {
  const ir::Kernel &kernel = context.facts.kernel;
  Terms holds{within(byte, cellByte->range)};
  if (const Term size = trace.sizes[object])
    holds.push_back(less(byte, size));
  const auto period = static_cast<int64_t>(periodOf(kernel, object));
  if (period % unitBytes != 0 || std::cmp_greater(period, LargestPaddedType))
    return pool.all(holds);
  for (int64_t start = 0, end = 0; start < period; start = ++end) {
    while (end < period && useOfByte(kernel, object, end) == ir::ByteUse::Padding)
      ++end;
    if (end - start >= unitBytes)
      holds.push_back(negate(within(mod(byte, period), {start, end - unitBytes})));
  }
  return pool.all(holds);
}

/// Whether more than program order decides which stores come before the read, or in which block.
bool Writers::needsOwnOrder(const Event &read) const {
  const auto isAtomic = [](const Event *event) {
    return accessAs<AtomicAccess>(*event) != nullptr;
  };
  return !isPrivate && (trace.untracked.test(indexOf(object)) ||
                        context.facts.pointsTo.reachedByPeers().test(indexOf(object)) ||
                        (isAtomic(&read) && llvm::any_of(writes, isAtomic)));
}

/// Joins the two arms of a branch that write the same bytes, and stores to adjacent bytes.
std::vector<Writers::Store> Writers::storesFor(const Event &read, flow::Lifetime lifetime) const {
  const bool isApart = needsOwnOrder(read);
  const auto isBefore = [&](const Event &event) { return event.sequence < read.sequence; };
  const auto absorbs = [&](Store &into, const Store &other) {
    const std::optional<Integer> distance = (other.offset - into.offset).constant();
    if (isApart || !distance || into.event->loop != other.event->loop ||
        isBefore(*into.event) != isBefore(*other.event))
      return false;
    if (*distance == 0 && into.bytes == other.bytes) {
      into.guard = into.guard | other.guard;
      return true;
    }
    const Interval span = hull({0, into.bytes}, {*distance, *distance + other.bytes});
    if (into.guard != other.guard ||
        span.high - span.low > std::min(into.bytes + other.bytes, smallestStride(into.offset)))
      return false;
    into.offset = into.offset + span.low;
    into.bytes = span.high - span.low;
    return true;
  };

  smt::Environment &environment = context.builder.solver.environment;
  std::vector<Store> stores;
  for (const Event *event : llvm::reverse(writes)) {
    if (trace.positionOf(*event) < lifetime.firstEvent)
      break;
    if (!isApart && !isBefore(*event) && commonLoop(event->loop, read.loop) == nullptr)
      continue;
    const Store store{event, event->guard, accessOf(*event).offset, accessOf(*event).bytes};
    if (llvm::any_of(stores, [&](Store &known) { return absorbs(known, store); }))
      continue;
    if (environment.exceeds(Limit::StoresBeforeRead, stores.size() + 1))
      break;
    stores.push_back(store);
  }
  return stores;
}

/// The iterations of the loops around both in which the store is tried.
std::vector<Writers::Given> Writers::iterationsFor(const Store &store, const Event &read,
                                                   flow::Lifetime lifetime,
                                                   WriterSearch search) const {
  const auto sameFrom = [](const RolledLoop *loop) {
    Given given;
    for (; loop != nullptr; loop = loop->parent)
      given.emplace_back(loop->iteration, loop->iteration);
    return given;
  };
  const RolledLoop *common = commonLoop(store.event->loop, read.loop);
  std::vector<Given> choices;
  if (search != WriterSearch::EarlierIterations &&
      (store.event->sequence < read.sequence || needsOwnOrder(read)))
    choices.push_back(sameFrom(common));
  if (search == WriterSearch::SameIteration)
    return choices;

  const Integer slots = context.builder.solver.environment.limits[Limit::RingSlots];
  for (const RolledLoop *loop = common; loop != nullptr && !loop->holds(lifetime.loop);
       loop = loop->parent) {
    choices.push_back(sameFrom(loop->parent));
    // Only in the first iteration are the loop's variables known.
    if (!loop->recurrences.empty())
      choices.emplace_back(sameFrom(loop->parent)).emplace_back(loop->iteration, pool.constant(0));
    for (Integer back = depthOfRing({store.offset, store.guard}, *loop, slots); back > 0; --back)
      choices.emplace_back(sameFrom(loop->parent))
          .emplace_back(loop->iteration, loop->iteration - back);
  }
  return choices;
}

/// `given`, for each block of the cluster that may make the store.
std::vector<Writers::Given> Writers::inBlocks(const Store &store, const Event &read,
                                              const Given &given) const {
  const Launch &launch = trace.launch;
  Terms ranks;
  if (accessOf(*store.event).owner)
    for (Integer rank = 0; rank < std::min<Integer>(launch.blocksInCluster()->range.high,
                                                    context.facts.kernel.target.maxClusterBlocks);
         ++rank)
      ranks.push_back(pool.constant(rank));
  else if (const auto *access = read.as<Access>(); access != nullptr && access->owner)
    ranks.push_back(access->owner);
  else
    return {given};

  std::vector<Given> choices;
  for (Term rank : ranks) {
    Given &choice = choices.emplace_back(given);
    for (const auto [id, size] : llvm::zip(launch.self.block, launch.clusterSize)) {
      choice.emplace_back(id, div(id, size) * size + mod(rank, size));
      rank = div(rank, size);
    }
  }
  return choices;
}

/// Those that are not given, the iteration numbers first.
Terms Writers::variablesOfWriter(const Store &store, const Given &given) const {
  Terms variables;
  for (const RolledLoop *loop = store.event->loop; loop != nullptr; loop = loop->parent)
    variables.insert(variables.begin(), loop->iteration);
  if (!isPrivate) {
    llvm::append_range(variables, llvm::reverse(trace.launch.self.thread));
    if (accessAs<AsyncCopy>(*store.event) != nullptr)
      variables.push_back(trace.launch.self.element);
  }
  llvm::erase_if(variables, [&](Term variable) {
    return !variable.isVariable() || llvm::is_contained(llvm::make_first_range(given), variable);
  });
  return variables;
}

/// Turns the first thread into the writer.
Substitution Writers::seeking(const Store &store, const Given &given) {
  Substitution writer;
  for (const auto &[variable, value] : given)
    writer.set(variable, value);
  for (const Term variable : variablesOfWriter(store, given)) {
    Term &sought = soughtVariables[variable];
    if (!sought)
      sought = pool.variable(variable->symbol->name + "?", variable->range, tag::Sought);
    writer.set(variable, sought);
  }
  return writer;
}

/// Of two accesses that overlap. Unless both are atomic, they are ordered or race.
Term Writers::comesFirst(Instance store, const Event &read) {
  const Term isEarlier = precedes(store, read);
  if (read.as<Access>() == nullptr || !needsOwnOrder(read))
    return isEarlier;
  if (accessAs<AtomicAccess>(read) == nullptr || accessAs<AtomicAccess>(store.event) == nullptr)
    return trace.untracked.test(indexOf(object)) ? negate(context.happensBefore().mayHappenFirst(
                                                       read, store, Pairing::WithinBlockOrSame))
                                                 : isEarlier;

  const Launch &launch = trace.launch;
  const auto isSame = [&](Term term) { return equal(store(term), term); };
  Terms ways{isEarlier & isSame(launch.rankOf(launch.self))};
  for (const Event &event : llvm::ArrayRef(&store.event, std::max(&store.event, &read)))
    if (const auto *barrier = event.as<Barrier>();
        barrier != nullptr && !hasMembers(barrier->participants.kind) &&
        event.loop == commonLoop(store.event.loop, read.loop))
      ways.push_back(inSameIterations(store, read) & event.guard & store(event.guard) &
                     equal(mod(div(barrier->flags, ir::FenceShared), 2), 1));
  return pool.any(ways) & isSame(launch.blockRankOf(launch.self));
}

/// That `writer` exists, and makes the store before the read and in the memory of the same block.
Term Writers::executes(const Store &store, Substitution &writer, const Event &read) {
  const Launch &launch = trace.launch;
  Terms holds{writer(store.guard), comesFirst({*store.event, &writer}, read)};
  if (!isPrivate)
    holds.push_back(writer(launch.isInBlock()));
  // The terms were simplified for values in the ranges of their variables.
  for (const Term variable : variablesOfWriter(store, {}))
    holds.push_back(within(writer(variable), variable->range));
  for (const RolledLoop *loop = store.event->loop; loop != nullptr; loop = loop->parent)
    holds.push_back(comesToIteration(*loop, writer, read));
  if (context.facts.pointsTo.reachedByPeers().test(indexOf(object))) {
    const auto ownerOf = [&](const Event &event) {
      return accessOf(event).owner ? accessOf(event).owner : launch.blockRankOf(launch.self);
    };
    holds.push_back(equal(writer(ownerOf(*store.event)), ownerOf(read)));
  }
  return pool.all(holds);
}

Term Writers::invert(const Store &store, const Given &given, const Event &read) {
  Substitution anyone = seeking(store, given);
  Inverse inverse(tag::Sought, anyone(store.guard & trace.launch.isInBlock()), anyone(store.offset),
                  store.bytes, cellByte);
  Substitution guess;
  for (const auto &[variable, value] : given)
    guess.set(variable, value);
  for (const Term variable : variablesOfWriter(store, given))
    guess.set(variable, inverse.valueOf(anyone(variable)));
  const Term hits = within(cellByte - guess(store.offset), {0, store.bytes - 1});
  return hits.isFalse() ? hits : hits & executes(store, guess, read);
}

Term Writers::findWriters(llvm::ArrayRef<Store> stores, const Event &read, flow::Lifetime lifetime,
                          WriterSearch search) {
  if (search == WriterSearch::Enumeration)
    return enumerate(stores, read, lifetime);
  Terms ways;
  for (const Store &store : stores)
    for (const Given &iterations : iterationsFor(store, read, lifetime, search))
      for (const Given &given : inBlocks(store, read, iterations))
        ways.push_back(
            unlessTooLarge([&] { return invert(store, given, read); }, pool.truth(false)));
  return pool.any(ways);
}

Term Writers::wrote(Term byte, const Event &read, flow::Lifetime lifetime, WriterSearch search) {
  context.builder.solver.checkDeadline();
  if (lifetime.loop != nullptr && !lifetime.loop->holds(read.loop))
    return pool.truth(false);
  Substitution asked(cell, div(byte, unitBytes));
  if (search == WriterSearch::Counters)
    return needsOwnOrder(read) ? pool.truth(false)
                               : asked(belowStackTops(read, lifetime) | belowTicketCounts(read));

  const size_t earlier =
      llvm::partition_point(writes,
                            [&](const Event *write) { return write->sequence < read.sequence; }) -
      writes.begin();
  const auto [entry, isNew] =
      answers.try_emplace({earlier, read.loop, lifetime.firstEvent, lifetime.loop,
                           needsOwnOrder(read) ? &read : nullptr});
  Answers &known = entry->second;
  if (isNew)
    known.stores = storesFor(read, lifetime);
  Term &answer = known.bySearch[search];
  if (!answer)
    answer = findWriters(known.stores, read, lifetime, search);
  if (search != WriterSearch::SameIteration || answer.isTrue())
    return asked(answer);

  // A thread that reads what it has just written needs no guess, whatever the index.
  Terms ways;
  for (const Store &store : known.stores)
    if (const RolledLoop *loop = store.event->loop;
        store.event->sequence < read.sequence && (loop == nullptr || loop->holds(read.loop)) &&
        !(byte - store.offset).has(tag::Thread) &&
        !context.facts.pointsTo.reachedByPeers().test(indexOf(object))) {
      const Term hits = within(byte - store.offset, {0, store.bytes - 1});
      if (hits.isTrue() && followsFrom(store.guard, read.guard))
        return hits;
      ways.push_back(hits & store.guard);
    }
  return pool.any(ways) | asked(answer);
}

} // namespace gpuproof::prover
