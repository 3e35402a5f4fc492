// What registers and memory hold, and how a pointer is a number.
#pragma once

#include "ir/Id.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::interpreter {

/// Numbers the reads of a run that gave undefined bits, from 1.
using SourceId = uint32_t;

/// The bits of a value that nothing wrote, and one of the reads that they come from.
struct [[gnu::packed, gnu::aligned(4)]] Taint {
  uint64_t bits = 0;
  SourceId source = 0;

  explicit operator bool() const { return bits != 0; }
  /// Other bits from the same source.
  Taint over(uint64_t others) const { return bits != 0 ? Taint{others, source} : Taint(); }
  Taint &operator|=(Taint other) {
    return *this = {bits | other.bits, bits != 0 ? source : other.source};
  }
};

struct Value {
  uint64_t bits = 0;
  /// The interpreter could not compute it, so nothing that is reported may depend on `bits`.
  bool unknown = false;
  Taint undefined = {};
};

constexpr Value Unknown = {0, true};

inline bool anyUnknown(llvm::ArrayRef<Value> values) {
  return std::ranges::any_of(values, &Value::unknown);
}

/// The low `count` bits, for a count up to 64.
inline uint64_t lowBits(unsigned count) { return llvm::maskTrailingOnes<uint64_t>(count); }

/// Up to eight bytes of memory, in little-endian order.
struct Chunk {
  unsigned size;
  uint64_t bits = 0;
  /// One bit for each byte.
  uint8_t unknown = 0;
  Taint undefined = {};

  static Chunk of(Value value, unsigned size) {
    return {size, value.bits, static_cast<uint8_t>(value.unknown ? lowBits(size) : 0),
            value.undefined};
  }
  Value value() const { return {bits, unknown != 0, undefined}; }
};

/// Each object starts in the middle of a window of addresses of its own, so a pointer keeps its
/// object through memory and integer arithmetic. Window 0 is that of the null pointer.
using Address = uint64_t;
constexpr unsigned WindowBits = 46;

constexpr uint64_t windowOf(Address address) {
  return (address + (uint64_t{1} << (WindowBits - 1))) >> WindowBits;
}
constexpr Address startOf(ir::ObjectId object) {
  return (uint64_t{ir::indexOf(object)} + 1) << WindowBits;
}
constexpr ir::ObjectId objectOf(Address address) {
  return static_cast<ir::ObjectId>(windowOf(address) - 1);
}
constexpr int64_t offsetOf(Address address) { return llvm::SignExtend64<WindowBits>(address); }

} // namespace gpuproof::interpreter
