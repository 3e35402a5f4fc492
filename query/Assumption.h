// What a query takes for granted beyond what the kernel's source states, and on whose word.
//
// To add a kind of assumption, add a claim here. `specialize` and `describe` do not compile until
// they handle it.
#pragma once

#include "ir/Loss.h"
#include "query/Expression.h"

namespace gpuproof::query {

using ir::Origin;

/// The one-bit condition is true.
struct Holds {
  Expression condition;
};

/// At least one of the one-bit conditions is true.
struct OneOf {
  std::vector<Expression> conditions;
};

/// The caller passes this value, in which only parameters that have no such claim occur.
struct ArgumentValue {
  ir::ParameterId parameter;
  Expression value;
};

/// The pointer argument `object` leads `offset` bytes into the allocation of `within`, which may be
/// its own.
struct PointsInto {
  ir::ObjectId object;
  ir::ObjectId within;
  Expression offset;
};

/// The buffer has `count` elements, where `count` is signed and 64 bits wide.
struct BufferExtent {
  ir::ObjectId object;
  Expression count;
  /// Whether it counts bytes in place of elements of the buffer's type.
  bool countsBytes;
};

/// What is known of the allocation that a buffer lies in, where that gives it no `BufferExtent`.
/// Accesses that data or a lost value steers are not held against it, and leave a need.
struct Allocation {
  ir::ObjectId object;
  /// The bytes before the pointer.
  std::optional<uint64_t> before;
  /// The bytes from the pointer on, signed and 64 bits wide.
  std::optional<Expression> after;
  /// What was lost of the pointer, of the size, or of the values that steer the kernel.
  std::optional<ir::Loss> loss = {};
  /// Whether another buffer lies in it that is taken not to overlap this one. To stay within the
  /// allocation is then not enough, and the need remains.
  bool isShared = false;
  /// Whether a lost value chooses it for this launch. To leave it is then no certain fault.
  bool isInDoubt = false;
};

/// The pixels of an image along each axis, as `ir::ImageAxis` counts those.
struct ImageSize {
  ir::ObjectId object;
  std::array<uint64_t, 3> pixels;
  /// Whether each access to a pixel is held against it. All must then name the image itself.
  bool isBinding;
};

/// The scalar that lies `offset` bytes into the object at the launch.
struct InitialValue {
  ir::ObjectId object;
  uint64_t offset;
  Expression value;
};

/// All that the object holds at the launch. A single byte stands for each of its bytes.
struct InitialContents {
  ir::ObjectId object;
  std::vector<uint8_t> bytes;
};

struct Nullness {
  ir::ObjectId object;
  bool isNull;
};

/// One case of an `alias` directive: `object` is the same pointer as `other`. Unlike with
/// `PointsInto`, directives may speak of both.
struct SamePointer {
  ir::ObjectId object;
  ir::ObjectId other;
};

/// Signed arithmetic on the way to an address or a branch does not overflow, nor does a loop
/// counter that counts up, nor an unsigned index that is made of ids and arguments. A proof lists
/// the sizes within which that is so. Without this claim, all the kernel's arithmetic wraps.
struct NoOverflow {
  /// Where arithmetic is left to wrap, since it does at ordinary sizes.
  std::vector<ir::LocationId> exceptions = {};
};

/// What the directive `nowrap` says of the buffer.
struct NoWrapIndices {
  ir::ObjectId object;
};

/// What the directive `values` says of the buffer. The bounds are signed and 64 bits wide.
struct ElementsWithin {
  ir::ObjectId object;
  std::optional<Expression> low;
  /// Exclusive.
  Expression high;
};

/// What the directive `distinct` says of the buffer.
struct ElementsDiffer {
  ir::ObjectId object;
  std::optional<ir::Padding> padding;
};

/// What the directive `sorted` says of the buffer.
struct ElementsAscend {
  ir::ObjectId object;
};

/// What the directive `pure` says of the function.
struct PureFunction {
  std::string name;
};

using Claim =
    std::variant<Holds, OneOf, ArgumentValue, PointsInto, BufferExtent, Allocation, ImageSize,
                 InitialValue, InitialContents, Nullness, SamePointer, NoOverflow, NoWrapIndices,
                 ElementsWithin, ElementsDiffer, ElementsAscend, PureFunction>;

struct Assumption {
  Origin origin;
  Claim claim;
  /// If not, the kernel still gets the claim's arguments, pointers and extents, but no precondition
  /// rules any launch out. That is for finding out which inputs are left to choose.
  bool isPrecondition = true;
};

} // namespace gpuproof::query
