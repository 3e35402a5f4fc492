// Makes and folds the terms of host code.
#include "host/term/Terms.h"

#include "ir/Evaluate.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::host {
namespace {

/// A larger term is of no use to the prover, and becomes an unknown.
constexpr unsigned MaxTermDepth = 80;
constexpr unsigned MaxTermSize = 1000;
constexpr size_t MaxSources = 8;
constexpr unsigned MaxCountedSize = 1U << 20;
constexpr unsigned MaxChoiceSize = 160;

bool commutes(Opcode opcode) {
  return llvm::is_contained(
      {Opcode::Add, Opcode::Mul, Opcode::And, Opcode::Or, Opcode::Xor, Opcode::Equal}, opcode);
}

bool isExtension(Opcode opcode) { return opcode == Opcode::ZExt || opcode == Opcode::SExt; }

} // namespace

ir::Instruction instructionFor(const Node &node) {
  ir::Instruction instruction{node.opcode, node.width};
  if (node.opcode == Opcode::Math)
    instruction.detail = static_cast<ir::MathFunction>(node.payload);
  else if (node.opcode == Opcode::Extract)
    instruction.detail = ir::Bits{0};
  else if (node.payload == NoSignedWrap)
    instruction.detail = ir::NoWrap::Signed;
  return instruction;
}

std::optional<uint64_t> Terms::constantOf(Term term) const {
  return is(term, Opcode::Constant) ? std::optional((*this)[term].payload) : std::nullopt;
}

std::optional<int64_t> Terms::signedOf(Term term) const {
  const auto bits = constantOf(term);
  return bits ? std::optional(llvm::SignExtend64(*bits, widthOf(term))) : std::nullopt;
}

Term Terms::make(Opcode opcode, unsigned width, llvm::ArrayRef<Term> operands, uint64_t payload) {
  Node node{opcode, width, {operands.begin(), operands.end()}, payload};
  if (commutes(opcode) && constantOf(operands[0]))
    std::swap(node.operands[0], node.operands[1]);
  const auto at = [&](size_t index) {
    return index < operands.size() ? node.operands[index] : Term{};
  };
  const std::tuple key(opcode, width, payload, at(0), at(1), at(2));
  if (const auto found = made.find(key); found != made.end())
    return found->second;
  if (const auto folded = operands.empty() ? std::nullopt : fold(node))
    return made[key] = *folded;

  node.holdsAddress = opcode == Opcode::Address;
  for (const Term operand : operands) {
    const Node &part = (*this)[operand];
    node.size = std::min(node.size + part.size, MaxCountedSize);
    node.depth = std::max(node.depth, part.depth + 1);
    node.holdsAddress |=
        part.holdsAddress && (opcode == Opcode::Offset || opcode == Opcode::Select);
  }
  if ((node.depth > MaxTermDepth || node.size > MaxTermSize) && !node.holdsAddress) {
    const Term name = lostFrom(width, ir::Loss::Cause::Complexity, operands);
    return made[key] = name;
  }
  nodes.push_back(std::move(node));
  return made[key] = static_cast<Term>(nodes.size() - 1);
}

Term Terms::constant(unsigned width, uint64_t bits) {
  return make(Opcode::Constant, width, {}, bits & llvm::maskTrailingOnes<uint64_t>(width));
}

Term Terms::unknown(unsigned width, Unknown::Origin origin, const LossSite &site) {
  const Term term = mark();
  unknowns.push_back({.origin = origin, .site = site, .whole = term});
  nodes.push_back({Opcode::Havoc, width, {}, unknowns.size() - 1});
  return term;
}

Term Terms::lostFrom(unsigned width, ir::Loss::Cause cause, llvm::ArrayRef<Term> sources) {
  TermSet found;
  std::optional<LossSite> earlier;
  for (const Term source : sources)
    for (const Term each : unknownsOf(source)) {
      if (!earlier && about(each).origin == Unknown::Origin::Lost)
        earlier = about(each).site;
      if (about(each).sources.empty())
        found.insert(each);
      found.insert_range(about(each).sources);
    }
  const Term term = lost(width, earlier.value_or(LossSite{cause, here}));
  llvm::append_range(about(term).sources, found.getArrayRef().take_front(MaxSources));
  return term;
}

std::optional<Term> Terms::lostIn(Term term) const {
  for (const Term each : unknownsOf(term))
    if (about(each).origin == Unknown::Origin::Lost)
      return each;
  return std::nullopt;
}

bool Terms::variesSince(Term term, Term mark) const {
  return llvm::any_of(unknownsOf(term), [&](Term each) { return about(each).whole >= mark; });
}

Term Terms::partOf(Term whole, int64_t offset, unsigned width) {
  if (const std::vector<uint8_t> *bytes = about(whole).bytes) {
    uint64_t bits = 0;
    for (unsigned at = 0; at * 8 < width; ++at)
      if (const auto index = static_cast<uint64_t>(offset + at); index < bytes->size())
        bits |= uint64_t{(*bytes)[index]} << (8 * at);
    return constant(width, bits);
  }
  const auto [entry, isNew] = parts.try_emplace({whole, offset, width});
  if (isNew) {
    entry->second = unknown(width, about(whole).origin, about(whole).site);
    about(entry->second).whole = about(whole).whole;
  }
  return entry->second;
}

Term Terms::less(Term a, Term b, bool isSigned) {
  return make(isSigned ? Opcode::SLess : Opcode::ULess, 1, {a, b});
}

Term Terms::all(llvm::ArrayRef<Term> conditions) {
  Term result = truth(true);
  for (const Term condition : conditions)
    result = binary(Opcode::And, result, condition);
  return result;
}

Term Terms::any(llvm::ArrayRef<Term> conditions) {
  Term result = truth(false);
  for (const Term condition : conditions)
    result = binary(Opcode::Or, result, condition);
  return result;
}

Term Terms::select(Term condition, Term ifTrue, Term ifFalse) {
  return make(Opcode::Select, widthOf(ifTrue), {condition, ifTrue, ifFalse});
}

Term Terms::resize(Term a, unsigned width, bool isSigned) {
  if (width == widthOf(a))
    return a;
  return make(width < widthOf(a) ? Opcode::Extract
              : isSigned         ? Opcode::SExt
                                 : Opcode::ZExt,
              width, {a});
}

Term Terms::math(ir::MathFunction function, unsigned width, llvm::ArrayRef<Term> operands) {
  return make(Opcode::Math, width, operands, static_cast<uint64_t>(function));
}

Term Terms::offset(Term pointer, int64_t bytes) {
  return binary(Opcode::Offset, pointer, constant(64, bytes));
}

std::pair<Term, Term> Terms::splitPointer(Term pointer) {
  const Node &node = (*this)[pointer];
  if (node.opcode == Opcode::Offset)
    return {node.operands[0], node.operands[1]};
  return {pointer, constant(64, 0)};
}

std::optional<Term> Terms::negated(Term term) const {
  const Node &node = (*this)[term];
  if (node.opcode == Opcode::Xor && node.width == 1 && constantOf(node.operands[1]))
    return node.operands[0];
  return std::nullopt;
}

bool Terms::isChoiceOfConstants(Term term) const {
  unsigned visited = 0;
  for (llvm::SmallVector<Term> pending{term}; !pending.empty();) {
    const Node &node = (*this)[pending.pop_back_val()];
    if (node.opcode == Opcode::Select && ++visited < MaxChoiceSize)
      llvm::append_range(pending, llvm::drop_begin(node.operands));
    else if (node.opcode != Opcode::Constant)
      return false;
  }
  return true;
}

bool Terms::isIntegerArithmetic(Term term) const {
  return llvm::all_of(std::array{Opcode::Math, Opcode::Address, Opcode::Offset},
                      [&](Opcode opcode) { return find(term, opcode).empty(); });
}

Term Terms::wrapping(Term term) {
  const Node &node = (*this)[term];
  if (node.operands.empty() || node.holdsAddress)
    return term;
  llvm::SmallVector<Term, 3> operands = node.operands;
  for (Term &operand : operands)
    operand = wrapping(operand);
  return make(node.opcode, node.width, operands, node.opcode == Opcode::Math ? node.payload : 0);
}

std::optional<Term> Terms::fold(const Node &node) {
  if (const auto constant = foldConstants(node))
    return constant;
  switch (node.opcode) {
  case Opcode::Math:
    return std::nullopt;
  case Opcode::Select:
    return foldSelect(node.operands[0], node.operands[1], node.operands[2]);
  case Opcode::Equal:
    if (const auto simpler = foldComparison(node))
      return simpler;
    return foldEqual(node.operands[0], node.operands[1]);
  case Opcode::ULess:
  case Opcode::SLess:
    return node.operands[0] == node.operands[1] ? truth(false) : foldComparison(node);
  case Opcode::ZExt:
  case Opcode::SExt:
  case Opcode::Extract:
    return foldResize(node);
  case Opcode::And:
  case Opcode::Or:
  case Opcode::Xor:
    return foldLogic(node);
  default:
    return foldArithmetic(node);
  }
}

/// Computes on constants, and on each arm of one choice among constants.
std::optional<Term> Terms::foldConstants(const Node &node) {
  if (node.opcode == Opcode::Select || node.opcode == Opcode::Offset)
    return std::nullopt;
  llvm::SmallVector<ir::Scalar, 3> scalars;
  size_t open = 0;
  for (const auto [index, operand] : llvm::enumerate(node.operands))
    if (const auto bits = constantOf(operand))
      scalars.push_back({*bits, widthOf(operand)});
    else
      open = index;
  if (scalars.size() == node.operands.size()) {
    const auto bits = ir::evaluate(instructionFor(node), scalars);
    return bits ? constant(node.width, *bits) : lost(node.width, ir::Loss::Cause::Complexity);
  }
  if (scalars.size() + 1 < node.operands.size() || !isChoiceOfConstants(node.operands[open]))
    return std::nullopt;
  const Node &choice = (*this)[node.operands[open]];
  const auto on = [&](Term arm) {
    auto operands = node.operands;
    operands[open] = arm;
    return make(node.opcode, node.width, operands, node.payload);
  };
  const Term ifTrue = on(choice.operands[1]);
  return select(choice.operands[0], ifTrue, on(choice.operands[2]));
}

std::optional<Term> Terms::foldArithmetic(const Node &node) {
  const Term a = node.operands[0];
  const Term b = node.operands[1];
  const Node &left = (*this)[a];
  if (node.opcode == Opcode::Offset && left.opcode == Opcode::Offset)
    return binary(Opcode::Offset, left.operands[0],
                  make(Opcode::Add, 64, {left.operands[1], b}, NoSignedWrap));
  if (const auto undone = foldInverse(node))
    return undone;
  const auto amount = signedOf(b);
  if (!amount)
    return std::nullopt;
  // Small constants can be added to each other, or negated, without an overflow of their own.
  const auto isSmall = [&](int64_t value) { return llvm::isIntN(node.width - 1, value); };
  switch (node.opcode) {
  case Opcode::Mul:
    if (*amount == 0)
      return b;
    [[fallthrough]];
  case Opcode::UDiv:
  case Opcode::SDiv:
    return *amount == 1 ? std::optional(a) : std::nullopt;
  case Opcode::URem:
  case Opcode::SRem:
    return *amount == 1 ? std::optional(constant(node.width, 0)) : std::nullopt;
  case Opcode::Add:
  case Opcode::Sub:
    if (const bool isSum = left.opcode == Opcode::Add || left.opcode == Opcode::Sub;
        isSum && isSmall(*amount))
      if (const auto inner = signedOf(left.operands[1]); inner && isSmall(*inner)) {
        const int64_t total = (left.opcode == Opcode::Add ? *inner : -*inner) +
                              (node.opcode == Opcode::Add ? *amount : -*amount);
        if (isSmall(total))
          return make(total < 0 ? Opcode::Sub : Opcode::Add, node.width,
                      {left.operands[0], constant(node.width, std::abs(total))},
                      node.payload & left.payload);
      }
    [[fallthrough]];
  default:
    return *amount == 0 ? std::optional(a) : std::nullopt;
  }
}

/// Takes back what the first operand did, as the length of a range or a count from bytes does.
std::optional<Term> Terms::foldInverse(const Node &node) {
  const Term b = node.operands[1];
  const Node &left = (*this)[node.operands[0]];
  if (node.opcode == Opcode::Sub && node.operands[0] == b)
    return constant(node.width, 0);
  const bool isUndone =
      (node.opcode == Opcode::Sub && left.opcode == Opcode::Add) ||
      (node.opcode == Opcode::SDiv && left.opcode == Opcode::Mul && left.payload == NoSignedWrap);
  if (isUndone && llvm::is_contained(left.operands, b))
    return left.operands[left.operands[0] == b ? 1 : 0];
  return std::nullopt;
}

std::optional<Term> Terms::foldLogic(const Node &node) {
  const Term a = node.operands[0];
  const Term b = node.operands[1];
  if (node.opcode == Opcode::Xor) {
    if (is(a, Opcode::Xor) && (*this)[a].operands[1] == b)
      return (*this)[a].operands[0];
    return signedOf(b) == 0 ? std::optional(a) : std::nullopt;
  }
  const int64_t absorbing = node.opcode == Opcode::And ? 0 : -1;
  if (signedOf(b) == absorbing || negated(a) == b || negated(b) == a)
    return constant(node.width, absorbing);
  // The paths of an `else if` repeat that the first test has failed.
  if (node.opcode == Opcode::Or && node.width == 1)
    for (const auto &[first, second] : {std::pair(a, b), std::pair(b, a)})
      if (is(second, Opcode::And) && negated((*this)[second].operands[0]) == first)
        return binary(Opcode::Or, first, (*this)[second].operands[1]);
  return a == b || signedOf(b) == ~absorbing ? std::optional(a) : std::nullopt;
}

/// Moves a small constant that is added on one side to the constant on the other.
std::optional<Term> Terms::foldComparison(const Node &node) {
  const size_t side = constantOf(node.operands[0]) ? 1 : 0;
  const Node &sum = (*this)[node.operands[side]];
  if ((sum.opcode != Opcode::Add && sum.opcode != Opcode::Sub) || node.opcode == Opcode::ULess ||
      (node.opcode == Opcode::SLess && sum.payload != NoSignedWrap) || sum.width < 8)
    return std::nullopt;
  const auto added = signedOf(sum.operands[1]);
  const auto bound = signedOf(node.operands[1 - side]);
  if (!added || !bound || !llvm::isIntN(sum.width - 2, *added) ||
      !llvm::isIntN(sum.width - 2, *bound))
    return std::nullopt;
  auto operands = node.operands;
  operands[side] = sum.operands[0];
  operands[1 - side] = constant(sum.width, *bound + (sum.opcode == Opcode::Add ? -*added : *added));
  return make(node.opcode, 1, operands);
}

std::optional<Term> Terms::foldEqual(Term a, Term b) {
  if (a == b)
    return truth(true);
  if (is(a, Opcode::Address) && is(b, Opcode::Address))
    return truth(false);
  if (is(a, Opcode::Address) && is(b, Opcode::Select))
    return equal(b, a);
  const Node &left = (*this)[a];
  const auto bits = constantOf(b);
  if (left.width == ir::PointerWidth) {
    const auto [base, offset] = splitPointer(a);
    if (const auto [otherBase, otherOffset] = splitPointer(b); base == otherBase)
      return equal(offset, otherOffset);
    if (bits == 0U && is(base, Opcode::Address))
      return truth(false);
  }
  if ((bits || is(b, Opcode::Address)) && left.opcode == Opcode::Select &&
      (left.holdsAddress || constantOf(left.operands[1]) || constantOf(left.operands[2]))) {
    const Term ifTrue = equal(left.operands[1], b);
    return select(left.operands[0], ifTrue, equal(left.operands[2], b));
  }
  if (const Node &right = (*this)[b]; left.opcode == Opcode::Mul && left.payload == NoSignedWrap) {
    const int64_t factor = signedOf(left.operands[1]).value_or(0);
    if (factor > 0 && right.opcode == Opcode::Mul && right.payload == NoSignedWrap &&
        right.operands[1] == left.operands[1])
      return equal(left.operands[0], right.operands[0]);
    if (const auto product = signedOf(b); product && factor > 0)
      return *product % factor == 0 ? equal(left.operands[0], constantLike(b, *product / factor))
                                    : truth(false);
  }
  if (bits && left.width == 1)
    return *bits == 1 ? a : negation(a);
  if (bits && isExtension(left.opcode)) {
    const Term narrow = resize(b, widthOf(left.operands[0]));
    return resize(narrow, left.width, left.opcode == Opcode::SExt) == b
               ? equal(left.operands[0], narrow)
               : truth(false);
  }
  return std::nullopt;
}

std::optional<Term> Terms::foldResize(const Node &node) {
  const Node &inner = (*this)[node.operands[0]];
  if (node.opcode == Opcode::Extract ? isExtension(inner.opcode) || inner.opcode == Opcode::Extract
                                     : inner.opcode == node.opcode || inner.opcode == Opcode::ZExt)
    return resize(inner.operands[0], node.width, inner.opcode == Opcode::SExt);
  return std::nullopt;
}

std::optional<Term> Terms::foldSelect(Term condition, Term ifTrue, Term ifFalse) {
  if (const auto bit = constantOf(condition))
    return *bit != 0 ? ifTrue : ifFalse;
  if (ifTrue == ifFalse)
    return ifTrue;
  if (const auto opposite = negated(condition))
    return select(*opposite, ifFalse, ifTrue);
  if (widthOf(ifTrue) != 1)
    return std::nullopt;
  if (const auto bit = constantOf(ifTrue))
    return *bit != 0 ? binary(Opcode::Or, condition, ifFalse)
                     : binary(Opcode::And, negation(condition), ifFalse);
  if (const auto bit = constantOf(ifFalse))
    return *bit != 0 ? binary(Opcode::Or, negation(condition), ifTrue)
                     : binary(Opcode::And, condition, ifTrue);
  return std::nullopt;
}

Term Terms::rewrite(Term term, Substitution &substitution) {
  if (const auto found = substitution.find(term); found != substitution.end())
    return found->second;
  const Term result = rewriteOperands(term, substitution);
  return substitution[term] = result;
}

Term Terms::rewriteOperands(Term term, Substitution &substitution) {
  const Node &node = (*this)[term];
  llvm::SmallVector<Term, 3> operands = node.operands;
  for (Term &operand : operands)
    operand = rewrite(operand, substitution);
  return operands == node.operands ? term : make(node.opcode, node.width, operands, node.payload);
}

TermSet Terms::find(Term term, Opcode opcode) const {
  TermSet found;
  llvm::SmallDenseSet<Term, 16> seen;
  for (llvm::SmallVector<Term> pending{term}; !pending.empty();) {
    const Term next = pending.pop_back_val();
    if (!seen.insert(next).second)
      continue;
    if (is(next, opcode))
      found.insert(next);
    llvm::append_range(pending, llvm::reverse((*this)[next].operands));
  }
  return found;
}

void Terms::appendConjuncts(Term condition, std::vector<Term> &conjuncts) {
  const auto opposite = negated(condition);
  if (const bool isSmall = (*this)[condition].size < MaxChoiceSize;
      isSmall && is(condition, Opcode::And)) {
    for (const Term operand : (*this)[condition].operands)
      appendConjuncts(operand, conjuncts);
  } else if (isSmall && opposite && is(*opposite, Opcode::Or)) {
    for (const Term operand : (*this)[*opposite].operands)
      appendConjuncts(negation(operand), conjuncts);
  } else if (condition != truth(true) && !llvm::is_contained(conjuncts, condition)) {
    conjuncts.push_back(condition);
  }
}

} // namespace gpuproof::host
