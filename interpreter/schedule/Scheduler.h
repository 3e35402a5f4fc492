// Decides which cluster runs, and brings the grid together.
#pragma once

#include "interpreter/schedule/BlockScheduler.h"

#include <deque>

namespace gpuproof::interpreter {

/// Clusters run one after another, each to its end. One makes way for the others only if it polls,
/// uses up its share of the steps or of the memory, or waits at a grid barrier.
class Scheduler {
public:
  Scheduler(Machine &machine, const Scenario &scenario)
      : machine(machine), scenario(scenario), turns(machine, scenario) {}

  void runLaunch();

private:
  enum class Halt : uint8_t { Exited, AtGridBarrier, Paused, Stuck };
  /// Where a cluster came to rest: at a grid barrier, or else at the kernel's end.
  struct Rest {
    ThreadName thread;
    std::optional<Step> barrier;
  };
  using Clusters = std::deque<std::unique_ptr<Cluster>>;

  std::unique_ptr<Cluster> makeCluster();
  std::unique_ptr<Cluster> startCluster();
  /// Null if none can run.
  std::unique_ptr<Cluster> takeNext();
  Halt run(Cluster &cluster, Budget budget);
  Halt classify(const Cluster &cluster);
  void setAside(std::unique_ptr<Cluster> cluster, Halt halt);
  /// Reports a divergence if one cluster has exited while another waits.
  void noteRest(const Rest &rest);
  /// For when no cluster can run. Returns whether some can now.
  bool meetAtGridBarrier();

  Machine &machine;
  const Scenario &scenario;
  BlockScheduler turns;
  uint32_t started = 0;
  uint32_t exited = 0;
  Clusters paused;
  Clusters atGridBarrier;
  /// To be used again, which saves making their threads.
  Clusters spare;
  /// Since the last grid barrier.
  std::optional<Rest> firstRest;
  bool isApart = false;
  /// As `Cluster::parting`.
  std::optional<Divergence> parting;
  bool hasDiverged = false;
};

} // namespace gpuproof::interpreter
