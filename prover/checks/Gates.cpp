#include "prover/checks/Gates.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::prover {
namespace {

constexpr size_t MaxGates = 32;
constexpr size_t MaxSamples = 4;

void addGate(std::vector<KnownGate> &gates, Gate gate, Term expected) {
  auto liesApart = [&](const KnownGate &known) {
    const Integer distance = (gate.offset - known.gate.offset).constant().value_or(0);
    return known.gate.object != gate.object ||
           magnitude(distance) >= (gate.object ? MbarrierBytes : 1);
  };
  if (gates.size() < MaxGates && !gate.offset.has(tag::Varying | tag::Data) &&
      !expected.has(tag::Varying | tag::Data) && llvm::all_of(gates, liesApart))
    gates.push_back({gate, expected});
}

/// Runs the start for each thread that every block has, and each iteration of its loop.
void addStartedGates(std::vector<KnownGate> &gates, const Launch &launch, const Event &event,
                     const StartPhases &start) {
  TermPool &pool = event.guard.pool();
  const RolledLoop *loop = event.loop;
  if (loop != nullptr && loop->parent != nullptr)
    return;
  for (Integer rank = 0; rank < launch.threadsInBlock()->range.low; ++rank) {
    Substitution instance = launch.atRank(pool.constant(rank));
    for (size_t number = 0; number < MaxGates; ++number) {
      if (loop != nullptr)
        instance.set(loop->iteration, pool.constant(number));
      if (instance(event.guard).isTrue())
        addGate(gates, {start.gate.object, instance(start.gate.offset)}, instance(start.arrivals));
      if (loop == nullptr || !instance(loop->entered & loop->continues).isTrue())
        break;
    }
  }
}

/// The conjuncts of `formula` that the thread's ids decide.
Term partOnIds(Term formula, const Launch &launch) {
  Terms conjuncts = conjunctsOf(formula);
  llvm::erase_if(conjuncts, [&](Term conjunct) {
    bool hasOther = false;
    Subterms().visit(conjunct, [&](Term part) {
      hasOther |= part.is(Kind::Apply) && !llvm::is_contained(launch.self.thread, part);
    });
    return hasOther;
  });
  return formula.pool().all(conjuncts);
}

struct Arriving {
  Term condition;
  Integer count;
};

/// Goes through the threads in the order of their ranks.
std::optional<Membership> listMembers(const Launch &launch, llvm::ArrayRef<Arriving> places,
                                      Term isMember) {
  TermPool &pool = isMember.pool();
  const Term threads = launch.threadsInBlock();
  if (!threads.is(Kind::Constant) && threads != launch.blockSize[0])
    return std::nullopt;
  Membership members{isMember, pool.constant(0), {}};
  std::vector<std::vector<bool>> roles;
  Integer previous = 0;
  for (Integer rank = 0; rank < threads->range.high; ++rank) {
    Substitution thread = launch.atRank(pool.constant(rank));
    std::vector<bool> role;
    Integer count = 0;
    for (const Arriving &place : places) {
      role.push_back(thread(place.condition).isTrue());
      if (!role.back())
        continue;
      if (count != 0 && count != place.count)
        return std::nullopt;
      count = place.count;
    }
    // A change in the count applies to all threads from this one on.
    const Term remaining = ite(atLeast(threads, rank), threads - rank, pool.constant(0));
    members.total = members.total + remaining * (count - previous);
    previous = count;
    if (count > 0 && roles.size() < MaxSamples && !llvm::is_contained(roles, role)) {
      roles.push_back(role);
      members.samples.push_back(rank);
    }
  }
  return members;
}

} // namespace

const Gate *gateOf(const Event &event) {
  return std::visit(
      [](const auto &action) -> const Gate * {
        if constexpr (requires { action.gate; })
          return &action.gate;
        return nullptr;
      },
      event.action);
}

Term uses(const Event &event, const Gate &gate) { return event.guard & gateOf(event)->is(gate); }

std::vector<KnownGate> findGates(const Trace &trace) {
  std::vector<KnownGate> gates;
  for (const Event &event : trace.events) {
    if (const auto *start = event.as<StartPhases>())
      addStartedGates(gates, trace.launch, event, *start);
    if (const auto *arrival = event.as<Arrival>(); arrival != nullptr && !arrival->gate.object)
      for (Integer number = BlockGate; number < Integer{ir::NamedBarriers}; ++number)
        if (Gate gate{std::nullopt, event.guard.pool().constant(number)};
            !uses(event, gate).isFalse())
          addGate(gates, gate, arrival->threads);
  }
  return gates;
}

std::optional<Membership> findMembers(const Trace &trace, const Gate &gate) {
  const Launch &launch = trace.launch;
  llvm::SmallVector<Arriving> places;
  Term isMember = gate.offset.pool().truth(false);
  for (const Event &event : trace.events) {
    const auto *arrival = event.as<Arrival>();
    if (arrival == nullptr || arrival->arrivals.constant() == 0 || uses(event, gate).isFalse())
      continue;
    if (!arrival->arrivals.is(Kind::Constant))
      return std::nullopt;
    places.push_back({partOnIds(uses(event, gate), launch), arrival->arrivals->value});
    isMember = isMember | places.back().condition;
  }
  if (std::optional<Membership> listed = listMembers(launch, places, isMember))
    return listed;
  if (!isMember.isTrue() ||
      !llvm::all_equal(llvm::map_range(places, std::mem_fn(&Arriving::count))))
    return std::nullopt;
  return Membership{isMember, launch.threadsInBlock() * places.front().count, {0}};
}

} // namespace gpuproof::prover
