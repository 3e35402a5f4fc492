#include "verify/conditions/Excuses.h"

#include "prover/obligation/ObligationBuilder.h"
#include "query/Specialize.h"
#include "verify/conditions/Capacities.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::verify {
namespace {

using smt::Term;
using Relation = Condition::Relation;
namespace tag = prover::tag;

/// A host that can be called with a size of at least this must remain so.
constexpr smt::Integer OrdinarySize = 64;

/// For the blocks along each axis, and then each argument and value of the host: whether the
/// preconditions let it be as large as it ordinarily is.
llvm::SmallBitVector findOrdinarySizes(const Task &task, smt::Integer ordinaryArgument) {
  const ir::Kernel kernel = specialize(task.query);
  const analysis::Facts facts(kernel);
  smt::TermPool pool;
  smt::Solver solver(task.environment);
  solver.effort = Effort::Minimal;
  const std::unique_ptr<prover::Trace> trace =
      encodePreconditions(pool, facts, task.domain, solver);
  const prover::Launch &launch = trace->launch;
  llvm::SmallBitVector sizes;
  const auto add = [&](Term size, smt::Integer ordinary) {
    sizes.push_back(
        !contains(trace->precondition, size) ||
        !solver.check(launch.isValid & trace->precondition & atLeast(size, ordinary)).isRefuted());
  };
  for (const Term blocks : launch.gridSize)
    add(blocks, std::min<smt::Integer>(2, blocks->range.high));
  for (const Term argument : launch.arguments)
    add(argument, std::min(ordinaryArgument, argument->range.high));
  return sizes;
}

bool threadsFitArrays(const EncodedKernel &encoded, prover::ObligationBuilder &builder) {
  return llvm::all_of(encoded.trace->events, [&](const prover::Event &event) {
    const std::optional<Capacity> array = capacityOfArray(encoded, event);
    return !array || !array->needed.has(tag::Thread) || array->needed.has(tag::Data) ||
           builder.refutesAt(event, less(array->available, array->needed));
  });
}

} // namespace

bool ExcuseTests::admit(const Conditions &conditions) {
  if (!leavesOrdinarySizes(conditions))
    return false;
  if (!reachable)
    reachable = reachableAccesses({});
  return std::ranges::includes(reachableAccesses(conditions), *reachable);
}

/// The host's arithmetic may turn a plausible condition into one that only a tiny input meets.
bool ExcuseTests::leavesOrdinarySizes(Conditions conditions) const {
  // These name the values that they leave, and are about nothing that the host computes.
  std::erase_if(conditions, [](const Condition &condition) {
    return std::holds_alternative<ir::LaunchQuery>(condition.subject) ||
           condition.relation == Relation::OneOf || condition.relation == Relation::DoesNotWrap;
  });
  if (conditions.empty() || task.query.launch.sites.empty())
    return true;
  const bool boundsArgument = llvm::any_of(conditions, [](const Condition &condition) {
    return condition.relation == Relation::AtMost ||
           std::holds_alternative<int64_t>(condition.subject);
  });
  const smt::Integer ordinary = boundsArgument ? 1 : OrdinarySize;
  const llvm::SmallBitVector left = findOrdinarySizes(assuming(task, conditions), ordinary);
  return left.all() || findOrdinarySizes(task, ordinary).reset(left).none();
}

std::set<ir::LocationId> ExcuseTests::reachableAccesses(const Conditions &conditions) const {
  const EncodedKernel encoded(assuming(task, conditions), Arithmetic::Exact);
  smt::Solver solver(task.environment);
  solver.effort = Effort::Minimal;
  prover::ObligationBuilder builder(*encoded.trace, solver);
  std::set<ir::LocationId> locations;
  for (const prover::Event &event : encoded.trace->events)
    if (ir::LocationId location = encoded.kernel[event.instruction].location;
        event.as<prover::Access>() != nullptr && !locations.contains(location) &&
        !builder.refutes(event.guard, std::nullopt, {event}))
      locations.insert(location);
  return locations;
}

bool ExcuseTests::haveRoomForBlock(const Conditions &conditions) const {
  const EncodedKernel encoded(assuming(task, conditions), Arithmetic::Unbounded);
  smt::Solver solver(task.environment);
  solver.effort = Effort::Minimal;
  prover::ObligationBuilder builder(*encoded.trace, solver);
  return threadsFitArrays(encoded, builder);
}

bool ExcuseTests::providesForSecondWarp(const Conditions &conditions, int64_t warpSize) const {
  const EncodedKernel encoded(assuming(task, conditions), Arithmetic::Unbounded);
  const prover::Launch &launch = encoded.trace->launch;
  smt::Solver solver(task.environment);
  solver.effort = Effort::Minimal;
  prover::ObligationBuilder builder(*encoded.trace, solver);

  if (!threadsFitArrays(encoded, builder))
    return false;
  std::vector<const prover::Event *> shared;
  std::vector<const prover::Event *> global;
  for (const prover::Event &event : encoded.trace->events) {
    if (const auto *access = event.as<prover::Access>(); access != nullptr && access->writes) {
      const ir::Space space = encoded.kernel.objects[access->object].space;
      if (space != ir::Space::Private)
        (space == ir::Space::Shared ? shared : global).push_back(&event);
    }
  }
  const auto isOwnPlace = [&](const prover::Event &write, prover::Pairing pairing) {
    smt::Substitution second = launch.exchange(pairing);
    const prover::Access &access = accessOf(write);
    return builder.refutes(write.guard & second(write.guard) & overlap(access, access, second),
                           pairing, {{write}, {write, &second}});
  };
  const Term isInFirstWarp = atMost(launch.rankOf(launch.self), warpSize - 1);
  return llvm::any_of(shared.empty() ? global : shared, [&](const prover::Event *write) {
    return !builder.refutesAt(*write, negate(isInFirstWarp)) &&
           isOwnPlace(*write, prover::Pairing::WithinBlock) &&
           (!shared.empty() || isOwnPlace(*write, prover::Pairing::BetweenBlocks));
  });
}

} // namespace gpuproof::verify
