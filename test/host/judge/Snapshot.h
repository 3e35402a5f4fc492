// A logged launch, seen through the parameters and objects of its kernel.
#pragma once

#include "ir/Kernel.h"
#include "query/Expression.h"
#include "test/host/runtime/Log.h"

namespace gpuproof::host_campaign {

class Snapshot {
public:
  /// Where an object is.
  struct Pointer {
    uint64_t address;
    /// It has no bytes if the pointer is null.
    Region region;
  };

  /// Throws if an argument points to nothing, which is a fault of the program.
  Snapshot(const ir::Kernel &kernel, const LoggedLaunch &launch);

  /// Empty for a value of the host.
  std::optional<uint64_t> valueOf(const query::Input &input) const;
  std::string describe() const;

  const ir::Kernel &kernel;
  const LoggedLaunch &launch;
  /// The objects that the host provides: buffers, variables, structures and dynamic shared memory.
  std::map<ir::ObjectId, Pointer> pointers;

private:
  uint64_t bitsAt(ir::ArgumentPlace place, unsigned width) const;
  std::optional<Pointer> locate(ir::ObjectId id) const;
};

} // namespace gpuproof::host_campaign
