// Appends instructions and blocks to a kernel under construction, folding them on the way.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpuproof::ir {

/// The scalars into which a vector or an aggregate is split, in memory order.
using Scalars = llvm::SmallVector<ValueId, 4>;

/// Where a `for`, `while` or `do` statement starts and ends.
struct LoopStatement {
  LocationId start;
  LocationId end;
};

/// An instruction whose meaning shows only once variables are promoted. Unless `lowerPseudos` finds
/// that meaning, it stays `Unsupported`.
enum class Pseudo : uint8_t {
  SharedAddress,  ///< (address). Gives the pointer.
  PhaseTest,      ///< (mbarrier, parity). Gives whether `AwaitPhase` would return.
  ClusterArrival, ///< (flags)
  ClusterWait,    ///< ()
  SpaceOf,        ///< (pointer). Gives the number of its `Space`.
  /// A `Collective` that only some of its group may call. Unless all surely do, it is `Uncomputed`.
  PartialCollective,
  IsConstant, ///< (value). Gives whether `simplify` has made a constant of it.
  PixelCheck, ///< (image, coordinate, axis). For `boundImages`.
};

/// What a thread counts without the source's knowing.
enum class Counter : uint8_t { Commits, BulkCommits };

/// Until `finish`, a kernel departs from `Kernel` in three ways: its blocks are in no order,
/// leaves that depend on no place are shared and listed in no block, and it holds markers.
class Builder {
public:
  explicit Builder(Kernel &kernel);
  /// Adds straight-line code to a finished kernel, which stays in the form that `Kernel` describes.
  /// It starts as after `insertAtEntry`.
  static Builder amending(Kernel &kernel);

  Kernel &kernel;
  /// Given to everything that is emitted.
  LocationId location = {};
  /// Set while a precondition is evaluated: loads are `AtLaunch` and subscripts go unchecked.
  bool atLaunch = false;
  /// The order in which blocks were first entered, which is that of the source.
  llvm::DenseMap<BlockId, unsigned> sourceOrder;
  /// The statement of the loop that has this header.
  llvm::DenseMap<BlockId, LoopStatement> loopStatements;
  /// The order of the locations in a function that has a loop whose positions give no extent.
  llvm::DenseMap<LocationId, unsigned> ranks;
  llvm::DenseMap<ValueId, Pseudo> pseudos;

  // Where a finished kernel is amended. These set the location too.
  /// Ahead of all that the entry block holds now.
  void insertAtEntry();
  void insertBefore(BlockId block, ValueId instruction);

  // Control flow.
  static constexpr BlockId Entry{0};
  BlockId addBlock() { return kernel.blocks.add({}); }
  BlockId block() const { return current; }
  void enter(BlockId block);
  void jump(BlockId target);
  void branch(ValueId condition, BlockId ifTrue, BlockId ifFalse);
  /// A phi with no operands yet, in a block that holds only phis so far.
  ValueId addPhi(BlockId block, unsigned width);
  void addIncoming(ValueId phi, ValueId value) { kernel.values[phi].operands.push_back(value); }
  void when(ValueId condition, llvm::function_ref<void()> body);
  /// What the arm that is taken gives. For a constant condition, the other is not emitted.
  Scalars choose(ValueId condition, llvm::function_ref<Scalars()> ifTrue,
                 llvm::function_ref<Scalars()> ifFalse);
  /// A loop whose 64-bit index runs from 0 to `count` - 1.
  void repeat(ValueId count, llvm::function_ref<void(ValueId)> body);

  // Queries. They return copies, since emitting moves the instructions.
  unsigned widthOf(ValueId value) const { return kernel[value].width; }
  Opcode opcodeOf(ValueId value) const { return kernel[value].opcode; }
  ValueId operandOf(ValueId value, unsigned index) const { return kernel[value].operands[index]; }
  std::optional<uint64_t> constantOf(ValueId value) const;
  std::optional<Pseudo> pseudoOf(ValueId value) const;

  /// Appends the instruction, unless it folds to a value that exists already.
  ValueId emit(Opcode opcode, unsigned width, llvm::ArrayRef<ValueId> operands = {},
               Detail detail = {});

  // Leaves.
  ValueId constant(unsigned width, uint64_t bits);
  ValueId constantLike(ValueId model, uint64_t bits) { return constant(widthOf(model), bits); }
  ValueId real(unsigned width, double value);
  ValueId address(ObjectId object);
  ValueId launch(LaunchQuery query, unsigned width);
  ValueId launch(LaunchValue value, unsigned axis, unsigned width) {
    return launch({value, static_cast<uint8_t>(axis)}, width);
  }
  void keepAlive(ValueId value) { emit(Opcode::KeepAlive, 0, {value}); }
  ValueId arbitrary(unsigned width) { return emit(Opcode::Havoc, width); }

  // Arithmetic.
  ValueId binary(Opcode opcode, ValueId a, ValueId b) { return emit(opcode, widthOf(a), {a, b}); }
  ValueId noWrap(Opcode opcode, ValueId a, ValueId b);
  ValueId complement(ValueId a) { return binary(Opcode::Xor, a, constantLike(a, ~uint64_t{0})); }
  ValueId equal(ValueId a, ValueId b) { return emit(Opcode::Equal, 1, {a, b}); }
  ValueId isNonZero(ValueId a) { return complement(equal(a, constantLike(a, 0))); }
  ValueId less(ValueId a, ValueId b, bool isSigned);
  ValueId select(ValueId condition, ValueId ifTrue, ValueId ifFalse);
  ValueId resize(ValueId a, unsigned width, bool isSigned = false);
  ValueId extract(ValueId a, unsigned lowestBit, unsigned width);
  ValueId concat(ValueId low, ValueId high);
  ValueId math(MathFunction function, unsigned width, llvm::ArrayRef<ValueId> operands);

  // Memory.
  ValueId offset(ValueId pointer, int64_t bytes);
  /// `pointer + index * stride`, for a signed index of any width.
  ValueId element(ValueId pointer, ValueId index, uint64_t stride);
  /// With a shape, `pointer` is the start of the whole access.
  ValueId load(ValueId pointer, unsigned width, std::optional<AccessShape> shape = {},
               std::optional<AccessMode> mode = {});
  void store(ValueId pointer, ValueId value, std::optional<AccessShape> shape = {},
             std::optional<AccessMode> mode = {});
  void declare(ObjectId object) { emit(Opcode::LifetimeStart, 0, {address(object)}); }
  void checkIndex(llvm::ArrayRef<ValueId> operands);
  /// The address of a new private variable that the source does not have.
  ValueId addVariable(uint64_t bytes);
  /// The address of a signed 64-bit count that is 0 when the thread starts.
  ValueId counter(Counter which);
  /// Adds 1 to the counter, and gives the sum.
  ValueId count(Counter which);

  /// Adds a sentence to the assumptions that the kernel's verdict lists.
  void listAssumption(llvm::StringRef sentence);
  void unsupported(std::string construct);
  ValueId defer(Pseudo kind, unsigned width, llvm::ArrayRef<ValueId> operands,
                std::string construct);

private:
  Builder(Kernel &kernel, bool isFinished) : kernel(kernel), isFinished(isFinished) {}

  ValueId append(Instruction instruction);
  ValueId access(Instruction scalar, unsigned width, std::optional<AccessMode> mode);
  ValueId sharedLeaf(Opcode opcode, unsigned width, uint64_t key, Detail detail);

  bool isFinished = false;
  BlockId current = Entry;
  /// The instruction of `current` before which others are inserted. Empty for its end.
  std::optional<ValueId> insertionPoint;
  llvm::DenseMap<std::tuple<Opcode, unsigned, uint64_t>, ValueId> sharedLeaves;
  llvm::SmallDenseMap<Counter, ValueId> counters;
};

constexpr bool isSharedLeaf(Opcode opcode) {
  return opcode == Opcode::Constant || opcode == Opcode::Address || opcode == Opcode::Launch;
}

} // namespace gpuproof::ir
