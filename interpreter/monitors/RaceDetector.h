// Finds accesses that nothing orders.
//
// Each word keeps a few records for each instruction. Dropping one can hide a race, but never make
// one up.
#pragma once

#include "interpreter/monitors/HappensBefore.h"

namespace gpuproof::interpreter {

struct Access {
  EventId eventId;
  Pointer pointer;
  /// The bytes that a plain write stores. Of any other access only the size matters.
  Chunk data;
  AccessKind kind = AccessKind::Plain;
  CopyId flight = 0;
  /// Of a copy: the threads of which any may make it.
  llvm::ArrayRef<Thread *> callers = {};
  /// What to report in place of the address.
  const Place *pixel = nullptr;
};

class RaceDetector {
public:
  RaceDetector(const ir::Kernel &kernel, const Program &program, const Options &options,
               const Launch &launch, const HappensBefore &order, ControlFlow &flow, FaultLog &log,
               Footprint &footprint)
      : kernel(kernel), program(program), options(options), launch(launch), order(order),
        flow(flow), log(log), global(footprint), images(footprint) {}

  /// Reports the races of `access` with earlier ones, and remembers it.
  void observe(Thread &thread, const Access &access, ir::Space space);

private:
  /// The access that is being observed, in one of its words.
  struct CurrentAccess {
    Record record;
    const Access &access;
    Thread &thread;
    Channel channel;
    ShadowMemory &shadow;
    Address word;
  };

  /// Whether some thread of the current access's block may not be past it.
  bool isOpen(const Record &record, const CurrentAccess &current) const;
  bool conflict(const Record &earlier, const Record &later) const;
  bool precedes(const Record &earlier, const CurrentAccess &current, const Thread &thread);
  bool precedesInLockStep(const EventId &earlier, const EventId &later);
  bool precedesByWarpStore(const Record &earlier, const Record &later) const;
  /// Why a write that comes before the read does not reach it, if it does not.
  std::optional<Race::Cause> findStaleness(const Record &write, const CurrentAccess &read) const;
  bool isBulk(const Record &record) const;
  bool precedesProxyFence(const Record &earlier, const Thread &thread) const;
  Epoch epochOf(const Record &record) const;
  void compare(const Record &earlier, const CurrentAccess &current);
  void report(const Record &earlier, const CurrentAccess &current, const Thread &thread,
              Race::Cause cause);

  bool isRedundant(Record *list, const CurrentAccess &current) const;
  void rememberByBarriers(Record *&list, const CurrentAccess &current) const;
  void rememberByClocks(Record *&list, const CurrentAccess &current);

  const ir::Kernel &kernel;
  const Program &program;
  const Options &options;
  const Launch &launch;
  const HappensBefore &order;
  ControlFlow &flow;
  FaultLog &log;
  ShadowMemory global;
  ShadowMemory images;
};

} // namespace gpuproof::interpreter
