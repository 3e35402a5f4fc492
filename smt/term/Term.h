// Formulas over mathematical integers, shared and kept in a normal form.
//
// An integer term is a polynomial over *atoms*, and a formula is in negation normal form, so equal
// polynomials and most equal conditions are the same node.
#pragma once

#include "smt/term/Interval.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <deque>

namespace gpuproof::smt {

enum class Kind : uint8_t {
  Constant,
  Sum,     ///< value + the sum of coefficient * operand, where no operand is a sum
  Product, ///< Of two or more atoms.
  // Atoms.
  Apply,  ///< An uninterpreted function of the operands. With none it is a variable.
  Div,    ///< Rounds down. 0 when the divisor is not positive.
  Mod,    ///< a - b * Div(a, b)
  BitAnd, ///< In two's complement of unbounded width.
  Pow2,   ///< Of the operand clamped to [0, MaxExponent].
  Ite,
  // Formulas.
  Truth,
  /// Literals compare their operand with `value`. The operand has no constant part, no common
  /// factor and a positive first coefficient.
  AtLeast,
  AtMost,
  Equal,
  NotEqual,
  And,
  Or,
};

constexpr unsigned MaxExponent = 64;

/// Bits that the user of the terms gives to variables. A term has those of all its variables.
using Tags = uint64_t;

struct Symbol {
  uint32_t id;
  std::string name;
  /// Holds at all arguments.
  Interval range;
  Tags tags;
};

struct Node;
class TermPool;

/// Null, or a term that lives as long as its pool.
class Term {
public:
  Term() = default;
  explicit Term(const Node *node) : node(node) {}

  const Node *operator->() const { return node; }
  explicit operator bool() const { return node != nullptr; }
  bool operator==(const Term &) const = default;
  /// By age, which unlike an address is the same in every run.
  bool operator<(Term other) const;

  Term operator[](size_t operand) const;
  TermPool &pool() const;
  bool is(Kind kind) const;
  bool isFormula() const;
  bool isLiteral() const;
  bool isVariable() const;
  bool isTrue() const;
  bool isFalse() const;
  bool has(Tags tags) const;
  std::optional<Integer> constant() const;

private:
  const Node *node = nullptr;
};

using Terms = llvm::SmallVector<Term, 4>;

struct Node {
  Kind kind;
  Integer value = 0;
  const Symbol *symbol = nullptr;
  llvm::ArrayRef<Term> operands = {};
  llvm::ArrayRef<Integer> coefficients = {};

  // Set by the pool.
  TermPool *pool = nullptr;
  uint32_t id = 0;
  unsigned hash = 0;
  Tags tags = 0;
  /// Holds under every assignment.
  Interval range = {};
  mutable Term negation = {};
};

inline bool Term::operator<(Term other) const { return node->id < other->id; }
inline Term Term::operator[](size_t operand) const { return node->operands[operand]; }
inline TermPool &Term::pool() const { return *node->pool; }
inline bool Term::is(Kind kind) const { return node->kind == kind; }
inline bool Term::isFormula() const { return node->kind >= Kind::Truth; }
inline bool Term::isLiteral() const { return node->kind > Kind::Truth && node->kind < Kind::And; }
inline bool Term::isVariable() const { return is(Kind::Apply) && node->operands.empty(); }
inline bool Term::isTrue() const { return is(Kind::Truth) && node->value != 0; }
inline bool Term::isFalse() const { return is(Kind::Truth) && node->value == 0; }
inline bool Term::has(Tags tags) const { return (node->tags & tags) != 0; }
inline std::optional<Integer> Term::constant() const {
  return is(Kind::Constant) ? std::optional(node->value) : std::nullopt;
}

/// The range of a node, given those of its integer operands.
Interval rangeFromOperands(const Node &node, llvm::function_ref<Interval(Term)> rangeOf);

class TermPool {
public:
  TermPool() = default;
  TermPool(const TermPool &) = delete;
  TermPool &operator=(const TermPool &) = delete;

  Term constant(Integer value);
  Term truth(bool value);
  const Symbol *symbol(std::string name, Interval range, Tags tags = 0);
  Term variable(std::string name, Interval range, Tags tags = 0);
  Term apply(const Symbol *symbol, llvm::ArrayRef<Term> arguments);
  Term all(llvm::ArrayRef<Term> formulas);
  Term any(llvm::ArrayRef<Term> formulas);

  /// The one term with these fields, which must be in normal form. For the term builders.
  Term intern(Node node);
  /// How often a term was built, new or not.
  size_t builds() const { return interned; }

private:
  struct NodeIdentity : llvm::DenseMapInfo<const Node *> {
    static unsigned getHashValue(const Node *node) { return node->hash; }
    static bool isEqual(const Node *a, const Node *b);
  };

  llvm::BumpPtrAllocator storage;
  llvm::DenseSet<const Node *, NodeIdentity> nodes;
  std::deque<Symbol> symbols;
  size_t interned = 0;
};

// Integer terms.
Term operator+(Term a, Term b);
Term operator+(Term a, Integer b);
Term operator-(Term a, Term b);
inline Term operator-(Term a, Integer b) { return a + -b; }
Term operator*(Term a, Term b);
Term operator*(Term a, Integer b);
inline Term operator-(Term a) { return a * -1; }
Term div(Term a, Term b);
Term mod(Term a, Term b);
inline Term div(Term a, Integer b) { return div(a, a.pool().constant(b)); }
inline Term mod(Term a, Integer b) { return mod(a, a.pool().constant(b)); }
Term bitAnd(Term a, Term b);
Term pow2(Term exponent);
/// Of two integer terms or of two formulas.
Term ite(Term condition, Term ifTrue, Term ifFalse);
/// 1 where the formula holds and 0 elsewhere.
Term indicator(Term formula);
/// A term equal to `a` modulo `modulus`, without the remainders that this makes redundant.
Term withoutRemainders(Term a, Integer modulus);

// Formulas.
Term within(Term a, Interval range);
inline Term atLeast(Term a, Integer bound) { return within(a, Interval::atLeast(bound)); }
inline Term atMost(Term a, Integer bound) { return within(a, Interval::atMost(bound)); }
inline Term equal(Term a, Integer b) { return within(a, Interval::point(b)); }
inline Term equal(Term a, Term b) { return equal(a - b, 0); }
inline Term less(Term a, Term b) { return atMost(a - b, -1); }
inline Term lessOrEqual(Term a, Term b) { return atMost(a - b, 0); }
Term negate(Term formula);
inline Term operator&(Term a, Term b) { return a.pool().all({a, b}); }
inline Term operator|(Term a, Term b) { return a.pool().any({a, b}); }
inline Term implies(Term a, Term b) { return negate(a) | b; }

/// The values of its operand that satisfy a literal other than `NotEqual`.
Interval admitted(Term literal);
/// In ascending order. None for true.
Terms conjunctsOf(Term formula);

/// The term of the same kind as `term` with other operands.
Term rebuild(Term term, llvm::ArrayRef<Term> operands);

/// What lies deeper than `depth` shows as its id.
std::string toString(Term term, unsigned depth = 9);

} // namespace gpuproof::smt

template <> struct llvm::DenseMapInfo<gpuproof::smt::Term> {
  using Term = gpuproof::smt::Term;
  using Pointer = DenseMapInfo<const gpuproof::smt::Node *>;
  static Term getEmptyKey() { return Term(Pointer::getEmptyKey()); }
  static Term getTombstoneKey() { return Term(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(Term term) { return term->hash; }
  static bool isEqual(Term a, Term b) { return a == b; }
};
