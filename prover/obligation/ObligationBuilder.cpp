#include "prover/obligation/ObligationBuilder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace gpuproof::prover {
namespace {

constexpr unsigned MaxThreadsTried = 2;
/// Through how many stores a loaded value is followed back.
constexpr unsigned MaxForwardingSteps = 3;

bool wrapsAround(Term formula) {
  bool found = false;
  Subterms().visit(
      formula, [&](Term term) { found |= term.is(Kind::Mod) && term[1].constant() >= twoTo(24); });
  return found;
}

} // namespace

ObligationBuilder::ObligationBuilder(Trace &trace, Solver &solver)
    : trace(trace), solver(solver), soloSetting(trace.launch.isValid & trace.precondition) {
  const Launch &launch = trace.launch;
  for (Pairing pairing : {Pairing::WithinBlock, Pairing::BetweenBlocks, Pairing::WithinBlockOrSame})
    pairSettings[static_cast<size_t>(pairing)] =
        soloSetting & launch.distinct(pairing) & launch.exchange(pairing)(trace.precondition);
  // A precondition about the other thread names that thread's block too.
  for (size_t axis = 0; axis < 3 && trace.precondition.has(tag::Other); ++axis) {
    Term &within = pairSettings[static_cast<size_t>(Pairing::WithinBlock)];
    within = within & equal(launch.self.block[axis], launch.other.block[axis]);
  }
  Terms inputs(launch.arguments.begin(), launch.arguments.end());
  for (const auto &axes :
       {launch.blockSize, launch.gridSize, launch.globalOffset, launch.self.thread,
        launch.self.block, launch.other.thread, launch.other.block})
    llvm::append_range(inputs, axes);
  for (Term input : inputs)
    if (input.isVariable())
      launchSymbols.insert(input->symbol);
}

Substitution ObligationBuilder::secondThread(Pairing pairing, const RolledLoop *loop) const {
  Substitution renaming = trace.launch.exchange(pairing);
  for (; loop != nullptr; loop = loop->parent)
    renaming.set(loop->iteration, loop->otherIteration);
  return renaming;
}

/// The symbols of `term` that are not the launch's.
const std::vector<const Symbol *> &ObligationBuilder::symbolsOf(Term term) {
  auto [entry, isNew] = symbols.try_emplace(term);
  if (isNew)
    Subterms().visit(term, [&, &found = entry->second](Term part) {
      if (part.is(Kind::Apply) && !launchSymbols.contains(part->symbol))
        found.push_back(part->symbol);
    });
  return entry->second;
}

/// A fact of a loop that has ended held in its last iteration.
Term ObligationBuilder::seenFrom(const Fact &fact, const RolledLoop *loop) {
  Term holds = fact.holds;
  for (const RolledLoop *ended = fact.loop; ended != nullptr && !ended->holds(loop);
       ended = ended->parent)
    holds = atLastIteration.try_emplace(ended, ended->iteration, ended->last).first->second(holds);
  return holds;
}

Term ObligationBuilder::assumptions() {
  Terms assumed;
  for (const Fact &fact : trace.facts)
    if (fact.source == Fact::Source::Assumption)
      assumed.push_back(seenFrom(fact, nullptr));
  return soloSetting.pool().all(assumed);
}

Satisfiability ObligationBuilder::hasRun(bool toTheEnd) {
  const Launch &launch = trace.launch;
  TermPool &pool = soloSetting.pool();
  Term demands = toTheEnd ? trace.precondition & assumptions() : trace.precondition;
  Terms ids = variablesOf({demands}, tag::Thread | tag::Block);

  // Each round picks a launch, and looks in it for a thread that fails the demands whatever the
  // data.
  Term formula = launch.isValid & demands;
  for (unsigned round = 0;; ++round) {
    Answer run = solver.check(formula);
    if (!run.isSatisfied() || ids.empty() || demands.has(tag::Other) || round == MaxThreadsTried)
      return run.status;
    Terms certain = conjunctsOf(demands);
    llvm::erase_if(certain, [](Term demand) { return demand.has(tag::Data); });
    Terms fixed{launch.isValid, negate(pool.all(certain))};
    for (auto [application, value] : run.model->assignments())
      if (launchSymbols.contains(application->symbol) && !application.has(tag::Varying))
        fixed.push_back(equal(application, value));
    Answer spoiler = solver.check(pool.all(fixed));
    if (!spoiler.isSatisfied())
      return run.status;
    Substitution thread;
    for (Term id : ids)
      thread.set(id, pool.constant(spoiler.model->evaluate(id)));
    formula = formula & implies(thread(launch.isValid), thread(demands));
  }
}

Term ObligationBuilder::relationsIn(Term formula) const {
  Terms instances;
  for (const auto &[related, relation] : relations) {
    Terms applications;
    Subterms().visit(formula, [&, &symbols = related, &between = relation](Term term) {
      if (!term.is(Kind::Apply) || !llvm::is_contained(symbols, term->symbol) ||
          solver.environment.exceeds(Limit::RelatedValues, applications.size() + 1))
        return;
      for (Term earlier : applications)
        instances.push_back(between(earlier, term));
      applications.push_back(term);
    });
  }
  return formula.pool().all(instances);
}

/// Leaving a fact out never refutes more, so the choice of facts affects only speed and precision.
Term ObligationBuilder::gather(Depth depth, Term claim, std::optional<Pairing> pairing,
                               llvm::ArrayRef<ProgramPoint> points) {
  TermPool &pool = claim.pool();
  const Launch &launch = trace.launch;
  Terms needed{claim, setting(pairing)};
  if (!pairing && claim.has(tag::Other))
    needed.push_back(
        (launch.distinct(Pairing::WithinBlock) | launch.distinct(Pairing::BetweenBlocks)));

  // Few of the facts are chosen, so they are renamed only then.
  struct Candidate {
    Term holds;
    Substitution *renaming;
    Term renamed() const { return renaming != nullptr ? (*renaming)(holds) : holds; }
  };
  std::vector<Candidate> pending;
  std::vector<Candidate> ranges;
  std::vector<Candidate> remote;
  for (const ProgramPoint &point : points)
    for (const Fact &fact : trace.facts) {
      if (fact.sequence > point.sequence)
        continue;
      Term holds = seenFrom(fact, point.loop);
      if (pairing == Pairing::WithinBlock && holds.has(tag::Other))
        for (size_t axis = 0; axis < 3; ++axis)
          needed.push_back(equal(launch.self.block[axis], launch.other.block[axis]));
      bool isRemote = fact.source == Fact::Source::Auxiliary ||
                      (holds.has(tag::Opaque) && !claim.has(tag::Opaque));
      (fact.source == Fact::Source::NoWrap ? ranges
       : isRemote                          ? remote
                                           : pending)
          .push_back({holds, point.renaming});
    }

  llvm::DenseSet<const Symbol *> mentioned(llvm::from_range, symbolsOf(claim));
  for (const RolledLoop &loop : trace.loops)
    if (mentioned.contains(loop.otherIteration->symbol))
      mentioned.insert(loop.iteration->symbol);
  auto isMentioned = [&](const Symbol *symbol) { return mentioned.contains(symbol); };
  auto takeConnected = [&](unsigned rounds) {
    for (size_t before = 0; rounds-- > 0 && std::exchange(before, needed.size()) != needed.size();)
      llvm::erase_if(pending, [&](const Candidate &fact) {
        const auto &own = symbolsOf(fact.holds);
        if (!own.empty() && llvm::none_of(own, isMentioned))
          return false;
        mentioned.insert_range(own);
        needed.push_back(fact.renamed());
        return true;
      });
    Term connected = pool.all(needed);
    return connected & relationsIn(connected);
  };
  auto rangesOfMentioned = [&] {
    Terms chosen;
    for (const Candidate &fact : ranges)
      if (llvm::all_of(symbolsOf(fact.holds), isMentioned))
        chosen.push_back(fact.renamed());
    return pool.all(chosen);
  };
  Term connected = takeConnected(UINT_MAX);
  if (depth == Depth::Likely)
    return wrapsAround(connected) ? connected & rangesOfMentioned() : connected;
  llvm::append_range(pending, remote);
  connected = takeConnected(MaxForwardingSteps);
  return connected & rangesOfMentioned();
}

bool ObligationBuilder::refutes(Term claim, std::optional<Pairing> pairing,
                                llvm::ArrayRef<ProgramPoint> points) {
  return claim.isFalse() || solver.refutesCheaply(claim & setting(pairing)) ||
         solver.check(gather(Depth::Likely, claim, pairing, points)).isRefuted();
}

bool ObligationBuilder::mayOverlap(const Event &first, const Event &second) {
  return llvm::any_of(std::array{Pairing::WithinBlockOrSame, Pairing::BetweenBlocks},
                      [&](Pairing pairing) {
                        Substitution other = secondThread(pairing, second.loop);
                        return !refutes(overlap(accessOf(first), accessOf(second), other) &
                                            first.guard & other(second.guard),
                                        pairing, {{first}, {second, &other}});
                      });
}

std::optional<Counterexample> ObligationBuilder::examine(Term claim, std::optional<Pairing> pairing,
                                                         llvm::ArrayRef<ProgramPoint> points) {
  if (claim.isFalse() || solver.refutesCheaply(claim & setting(pairing)))
    return std::nullopt;
  Term likely = gather(Depth::Likely, claim, pairing, points);
  Answer answer = solver.check(likely);
  if (answer.isRefuted())
    return std::nullopt;
  Term all = gather(Depth::All, claim, pairing, points);
  if (all != likely && !(answer.isSatisfied() && answer.model->satisfies(all))) {
    Answer second = solver.check(all);
    answer = second.isRefuted() || second.model
                 ? second
                 : Answer{second.status, answer.model, second.reason};
  }
  return answer.isRefuted() ? std::nullopt : std::optional(Counterexample{all, answer, claim});
}

} // namespace gpuproof::prover
