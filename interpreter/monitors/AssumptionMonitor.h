// Checks the `distinct` and `sorted` directives against the elements that a run reads.
#pragma once

#include "interpreter/state/Memory.h"

#include <set>

namespace gpuproof::interpreter {

class AssumptionMonitor {
public:
  AssumptionMonitor(const ir::Kernel &kernel, const Memory &memory, Footprint &footprint)
      : kernel(kernel), memory(memory), footprint(footprint), seen(kernel.objects.size()) {}

  /// Whether the assumptions can still hold now that these bytes have been read. Elements that no
  /// thread reads could have been anything, so they are taken to fit.
  bool survive(Address address, unsigned size);

private:
  /// Elements are kept as ranks: integers that compare as the elements do.
  struct Elements {
    std::map<int64_t, uint64_t> rankByIndex;
    std::set<uint64_t> ranks;
  };

  bool admit(ir::ObjectId id, const ir::SourceType &type, int64_t index);

  const ir::Kernel &kernel;
  const Memory &memory;
  Footprint &footprint;
  ir::Table<ir::ObjectId, Elements> seen;
};

} // namespace gpuproof::interpreter
