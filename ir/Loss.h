// Where and why the reading of host code lost a value.
#pragma once

#include "support/Position.h"

#include <cstdint>
#include <string>

namespace gpuproof::ir {

struct Loss {
  enum class Cause : uint8_t {
    /// A call of `subject`, whose body is in no file that was read.
    UndefinedFunction,
    /// A call of `subject`, a function of a library whose result no table gives.
    LibraryCall,
    /// A call through a pointer whose target is not known.
    IndirectCall,
    /// A call of `subject`, which is recursive or too long to follow.
    LongCall,
    /// `subject` is called from code that was not read, and starts from a state that is not known.
    UnknownCaller,
    /// The device or its driver chooses it, and `subject` asks.
    Device,
    /// A launch of `subject` may write it.
    Kernel,
    Loop,
    /// A statement that does not compile, or that has no model.
    UnreadCode,
    FloatingPoint,
    /// It is in memory that nothing has written.
    Uninitialised,
    /// An access that may overlap it, or that reads it as another type.
    Access,
    /// Its expression, or its relation to other values, is too large.
    Complexity,
    /// It is the number of a tensor's elements, and it is not known which sizes that is the product
    /// of.
    Dimensions,
    /// A recorded run made too many launches to keep each one.
    Folded,
  };
  Cause cause;
  Position position = {};
  std::string subject = {};

  bool operator==(const Loss &) const = default;
};

} // namespace gpuproof::ir
