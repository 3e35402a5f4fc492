#include "host/interpret/Recurrences.h"

namespace gpuproof::host {
namespace {

constexpr unsigned MaxPeriod = 4;
constexpr size_t MaxCycleVariables = 8;

/// What is added in each round.
struct Stride {
  Term amount;
  /// Whether no sum overflows, read as signed.
  bool isExact;
};

class RecurrenceSolver {
public:
  RecurrenceSolver(Terms &terms, const Widening &widening, llvm::ArrayRef<Recurrence> given)
      : terms(terms), widening(widening) {
    // Of a pointer that stays in its region, only the offset recurs.
    for (Recurrence each : given) {
      const Term base = terms.splitPointer(each.value).first;
      bases.push_back(base != each.value ? std::optional(base) : std::nullopt);
      if (base != each.value)
        for (Term *term : {&each.value, &each.first, &each.next})
          *term = terms.splitPointer(*term).second;
      indices[each.value] = recurrences.size();
      recurrences.push_back(each);
    }
  }

  ClosedForms run() {
    std::vector<std::optional<Stride>> strides;
    bool hasIntCounter = false;
    for (const Recurrence &each : recurrences) {
      const auto &stride = strides.emplace_back(strideOf(each.next, each.value));
      hasIntCounter |= stride && stride->isExact && terms.widthOf(each.value) == 32 &&
                       terms.constantOf(stride->amount).value_or(0) != 0;
    }
    forms.round = terms.lost(hasIntCounter ? 32 : 64, ir::Loss::Cause::Loop);
    terms.about(forms.round).isOfLoop = true;
    terms.about(forms.round).name = "round";

    for (const auto [each, stride] : llvm::zip(recurrences, strides))
      if (stride) {
        solved[each.value] = counter(each, *stride);
        forms.hasCounter = true;
        if (solved[each.value] == forms.round)
          terms.about(forms.round).name = terms.about(each.value).name;
      }
    for (const Recurrence &each : recurrences)
      if (!solved.contains(each.value))
        solveCycle(each);
    for (bool hasGrown = true; std::exchange(hasGrown, false);)
      for (const Recurrence &each : recurrences)
        hasGrown |= !solved.contains(each.value) && solveFollower(each);
    for (const Recurrence &each : recurrences)
      if (!solved.contains(each.value))
        solveExchange(each);

    for (const auto [each, base] : llvm::zip(recurrences, bases))
      if (const auto found = solved.find(each.value); found != solved.end())
        forms.values.emplace_back(each.address,
                                  base ? terms.binary(Opcode::Offset, *base, found->second)
                                       : found->second);
    return std::move(forms);
  }

private:
  bool isInvariant(Term term) const {
    return !terms.variesSince(term, widening.firstTerm) && isOlderThanLoop(term);
  }

  bool isOlderThanLoop(Term term) const {
    return llvm::all_of(terms.find(term, Opcode::Address), [&](Term address) {
      return static_cast<RegionId>(terms[address].payload) < widening.firstRegion;
    });
  }

  std::optional<Stride> strideOf(Term next, Term value) {
    const Node &node = terms[next];
    if (next == value)
      return Stride{terms.constantLike(value, 0), true};
    // As in `int i; i += chunk;` with a wider `chunk`.
    if (node.opcode == Opcode::Extract)
      for (const bool isSigned : {true, false})
        if (const auto wide = strideOf(
                node.operands[0], terms.resize(value, terms.widthOf(node.operands[0]), isSigned)))
          return Stride{terms.resize(wide->amount, node.width), false};
    if (!llvm::is_contained({Opcode::Add, Opcode::Sub, Opcode::Offset}, node.opcode))
      return std::nullopt;
    const bool isReversed = node.opcode == Opcode::Add && isInvariant(node.operands[0]);
    const Term amount = node.operands[isReversed ? 0 : 1];
    const auto rest = strideOf(node.operands[isReversed ? 1 : 0], value);
    if (!rest || !isInvariant(amount))
      return std::nullopt;
    const Term sum = terms.constantOf(rest->amount) == 0U && node.opcode != Opcode::Sub
                         ? amount
                         : terms.binary(node.opcode == Opcode::Sub ? Opcode::Sub : Opcode::Add,
                                        rest->amount, amount);
    return Stride{sum,
                  rest->isExact && (node.payload == NoSignedWrap || node.opcode == Opcode::Offset)};
  }

  /// The product alone overflows only if the counter has come from the other side of 0.
  Term counter(const Recurrence &each, const Stride &stride) {
    const unsigned width = terms.widthOf(each.value);
    const auto first = terms.signedOf(each.first);
    const auto amount = terms.signedOf(stride.amount);
    const bool isSmall = amount && *amount > -INT32_MAX && *amount < INT32_MAX;
    const bool isExact = stride.isExact && terms.widthOf(forms.round) <= width &&
                         (width == 64 || first == 0 || (isSmall && std::abs(*amount) == 1) ||
                          (first && amount && (*first < 0) == (*amount < 0)));
    const uint64_t promise = isExact || (width == 64 && isSmall && first) ? NoSignedWrap : 0;
    const bool descends = isSmall && *amount < 0;
    // In round 0 the stride has not been computed yet, and may overflow.
    const Term distance =
        terms.make(Opcode::Mul, width,
                   {terms.resize(forms.round, width, true),
                    descends ? terms.constant(width, -*amount) : terms.wrapping(stride.amount)},
                   promise);
    if (terms.is(each.next, Opcode::Offset))
      return terms.binary(Opcode::Offset, each.first,
                          descends ? terms.exact(Opcode::Sub, terms.constant(64, 0), distance)
                                   : distance);
    return terms.make(descends ? Opcode::Sub : Opcode::Add, width, {each.first, distance}, promise);
  }

  /// Plays the first rounds of the variables that depend only on each other, until they repeat.
  void solveCycle(const Recurrence &start) {
    llvm::SmallSetVector<const Recurrence *, 4> group;
    group.insert(&start);
    for (size_t next = 0; next < group.size(); ++next) {
      if (group.size() > MaxCycleVariables || !isOlderThanLoop(group[next]->next))
        return;
      for (const Term unknown : terms.unknownsOf(group[next]->next))
        if (const auto found = indices.find(unknown); found != indices.end())
          group.insert(&recurrences[found->second]);
        else if (!isInvariant(unknown))
          return;
    }
    llvm::SmallVector<Term> values;
    Substitution now;
    for (const Recurrence *each : group)
      now[each->value] = each->first;
    while (values.size() < MaxPeriod) {
      values.push_back(now[start.value]);
      Substitution later;
      for (const Recurrence *each : group)
        later[each->value] = terms.rewrite(each->next, now);
      if (llvm::all_of(group,
                       [&](const auto *each) { return later[each->value] == each->first; })) {
        solved[start.value] = byPhase(values);
        return;
      }
      now = std::move(later);
    }
  }

  Term byPhase(llvm::ArrayRef<Term> values) {
    const Term phase =
        terms.binary(Opcode::SRem, forms.round, terms.constantLike(forms.round, values.size()));
    Term value = values.back();
    for (size_t index = values.size() - 1; index-- > 0;)
      value =
          terms.select(terms.equal(phase, terms.constantLike(phase, index)), values[index], value);
    return value;
  }

  /// A variable that each round sets from those that are solved.
  bool solveFollower(const Recurrence &each) {
    if (!isOlderThanLoop(each.next) ||
        !llvm::all_of(terms.unknownsOf(each.next), [&](Term unknown) {
          return solved.contains(unknown) || isInvariant(unknown);
        }))
      return false;
    Substitution now = solved;
    Substitution before{
        {forms.round, terms.exact(Opcode::Sub, forms.round, terms.constantLike(forms.round, 1))}};
    const Term earlier = terms.rewrite(terms.rewrite(each.next, now), before);
    solved[each.value] = terms.select(terms.equal(forms.round, terms.constantLike(forms.round, 0)),
                                      each.first, earlier);
    return true;
  }

  bool areExchanged(Term nextOfA, Term nextOfB, Term a, Term b) const {
    const Node &first = terms[nextOfA];
    const Node &second = terms[nextOfB];
    if (first.opcode != Opcode::Select || second.opcode != Opcode::Select)
      return std::minmax(nextOfA, nextOfB) == std::minmax(a, b);
    return first.operands[0] == second.operands[0] &&
           areExchanged(first.operands[1], second.operands[1], a, b) &&
           areExchanged(first.operands[2], second.operands[2], a, b);
  }

  /// Two variables that are swapped in some rounds.
  void solveExchange(const Recurrence &a) {
    for (const Term unknown : terms.unknownsOf(a.next))
      if (const auto found = indices.find(unknown); found != indices.end() && unknown != a.value)
        if (const Recurrence &b = recurrences[found->second];
            !solved.contains(b.value) && areExchanged(a.next, b.next, a.value, b.value)) {
          const Term isSwapped = terms.lost(1, ir::Loss::Cause::Loop);
          solved[a.value] = terms.select(isSwapped, b.first, a.first);
          solved[b.value] = terms.select(isSwapped, a.first, b.first);
          return;
        }
  }

  Terms &terms;
  const Widening &widening;
  std::vector<Recurrence> recurrences;
  std::vector<std::optional<Term>> bases;
  llvm::DenseMap<Term, size_t> indices;
  Substitution solved;
  ClosedForms forms = {};
};

/// Whether the term only rises or only falls with the round, as long as nothing wraps.
bool isMonotone(const Terms &terms, Term term, Term round) {
  const Node &node = terms[term];
  const auto varies = [&](Term part) { return terms.unknownsOf(part).contains(round); };
  if (term == round || !varies(term))
    return true;
  using enum Opcode;
  return llvm::is_contained({Add, Sub, Mul, SExt, ZExt, Extract, SLess, ULess, Xor}, node.opcode) &&
         (node.opcode != Xor || node.width == 1) && llvm::count_if(node.operands, varies) == 1 &&
         llvm::all_of(node.operands, [&](Term part) { return isMonotone(terms, part, round); });
}

} // namespace

ClosedForms solve(Terms &terms, const Widening &widening, llvm::ArrayRef<Recurrence> recurrences) {
  return RecurrenceSolver(terms, widening, recurrences).run();
}

void boundRounds(Terms &terms, const Widening &widening, const ClosedForms &forms,
                 llvm::ArrayRef<Term> continuing) {
  const Term round = forms.round;
  const Term zero = terms.constantLike(round, 0);
  std::vector<Term> facts;
  for (const Term fact : continuing)
    terms.appendConjuncts(fact, facts);
  Substitution before{{round, terms.exact(Opcode::Sub, round, terms.constantLike(round, 1))}};
  std::vector<Term> earlier;
  bool isBounded = false;
  // By a variable that the loop computes, and that has no closed form.
  bool mayEndEarlier = false;
  for (const Term fact : facts) {
    const TermSet unknowns = terms.unknownsOf(fact);
    mayEndEarlier |= llvm::any_of(widening.variables, [&](const Widening::Variable &each) {
      return unknowns.contains(each.value) &&
             terms.about(each.value).site.cause == ir::Loss::Cause::Loop;
    });
    if (!unknowns.contains(round) || llvm::any_of(unknowns, [&](Term each) {
          return each != round && terms.about(each).whole >= widening.firstTerm;
        }))
      continue;
    earlier.push_back(terms.rewrite(fact, before));
    if (isMonotone(terms, fact, round)) {
      isBounded = true;
      terms.about(round).tests.emplace_back(fact, earlier.back());
    }
    const Node &test = terms[terms.negated(fact).value_or(fact)];
    // A counter that goes up by 1 does not pass the end that it is compared with.
    if (terms.negated(fact) && test.opcode == Opcode::Equal &&
        test.operands[0] == terms.resize(round, terms.widthOf(test.operands[0]), true) &&
        !terms.unknownsOf(test.operands[1]).contains(round)) {
      earlier.push_back(terms.atMost(test.operands[0], test.operands[1], false));
      isBounded = true;
    }
    // Nor does an unsigned one wrap before its end.
    if (!terms.negated(fact) && test.opcode == Opcode::ULess)
      for (const Term product : terms.find(test.operands[0], Opcode::Mul))
        if (const auto step = terms.signedOf(terms[product].operands[1]);
            step > 0 && terms[product].operands[0] == terms.resize(round, 32, true) &&
            terms.widthOf(round) == 64)
          earlier.push_back(terms.atMost(round, terms.constant(64, UINT32_MAX / *step), true));
    if (test.opcode == Opcode::ULess && terms.widthOf(round) == 64 &&
        terms.widthOf(test.operands[0]) == 32 && isMonotone(terms, fact, round))
      earlier.push_back(terms.atMost(round, terms.constant(64, UINT32_MAX), true));
  }
  Unknown &about = terms.about(round);
  about.invariant = terms.all(
      {terms.atMost(zero, round, true), terms.any({terms.equal(round, zero), terms.all(earlier)})});
  if ((isBounded && !mayEndEarlier) || !forms.hasCounter)
    about.origin = Unknown::Origin::Stated;
}

void addInvariant(Terms &terms, const Recurrence &recurrence, const PathCondition &path) {
  const Term value = recurrence.value;
  if (!terms.is(value, Opcode::Havoc) || terms[recurrence.first].holdsAddress)
    return;
  // The paths that go round the loop may not have computed it.
  const Term first = terms.wrapping(recurrence.first);
  const Node &step = terms[recurrence.next];
  const int64_t amount =
      step.operands.size() == 2 ? terms.signedOf(step.operands[1]).value_or(0) : 0;
  if (amount <= 0)
    return;
  const Node &dividend = terms[step.operands[0]];
  const bool roundsUp =
      (step.opcode == Opcode::SDiv || step.opcode == Opcode::UDiv) &&
      dividend.opcode == Opcode::Add && dividend.operands[0] == value &&
      terms.constantOf(dividend.operands[1]).value_or(UINT64_MAX) < static_cast<uint64_t>(amount);
  if (step.operands[0] != value && !roundsUp)
    return;

  const Term zero = terms.constantLike(value, 0);
  const auto hasOneBitAtMost = [&](Term term) {
    const Term below = terms.binary(Opcode::Sub, term, terms.constantLike(term, 1));
    return terms.equal(terms.binary(Opcode::And, term, below), zero);
  };
  const auto isKnownZero = [&](Opcode opcode, uint64_t operand) {
    return path.holds(
        terms, terms.equal(terms.binary(opcode, value, terms.constantLike(value, operand)), zero));
  };
  const Term keepsOneBit = llvm::isPowerOf2_64(amount) || step.opcode == Opcode::Shl ||
                                   step.opcode == Opcode::LShr || step.opcode == Opcode::AShr
                               ? terms.implies(hasOneBitAtMost(first), hasOneBitAtMost(value))
                               : terms.truth(true);
  const Term shrinks =
      terms.all({terms.atMost(value, first, false), roundsUp ? terms.truth(true) : keepsOneBit});
  const bool halves =
      (step.opcode == Opcode::LShr && amount == 1) || (step.opcode == Opcode::UDiv && amount == 2);
  Term invariant = terms.truth(true);
  // Halving an even number makes no power of two of what was none.
  if (halves && !roundsUp && (isKnownZero(Opcode::And, 1) || isKnownZero(Opcode::URem, 2)))
    invariant =
        terms.all({keepsOneBit, terms.implies(hasOneBitAtMost(value), hasOneBitAtMost(first))});
  else if (step.opcode == Opcode::Mul && step.payload == NoSignedWrap)
    invariant = terms.all({keepsOneBit, terms.implies(terms.less(zero, first, true),
                                                      terms.atMost(first, value, true))});
  else if (step.opcode == Opcode::Mul || step.opcode == Opcode::Shl)
    invariant = keepsOneBit;
  else if (step.opcode == Opcode::UDiv || step.opcode == Opcode::LShr)
    invariant = shrinks;
  else if (step.opcode == Opcode::SDiv || step.opcode == Opcode::AShr)
    invariant = terms.implies(terms.atMost(zero, first, true), shrinks);
  else if (step.opcode == Opcode::Add && step.payload == NoSignedWrap)
    invariant = terms.atMost(first, value, true);
  else if (step.opcode == Opcode::Sub && step.payload == NoSignedWrap)
    invariant = terms.atMost(value, first, true);
  terms.about(value).invariant = invariant;
  llvm::append_range(terms.about(value).sources, terms.unknownsOf(first));
}

} // namespace gpuproof::host
