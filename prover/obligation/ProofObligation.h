// A proof obligation says that one kind of fault does not happen at one event or pair of events.
#pragma once

#include "analysis/Facts.h"
#include "prover/obligation/ObligationBuilder.h"
#include "result/Hazard.h"

namespace gpuproof::prover {

using result::Hazard;

struct ProofObligation {
  /// Empty if the obligation is that something unmodelled is not reached.
  std::optional<ir::Check> check;
  const Event *event;
  const Event *otherEvent = nullptr;
  /// Set where two threads take part.
  std::optional<Pairing> pairing = {};
  std::optional<Hazard> hazard = {};
  /// Where the undefined value that `event` gives would be used. It is no part of the obligation's
  /// name: one that is open for any use is open for all.
  std::optional<ir::LocationId> use = {};
};

/// Chooses which obligations are examined, and receives those that stay open.
class ObligationSink {
public:
  virtual ~ObligationSink() = default;
  /// Whether the obligation is still to be examined.
  virtual bool wants(const ProofObligation &obligation) = 0;
  virtual void suspect(const ProofObligation &obligation, const Counterexample &counterexample) = 0;
  /// What may happen is a fault only under `CheckOptions::strict`.
  virtual void tolerate(const ProofObligation &obligation) = 0;
};

struct CheckOptions {
  bool onlyWithinBlocks = false;
  bool strict = false;
  std::optional<unsigned> warpSize;
  /// Barriers at which any exit counts as arriving.
  std::vector<ir::ValueId> forgivingBarriers;
};

/// One attempt at the obligations of one trace.
struct ProofContext {
  const analysis::Facts &facts;
  ObligationBuilder &builder;
  const CheckOptions &options;
  ObligationSink &sink;

  /// Hands `obligation` to the sink as open, unless `violation` is refuted.
  void discharge(const ProofObligation &obligation, Term violation,
                 llvm::ArrayRef<ProgramPoint> points) const {
    if (!violation.isFalse() && sink.wants(obligation))
      if (std::optional<Counterexample> found =
              builder.examine(violation, obligation.pairing, points))
        sink.suspect(obligation, *found);
  }
};

} // namespace gpuproof::prover
