#include "smt/solver/Lemmas.h"

#include "smt/term/Polynomial.h"
#include "smt/term/Traversal.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::smt {
namespace {

/// The lemmas are about each pair of them.
constexpr size_t MaxRelatedMasks = 8;

Term definitionOf(Term atom) {
  TermPool &pool = atom.pool();
  switch (atom->kind) {
  case Kind::Div: {
    Term rest = atom[0] - atom[1] * atom;
    return ite(atLeast(atom[1], 1), atLeast(rest, 0) & less(rest, atom[1]), equal(atom, 0));
  }
  case Kind::Mod:
    return equal(atom, atom[0] - atom[1] * div(atom[0], atom[1])) &
           implies(atLeast(atom[1], 1), atLeast(atom, 0) & less(atom, atom[1]));
  case Kind::Pow2: {
    Terms rows;
    for (Integer power = atom->range.low; power <= atom->range.high; power *= 2) {
      Integer exponent = bitLength(power) - 1;
      rows.push_back(implies(atLeast(atom[0], exponent), atLeast(atom, power)));
      rows.push_back(implies(atMost(atom[0], exponent), atMost(atom, power)));
    }
    return pool.all(rows);
  }
  case Kind::BitAnd: {
    Interval both = hull(atom[0]->range, atom[1]->range);
    if (both.low < 0 || !both.isFinite())
      return pool.truth(true);
    return lessOrEqual(atom, atom[0]) & lessOrEqual(atom, atom[1]) &
           atMost(atom[0] + atom[1] - atom, twoTo(bitLength(both.high)) - 1);
  }
  default:
    return pool.truth(true);
  }
}

/// The exclusive or with one mask is its own inverse, as between the partners of a sorting network.
Term involutionOf(Term first, Term second) {
  Terms holds;
  for (const size_t mine : {0, 1})
    for (const size_t theirs : {0, 1}) {
      if (first[mine] != second[theirs])
        continue;
      const Term a = first[1 - mine];
      const Term b = second[1 - theirs];
      const Term partnerOfA = a + first[mine] - first * 2;
      const Term partnerOfB = b + first[mine] - second * 2;
      holds.append({implies(equal(partnerOfA, partnerOfB), equal(a, b)),
                    implies(equal(partnerOfA, b), equal(partnerOfB, a)),
                    implies(equal(partnerOfB, a), equal(partnerOfA, b))});
    }
  return first.pool().all(holds);
}

class ProductLemmas {
public:
  ProductLemmas(Term formula, size_t most) : most(most) {
    Subterms().visit(formula, [&](Term term) {
      if (term.is(Kind::Product))
        products.insert(term);
      else if (term.isLiteral())
        literals.push_back(term);
    });
  }

  Terms generate() {
    for (Term literal : literals)
      if (literal[0].is(Kind::Sum))
        splitByStrides(literal[0] - literal->value);
    llvm::MapVector<Term, Terms> cofactors;
    for (Term product : products)
      for (Term factor : llvm::SmallSetVector<Term, 4>(llvm::from_range, product->operands))
        cofactors[factor].push_back(divideByForm(product, factor).quotient);
    for (const auto &[factor, others] : cofactors) {
      for (Term other : others)
        addSigns(other, factor);
      for (Term literal : literals)
        scale(literal, factor);
    }
    for (size_t index = 0; index < products.size() && lemmas.size() < most; ++index)
      for (size_t other = 0; other < index; ++other)
        compare(products[index], products[other]);
    return lemmas;
  }

private:
  /// A product is 0, at least the stride, or at most its negative, according to the sign of
  /// `count`.
  void addSigns(Term count, Term stride) {
    if (count.is(Kind::Constant) || lemmas.size() >= most ||
        !covered.insert({count, stride}).second || covered.contains({-count, stride}))
      return;
    Term product = count * stride;
    Term above = atLeast(count, 1);
    Term below = atMost(count, -1);
    lemmas.push_back(implies(equal(count, 0), equal(product, 0)));
    for (Integer sign : {1, -1}) {
      Term size = stride * sign;
      if (size->range.high > 0 || sign > 0)
        lemmas.push_back(
            implies(atLeast(size, 0), implies(above, lessOrEqual(size, product * sign)) &
                                          implies(below, lessOrEqual(product * sign, -size))));
    }
  }

  /// Two products with factors in common are ordered as their other factors are.
  void compare(Term a, Term b) {
    Terms shared;
    std::ranges::set_intersection(a->operands, b->operands, std::back_inserter(shared),
                                  std::less());
    if (shared.empty())
      return;
    Term stride = shared.size() == 1 ? shared.front() : rebuild(a, shared);
    Term count = divideByForm(a - b, stride).quotient;
    addSigns(count, stride);
    // A product of sizes that is left over may bound another in turn, as in a third dimension.
    for (Term part : count->operands)
      if (part.is(Kind::Product) && part->tags == 0)
        products.insert(part);
  }

  /// Multiplies a comparison by `factor`, if that relates products that are there already.
  void scale(Term literal, Term factor) {
    Polynomial form(literal[0]);
    auto isPresent = [&](const Monomial &m) { return products.contains(m.term * factor); };
    if (form.monomials.size() <= 6 && llvm::all_of(form.monomials, isPresent))
      addSigns(literal[0] - literal->value, factor);
  }

  /// Reads `sum` as count * stride + rest in each way that its form suggests, and so on inside.
  void splitByStrides(Term sum) {
    if (!sum.is(Kind::Sum) || Polynomial(sum).degree() < 2 || lemmas.size() >= most ||
        !split.insert(sum).second)
      return;
    for (Term stride : stridesOf(sum)) {
      auto [count, rest] = divideByForm(sum, stride);
      Polynomial form(count);
      if (form.monomials.size() + (form.constant != 0 ? 1 : 0) < 2 ||
          Polynomial(rest).monomials.size() >= sum->operands.size())
        continue;
      count = withoutCommonFactor(count).first;
      addSigns(count, stride);
      splitByStrides(count);
    }
  }

  size_t most;
  llvm::SetVector<Term> products;
  Terms literals;
  llvm::DenseSet<Term> split;
  llvm::DenseSet<std::pair<Term, Term>> covered;
  Terms lemmas;
};

} // namespace

Term definitionsFor(Term formula) {
  Terms definitions;
  Terms quotients;
  Terms masked;
  Terms pending{formula};
  Subterms subterms;
  while (!pending.empty())
    subterms.visit(pending.pop_back_val(), [&](Term term) {
      if (term->kind > Kind::Apply && term->kind < Kind::Ite) {
        definitions.push_back(definitionOf(term));
        pending.push_back(definitions.back());
        if (term.is(Kind::Div) && !term[1].is(Kind::Constant))
          quotients.push_back(term);
        if (term.is(Kind::BitAnd) && masked.size() < MaxRelatedMasks)
          masked.push_back(term);
      }
    });
  for (size_t index = 0; index < masked.size(); ++index)
    for (size_t other = 0; other < index; ++other)
      definitions.push_back(involutionOf(masked[index], masked[other]));
  for (Term whole : quotients)
    for (Term part : quotients)
      if (whole[0] == part[0] && whole[1] != part[1])
        if (auto [factor, rest] = divideByForm(whole[1], part[1]); rest.constant() == 0) {
          // x div (a * b) == (x div a) div b
          Term nested = div(part, factor);
          definitions.append(
              {implies(atLeast(part[1], 1) & atLeast(factor, 1), equal(whole, nested)),
               definitionOf(nested)});
        }
  return formula.pool().all(definitions);
}

Terms productLemmasFor(Term formula, const Limits &limits) {
  return ProductLemmas(formula, limits[Limit::ProductLemmas]).generate();
}

} // namespace gpuproof::smt
