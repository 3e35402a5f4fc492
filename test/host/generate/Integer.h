// Integer expressions with bounds on their values, which keep them free of undefined behaviour.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace gpuproof::host_campaign {

/// Both ends are included.
struct Range {
  __int128 low;
  __int128 high;

  bool contains(const Range &other) const { return low <= other.low && other.high <= high; }
};

struct Type {
  const char *name;
  unsigned width;
  bool isSigned;

  Range range() const;
  bool operator==(const Type &other) const {
    return width == other.width && isSigned == other.isSigned;
  }
};

inline constexpr Type Int{"int", 32, true};
inline constexpr Type Unsigned{"unsigned", 32, false};
inline constexpr Type Long{"long long", 64, true};
inline constexpr Type Size{"size_t", 64, false};
inline constexpr Type Short{"short", 16, true};
inline constexpr Type UnsignedShort{"unsigned short", 16, false};
inline constexpr Type Char{"signed char", 8, true};
inline constexpr Type Byte{"unsigned char", 8, false};
inline constexpr std::array Types{Int, Unsigned, Long, Size, Short, UnsignedShort, Char, Byte};

struct Integer {
  /// It can be the operand of any binary operator.
  std::string text;
  Range range;
  Type type = Int;
};

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  Left,
  Right
};

Integer literal(int value);
/// The range of a value once it is converted to the type.
Range convert(const Range &range, const Type &type);
Integer cast(const Integer &value, const Type &type);
/// What the right operand must be within.
Range rightOperandOf(Operator operation);
/// Where signed arithmetic might overflow, it is done in `size_t`.
Integer apply(Operator operation, const Integer &a, const Integer &b);
Integer select(const std::string &condition, const Integer &a, const Integer &b);
/// Brings the value into a range of `int` that has no negative numbers, if it is not there.
Integer confine(const Integer &value, const Range &range);

} // namespace gpuproof::host_campaign
