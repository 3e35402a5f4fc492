// A precondition that the verifier proposes.
#pragma once

#include "replay/Replay.h"

#include "llvm/ADT/ArrayRef.h"

namespace gpuproof::verify {

/// An integer argument, a block or grid size, or the largest number that an index can hold.
using Quantity = std::variant<ir::ParameterId, ir::LaunchQuery, int64_t>;

struct Addend {
  int64_t coefficient;
  std::vector<Quantity> factors = {};
  bool operator==(const Addend &) const = default;
};

struct Condition {
  enum class Relation : uint8_t { AtLeast, AtMost, Equal, MultipleOf, PowerOfTwo };

  Quantity subject;
  Relation relation;
  /// A sum.
  std::vector<Addend> bound = {};
  bool operator==(const Condition &) const = default;
};
using Conditions = std::vector<Condition>;

/// The kernel with these further preconditions.
ir::Kernel withConditions(ir::Kernel kernel, llvm::ArrayRef<Condition> conditions);

/// Whether the launch and arguments of `scenario` meet the condition.
bool isMet(const ir::Kernel &kernel, const Condition &condition, const replay::Scenario &scenario);

/// The directives that state the conditions, such as `block=16,16` or `requires pitch >= width`.
/// The former is for conditions that leave one block shape.
std::vector<std::string> toDirectives(const ir::Kernel &kernel,
                                      llvm::ArrayRef<Condition> conditions, bool fixesBlock);

} // namespace gpuproof::verify
