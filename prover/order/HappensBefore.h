// Happens-before between the accesses of two threads: the union of the rules in Rules.def. It errs
// on the side of too few edges. docs/internals/soundness.md gives a lemma for each rule.
#pragma once

#include "prover/order/OrderingRule.h"

namespace gpuproof::prover {

class HappensBefore {
public:
  HappensBefore(const analysis::Facts &facts, ObligationBuilder &builder,
                const CheckOptions &options);
  HappensBefore(const HappensBefore &) = delete;

  /// The fast filter (Lemma 6). Visits cases that between them hold every concurrent pair of
  /// `accesses`, which are to one object and in the order of the trace. It leaves out two whose
  /// indices `mayConflict` rejects.
  void forEachCandidate(llvm::ArrayRef<const Event *> accesses, const ThreadPairs &threads,
                        llvm::function_ref<bool(size_t, size_t)> mayConflict,
                        llvm::function_ref<void(const AccessPair &)> visit);
  /// Holds wherever the case applies and neither access happens before the other.
  Term mayBeConcurrent(const AccessPair &pair);
  /// Of two accesses that are not concurrent: holds wherever `from` is the one that happens first.
  Term mayHappenFirst(Instance from, Instance to, Pairing pairing);
  /// That the thread which issued `copy` knows it to be complete when it comes to `point`.
  Term completes(Instance copy, Instance point);

  /// Whether some of these accesses to one object may be ordered against program order.
  bool mayReorder(llvm::ArrayRef<const Event *> accesses);
  /// The same, with the solver and for the edges of one rule.
  bool mayReorder(llvm::ArrayRef<const Event *> accesses, OrderingRule &rule, Pairing pairing);

  /// See `OrderingRule`.
  void checkConditions(const ProofContext &context);
  void checkCompletion(const ProofContext &context, const Event &event);

  const analysis::Facts &facts;
  ObligationBuilder &builder;
  const CheckOptions &options;

private:
  void splitIntoCases(const Event &first, const Event &second, BarrierIntervals &barriers,
                      llvm::function_ref<void(const AccessPair &)> visit);
  Term orders(Instance from, Instance to, Pairing pairing);
  Term anyRule(llvm::function_ref<Term(OrderingRule &)> answer);

  std::vector<std::unique_ptr<OrderingRule>> rules;
  std::optional<EventSet> missedBarriers;
  /// A thread of another block, in each loop.
  std::map<const RolledLoop *, Substitution> otherBlock;
};

} // namespace gpuproof::prover
