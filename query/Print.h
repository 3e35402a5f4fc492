// Writes assumptions in the terms of the kernel's source.
#pragma once

#include "ir/Kernel.h"
#include "query/Assumption.h"

namespace gpuproof::query {

/// A C expression where there is one, and words otherwise. An inferred expression is there to be
/// pasted into a directive, so it has the casts that it needs. Others are only read, and have none.
/// `kernel` must have the parameters that the assumption mentions.
std::string describe(const ir::Kernel &kernel, const Assumption &assumption);

/// Which conversions an expression's text has.
enum class Casts : uint8_t {
  /// It is for people to read.
  None,
  /// Those that keep a signed argument from being converted to unsigned.
  OfUnsigned,
  /// Also those that keep its products and sums from overflowing.
  OfProducts,
};

std::string print(const ir::Kernel &kernel, const Expression &expression, Casts casts);

} // namespace gpuproof::query
