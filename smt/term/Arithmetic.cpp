// Builders of integer terms. Each rewrite is an identity over all integers, or over the ranges of
// the operands.
#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::smt {
namespace {

/// A mask with more runs of ones than this stays a `BitAnd`.
constexpr unsigned MaxMaskRuns = 4;
constexpr size_t MaxOpenedMonomials = 16;

Term atom(Kind kind, llvm::ArrayRef<Term> operands) {
  return operands.front().pool().intern({.kind = kind, .operands = operands});
}

Term multiplyMonomials(Term a, Term b) {
  Terms factors = factorsOf(a);
  factors.append(factorsOf(b));
  llvm::sort(factors);
  return atom(Kind::Product, factors);
}

/// a == factor * scaled + low, with 0 <= low < factor, for the largest factor of `divisor` that
/// divides all coefficients of `a`.
struct Scaling {
  Integer factor;
  Term scaled;
  Integer low;
};

Scaling scaleDown(Term a, Integer divisor) {
  Polynomial scaled(a);
  Integer factor = gcd(scaled.content(), divisor);
  Integer low = floorModulo(scaled.constant, factor);
  scaled.divideCoefficients(factor);
  scaled.constant = floorDivide(scaled.constant, factor);
  return {factor, scaled.build(a.pool()), low};
}

Term divideByConstant(Term a, Integer divisor) {
  TermPool &pool = a.pool();
  if (std::optional<Integer> whole = a->range.commonQuotient(divisor))
    return pool.constant(*whole);
  auto [quotient, rest] = divideByForm(a, pool.constant(divisor));
  if (std::optional<Integer> whole = rest->range.commonQuotient(divisor))
    return quotient + *whole;
  if (Scaling scaling = scaleDown(rest, divisor); scaling.factor > 1)
    return quotient + div(scaling.scaled, divisor / scaling.factor);

  Polynomial form(rest);
  // The first coefficient is made positive, so that `(-x) div d` and `-((x + d - 1) div d)`, which
  // are equal, become the same term.
  if (form.monomials.front().coefficient < 0)
    return quotient - div(-rest + (divisor - 1), divisor);
  // (x div c + r) div d == (x + c * r) div (c * d)
  if (form.monomials.size() == 1 && form.monomials[0].coefficient == 1) {
    Term inner = form.monomials[0].term;
    if (inner.is(Kind::Div) && inner[1].is(Kind::Constant))
      return quotient + div(inner[0] + inner[1] * form.constant, inner[1] * divisor);
  }
  return quotient + atom(Kind::Div, {rest, pool.constant(divisor)});
}

Term moduloConstant(Term a, Integer divisor) {
  if (std::optional<Integer> whole = a->range.commonQuotient(divisor))
    return a - *whole * divisor;
  Term modulus = a.pool().constant(divisor);
  if (Term rest = divideByForm(a, modulus).rest; rest != a)
    return mod(rest, modulus);
  if (Term bare = withoutRemainders(a, divisor); bare != a)
    return mod(bare, modulus);
  if (Scaling scaling = scaleDown(a, divisor); scaling.factor > 1)
    return mod(scaling.scaled, divisor / scaling.factor) * scaling.factor + scaling.low;
  return atom(Kind::Mod, {a, modulus});
}

/// `a` and `b` over the largest number that divides both, and that number.
std::tuple<Term, Term, Integer> cancelCommonFactor(Term a, Term b) {
  auto [dividend, left] = withoutCommonFactor(a);
  auto [divisor, right] = withoutCommonFactor(b);
  Integer factor = gcd(left, right);
  return {dividend * (left / factor), divisor * (right / factor), factor};
}

/// `a & mask` as a sum of digit groups, or null if the mask is too ragged.
Term maskAsDigits(Term a, Integer mask) {
  Term sum = a.pool().constant(0);
  unsigned low = 0;
  for (unsigned runs = 0; (mask >> low) != 0; ++runs) {
    if (runs == MaxMaskRuns)
      return {};
    while (((mask >> low) & 1) == 0)
      ++low;
    Term upper = div(a, twoTo(low));
    if ((mask >> low) == -1)
      return sum + upper * twoTo(low);
    unsigned length = 0;
    while (((mask >> (low + length)) & 1) != 0)
      ++length;
    sum = sum + mod(upper, twoTo(length)) * twoTo(low);
    low += length;
  }
  return sum;
}

/// Whether `low` has bits only below the lowest that `high` can have.
bool liesBelow(Term low, Term high) {
  if (low->range.low < 0 || !low->range.isFinite())
    return false;
  Polynomial form(high);
  return gcd(form.content(), form.constant) % twoTo(bitLength(low->range.high)) == 0;
}

} // namespace

Term operator+(Term a, Term b) {
  Polynomial sum(a);
  sum.add(b, 1);
  return sum.build(a.pool());
}

Term operator+(Term a, Integer b) {
  Polynomial sum(b);
  sum.add(a, 1);
  return sum.build(a.pool());
}

Term operator-(Term a, Term b) {
  Polynomial difference(a);
  difference.add(b, -1);
  return difference.build(a.pool());
}

Term operator*(Term a, Integer b) {
  Polynomial product;
  product.add(a, b);
  return product.build(a.pool());
}

Term operator*(Term a, Term b) {
  Polynomial left(a);
  Polynomial right(b);
  Polynomial product;
  product.add(b, left.constant);
  for (const Monomial &x : left.monomials) {
    product.add(x.term, checkedMultiply(x.coefficient, right.constant));
    for (const Monomial &y : right.monomials)
      product.add(multiplyMonomials(x.term, y.term), checkedMultiply(x.coefficient, y.coefficient));
  }
  return product.build(a.pool());
}

Term div(Term a, Term b) {
  if (b->range.high < 1)
    return a.pool().constant(0);
  if (std::optional<Integer> divisor = b.constant())
    return divideByConstant(a, *divisor);
  if (auto [dividend, divisor, factor] = cancelCommonFactor(a, b); factor > 1)
    return div(dividend, divisor);
  if (b->range.low < 1)
    return atom(Kind::Div, {a, b});
  auto [quotient, rest] = divideByForm(a, b);
  if (Interval{0, b->range.low - 1}.contains(rest->range))
    return quotient;
  return atom(Kind::Div, {a, b});
}

Term mod(Term a, Term b) {
  if (b->range.high < 1)
    return a;
  if (std::optional<Integer> divisor = b.constant())
    return moduloConstant(a, *divisor);
  if (auto [dividend, divisor, factor] = cancelCommonFactor(a, b); factor > 1)
    return mod(dividend, divisor) * factor;
  if (b->range.low < 1)
    return atom(Kind::Mod, {a, b});
  Term rest = divideByForm(a, b).rest;
  if (Interval{0, b->range.low - 1}.contains(rest->range))
    return rest;
  return atom(Kind::Mod, {a, b});
}

Term withoutRemainders(Term a, Integer modulus) {
  Polynomial whole(a);
  Polynomial bare(whole.constant);
  for (auto [monomial, coefficient] : whole.monomials) {
    Terms factors = factorsOf(monomial);
    // c * (x mod m) and c * x differ by a multiple of c * m. Only a small `x` is opened, and only
    // one in a product, so that a chain of wrapping operations does not multiply out.
    auto *redundant = llvm::find_if(factors, [&, scale = coefficient](Term factor) {
      return factor.is(Kind::Mod) && factor[1].is(Kind::Constant) &&
             factor[1]->value % (modulus / gcd(modulus, scale)) == 0 &&
             factor[0]->operands.size() * factors.size() <= MaxOpenedMonomials &&
             Polynomial(factor[0]).coefficientBits() + bitLength(magnitude(scale)) < 100;
    });
    if (redundant != factors.end()) {
      *redundant = (*redundant)[0];
      monomial = factors.size() == 1 ? factors[0] : rebuild(monomial, factors);
    }
    bare.add(monomial, coefficient);
  }
  return bare.build(a.pool());
}

Term bitAnd(Term a, Term b) {
  if (a == b)
    return a;
  if (a.is(Kind::Constant) && b.is(Kind::Constant))
    return a.pool().constant(a->value & b->value);
  if (liesBelow(a, b) || liesBelow(b, a))
    return a.pool().constant(0);
  for (auto [value, mask] : {std::pair(a, b), std::pair(b, a)}) {
    if (mask.is(Kind::Constant))
      if (Term digits = maskAsDigits(value, mask->value))
        return digits;
    if (Term power = mask + 1; power.is(Kind::Pow2))
      return mod(value, power);
    if (mask.is(Kind::Pow2))
      return mod(div(value, mask), 2) * mask;
  }
  return atom(Kind::BitAnd, {std::min(a, b), std::max(a, b)});
}

Term pow2(Term exponent) { return atom(Kind::Pow2, {exponent}); }

Term ite(Term condition, Term ifTrue, Term ifFalse) {
  if (condition.isTrue() || ifTrue == ifFalse)
    return ifTrue;
  if (condition.isFalse())
    return ifFalse;
  if (ifTrue.isFormula()) {
    if (ifTrue.isTrue() || ifFalse.isTrue())
      return ifTrue.isTrue() ? condition | ifFalse : implies(condition, ifTrue);
    return (condition & ifTrue) | (negate(condition) & ifFalse);
  }
  if (condition.is(Kind::AtMost) || condition.is(Kind::NotEqual) || condition.is(Kind::Or))
    return ite(negate(condition), ifFalse, ifTrue);
  if (ifTrue.is(Kind::Ite) && ifTrue[0] == condition)
    return ite(condition, ifTrue[1], ifFalse);
  if (ifFalse.is(Kind::Ite) && ifFalse[0] == condition)
    return ite(condition, ifTrue, ifFalse[2]);

  // What the arms share moves out, so that strides and alignment stay visible.
  Polynomial left(ifTrue);
  Polynomial right(ifFalse);
  Polynomial shared;
  for (auto [term, coefficient] : left.monomials)
    if (right.coefficientOf(term) == coefficient)
      shared.add(term, coefficient);
  for (auto [term, coefficient] : shared.monomials) {
    left.add(term, -coefficient);
    right.add(term, -coefficient);
  }
  Integer factor = gcd(gcd(left.content(), right.content()), left.constant - right.constant);
  shared.constant = left.monomials.empty() && right.monomials.empty()
                        ? std::min(left.constant, right.constant)
                        : floorModulo(right.constant, factor);
  for (Polynomial *arm : {&left, &right}) {
    arm->divideCoefficients(factor);
    arm->constant = (arm->constant - shared.constant) / factor;
  }
  TermPool &pool = condition.pool();
  shared.add(atom(Kind::Ite, {condition, left.build(pool), right.build(pool)}), factor);
  return shared.build(pool);
}

Term indicator(Term formula) {
  return ite(formula, formula.pool().constant(1), formula.pool().constant(0));
}

} // namespace gpuproof::smt
