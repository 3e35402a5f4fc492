// Builders of formulas.
#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::smt {
namespace {

Term literal(Kind kind, Term operand, Integer value) {
  // Throws unless the bound of the negation, which is one further, is below `Infinity` too.
  checkedAdd(magnitude(value), 1);
  return operand.pool().intern({.kind = kind, .value = value, .operands = {operand}});
}

/// Exactly the sums of `amount` and the members of `range`. Adding intervals may give more.
Interval shifted(Interval range, Integer amount) {
  return {range.low == -Infinity ? range.low : checkedAdd(range.low, amount),
          range.high == Infinity ? range.high : checkedAdd(range.high, amount)};
}

/// Appends the literals that keep the primitive `operand` in `range`, which is not empty.
void appendBounds(Term operand, Interval range, Terms &literals) {
  if (range.isPoint()) {
    literals.push_back(literal(Kind::Equal, operand, range.low));
    return;
  }
  if (range.low > operand->range.low)
    literals.push_back(literal(Kind::AtLeast, operand, range.low));
  if (range.high < operand->range.high)
    literals.push_back(literal(Kind::AtMost, operand, range.high));
}

Term junction(Kind kind, Terms &operands, TermPool &pool) {
  llvm::sort(operands);
  operands.erase(llvm::unique(operands), operands.end());
  if (operands.size() <= 1)
    return operands.empty() ? pool.truth(kind == Kind::And) : operands.front();
  return pool.intern({.kind = kind, .operands = operands});
}

/// Replaces literals by the fewest with the same conjunction. False if they contradict each other.
bool mergeLiterals(Terms &literals) {
  llvm::sort(literals, [](Term a, Term b) {
    return std::tuple(a[0]->id, a->value, a->id) < std::tuple(b[0]->id, b->value, b->id);
  });
  Terms merged;
  for (llvm::ArrayRef<Term> rest = literals; !rest.empty();) {
    Term operand = rest.front()[0];
    llvm::ArrayRef<Term> group = rest.take_while([&](Term t) { return t[0] == operand; });
    rest = rest.drop_front(group.size());
    if (group.size() == 1) {
      merged.push_back(group.front());
      continue;
    }
    Interval range = operand->range;
    for (Term bound : group)
      if (!bound.is(Kind::NotEqual))
        range = intersect(range, admitted(bound));
    for (Term hole : group)
      range.low += hole.is(Kind::NotEqual) && hole->value == range.low ? 1 : 0;
    for (Term hole : llvm::reverse(group))
      range.high -= hole.is(Kind::NotEqual) && hole->value == range.high ? 1 : 0;
    if (range.isEmpty())
      return false;
    appendBounds(operand, range, merged);
    for (Term hole : group)
      if (hole.is(Kind::NotEqual) && range.contains(hole->value))
        merged.push_back(hole);
  }
  literals = std::move(merged);
  return true;
}

/// Whether `choice` is a short chain of choices that each have a constant arm.
bool isTable(Term choice, unsigned depth = 8) {
  if (choice.is(Kind::Sum) && choice->operands.size() == 1)
    choice = choice[0];
  if (!choice.is(Kind::Ite) || depth == 0)
    return choice.is(Kind::Constant);
  return (choice[1].is(Kind::Constant) && isTable(choice[2], depth - 1)) ||
         (choice[2].is(Kind::Constant) && isTable(choice[1], depth - 1));
}

} // namespace

Interval admitted(Term literal) {
  assert(literal.isLiteral());
  return {literal.is(Kind::AtMost) ? -Infinity : literal->value,
          literal.is(Kind::AtLeast) ? Infinity : literal->value};
}

Term within(Term a, Interval range) {
  TermPool &pool = a.pool();
  if (range.contains(a->range) || intersect(range, a->range).isEmpty())
    return pool.truth(range.contains(a->range));
  Polynomial form(a);
  range = shifted(range, -form.constant);
  range = range.preimage(form.makePrimitive());
  Term operand = form.build(pool);
  if (isTable(operand) && operand.is(Kind::Ite))
    return ite(operand[0], within(operand[1], range), within(operand[2], range));
  if (range.isEmpty())
    return pool.truth(false);
  if (operand.is(Kind::Div) && operand[1].is(Kind::Constant) && !range.isPoint()) {
    Integer divisor = operand[1]->value;
    // A bound that is too large to multiply out was rounded, and does not divide back.
    Interval dividends = range * divisor + Interval{0, divisor - 1};
    if (quotient(dividends, Interval::point(divisor)) == range)
      return within(operand[0], dividends);
  }
  range = intersect(range, operand->range);
  if (range.isEmpty())
    return pool.truth(false);
  Terms literals;
  appendBounds(operand, range, literals);
  return junction(Kind::And, literals, pool);
}

Term negate(Term formula) {
  assert(formula.isFormula());
  if (formula->negation)
    return formula->negation;
  TermPool &pool = formula.pool();
  Term negation;
  if (formula.is(Kind::Truth)) {
    negation = pool.truth(formula.isFalse());
  } else if (formula.isLiteral()) {
    // Excluding one end of the operand's range is the same as bounding it.
    Term operand = formula[0];
    Interval range = operand->range;
    Interval excluded = intersect(admitted(formula), range);
    Terms literals;
    if (formula.is(Kind::NotEqual))
      literals = {literal(Kind::Equal, operand, formula->value)};
    else if (excluded.low == range.low)
      appendBounds(operand, {excluded.high + 1, range.high}, literals);
    else if (excluded.high == range.high)
      appendBounds(operand, {range.low, excluded.low - 1}, literals);
    else
      literals = {literal(Kind::NotEqual, operand, formula->value)};
    negation = literals.front();
  } else {
    Terms operands = llvm::to_vector<4>(llvm::map_range(formula->operands, negate));
    negation = junction(formula.is(Kind::And) ? Kind::Or : Kind::And, operands, pool);
  }
  formula->negation = negation;
  negation->negation = formula;
  return negation;
}

Terms conjunctsOf(Term formula) {
  if (formula.is(Kind::And))
    return Terms(formula->operands);
  return formula.isTrue() ? Terms() : Terms{formula};
}

Term TermPool::all(llvm::ArrayRef<Term> formulas) {
  Terms literals;
  Terms clauses;
  for (const Term &formula : formulas) {
    if (formula.isFalse())
      return formula;
    if (!formula.isTrue())
      for (Term conjunct : formula.is(Kind::And) ? formula->operands : llvm::ArrayRef(formula))
        (conjunct.isLiteral() ? literals : clauses).push_back(conjunct);
  }
  if (!mergeLiterals(literals))
    return truth(false);

  llvm::sort(literals);
  auto holds = [&](Term t) { return llvm::binary_search(literals, t); };
  Terms conjuncts = literals;
  for (Term clause : clauses) {
    if (llvm::any_of(clause->operands, holds))
      continue;
    if (llvm::all_of(clause->operands, [&](Term t) { return t.isLiteral() && holds(negate(t)); }))
      return truth(false);
    conjuncts.push_back(clause);
  }
  return junction(Kind::And, conjuncts, *this);
}

Term TermPool::any(llvm::ArrayRef<Term> formulas) {
  Terms cases;
  llvm::copy_if(formulas, std::back_inserter(cases), [](Term t) { return !t.isFalse(); });
  if (cases.size() <= 1)
    return cases.empty() ? truth(false) : cases.front();

  // Conjuncts that all cases share move out, as they do where the arms of a branch join.
  Terms shared = conjunctsOf(cases.front());
  for (Term other : llvm::drop_begin(cases)) {
    Terms own = conjunctsOf(other);
    llvm::erase_if(shared, [&](Term t) { return !llvm::binary_search(own, t); });
  }
  for (Term &formula : cases) {
    if (!shared.empty()) {
      Terms own = conjunctsOf(formula);
      llvm::erase_if(own, [&](Term t) { return llvm::is_contained(shared, t); });
      formula = junction(Kind::And, own, *this);
    }
    formula = negate(formula);
  }
  shared.push_back(negate(all(cases)));
  return shared.size() == 1 ? shared.front() : all(shared);
}

} // namespace gpuproof::smt
