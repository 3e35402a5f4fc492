// The traces of one kernel, from the cheapest to the most precise.
#pragma once

#include "prover/checks/Checks.h"
#include "prover/encode/Encode.h"
#include "verify/Stages.h"
#include "verify/Task.h"

namespace gpuproof::verify {

/// They differ in what they know of the variables of loops.
enum class Abstraction : uint8_t {
  /// Closed forms where there are any. Only short loops whose strides double or halve are unrolled.
  ClosedForms,
  /// Also the ranges that a visit to every state of a thread's own integers finds.
  ExploredRanges,
  /// Adds to `ClosedForms`, for good, the guessed invariants that survive induction.
  Invariants,
  /// Every short loop is unrolled, and the others get invariants.
  Unrolling,
};

class Abstractions {
public:
  Abstractions(const Task &task, const analysis::Facts &facts, Arithmetic arithmetic,
               smt::Solver &solver, UsedAssumptions &used)
      : task(task), facts(facts), arithmetic(arithmetic), solver(solver), used(used) {}

  /// Null if it would know no more than `ClosedForms`, which must be built first, or if there is
  /// now something that `mustWrap`. Valid until the next call.
  prover::ObligationBuilder *build(Abstraction abstraction);

  /// The instructions whose `NoWrap` a trace could not assume.
  const std::vector<ir::ValueId> &mustWrap() const { return wrapping; }

private:
  struct Encoding {
    Encoding(std::unique_ptr<prover::Trace> encoded, smt::Solver &solver)
        : trace(std::move(encoded)), builder(*trace, solver) {}

    std::unique_ptr<prover::Trace> trace;
    prover::ObligationBuilder builder;
  };

  analysis::ObjectSet racyObjects() const;
  std::unique_ptr<prover::Trace> encode(prover::Precision precision,
                                        const analysis::Exploration *explored = nullptr);
  /// Keeps the trace, if there is one, with what is known of input buffers and atomic counters.
  prover::ObligationBuilder *adopt(std::optional<Encoding> &place,
                                   std::unique_ptr<prover::Trace> trace);

  const Task &task;
  const analysis::Facts &facts;
  Arithmetic arithmetic;
  smt::Solver &solver;
  UsedAssumptions &used;
  smt::TermPool pool;
  std::optional<Encoding> closedForms;
  std::optional<Encoding> latest;
  std::vector<ir::ValueId> wrapping;
  /// The first trace decides it for all.
  prover::OrderingModel ordering;
};

} // namespace gpuproof::verify
