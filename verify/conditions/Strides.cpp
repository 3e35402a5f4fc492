#include "verify/conditions/Strides.h"

#include "smt/term/KnownBounds.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;
using smt::Terms;
namespace tag = prover::tag;

constexpr Integer MaxConstantIndex = smt::twoTo(16);

/// `index * stride` is one part of an offset.
struct Level {
  /// 1, or a product of arguments and of their quotients.
  Term stride;
  Term index;
};

/// What each test in `guard` keeps at most what: pairs of an index and a bound with no ids.
llvm::SmallVector<std::pair<Term, Term>> upperBoundsIn(Term guard) {
  llvm::SmallVector<std::pair<Term, Term>> bounds;
  for (Term test : conjunctsOf(guard)) {
    if (!test.is(Kind::AtMost) && !test.is(Kind::AtLeast))
      continue;
    Term excess = (test[0] - test->value) * (test.is(Kind::AtMost) ? 1 : -1);
    Polynomial index(excess);
    llvm::erase_if(index.monomials,
                   [](const smt::Monomial &m) { return !m.term.has(tag::Varying); });
    index.constant = 0;
    if (!index.monomials.empty() && index.monomials.front().coefficient > 0)
      bounds.emplace_back(index.build(guard.pool()), index.build(guard.pool()) - excess);
  }
  llvm::stable_sort(bounds, [](const auto &a, const auto &b) {
    return Polynomial(a.first).monomials.size() > Polynomial(b.first).monomials.size();
  });
  return bounds;
}

std::vector<Level> levelsOf(Term offset, llvm::ArrayRef<Term> strides) {
  smt::TermPool &pool = offset.pool();
  llvm::MapVector<Term, Term> indices{};
  indices.insert({pool.constant(1), pool.constant(0)});
  for (bool varies : {true, false})
    for (auto [monomial, coefficient] : Polynomial(offset).monomials) {
      if (monomial.has(tag::Varying) != varies)
        continue;
      Term stride = pool.constant(1);
      for (Term atom : factorsOf(monomial))
        if (llvm::is_contained(strides,
                               atom.is(Kind::Div) && atom[1].is(Kind::Constant) ? atom[0] : atom))
          stride = stride * atom;
      // What stays the same takes no room, unless it moves an index, as in `(4 * i + 3) * n`.
      if (varies || (indices.contains(stride) && stride == monomial)) {
        Term &index = indices.insert({stride, pool.constant(0)}).first->second;
        index = index + divideByForm(monomial, stride).quotient * coefficient;
      }
    }
  std::vector<Level> levels;
  levels.reserve(indices.size());
  for (auto [stride, index] : indices)
    levels.push_back({stride, index});
  return levels;
}

/// As `(n mod (a * b)) div a`, which is less than `b`.
bool isMiddleDigit(Term atom) {
  return atom.is(Kind::Div) && atom[0].is(Kind::Mod) &&
         divideByForm(atom[0][1], atom[1]).rest.constant() == 0;
}

/// People give the smallest stride to what varies within a block, and then go by the axes.
auto likelyPlace(Term index, const prover::Launch &launch) {
  int axis = 2;
  while (axis >= 0 && !contains(index, launch.self.thread[axis]) &&
         !contains(index, launch.self.block[axis]))
    --axis;
  bool isQuotient = llvm::any_of(Polynomial(index).monomials, [](const smt::Monomial &m) {
    return m.term.is(Kind::Div) && !m.term[1].is(Kind::Constant);
  });
  return std::tuple(axis, !index.has(tag::Thread), isQuotient);
}

/// From the innermost to the outermost. Single strides are declared in one order or in its reverse.
void sortLevels(std::vector<Level> &levels, const prover::Launch &launch) {
  auto factorsIn = [](const Level &level) {
    return level.stride.is(Kind::Constant) ? 0 : factorsOf(level.stride).size();
  };
  llvm::stable_sort(levels, [&](const Level &a, const Level &b) {
    return std::pair(factorsIn(a), likelyPlace(a.index, launch)) <
           std::pair(factorsIn(b), likelyPlace(b.index, launch));
  });
  if (levels.size() > 3 && factorsIn(levels.back()) == 1)
    std::sort(levels.begin() + 1, levels.end(),
              [ascends = levels[1].stride < levels.back().stride](const Level &a, const Level &b) {
                return ascends ? a.stride < b.stride : b.stride < a.stride;
              });
}

} // namespace

Term largestOf(Term index, Term guard, const prover::Launch &launch) {
  for (auto [part, bound] : upperBoundsIn(guard))
    if (auto [times, rest] = divideByForm(index, part);
        !times.has(tag::Varying) &&
        Polynomial(rest).monomials.size() + Polynomial(part).monomials.size() <=
            Polynomial(index).monomials.size())
      index = rest + times * bound;
  smt::Substitution last;
  for (size_t axis = 0; axis < 3; ++axis) {
    last.set(launch.self.thread[axis], launch.blockSize[axis] - 1);
    last.set(launch.self.block[axis], launch.gridSize[axis] - 1);
  }
  Term largest = index.pool().constant(Polynomial(index).constant);
  for (auto [monomial, coefficient] : Polynomial(index).monomials) {
    if (coefficient < 0 && monomial.has(tag::Varying))
      continue;
    Term product = index.pool().constant(coefficient);
    for (Term atom : factorsOf(monomial)) {
      if (atom.has(tag::Varying) && atom.is(Kind::Mod))
        atom = atom[1] - 1;
      else if (atom.has(tag::Varying) && isMiddleDigit(atom))
        atom = divideByForm(atom[0][1], atom[1]).quotient - 1;
      else if (atom.has(tag::Varying) && !atom.isVariable() && atom->range.high <= MaxConstantIndex)
        atom = index.pool().constant(atom->range.high);
      else if (atom.has(tag::Iteration) && atom->range.high <= MaxConstantIndex)
        atom = index.pool().constant(smt::KnownBounds(guard).rangeOf(atom).high);
      product = product * last(atom);
    }
    largest = largest + product;
  }
  return largest;
}

Term roundedUp(Term extent, Integer unit) {
  smt::TermPool &pool = extent.pool();
  Term bound = pool.constant(smt::ceilDivide(Polynomial(extent).constant, unit));
  for (auto [monomial, coefficient] : Polynomial(extent).monomials) {
    Term product = pool.constant(1);
    Integer divisor = unit;
    for (Term atom : factorsOf(monomial)) {
      const bool isQuotient = atom.is(Kind::Div) && atom[1].is(Kind::Constant) && coefficient > 0;
      product = product * (isQuotient ? atom[0] : atom);
      divisor *= isQuotient ? atom[1]->value : 1;
    }
    bound = bound + product * smt::ceilDivide(coefficient, divisor);
  }
  return bound;
}

Term plainOffsetOf(const prover::Event &access) {
  return smt::KnownBounds(access.guard).simplify(std::get<prover::Access>(access.action).offset);
}

std::vector<LeastStride> leastStrides(const prover::Launch &launch, const prover::Event &write,
                                      Integer spread, llvm::ArrayRef<Term> strides) {
  const Term offset = plainOffsetOf(write);
  std::vector<Level> levels = levelsOf(offset, strides);
  sortLevels(levels, launch);
  const llvm::SmallVector<std::pair<Term, Term>> bounds = upperBoundsIn(write.guard);

  std::vector<LeastStride> least;
  const Term moved = levels.front().index;
  // The bytes that all levels so far take up. A constant of the offset may belong to the index.
  const Integer constant = Polynomial(offset).constant;
  const Integer start = moved.is(Kind::Constant) ? spread : std::max(constant, spread);
  Term extent =
      largestOf(moved + start, write.guard, launch) + std::get<prover::Access>(write.action).bytes;
  for (const Level &level : llvm::drop_begin(levels)) {
    auto [index, unit] = withoutCommonFactor(level.index);
    Term unknown = level.stride;
    for (Term factor : factorsOf(level.stride))
      if (auto [quotient, rest] = divideByForm(extent, factor); rest.constant() == 0) {
        extent = quotient;
        unknown = divideByForm(unknown, factor).quotient;
      }
    const bool isQuotient = unknown.is(Kind::Div);
    const Term stride = isQuotient ? unknown[0] : unknown;
    // In `if (row < rows) a[row * rows + column]` the kernel takes the number of rows for the
    // pitch. That is a fault, which `rows >= columns` must not excuse.
    const bool countsRows = llvm::any_of(bounds, [&, &row = index](const auto &test) {
      return test.first == row && contains(test.second, stride);
    });
    if (stride.isVariable() && !countsRows && !extent.has(tag::Varying) &&
        !contains(extent, stride))
      least.push_back({stride, roundedUp(extent, unit) * (isQuotient ? unknown[1]->value : 1)});
    // The guard may bound the index with its factor or without.
    const Term own =
        llvm::is_contained(llvm::make_first_range(bounds), level.index) ? level.index : index;
    extent =
        (largestOf(own, write.guard, launch) * (own == index ? unit : 1) + unit) * level.stride;
  }
  return least;
}

} // namespace gpuproof::verify
