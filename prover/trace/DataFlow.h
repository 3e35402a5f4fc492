// How values that may be undefined flow through one thread, as a graph beside its trace.
//
// Only what may be undefined has a node. A node comes after its inputs, but for `Carried::next`.
#pragma once

#include "prover/trace/Launch.h"

#include <variant>

namespace gpuproof::prover {

struct RolledLoop;

/// Orders events and facts as the program does.
using SequenceNumber = uint32_t;

namespace flow {

enum class NodeId : uint32_t {};

/// Empty for a value that is surely defined.
using Origin = std::optional<NodeId>;

/// Where something happens that is no event.
struct Place {
  Term guard;
  const RolledLoop *loop;
  SequenceNumber sequence;
};

/// The bytes of an access that one instruction touches. Events go by their position in the trace.
struct AccessPart {
  size_t event;
  Integer start;
  Integer bytes;
};

/// Where the life of an object last began: before that event, in the present iteration of `loop`.
struct Lifetime {
  size_t firstEvent = 0;
  const RolledLoop *loop = nullptr;
};

/// Of an `Undefined` instruction.
struct Undefined {
  ir::ValueId instruction;
  Place place;
};

/// Of an object that starts undefined.
struct Read {
  AccessPart part;
  Lifetime lifetime;
};

/// What other threads offer to a collective.
struct Exchanged {
  size_t event;
  Origin offered;
  /// Of a shuffle: the rank of the thread that it reads, which may be absent.
  Term source;
};

struct Computed {
  ir::ValueId instruction;
  llvm::SmallVector<Origin, 3> operands;
};

/// One of its inputs, whose condition then holds.
struct Merged {
  struct Input {
    NodeId from;
    Term condition;
  };
  llvm::SmallVector<Input, 2> inputs;
};

/// A variable of a loop, at the start of an iteration.
struct Carried {
  const RolledLoop *loop;
  Origin initial;
  Origin next = {};
};

/// What a value was in the last iteration of a loop.
struct Final {
  const RolledLoop *loop;
  NodeId from;
};

/// To an object that starts undefined.
struct Written {
  AccessPart part;
  NodeId from;
};

/// As an address, as a condition, or by a store to global memory.
struct Used {
  NodeId from;
  ir::LocationId location;
  Place place;
};

using Node =
    std::variant<Undefined, Read, Exchanged, Computed, Merged, Carried, Final, Written, Used>;

} // namespace flow
} // namespace gpuproof::prover
