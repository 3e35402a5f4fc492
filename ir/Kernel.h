// A kernel in SSA form with all calls inlined, and what the user stated about it.
#pragma once

#include "ir/Check.h"
#include "ir/Instruction.h"
#include "ir/Source.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gpuproof::ir {

enum class Space : uint8_t { Private, Shared, Global, Constant, Image };

/// The elements of a `distinct` buffer that stand for no index, and may repeat.
struct Padding {
  enum class Kind : uint8_t { Below, Equal };
  Kind kind;
  int64_t value;
  bool operator==(const Padding &) const = default;
};

/// Where something lies in the arguments of the source's kernel.
struct ArgumentPlace {
  unsigned index;
  /// In bytes, within an argument that is a structure.
  uint64_t offset;
};

/// Memory that no other object overlaps. There is one instance of a private object per thread, and
/// of a shared one per block. All `extern __shared__` arrays are one object.
struct Object {
  /// As the source spells it: `tile`, or `view.cells` for a pointer in a by-value argument.
  std::string name;
  Space space;
  TypeId type;
  LocationId location;
  /// Set when the declaration gives the size. An `Extent` instruction may give it otherwise.
  std::optional<uint64_t> bytes = {};
  /// Whether the host passes it. Such a global or constant buffer may be null.
  bool isArgument = false;
  /// The contents at launch, when the host cannot have changed them. Empty otherwise.
  std::vector<uint8_t> initializer = {};
  /// Where the `covers`, `distinct` and `sorted` directives name this object, if they do.
  std::optional<LocationId> covers = {};
  std::optional<LocationId> distinct = {};
  std::optional<LocationId> sorted = {};
  /// Whether `nowrap` names it.
  bool noWrap = false;
  /// In bytes, as its declaration promises of its start.
  uint64_t alignment = 1;
  std::optional<Padding> padding = {};
  /// The byte that all of it holds at launch, if there is one.
  std::optional<uint8_t> fill = {};
  /// Of the pointer to it if `isArgument`, and otherwise of the large structure that it is.
  std::optional<ArgumentPlace> place = {};
  /// The name by which host code is linked to a variable.
  std::string symbol = {};
};

/// A scalar that the host passes: an argument, or one field of a by-value argument.
struct Parameter {
  std::string name;
  unsigned width;
  SourceType::Kind kind;
  /// No argument, but a value in the host code that launch sizes or arguments are computed from.
  bool isOfHost = false;
  std::optional<ArgumentPlace> place = {};
};

struct Block {
  /// Phis come first.
  std::vector<ValueId> instructions;
  /// No block is listed twice.
  llvm::SmallVector<BlockId, 2> predecessors;
  /// None for a return, one for a jump, and two distinct ones for a branch on `condition`, the
  /// first being taken when it is 1.
  llvm::SmallVector<BlockId, 2> successors;
  std::optional<ValueId> condition;
  /// Of the branch or return.
  LocationId location = {};
  /// The innermost loop around the block.
  std::optional<LoopId> loop;
};

/// The blocks from `header` to `last`, inclusive. They are entered only at the header, and include
/// the arms that the source writes inside the loop and that then leave it.
struct Loop {
  BlockId header;
  BlockId last;
  std::optional<LoopId> parent;
  LocationId location;

  bool contains(BlockId block) const { return header <= block && block <= last; }
};

constexpr Check checkOf(Rule rule) {
  switch (rule) {
  case Rule::CopySize:
  case Rule::CopySourceSize:
  case Rule::BulkCopySize:
  case Rule::AlignedCopySize:
  case Rule::MbarrierCount:
    return Check::Async;
  case Rule::BarrierNumber:
  case Rule::BarrierCount:
  case Rule::MatrixLanes:
    return Check::Divergence;
  }
  llvm_unreachable("every rule is handled");
}

/// An `allow` directive.
struct Suppression {
  Check check;
  /// The line whose findings are accepted, which is in the directive's file.
  unsigned line;
  Position directive;
  std::string reason;
};

/// Sizes along x, y and z. An empty one is `any`.
using Shape = std::array<std::optional<uint64_t>, 3>;

/// How much of a kernel its translation unit has. Unless that is a body, the IR is one
/// `Unsupported`, and another unit may have the rest.
enum class Definition : uint8_t { Body, UninstantiatedTemplate, Declaration };

/// Blocks are in *layout order*: the entry is block 0 and has no predecessor, all are reachable,
/// and each edge goes forward or to the header of a loop that holds its source. Loops are sorted
/// by header. Every value that is listed in a block dominates its uses; others are dead.
struct Kernel {
  std::string name;
  Target target;
  LocationId location;
  /// The types of the source's parameters, which tell overloads apart.
  std::string signature;
  /// The name by which host code is linked to it.
  std::string symbol;
  Definition definition = Definition::Body;

  Table<ParameterId, Parameter> parameters;
  Table<ObjectId, Object> objects;
  Table<ValueId, Instruction> values;
  Table<BlockId, Block> blocks;
  Table<LoopId, Loop> loops;
  Table<LocationId, Location> locations;
  Table<TypeId, SourceType> types;

  /// What the source states, in directives or attributes. `query::specialize` puts the sizes of its
  /// query here.
  std::optional<Shape> block;
  std::optional<Shape> grid;
  /// In blocks.
  std::optional<Shape> cluster;
  /// Where the kernel fixes it.
  std::optional<unsigned> subGroupSize;
  /// From `__launch_bounds__`.
  std::optional<unsigned> maxBlockThreads;
  /// From `reqd_work_group_size`.
  std::optional<Shape> requiredBlock;

  /// Pairs of arguments that are either the same pointer or disjoint.
  std::vector<std::pair<ObjectId, ObjectId>> aliases;
  /// The functions that `pure` names.
  std::vector<std::string> pureFunctions;
  std::vector<Suppression> suppressions;
  /// What the translation from source took for granted, as sentences for the report.
  std::vector<std::string> assumptions;

  const Instruction &operator[](ValueId value) const { return values[value]; }
  const Position &positionOf(ValueId value) const {
    return locations[values[value].location].position;
  }
  bool isNonCoherent(ValueId value) const {
    return values[value].is(AccessMode::NonCoherent) ||
           (values[value].opcode == Opcode::PixelLoad && target.language == Language::Cuda);
  }
};

} // namespace gpuproof::ir
