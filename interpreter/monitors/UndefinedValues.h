// Remembers where undefined values come from, and reports those that are used.
#pragma once

#include "interpreter/monitors/RaceDetector.h"

namespace gpuproof::interpreter {

class UndefinedValues {
public:
  struct Source {
    UndefinedUse::Cause cause;
    EventId eventId;
    std::optional<Place> place = {};
    std::optional<uint32_t> lane = {};
  };

  UndefinedValues(const ir::Kernel &kernel, FaultLog &log, Footprint &footprint)
      : kernel(kernel), log(log), footprint(footprint) {}

  /// A value of which no bit is defined.
  Taint add(const Source &source, unsigned width);

  /// What a read of `memory`, which is in its bounds, gives.
  Taint read(Memory &memory, const Access &access);
  void write(const Thread &thread, Memory &memory, const Access &access);
  /// Reports the operands that steer the instruction, and gives the taint of a computation's
  /// result.
  Taint execute(const Thread &thread, ir::ValueId id, llvm::ArrayRef<Value> operands);
  /// Of a thread at the end of a block, whose condition is undefined.
  void branch(const Thread &thread, Taint condition);

private:
  void report(Taint taint, result::Sink sink, const EventId &use, ir::BlockId block,
              ir::LocationId location);

  const ir::Kernel &kernel;
  FaultLog &log;
  Footprint &footprint;
  std::vector<Source> sources;
};

} // namespace gpuproof::interpreter
