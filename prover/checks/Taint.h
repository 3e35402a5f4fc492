// Follows one undefined value through a trace's data flow to its uses (Lemma 18).
#pragma once

#include "prover/checks/Checks.h"

namespace gpuproof::prover {

class TaintAnalysis {
public:
  explicit TaintAnalysis(const CheckContext &context);

  /// Whether anything that the node gives can come to a use.
  bool mayBeUsed(flow::NodeId node) const { return isUsed[node]; }

  struct TaintedUse {
    const flow::Used *use;
    /// Holds wherever the use gets the value, for some values of its fresh variables.
    Term condition;
  };
  /// The uses of these bits of `source`, which are undefined where `condition` holds.
  std::vector<TaintedUse> follow(flow::NodeId source, uint64_t bits, Term condition) const;

private:
  class Propagation;

  void findUsedNodes();
  void findUpdates();

  const ir::Kernel &kernel;
  ObligationBuilder &builder;
  const Trace &trace;
  const analysis::ObjectSet &reachedByPeers;
  ir::Table<flow::NodeId, bool> isUsed;
  /// The reads whose value goes only back to the same bytes, as in `sum[i] += x`.
  ir::Table<flow::NodeId, bool> isUpdated;
};

} // namespace gpuproof::prover
