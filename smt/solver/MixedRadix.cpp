// Kernels take a linear index apart in many ways: `i / w % h`, `i % (w * h) / w`, or
// `(i - i / (w * h) * w * h) / w`. With `i = (z * h + y) * w + x` each of these is just `y`.
#include "smt/solver/MixedRadix.h"

#include "smt/solver/Presolve.h"
#include "smt/term/NonNegativity.h"
#include "smt/term/Traversal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::smt {
namespace {

/// Two threads with five axes each, and some sizes that are quotients themselves.
constexpr unsigned MaxDigits = 20;
/// Each digit takes a round of presolving to split off, and one to substitute.
constexpr unsigned MaxPresolves = 3;
constexpr size_t MaxMonomials = 64;

bool isDivision(Term term) { return term.is(Kind::Div) || term.is(Kind::Mod); }

/// What `multiple` is times `radix`, if its form shows that to be a positive number.
Term cofactorOf(Term multiple, Term radix, KnownBounds &known) {
  const auto [factor, rest] = divideByForm(multiple, radix);
  return rest.constant() == 0 && known.rangeOf(factor).low >= 1 ? factor : Term();
}

class Decomposition {
public:
  explicit Decomposition(Term formula) : pool(formula.pool()) {
    for (const Term conjunct : conjunctsOf(formula))
      if (conjunct.isLiteral() || llvm::all_of(conjunct->operands, std::mem_fn(&Term::isLiteral)))
        facts.push_back(conjunct);
  }

  /// Takes the lowest digit off one dividend. False if there is none.
  bool splitNext() {
    KnownBounds known(pool.all(facts));
    llvm::MapVector<Term, Terms> divisions;
    Subterms subterms;
    for (const Term fact : facts)
      subterms.visit(fact, [&](Term part) {
        if (isDivision(part) && !part[1].is(Kind::Constant) && known.rangeOf(part[1]).low >= 1)
          divisions[part[0]].push_back(part);
      });
    if (divisions.empty())
      return false;
    // Operands were visited first, so this dividend holds no other division of its kind.
    const auto &[number, uses] = divisions.front();
    const Term radix = lowestRadix(uses, divisions, known);
    const Interval radices = known.rangeOf(radix);
    const Term high =
        pool.variable("high", quotient(known.rangeOf(number), radices), number->tags | radix->tags);
    const Term low = pool.variable("digit", {0, radices.high - 1}, number->tags | radix->tags);
    rewrite(number, radix, high, low, known);
    facts.push_back(less(low, radix));
    return true;
  }

  Term formula() const {
    Terms all = facts;
    for (const auto [index, first] : llvm::enumerate(numbers)) {
      all.push_back(equal(first.number, first.digits));
      // Once their digits are seen to be equal, this says that the numbers are.
      for (const Expansion &second : llvm::ArrayRef(numbers).take_front(index))
        if (first.radix == second.radix)
          all.push_back(equal(first.number - second.number, first.digits - second.digits));
    }
    return pool.all(all);
  }

private:
  struct Expansion {
    Term number;
    Term radix;
    Term digits;
  };

  /// The divisor of the number, or of its remainders, that goes into most of the others.
  static Term lowestRadix(llvm::ArrayRef<Term> uses, const llvm::MapVector<Term, Terms> &divisions,
                          KnownBounds &known) {
    llvm::SmallSetVector<Term, 8> radices;
    Terms pending(uses);
    while (!pending.empty()) {
      const Term division = pending.pop_back_val();
      radices.insert(division[1]);
      if (division.is(Kind::Mod))
        for (const Term inner : divisions.lookup(division))
          if (cofactorOf(division[1], inner[1], known))
            pending.push_back(inner);
    }
    return std::ranges::max(radices, {}, [&](Term radix) {
      return llvm::count_if(radices, [&](Term other) { return !!cofactorOf(other, radix, known); });
    });
  }

  /// With `number == radix * high + low` and `0 <= low < radix`.
  void rewrite(Term number, Term radix, Term high, Term low, KnownBounds &known) {
    const Term digits = radix * high + low;
    llvm::DenseMap<Term, Term> done;
    const auto replace = [&](Term term) {
      Terms operands;
      for (const Term operand : term->operands)
        operands.push_back(done.lookup(operand));
      // (radix * q + low) div (radix * m) == q div m, since `low` is less than the radix.
      if (const Term factor = isDivision(term) ? cofactorOf(operands[1], radix, known) : Term())
        if (const auto [upper, rest] = divideByForm(operands[0], radix); rest == low)
          return term.is(Kind::Div) ? div(upper, factor) : radix * mod(upper, factor) + low;
      return operands.empty() ? term : rebuild(term, operands);
    };
    Subterms subterms;
    const auto rewritten = [&](Term whole) {
      subterms.visit(whole, [&](Term term) {
        const Term result =
            term == number ? digits : withMultiplesReplaced(replace(term), number, digits);
        done[term] = result;
      });
      return done.lookup(whole);
    };
    for (Term &fact : facts)
      fact = rewritten(fact);
    for (Expansion &earlier : numbers)
      earlier.digits = rewritten(earlier.digits);
    // A variable is gone, and a sum of several still has its parts.
    if (number.isVariable())
      facts.push_back(within(digits, number->range));
    else
      numbers.push_back({number, radix, digits});
  }

  /// A sum holds the monomials of a number that is a sum, and not that number itself.
  static Term withMultiplesReplaced(Term term, Term number, Term digits) {
    if (!number.is(Kind::Sum) || !term.is(Kind::Sum))
      return term;
    const Term variable = number - Polynomial(number).constant;
    const auto [times, rest] = divideByForm(term, variable);
    const size_t taken = Polynomial(times * variable).monomials.size();
    if (Polynomial(rest).monomials.size() + taken != term->operands.size() || taken > MaxMonomials)
      return term;
    return rest + times * (digits - Polynomial(number).constant);
  }

  TermPool &pool;
  Terms facts;
  std::vector<Expansion> numbers;
};

/// `stride * count + rest >= 0` with `rest < stride` leaves no room for a negative `count`.
void boundLeadingDigits(Term natural, KnownBounds &known, NonNegativityProver &prover,
                        llvm::SmallSetVector<Term, 8> &found) {
  for (const Term stride : stridesOf(natural)) {
    const auto [count, rest] = divideByForm(natural, stride);
    if (count.is(Kind::Constant) || known.rangeOf(stride).low < 1 ||
        !prover.isNonNegative(stride - rest - 1))
      continue;
    if (found.insert(count))
      boundLeadingDigits(count, known, prover, found);
    return;
  }
}

Term withBoundsOnLeadingDigits(Term formula) {
  KnownBounds known(formula);
  NonNegativityProver prover(known);
  llvm::SmallSetVector<Term, 8> naturals;
  for (const Term test : conjunctsOf(formula))
    if ((test.is(Kind::AtLeast) || test.is(Kind::AtMost)) && test[0].is(Kind::Sum) &&
        hasProduct(test[0]) && magnitude(test->value) < twoTo(20))
      boundLeadingDigits((test[0] - test->value) * (test.is(Kind::AtLeast) ? 1 : -1), known, prover,
                         naturals);
  Terms all{formula};
  for (const Term count : naturals)
    all.push_back(atLeast(count, 0));
  return formula.pool().all(all);
}

} // namespace

Term withDigitsAsVariables(Term formula, const Limits &limits) {
  Decomposition decomposition(withoutDefinedSizes(formula).formula);
  unsigned digits = 0;
  while (digits < MaxDigits && decomposition.splitNext())
    ++digits;
  if (digits == 0)
    return {};
  formula = withBoundsOnLeadingDigits(decomposition.formula());
  for (unsigned round = 0; round < MaxPresolves; ++round)
    if (const Term before = std::exchange(formula, presolve(formula, limits)); before == formula)
      break;
  return formula;
}

} // namespace gpuproof::smt
