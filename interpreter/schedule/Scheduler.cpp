#include "interpreter/schedule/Scheduler.h"

#include "interpreter/machine/DistributedShared.h"
#include "interpreter/sync/AsyncCopies.h"
#include "interpreter/sync/BlockBarriers.h"
#include "interpreter/sync/WorkGroupCopies.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {
namespace {

using State = Thread::State;

/// How often a cluster's polling threads get another turn before it makes way.
constexpr unsigned MaxPollingTurns = 8;
/// Beyond these, no more clusters start.
constexpr size_t MaxPausedThreads = 1 << 15;

template <typename Clusters> std::unique_ptr<Cluster> takeFirst(Clusters &clusters) {
  std::unique_ptr<Cluster> first = std::move(clusters.front());
  clusters.pop_front();
  return first;
}

} // namespace

void Scheduler::runLaunch() {
  while (!machine.log.hasEnded() && !machine.log.hasWantedFault()) {
    std::unique_ptr<Cluster> cluster = takeNext();
    if (!cluster && meetAtGridBarrier())
      continue;
    if (!cluster)
      break;
    // One that never ends leaves as much to the others as it takes.
    const Budget all = {machine.options.steps, Footprint::Limit};
    const bool isLast = paused.empty() && started == machine.launch.clusterCount();
    if (all.isSpent(machine)) {
      machine.log.endRun({Obstacle::Cause::OutOfSteps, std::nullopt});
      return;
    }
    const Halt halt = run(*cluster, isLast ? all : all.sparing(machine, 2));
    setAside(std::move(cluster), halt);
  }
  if (machine.launch.runsAllBlocks() && exited == machine.launch.clusterCount())
    machine.findCoverageGaps();
}

std::unique_ptr<Cluster> Scheduler::makeCluster() {
  auto cluster = std::make_unique<Cluster>();
  cluster->blocks.resize(machine.launch.blocksPerCluster());
  for (std::unique_ptr<Block> &block : cluster->blocks) {
    block = machine.makeBlock();
    block->cluster = cluster.get();
    block->threads.reserve(machine.launch.threadCount());
    for (uint32_t number = 0; number < machine.launch.threadCount(); ++number)
      block->threads.push_back(machine.makeThread(*block, number));
  }
  return cluster;
}

std::unique_ptr<Cluster> Scheduler::startCluster() {
  std::unique_ptr<Cluster> cluster = spare.empty() ? makeCluster() : takeFirst(spare);
  uint32_t number = started++ * machine.launch.blocksPerCluster();
  cluster->order.clear();
  cluster->parting.reset();
  for (const std::unique_ptr<Block> &block : cluster->blocks) {
    machine.startBlock(*block, number++);
    if (block->order.empty() || !scenario.focus.empty())
      turns.orderThreads(*block);
    cluster->order.push_back(block.get());
  }
  std::ranges::stable_sort(cluster->order, {}, [&](const Block *block) {
    return std::ranges::find(scenario.focus, block->id, &ThreadName::block);
  });
  return cluster;
}

std::unique_ptr<Cluster> Scheduler::takeNext() {
  const Launch &launch = machine.launch;
  if (started < launch.clusterCount() &&
      paused.size() * launch.blocksPerCluster() * launch.threadCount() < MaxPausedThreads)
    return startCluster();
  return paused.empty() ? nullptr : takeFirst(paused);
}

Scheduler::Halt Scheduler::run(Cluster &cluster, Budget budget) {
  for (unsigned pollingTurns = 0;;) {
    bool isBusy = false;
    for (Block *block : cluster.order)
      if (!machine.log.hasWantedFault())
        isBusy |=
            turns.run(*block, block == cluster.order.back() ? budget : budget.sparing(machine, 2));
    if (machine.log.hasEnded())
      return Halt::Stuck;
    const Progress progress = releaseWaiters(machine, cluster, budget.steps);
    if (progress == Progress::Failed)
      return Halt::Stuck;
    if (progress == Progress::None && !isBusy)
      return classify(cluster);
    if (machine.log.hasWantedFault() || budget.isSpent(machine) ||
        (isBusy && ++pollingTurns == MaxPollingTurns))
      return Halt::Paused;
  }
}

Scheduler::Halt Scheduler::classify(const Cluster &cluster) {
  if (llvm::all_of(cluster.order, std::mem_fn(&Block::hasExited)))
    return Halt::Exited;
  if (findGridBarrier(cluster) != nullptr)
    return Halt::AtGridBarrier;
  const auto has = [&](State state) {
    return llvm::any_of(cluster.order, [&](const Block *block) { return block->has(state); });
  };
  // Only lock step holds a running thread back, and it may not be that strict.
  if (has(State::Running) && !has(State::Stopped))
    machine.log.obstruct({Obstacle::Cause::OutOfSteps, std::nullopt});
  else if (!has(State::Stopped) && !machine.log.hasWantedFault())
    reportDeadlock(machine, cluster);
  return Halt::Stuck;
}

void Scheduler::setAside(std::unique_ptr<Cluster> cluster, Halt halt) {
  if (halt == Halt::Paused) {
    paused.push_back(std::move(cluster));
    return;
  }
  if (halt == Halt::AtGridBarrier) {
    const Thread &arrived = *findGridBarrier(*cluster);
    noteRest({arrived.name, machine.stepAt(arrived)});
    (machine.launch.canRunTogether() ? atGridBarrier : spare).push_back(std::move(cluster));
    if (!machine.launch.canRunTogether())
      machine.log.obstruct(
          {Obstacle::Cause::Unsupported, machine.operationAt(arrived).instruction});
    return;
  }
  for (const Block *block : cluster->order)
    if (block->hasExited()) {
      reportUnfinishedCopies(machine, *block);
      reportUnfinishedAsyncCopies(machine, *block);
      reportLateRemoteAccesses(machine, *block);
    }
  if (halt == Halt::Exited) {
    ++exited;
    noteRest({cluster->order.front()->order.front()->name, std::nullopt});
  }
  spare.push_back(std::move(cluster));
}

void Scheduler::noteRest(const Rest &rest) {
  if (!firstRest)
    firstRest = rest;
  const Rest &waiting = rest.barrier ? rest : *firstRest;
  const Rest &other = rest.barrier ? *firstRest : rest;
  if (!waiting.barrier ||
      (other.barrier && other.barrier->instruction == waiting.barrier->instruction &&
       other.barrier->iterations == waiting.barrier->iterations))
    return;
  // A grid's barriers pair by count, so to meet at different ones is no fault yet.
  if (!parting)
    parting = {other.barrier ? Divergence::Cause::Elsewhere : Divergence::Cause::Exited,
               *waiting.barrier, other.thread, other.barrier};
  isApart = true;
  if (other.barrier)
    return;
  hasDiverged = true;
  machine.log.report({parting->arrived.instruction}, [&] { return *parting; });
}

bool Scheduler::meetAtGridBarrier() {
  if (hasDiverged || atGridBarrier.size() != started)
    return false;
  if (!machine.launch.runsAllBlocks()) {
    machine.launch.widen();
    return true;
  }
  std::vector<Block *> blocks;
  for (const std::unique_ptr<Cluster> &cluster : atGridBarrier)
    llvm::append_range(blocks, cluster->order);
  passBarrier(machine, blocks);
  paused = std::exchange(atGridBarrier, {});
  firstRest.reset();
  if (!std::exchange(isApart, false))
    parting.reset();
  return true;
}

} // namespace gpuproof::interpreter
