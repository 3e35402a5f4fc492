// The events of barriers and collectives, and what is known of the values that threads exchange.
//
// All who take part in one call are in the same iterations, or there is a divergence. So what they
// all get is a function of their group and of those iterations.
#include "prover/encode/Encoder.h"
#include "prover/trace/Participants.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

using ir::CollectiveKind;
using ir::Opcode;

} // namespace

Participants Encoder::participantsOf(const ir::Instruction &instruction) {
  const Launch &launch = trace->launch;
  const ir::GroupKind group = groupOf(instruction);
  if (!hasMembers(group))
    return allOf(launch, group);
  const Term members =
      number(instruction.operands[instruction.opcode == Opcode::Barrier ? 1 : 0], false);
  if (group != ir::GroupKind::Lanes)
    return alignedRun(launch, group, members);
  auto known = votedMasks.find(members);
  return known != votedMasks.end() ? known->second : lanesOf(launch, members);
}

Value Encoder::commonValue(ir::ValueId id, Terms keys) {
  llvm::append_range(keys, iterations);
  llvm::append_range(keys, trace->launch.self.block);
  return memory.function({Approximation::CollectiveResult, kernel[id].location}, kernel[id].width,
                         facts.isSigned[id] != 0, keys);
}

Value Encoder::collective(ir::ValueId id) {
  const Launch &launch = trace->launch;
  const ir::Instruction &instruction = kernel[id];
  const CollectiveKind kind = instruction.as<ir::Collective>().kind;
  if (kind == CollectiveKind::Active)
    return activeMask(id);

  Collective call{participantsOf(instruction)};
  Terms group;
  if (call.participants.reach)
    group = {div(launch.rankOf(launch.self), call.participants.reach), call.participants.members};
  Value result;
  switch (kind) {
  case CollectiveKind::Agree:
    for (ir::ValueId operand : llvm::drop_begin(instruction.operands))
      if (const Value &value = values[operand]; value.object)
        call.arguments.append({value.object, value.term});
      else
        call.arguments.push_back(number(operand, false));
    break;
  case CollectiveKind::Reduce:
    result = commonValue(id, group);
    boundReduction(id, result);
    break;
  case CollectiveKind::Ballot:
    result = commonValue(id, group);
    if (call.participants.kind == ir::GroupKind::Lanes && instruction.width == ir::WarpLanes &&
        facts.isRelevant(id))
      noteBallot(call.participants, operations.read(result, ir::WarpLanes, false).term,
                 values[instruction.operands[1]].term);
    break;
  case CollectiveKind::Match:
    group.push_back(number(instruction.operands[1], false));
    result = commonValue(id, group);
    if (call.participants.kind == ir::GroupKind::Lanes && instruction.width == ir::WarpLanes)
      noteMatch(call.participants, operations.read(result, ir::WarpLanes, false).term,
                group.back());
    break;
  case CollectiveKind::Scan:
    result = havoc(id, Approximation::CollectiveResult);
    break;
  case CollectiveKind::Shuffle:
  case CollectiveKind::ShuffleUp:
  case CollectiveKind::ShuffleDown:
  case CollectiveKind::ShuffleXor:
    result = shuffle(id, call);
    break;
  case CollectiveKind::Active:
    llvm_unreachable("it waits for nobody");
  }
  emit(id, pool.truth(true), std::move(call));
  return result;
}

/// The caller's own value is among those that are combined.
void Encoder::boundReduction(ir::ValueId id, const Value &result) {
  using enum ir::AtomicOperation;
  if (!facts.isRelevant(id))
    return;
  const ir::AtomicOperation combination = kernel[id].as<ir::Collective>().combination;
  const bool isSigned = combination == SMin || combination == SMax;
  const Value own = operations.read(values[kernel[id].operands[1]], kernel[id].width, isSigned);
  const Term all = operations.read(result, kernel[id].width, isSigned).term;
  if (combination == SMin || combination == UMin || combination == And)
    addFact(lessOrEqual(all, own.term), Fact::Source::Semantics);
  else if (combination == SMax || combination == UMax || combination == Or)
    addFact(lessOrEqual(own.term, all), Fact::Source::Semantics);

  // A range of the term itself, unlike one that rests on the path, holds in every thread.
  const Term threads = trace->launch.threadsInBlock();
  const Interval each = own.term->range;
  if (combination == Add && each.high < twoTo(kernel[id].width) / threads->range.high)
    addFact(lessOrEqual(own.term, all) & lessOrEqual(all, threads * each.high),
            Fact::Source::Semantics);
}

/// A mask from a ballot names those who took part and voted yes.
void Encoder::noteBallot(const Participants &voters, Term mask, Term vote) {
  const Term isNamed = lanesOf(trace->launch, mask).namesCaller;
  addFact(implies(vote, atLeast(mask, 1)), Fact::Source::Semantics);
  addFact(ite(vote, isNamed, negate(isNamed)), Fact::Source::Auxiliary);
  noteMask(voters, mask, vote, trace->launch.exchange(Pairing::WithinBlock)(vote));
}

/// A mask from a match names those who took part with the caller's label.
void Encoder::noteMatch(const Participants &callers, Term mask, Term label) {
  addFact(atLeast(mask, 1), Fact::Source::Semantics);
  noteMask(callers, mask, pool.truth(true),
           equal(label, trace->launch.exchange(Pairing::WithinBlock)(label)));
}

void Encoder::noteMask(Participants callers, Term mask, Term namesCaller, Term namesOther) {
  const Launch &launch = trace->launch;
  const Term hasBit = lanesOf(launch, mask).names;
  // The guard does not show whether a lane has left a loop in an earlier iteration.
  callers.names = callers.names & launch.exchange(Pairing::WithinBlock)(guard) & namesOther &
                  (areLoopsUniform ? pool.truth(true) : hasBit);
  callers.namesCaller = namesCaller;
  callers.members = mask;
  callers.formedIn = currentLoop;
  votedMasks.insert_or_assign(mask, callers);
  lanesInMasks[mask] = callers.names & hasBit;
}

Value Encoder::activeMask(ir::ValueId id) {
  const Value result = havoc(id, Approximation::CollectiveResult);
  const Term mask = operations.read(result, ir::WarpLanes, false).term;
  Participants participants = lanesOf(trace->launch, mask);
  addFact(atLeast(mask, 1), Fact::Source::Semantics);
  addFact(participants.namesCaller, Fact::Source::Auxiliary);
  Substitution other = trace->launch.exchange(Pairing::WithinBlock);
  participants.names = participants.names & other(guard) & equal(mask, other(mask));
  participants.namesCaller = pool.truth(true);
  participants.formedIn = currentLoop;
  votedMasks.insert_or_assign(mask, participants);
  lanesInMasks[mask] = participants.names;
  return result;
}

Term Encoder::rankInMask(ir::ValueId id, Term mask, Term lane) {
  const auto function = [&](const char *name) {
    return trace->approximate({Approximation::CollectiveResult, kernel[id].location},
                              pool.symbol(name, {0, ir::WarpLanes - 1}, tag::Data));
  };
  if (bitsBelow == nullptr) {
    bitsBelow = function("bits_below");
    laneAbove = function("lane_above");
  }
  return pool.apply(bitsBelow, {mask, lane});
}

/// The lanes of a mask have different ranks in it, all less than its count. That the rank has an
/// inverse says the former with no second lane.
Value Encoder::countLanes(ir::ValueId id) {
  const ir::Instruction &count = kernel[id];
  if (count.as<ir::MathFunction>() != ir::MathFunction::PopCount || count.width != ir::WarpLanes)
    return {};
  const Term bits = number(count.operands[0], false);
  const Term lane = mod(trace->launch.rankOf(trace->launch.self), ir::WarpLanes);
  const Term mask = bits.is(Kind::Mod) && bits[1] == pow2(lane) ? bits[0] : bits;
  const auto voted = votedMasks.find(mask);
  if (voted == votedMasks.end())
    return {};
  const Value all = operations.compute(count, {Value::of(mask)}, /*relevant=*/true);
  addFact(ite(equal(mask, 0), equal(all.term, 0), atLeast(all.term, 1)), Fact::Source::Auxiliary);
  if (mask == bits)
    return all;
  const Term rank = rankInMask(id, mask, lane);
  addFact(lessOrEqual(rank, lane) &
              implies(voted->second.namesCaller,
                      less(rank, all.term) & equal(pool.apply(laneAbove, {mask, rank}), lane)),
          Fact::Source::Semantics);
  return Value::of(rank);
}

/// The lowest and the highest bit of a mask stand for lanes that were there when it was made.
void Encoder::noteLeader(ir::ValueId id) {
  using enum ir::MathFunction;
  const ir::ValueId operand = kernel[id].operands[0];
  const auto function = kernel[id].as<ir::MathFunction>();
  if ((function != TrailingZeros && function != LeadingZeros) ||
      kernel[operand].width != ir::WarpLanes)
    return;
  const Term mask = number(operand, false);
  const Term isNamed = lanesInMasks.lookup(mask);
  if (!isNamed)
    return;
  const Launch &launch = trace->launch;
  const Term zeros = number(id, false);
  const Term lane = function == TrailingZeros ? zeros : -zeros + (ir::WarpLanes - 1);
  const Term rank = div(launch.rankOf(launch.self), ir::WarpLanes) * ir::WarpLanes + lane;
  addFact(implies(atLeast(mask, 1), atMost(zeros, ir::WarpLanes - 1) &
                                        less(rank, launch.threadsInBlock()) &
                                        launch.otherAtRank(rank)(isNamed)),
          Fact::Source::Semantics);
  if (function == TrailingZeros && bitsBelow != nullptr)
    addFact(implies(atLeast(mask, 1), equal(rankInMask(id, mask, lane), 0)),
            Fact::Source::Semantics);
}

Term Encoder::sourceOf(ir::ValueId shuffle, const Participants &participants) {
  const ir::op::Collective operands(kernel[shuffle]);
  const Term source = number(*operands.sourceLane(), false);
  const Term rank = trace->launch.rankOf(trace->launch.self);
  const Term reach = participants.reach;
  const CollectiveKind kind = kernel[shuffle].as<ir::Collective>().kind;
  // A block is one segment.
  if (!reach)
    return kind == CollectiveKind::Shuffle
               ? source
               : sourceLane(kind, rank, source, pool.constant(twoTo(32)));
  return div(rank, reach) * reach +
         sourceLane(kind, mod(rank, reach), source, number(*operands.segmentWidth(), false));
}

/// Takes the source to be present. `findUnprovedShuffles` checks that.
Value Encoder::shuffle(ir::ValueId id, Collective &call) {
  const Launch &launch = trace->launch;
  const ir::op::Collective operands(kernel[id]);
  const CollectiveKind kind = kernel[id].as<ir::Collective>().kind;
  const Term source = number(*operands.sourceLane(), false);
  const Term width = number(*operands.segmentWidth(), false);
  const Term reach = call.participants.reach;
  const bool isRegular = reach ? width == reach || isPowerOfTwo(width.constant().value_or(0))
                               : kind == CollectiveKind::Shuffle;
  const bool isWorthIt = facts.isRelevant(id) || kind == CollectiveKind::ShuffleXor ||
                         (kind == CollectiveKind::Shuffle && !source.has(tag::Thread));
  if (!isRegular || !isWorthIt || options.unprovedShuffles.contains(id))
    return havoc(id, Approximation::CollectiveResult);

  call.source = sourceOf(id, call.participants);
  const Value &offered = values[*operands.value()];
  // A placeholder hides how its variable depends on the thread.
  if (!facts.isRelevant(id) || isSummarising)
    return commonValue(id, {call.source});
  Substitution there = launch.atRank(call.source);
  return {there(offered.term), offered.range, offered.object ? there(offered.object) : Term()};
}

} // namespace gpuproof::prover
