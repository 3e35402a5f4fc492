#include "prover/lemmas/Inverse.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

/// A digit with a larger bound is the topmost, which needs no origin.
constexpr Integer LargestOrigin = twoTo(20);

bool falls(Term sum) {
  const Polynomial form(sum);
  return form.constant <= 0 && llvm::all_of(form.monomials, [](const Monomial &monomial) {
           return monomial.coefficient < 0;
         });
}

std::pair<size_t, Integer> sizeOf(Term stride) {
  const Polynomial form(stride);
  return {form.degree(), magnitude(form.degree() == 0 ? form.constant : form.content())};
}

} // namespace

Inverse::Inverse(Tags sought, Term guard, Term offset, Integer bytes, Term byte)
    : sought(sought), guard(guard), bounds(guard) {
  TermPool &pool = guard.pool();
  for (const Term test : conjunctsOf(guard))
    if (test.is(Kind::Equal) && Polynomial(soughtPart(test[0])).monomials.size() == 1)
      solve(test[0], pool.constant(test->value));
  for (const auto &[atom, range] : bounds.bounds())
    if (range.isPoint() && atom.has(sought) && !atom.is(Kind::Sum))
      solve(atom, pool.constant(range.low));

  const Term lane = pool.variable("lane", {0, bytes - 1}, sought);
  const Term index = groupCounters(found(offset));
  // An index that falls as the ids rise is read as its negative, from its last byte.
  if (index.has(sought) && falls(soughtPart(index)))
    solve(-index + lane, -byte + (bytes - 1));
  else
    solve(index + lane, byte);

  while (!dividends.empty()) {
    auto [dividend, known] = dividends.back();
    dividends.pop_back();
    const Integer least = std::max<Integer>(bounds.rangeOf(dividend).low, 0);
    if (!known.hasTop && least > 0)
      known.value = known.value + known.modulus * div(pool.constant(least), known.modulus);
    solve(dividend, known.value);
  }
}

Term Inverse::valueOf(Term variable) {
  const Term value = found(variable);
  return value != variable ? value : variable.pool().constant(bounds.rangeOf(variable).low);
}

Term Inverse::soughtPart(Term sum) const {
  Polynomial part;
  for (const auto [monomial, coefficient] : Polynomial(sum).monomials)
    if (monomial.has(sought))
      part.add(monomial, coefficient);
  return part.build(sum.pool());
}

/// A sum that the guard bounds, such as `x + k * blockDim.x`, is one digit of the index.
Term Inverse::groupCounters(Term index) {
  for (const Term test : conjunctsOf(guard)) {
    if (!test.isLiteral())
      continue;
    Term counter = soughtPart(test[0]);
    counter = falls(counter) ? -counter : counter;
    const Polynomial form(counter);
    if (form.monomials.size() < 2)
      continue;
    const auto [stride, rest] = divideByForm(index, counter);
    const auto isLeft = [left = Polynomial(rest)](const Monomial &monomial) {
      return llvm::any_of(left.monomials, [&](const Monomial &other) {
        return contains(other.term, monomial.term);
      });
    };
    if (stride.constant() == 0 || stride.has(sought) || llvm::any_of(form.monomials, isLeft))
      continue;
    const Term digit = index.pool().variable("counter", hull(counter->range, {0, 1}), sought);
    counters[digit] = counter;
    index = digit * stride + rest;
  }
  return index;
}

void Inverse::solve(Term index, Term target) {
  index = found(index);
  llvm::MapVector<Term, Term> strides;
  for (const auto [monomial, coefficient] : Polynomial(index).monomials)
    for (const Term factor : factorsOf(monomial))
      if (factor.has(sought) && !strides.contains(factor))
        strides[factor] = divideByForm(index, factor).quotient;

  target = target - (index - soughtPart(index));
  Places places;
  for (const auto [digit, stride] : strides) {
    if (stride.has(sought))
      return;
    const Interval range = bounds.rangeOf(counters.lookup_or(digit, digit));
    const Integer sign = falls(stride) ? -1 : 1;
    const Integer start = sign > 0 ? range.low : range.high;
    const Integer origin = magnitude(start) < LargestOrigin ? start : 0;
    target = target - stride * origin;
    if (range.isPoint())
      assign(digit, index.pool().constant(origin));
    else
      places.push_back({digit, stride * sign, origin, sign});
  }
  split(std::move(places), target);
}

/// Parts the digits at a stride that all the higher ones have as a factor.
void Inverse::split(Places places, Term target) {
  if (places.empty())
    return;
  llvm::stable_sort(places, [](auto &a, auto &b) { return sizeOf(a.stride) < sizeOf(b.stride); });
  if (const Place &only = places.front(); places.size() == 1)
    return assign(only.digit, div(target, only.stride) * only.sign + only.origin);

  const auto isFactorOfRest = [&](size_t cut) {
    return llvm::all_of(llvm::drop_begin(places, cut), [&](const Place &place) {
      return divideByForm(place.stride, places[cut].stride).rest.constant() == 0;
    });
  };
  // Rows come apart before columns do: the cut is below the first stride that is no constant.
  size_t cut =
      llvm::find_if(places, [](auto &p) { return !p.stride.is(Kind::Constant); }) - places.begin();
  if (cut == 0 || cut == places.size())
    cut = 1;
  while (!isFactorOfRest(cut))
    ++cut;
  const Term stride = places[cut].stride;
  Places high(places.begin() + cut, places.end());
  for (Place &place : high)
    place.stride = divideByForm(place.stride, stride).quotient;
  places.truncate(cut);
  split(places, mod(target, stride));
  split(high, div(target, stride));
}

void Inverse::assign(Term digit, Term value) {
  if (found(digit) != digit)
    return;
  found.set(digit, value);
  if (const Term counter = counters.lookup(digit))
    return solve(counter, value);
  if (digit.is(Kind::Ite))
    return solve(digit[digit[1].has(sought) ? 1 : 2], value);
  if (!digit.is(Kind::Div) && !digit.is(Kind::Mod))
    return;

  Term field = digit.is(Kind::Mod) ? digit[0] : digit;
  Term place = digit.pool().constant(1);
  for (; field.is(Kind::Div); field = field[0])
    place = place * field[1];
  if (place.has(sought) || digit[1].has(sought))
    return;
  Dividend &known = dividends[field];
  known.value = known.value ? known.value + value * place : value * place;
  known.hasTop |= digit.is(Kind::Div);
  if (const Term modulus = digit[1] * place;
      digit.is(Kind::Mod) && (!known.modulus || sizeOf(known.modulus) < sizeOf(modulus)))
    known.modulus = modulus;
}

} // namespace gpuproof::prover
