// A call to a function that has no body, described without reference to LLVM's types.
#pragma once

#include "ir/Builder.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace gpuproof::frontend {

using ir::BlockId;
using ir::Builder;
using ir::Counter;
using ir::ObjectId;
using ir::Opcode;
using ir::Pseudo;
using ir::Scalars;
using ir::ValueId;

struct Argument {
  Scalars scalars;
  bool isFloat = false;
  /// Of the scalar, the vector's element, or what is pointed to. Known from a mangled name only.
  bool isUnsigned = false;
  /// Whether it points into OpenCL's local memory.
  bool isLocalPointer = false;
  /// The demangled type, such as `float vector[4] const AS1*`.
  std::string type;
  /// What it points to, if that is a constant string.
  llvm::StringRef text;
};

struct Call {
  Builder &builder;
  /// Without parameters, template arguments or an intrinsic's type suffix.
  llvm::StringRef name;
  llvm::SmallVector<Argument, 4> arguments;
  /// One for each scalar of the result.
  llvm::SmallVector<unsigned, 4> resultWidths;

  /// The first scalar of an argument.
  ValueId operator[](size_t index) const { return arguments[index].scalars.front(); }
  std::optional<uint64_t> constantAt(size_t index) const {
    return builder.constantOf((*this)[index]);
  }
};

/// The scalars of a call's result. Empty if the call is not modelled; it then emitted no effect.
using Lowered = std::optional<Scalars>;

/// A row in a table of functions.
struct Builtin {
  std::string_view name;
  unsigned fewestArguments;
  unsigned mostArguments;
  Lowered (*lower)(const Call &);
};

/// The row with this name in a table that is sorted by name, or null.
template <typename Row, size_t N>
const Row *findRow(const std::array<Row, N> &table, std::string_view name) {
  const auto *row = std::ranges::lower_bound(table, name, {}, &Row::name);
  return row != table.end() && row->name == name ? row : nullptr;
}

template <typename Row, size_t N> constexpr bool isSorted(const std::array<Row, N> &table) {
  return std::ranges::is_sorted(table, {}, &Row::name);
}

template <size_t N> Lowered lowerByTable(const std::array<Builtin, N> &table, const Call &call) {
  const Builtin *row = findRow(table, call.name);
  if (row == nullptr || call.arguments.size() < row->fewestArguments ||
      call.arguments.size() > row->mostArguments)
    return std::nullopt;
  return row->lower(call);
}

/// One lane of a call to a function that works on each lane alike.
struct Lane {
  Builder &b;
  /// A scalar argument beside vectors is the same in every lane.
  Scalars x;
  /// Of the result.
  unsigned width;
  /// Of the first argument.
  bool isSigned;
  bool isVector;

  ValueId math(ir::MathFunction function, llvm::ArrayRef<ValueId> operands) const {
    return b.math(function, width, operands);
  }
  ValueId real(double value) const { return b.real(width, value); }
  ValueId integer(uint64_t bits) const { return b.constant(width, bits); }
};

/// A row in a table of functions that work on each lane alike.
struct LaneFunction {
  std::string_view name;
  unsigned arity;
  ValueId (*lower)(const Lane &);
};

Scalars mapLanes(const Call &call, llvm::function_ref<ValueId(const Lane &)> lower);

/// Empty if there is no row, or it does not fit the call.
Lowered lowerLanes(const LaneFunction *row, const Call &call);

/// Each scalar of the result as an unknown function of all the arguments.
Scalars opaqueResult(const Call &call, llvm::StringRef function, Opcode opcode = Opcode::Opaque);

/// What `lower` gives. If that is not exact, the prover cannot equate it with another function's.
Lowered withOwnRounding(const Call &call, llvm::function_ref<Lowered()> lower);

/// Each scalar of the result as an `Havoc` or `Uncomputed` value.
Scalars freshResult(const Call &call, Opcode opcode);
/// Each scalar of the result as an `Uncomputed` value that is made from the arguments.
Scalars uncomputedResult(const Call &call);

} // namespace gpuproof::frontend
