// A precondition that the verifier proposes, in a form that the search can widen and compare.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::ir {

/// An integer argument, a size of the launch, a number, a buffer, or a call.
using Quantity = std::variant<ParameterId, LaunchQuery, int64_t, ObjectId, ValueId>;

struct Addend {
  int64_t coefficient;
  std::vector<Quantity> factors = {};
  bool operator==(const Addend &) const = default;
};

/// The launches in which an argument has a value, or in which it has any other.
struct FlagCase {
  ParameterId flag;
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
  std::optional<Padding> padding = {};

  bool operator==(const Condition &) const = default;
  /// The bound, if it is a constant.
  std::optional<int64_t> constant() const {
    return bound.size() == 1 && bound.front().factors.empty()
               ? std::optional(bound.front().coefficient)
               : std::nullopt;
  }
  bool isOn(LaunchValue size) const {
    const auto *query = std::get_if<LaunchQuery>(&subject);
    return query != nullptr && query->value == size;
  }
};
using Conditions = std::vector<Condition>;

/// Each condition of either, once.
Conditions operator+(Conditions a, const Conditions &b);

} // namespace gpuproof::ir
