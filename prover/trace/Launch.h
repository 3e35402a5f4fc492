// The launch, the arguments and two threads of that launch, as variables.
#pragma once

#include "ir/Kernel.h"
#include "smt/term/Traversal.h"

namespace gpuproof::prover {

using namespace smt;

namespace tag {
constexpr Tags Thread = 1;
constexpr Tags Block = 2;
constexpr Tags Iteration = 4;
/// Stands for a loop variable while its recurrence is being found.
constexpr Tags Placeholder = 8;
/// The ids and iteration numbers of the second thread.
constexpr Tags Other = 16;
/// Loaded data, and results that are left uninterpreted.
constexpr Tags Data = 32;
/// The latter alone, which are mostly floats.
constexpr Tags Opaque = 128;
/// The address of an object.
constexpr Tags Address = 64;
/// Stands for a loop variable that has no closed form.
constexpr Tags Unsolved = 256;
/// Stands for an id or iteration number that an index is solved for.
constexpr Tags Sought = 512;
/// All that may differ between two executions of one instruction.
constexpr Tags Varying = Thread | Block | Iteration | Placeholder | Other;
} // namespace tag

template <typename T> using PerAxis = std::array<T, 3>;

/// The launches and arguments to reason about.
struct Domain {
  PerAxis<Interval> blockSize;
  PerAxis<Interval> gridSize;
  /// Threads along each axis.
  PerAxis<Interval> globalSize;
  PerAxis<Interval> globalOffset;
  Integer maxBlockThreads;
  Interval dimensions;
  PerAxis<Interval> clusterSize = {Interval::point(1), Interval::point(1), Interval::point(1)};
  /// The exponent of the sub-group size.
  Interval subGroupBits = Interval::point(5);
  ir::Table<ir::ParameterId, Interval> arguments;

  bool operator==(const Domain &other) const;
};

/// A block size that is small but not degenerate. What overflows even there is taken to wrap.
Integer modestBlockSize(const Domain &domain, size_t axis);

struct ThreadIds {
  PerAxis<Term> thread;
  PerAxis<Term> block;
  /// Which element is meant, where an access stands for all those of a copy.
  Term element;
};

/// Which two threads a question is about.
enum class Pairing : uint8_t {
  WithinBlock,
  BetweenBlocks,
  /// Of one block, and perhaps the same: the caller of a copy is not ordered with it either.
  WithinBlockOrSame,
};

/// The tags of the ids in which two such threads may differ.
constexpr Tags differingIds(Pairing pairing) {
  return pairing == Pairing::BetweenBlocks ? tag::Thread | tag::Block : tag::Thread;
}

/// What `terms` are functions of, among all that may vary between executions. A quotient of the
/// thread's ids stands for itself, so that what a whole warp shares is seen to be the same in it.
Terms dependenciesOf(llvm::ArrayRef<Term> terms);

struct Launch {
  Launch(TermPool &pool, const ir::Kernel &kernel, const Domain &domain);

  /// Turns the first thread's ids into the second's, and the reverse.
  Substitution exchange(Pairing pairing) const;
  /// That the second thread is in the launch and, in this way, not the first.
  Term distinct(Pairing pairing) const;
  /// The thread's place in its block, and the block's place in its cluster.
  Term rankOf(const ThreadIds &ids) const;
  Term blockRankOf(const ThreadIds &ids) const;
  /// Turns the first thread into the one of that rank in its block.
  Substitution atRank(Term rank) const;
  /// The same for the second thread.
  Substitution otherAtRank(Term rank) const;
  Term threadsInBlock() const { return blockSize[0] * blockSize[1] * blockSize[2]; }
  Term blocksInCluster() const { return clusterSize[0] * clusterSize[1] * clusterSize[2]; }
  /// That the first thread's ids lie within the block's size.
  Term isInBlock() const;
  /// That the two threads of a block are in one aligned run of so many ranks.
  Term inSameRun(Term size) const;
  Term inSameCluster() const;

  PerAxis<Term> blockSize;
  PerAxis<Term> gridSize;
  PerAxis<Term> globalOffset;
  Term dimensions;
  PerAxis<Term> clusterSize;
  Term subGroupSize;
  ir::Table<ir::ParameterId, Term> arguments;
  ThreadIds self;
  ThreadIds other;
  /// That the sizes are allowed and the first thread is in the launch.
  Term isValid;
};

} // namespace gpuproof::prover
