// A kernel in the form that the interpreter executes.
#pragma once

#include "interpreter/Interpreter.h"
#include "interpreter/state/Value.h"

namespace gpuproof::interpreter {

/// The index of a register. Slot 0 always holds 0.
using Slot = uint32_t;

/// What the common instructions need, close together.
struct Operation {
  uint64_t mask;
  ir::ValueId instruction;
  Slot result;
  /// The first operands, then slot 0.
  std::array<Slot, 3> operands;
  ir::Opcode opcode;
  uint8_t firstOperandWidth;
  bool assumesNoWrap;
  bool hasMoreOperands;
};

struct Edge {
  struct Move {
    Slot to;
    Slot from;
  };
  enum class Arrival : uint8_t { Plain, EntersLoop, RepeatsLoop };

  ir::BlockId target;
  unsigned loopsLeft = 0;
  Arrival arrival = Arrival::Plain;
  /// The target's phis, which are assigned all at once.
  std::vector<Move> moves = {};
};

struct Segment {
  /// The block's range of `Program::operations`.
  uint32_t begin = 0;
  uint32_t end = 0;
  Slot condition = 0;
  llvm::SmallVector<Edge, 2> edges;
  /// Past the loop that starts here, for the threads that are not in focus. See `Slice`.
  std::optional<Edge> bypass;
};

struct Program {
  Program(const ir::Kernel &kernel, const Scenario &scenario);

  /// In layout order, without phis and values that the scenario fixes or slices away.
  std::vector<Operation> operations;
  ir::Table<ir::BlockId, Segment> segments;
  /// Values that are never live together share a slot.
  ir::Table<ir::ValueId, Slot> slots;
  ir::Table<ir::ValueId, ir::BlockId> blockOf;
  /// Indices into `operations`.
  ir::Table<ir::ValueId, uint32_t> operationOf;
  /// The registers of a new thread. The fixed values among them are never overwritten.
  std::vector<Value> registers;
  ir::Table<ir::ObjectId, bool> mayBeWritten;
  ir::Table<ir::ObjectId, ir::Space> spaces;
  /// The `ir::FenceFlag` of each space on which order matters.
  unsigned writtenSpaces = 0;

  /// Whether anything but the barriers and waits of whole blocks orders memory.
  bool ordersPartly = false;
  bool ordersByAtomics = false;
  /// Whether threads wait for anything smaller than their block.
  bool meetsPartly = false;
  bool hasPeers = false;
  bool hasBulkCopies = false;
};

} // namespace gpuproof::interpreter
