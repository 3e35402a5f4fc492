// Houdini's method: assume all guesses, and drop those that do not follow until the rest do.
#include "prover/lemmas/Lemmas.h"
#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::prover {
namespace {

struct Guess {
  const RolledLoop *loop;
  /// Of the values at the start of an iteration.
  Term holds;
};

/// The one atom of a recurrence's current value that stands for the later iterations.
Term unknownPartOf(const Recurrence &recurrence, Term iteration) {
  Term unknown;
  Subterms(iteration->tags).visit(recurrence.current, [&](Term part) {
    if (part.is(Kind::Apply) && !part.isVariable() && part->operands.back() == iteration)
      unknown = part;
  });
  return unknown;
}

class Guesser {
public:
  Guesser(const Trace &trace, const RolledLoop &loop, const Limits &limits)
      : trace(trace), loop(loop), limits(limits) {}

  Terms guess() {
    Terms comparisons = comparisonsInLoop();
    for (const Recurrence &recurrence : loop.recurrences) {
      Term value = recurrence.current;
      add(atLeast(value, 0));
      add(atLeast(value, 1));
      add(lessOrEqual(recurrence.initial, value));
      add(lessOrEqual(value, recurrence.initial));
      guessFromSteps(recurrence);
      if (limits[Switch::ActiveThreadInvariants])
        guessWhileActive(recurrence);
    }
    for (const Recurrence &recurrence : loop.recurrences) {
      for (Term comparison : comparisons)
        guessFromComparison(recurrence, comparison);
      for (const Recurrence &other : loop.recurrences)
        add(lessOrEqual(recurrence.current, other.current));
    }
    return Terms(guesses.getArrayRef());
  }

private:
  void add(Term guess) {
    if (!guess.is(Kind::Truth))
      guesses.insert(guess);
  }

  /// The literals of the loop's tests and of the bounds that its events must keep.
  Terms comparisonsInLoop() const {
    Terms literals;
    Subterms subterms(tag::Iteration);
    auto collect = [&](Term formula) {
      subterms.visit(formula, [&](Term part) {
        if (part.isLiteral())
          literals.push_back(part);
      });
    };
    collect(loop.continues);
    for (const Event &event :
         llvm::ArrayRef(trace.events).slice(loop.begin, loop.end - loop.begin)) {
      if (const auto *obligation = event.as<SafetyCondition>())
        collect(obligation->holds);
      if (const auto *access = event.as<Access>(); access != nullptr && trace.sizes[access->object])
        collect(lessOrEqual(access->offset + access->bytes, trace.sizes[access->object]));
      collect(event.guard);
    }
    for (const Recurrence &recurrence : loop.recurrences)
      collect(recurrence.next);
    // An inner loop that carries a variable on stops where its own test says.
    for (const RolledLoop &inner : trace.loops)
      if (inner.parent == &loop)
        collect(inner.atFirst(inner.continues));
    return literals;
  }

  /// A variable that moves by bounded steps, or by multiples of some number.
  void guessFromSteps(const Recurrence &recurrence) {
    Term step = recurrence.next - recurrence.current;
    Term travelled = recurrence.current - recurrence.initial;
    if (Interval{-twoTo(16), twoTo(16)}.contains(step->range)) {
      add(lessOrEqual(loop.iteration * step->range.low, travelled));
      add(lessOrEqual(travelled, loop.iteration * step->range.high));
    }
    Polynomial form(step);
    if (Integer stride = gcd(form.content(), form.constant); stride > 1)
      add(equal(mod(travelled, stride), 0));
  }

  /// A variable that doubles or halves only while its thread takes part, as in a tree whose upper
  /// levels have fewer threads, has done so in every iteration if the thread takes part still.
  void guessWhileActive(const Recurrence &recurrence) {
    const Term next = withoutRemainders(recurrence.next, twoTo(8));
    if (!next.is(Kind::Ite) || (next[1] != recurrence.current && next[2] != recurrence.current))
      return;
    const Term isActive = next[1] == recurrence.current ? negate(next[0]) : next[0];
    const Term power = pow2(loop.iteration);
    const Term halved = div(recurrence.initial, power);
    add(implies(isActive, equal(recurrence.current, recurrence.initial * power)));
    add(implies(isActive, equal(recurrence.current, halved)));
    add(implies(isActive, atLeast(halved, 1)));
  }

  /// What the variable is compared with tends to bound it, give or take one step.
  void guessFromComparison(const Recurrence &recurrence, Term comparison) {
    Polynomial current(recurrence.current);
    std::optional<Integer> multiple = Polynomial(comparison[0]).multipleOf(current);
    if (!multiple)
      return;
    Term rest = comparison[0] - recurrence.current * *multiple;
    for (Term variable : variablesOf({rest}, tag::Iteration))
      if (variable != loop.iteration && !isOuterIteration(variable))
        return;
    for (Integer slack : {0, 1, -1}) {
      add(atMost(comparison[0], comparison->value + slack * magnitude(*multiple)));
      add(atLeast(comparison[0], comparison->value + slack * magnitude(*multiple)));
    }
  }

  bool isOuterIteration(Term variable) const {
    for (const RolledLoop *outer = loop.parent; outer != nullptr; outer = outer->parent)
      if (outer->iteration == variable)
        return true;
    return false;
  }

  const Trace &trace;
  const RolledLoop &loop;
  const Limits &limits;
  llvm::SetVector<Term> guesses;
};

/// That the guess fails in the iteration after one that continues.
Term failsToCarryOver(const Guess &guess) {
  const RolledLoop &loop = *guess.loop;
  Substitution advance(loop.iteration, loop.iteration + 1);
  Terms definitions{loop.entered, loop.continues};
  for (const Recurrence &recurrence : loop.recurrences)
    if (Term unknown = unknownPartOf(recurrence, loop.iteration);
        unknown && contains(guess.holds, unknown))
      definitions.push_back(equal(advance(recurrence.current), recurrence.next));
  definitions.push_back(negate(advance(guess.holds)));
  return loop.entered.pool().all(definitions);
}

} // namespace

bool inferInvariants(ObligationBuilder &builder) {
  Trace &trace = builder.trace;
  llvm::SaveAndRestore low(builder.solver.effort,
                           std::min(builder.solver.effort, Solver::Effort::Low));
  std::vector<Guess> guesses;
  for (const RolledLoop &loop : trace.loops)
    if (!loop.recurrences.empty())
      for (Term holds : builder.solver.environment.atMost(
               Limit::InvariantGuesses,
               Guesser(trace, loop, builder.solver.environment.limits).guess()))
        guesses.push_back({&loop, holds});

  size_t ordinaryFacts = trace.facts.size();
  for (size_t before = 0; std::exchange(before, guesses.size()) != guesses.size();) {
    trace.facts.resize(ordinaryFacts);
    for (const Guess &guess : guesses)
      trace.facts.push_back({implies(guess.loop->entered, guess.holds), Fact::Source::Semantics,
                             guess.loop->entry + 1, guess.loop});
    llvm::erase_if(guesses, [&](const Guess &guess) {
      const RolledLoop &loop = *guess.loop;
      Term atStart = loop.atFirst(guess.holds);
      return !builder.refutes(loop.entered & negate(atStart), std::nullopt,
                              ProgramPoint{loop.entry, loop.parent}) ||
             !builder.refutes(failsToCarryOver(guess), std::nullopt,
                              ProgramPoint{loop.iterationEnd, &loop});
    });
  }
  return !guesses.empty();
}

} // namespace gpuproof::prover
