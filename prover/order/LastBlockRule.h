// What fences order: the block that draws the last ticket of a counter comes after all the others.
#pragma once

#include "analysis/PointsTo.h"
#include "prover/obligation/ObligationBuilder.h"

namespace gpuproof::prover {

/// A counter that is drawn from at one place, outside loops, hands out at most as many tickets as
/// there are threads that can come there. The last of them is drawn after all the others and sees
/// them, so with a fence on either side it orders what came before those with what follows it.
class LastBlock {
public:
  /// Objects in `racy` may be written at any time, and are no counters.
  LastBlock(ObligationBuilder &builder, const ir::Kernel &kernel, const analysis::ObjectSet &racy);

  /// That `from` comes before `to` if both happen, each seen through the renaming of its thread.
  /// The two are of different blocks.
  Term orders(const Event &from, Substitution &fromView, const Event &to,
              Substitution &toView) const;

private:
  struct Draw {
    const Event *event;
    /// Whether only the first thread of each block draws.
    bool isPerBlock;
    /// Of the drawer.
    Term isLast;
  };

  /// `term` in the thread that draws on this one's behalf.
  Term inDrawer(const Draw &draw, Term term) const;
  static Term passes(const Event &from, const Event &to, bool (*isOfKind)(const Event &));
  Term isReleased(const Event &access, const Draw &draw) const;
  Term isAcquired(const Event &access, const Draw &draw) const;

  const ir::Kernel &kernel;
  const Trace &trace;
  std::vector<Draw> draws;
};

} // namespace gpuproof::prover
