// Where the text of a function can be edited.
#pragma once

#include "ir/Source.h"

namespace gpuproof::frontend {

/// Both ends belong to it.
struct TextRange {
  Position first;
  Position last;

  bool contains(const Position &position) const { return first <= position && position <= last; }
};

/// A place between two statements where one more can be written, with this text around it.
struct Gap {
  Position position;
  std::string before;
  std::string after;
};

/// A compound statement.
struct Braces {
  TextRange range;
  /// In source order.
  std::vector<Gap> gaps;
};

/// The first argument of a call to OpenCL's `barrier`.
struct FenceFlags {
  Position position;
  /// Just past the argument, which may span lines.
  Position end;
  /// Empty unless it is a constant.
  std::optional<uint64_t> value;
};

/// A piece of the text, of `length` bytes.
struct Words {
  Position position;
  unsigned length;
};

/// A local variable.
struct IntegerVariable {
  std::string name;
  /// Its initialiser and the assignments to it, in source order.
  std::vector<TextRange> definitions;
  /// Whether one of them uses the number of the block, or a global id.
  bool dependsOnBlock = false;
  /// Its type, if that has fewer than 64 bits and nothing relies on that, as `printf` would.
  std::optional<Words> narrowType;
};

/// A sum, difference, product or left shift of fewer than 64 bits.
struct NarrowOperation {
  /// Of its operator.
  Position position;
  /// A cast in front of it widens the operation, and those that make up its left side.
  Position firstOperand;
};

struct Integers {
  std::vector<IntegerVariable> variables = {};
  std::vector<NarrowOperation> narrowOperations = {};
};

struct FunctionStructure {
  TextRange body;
  bool isKernel;
  /// Outer ones come before those inside them.
  std::vector<Braces> blocks = {};
  std::vector<TextRange> loops = {};
  std::vector<FenceFlags> barriers = {};
  /// The statements between braces that are expressions.
  std::vector<TextRange> expressions = {};
  Integers integers = {};
};

} // namespace gpuproof::frontend
