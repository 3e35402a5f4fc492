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

struct FunctionStructure {
  TextRange body;
  bool isKernel;
  /// Outer ones come before those inside them.
  std::vector<Braces> blocks = {};
  std::vector<TextRange> loops = {};
  std::vector<FenceFlags> barriers = {};
};

} // namespace gpuproof::frontend
