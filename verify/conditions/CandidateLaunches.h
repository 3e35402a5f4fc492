// The blocks and arguments that a kernel's caller is likely to choose, where they are open.
#pragma once

#include "verify/conditions/ArgumentConditions.h"
#include "verify/conditions/EncodedKernel.h"
#include "verify/conditions/Excuses.h"

namespace gpuproof::verify {

constexpr int64_t WarpSize = ir::WarpLanes;

using BlockShape = std::array<int64_t, 3>;

/// A block to try.
struct CandidateLaunch {
  /// Empty for any.
  std::optional<BlockShape> shape = {};
  /// Each row of the block is one sub-group, whatever size the device gives those.
  bool hasSubGroupRows = false;
  /// The kernel's arrays or constants point to this shape.
  bool isSuggested = false;
};

/// May throw `smt::LimitReached`.
class CandidateLaunches {
public:
  /// Starts with the conditions that the failures call for.
  CandidateLaunches(const Task &task, llvm::ArrayRef<Failure> failures);

  /// The most general first, then the likeliest.
  std::vector<CandidateLaunch> all();
  Conditions exactly(const BlockShape &shape) const;
  Conditions blockOf(const CandidateLaunch &launch) const;
  /// All other conditions, as far as they are known by now.
  Conditions argumentsOf(const CandidateLaunch &launch) const;

  /// Adds the conditions that the failures call for and that are no excuses. False if none is new.
  bool learnFrom(llvm::ArrayRef<Failure> failures);
  /// From here on a proof still holds, but a run shows no fault for certain.
  void assumePurity();

  /// Whether the block has fewer warps than the kernel is written for, which excuses no fault.
  bool isTooSmall(const CandidateLaunch &launch) const;
  /// Set if the kernel's threads work together in warps of a known size.
  std::optional<int64_t> cooperatingLanes() const;

  const OpenInputs inputs;
  const ArgumentConditions proposed;
  ExcuseTests excuses;
  /// Those of the block that neither the user nor the host fixes.
  std::vector<size_t> openAxes;

private:
  /// Empty if the device chooses it.
  std::optional<int64_t> warpSize() const;
  std::vector<BlockShape> shapesToTry();
  const EncodedKernel &encoded();

  const Task &task;
  const ir::Kernel kernel;
  /// For any block, under `proposed.shapes`.
  std::optional<EncodedKernel> encoding;
  std::vector<Failure> examined;
  Conditions learned;
  Conditions rejected;
};

} // namespace gpuproof::verify
