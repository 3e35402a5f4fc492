// What the IR remembers of the source, to report in the user's terms.
#pragma once

#include "ir/Id.h"
#include "support/Position.h"

#include <optional>
#include <string>
#include <vector>

namespace gpuproof::ir {

struct Location {
  Position position;
  /// The function that holds the position.
  std::string function;
  /// Where that function was called, unless it is the kernel.
  std::optional<LocationId> caller;
};

struct SourceType {
  enum class Kind : uint8_t { Signed, Unsigned, Bool, Float, Pointer, Array, Record };
  struct Field {
    /// Empty for a base class or an anonymous member. A vector's fields are `x`, `y`, ... or `s0`.
    std::string name;
    uint64_t offset;
    TypeId type;
  };

  Kind kind;
  /// 0 for an array of unknown length, which is the type of what a pointer parameter points to.
  uint64_t bytes;
  /// Of an array.
  TypeId element = {};
  /// Of a record.
  std::vector<Field> fields = {};
  /// They are not among the fields.
  bool hasBitFields = false;
};

} // namespace gpuproof::ir
