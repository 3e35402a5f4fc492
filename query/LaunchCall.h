// One launch in the host code, with all that decides whether the device takes it.
#pragma once

#include "ir/Loss.h"
#include "query/Expression.h"
#include "support/Position.h"

#include <array>

namespace gpuproof::query {

/// The assumptions of a query may leave facts out, which suits a proof. A call is exact, so a fault
/// that it has is one of the program.
struct LaunchCall {
  /// What the host code computes the launch from, and does not fix.
  struct Value {
    std::string name;
    unsigned width;
    /// The code in sight decides it in a way that was not read. If not, a caller chooses it.
    bool isLost;
    bool operator==(const Value &) const = default;
  };
  struct Argument {
    ir::ParameterId parameter;
    Expression value;
    bool operator==(const Argument &) const = default;
  };
  /// How many bytes there are from a pointer to the end of its allocation.
  struct Allocation {
    ir::ObjectId object;
    Expression bytes;
    bool operator==(const Allocation &) const = default;
  };
  /// Along x, y and z, each 32 bits wide.
  using Sizes = std::array<Expression, 3>;

  Position position;
  /// In expressions they are the parameters that follow the kernel's own, and the only inputs.
  std::vector<Value> values = {};
  /// What holds whenever the host comes to the call.
  std::vector<Expression> conditions = {};
  Sizes block = {};
  Sizes grid = {};
  Sizes cluster = {};
  /// Of dynamic shared memory, 64 bits wide.
  Expression sharedBytes = {};
  std::vector<Argument> arguments = {};
  /// Those that the program computes from its command line, random numbers and counters alone. It
  /// can pass whatever its checks admit.
  std::vector<ir::ParameterId> statedArguments = {};
  std::vector<Allocation> allocations = {};
  bool mayBeCooperative = false;

  /// The most dynamic shared memory that `cudaFuncSetAttribute` may have asked for.
  uint64_t optedInBytes = 0;
  bool hasNonPortableClusters = false;
  /// Whether code that is not in sight may set the kernel's attributes too.
  bool mayHaveOtherAttributes = true;
  /// The constants that the host compares with lost values on its way here. It may be asking the
  /// device whether it takes such a size.
  std::vector<uint64_t> testedSizes = {};
  /// The reason of an `allow launch` on its line.
  std::optional<std::string> allowedBecause = {};
  /// Set if the program may never make it, though it makes others like it.
  std::optional<ir::Loss> lostChoice = {};
  /// The error with which a device was seen to refuse it.
  std::optional<std::string> refusal = {};

  bool operator==(const LaunchCall &) const = default;
};

} // namespace gpuproof::query
