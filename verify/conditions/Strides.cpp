#include "verify/conditions/Strides.h"

#include "smt/term/Flags.h"
#include "smt/term/KnownBounds.h"
#include "smt/term/NonNegativity.h"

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
constexpr size_t MaxLayouts = 4;

/// `index * stride` is one part of an offset.
struct Level {
  /// 1, or a product of arguments and of their quotients.
  Term stride;
  Term index;
  /// By how much the index steps, where its form does not tell.
  std::optional<Integer> step = {};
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

/// From the innermost axis to the outermost. Empty unless all products are with a tensor's strides.
std::vector<Level> levelsInTensor(Term offset, const TensorAxes &axes) {
  std::vector<Level> levels;
  for (const auto &[stride, axis] : axes)
    if (const auto [index, rest] = divideByForm(offset, stride); index.has(tag::Varying)) {
      levels.push_back({stride, index});
      offset = rest;
    }
  if (levels.empty() || smt::hasProduct(movingPartOf(offset)))
    return {};
  // An axis that counts from the end lies inside those that count from the start.
  std::ranges::sort(levels, std::greater(), [&](const Level &level) {
    return std::tuple(axes.at(level.stride) < 0, axes.at(level.stride), level.stride);
  });
  levels.insert(levels.begin(), {offset.pool().constant(1), movingPartOf(offset)});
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
  // An index from a table names a row, whichever ids it was looked up by.
  if (index.has(tag::Data))
    axis = std::min(axis, 0);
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

/// Writes that differ only by what is the same in all threads.
struct Cell {
  /// The one at the highest address.
  const Layout *last;
  /// Of the constants in the offsets.
  Integer spread;
  /// Set if the writes lie in planes that are a multiple of some arguments apart.
  std::optional<Level> planes = {};
};

bool isNoFurther(Term offset, Term other) {
  const Polynomial distance(other - offset);
  return distance.monomials.empty() ? distance.constant >= 0
                                    : llvm::all_of(distance.monomials, [](const smt::Monomial &m) {
                                        return m.coefficient > 0;
                                      });
}

Cell cellOf(llvm::ArrayRef<Layout> writes) {
  const Layout *first = &writes.front();
  Cell cell{first};
  auto constants = smt::Interval::point(Polynomial(first->offset).constant);
  for (const Layout &write : writes) {
    constants = hull(constants, smt::Interval::point(Polynomial(write.offset).constant));
    first = isNoFurther(write.offset, first->offset) ? &write : first;
    cell.last = isNoFurther(cell.last->offset, write.offset) ? &write : cell.last;
  }
  cell.spread = constants.high - constants.low;
  const Polynomial distance(cell.last->offset - first->offset);
  if (distance.monomials.size() != 1)
    return cell;
  const auto [stride, furthest] = distance.monomials.front();
  Integer step = furthest;
  for (const Layout &write : writes)
    step = smt::gcd(step, Polynomial(write.offset - first->offset).coefficientOf(stride));
  cell.planes = {stride, stride.pool().constant(furthest), step};
  return cell;
}

/// Planes lie around all other levels, unless they are the parts of a row.
void addPlanes(std::vector<Level> &levels, const Level &planes, Term guard) {
  if (llvm::is_contained(llvm::map_range(levels, std::mem_fn(&Level::stride)), planes.stride))
    return;
  const Term column = withoutCommonFactor(levels.front().index).first;
  const bool dividesRow =
      planes.stride.is(Kind::Div) ||
      llvm::is_contained(upperBoundsIn(guard), std::pair(column, planes.stride - 1));
  // What counts elements cannot step over what counts bytes.
  if (dividesRow || levels.size() == 1 ||
      withoutCommonFactor(levels.back().index).second >= *planes.step)
    levels.insert(dividesRow ? levels.begin() + 1 : levels.end(), planes);
}

/// The least strides, and the bytes that the innermost level with a bound takes up.
std::pair<std::vector<LeastStride>, Term> stackLevels(const prover::Launch &launch,
                                                      const Cell &cell,
                                                      llvm::ArrayRef<Level> levels, Term guard) {
  const llvm::SmallVector<std::pair<Term, Term>> bounds = upperBoundsIn(guard);
  std::vector<LeastStride> least;
  const Term moved = levels.front().index;
  // The bytes that all levels so far take up. A constant of the offset may belong to the index.
  const Integer constant = Polynomial(cell.last->offset).constant;
  const Integer start = moved.is(Kind::Constant) ? cell.spread : std::max(constant, cell.spread);
  Term extent = largestOf(moved + start, guard, launch) + cell.last->bytes();
  Term row = extent;
  for (const Level &level : llvm::drop_begin(levels)) {
    // What an inner level was asked to span cannot lie around it, so the order was misread.
    if (llvm::any_of(least, [&](const LeastStride &inner) {
          return llvm::any_of(factorsOf(level.stride), [&](Term factor) {
            return contains(inner.bound, factor) && !contains(extent, factor);
          });
        }))
      return {{}, row};
    const Integer unit = level.step.value_or(withoutCommonFactor(level.index).second);
    const Term index = div(level.index, unit);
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
    const bool countsRows = llvm::any_of(bounds, [&](const auto &test) {
      return test.first == index && contains(test.second, stride);
    });
    if (!stride.is(Kind::Constant) &&
        llvm::all_of(factorsOf(stride), std::mem_fn(&Term::isVariable)) && !countsRows &&
        !extent.has(tag::Varying) && !contains(extent, stride))
      least.push_back({stride, roundedUp(extent, unit) * (isQuotient ? unknown[1]->value : 1)});
    // The guard may bound the index with its factor or without.
    const Term own =
        llvm::is_contained(llvm::make_first_range(bounds), level.index) ? level.index : index;
    Term largest = largestOf(own, guard, launch) * (own == index ? unit : 1);
    // Nothing says how many rows a table names, but there is one.
    if (largest.has(tag::Data))
      largest = largest * 0;
    extent = (largest + unit) * level.stride;
    row = row.is(Kind::Constant) ? extent : row;
  }
  return {least, row};
}

size_t countTerms(Term sum) {
  const Polynomial form(sum);
  return form.monomials.size() + (form.constant != 0 ? 1 : 0);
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

std::vector<Layout> layoutsOf(const prover::Event &access) {
  std::vector<Layout> layouts;
  for (Terms guards{access.guard}; !guards.empty();) {
    const Term guard = guards.pop_back_val();
    const Term offset = smt::KnownBounds(guard).simplify(accessOf(access).offset);
    if (const Term choice = flagChoiceIn(offset);
        choice && layouts.size() + guards.size() + 2 <= MaxLayouts)
      guards.append({guard & negate(choice), guard & choice});
    else
      layouts.push_back({&access, guard, offset});
  }
  return layouts;
}

Term movingPartOf(Term offset) {
  Polynomial moving(offset);
  moving.constant = 0;
  llvm::erase_if(moving.monomials,
                 [](const smt::Monomial &m) { return !m.term.has(tag::Varying); });
  return moving.build(offset.pool());
}

Strides leastStrides(const prover::Launch &launch, llvm::ArrayRef<Layout> writes,
                     llvm::ArrayRef<Term> arguments, const TensorAxes &axes) {
  const Cell cell = cellOf(writes);
  const Term guard = cell.last->guard;
  std::vector<Level> levels = levelsInTensor(cell.last->offset, axes);
  if (levels.empty()) {
    levels = levelsOf(cell.last->offset, arguments);
    sortLevels(levels, launch);
  }
  if (cell.planes)
    addPlanes(levels, *cell.planes, guard);
  const auto [least, row] = stackLevels(launch, cell, levels, guard);
  if (levels.size() == 1)
    return {least};

  // If the last vector of a row may hang over its end, the row is meant to be whole vectors.
  for (auto [index, bound] : upperBoundsIn(guard)) {
    const Integer width = withoutCommonFactor(index).second;
    const Term length = bound + 1;
    if (width == 1 || !llvm::is_contained(arguments, length))
      continue;
    const auto [leastIfWhole, wholeRow] =
        stackLevels(launch, cell, levels, guard & lessOrEqual(index, length - width));
    if (countTerms(wholeRow) < countTerms(row))
      return {leastIfWhole, {{length, width}}};
  }
  return {least};
}

} // namespace gpuproof::verify
