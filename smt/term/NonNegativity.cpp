#include "smt/term/NonNegativity.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::smt {
namespace {

constexpr unsigned MaxSubtractions = 10;
constexpr size_t MaxSteps = 40;
/// A larger bound is that of a type or of the launch, and no size that a stride could span.
constexpr Integer MaxUsefulBound = twoTo(20);

/// Orders the remainders to be tried. One with large numbers has used a constant bound, which is
/// mostly weaker than a bound by a size.
auto looseness(Term polynomial) {
  const Polynomial form(polynomial);
  unsigned bits = 0;
  for (const Monomial &monomial : form.monomials)
    bits = std::max(bits, bitLength(magnitude(monomial.coefficient)));
  return std::tuple(bits, -form.constant / MaxUsefulBound, form.monomials.size());
}

} // namespace

bool hasProduct(Term sum) {
  return sum.is(Kind::Product) ||
         (sum.is(Kind::Sum) &&
          llvm::any_of(sum->operands, [](Term monomial) { return monomial.is(Kind::Product); }));
}

NonNegativityProver::NonNegativityProver(KnownBounds &known) : known(known) {
  for (auto [primitive, range] : known.bounds()) {
    if (primitive.is(Kind::Product) && range.high < Infinity)
      facts.push_back(-primitive + range.high);
    // A long sum of products in a narrow range says that two accesses overlap. That is the claim to
    // be refuted, and subtracting it would only swap one thread's index for the other's.
    if (!primitive.is(Kind::Sum) || (hasProduct(primitive) && primitive->operands.size() > 3 &&
                                     range.high - range.low < MaxUsefulBound))
      continue;
    if (magnitude(range.low) <= MaxUsefulBound)
      facts.push_back(primitive - range.low);
    if (magnitude(range.high) <= MaxUsefulBound)
      facts.push_back(-primitive + range.high);
  }
  llvm::SmallSetVector<Term, 8> atoms;
  for (const Term fact : facts)
    if (fact.is(Kind::Sum))
      atoms.insert_range(fact->operands);
  for (const Term choice : atoms)
    if (const std::optional<Extremum> extremum =
            choice->tags != 0 ? extremumOf(choice) : std::nullopt)
      for (const Term arm : {choice[1], choice[2]})
        facts.push_back(*extremum == Extremum::Maximum ? choice - arm : arm - choice);
}

/// The stated facts, and those that the atoms of `monomial` bring with them.
Terms NonNegativityProver::factsAbout(Term monomial) {
  Terms all = facts;
  for (Term atom : factorsOf(monomial)) {
    if (Integer high = known.rangeOf(atom).high; high <= MaxUsefulBound)
      all.push_back(-atom + high);
    if (atom.is(Kind::Mod) && !atom[1].is(Kind::Constant) && known.rangeOf(atom[1]).low >= 1)
      all.push_back(atom[1] - atom - 1);
    if (atom.is(Kind::Div) && known.rangeOf(atom[1]).low >= 1)
      all.push_back(atom[0] - atom * atom[1]);
  }
  return all;
}

bool NonNegativityProver::reduce(Term polynomial, unsigned depth) {
  if (const Interval range = known.rangeOf(polynomial); range.low >= 0 || range.high < 0)
    return range.low >= 0;
  if (depth == MaxSubtractions || tried.size() == MaxSteps || !tried.insert(polynomial).second)
    return false;

  // Indices go before sizes, since the bounds on them bring in more sizes.
  std::optional<Monomial> target;
  auto urgency = [](const Monomial &m) {
    return std::pair(m.term->tags != 0, factorsOf(m.term).size());
  };
  for (const Monomial &monomial : Polynomial(polynomial).monomials)
    if (monomial.coefficient < 0 && (!target || urgency(monomial) > urgency(*target)))
      target = monomial;
  if (!target)
    return false;

  Terms remainders;
  for (Term fact : factsAbout(target->term))
    for (auto [part, coefficient] : Polynomial(fact).monomials) {
      if (coefficient > 0 ||
          !std::ranges::includes(factorsOf(target->term), factorsOf(part), std::less()))
        continue;
      const Term multiplier = divideByForm(target->term, part).quotient;
      const Integer common = gcd(coefficient, target->coefficient);
      // If `polynomial * scale + scale - 1` is not negative, neither is the integer `polynomial`.
      const Integer scale = -coefficient / common;
      if (known.rangeOf(multiplier).low >= 0)
        remainders.push_back(polynomial * scale + (scale - 1) -
                             fact * multiplier * (-target->coefficient / common));
    }
  llvm::stable_sort(remainders, [](Term a, Term b) { return looseness(a) < looseness(b); });
  return llvm::any_of(remainders, [&](Term rest) { return reduce(rest, depth + 1); });
}

bool NonNegativityProver::isNonNegative(Term polynomial) {
  tried.clear();
  return unlessTooLarge([&] { return reduce(polynomial, 0); }, false);
}

bool contradictsProducts(KnownBounds &known) {
  NonNegativityProver prover(known);
  return llvm::any_of(llvm::to_vector(known.bounds()), [&](const auto &bound) {
    auto [primitive, range] = bound;
    return hasProduct(primitive) && ((magnitude(range.low) <= MaxUsefulBound &&
                                      prover.isNonNegative(-primitive + (range.low - 1))) ||
                                     (magnitude(range.high) <= MaxUsefulBound &&
                                      prover.isNonNegative(primitive - (range.high + 1))));
  });
}

} // namespace gpuproof::smt
