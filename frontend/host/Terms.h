// Expressions over what is unknown in host code, with the operations of the kernel IR.
#pragma once

#include "ir/Instruction.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

#include <deque>
#include <optional>

namespace gpuproof::frontend::host {

using ir::Opcode;

/// Equal expressions are one term.
enum class Term : uint32_t {};
enum class RegionId : uint32_t {};

struct Node {
  /// An unknown is `Havoc`, and `Extract` always takes the lowest bits.
  Opcode opcode;
  unsigned width;
  llvm::SmallVector<Term, 3> operands = {};
  /// A constant's bits, the id of another leaf, a `MathFunction`, or `NoSignedWrap`.
  uint64_t payload = 0;
  /// The number of nodes when written out, as far as that is small.
  unsigned size = 1;
  unsigned depth = 0;
  /// Whether it may point into a region.
  bool holdsAddress = false;
};

constexpr uint64_t NoSignedWrap = 1;

struct Unknown {
  enum class Origin : uint8_t {
    /// The host computes it in a way that was not read, so it may depend on other values.
    Unread,
    /// A caller outside the file chooses it.
    Caller,
    /// Whoever runs the program chooses it.
    Input,
  };
  Origin origin = Origin::Unread;
  /// Of the first variable that held it.
  std::string name = {};
  std::optional<Term> invariant = {};
  /// The conditions of the paths on which the host computes the terms of the invariant.
  std::vector<Term> premises = {};
};

using Substitution = llvm::DenseMap<Term, Term>;
using TermSet = llvm::SmallSetVector<Term, 4>;

/// Makes terms, folding them on the way.
class Terms {
public:
  const Node &operator[](Term term) const { return nodes[ir::indexOf(term)]; }
  bool is(Term term, Opcode opcode) const { return (*this)[term].opcode == opcode; }
  unsigned widthOf(Term term) const { return (*this)[term].width; }
  std::optional<uint64_t> constantOf(Term term) const;
  std::optional<int64_t> signedOf(Term term) const;
  Unknown &about(Term unknown) { return unknowns[(*this)[unknown].payload]; }

  Term make(Opcode opcode, unsigned width, llvm::ArrayRef<Term> operands, uint64_t payload = 0);
  Term constant(unsigned width, uint64_t bits);
  Term constantLike(Term model, uint64_t bits) { return constant(widthOf(model), bits); }
  Term truth(bool holds) { return constant(1, holds ? 1 : 0); }
  Term unknown(unsigned width, Unknown::Origin origin = Unknown::Origin::Unread);
  /// The unknown at `offset` in the unknown bytes that `whole` stands for.
  Term partOf(Term whole, int64_t offset, unsigned width);
  Term address(RegionId region) { return make(Opcode::Address, 64, {}, ir::indexOf(region)); }

  Term binary(Opcode opcode, Term a, Term b) { return make(opcode, widthOf(a), {a, b}); }
  Term negation(Term a) { return binary(Opcode::Xor, a, truth(true)); }
  Term equal(Term a, Term b) { return make(Opcode::Equal, 1, {a, b}); }
  Term less(Term a, Term b, bool isSigned);
  Term atMost(Term a, Term b, bool isSigned) { return negation(less(b, a, isSigned)); }
  Term all(llvm::ArrayRef<Term> conditions);
  Term select(Term condition, Term ifTrue, Term ifFalse);
  Term resize(Term a, unsigned width, bool isSigned = false);
  Term math(ir::MathFunction function, unsigned width, llvm::ArrayRef<Term> operands);
  Term offset(Term pointer, int64_t bytes);
  /// The pointer without its offset, and that offset.
  std::pair<Term, Term> splitPointer(Term pointer);

  /// `a` if `term` is `!a`.
  std::optional<Term> negated(Term term) const;
  /// Whether it is a constant, or a choice among constants.
  bool isChoiceOfConstants(Term term) const;
  /// Whether it has neither floats nor addresses in it.
  bool isIntegerArithmetic(Term term) const;
  /// Whether some operation in it is taken not to overflow.
  bool promisesNoWrap(Term term) const;
  /// Replaces outermost subterms first, and adds what it works out to `substitution`.
  Term rewrite(Term term, Substitution &substitution);
  Term rewriteOperands(Term term, Substitution &substitution);
  /// The subterms with this opcode.
  TermSet find(Term term, Opcode opcode) const;
  TermSet unknownsOf(Term term) const { return find(term, Opcode::Havoc); }
  void appendConjuncts(Term condition, std::vector<Term> &conjuncts);

private:
  std::optional<Term> fold(const Node &node);
  std::optional<Term> foldConstants(const Node &node);
  std::optional<Term> foldArithmetic(const Node &node);
  std::optional<Term> foldLogic(const Node &node);
  std::optional<Term> foldEqual(Term a, Term b);
  std::optional<Term> foldResize(const Node &node);
  std::optional<Term> foldSelect(Term condition, Term ifTrue, Term ifFalse);

  std::deque<Node> nodes;
  std::deque<Unknown> unknowns;
  llvm::DenseMap<std::tuple<Opcode, unsigned, uint64_t, Term, Term, Term>, Term> made;
  llvm::DenseMap<std::tuple<Term, int64_t, unsigned>, Term> parts;
};

/// The instruction that computes a node which is no leaf, without its operands.
ir::Instruction instructionFor(const Node &node);

} // namespace gpuproof::frontend::host
