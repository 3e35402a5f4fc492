#include "verify/needs/SymbolicBounds.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Monomial;
using smt::Polynomial;
using smt::Term;
using smt::Terms;
namespace tag = prover::tag;

/// An index whose only bound is a larger constant has that from its type, or from the device.
constexpr Integer MaxOwnBound = smt::twoTo(16);
constexpr Integer OrdinaryArgument = 37;
/// So large that a bound by a guard is preferred to one by the grid.
constexpr Integer OrdinaryGrid = 60'000;

/// What the bounds on an index mention goes after it: an inner loop's counter is bounded by an
/// outer one's, and that by a block's number.
auto urgencyOf(const Monomial &monomial) {
  const Terms counters = smt::variablesOf({monomial.term}, tag::Iteration);
  const bool isCompound = llvm::any_of(
      factorsOf(monomial.term), [](Term atom) { return atom->tags != 0 && !atom.isVariable(); });
  return std::tuple(counters.empty() ? 0 : counters.back()->id, isCompound,
                    monomial.term.has(tag::Block), factorsOf(monomial.term).size(),
                    smt::magnitude(monomial.coefficient));
}

/// `a div b`, for a positive `b`.
Term quotientOf(Term a, Term b) {
  const auto [whole, rest] = divideByForm(a + 1, b);
  return rest.constant() == 0 ? whole - 1 : div(a, b);
}

/// Whether C can write all its numbers.
bool hasShortNumbers(Term term) {
  bool areShort = true;
  smt::Subterms().visit(term, [&](Term part) {
    areShort &= smt::magnitude(part->value) <= INT64_MAX &&
                llvm::all_of(part->coefficients,
                             [](Integer each) { return smt::magnitude(each) <= INT64_MAX; });
  });
  return areShort;
}

} // namespace

Term commonPartOf(Term a, Term b) {
  Terms common;
  std::ranges::set_intersection(conjunctsOf(a), conjunctsOf(b), std::back_inserter(common),
                                std::less());
  return a.pool().all(common);
}

SymbolicBounds::SymbolicBounds(CallerInputs &inputs, const prover::Launch &launch,
                               smt::Environment &environment)
    : inputs(inputs), launch(launch), environment(environment) {
  for (const Term input : inputs.all())
    if (input.isVariable())
      ordinarySizes.assign(input,
                           llvm::is_contained(launch.gridSize, input)
                               ? OrdinaryGrid
                               : std::clamp(OrdinaryArgument, input->range.low, input->range.high));
}

Term SymbolicBounds::upper(Term term, Term facts) {
  steps = 0;
  Context &context = contextOf(facts);
  const Term found =
      smt::unlessTooLarge([&] { return bound(context.known.simplify(term), context); }, Term());
  return found && hasShortNumbers(found) ? found : Term();
}

bool SymbolicBounds::isAtMost(Term a, Term b, Term facts) {
  smt::KnownBounds &known = contextOf(facts).known;
  const Term slack = known.simplify(b - a);
  if (smt::NonNegativityProver(known).isNonNegative(slack))
    return true;
  // Of a maximum it is enough to compare each arm.
  for (const Monomial &monomial : Polynomial(slack).monomials)
    if (const Term choice = monomial.term; choice.is(Kind::Ite))
      return llvm::all_of(std::array{1, 2}, [&](size_t arm) {
        const Term taken = facts & (arm == 1 ? choice[0] : negate(choice[0]));
        return contextOf(taken).known.isContradictory() ||
               isAtMost(slack * 0, smt::Substitution(choice, choice[arm])(slack), taken);
      });
  return false;
}

Term SymbolicBounds::maximum(Term a, Term b, Term facts) {
  if (isAtMost(b, a, facts))
    return a;
  return isAtMost(a, b, facts) ? b : ite(less(a, b), b, a);
}

Term SymbolicBounds::tighter(Term a, Term b) const {
  if (!a || !b)
    return a ? a : b;
  return ordinarySizes.evaluate(b) < ordinarySizes.evaluate(a) ? b : a;
}

const Terms &SymbolicBounds::inequalitiesOf(Context &context) {
  if (context.inequalities)
    return *context.inequalities;
  Terms &found = context.inequalities.emplace();
  for (const Term literal : conjunctsOf(context.facts)) {
    if (!literal.isLiteral() || literal.is(Kind::NotEqual) || inputs.isClosed(literal) ||
        smt::magnitude(literal->value) >= INT32_MAX - 1)
      continue;
    // As a whole it would simplify to the very range that it states.
    Terms parts;
    for (const Term operand : literal[0].is(Kind::Sum) ? literal[0]->operands : literal->operands)
      parts.push_back(context.known.simplify(operand));
    const Term value = literal[0].is(Kind::Sum) ? rebuild(literal[0], parts) : parts.front();
    if (!literal.is(Kind::AtMost))
      found.push_back(value - literal->value);
    if (!literal.is(Kind::AtLeast))
      found.push_back(-value + literal->value);
  }
  return found;
}

/// Those that an atom brings with it.
Terms SymbolicBounds::inequalitiesAbout(Term atom, Context &context) {
  Terms found;
  const smt::Interval range = context.known.rangeOf(atom);
  const auto *block = llvm::find(launch.self.block, atom);
  if (block != launch.self.block.end())
    found.push_back(launch.gridSize[block - launch.self.block.begin()] - 1 - atom);
  else if (range.high <= MaxOwnBound)
    found.push_back(-atom + range.high);
  if (range.low >= -MaxOwnBound)
    found.push_back(atom - range.low);

  const auto atMostBoundOf = [&](Term larger, llvm::function_ref<Term(Term)> adjust) {
    if (const Term most = bound(larger, context))
      found.push_back(adjust(most) - atom);
  };
  const bool divides =
      (atom.is(Kind::Div) || atom.is(Kind::Mod)) && context.known.rangeOf(atom[1]).low >= 1;
  if (divides && atom.is(Kind::Div)) {
    found.append({atom[0] - atom * atom[1], (atom + 1) * atom[1] - 1 - atom[0]});
    if (inputs.isClosed(atom[1]))
      atMostBoundOf(atom[0], [&](Term most) { return quotientOf(most, atom[1]); });
  } else if (divides) {
    if (atom[1].constant() < smt::twoTo(31))
      found.push_back(atom[1] - 1 - atom);
    if (context.known.rangeOf(atom[0]).low >= 0)
      found.push_back(atom[0] - atom);
  } else if (atom.is(Kind::BitAnd)) {
    for (const Term operand : atom->operands)
      if (context.known.rangeOf(operand).low >= 0)
        found.push_back(operand - atom);
  }
  return found;
}

Term SymbolicBounds::bound(Term term, Context &context) {
  if (inputs.isClosed(term))
    return term;
  // Unrolled accesses differ only in their closed parts, and so do the turns of a cycle of facts.
  Polynomial indices(term);
  indices.constant = 0;
  llvm::erase_if(indices.monomials,
                 [&](const Monomial &each) { return inputs.isClosed(each.term); });
  const Term sum = indices.build(term.pool());
  // The null entry also ends a cycle of facts.
  if (context.bounds.try_emplace(sum).second) {
    const Term found = eliminate(sum, context);
    context.bounds[sum] = found;
    if (!found && steps > environment.limits[Limit::SymbolicBoundSteps])
      context.bounds.erase(sum);
  }
  const Term found = context.bounds.lookup(sum);
  return found ? found + (term - sum) : found;
}

Term SymbolicBounds::split(Term sum, Term choice, Context &context) {
  Terms bounds;
  for (const size_t arm : {1, 2}) {
    Context &inner = contextOf(context.facts & (arm == 1 ? choice[0] : negate(choice[0])));
    if (inner.known.isContradictory())
      continue;
    bounds.push_back(
        bound(inner.known.simplify(smt::Substitution(choice, choice[arm])(sum)), inner));
    if (!bounds.back())
      return {};
  }
  if (bounds.size() < 2)
    return bounds.empty() ? Term() : bounds.front();
  return inputs.isClosed(choice[0]) ? ite(choice[0], bounds[0], bounds[1])
                                    : maximum(bounds[0], bounds[1], context.facts);
}

Term SymbolicBounds::eliminate(Term sum, Context &context) {
  const Polynomial form(sum);
  const Monomial target = *std::ranges::max_element(form.monomials, {}, urgencyOf);
  const Terms factors = factorsOf(target.term);
  Terms inequalities = inequalitiesOf(context);
  for (const Term atom : factors)
    if (!inputs.isClosed(atom))
      inequalities.append(inequalitiesAbout(atom, context));

  // Each says that `scale * sum <= larger`. Those that leave the fewest indices go first.
  struct Candidate {
    Term larger;
    Integer scale;
  };
  std::multimap<size_t, Candidate> candidates;
  for (const Term inequality : inequalities)
    for (const auto &[part, coefficient] : Polynomial(inequality).monomials) {
      if ((coefficient > 0) == (target.coefficient > 0) || inputs.isClosed(part) ||
          !std::ranges::includes(factors, factorsOf(part), std::less()))
        continue;
      const Term multiplier = divideByForm(target.term, part).quotient;
      if (context.known.rangeOf(multiplier).low < 0)
        continue;
      const Integer common = smt::gcd(coefficient, target.coefficient);
      const Integer scale = smt::magnitude(coefficient) / common;
      const Term larger =
          sum * scale + inequality * multiplier * (smt::magnitude(target.coefficient) / common);
      auto indices = Polynomial(larger).monomials;
      llvm::erase_if(indices, [&](const Monomial &each) { return inputs.isClosed(each.term); });
      // A fact that brings in an index which goes before the target leads away from a bound.
      if (!part.isVariable() || llvm::none_of(indices, [&](const Monomial &each) {
            return each.coefficient > 0 && form.coefficientOf(each.term) == 0 &&
                   urgencyOf(each) > urgencyOf(target);
          }))
        candidates.emplace(indices.size(), Candidate{larger, scale});
    }

  Term best;
  for (const Candidate &each : llvm::make_second_range(candidates))
    if (!environment.exceeds(Limit::SymbolicBoundSteps, ++steps))
      if (const Term found =
              smt::unlessTooLarge([&] { return bound(each.larger, context); }, Term()))
        best = tighter(best, div(found, each.scale));
  const auto *choice = llvm::find_if(
      factors, [&](Term atom) { return atom.is(Kind::Ite) && !inputs.isClosed(atom); });
  if (choice != factors.end() && !environment.exceeds(Limit::SymbolicBoundSteps, ++steps))
    best = tighter(best, split(sum, *choice, context));
  return best;
}

} // namespace gpuproof::verify
