// Where a thread is in the kernel and its loops, and how two such places relate.
#pragma once

#include "interpreter/state/Program.h"
#include "interpreter/state/Storage.h"

#include "llvm/ADT/BitVector.h"

namespace gpuproof::interpreter {

/// The iteration numbers of all loops around a block. At one block, equal numbers compare equal.
struct Iteration {
  /// Stands for the iterations of the outer loops.
  uint32_t outer = 0;
  uint32_t count = 0;
  bool operator==(const Iteration &) const = default;
};

struct Point {
  ir::BlockId block = {};
  /// The next operation, or the segment's end when only the branch is left.
  uint32_t operation = 0;
  Iteration iteration = {};
  bool operator==(const Point &) const = default;
};

/// The way that a thread has taken since it last met the rest of its block.
struct BranchTrace {
  /// Later branches are not recorded, which costs only a detail of the report.
  static constexpr size_t Limit = size_t{1} << 16;

  Point start;
  /// For each branch, whether it took the second edge.
  std::vector<bool> turns;
  /// Whether the thread takes each `Segment::bypass`, which is no turn.
  bool takesBypasses = false;
};

class ControlFlow {
public:
  ControlFlow(const ir::Kernel &kernel, const Program &program, Footprint &footprint)
      : kernel(kernel), program(program), footprint(footprint) {}

  void follow(const Edge &edge, Point &point) {
    for (unsigned left = 0; left < edge.loopsLeft; ++left)
      point.iteration = outerIterations[point.iteration.outer];
    if (edge.arrival == Edge::Arrival::RepeatsLoop)
      ++point.iteration.count;
    else if (edge.arrival == Edge::Arrival::EntersLoop)
      point.iteration = {intern(point.iteration), 0};
    point.block = edge.target;
    point.operation = program.segments[edge.target].begin;
  }

  /// Outermost first.
  using Iterations = llvm::SmallVector<std::pair<ir::LoopId, uint64_t>, 4>;
  Iterations expand(ir::BlockId block, Iteration iteration) const;

  Point pointOf(ir::ValueId instruction, Iteration iteration) const {
    return {program.blockOf[instruction], program.operationOf[instruction], iteration};
  }

  /// The order of lock step: by the iterations of the common loops, then by layout.
  bool precedes(const Point &a, const Point &b) const;

  /// Whether these lie in the same iteration of their common loops, on paths that exclude each
  /// other. Lock step does not say which of them goes first.
  bool areAlternatives(const Point &a, const Point &b);

  /// The branch after which two threads were never again at the same point.
  std::optional<ir::BlockId> findParting(const BranchTrace &a, const BranchTrace &b);

  /// See `ir::returnsBefore`. Valid until the next call.
  const llvm::BitVector &returnsBefore(ir::ValueId call);

private:
  uint32_t intern(Iteration iteration);
  std::strong_ordering compareIterations(const Point &a, const Point &b) const;
  bool reachesInOneIteration(ir::BlockId from, ir::BlockId to) const;

  const ir::Kernel &kernel;
  const Program &program;
  Footprint &footprint;
  std::vector<Iteration> outerIterations;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> outerIndices;
  llvm::DenseMap<std::pair<ir::BlockId, ir::BlockId>, bool> reachability;
  llvm::DenseMap<ir::ValueId, llvm::BitVector> returns;
};

} // namespace gpuproof::interpreter
