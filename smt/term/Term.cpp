// The pool of terms, and what is the same for all kinds of them.
#include "smt/term/Term.h"

#include "smt/term/Polynomial.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::smt {
namespace {

unsigned hashOf(const Node &node) {
  // Not llvm::hash_combine, whose seed may differ between runs.
  uint64_t hash = static_cast<uint64_t>(node.kind) + 1;
  auto mix = [&](uint64_t word) { hash = (hash ^ (hash >> 29) ^ word) * 0x9E3779B97F4A7C15ULL; };
  auto mixInteger = [&](Integer value) {
    mix(static_cast<uint64_t>(value) + 31 * static_cast<uint64_t>(value >> 64));
  };
  mixInteger(node.value);
  mix(node.symbol != nullptr ? node.symbol->id : 0);
  for (Term operand : node.operands)
    mix(operand->id);
  for (Integer coefficient : node.coefficients)
    mixInteger(coefficient);
  return static_cast<unsigned>(hash >> 32);
}

/// What `Kind` says of the operands. Equal terms are one node only because every builder keeps to
/// it.
bool isInNormalForm(const Node &node) {
  const llvm::ArrayRef<Term> operands = node.operands;
  const auto isMonomial = [](Term term) {
    return !term.isFormula() && !term.is(Kind::Constant) && !term.is(Kind::Sum);
  };
  const auto isAtom = [&](Term term) { return isMonomial(term) && !term.is(Kind::Product); };
  const auto isFormula = std::mem_fn(&Term::isFormula);
  switch (node.kind) {
  case Kind::Constant:
  case Kind::Truth:
    return operands.empty();
  case Kind::Sum:
    return llvm::all_of(operands, isMonomial) && llvm::is_sorted(operands) &&
           operands.size() == node.coefficients.size() && !llvm::is_contained(node.coefficients, 0);
  case Kind::Product:
    return operands.size() >= 2 && llvm::all_of(operands, isAtom) && llvm::is_sorted(operands);
  case Kind::Apply:
    return node.symbol != nullptr;
  case Kind::Div:
  case Kind::Mod:
  case Kind::BitAnd:
  case Kind::Pow2:
    return llvm::none_of(operands, isFormula);
  case Kind::Ite:
    return operands[0].isFormula() && llvm::none_of(operands.drop_front(), isFormula);
  case Kind::AtLeast:
  case Kind::AtMost:
  case Kind::Equal:
  case Kind::NotEqual:
    return isMonomial(operands[0]) || (operands[0].is(Kind::Sum) && operands[0]->value == 0 &&
                                       operands[0]->coefficients.front() > 0);
  case Kind::And:
  case Kind::Or:
    return operands.size() >= 2 && llvm::all_of(operands, isFormula) && llvm::is_sorted(operands);
  }
  llvm_unreachable("every kind is handled");
}

/// The range of one arm of an `Ite`, which tightens where its condition compares it with something,
/// as in a minimum.
Interval rangeOfArm(Term arm, Term condition, llvm::function_ref<Interval(Term)> rangeOf) {
  Interval range = rangeOf(arm);
  if (!condition.isLiteral() || condition.is(Kind::NotEqual) || arm.is(Kind::Constant))
    return range;
  Polynomial rest(arm);
  Polynomial compared(condition[0]);
  std::optional<Integer> multiple = rest.multipleOf(compared);
  if (!multiple)
    return range;
  rest.add(condition[0], -*multiple);
  return intersect(range, rest.range(rangeOf) + admitted(condition) * *multiple);
}

} // namespace

Interval rangeFromOperands(const Node &node, llvm::function_ref<Interval(Term)> rangeOf) {
  llvm::ArrayRef<Term> operands = node.operands;
  switch (node.kind) {
  case Kind::Constant:
    return Interval::point(node.value);
  case Kind::Sum: {
    Interval range = Interval::point(node.value);
    for (auto [operand, coefficient] : llvm::zip(operands, node.coefficients))
      range = range + rangeOf(operand) * coefficient;
    return range;
  }
  case Kind::Product: {
    Interval range = Interval::point(1);
    for (Term operand : operands)
      range = range * rangeOf(operand);
    bool isSquare = operands.size() == 2 && operands[0] == operands[1];
    return isSquare ? intersect(range, Interval::atLeast(0)) : range;
  }
  case Kind::Apply:
    return node.symbol->range;
  case Kind::Div:
    return quotient(rangeOf(operands[0]), rangeOf(operands[1]));
  case Kind::Mod:
    return remainder(rangeOf(operands[0]), rangeOf(operands[1]));
  case Kind::BitAnd: {
    // The result has a subset of the bits of any operand that is not negative.
    Interval range = bitHull(rangeOf(operands[0]), rangeOf(operands[1]));
    for (Term operand : operands)
      if (Interval own = rangeOf(operand); own.low >= 0)
        range = intersect(range, {0, own.high});
    return range;
  }
  case Kind::Pow2: {
    Interval exponent = rangeOf(operands[0]);
    return {twoTo(std::clamp<Integer>(exponent.low, 0, MaxExponent)),
            twoTo(std::clamp<Integer>(exponent.high, 0, MaxExponent))};
  }
  case Kind::Ite:
    return hull(rangeOfArm(operands[1], operands[0], rangeOf),
                rangeOfArm(operands[2], negate(operands[0]), rangeOf));
  default:
    return {0, 1};
  }
}

bool TermPool::NodeIdentity::isEqual(const Node *a, const Node *b) {
  auto isMarker = [](const Node *node) {
    return node == getEmptyKey() || node == getTombstoneKey();
  };
  if (a == b || isMarker(a) || isMarker(b))
    return a == b;
  return a->hash == b->hash && a->kind == b->kind && a->value == b->value &&
         a->symbol == b->symbol && a->operands == b->operands && a->coefficients == b->coefficients;
}

Term TermPool::intern(Node node) {
  ++interned;
  node.hash = hashOf(node);
  if (auto found = nodes.find(&node); found != nodes.end())
    return Term(*found);

  assert(llvm::all_of(node.operands, [&](Term each) { return &each.pool() == this; }) &&
         "terms of two pools are mixed");
  assert(isInNormalForm(node));
  node.range = rangeFromOperands(node, [](Term operand) { return operand->range; });
  if (node.kind != Kind::Constant && node.range.isPoint())
    return constant(node.range.low);
  node.pool = this;
  node.id = nodes.size();
  node.operands = node.operands.copy(storage);
  node.coefficients = node.coefficients.copy(storage);
  node.tags = node.symbol != nullptr ? node.symbol->tags : 0;
  for (Term operand : node.operands)
    node.tags |= operand->tags;
  const Node *stored = new (storage.Allocate<Node>()) Node(node);
  nodes.insert(stored);
  return Term(stored);
}

Term TermPool::constant(Integer value) {
  return intern({.kind = Kind::Constant, .value = checkedAdd(value, 0)});
}

Term TermPool::truth(bool value) { return intern({.kind = Kind::Truth, .value = value ? 1 : 0}); }

const Symbol *TermPool::symbol(std::string name, Interval range, Tags tags) {
  auto id = static_cast<uint32_t>(symbols.size() + 1);
  return &symbols.emplace_back(Symbol{id, std::move(name), range, tags});
}

Term TermPool::variable(std::string name, Interval range, Tags tags) {
  return apply(symbol(std::move(name), range, tags), {});
}

Term TermPool::apply(const Symbol *symbol, llvm::ArrayRef<Term> arguments) {
  return intern({.kind = Kind::Apply, .symbol = symbol, .operands = arguments});
}

Term rebuild(Term term, llvm::ArrayRef<Term> operands) {
  if (operands == term->operands)
    return term;
  TermPool &pool = term.pool();
  switch (term->kind) {
  case Kind::Constant:
  case Kind::Truth:
    return term;
  case Kind::Sum: {
    Polynomial sum(term->value);
    for (auto [operand, coefficient] : llvm::zip(operands, term->coefficients))
      sum.add(operand, coefficient);
    return sum.build(pool);
  }
  case Kind::Product: {
    Term product = operands.front();
    for (Term operand : operands.drop_front())
      product = product * operand;
    return product;
  }
  case Kind::Apply:
    return pool.apply(term->symbol, operands);
  case Kind::Div:
    return div(operands[0], operands[1]);
  case Kind::Mod:
    return mod(operands[0], operands[1]);
  case Kind::BitAnd:
    return bitAnd(operands[0], operands[1]);
  case Kind::Pow2:
    return pow2(operands[0]);
  case Kind::Ite:
    return ite(operands[0], operands[1], operands[2]);
  case Kind::AtLeast:
  case Kind::AtMost:
  case Kind::Equal:
    return within(operands[0], admitted(term));
  case Kind::NotEqual:
    return negate(equal(operands[0], term->value));
  case Kind::And:
    return pool.all(operands);
  case Kind::Or:
    return pool.any(operands);
  }
  llvm_unreachable("every kind is handled");
}

std::string toString(Term term, unsigned depth) {
  // Written out in full, a term with shared parts can be exponentially long.
  if (depth == 0 && !term->operands.empty())
    return "#" + std::to_string(term->id);
  auto joined = [&](const char *separator) {
    std::string text;
    for (Term operand : term->operands)
      text += (text.empty() ? "" : separator) + toString(operand, depth - 1);
    return "(" + text + ")";
  };
  auto compared = [&](const char *relation) {
    return toString(term[0], depth - 1) + relation + toString(term->value);
  };
  switch (term->kind) {
  case Kind::Constant:
    return toString(term->value);
  case Kind::Sum: {
    std::string text;
    for (auto [operand, coefficient] : llvm::zip(term->operands, term->coefficients))
      text += (text.empty() ? "" : " + ") + (coefficient == 1 ? "" : toString(coefficient) + "*") +
              toString(operand, depth - 1);
    return "(" + text + (term->value == 0 ? "" : " + " + toString(term->value)) + ")";
  }
  case Kind::Product:
    return joined("*");
  case Kind::Apply:
    return term->symbol->name + (term.isVariable() ? "" : joined(", "));
  case Kind::Div:
    return joined(" div ");
  case Kind::Mod:
    return joined(" mod ");
  case Kind::BitAnd:
    return joined(" & ");
  case Kind::Pow2:
    return "2^" + joined("");
  case Kind::Ite:
    return "ite" + joined(", ");
  case Kind::Truth:
    return term.isTrue() ? "true" : "false";
  case Kind::AtLeast:
    return compared(" >= ");
  case Kind::AtMost:
    return compared(" <= ");
  case Kind::Equal:
    return compared(" == ");
  case Kind::NotEqual:
    return compared(" != ");
  case Kind::And:
    return joined(" and ");
  case Kind::Or:
    return joined(" or ");
  }
  llvm_unreachable("every kind is handled");
}

} // namespace gpuproof::smt
