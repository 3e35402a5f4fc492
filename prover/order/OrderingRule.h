// What one mechanism of synchronisation adds to happens-before.
#pragma once

#include "prover/obligation/ProofObligation.h"
#include "prover/order/BarrierIntervals.h"

#include <memory>

namespace gpuproof::prover {

class HappensBefore;

/// One case in which an access of the first thread and one of the second may be concurrent.
struct AccessPair {
  enum class Case : uint8_t {
    /// The two are issued with no barrier between them, in either order.
    OneInterval,
    /// The first is a copy and is issued no later than the second, perhaps before many barriers.
    AfterCopy,
    /// The same, where both are of one thread.
    AfterOwnCopy,
    /// The second is a bulk copy and is issued later, but the proxy fence is missing.
    Unfenced,
  };

  Instance first;
  Instance second;
  Pairing pairing;
  Case which;
  /// That the two threads and their iterations are of this case.
  Term condition;
  const BarrierIntervals &barriers;

  bool hasCopy() const {
    return accessAs<AsyncCopy>(first.event) != nullptr ||
           accessAs<AsyncCopy>(second.event) != nullptr;
  }
};

/// A rule overrides the questions to which it has an answer. Each answer is a formula that implies
/// what was asked, in a run in which both instances happen and the rule's conditions hold. So false
/// is always right, and so is leaving a case out.
class OrderingRule {
public:
  explicit OrderingRule(HappensBefore &order);
  virtual ~OrderingRule() = default;

  /// That the earlier of the two in program order is complete before the later is issued. If they
  /// are stores of one epoch and iteration, this must be false (Lemma 3).
  virtual Term ordersAsWritten(const AccessPair & /*pair*/) { return never; }
  /// That `from` is complete before `to` is issued, wherever the two stand in the program.
  virtual Term orders(Instance /*from*/, Instance /*to*/, Pairing /*pairing*/) { return never; }
  /// Whether `orders` may put one of these accesses to an object before another against program
  /// order, so that the memory model had better not track it. A wrong answer costs only precision.
  virtual bool mayReorder(llvm::ArrayRef<const Event *> /*accesses*/) { return false; }
  /// That the thread which issued `copy` knows it to be complete when it comes to `point`.
  virtual Term completes(Instance /*copy*/, Instance /*point*/) { return never; }

  /// The obligations under which the answers above are right.
  virtual void checkConditions(const ProofContext & /*context*/) {}
  /// The obligations on which no answer rests, such as that a copy is waited for. No event is an
  /// access.
  virtual void checkCompletion(const ProofContext & /*context*/, const Event & /*event*/) {}

protected:
  /// For `checkCompletion`. `isInFlight` speaks of a thread that exits, and of `points`.
  static void requireCompleteAtExit(const ProofContext &context, const Event &issue,
                                    Term isInFlight, llvm::ArrayRef<ProgramPoint> points = {});

  HappensBefore &order;
  ObligationBuilder &builder;
  const Trace &trace;
  TermPool &pool;
  const Term never;
};

#define RULE(Name) std::unique_ptr<OrderingRule> make##Name##Rule(HappensBefore &order);
#include "prover/order/Rules.def"

} // namespace gpuproof::prover
