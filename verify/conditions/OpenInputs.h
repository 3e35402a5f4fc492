// Which inputs a condition may speak of: those of which neither the user nor the host says what
// they can be.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

class OpenInputs {
public:
  /// May throw `smt::LimitReached`.
  explicit OpenInputs(const Task &task);

  bool isOpen(ir::ParameterId argument) const { return arguments.contains(argument); }
  /// A host that checks an argument against a limit has said how large it gets.
  bool mayBeBounded(ir::ParameterId argument) const {
    return isOpen(argument) && !limited.contains(argument);
  }
  /// Whether a size of the launch is neither stated nor computed from the arguments.
  bool isOpen(ir::LaunchQuery size) const { return llvm::is_contained(sizes, size); }
  /// Whether it is an input buffer of wide integers, of whose contents nothing is stated.
  bool isIndexBuffer(ir::ObjectId object) const { return indexBuffers.contains(object); }

private:
  std::set<ir::ParameterId> arguments;
  std::set<ir::ParameterId> limited;
  std::vector<ir::LaunchQuery> sizes;
  std::set<ir::ObjectId> indexBuffers;
};

} // namespace gpuproof::verify
