// What the device and the kernel ask of the sizes of a launch.
#pragma once

#include "query/Query.h"
#include "result/RefusedLaunch.h"

namespace gpuproof::verify {

struct Requirement {
  enum class Relation : uint8_t { AtLeast, AtMost, Equal, MultipleOf };

  result::LaunchRule rule;
  /// Signed, and 64 bits wide.
  query::Expression amount;
  Relation relation;
  uint64_t limit;
  uint8_t axis = 0;

  query::Expression condition() const;
};

/// In the order in which they are to be checked: each may take those before it for granted.
std::vector<Requirement> requirementsOf(const ir::Kernel &kernel, const query::LaunchCall &call);

/// The same of the sizes that the user gives in place of a call. Their amounts are constants.
std::vector<Requirement> requirementsOf(const ir::Kernel &kernel, const query::LaunchSizes &sizes);

/// The size as the host computed it, before a conversion to `unsigned` hid its sign or high bits.
query::Expression asComputed(const query::Expression &size);

uint64_t staticSharedBytesOf(const ir::Kernel &kernel);
/// What the target leaves beside that, however much is asked for.
uint64_t roomForDynamicShared(const ir::Kernel &kernel);

} // namespace gpuproof::verify
