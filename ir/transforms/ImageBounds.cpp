// Decides which coordinates of an access to an image are checked.
//
// An image's size is the caller's to choose, as that of a buffer with no extent is, and a proof
// lists what it needs. But a kernel that holds an index against the size on its way to the access
// is meant for any size, and there the coordinate must lie inside.
#include "ir/Dominators.h"
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::ir {
namespace {

using Test = llvm::function_ref<bool(const Instruction &)>;

bool isId(const Instruction &instruction) {
  using enum LaunchValue;
  return instruction.has<LaunchQuery>() &&
         llvm::is_contained({ThreadId, BlockId, GlobalId}, instruction.as<LaunchQuery>().value);
}

bool isIntegerArithmetic(const Instruction &instruction) {
  return !isEffect(instruction.opcode) && kindOf(instruction.opcode) != OpcodeKind::Function;
}

/// Whether integer arithmetic leads from such an instruction to the value.
bool isComputedFrom(const Kernel &kernel, ValueId value, Test test) {
  llvm::SetVector<ValueId> slice;
  slice.insert(value);
  for (size_t done = 0; done < slice.size(); ++done) {
    const Instruction &part = kernel[slice[done]];
    if (test(part))
      return true;
    if (isIntegerArithmetic(part))
      slice.insert_range(part.operands);
  }
  return false;
}

/// Searches the branches that lead to a block for one that keeps an index below a size.
class GuardSearch {
public:
  GuardSearch(const Builder &b, const Dominators &dominators, ValueId image, ImageAxis axis)
      : b(b), kernel(b.kernel), dominators(dominators), image(image), axis(axis) {}

  bool guards(BlockId id) {
    for (; id != Builder::Entry; id = dominators.parentOf(id))
      if (const auto &from = kernel.blocks[id].predecessors;
          from.size() == 1 && guardsEdge(from[0], id))
        return true;
    return false;
  }

private:
  bool guardsEdge(BlockId from, BlockId to) {
    const Block &block = kernel.blocks[from];
    return block.condition && bounds(*block.condition, block.successors[0] == to);
  }

  /// Given whether the value is other than 0.
  bool bounds(ValueId value, bool isSet) {
    if (!seen.insert({value, isSet ? 1 : 0}).second)
      return false;
    const Instruction &test = kernel[value];
    const llvm::ArrayRef<ValueId> operands = test.operands;
    switch (test.opcode) {
    case Opcode::ZExt:
    case Opcode::SExt:
      return bounds(operands[0], isSet);
    case Opcode::Xor:
      return test.width == 1 && b.constantOf(operands[1]) == 1U && bounds(operands[0], !isSet);
    case Opcode::Equal:
      return b.constantOf(operands[1]) == 0U && bounds(operands[0], !isSet);
    case Opcode::And:
    case Opcode::Or:
      return isSet == (test.opcode == Opcode::And) &&
             (bounds(operands[0], isSet) || bounds(operands[1], isSet));
    case Opcode::Select:
      return boundsByChoice(operands, isSet);
    case Opcode::Phi:
      return boundsByShortCircuit(value, isSet);
    case Opcode::SLess:
    case Opcode::ULess:
      // `any` and `all` test the sign of what a comparison of vectors gives.
      if (b.constantOf(operands[1]) == 0U)
        return bounds(operands[0], isSet);
      return isSize(operands[isSet ? 1 : 0]) && isIndex(operands[isSet ? 0 : 1]);
    default:
      return false;
    }
  }

  /// An arm that is a constant may tell that the other was chosen.
  bool boundsByChoice(llvm::ArrayRef<ValueId> operands, bool isSet) {
    for (const unsigned arm : {1, 2})
      if (const auto other = b.constantOf(operands[3 - arm]); other && (*other != 0) != isSet)
        return bounds(operands[0], arm == 1) || bounds(operands[arm], isSet);
    return false;
  }

  /// The result of `&&` or `||` may tell by which edge the thread came.
  bool boundsByShortCircuit(ValueId phi, bool isSet) {
    const auto isPossible = [&](ValueId incoming) {
      const auto bits = b.constantOf(incoming);
      return !bits || (*bits != 0) == isSet;
    };
    const llvm::ArrayRef<ValueId> operands = kernel[phi].operands;
    if (llvm::count_if(operands, isPossible) != 1)
      return false;
    const auto *incoming = llvm::find_if(operands, isPossible);
    const auto home = llvm::find_if(kernel.blocks, [&](const Block &block) {
      return llvm::is_contained(block.instructions, phi);
    });
    return bounds(*incoming, isSet) || guards(home->predecessors[incoming - operands.begin()]);
  }

  bool isSize(ValueId value) const {
    return isComputedFrom(kernel, value, [&](const Instruction &part) {
      return part.detail == Detail(axis) && part.operands[0] == image;
    });
  }

  bool isIndex(ValueId value) const {
    return isComputedFrom(kernel, value, [](const Instruction &part) {
      return isId(part) || part.opcode == Opcode::Phi || !isIntegerArithmetic(part);
    });
  }

  const Builder &b;
  const Kernel &kernel;
  const Dominators &dominators;
  ValueId image;
  ImageAxis axis;
  llvm::SmallDenseSet<std::pair<ValueId, unsigned>> seen;
};

/// Whether it is an id less a constant, and so may lie before an image of any size.
bool reachesBack(const Builder &b, ValueId coordinate) {
  int64_t shift = 0;
  for (;; coordinate = b.operandOf(coordinate, 0)) {
    const Instruction &step = b.kernel[coordinate];
    if (step.opcode == Opcode::Add || step.opcode == Opcode::Sub) {
      const auto bits = b.constantOf(step.operands[1]);
      if (!bits)
        return false;
      shift += llvm::SignExtend64<32>(*bits) * (step.opcode == Opcode::Add ? 1 : -1);
    } else if (!llvm::is_contained({Opcode::ZExt, Opcode::SExt, Opcode::Extract}, step.opcode)) {
      return isId(step) && shift < 0;
    }
  }
}

void checkCoordinate(Builder &b, const Dominators &dominators, const Instruction &request) {
  const ValueId image = request.operands[0];
  const ValueId coordinate = request.operands[1];
  const ImageAxis axis{static_cast<uint8_t>(b.kernel[request.operands[2]].as<Bits>().value)};
  b.location = request.location;
  const auto checkAgainst = [&](ValueId size) {
    b.emit(Opcode::CheckIndex, 0,
           {b.resize(coordinate, 64, /*isSigned=*/true), b.resize(size, 64), image}, axis);
  };
  if (GuardSearch(b, dominators, image, axis).guards(b.block()))
    return checkAgainst(b.emit(Opcode::Sample, 32, {image}, axis));
  if (b.constantOf(coordinate) == 0U)
    return;
  // What is read from such an image is no access to memory, and so has no footprint.
  if (b.constantOf(request.operands[3]) != 0U)
    b.listAssumption("a read-only image holds the pixels that are read with no sampler and no test "
                     "of its size: those bounds were not checked");
  if (reachesBack(b, coordinate))
    checkAgainst(b.constant(64, uint64_t{1} << 31));
}

} // namespace

void boundImages(Builder &builder) {
  if (!llvm::is_contained(builder.pseudos.values(), Pseudo::PixelCheck))
    return;
  Kernel &kernel = builder.kernel;
  const Dominators dominators(kernel);
  for (const BlockId id : kernel.blocks.ids()) {
    builder.enter(id);
    for (const ValueId value : std::exchange(kernel.blocks[id].instructions, {}))
      if (builder.pseudoOf(value) == Pseudo::PixelCheck)
        checkCoordinate(builder, dominators, Instruction(kernel[value]));
      else
        kernel.blocks[id].instructions.push_back(value);
  }
}

} // namespace gpuproof::ir
