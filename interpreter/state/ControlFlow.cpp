#include "interpreter/state/ControlFlow.h"

#include "ir/EarlyReturns.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {

uint32_t ControlFlow::intern(Iteration iteration) {
  const auto [entry, isNew] =
      outerIndices.try_emplace({iteration.outer, iteration.count}, outerIterations.size());
  if (isNew) {
    outerIterations.push_back(iteration);
    footprint.bytes += 2 * (sizeof(iteration) + sizeof(*entry));
  }
  return entry->second;
}

ControlFlow::Iterations ControlFlow::expand(ir::BlockId block, Iteration iteration) const {
  Iterations iterations;
  for (auto loop = kernel.blocks[block].loop; loop; loop = kernel.loops[*loop].parent) {
    iterations.emplace_back(*loop, iteration.count);
    iteration = outerIterations[iteration.outer];
  }
  std::ranges::reverse(iterations);
  return iterations;
}

std::strong_ordering ControlFlow::compareIterations(const Point &a, const Point &b) const {
  const Iterations ofA = expand(a.block, a.iteration);
  const Iterations ofB = expand(b.block, b.iteration);
  const auto [inA, inB] = std::ranges::mismatch(ofA, ofB);
  if (inA == ofA.end() || inB == ofB.end() || inA->first != inB->first)
    return std::strong_ordering::equal;
  return inA->second <=> inB->second;
}

bool ControlFlow::precedes(const Point &a, const Point &b) const {
  if (a == b)
    return false;
  if (const std::strong_ordering order = compareIterations(a, b); std::is_neq(order))
    return std::is_lt(order);
  return std::tie(a.block, a.operation) < std::tie(b.block, b.operation);
}

bool ControlFlow::reachesInOneIteration(ir::BlockId from, ir::BlockId to) const {
  ir::Table<ir::BlockId, bool> seen(kernel.blocks.size());
  llvm::SmallVector<ir::BlockId> work = {from};
  while (!work.empty()) {
    const ir::BlockId block = work.pop_back_val();
    if (block == to)
      return true;
    for (const ir::BlockId next : kernel.blocks[block].successors) {
      // The way out of an earlier loop may lead through its back edge.
      const std::optional<ir::LoopId> loop = kernel.blocks[next].loop;
      if (seen[next] || (next <= block && loop && kernel.loops[*loop].contains(to)))
        continue;
      seen[next] = true;
      work.push_back(next);
    }
  }
  return false;
}

bool ControlFlow::areAlternatives(const Point &a, const Point &b) {
  if (a.block == b.block)
    return false;
  const auto [from, to] = std::minmax(a.block, b.block);
  const auto [reaches, isNew] = reachability.try_emplace({from, to});
  if (isNew)
    reaches->second = reachesInOneIteration(from, to);
  return !reaches->second && std::is_eq(compareIterations(a, b));
}

const llvm::BitVector &ControlFlow::returnsBefore(ir::ValueId call) {
  const auto [entry, isNew] = returns.try_emplace(call);
  if (isNew)
    entry->second = ir::returnsBefore(kernel, call, program.blockOf[call]);
  return entry->second;
}

std::optional<ir::BlockId> ControlFlow::findParting(const BranchTrace &a, const BranchTrace &b) {
  if (a.turns.size() == BranchTrace::Limit || b.turns.size() == BranchTrace::Limit)
    return std::nullopt;

  struct Walker {
    const BranchTrace &branchTrace;
    Point point = branchTrace.start;
    size_t turn = 0;
  };
  // Jumps after the last turn are not followed: they part no threads, and may never end.
  const auto advance = [&](Walker &walker) {
    if (walker.turn == walker.branchTrace.turns.size())
      return false;
    const Segment &segment = program.segments[walker.point.block];
    if (segment.bypass && walker.branchTrace.takesBypasses)
      follow(*segment.bypass, walker.point);
    else
      follow(
          segment
              .edges[segment.edges.size() == 2 && walker.branchTrace.turns[walker.turn++] ? 1 : 0],
          walker.point);
    return true;
  };

  Walker first{a};
  Walker second{b};
  std::optional<ir::BlockId> parting;
  while (true) {
    if (first.point == second.point) {
      const ir::BlockId block = first.point.block;
      if (!advance(first) || !advance(second))
        return parting;
      if (first.point != second.point)
        parting = block;
    } else if (!advance(precedes(first.point, second.point) ? first : second)) {
      return parting;
    }
  }
}

} // namespace gpuproof::interpreter
