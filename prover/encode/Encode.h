// Turns a kernel into the trace of one arbitrary thread.
#pragma once

#include "analysis/Exploration.h"
#include "analysis/Facts.h"
#include "prover/obligation/ObligationBuilder.h"

namespace gpuproof::prover {

enum class Precision : uint8_t {
  /// Unrolls only short loops whose strides double, halve or the like.
  Quick,
  /// Unrolls every short loop.
  Thorough,
};

/// How threads are taken to order each other. All the traces of one proof must agree on this, since
/// what is proved of one leans on what is left to another.
struct OrderingModel {
  /// Pairs the block's unaligned barriers by count, as named ones are, and not by instruction.
  bool countsBarriers = false;
  /// Objects whose accesses may be ordered against program order, so that they are not tracked.
  analysis::ObjectSet reordered = {};
};

struct EncodingOptions {
  Precision precision = Precision::Quick;
  /// Objects on which races are accepted or not looked for, so that they are not tracked.
  analysis::ObjectSet racy;
  /// Whether races between blocks are ruled out, so that all blocks see one global memory.
  bool areBlocksOrdered = false;
  /// Whether threads also order each other by running in lock step.
  bool lockStep = false;
  /// What `analysis::explore` has found, if it was asked.
  const analysis::Exploration *explored = nullptr;
  /// Pretends that no integer of 32 bits or more wraps. This is unsound, and serves only to find
  /// out whether wrapping is all that is wrong with a kernel.
  bool ignoresWrapping = false;
  /// Shuffles whose source may be absent, so that nothing is known of what they give.
  llvm::DenseSet<ir::ValueId> unprovedShuffles = {};
  OrderingModel ordering = {};
};

/// Only as much of the trace as holds the kernel's preconditions.
std::unique_ptr<Trace> encodePreconditions(TermPool &pool, const analysis::Facts &facts,
                                           const Domain &domain, const Solver &solver);

/// `domain` within the bounds that the kernel's preconditions plainly set.
Domain narrowDomain(const analysis::Facts &facts, Domain domain, const Solver &solver);

/// The solver is there for its environment.
std::unique_ptr<Trace> encode(TermPool &pool, const analysis::Facts &facts, const Domain &domain,
                              const EncodingOptions &options, const Solver &solver);

/// The shuffles whose values the trace takes from a thread that may be absent. The trace is sound
/// only if there are none.
std::vector<ir::ValueId> findUnprovedShuffles(ObligationBuilder &builder);

/// Gives up what the builder's trace, which was made with `model`, does not bear out. False if that
/// is nothing. The checks are sound with any model, but prove more with a fitting one.
bool reviseOrdering(const analysis::Facts &facts, ObligationBuilder &builder, OrderingModel &model);

} // namespace gpuproof::prover
