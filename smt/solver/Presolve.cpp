#include "smt/solver/Presolve.h"

#include "smt/term/NonNegativity.h"
#include "smt/term/Traversal.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::smt {
namespace {

/// A wider range does not come from two accesses that overlap.
constexpr Integer MaxAccessBytes = 1024;

/// Reads `sum` as base * high + low. Where `low` varies by less than the base, bounding the sum
/// fixes `high`. Returns what follows from `sum` lying in `range`.
Term splitDigits(Term sum, Interval range, KnownBounds &known) {
  TermPool &pool = sum.pool();
  Polynomial form(sum);
  llvm::stable_sort(form.monomials, [](const Monomial &a, const Monomial &b) {
    return magnitude(a.coefficient) > magnitude(b.coefficient);
  });
  Integer base = 0;
  for (const Monomial &monomial : form.monomials) {
    Integer before = std::exchange(base, gcd(base, monomial.coefficient));
    if (base == 1)
      break;
    if (base == before)
      continue;
    auto [high, low] = divideByForm(sum, pool.constant(base));
    Interval possible = (range - known.rangeOf(low)).preimage(base);
    possible = intersect(possible, known.rangeOf(high));
    if (possible.isEmpty())
      return pool.truth(false);
    if (possible.isPoint())
      return equal(high, possible.low) & within(low, range - Interval::point(possible.low) * base);
  }
  return pool.truth(true);
}

/// As `splitDigits`, for a base that is no constant: `row * n + column` with `column < n`.
Term splitStrides(Term sum, Interval range, KnownBounds &known) {
  std::optional<NonNegativityProver> prover;
  for (Term stride : stridesOf(sum)) {
    auto [multiple, rest] = divideByForm(sum, stride);
    if (known.rangeOf(stride).low < 0 || multiple.is(Kind::Constant))
      continue;
    auto [count, factor] = withoutCommonFactor(multiple);
    Term base = stride * factor;
    if (!prover)
      prover.emplace(known);
    if (prover->isNonNegative(base + rest - (range.high + 1)) &&
        prover->isNonNegative(base - rest + (range.low - 1)))
      return equal(count, 0) & within(rest, range);
  }
  return sum.pool().truth(true);
}

/// Simplifies each conjunct under all of them. A fact would make itself true, so only the operands
/// of a conjunct are simplified.
Term simplifyConjuncts(Term formula) {
  TermPool &pool = formula.pool();
  KnownBounds known(formula);
  if (known.isContradictory())
    return pool.truth(false);

  Terms result;
  for (Term conjunct : conjunctsOf(formula)) {
    Terms operands;
    if (conjunct.isLiteral()) {
      // Only the insides of each atom are simplified. Replacing an atom by the constant that this
      // very literal fixes it to would lose the literal.
      Polynomial form(conjunct[0]);
      Polynomial simple;
      for (auto [monomial, coefficient] : form.monomials) {
        Terms parts;
        for (Term part : monomial->operands)
          parts.push_back(known.simplify(part));
        Term rebuilt = rebuild(monomial, parts);
        if (rebuilt.is(Kind::Mod))
          rebuilt = known.mod(rebuilt[0], rebuilt[1]);
        simple.add(rebuilt, coefficient);
      }
      operands.push_back(joinDigits(simple.build(pool)));
      if (conjunct.is(Kind::NotEqual) &&
          known.rangeOf(conjunct[0]) == Interval::point(conjunct->value))
        return pool.truth(false);
    } else {
      for (Term option : conjunct->operands)
        operands.push_back(known.simplify(option));
    }
    result.push_back(rebuild(conjunct, operands));
  }
  for (auto [primitive, range] : llvm::to_vector(known.bounds())) {
    if (primitive.is(Kind::Apply) && known.rangeOf(primitive).isPoint())
      result.push_back(within(primitive, known.rangeOf(primitive)));
    if (!primitive.is(Kind::Sum) || !range.isFinite())
      continue;
    Term digits = splitDigits(primitive, range, known);
    if (digits.isTrue() && range.high - range.low < MaxAccessBytes)
      digits = splitStrides(primitive, range, known);
    if (digits.isTrue())
      continue;
    // The digits say all that the bounds on the whole did.
    llvm::erase_if(result, [&, whole = primitive](Term fact) {
      return fact.isLiteral() && !fact.is(Kind::NotEqual) && fact[0] == whole;
    });
    result.push_back(digits);
  }
  return pool.all(result);
}

/// Solves equations for a variable and substitutes it in the other conjuncts. Only a constant or
/// another variable with an offset is substituted, which keeps products as they were written.
Term eliminateVariables(Term formula, Terms &definitions) {
  Terms conjuncts = conjunctsOf(formula);
  for (size_t index = 0; index < conjuncts.size(); ++index) {
    Term equation = conjuncts[index];
    if (!equation.is(Kind::Equal))
      continue;
    Polynomial form(equation[0]);
    Monomial youngest = form.monomials.back();
    if (form.monomials.size() > 2 || magnitude(youngest.coefficient) != 1 ||
        !llvm::all_of(form.monomials, [](const Monomial &m) { return m.term.isVariable(); }))
      continue;
    Term value = youngest.term - (equation[0] - equation->value) * youngest.coefficient;
    Substitution solved(youngest.term, value);
    for (Term &conjunct : conjuncts)
      conjunct = solved(conjunct);
    conjuncts[index] = within(value, youngest.term->range);
    definitions.push_back(equation);
  }
  return formula.pool().all(conjuncts);
}

} // namespace

Term presolve(Term formula, const Limits &limits) {
  Terms definitions;
  for (unsigned round = 0; round < limits[Limit::PresolveRounds] && !formula.is(Kind::Truth);
       ++round) {
    Term before = formula;
    formula = eliminateVariables(formula, definitions);
    if (formula == before || round == 0)
      formula = simplifyConjuncts(formula);
    if (formula == before)
      break;
  }
  definitions.push_back(formula);
  return formula.pool().all(definitions);
}

ReducedFormula withoutDefinedSizes(Term formula) {
  llvm::SmallVector<std::pair<Term, Term>> definitions;
  Terms conjuncts = conjunctsOf(formula);
  for (Term &equation : conjuncts) {
    if (!equation.is(Kind::Equal) || equation->tags != 0 || !equation[0].is(Kind::Sum))
      continue;
    for (const auto [size, coefficient] : Polynomial(equation[0]).monomials) {
      const Term value = size - (equation[0] - equation->value) * coefficient;
      if (!size.isVariable() || magnitude(coefficient) != 1 || contains(value, size))
        continue;
      Substitution defined(size, value);
      for (Term &conjunct : conjuncts)
        conjunct = defined(conjunct);
      equation = within(value, size->range);
      definitions.emplace_back(size, value);
      break;
    }
  }
  return {formula.pool().all(conjuncts), definitions};
}

} // namespace gpuproof::smt
