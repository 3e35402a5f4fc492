// The built-ins through which warps, groups and copies cooperate.
#pragma once

#include "test/differential/generate/Expr.h"

#include <string_view>

namespace gpuproof::differential {

/// Each has a row in the table of Primitives.cpp, which shows its operands.
enum class Primitive : uint8_t {
  SyncWarp,
  SyncLanes,
  SyncLanesPtx,
  SyncTile,
  SyncDynamicTile,
  SyncBlock,
  SyncCluster,
  SyncGrid,
  SyncBlockOr,
  SyncBlockCount,
  Shuffle,
  ShuffleDown,
  ShuffleXor,
  TileShuffle,
  TileSum,
  WarpSum,
  Ballot,
  Any,
  All,
  Match,
  ActiveMask,
  CountBits,
  FirstBit,
  LoadMatrix,
  StoreMatrix,
  SubGroupId,
  SubGroupLane,
  SubGroupSize,
  SubGroupCount,
  SyncSubGroupShared,
  SyncSubGroupGlobal,
  SubGroupBroadcast,
  SubGroupMax,
  SubGroupAny,
  BlockBroadcast,
  BlockMax,
  BlockAny,
  BlockScan,
  ClusterRank,
  Peer,
  DeviceFence,
  BlockFence,
  ScopedFence,
  IncrementWrap,
  AddOrdered,
  AddReleasing,
  AddInBlock,
  CopyPtx,
  CommitPtx,
  AwaitPtx,
  AwaitAllPtx,
  CopyPrimitive,
  CommitPrimitive,
  AwaitPrimitive,
  CopyJointly,
  AwaitJointly,
  MakePipeline,
  MakeBlockPipeline,
  Acquire,
  Commit,
  Await,
  Release,
  CopyWith,
  CopyJointlyWith,
  SyncNamed,
  ArriveNamed,
  SyncUnaligned,
  StartPhases,
  Arrive,
  ArriveForToken,
  ArriveExpecting,
  ArriveAndAwait,
  AwaitToken,
  AwaitParity,
  PollParity,
  ProxyFence,
  LoadInBulk,
  StoreInBulk,
  CommitBulk,
  AwaitBulk,
  AwaitBulkSource,
  LoadReadOnly,
};

struct PrimitiveSpelling {
  enum class Role : uint8_t {
    Computes,
    /// It orders or waits, so that dropping, moving or guarding it is a likely slip.
    Meets,
  };

  Primitive primitive;
  Role role;
  /// The lines that a file needs for it.
  std::string_view preamble;
  /// `$0` stands for the first operand.
  std::string_view text;
};

/// Of an `Op::Primitive`.
const PrimitiveSpelling &spellingOf(const Expr &call);

inline Expr call(Primitive primitive, std::vector<Expr> operands = {}, Type type = {Scalar::UInt}) {
  return {Op::Primitive, type, std::move(operands), static_cast<int64_t>(primitive)};
}

} // namespace gpuproof::differential
