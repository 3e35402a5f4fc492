// A precondition that the verifier proposes, in a form that the search can widen and compare.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// An integer argument, a size of the launch, a number, a buffer, or a call.
using Quantity = std::variant<ir::ParameterId, ir::LaunchQuery, int64_t, ir::ObjectId, ir::ValueId>;

struct Addend {
  int64_t coefficient;
  std::vector<Quantity> factors = {};
  bool operator==(const Addend &) const = default;
};

/// The launches in which an argument has a value, or in which it has any other.
struct FlagCase {
  ir::ParameterId flag;
  int64_t value;
  bool isEqual;
  bool operator==(const FlagCase &) const = default;
};

struct Condition {
  enum class Relation : uint8_t {
    // Of a number.
    AtLeast,
    AtMost,
    Equal,
    OneOf, ///< The addends of the bound are the choices.
    MultipleOf,
    PowerOfTwo,
    // Of a buffer.
    DoesNotWrap,
    ElementsBelow,
    Distinct,
    Sorted,
    // Of a call.
    Pure,
  };

  Quantity subject;
  Relation relation;
  /// A sum.
  std::vector<Addend> bound = {};
  /// Of a condition on a number that is not asked of every launch.
  std::optional<FlagCase> when = {};
  /// Of a condition on the product of the subject and these.
  std::vector<Quantity> cofactors = {};
  /// Of `ElementsBelow`.
  std::optional<int64_t> least = {};
  /// Of `Distinct`.
  std::optional<ir::Padding> padding = {};

  bool operator==(const Condition &) const = default;
  /// The bound, if it is a constant.
  std::optional<int64_t> constant() const;
  bool isOn(ir::LaunchValue size) const;
};
using Conditions = std::vector<Condition>;

/// Each condition of either, once.
Conditions operator+(Conditions a, const Conditions &b);

Condition onBlock(size_t axis, Condition::Relation relation,
                  std::optional<int64_t> bound = std::nullopt);

std::vector<query::Assumption> toAssumptions(const ir::Kernel &kernel,
                                             llvm::ArrayRef<Condition> conditions);

/// The task with the conditions as inferred assumptions of its query.
Task assuming(Task task, llvm::ArrayRef<Condition> conditions);

/// Whether the launch and arguments of `scenario` show that it meets the conditions.
bool areMet(const Task &task, llvm::ArrayRef<Condition> conditions,
            const interpreter::Scenario &scenario);

/// The directives that state the conditions, such as `block=16,16` or `requires pitch >= width`.
std::vector<std::string> toDirectives(const Task &task, Conditions conditions);

} // namespace gpuproof::verify
