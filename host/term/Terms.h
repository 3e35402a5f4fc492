// Expressions over what is unknown in host code, with the operations of the kernel IR.
#pragma once

#include "ir/Instruction.h"
#include "ir/Loss.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"

#include <deque>
#include <optional>

namespace gpuproof::host {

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

/// An `ir::Loss` that owns nothing.
struct LossSite {
  ir::Loss::Cause cause = ir::Loss::Cause::Complexity;
  const Position *position = nullptr;
  llvm::StringRef subject = {};
  /// The path of the unit that calls an undefined function.
  llvm::StringRef caller = {};

  ir::Loss loss() const { return {cause, position ? *position : Position(), subject.str()}; }
};

struct Unknown {
  enum class Origin : uint8_t {
    /// The code in sight decides it in a way that was not read, so it may depend on other values.
    Lost,
    /// A caller that is not in sight chooses it.
    Open,
    /// Some run gives it each value that its invariant and the host's checks admit.
    Stated,
  };

  Origin origin = Origin::Lost;
  LossSite site = {};
  /// Of the first variable that held it.
  llvm::StringRef name = {};
  /// What holds of it wherever it is used. It can be met whatever the older unknowns are.
  std::optional<Term> invariant = {};
  /// Of the round of a loop: each test of the loop, and the part of the invariant which says that
  /// the round before has passed it.
  llvm::SmallVector<std::pair<Term, Term>, 0> tests = {};
  /// The unknown bytes that it is a part of, or itself.
  Term whole = {};
  /// The older unknowns that it is computed from, as far as they are known.
  llvm::SmallVector<Term, 0> sources = {};
  /// Whether it changes from one round of a loop to the next.
  bool isOfLoop = false;
  /// Whether an allocator chose it. What it says of other values is no check of the program's.
  bool isOfAllocator = false;
  /// Whether it is a size or a stride of a tensor, which has 64 bits however small it is.
  bool isOfTensor = false;
  /// Set if it is the stride of a tensor along that axis, which may count from the end.
  std::optional<int> strideAxis = {};
  /// Whether it was passed to the function of `site`, which may have checked it.
  bool mayBeChecked = false;
  /// Of the image of a variable: all its bytes, beyond which come zeros.
  const std::vector<uint8_t> *bytes = nullptr;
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

  const Unknown &about(Term unknown) const { return unknowns[(*this)[unknown].payload]; }
  /// Terms that are made from now on are not less than this.
  Term mark() const { return static_cast<Term>(nodes.size()); }
  /// Whether an unknown of the term stands for something that arose since the mark.
  bool variesSince(Term term, Term mark) const;

  /// The place in the source at which values are now being lost.
  const Position *here = nullptr;

  Term make(Opcode opcode, unsigned width, llvm::ArrayRef<Term> operands, uint64_t payload = 0);
  Term constant(unsigned width, uint64_t bits);
  Term constantLike(Term model, uint64_t bits) { return constant(widthOf(model), bits); }
  Term truth(bool holds) { return constant(1, holds ? 1 : 0); }
  Term unknown(unsigned width, Unknown::Origin origin, const LossSite &site = {});
  Term lost(unsigned width, const LossSite &site) {
    return unknown(width, Unknown::Origin::Lost, site);
  }
  Term lost(unsigned width, ir::Loss::Cause cause) { return lost(width, LossSite{cause, here}); }
  /// A value that is computed from these terms in a way that is not followed. It is lost where they
  /// were, if they were.
  Term lostFrom(unsigned width, ir::Loss::Cause cause, llvm::ArrayRef<Term> sources);
  /// The first unknown of the term that is lost.
  std::optional<Term> lostIn(Term term) const;
  /// The unknown at `offset` in the unknown bytes that `whole` stands for.
  Term partOf(Term whole, int64_t offset, unsigned width);
  Term address(RegionId region) { return make(Opcode::Address, 64, {}, ir::indexOf(region)); }

  Term binary(Opcode opcode, Term a, Term b) { return make(opcode, widthOf(a), {a, b}); }
  Term negation(Term a) { return binary(Opcode::Xor, a, truth(true)); }
  Term equal(Term a, Term b) { return make(Opcode::Equal, 1, {a, b}); }
  Term less(Term a, Term b, bool isSigned);
  Term atMost(Term a, Term b, bool isSigned) { return negation(less(b, a, isSigned)); }
  Term all(llvm::ArrayRef<Term> conditions);
  Term any(llvm::ArrayRef<Term> conditions);
  Term implies(Term a, Term b) { return any({negation(a), b}); }
  /// A sum, difference or product of signed numbers, which does not overflow.
  Term exact(Opcode opcode, Term a, Term b) {
    return make(opcode, widthOf(a), {a, b}, NoSignedWrap);
  }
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
  /// The same term, of which no operation is taken not to overflow.
  Term wrapping(Term term);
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
  std::optional<Term> foldInverse(const Node &node);
  std::optional<Term> foldLogic(const Node &node);
  std::optional<Term> foldComparison(const Node &node);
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

} // namespace gpuproof::host
