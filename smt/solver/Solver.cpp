#include "smt/solver/Solver.h"

#include "smt/solver/Lemmas.h"
#include "smt/solver/LocalSearch.h"
#include "smt/solver/MixedRadix.h"
#include "smt/solver/Presolve.h"
#include "smt/term/Flags.h"
#include "smt/term/NonNegativity.h"
#include "smt/term/Traversal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::smt {
namespace {

constexpr Integer LeastCap = 1024;
constexpr unsigned MinShiftsForBitVectors = 2;

/// What a formula holds beyond linear arithmetic.
struct FormulaFeatures {
  bool hasProducts = false;
  bool hasDivisions = false;
  bool hasBits = false;
  bool hasWrappingProducts = false;
  unsigned shifts = 0;
  /// How often each atom is a factor, a divisor or part of a mask.
  llvm::MapVector<Term, unsigned> nonLinearUses;

  explicit FormulaFeatures(Term formula) {
    auto count = [&](Term term) {
      Subterms().visit(term, [&](Term part) {
        if (part.is(Kind::Pow2) || part.isVariable())
          ++nonLinearUses[part];
      });
    };
    Subterms().visit(formula, [&](Term term) {
      bool isDivision = (term.is(Kind::Div) || term.is(Kind::Mod)) && !term[1].is(Kind::Constant);
      hasDivisions |= isDivision;
      hasProducts |= isDivision || term.is(Kind::Product);
      hasWrappingProducts |= term.is(Kind::Mod) && term[1].constant() >= twoTo(32) &&
                             term[0].has(~Tags()) && hasProduct(term[0]);
      hasBits |= term.is(Kind::BitAnd);
      if ((term.is(Kind::Div) || term.is(Kind::Mod)) &&
          isPowerOfTwo(term[1].constant().value_or(0)))
        ++shifts;
      if (isDivision || term.is(Kind::Product) || term.is(Kind::BitAnd))
        count(isDivision ? term[1] : term);
    });
  }
};

/// A new variable for `variable div size`.
Term lapsOf(Term variable, Term size) {
  return variable.pool().variable("laps", quotient(variable->range, size->range), variable->tags);
}

/// Writes each variable whose remainder a conjunct fixes as a multiple of a new one, plus that
/// remainder. Quotients of it then come out even. Each model of the formula extends to the result.
Term withExplicitMultiples(Term formula) {
  for (const Term conjunct : conjunctsOf(formula)) {
    const Term atom = conjunct.isLiteral() ? conjunct[0] : conjunct;
    if (!atom.is(Kind::Mod) || !atom[0].isVariable() || atom[1].constant() < 2 ||
        !contains(formula, atom))
      continue;
    const Interval remainders = intersect(admitted(conjunct), atom->range);
    if (conjunct.is(Kind::NotEqual) || !remainders.isPoint())
      continue;
    const Term value = lapsOf(atom[0], atom[1]) * atom[1] + remainders.low;
    formula = Substitution(atom[0], value)(formula) & equal(atom[0], value);
  }
  return formula;
}

/// Writes each factor that a conjunct defines as a multiple or a quotient of another as just that,
/// so that their products can be compared. The result is equivalent.
Term withDefinedFactors(Term formula) {
  const FormulaFeatures features(formula);
  Terms conjuncts = conjunctsOf(formula);
  for (Term &equation : conjuncts) {
    const Polynomial form = equation.is(Kind::Equal) ? Polynomial(equation[0]) : Polynomial();
    if (form.monomials.size() != 2 || form.degree() != 1)
      continue;
    for (const auto [factor, coefficient] : form.monomials) {
      const Term value = factor - (equation[0] - equation->value) * coefficient;
      if (!factor.isVariable() || magnitude(coefficient) != 1 ||
          !features.nonLinearUses.contains(factor) || value.isVariable() || contains(value, factor))
        continue;
      Substitution defined(factor, value);
      for (Term &other : conjuncts)
        if (&other != &equation)
          other = defined(other);
      break;
    }
  }
  return formula.pool().all(conjuncts);
}

/// That a size such as `min(blocks, 4096)` is at its limit. No number near 0 takes it there.
Term capIn(Term formula) {
  Term test;
  Subterms().visit(formula, [&](Term size) {
    if (!test && size->tags == 0 && size.is(Kind::Ite) && size[0].is(Kind::AtLeast) &&
        size[1].constant() >= LeastCap)
      test = size[0];
  });
  return test;
}

/// Whether the formula has only variables, and of few bits each.
bool isNarrow(Term formula) {
  KnownBounds known(formula);
  bool narrow = true;
  Subterms().visit(formula, [&](Term term) {
    narrow = narrow &&
             (!term.is(Kind::Apply) ||
              (term.isVariable() && Interval{-twoTo(16), twoTo(16)}.contains(known.rangeOf(term))));
  });
  return narrow;
}

Limit limitOf(Solver::Effort effort) {
  switch (effort) {
  case Solver::Effort::Minimal:
  case Solver::Effort::Low:
    return Limit::Z3LowEffort;
  case Solver::Effort::Normal:
    return Limit::Z3NormalEffort;
  case Solver::Effort::High:
    return Limit::Z3HighEffort;
  }
  llvm_unreachable("every effort is handled");
}

} // namespace

void Solver::checkDeadline() const {
  if (CpuClock::now() > environment.deadline)
    throw LimitReached("the time limit was reached");
}

std::vector<Integer> Solver::listedValues(Term formula, Term variable) const {
  const uint64_t most = environment.limits[Limit::SplitCases];
  for (Term clause : conjunctsOf(formula)) {
    if (!clause.is(Kind::Or) || !llvm::all_of(clause->operands, [&](Term option) {
          return option.isLiteral() && !option.is(Kind::NotEqual) && option[0] == variable;
        }))
      continue;
    std::vector<Integer> values;
    for (Term option : clause->operands) {
      Interval range = intersect(admitted(option), variable->range);
      for (Integer value = range.low; value <= range.high && values.size() <= most; ++value)
        values.push_back(value);
    }
    llvm::sort(values);
    if (!environment.exceeds(Limit::SplitCases, values.size()))
      return values;
  }
  return {};
}

size_t Solver::wasteLeft() const {
  return environment.wasteBudget -
         std::min(environment.wasteBudget, environment.statistics.z3ResourcesInVain);
}

Term Solver::presolved(Term formula) {
  if (Term known = presolvedForms.lookup(formula))
    return known;
  checkDeadline();
  const size_t builds = formula.pool().builds();
  Term simple = unlessTooLarge([&] { return presolve(formula, environment.limits); }, formula);
  environment.statistics.terms += formula.pool().builds() - builds;
  return presolvedForms[formula] = simple;
}

bool Solver::refutesCheaply(Term formula) {
  return formula.isFalse() || presolved(formula).isFalse();
}

Answer Solver::check(Term formula) {
  assert(formula.isFormula());
  if (auto found = answers.find(formula); found != answers.end())
    return found->second;
  auto isSpurious = [&](const Answer &answer) {
    return answer.isSatisfied() && !answer.model->satisfies(formula);
  };
  const unsigned splits = environment.limits[Limit::NestedSplits];
  auto decideExactly = [&] {
    Answer answer = decide(formula, splits);
    if (isSpurious(answer)) {
      // Presolving has weakened the formula, so this time it is kept whole.
      Term whole = presolved(formula) & formula;
      answer = decide(presolvedForms[whole] = whole, splits);
    }
    return isSpurious(answer) ? Answer{Satisfiability::Unknown, answer.model} : answer;
  };
  Answer answer = unlessTooLarge(decideExactly, Answer{.reason = UnknownReason::NumberTooLarge});
  assert((!answer.isSatisfied() || answer.model) && "satisfiable is shown by a model");
  if (answer.status != Satisfiability::Unknown)
    answers[formula] = answer;
  return answer;
}

Answer Solver::ask(Term formula, Theory theory, unsigned limit) {
  const CpuClock::Time start = CpuClock::now();
  const size_t ofEffort = environment.limits[limitOf(effort)];
  const size_t ofBudget = std::max<size_t>(wasteLeft(), environment.limits[Limit::Z3LowEffort]);
  limit = std::min<size_t>({limit, ofEffort, ofBudget});
  Answer answer = environment.z3.check(formula, theory, limit);
  environment.statistics.z3Resources += environment.z3.lastCost();
  if (answer.status == Satisfiability::Unknown)
    environment.statistics.z3ResourcesInVain += environment.z3.lastCost();
  if (answer.reason == UnknownReason::ResourceLimit && limit == std::min(ofEffort, ofBudget))
    environment.record(ofEffort <= ofBudget ? limitOf(effort) : Limit::Z3WastePerSecond);
  const double seconds = (CpuClock::now() - start).count();
  environment.statistics.z3Seconds += seconds;
  ++environment.statistics.z3Queries;
  if (llvm::raw_ostream *log = environment.log) {
    constexpr std::array Theories = {"linear", "non-linear", "bit-vector"};
    constexpr std::array Statuses = {"unsat", "sat", "unknown"};
    *log << "; " << Theories[static_cast<size_t>(theory)] << ": "
         << Statuses[static_cast<size_t>(answer.status)] << " in "
         << llvm::formatv("{0:f1} ms\n\n", seconds * 1000);
  }
  checkDeadline();
  return answer;
}

Answer Solver::decide(Term formula, unsigned splitsLeft) {
  formula = presolved(formula);
  if (formula.isFalse())
    return {Satisfiability::Unsatisfiable};
  if (Model smallest; smallest.satisfies(formula))
    return {Satisfiability::Satisfiable, smallest};
  if (llvm::raw_ostream *log = environment.log)
    for (Term conjunct : conjunctsOf(formula))
      *log << "; " << toString(conjunct) << "\n";

  // Each theory may see a weaker formula, so its model counts only if it satisfies the real one.
  Answer best;
  auto settles = [&](Answer answer) {
    if (answer.isSatisfied() && !answer.model->satisfies(formula))
      answer.status = Satisfiability::Unknown;
    const UnknownReason reason = std::max(best.reason, answer.reason);
    if (answer.status != Satisfiability::Unknown || !best.model)
      best = std::move(answer);
    best.reason = reason;
    return best.status != Satisfiability::Unknown;
  };
  FormulaFeatures features(formula);
  if (KnownBounds known(formula); features.hasProducts && contradictsProducts(known))
    return {Satisfiability::Unsatisfiable};
  const bool isOutermost = splitsLeft == environment.limits[Limit::NestedSplits];
  if (features.hasProducts && isOutermost && environment.limits[Switch::LocalSearch]) {
    ++environment.statistics.localSearches;
    if (std::optional<Model> model = searchNearZero(formula, environment.limits))
      return {Satisfiability::Satisfiable, model};
  }
  if (features.hasDivisions && refutesByDigits(formula))
    return {Satisfiability::Unsatisfiable};
  // Each layout that a flag chooses is often refuted by its form, where their mixture is not.
  if (const Term test = features.hasProducts && splitsLeft > 0 ? flagChoiceIn(formula) : Term()) {
    Answer answer = decide(formula & test, splitsLeft - 1);
    settles(answer.isRefuted() ? decide(formula & negate(test), splitsLeft - 1) : answer);
    return best;
  }
  const bool isMinimal = effort == Effort::Minimal || wasteLeft() == 0;
  auto giveUpEarly = [&] {
    if (effort != Effort::Minimal)
      environment.record(Limit::Z3WastePerSecond);
    settles({.reason = UnknownReason::ResourceLimit});
    return best;
  };
  if (isMinimal && features.hasWrappingProducts)
    return giveUpEarly();
  auto splits = [&] {
    std::optional<Answer> answer = splitsLeft > 0 ? splitCases(formula, splitsLeft) : std::nullopt;
    return answer && settles(*answer);
  };
  bool hasPowers =
      llvm::any_of(features.nonLinearUses, [](auto &entry) { return entry.first.is(Kind::Pow2); });
  if (splitsLeft > 0)
    if (std::optional<Answer> answer = splitResidues(formula, splitsLeft);
        answer && settles(*answer))
      return best;
  bool splitsFirst = hasPowers && isOutermost;
  if (splitsFirst && splits())
    return best;
  Term defined = formula & definitionsFor(formula);
  const Terms lemmas = productLemmasFor(defined, environment.limits);
  if (lemmas.size() >= environment.limits[Limit::ProductLemmas])
    environment.record(Limit::ProductLemmas);
  Term relaxed = defined & formula.pool().all(lemmas);
  // Bit vectors are often much the quicker on shifts and masks, but cost more to start.
  if (!features.hasProducts && features.shifts >= MinShiftsForBitVectors && isNarrow(formula) &&
      (settles(ask(relaxed, Theory::Linear, environment.limits[Limit::Z3LinearProbe])) ||
       settles(ask(formula, Theory::BitVectors, environment.limits[Limit::Z3LowEffort] * 2))))
    return best;
  if (settles(ask(relaxed, Theory::Linear)) || (!splitsFirst && splits()))
    return best;
  if (const Term isCapped = isOutermost ? capIn(formula) : Term())
    if (std::optional<Model> model =
            searchNearZero(presolved(formula & isCapped), environment.limits);
        model && settles({Satisfiability::Satisfiable, model}))
      return best;
  if (isMinimal && features.hasProducts)
    return giveUpEarly();
  if (const Term simpler =
          features.hasProducts ? withExplicitMultiples(withDefinedFactors(formula)) : formula;
      simpler != formula && splitsLeft > 0) {
    settles(decide(simpler, splitsLeft - 1));
    return best;
  }
  if (features.hasProducts && !features.hasBits && settles(ask(relaxed, Theory::NonLinear)))
    return best;
  if (settles(ask(formula, Theory::BitVectors)))
    return best;
  if (features.hasProducts && features.hasBits)
    settles(ask(relaxed, Theory::NonLinear));
  return best;
}

bool Solver::refutesByDigits(Term formula) {
  const size_t builds = formula.pool().builds();
  const Term digits =
      unlessTooLarge([&] { return withDigitsAsVariables(formula, environment.limits); }, Term());
  environment.statistics.terms += formula.pool().builds() - builds;
  if (!digits || digits.isFalse())
    return static_cast<bool>(digits);
  KnownBounds known(digits);
  return contradictsProducts(known);
}

/// Tries each value of the power of two, or of the variable that a precondition leaves few values,
/// that does most to make the formula hard.
std::optional<Answer> Solver::splitCases(Term formula, unsigned splitsLeft) {
  Term chosen;
  unsigned mostUses = 0;
  std::vector<Integer> values;
  for (auto [candidate, uses] : FormulaFeatures(formula).nonLinearUses) {
    std::vector<Integer> own = listedValues(formula, candidate);
    if (candidate.is(Kind::Pow2)) {
      Interval range = KnownBounds(formula).rangeOf(candidate);
      for (Integer power = 1; power <= range.high; power *= 2)
        if (power >= range.low)
          own.push_back(power);
    }
    if (!own.empty() && uses > mostUses)
      std::tie(chosen, mostUses, values) = std::tuple(candidate, uses, own);
  }
  if (!chosen)
    return std::nullopt;

  for (Integer value : values) {
    Term fixed = Substitution(chosen, formula.pool().constant(value))(formula);
    Term isCase = equal(chosen, value);
    if (chosen.is(Kind::Pow2))
      isCase = within(chosen[0], {value == 1 ? -Infinity : bitLength(value) - 1,
                                  value == twoTo(MaxExponent) ? Infinity : bitLength(value) - 1});
    if (Answer answer = decide(fixed & isCase, splitsLeft - 1); !answer.isRefuted())
      return answer;
  }
  return Answer{Satisfiability::Unsatisfiable};
}

/// Tries each residue of a variable that picks the slots of a ring at several offsets.
std::optional<Answer> Solver::splitResidues(Term formula, unsigned splitsLeft) {
  llvm::MapVector<std::pair<Term, Term>, unsigned> offsets;
  Subterms().visit(formula, [&](Term term) {
    if (!term.is(Kind::Mod) || !term[1].is(Kind::Constant) ||
        term[1]->value > Integer{environment.limits[Limit::RingSlots]})
      return;
    if (Polynomial form(term[0]); form.monomials.size() == 1 && form.monomials[0].term.isVariable())
      ++offsets[{form.monomials[0].term, term[1]}];
  });
  auto *ring = llvm::find_if(offsets, [](const auto &entry) { return entry.second >= 3; });
  if (ring == offsets.end())
    return std::nullopt;
  auto [variable, size] = ring->first;
  const Term laps = lapsOf(variable, size);
  for (Integer residue = 0; residue < size->value; ++residue) {
    Term value = laps * size + residue;
    Term fixed = Substitution(variable, value)(formula) & equal(variable, value);
    if (Answer answer = decide(fixed, splitsLeft - 1); !answer.isRefuted())
      return answer;
  }
  return Answer{Satisfiability::Unsatisfiable};
}

Model Solver::shrink(Term formula, Model model, llvm::ArrayRef<Term> goals) {
  llvm::SaveAndRestore minimal(effort, Effort::Minimal);
  for (Term goal : goals) {
    auto reaches = [&](Integer size) {
      Answer answer = check(formula & within(goal, {-size, size}));
      if (answer.isSatisfied())
        model = *answer.model;
      return answer.isSatisfied();
    };
    auto size = [&] { return magnitude(model.evaluate(goal)); };
    // Sizes below `least` were tried in vain. Small ones are the likeliest, so they go first.
    Integer least = std::max<Integer>(goal->range.low, 0);
    while (least < size()) {
      Integer trial = std::min(least + (size() - least) / 2, least < 4 ? least : least * 4);
      if (!reaches(trial))
        least = trial + 1;
    }
    if (model.evaluate(goal) < 0)
      if (Answer mirrored = check(formula & equal(goal, size())); mirrored.isSatisfied())
        model = *mirrored.model;
    formula = formula & equal(goal, model.evaluate(goal));
  }
  return model;
}

bool ModelSteering::prefer(Term wish) {
  if (!model || !model->satisfies(wish)) {
    Answer answer = solver.check(formula & wish);
    if (!answer.isSatisfied())
      return false;
    model = std::move(answer.model);
  }
  formula = formula & wish;
  return true;
}

} // namespace gpuproof::smt
