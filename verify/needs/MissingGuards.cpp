// The spare threads of a grid that the host has rounded up must stay within what the others use.
#include "verify/needs/Assessment.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Integer;
using smt::Kind;
using smt::Polynomial;
using smt::Term;

/// The grid has `ceil(items / perBlock)` blocks along the axis.
struct RoundedGrid {
  size_t axis;
  Term items;
  Term perBlock;
  /// Or else one more, if that quotient is whole.
  bool isLeast = true;
};

std::optional<RoundedGrid> asRoundedGrid(size_t axis, Term blocks) {
  const Polynomial form(blocks);
  if (form.monomials.size() != 1 || form.monomials[0].coefficient != 1 ||
      !form.monomials[0].term.is(Kind::Div))
    return std::nullopt;
  const Term quotient = form.monomials[0].term;
  const Term perBlock = quotient[1];
  const Term items =
      withoutRemainders(quotient[0], smt::twoTo(32)) + perBlock * (form.constant - 1) + 1;
  // A quotient that is rounded down leaves no thread spare.
  const bool roundsUp = perBlock.constant()
                            ? smt::magnitude(Polynomial(items).constant) * 2 < perBlock->value
                            : !contains(items, perBlock);
  return roundsUp ? std::optional(RoundedGrid{axis, items, perBlock}) : std::nullopt;
}

/// Such as `n / 256 + (n % 256 != 0)`.
std::optional<RoundedGrid> asQuotientAndRest(Assessor &assessor, size_t axis, Term blocks) {
  std::optional<RoundedGrid> grid;
  smt::Subterms().visit(blocks, [&](Term quotient) {
    if (grid || !quotient.is(Kind::Div) || !quotient[1].constant() ||
        Polynomial(quotient[0]).constant != 0)
      return;
    const Term isWhole = equal(mod(quotient[0], quotient[1]), 0);
    const auto hasMore = [&](Term when, Integer more) {
      return assessor.builder.solver
          .check(within(quotient[0], {1, INT32_MAX}) & when &
                 negate(equal(blocks - quotient, more)))
          .isRefuted();
    };
    if (hasMore(negate(isWhole), 1))
      grid = {axis, quotient[0], quotient[1], hasMore(isWhole, 0)};
  });
  return grid;
}

/// Constants have been folded, but an argument that ends within the last of several blocks tells.
std::optional<RoundedGrid> asRoundedArgument(Assessor &assessor, size_t axis) {
  const prover::Launch &launch = assessor.trace.launch;
  const std::optional<Integer> blocks = launch.gridSize[axis].constant();
  const std::optional<Integer> threads = launch.blockSize[axis].constant();
  if (!blocks || !threads || *blocks < 2)
    return std::nullopt;
  for (const auto &[id, items] : constantArguments(assessor.query))
    if (assessor.kernel.parameters[id].kind != ir::SourceType::Kind::Float &&
        items > (*blocks - 1) * *threads && items < *blocks * *threads)
      return RoundedGrid{axis, assessor.pool.constant(items), launch.blockSize[axis]};
  return std::nullopt;
}

std::vector<RoundedGrid> findRoundedGrids(Assessor &assessor) {
  std::vector<RoundedGrid> grids;
  smt::Terms areNatural;
  for (const Term input : assessor.inputs.all())
    areNatural.push_back(atLeast(input, 1));
  smt::KnownBounds &natural = assessor.bounds.known(assessor.pool.all(areNatural));
  for (const auto [axis, size] : llvm::enumerate(assessor.trace.launch.gridSize)) {
    if (const std::optional<RoundedGrid> grid = asRoundedArgument(assessor, axis))
      grids.push_back(*grid);
    for (const Term fact : conjunctsOf(assessor.trace.precondition)) {
      const Integer sign = fact.is(Kind::Equal) ? Polynomial(fact[0]).coefficientOf(size) : 0;
      if (smt::magnitude(sign) != 1)
        continue;
      const Term blocks = withoutRemainders(natural.simplify(size - (fact[0] - fact->value) * sign),
                                            smt::twoTo(32));
      std::optional<RoundedGrid> grid = asQuotientAndRest(assessor, axis, blocks);
      if (!grid)
        grid = asRoundedGrid(axis, blocks);
      if (grid && assessor.inputs.isClosed(grid->items))
        grids.push_back(*grid);
    }
  }
  return grids;
}

/// The number of the thread's first item. Null unless the offset grows with the thread's place in
/// its block as it does with the block's.
Term itemOf(const prover::Launch &launch, const RoundedGrid &grid, Term offset) {
  const Term thread = launch.self.thread[grid.axis];
  const Term block = launch.self.block[grid.axis];
  if (!thread.isVariable() || !block.isVariable())
    return {};
  const Term threadStride = divideByForm(offset, thread).quotient;
  const Term blockStride = divideByForm(offset, block).quotient;
  if (threadStride.has(prover::tag::Varying) || threadStride->range.high <= 0)
    return {};
  if (blockStride == threadStride * grid.perBlock)
    return block * grid.perBlock + thread;
  const auto [perThread, rest] = divideByForm(grid.perBlock, launch.blockSize[grid.axis]);
  return rest.constant() == 0 && blockStride == threadStride * launch.blockSize[grid.axis]
             ? block * grid.perBlock + thread * perThread
             : Term();
}

/// Whether the guard compares the block's number with an argument that the grid is not known to
/// come from. The host may well keep the two in step.
bool hasOtherGuard(Assessor &assessor, const RoundedGrid &grid, Term guard) {
  return llvm::any_of(conjunctsOf(guard), [&](Term test) {
    return contains(test, assessor.trace.launch.self.block[grid.axis]) &&
           (test.has(prover::tag::Data) ||
            llvm::any_of(assessor.inputs.inputsOf(test), [&](Term input) {
              return assessor.inputs.isArgument(input) && !contains(grid.items, input);
            }));
  });
}

/// The end of all that the threads which have an item access. Null if it is not known.
Term endOfItems(Assessor &assessor, llvm::ArrayRef<const prover::Event *> accesses, Term hasItem) {
  Term end;
  for (const prover::Event *event : accesses) {
    const Term known = assessor.factsAt(event->guard & hasItem);
    const Term own = assessor.bounds.upper(accessOf(*event).offset + accessOf(*event).bytes, known);
    if (!own)
      return {};
    end = end ? assessor.bounds.maximum(end, own, assessor.factsAt(hasItem)) : own;
  }
  return end;
}

/// Of the fault in its smallest launch, with the buffer just large enough for the items.
Suspicion inTightBuffer(Assessor &assessor, Suspicion suspicion, Term end) {
  prover::Counterexample &candidate = suspicion.candidate;
  candidate.answer.model = assessor.builder.solver.shrink(
      candidate.formula, *candidate.answer.model, assessor.inputs.inputsOf(candidate.formula));
  const Integer bytes = candidate.answer.model->evaluate(end);
  candidate.formula = candidate.formula & equal(end, bytes);
  suspicion.allocation = {accessOf(*suspicion.event).object, static_cast<int64_t>(bytes)};
  return suspicion;
}

} // namespace

void findMissingGuard(Assessor &assessor, llvm::ArrayRef<const prover::Event *> accesses) {
  for (const RoundedGrid &grid : findRoundedGrids(assessor))
    for (const prover::Event *event : accesses) {
      const prover::Access &access = accessOf(*event);
      const Term item = itemOf(assessor.trace.launch, grid, access.offset);
      if (!item || hasOtherGuard(assessor, grid, event->guard) ||
          assessor.builder.refutesAt(*event, lessOrEqual(grid.items, item)))
        continue;
      Term end;
      if (!assessor.withSigns(access.offset, event->guard, [&] {
            return static_cast<bool>(end = endOfItems(assessor, accesses, less(item, grid.items)));
          }))
        break;
      const std::optional<Suspicion> spare =
          assessor.suspect(ir::Check::Bounds, *event,
                           assessor.factsAt(lessOrEqual(grid.items, item)) & atLeast(end, 1) &
                               less(end, access.offset + access.bytes));
      if (!spare || !spare->candidate.answer.isSatisfied())
        continue;
      const Suspicion suspicion = inTightBuffer(assessor, *spare, end);
      if (assessor.isAllowed(suspicion))
        continue;
      assessor.excuse(suspicion, [&](Finding &warning) {
        if (auto *problem = std::get_if<OutOfBounds>(&warning.problem))
          problem->isPastLastItem = true;
        warning.advice = {UsualRemedy()};
      });
      if (const Term isWhole = equal(mod(grid.items, grid.perBlock), 0);
          grid.isLeast && assessor.isFairCondition(isWhole, *event))
        assessor.require(isWhole);
      else
        assessor.paddedBuffers.insert(access.object);
    }
}

} // namespace gpuproof::verify
