#include "interpreter/sync/Collectives.h"

#include "interpreter/machine/Combine.h"
#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace gpuproof::interpreter {
namespace {

using ir::AtomicOperation;
using ir::CollectiveKind;

struct Share {
  uint64_t lane;
  /// The operands after `members`, or zeros.
  Value value;
  Value source;
  Value width;
};

Share shareOf(const Machine &machine, const Thread &thread) {
  auto operands = machine.operandsOf(thread, machine.operationAt(thread).instruction);
  operands.resize(4);
  const uint64_t lanes = thread.group == ir::GroupKind::Lanes ? ir::WarpLanes
                         : hasMembers(thread.group)           ? thread.members
                                                              : UINT32_MAX;
  return {thread.number % lanes, operands[1], operands[2], operands[3]};
}

/// Combines values, with a result that is known only if their order cannot matter.
class Reduction {
public:
  Reduction(AtomicOperation operation, unsigned width) : operation(operation), width(width) {}

  Value add(Value value) {
    result.unknown |= value.unknown;
    result.undefined |= value.undefined.over(lowBits(width));
    if (operation >= AtomicOperation::FloatAdd)
      result.unknown |= !isExactWith(value.bits);
    result.bits = count++ == 0
                      ? value.bits
                      : combine(operation, result.bits, value.bits, width) & lowBits(width);
    return result;
  }

private:
  bool isExactWith(uint64_t bits) {
    const double number = ir::decodeFloat({bits, width});
    if (!std::isfinite(number))
      return false;
    if (number == 0) // The sign of a zero may depend on the order.
      return !std::signbit(number);
    if (operation != AtomicOperation::FloatAdd)
      return true;
    // No partial sum is rounded if all are multiples of one power of two, and not too many of it.
    int exponent = 0;
    const auto digits =
        static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 53));
    lowestDigit = std::min(lowestDigit, exponent - 53 + std::countr_zero(digits));
    magnitude += std::abs(number);
    const int precision = width == 16 ? 11 : width == 32 ? 24 : 53;
    return magnitude < std::ldexp(1.0, lowestDigit + precision) &&
           std::isfinite(ir::decodeFloat({ir::encodeFloat(magnitude, width), width}));
  }

  AtomicOperation operation;
  unsigned width;
  Value result;
  size_t count = 0;
  int lowestDigit = std::numeric_limits<double>::max_exponent;
  double magnitude = 0;
};

/// What a shuffle gives from a lane that does not take part.
Value fromAbsentLane(Machine &machine, const Thread &caller, const Share &own, uint64_t lane) {
  using enum UndefinedUse::Cause;
  const std::vector<Thread> &threads = caller.home->threads;
  const uint64_t number = caller.number - own.lane + lane;
  const bool isNamed = caller.group != ir::GroupKind::Lanes || (caller.members >> lane & 1) != 0;
  const UndefinedUse::Cause cause = number >= threads.size()                         ? MissingLane
                                    : !isNamed                                       ? UnnamedLane
                                    : threads[number].state == Thread::State::Exited ? ExitedLane
                                                                                     : MissingLane;
  const EventId call = caller.eventId(machine.operationAt(caller).instruction);
  return {0, true, machine.undefined.add({.cause = cause, .eventId = call, .lane = lane}, 64)};
}

Value shuffle(Machine &machine, const Thread &caller, llvm::ArrayRef<Share> shares,
              const Share &own) {
  const auto &collective = machine.instructionAt(caller).as<ir::Collective>();
  for (const Value &choice : {own.source, own.width})
    if (choice.undefined)
      return {0, true, choice.undefined.over(UINT64_MAX)};
  const Value width = hasMembers(collective.group) ? own.width : Value{uint64_t{1} << 32};
  if (own.source.unknown || width.unknown || !llvm::isPowerOf2_64(width.bits))
    return Unknown;
  const uint64_t first = own.lane - own.lane % width.bits;
  const uint64_t source = own.source.bits;
  uint64_t lane = first + source % width.bits;
  if (collective.kind == CollectiveKind::ShuffleUp)
    lane = own.lane >= first + source ? own.lane - source : own.lane;
  else if (collective.kind != CollectiveKind::Shuffle)
    lane = collective.kind == CollectiveKind::ShuffleDown ? own.lane + source : own.lane ^ source;
  if (lane >= first + width.bits)
    lane = own.lane;
  const Share *const found = std::ranges::lower_bound(shares, lane, {}, &Share::lane);
  return found != shares.end() && found->lane == lane ? found->value
                                                      : fromAbsentLane(machine, caller, own, lane);
}

/// A bit for each lane that gave this value.
Value lanesWith(Value wanted, llvm::ArrayRef<Share> shares) {
  Value mask = {0, wanted.unknown};
  for (const Share &share : shares) {
    mask.unknown |= share.value.unknown;
    const uint64_t bit = share.lane < 64 ? uint64_t{1} << share.lane : 0;
    mask.bits |= share.value.bits == wanted.bits ? bit : 0;
    mask.undefined |= share.value.undefined.over(bit);
    mask.undefined |= wanted.undefined.over(bit);
  }
  return mask;
}

} // namespace

void passCollective(Machine &machine, llvm::ArrayRef<Thread *> callers) {
  const ir::Instruction &instruction = machine.instructionAt(*callers.front());
  const auto &collective = instruction.as<ir::Collective>();
  const auto shares = llvm::to_vector<ir::WarpLanes>(
      llvm::map_range(callers, [&](const Thread *caller) { return shareOf(machine, *caller); }));

  Reduction reduction(collective.combination, instruction.width);
  Value result;
  if (collective.kind == CollectiveKind::Ballot || collective.kind == CollectiveKind::Active)
    result = lanesWith({collective.kind == CollectiveKind::Ballot ? 1U : 0U}, shares);
  else if (collective.kind == CollectiveKind::Reduce)
    for (const Share &share : shares)
      result = reduction.add(share.value);

  for (const auto [caller, share] : llvm::zip_equal(callers, shares)) {
    if (isShuffle(collective.kind))
      result = shuffle(machine, *caller, shares, share);
    else if (collective.kind == CollectiveKind::Scan)
      result = reduction.add(share.value);
    else if (collective.kind == CollectiveKind::Match)
      result = lanesWith(share.value, shares);
    machine.resume(*caller, result);
  }
}

} // namespace gpuproof::interpreter
