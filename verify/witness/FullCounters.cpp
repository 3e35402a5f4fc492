#include "verify/witness/FullCounters.h"

#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Term;
namespace tag = prover::tag;

/// A limit beyond this is that of the counter's type, and not of a list.
constexpr Integer LargestLimit = smt::twoTo(30);
/// For the block's width, and for the arguments that no count of items depends on.
constexpr Integer OrdinarySize = 64;
/// Small numbers spread the items over eight lists, and some are filtered out.
constexpr Integer ItemsPerSlot = 10;
/// So many blocks share the items, if a loop can take the rest.
constexpr Integer OrdinaryGrid = 4096;
/// So many values of an id or iteration number are tried, to see how many share a counter.
constexpr Integer SampledValues = 4096;

using FetchAdds = llvm::DenseMap<const smt::Symbol *, const prover::Event *>;

/// The symbols of their results, and of the contents of shared objects that hand those on.
FetchAdds findFetchAdds(const ir::Kernel &kernel, const prover::Trace &trace) {
  FetchAdds adds;
  for (const prover::Event &event : trace.events)
    if (const auto *atomic = accessAs<prover::AtomicAccess>(event);
        atomic != nullptr && atomic->addend && atomic->old.is(smt::Kind::Apply))
      adds[atomic->old->symbol] = &event;
  for (const prover::Event &event : trace.events)
    if (const auto *plain = accessAs<prover::PlainAccess>(event);
        plain != nullptr && plain->stored.size() == 1 && plain->stored[0].is(smt::Kind::Apply) &&
        kernel.objects[accessOf(event).object].space == ir::Space::Shared)
      if (const prover::Event *add = adds.lookup(plain->stored[0]->symbol))
        for (const auto &[symbol, contents] : trace.contents)
          if (contents.object == accessOf(event).object)
            adds.try_emplace(symbol, add);
  return adds;
}

bool holdsWith(const smt::Model &model, Term test, Term variable, Integer value) {
  return model.satisfies(smt::Substitution(variable, test.pool().constant(value))(test));
}

/// Whether it is made of ids, arguments and the data at launch that a whole block reads.
bool isFreeOfItems(const prover::Trace &trace, Term term) {
  bool isFree = true;
  smt::Subterms().visit(term, [&](Term part) {
    if (!part.is(smt::Kind::Apply))
      return;
    const auto contents = trace.contents.find(part->symbol);
    isFree &= contents != trace.contents.end()
                  ? contents->second.isAtLaunch && !part.has(tag::Thread)
                  : !trace.approximations.contains(part->symbol);
  });
  return isFree;
}

/// That the thread comes to the event in the present iterations, if its item passes all filters.
Term hasItemAt(const prover::Trace &trace, const prover::Event &event) {
  smt::Terms conditions = conjunctsOf(event.guard);
  for (const prover::RolledLoop *loop = event.loop; loop != nullptr; loop = loop->parent)
    for (const Term condition : conjunctsOf(loop->continues))
      conditions.push_back(implies(atLeast(loop->iteration, 1), loop->shifted(-1, condition)));
  llvm::erase_if(conditions, [&](Term each) { return !isFreeOfItems(trace, each); });
  return event.guard.pool().all(conditions);
}

/// Chooses a launch and sizes with which many items come to one counter.
class Crowd {
public:
  /// Which is tried first as the way to more items.
  enum class Growth : uint8_t { MoreBlocks, LongerLoops };

  Crowd(const ir::Kernel &kernel, prover::ObligationBuilder &builder, const ClampedStore &clamp)
      : kernel(kernel), trace(builder.trace), clamp(clamp), counter(accessOf(*clamp.add)),
        hasItem(hasItemAt(trace, clamp.store->loop == clamp.add->loop ? *clamp.store : *clamp.add)),
        steering{builder.solver, builder.setting(), std::nullopt},
        place(hasItem.pool().constant(0)) {
    steering.prefer(builder.assumptions());
    for (const auto [part, coefficient] : smt::Polynomial(counter.offset).monomials)
      if (isFreeOfItems(trace, part))
        place = place + part * coefficient;
  }

  /// Empty if the items are too few to take a counter from 0 past its limit.
  std::optional<interpreter::Scenario> gather(Growth growth) {
    const prover::Launch &launch = trace.launch;
    if (!steering.prefer(hasItem))
      return std::nullopt;
    for (size_t axis = 0; axis < 3; ++axis)
      approach(launch.blockSize[axis], axis == 0 ? OrdinarySize : 1);
    for (const ir::ParameterId id : kernel.parameters.ids())
      if (const Term argument = launch.arguments[id];
          kernel.parameters[id].kind != ir::SourceType::Kind::Float &&
          !kernel.parameters[id].isOfHost && contains(clamp.test, argument))
        approach(argument, OrdinarySize);
    if (!findLimit())
      return std::nullopt;

    for (const Term id : launch.self.thread)
      extend(id);
    if (growth == Growth::MoreBlocks)
      addBlocks(clamp.add->loop != nullptr ? OrdinaryGrid : LargestLimit);
    for (const prover::RolledLoop *loop = clamp.add->loop; loop != nullptr; loop = loop->parent)
      extend(loop->iteration);
    if (growth == Growth::LongerLoops)
      addBlocks(LargestLimit);
    return total > limit ? std::optional(scenario()) : std::nullopt;
  }

  /// The first result of the fetch-add that is clamped.
  Integer limit = 0;

private:
  Integer valueOf(Term term) const { return steering.model->evaluate(term); }

  /// Fixes `term` at `wish`, or else as near below that as is allowed, or else above.
  Integer approach(Term term, Integer wish) {
    wish = std::clamp(wish, term->range.low, term->range.high);
    if (steering.prefer(equal(term, wish)))
      return wish;
    if (!steering.prefer(atMost(term, wish)))
      steering.model = steering.solver.shrink(steering.formula, *steering.model, {term});
    for (Integer high = wish - 1; valueOf(term) < high;)
      if (const Integer middle = (valueOf(term) + high + 1) / 2;
          !steering.prefer(atLeast(term, middle)))
        high = middle - 1;
    steering.prefer(equal(term, valueOf(term)));
    return valueOf(term);
  }

  bool findLimit() {
    const auto holdsAt = [&](Integer value) {
      return holdsWith(*steering.model, clamp.test, clamp.fetched, value);
    };
    const bool atFirst = holdsAt(0);
    if (holdsAt(LargestLimit) == atFirst)
      return false;
    limit = LargestLimit;
    for (Integer low = 0; low + 1 < limit;) {
      const Integer middle = (low + limit) / 2;
      (holdsAt(middle) == atFirst ? low : limit) = middle;
    }
    return true;
  }

  /// Those of its first `count` values at which `variable` leads to the same counter as at 0.
  std::vector<Integer> sharers(Term variable, Integer count) const {
    const auto placeAt = [&](Integer value) {
      return valueOf(smt::Substitution(variable, place.pool().constant(value))(place));
    };
    const bool matters = contains(place, variable);
    const Integer first = placeAt(0);
    std::vector<Integer> found;
    for (Integer value = 0; value < count; ++value)
      if (!matters || placeAt(value) == first)
        found.push_back(value);
    return found;
  }

  /// Makes an id or iteration number as large as more items are wanted. A thread that has an item
  /// there is taken to have been preceded by others that have one at each smaller value.
  void extend(Term variable, Integer most = LargestLimit) {
    const Integer wanted = ItemsPerSlot * (limit + 2) / total + 1;
    const Integer share =
        SampledValues / static_cast<Integer>(sharers(variable, SampledValues).size());
    const bool isThread = variable.has(tag::Thread);
    const Integer count =
        approach(variable, (isThread ? most : std::min(wanted * share, most)) - 1) + 1;
    const Integer sampled = std::min(count, SampledValues);
    total *= static_cast<Integer>(sharers(variable, sampled).size()) * count / sampled;
  }

  void addBlocks(Integer most) {
    for (const Term id : trace.launch.self.block)
      extend(id, clamp.isGlobal ? most : 1);
  }

  interpreter::Scenario scenario() {
    const prover::Launch &launch = trace.launch;
    // With few items in the first block, a second may be needed for two to meet.
    if (clamp.isGlobal)
      if (const std::vector<Integer> blocks = sharers(launch.self.block[0], SampledValues);
          blocks.size() > 1 && steering.prefer(atLeast(launch.gridSize[0], blocks[1] + 1)))
        partner = static_cast<uint64_t>(blocks[1]);

    smt::Terms sizes(launch.gridSize.begin(), launch.gridSize.end());
    llvm::append_range(sizes, launch.globalOffset);
    smt::Terms lengths;
    smt::Subterms().visit(hasItem, [&](Term part) {
      if (part.is(smt::Kind::Apply) && trace.contents.contains(part->symbol))
        lengths.push_back(part);
      else if (llvm::is_contained(launch.arguments, part))
        sizes.push_back(part);
    });
    llvm::append_range(sizes, lengths);
    for (const Term size : sizes)
      approach(size, 0);
    for (const ir::ParameterId id : kernel.parameters.ids())
      if (kernel.parameters[id].kind != ir::SourceType::Kind::Float)
        steering.prefer(equal(launch.arguments[id], OrdinarySize));

    interpreter::Scenario chosen = scenarioOf(kernel, trace, *steering.model, std::nullopt);
    fillIn(kernel, interpreter::Fill::Small, /*floatArgument=*/0.75, chosen);
    chosen.focus = {interpreter::ThreadName()};
    if (partner)
      chosen.focus.push_back({.block = {*partner, 0, 0}});
    // Each block is to have as many items as the model's.
    for (const Term length : lengths) {
      const prover::Contents &table = trace.contents.at(length->symbol);
      if (!length.has(tag::Varying) ||
          llvm::count_if(lengths, [&](Term other) { return other->symbol == length->symbol; }) != 1)
        continue;
      std::erase_if(chosen.cells,
                    [&](const interpreter::Cell &cell) { return cell.object == table.object; });
      chosen.uniform.push_back({table.object, table.bytes, static_cast<uint64_t>(valueOf(length))});
    }
    return chosen;
  }

  const ir::Kernel &kernel;
  const prover::Trace &trace;
  const ClampedStore &clamp;
  const prover::Access &counter;
  /// At the store if that can tell, since one thread may add for many.
  Term hasItem;
  smt::ModelSteering steering;
  /// The part of the counter's offset that no item decides.
  Term place;
  /// How far the items so far take one counter.
  Integer total =
      std::max<Integer>(counter.as<prover::AtomicAccess>()->addend.constant().value_or(1), 1);
  std::optional<uint64_t> partner;
};

/// The blocks of a run share its steps, so a short run comes to the second one sooner.
std::optional<Evidence> runWithin(llvm::ArrayRef<Limit> budgets, const ir::Kernel &kernel,
                                  const interpreter::Scenario &scenario,
                                  interpreter::Options &options, smt::Solver &solver) {
  for (const Limit steps : budgets) {
    interpreter::Outcome outcome = replay(kernel, scenario, options, steps, solver);
    if (const auto fault = llvm::find_if(outcome.faults, options.isWanted);
        fault != outcome.faults.end())
      return Evidence{std::move(*fault), scenario};
    if (!outcome.ranOutOfSteps())
      return std::nullopt;
  }
  solver.environment.record(budgets.back());
  return std::nullopt;
}

} // namespace

std::vector<ClampedStore> findClampedStores(const ir::Kernel &kernel, const prover::Trace &trace) {
  const FetchAdds adds = findFetchAdds(kernel, trace);
  smt::Model ordinary;
  for (const Term argument : trace.launch.arguments)
    if (argument.isVariable())
      ordinary.assign(argument,
                      std::clamp(OrdinarySize, argument->range.low, argument->range.high));
  std::vector<ClampedStore> found;
  for (const prover::Event &store : trace.events) {
    if (adds.empty() || accessAs<prover::PlainAccess>(store) == nullptr ||
        !accessOf(store).writes ||
        kernel.objects[accessOf(store).object].space == ir::Space::Private)
      continue;
    smt::Terms tests;
    smt::Subterms(tag::Data).visit(accessOf(store).offset, [&](Term part) {
      if (part.is(smt::Kind::Ite))
        tests.push_back(part[0]);
    });
    const size_t choices = tests.size();
    llvm::append_range(tests, conjunctsOf(store.guard));
    for (size_t index = 0; index < tests.size(); ++index)
      smt::Subterms(tag::Data).visit(tests[index], [&](Term fetched) {
        const Term test = tests[index];
        const prover::Event *add =
            fetched.is(smt::Kind::Apply) ? adds.lookup(fetched->symbol) : nullptr;
        if (add == nullptr)
          return;
        // A guard counts if it lets the store happen beyond the limit. A test of the sign does not.
        const bool holdsBeyond = holdsWith(ordinary, test, fetched, LargestLimit);
        if (holdsBeyond != holdsWith(ordinary, test, fetched, 0) &&
            (holdsBeyond || index < choices) &&
            llvm::none_of(found, [&](const ClampedStore &known) {
              return known.add->instruction == add->instruction &&
                     known.store->instruction == store.instruction;
            }))
          found.push_back({&store, add, fetched, test,
                           kernel.objects[accessOf(*add).object].space == ir::Space::Global});
      });
  }
  std::ranges::stable_partition(found, &ClampedStore::isGlobal);
  return found;
}

std::optional<Evidence> fillCounter(const ir::Kernel &kernel, prover::ObligationBuilder &builder,
                                    const ClampedStore &clamp, interpreter::Options options) {
  smt::Solver &solver = builder.solver;
  const llvm::SaveAndRestore low(solver.effort, smt::Solver::Effort::Low);
  const prover::Access &counter = accessOf(*clamp.add);
  const ir::Object &object = kernel.objects[counter.object];

  // A precondition on the counter's start makes such a run void.
  if (clamp.isGlobal && !object.fill && object.initializer.empty())
    for (const auto growth : {Crowd::Growth::MoreBlocks, Crowd::Growth::LongerLoops}) {
      Crowd crowd(kernel, builder, clamp);
      std::optional<interpreter::Scenario> scenario = crowd.gather(growth);
      if (!scenario)
        continue;
      scenario->uniform.push_back({counter.object, static_cast<unsigned>(counter.bytes),
                                   static_cast<uint64_t>(crowd.limit - 1)});
      if (std::optional<Evidence> evidence =
              runWithin({Limit::ShortRunSteps, Limit::OrdinaryRunSteps, Limit::LongRunSteps},
                        kernel, *scenario, options, solver))
        return evidence;
    }

  std::optional<interpreter::Scenario> scenario =
      Crowd(kernel, builder, clamp).gather(Crowd::Growth::LongerLoops);
  if (!scenario)
    return std::nullopt;
  if (clamp.isGlobal)
    scenario->focus.clear();
  // Equal items all go to one list, but race only if something else is stored with them.
  for (const interpreter::Fill fill : {interpreter::Fill::Small, interpreter::Fill::Ones}) {
    scenario->fill = fill;
    if (std::optional<Evidence> evidence =
            runWithin(clamp.isGlobal ? Limit::LongRunSteps : Limit::OrdinaryRunSteps, kernel,
                      *scenario, options, solver))
      return evidence;
  }
  return std::nullopt;
}

} // namespace gpuproof::verify
