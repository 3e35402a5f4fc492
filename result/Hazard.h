// The particular way in which a check may fail, where the name of the check does not say it.
#pragma once

#include <cstdint>

namespace gpuproof::result {

enum class Hazard : uint8_t {
  /// Distributed shared memory is used before its block starts, or after that block exits.
  PeerNotRunning,
  CopyInFlightAtExit,
  /// An `mbarrier.arrive.noComplete` ends its phase.
  NoCompleteEndsPhase,

  // The conditions under which named barriers and mbarriers pair.
  BarrierNotInitialised,
  BarrierReinitialised,
  ArrivalsNotCountable,
  WrongArrivalCount,
  WrongByteCount,
  WaitSkipsPhase,
  ArrivalBeforePhaseEnds,

  // Deadlocks at them.
  ExitWithoutArrival,
  MutualWait,
  ArrivalBehindBarrier,
};

} // namespace gpuproof::result
