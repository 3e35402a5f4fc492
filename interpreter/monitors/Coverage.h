// Checks that each element of a `covers` buffer is written exactly once.
#pragma once

#include "interpreter/state/FaultLog.h"

namespace gpuproof::interpreter {

/// The size of an object, as an `Extent` instruction gave it.
struct Extent {
  ir::ValueId instruction;
  int64_t bytes;
  uint64_t elementBytes;
};

class Coverage {
public:
  Coverage(const ir::Kernel &kernel, FaultLog &log, Footprint &footprint)
      : kernel(kernel), log(log), pages(footprint), stamps(footprint) {}

  void noteWrite(const EventId &eventId, Address address, unsigned size, const Extent &extent);
  /// Reports the first element with an unwritten byte. The whole launch must have run.
  void findGap(ir::ObjectId object, const Extent &extent);

private:
  const EventId *&firstWriteOf(Address address) { return pages.at(address)[address % PageBytes]; }

  const ir::Kernel &kernel;
  FaultLog &log;
  PageTable<std::array<const EventId *, PageBytes>> pages;
  Arena stamps;
};

} // namespace gpuproof::interpreter
