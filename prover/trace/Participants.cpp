#include "prover/trace/Participants.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace gpuproof::prover {
namespace {

using ir::WarpLanes;

/// For each value that `mask` takes, the lanes in which it does. Empty unless the lane decides it.
std::map<Integer, Integer> tabulate(const Launch &launch, Term mask) {
  const Term id = launch.self.thread[0];
  if (launch.rankOf(launch.self) != id || !mask.has(tag::Thread) || mask.has(tag::Data))
    return {};
  const Term warp = id.pool().variable("warp", {0, id->range.high / WarpLanes}, tag::Thread);
  std::map<Integer, Integer> lanesByMask;
  for (Integer lane = 0; lane <= std::min<Integer>(WarpLanes - 1, id->range.high); ++lane) {
    std::optional<Integer> value = Substitution(id, warp * WarpLanes + lane)(mask).constant();
    if (!value)
      return {};
    lanesByMask[*value] |= twoTo(lane);
  }
  return lanesByMask;
}

} // namespace

Term hasLane(Term mask, Term lane) {
  const std::optional<Integer> bits = mask.constant();
  if (!bits)
    return equal(mod(div(mask, pow2(lane)), 2), 1);
  Terms runs;
  for (unsigned first = 0; first < WarpLanes; ++first) {
    unsigned end = first;
    while (end < WarpLanes && (*bits >> end & 1) != 0)
      ++end;
    if (end > first)
      runs.push_back(within(lane, {first, end - 1}));
    first = end;
  }
  return mask.pool().any(runs);
}

Participants allOf(const Launch &launch, ir::GroupKind kind) {
  const Term always = launch.isValid.pool().truth(true);
  return {kind, kind == ir::GroupKind::Cluster ? launch.inSameCluster() : always, always};
}

Participants alignedRun(const Launch &launch, ir::GroupKind kind, Term size) {
  return {kind, launch.inSameRun(size), size.pool().truth(true), size, size};
}

Participants lanesOf(const Launch &launch, Term mask) {
  TermPool &pool = mask.pool();
  const Term own = mod(launch.rankOf(launch.self), WarpLanes);
  const Term other = mod(launch.rankOf(launch.other), WarpLanes);
  Participants participants = alignedRun(launch, ir::GroupKind::Lanes, pool.constant(WarpLanes));
  const std::map<Integer, Integer> table = tabulate(launch, mask);
  if (table.empty()) {
    participants.names = participants.names & hasLane(mask, other);
    participants.namesCaller = hasLane(mask, own);
    participants.members = mask;
    return participants;
  }
  // A table spares the solver a shift by the lane.
  Terms names;
  Terms namesCaller;
  participants.members = pool.constant(0);
  for (auto [value, lanes] : table) {
    const Term applies = hasLane(pool.constant(lanes), own);
    names.push_back(applies & hasLane(pool.constant(value), other));
    namesCaller.push_back(hasLane(pool.constant(lanes & value), own));
    participants.members = ite(applies, pool.constant(value), participants.members);
  }
  participants.names = participants.names & pool.any(names);
  participants.namesCaller = pool.any(namesCaller);
  return participants;
}

Term sourceLane(ir::CollectiveKind shuffle, Term lane, Term source, Term width) {
  // A lane that is a remainder of the width lies in the first segment.
  const bool isFirst = lane.is(Kind::Mod) && lane[1] == width;
  const Term first = isFirst ? lane * 0 : div(lane, width) * width;
  switch (shuffle) {
  case ir::CollectiveKind::ShuffleUp:
    return ite(lessOrEqual(first, lane - source), lane - source, lane);
  case ir::CollectiveKind::ShuffleDown:
    return ite(less(lane + source, first + width), lane + source, lane);
  case ir::CollectiveKind::ShuffleXor: {
    const Term partner = lane + source - bitAnd(lane, source) * 2;
    // Bits below a power of two keep a lane in its segment.
    return less(source, width).isTrue() ? partner
                                        : ite(less(partner, first + width), partner, lane);
  }
  default:
    return first + mod(source, width);
  }
}

} // namespace gpuproof::prover
