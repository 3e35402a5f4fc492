// A precondition that the verifier proposes, in a form that the search can widen and compare.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// An integer argument, a size of the launch, the largest number that an index can hold, or the
/// indices into a buffer.
using Quantity = std::variant<ir::ParameterId, ir::LaunchQuery, int64_t, ir::ObjectId>;

struct Addend {
  int64_t coefficient;
  std::vector<Quantity> factors = {};
  bool operator==(const Addend &) const = default;
};

struct Condition {
  enum class Relation : uint8_t { AtLeast, AtMost, Equal, MultipleOf, PowerOfTwo, DoesNotWrap };

  Quantity subject;
  Relation relation;
  /// A sum.
  std::vector<Addend> bound = {};
  bool operator==(const Condition &) const = default;
};
using Conditions = std::vector<Condition>;

Conditions operator+(Conditions a, const Conditions &b);

std::vector<query::Assumption> toAssumptions(const ir::Kernel &kernel,
                                             llvm::ArrayRef<Condition> conditions);

/// The task with the conditions as inferred assumptions of its query.
Task assuming(Task task, llvm::ArrayRef<Condition> conditions);

/// Whether the launch and arguments of `scenario` meet the conditions.
bool areMet(const Task &task, llvm::ArrayRef<Condition> conditions,
            const interpreter::Scenario &scenario);

/// The directives that state the conditions, such as `block=16,16` or `requires pitch >= width`.
/// The former is for conditions that leave one block shape.
std::vector<std::string> toDirectives(const ir::Kernel &kernel,
                                      llvm::ArrayRef<Condition> conditions, bool fixesBlock);

} // namespace gpuproof::verify
