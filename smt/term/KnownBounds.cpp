#include "smt/term/KnownBounds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace gpuproof::smt {
namespace {

constexpr unsigned PropagationRounds = 3;
/// Longer sums are bounded monomial by monomial only.
constexpr size_t MaxRelatedMonomials = 12;
constexpr size_t MaxRelations = 48;
/// How many facts are combined to bound one sum, beyond the first.
constexpr unsigned MaxDepth = 3;
constexpr unsigned MaxStepsPerSum = 24;

/// The atom that divides the most monomials of `sum`, if one divides two.
Term commonFactor(Term sum) {
  Term best;
  long bestCount = 1;
  for (Term product : sum->operands) {
    if (!product.is(Kind::Product))
      continue;
    for (Term factor : product->operands) {
      long count = llvm::count_if(
          sum->operands, [&](Term other) { return llvm::is_contained(factorsOf(other), factor); });
      if (count > bestCount)
        std::tie(best, bestCount) = std::pair(factor, count);
    }
  }
  return best;
}

} // namespace

std::optional<Extremum> extremumOf(Term choice) {
  if (!choice.is(Kind::Ite) || !choice[0].isLiteral())
    return std::nullopt;
  Term lead = choice[1] - choice[2];
  if (choice[0] == atMost(lead, 0) || choice[0] == atMost(lead, -1))
    return Extremum::Minimum;
  if (choice[0] == atLeast(lead, 0) || choice[0] == atLeast(lead, 1))
    return Extremum::Maximum;
  return std::nullopt;
}

KnownBounds::KnownBounds(Term facts) {
  assume(facts);
  for (unsigned round = 0; round < PropagationRounds && !contradictory; ++round) {
    // Ranges that are remembered from before a bound tightened are loose but still true.
    bool changed = false;
    for (auto [primitive, range] : llvm::to_vector(known))
      changed |= propagate(primitive, range);
    if (!changed)
      break;
    ranges.clear();
  }
  for (auto [primitive, range] : known)
    contradictory |= rangeOf(primitive).isEmpty();
}

void KnownBounds::assume(Term formula) {
  contradictory |= formula.isFalse();
  if (formula.is(Kind::And)) {
    for (Term conjunct : formula->operands)
      assume(conjunct);
    return;
  }
  if (formula.is(Kind::Or) && llvm::all_of(formula->operands, [&](Term option) {
        return option.isLiteral() && !option.is(Kind::NotEqual) && option[0] == formula[0][0];
      })) {
    Interval range = admitted(formula[0]);
    for (Term option : formula->operands)
      range = hull(range, admitted(option));
    tighten(formula[0][0], range);
  }
  if (!formula.isLiteral() || formula.is(Kind::NotEqual)) {
    truths.insert(formula);
    return;
  }
  if (!tighten(formula[0], admitted(formula)) || formula.is(Kind::Equal) ||
      relations.size() == MaxRelations)
    return;

  // What is at most a minimum is at most both of its arms.
  for (auto [choice, coefficient] : Polynomial(formula[0]).monomials) {
    Extremum weakest =
        (coefficient > 0) == formula.is(Kind::AtLeast) ? Extremum::Minimum : Extremum::Maximum;
    if (extremumOf(choice) != weakest)
      continue;
    for (Term arm : {choice[1], choice[2]})
      assume(within(formula[0] + (arm - choice) * coefficient, admitted(formula)));
    break;
  }
}

bool KnownBounds::tighten(Term primitive, Interval range) {
  auto *found = known.find(primitive);
  Interval before = found != known.end() ? found->second : Interval();
  if (range.contains(intersect(before, primitive->range)))
    return false;
  if (found == known.end() && primitive.is(Kind::Sum) && relations.size() < MaxRelations)
    relations.emplace_back(primitive, Polynomial(primitive));
  known[primitive] = intersect(before, range);
  contradictory |= intersect(known[primitive], primitive->range).isEmpty();
  return true;
}

bool KnownBounds::propagate(Term primitive, Interval range) {
  bool changed = false;
  llvm::ArrayRef<Term> parts = primitive->operands;
  if (primitive.is(Kind::Sum) && parts.size() <= MaxRelatedMonomials) {
    llvm::SmallVector<Interval, 8> scaled;
    for (auto [part, coefficient] : llvm::zip(parts, primitive->coefficients))
      scaled.push_back(rangeOf(part) * coefficient);
    for (size_t chosen = 0; chosen < parts.size(); ++chosen) {
      Interval left = range;
      for (size_t other = 0; other < parts.size(); ++other)
        left = other == chosen ? left : left - scaled[other];
      if (!left.contains(scaled[chosen]))
        changed |= tighten(parts[chosen], left.preimage(primitive->coefficients[chosen]));
    }
  } else if (primitive.is(Kind::Product) && range.high >= 0) {
    for (Term factor : parts)
      if (Integer least = rangeOf(factor).low; least >= 1)
        changed |= tighten(divideByForm(primitive, factor).quotient,
                           Interval::atMost(range.high).preimage(least));
    // No factor of a positive product is 0.
    for (Term factor : parts)
      if (range.low >= 1 && rangeOf(factor).low == 0)
        changed |= tighten(factor, Interval::atLeast(1));
  }
  return changed;
}

Interval KnownBounds::rangeOf(Term term) {
  if (term.is(Kind::Constant) || known.empty())
    return term->range;
  // The entry also ends the recursion where relations lead back to this term.
  auto [entry, isNew] = ranges.try_emplace(term, term->range);
  if (!isNew)
    return entry->second;

  // The operands of an atom start a search of their own.
  llvm::SaveAndRestore restart(depth, term.is(Kind::Sum) ? depth : 0);
  Interval range = term->range;
  auto rangeOfOperand = [&](Term operand) { return rangeOf(operand); };
  if (std::optional<bool> taken = term.is(Kind::Ite) ? decide(term[0]) : std::nullopt)
    range = intersect(range, rangeOf(term[*taken ? 1 : 2]));
  else
    range = intersect(range, rangeFromOperands(*term.operator->(), rangeOfOperand));
  if (auto *found = known.find(term); found != known.end())
    range = intersect(range, found->second);
  ranges[term] = range;
  if (term.is(Kind::Sum) && term->operands.size() > 1 &&
      term->operands.size() <= MaxRelatedMonomials)
    range = intersect(range, rangeOfSum(term));
  return ranges[term] = range;
}

Interval KnownBounds::rangeOfSum(Term sum) {
  Interval range;
  Polynomial whole(sum);
  std::optional<llvm::SaveAndRestore<unsigned>> ownSteps;
  if (depth == 0)
    ownSteps.emplace(stepsLeft, MaxStepsPerSum);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  auto rangeOfRest = [&](const Polynomial &rest, bool isProgress) {
    if (!isProgress || rest.monomials.size() <= 1 || depth > MaxDepth || stepsLeft == 0)
      return rest.range([&](Term monomial) { return rangeOf(monomial); });
    --stepsLeft;
    return rangeOf(rest.build(sum.pool()));
  };
  for (const auto &[relation, form] : relations) {
    std::optional<Integer> multiple = whole.multipleOf(form);
    if (!multiple || bitLength(magnitude(*multiple)) + form.coefficientBits() > 100)
      continue;
    Polynomial rest = whole;
    rest.add(relation, -*multiple);
    if (rest.monomials.size() <= whole.monomials.size() + 1)
      range = intersect(range, rangeOfRest(rest, rest.monomials.size() < whole.monomials.size()) +
                                   known.lookup(relation) * *multiple);
  }
  for (auto [quotient, coefficient] : whole.monomials) {
    // d * (x div d) is x less a remainder, which helps where the sum has more of x.
    if (!quotient.is(Kind::Div) || !quotient[1].is(Kind::Constant) ||
        quotient[1]->value > twoTo(24) || whole.coefficientBits() > 64 ||
        !whole.multipleOf(Polynomial(quotient[0])))
      continue;
    Integer divisor = quotient[1]->value;
    Polynomial scaled;
    scaled.add(sum - quotient * coefficient, divisor);
    scaled.add(quotient[0], coefficient);
    range = intersect(
        range,
        (rangeOfRest(scaled, true) - Interval{0, divisor - 1} * coefficient).preimage(divisor));
    break;
  }
  if (Term factor = commonFactor(sum)) {
    auto [multiplier, rest] = divideByForm(sum, factor);
    range = intersect(range, rangeOf(multiplier) * rangeOf(factor) + rangeOf(rest));
  }
  for (auto [remainder, coefficient] : whole.monomials) {
    // A remainder is less than its divisor.
    if (!remainder.is(Kind::Mod) || remainder[1].is(Kind::Constant) ||
        rangeOf(remainder[1]).low < 1)
      continue;
    Polynomial rest = whole;
    rest.add(remainder[1] - remainder, coefficient);
    range = intersect(range, rest.range([&](Term monomial) { return rangeOf(monomial); }) +
                                 Interval::atMost(-1) * coefficient);
  }
  return range;
}

std::optional<bool> KnownBounds::decide(Term formula) {
  if (formula.is(Kind::Truth))
    return formula.isTrue();
  if (truths.contains(formula) || (!truths.empty() && truths.contains(negate(formula))))
    return truths.contains(formula);
  if (formula.isLiteral()) {
    Interval range = rangeOf(formula[0]);
    bool isInside = admitted(formula).contains(range);
    if (!isInside && !intersect(admitted(formula), range).isEmpty())
      return std::nullopt;
    return isInside != formula.is(Kind::NotEqual);
  }
  Term simple = simplify(formula);
  return simple.is(Kind::Truth) ? std::optional(simple.isTrue()) : std::nullopt;
}

Term KnownBounds::evidentQuotient(Term a, Term b) {
  TermPool &pool = a.pool();
  if (rangeOf(b).low < 1)
    return {};
  std::optional<Integer> divisor = b.constant();
  for (auto [quotient, rest] : {Division{pool.constant(0), a}, divideByForm(a, b)}) {
    if (divisor) {
      if (std::optional<Integer> more = rangeOf(rest).commonQuotient(*divisor))
        return quotient + *more;
    } else if (rangeOf(rest).low >= 0 && rangeOf(b - rest).low >= 1) {
      return quotient;
    }
  }
  return {};
}

Term KnownBounds::div(Term a, Term b) {
  Term quotient = evidentQuotient(a, b);
  return quotient ? quotient : smt::div(a, b);
}

Term KnownBounds::mod(Term a, Term b) {
  Term quotient = evidentQuotient(a, b);
  if (!quotient && b.is(Kind::Constant) && b->value > 0) {
    a = withoutRemainders(a, b->value);
    quotient = evidentQuotient(a, b);
  }
  return quotient ? a - quotient * b : smt::mod(a, b);
}

Term KnownBounds::refine(Term term) {
  TermPool &pool = term.pool();
  if (term.isLiteral()) {
    std::optional<bool> truth = decide(term);
    return truth ? pool.truth(*truth) : term;
  }
  if (term.isFormula()) {
    if (truths.contains(term) || truths.contains(negate(term)))
      return pool.truth(truths.contains(term));
    return term;
  }
  if (Interval range = rangeOf(term); range.isPoint())
    return pool.constant(range.low);
  if (term.is(Kind::Div))
    return div(term[0], term[1]);
  if (term.is(Kind::Mod))
    return mod(term[0], term[1]);
  return joinDigits(term);
}

Term KnownBounds::simplify(Term term) {
  if (Term done = simplified.lookup(term))
    return done;
  Term result = term.isFormula() || term->operands.empty() ? refine(term) : term;
  if (!result->operands.empty()) {
    Terms operands;
    for (Term operand : term->operands)
      operands.push_back(simplify(operand));
    result = unlessTooLarge([&] { return refine(rebuild(term, operands)); }, term);
  }
  return simplified[term] = result;
}

} // namespace gpuproof::smt
