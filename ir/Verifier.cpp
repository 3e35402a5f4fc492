// Checks that a kernel keeps the rules of the IR.
#include "ir/Verifier.h"

#include "ir/Dominators.h"
#include "ir/Printer.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {
namespace {

using Defect = std::optional<std::string>;
using Widths = llvm::ArrayRef<unsigned>;

template <typename Id, typename T> bool holds(const Table<Id, T> &table, Id id) {
  return indexOf(id) < table.size();
}

std::string at(BlockId block, llvm::StringRef problem) {
  return "b" + std::to_string(indexOf(block)) + " " + problem.str();
}

bool are(Widths widths, std::initializer_list<unsigned> expected) {
  return llvm::equal(widths, expected);
}
bool isFloat(unsigned width) { return width == 16 || width == 32 || width == 64; }
bool isWholeBytes(unsigned width) { return width != 0 && width % 8 == 0; }

bool fitsMath(MathFunction function, unsigned width, Widths in) {
  using enum MathFunction;
  switch (function) {
  case Add:
  case Sub:
  case Mul:
  case Div:
  case Rem:
  case CopySign:
  case Min:
  case Max:
  case Pow:
  case Atan2:
    return isFloat(width) && are(in, {width, width});
  case MulAdd:
    return isFloat(width) && are(in, {width, width, width});
  case Equal:
  case Less:
  case LessEqual:
  case Unordered:
    return width == 1 && in.size() == 2 && isFloat(in[0]) && in[0] == in[1];
  case Resize:
    return in.size() == 1 && isFloat(in[0]) && isFloat(width);
  case FromSigned:
  case FromUnsigned:
    return in.size() == 1 && isFloat(width);
  case ToSigned:
  case ToUnsigned:
    return in.size() == 1 && isFloat(in[0]);
  case PopCount:
  case LeadingZeros:
  case TrailingZeros:
  case BitReverse:
    return are(in, {width});
  case SignedMulHigh:
  case UnsignedMulHigh:
    return are(in, {width, width});
  default:
    return isFloat(width) && are(in, {width});
  }
}

bool fitsAtomic(AtomicOperation operation, unsigned width, Widths in) {
  switch (operation) {
  case AtomicOperation::Load:
    return isWholeBytes(width) && are(in, {PointerWidth});
  case AtomicOperation::CompareExchange:
    return isWholeBytes(width) && are(in, {PointerWidth, width, width});
  default:
    return isWholeBytes(width) && are(in, {PointerWidth, width});
  }
}

bool fitsCollective(CollectiveKind exchange, unsigned width, Widths in) {
  switch (exchange) {
  case CollectiveKind::Reduce:
  case CollectiveKind::Scan:
    return are(in, {32, width});
  case CollectiveKind::Ballot:
    return width != 0 && are(in, {32, 1});
  case CollectiveKind::Match:
    return width != 0 && in.size() == 2 && in[0] == 32;
  case CollectiveKind::Agree:
    return width == 0 && !in.empty() && in[0] == 32;
  case CollectiveKind::Active:
    return width == 32 && are(in, {32});
  default:
    return are(in, {32, width, 32, 32});
  }
}

bool hasRightDetail(const Kernel &kernel, const Instruction &instruction) {
  const bool plain = instruction.has<std::monostate>();
  using enum Opcode;
  switch (instruction.opcode) {
  case Constant:
  case Extract:
  case WorkGroupCopy:
    return instruction.has<Bits>();
  case Parameter:
    return instruction.has<ParameterId>() &&
           holds(kernel.parameters, instruction.as<ParameterId>());
  case Address:
    return instruction.has<ObjectId>() && holds(kernel.objects, instruction.as<ObjectId>());
  case Launch:
    return instruction.has<LaunchQuery>() && instruction.as<LaunchQuery>().axis < 3;
  case Add:
  case Mul:
    return plain || instruction.has<NoWrap>();
  case Sub:
    return plain || instruction.detail == Detail(NoWrap::Signed);
  case Math:
    return instruction.has<MathFunction>();
  case Sample:
    return instruction.has<Text>() || instruction.has<ImageAxis>();
  case Opaque:
  case Assume:
  case Assert:
    return instruction.has<Text>();
  case Unsupported:
    return instruction.has<Text>() || instruction.has<OpaqueCall>();
  case Load:
    return plain || instruction.has<AtLaunch>() || instruction.has<AccessMode>();
  case Store:
    return plain || instruction.is(AccessMode::ByWarp);
  case Atomic:
    return instruction.has<AtomicAccess>();
  case Require:
    return instruction.has<Precondition>();
  case Fence:
    return instruction.has<Ordering>();
  case Barrier:
    return plain || instruction.has<GroupKind>() || instruction.has<Unaligned>();
  case Collective:
    return instruction.has<ir::Collective>() && groupOf(instruction) <= GroupKind::Block;
  case AsyncCopy:
    return instruction.has<AsyncCopyKind>();
  case AsyncWaitGroup:
    return instruction.has<Completion>() && instruction.as<Completion>() != Completion::Phase;
  case NamedBarrier:
    return instruction.has<NamedBarrierKind>();
  case MbarrierArrive:
    return plain || instruction.has<NoComplete>();
  case CheckIndex:
    return plain || instruction.has<ImageAxis>();
  case CheckOperand:
    return instruction.has<Rule>();
  case PixelLoad:
  case PixelStore:
    return instruction.has<PixelAccess>() && instruction.as<PixelAccess>().span != 0;
  case Extent:
    return instruction.has<ExtentOf>() && holds(kernel.objects, instruction.as<ExtentOf>().object);
  default:
    return plain;
  }
}

bool hasRightWidths(const Kernel &kernel, const Instruction &instruction, Widths in) {
  const unsigned width = instruction.width;
  if (width > 64 || (width == 0 && !isEffect(instruction.opcode)) || llvm::is_contained(in, 0U))
    return false;
  const auto allAre = [&](unsigned each) { return llvm::count(in, each) == std::ssize(in); };
  using enum Opcode;
  switch (instruction.opcode) {
  case Constant:
    return in.empty() && llvm::isUIntN(width, instruction.as<Bits>().value);
  case Parameter:
    return in.empty() && width == kernel.parameters[instruction.as<ParameterId>()].width;
  case Address:
    return in.empty() && width == PointerWidth;
  case Launch:
  case Havoc:
  case Uncomputed:
    return in.empty();
  case Add:
  case Sub:
  case Mul:
  case UDiv:
  case SDiv:
  case URem:
  case SRem:
  case Shl:
  case LShr:
  case AShr:
  case And:
  case Or:
  case Xor:
    return are(in, {width, width});
  case Equal:
  case ULess:
  case SLess:
    return width == 1 && in.size() == 2 && in[0] == in[1];
  case ZExt:
  case SExt:
    return in.size() == 1 && in[0] <= width;
  case Extract:
    return in.size() == 1 && instruction.as<Bits>().value + width <= in[0];
  case Concat:
    return in.size() == 2 && in[0] + in[1] == width;
  case Select:
    return are(in, {1, width, width});
  case Phi:
    return allAre(width);
  case Offset:
    return width == PointerWidth && are(in, {PointerWidth, 64});
  case MapSharedRank:
    return width == PointerWidth && are(in, {PointerWidth, 32});
  case Math:
    return fitsMath(instruction.as<MathFunction>(), width, in);
  case Opaque:
  case Sample:
  case Unsupported:
    return true;
  case OtherThread:
    return are(in, {width});
  case Load:
    return isWholeBytes(width) && are(in, {PointerWidth});
  case Store:
    return width == 0 && in.size() == 2 && in[0] == PointerWidth && isWholeBytes(in[1]);
  case Atomic:
    return fitsAtomic(instruction.as<AtomicAccess>().operation, width, in);
  case PixelLoad:
    return width != 0 && are(in, {PointerWidth, 32, 32, 32});
  case PixelStore:
    return width == 0 && in.size() == 5 && are(in.drop_back(), {PointerWidth, 32, 32, 32});
  case ProxyFence:
  case Trap:
    return width == 0 && in.empty();
  case Fence:
  case Barrier:
    return width == 0 && in.size() == (hasMembers(groupOf(instruction)) ? 2 : 1) && allAre(32);
  case Collective:
    return fitsCollective(instruction.as<ir::Collective>().exchange, width, in);
  case AsyncCopy:
    return width == 0 && are(in, {PointerWidth, PointerWidth, 64, 64, 64, 32});
  case AsyncWaitGroup:
    return width == 0 && are(in, {64});
  case NamedBarrier:
    return width == 0 && are(in, {32, 32});
  case MbarrierInit:
    return width == 0 && are(in, {PointerWidth, 32});
  case MbarrierArrive:
    return width == 1 && are(in, {PointerWidth, 32, 32});
  case MbarrierWait:
    return width == 0 && are(in, {PointerWidth, 1});
  case WorkGroupCopy:
    return width == 64 && in.size() == 6 && allAre(64);
  case WaitGroupEvents:
    return width == 0 && allAre(64);
  case CheckIndex:
    return width == 0 && (in.size() == 2 || in.size() == 3) && allAre(64);
  case CheckOperand:
    return width == 0 && in.size() == 2 && in[0] == 1;
  case Extent:
    return width == 0 && are(in, {64});
  case Require:
  case Assume:
  case Assert:
    return width == 0 && are(in, {1});
  }
  return false;
}

class Verifier {
public:
  explicit Verifier(const Kernel &kernel) : kernel(kernel), homes(kernel.values.size()) {}

  /// Each check leans on those before it.
  Defect run() {
    for (const auto check : {&Verifier::checkTables, &Verifier::checkEdges, &Verifier::checkLoops,
                             &Verifier::checkLayout, &Verifier::checkListing, &Verifier::checkUses})
      if (Defect defect = (this->*check)())
        return defect;
    return std::nullopt;
  }

private:
  struct Home {
    BlockId block;
    size_t position;
  };

  std::string about(ValueId value, llvm::StringRef problem) const {
    return "%" + std::to_string(indexOf(value)) + " (" + nameOf(kernel[value].opcode).str() + ") " +
           problem.str();
  }

  Defect checkTables() {
    if (kernel.blocks.empty() || !kernel.blocks[BlockId{}].predecessors.empty())
      return "the entry is missing or has a predecessor";
    for (const Object &object : kernel.objects)
      if (!holds(kernel.types, object.type))
        return "'" + object.name + "' has no type";
    const auto isTyped = [&](const SourceType::Field &field) {
      return holds(kernel.types, field.type);
    };
    for (const SourceType &type : kernel.types)
      if ((type.kind == SourceType::Kind::Array && !holds(kernel.types, type.element)) ||
          !llvm::all_of(type.fields, isTyped))
        return "an element or field has no type";
    return std::nullopt;
  }

  Defect checkEdges() {
    llvm::DenseSet<std::pair<uint32_t, uint32_t>> edges;
    for (const BlockId id : kernel.blocks.ids()) {
      const Block &block = kernel.blocks[id];
      if (block.successors.size() > 2 ||
          block.condition.has_value() != (block.successors.size() == 2))
        return at(id, "has successors that do not fit its condition");
      for (const BlockId successor : block.successors)
        if (!holds(kernel.blocks, successor) ||
            !edges.insert({indexOf(id), indexOf(successor)}).second)
          return at(id, "has a missing or repeated successor");
    }
    for (const BlockId id : kernel.blocks.ids())
      for (const BlockId predecessor : kernel.blocks[id].predecessors)
        if (!edges.erase({indexOf(predecessor), indexOf(id)}))
          return at(id, "has a false or repeated predecessor");
    if (!edges.empty())
      return at(BlockId{edges.begin()->second}, "lacks a predecessor");
    return std::nullopt;
  }

  Defect checkLoops() {
    std::optional<LoopId> innermost;
    LoopId next{};
    for (const BlockId block : kernel.blocks.ids()) {
      while (innermost && !kernel.loops[*innermost].contains(block))
        innermost = kernel.loops[*innermost].parent;
      if (holds(kernel.loops, next) && kernel.loops[next].header == block) {
        const Loop &loop = kernel.loops[next];
        if (loop.parent != innermost || loop.last < block || !holds(kernel.blocks, loop.last) ||
            (innermost && !kernel.loops[*innermost].contains(loop.last)))
          return at(block, "heads a loop that is not nested in its parent");
        innermost = std::exchange(next, LoopId{indexOf(next) + 1});
      }
      if (kernel.blocks[block].loop != innermost)
        return at(block, "does not name its innermost loop");
    }
    if (holds(kernel.loops, next))
      return "the loops are not sorted by distinct headers";
    return std::nullopt;
  }

  Defect checkLayout() {
    for (const BlockId id : kernel.blocks.ids() | std::views::drop(1)) {
      const Block &block = kernel.blocks[id];
      if (llvm::none_of(block.predecessors, [&](BlockId from) { return from < id; }))
        return at(id, "is not reached from an earlier block");
      const Loop *headed = nullptr;
      std::optional<LoopId> around = block.loop;
      if (around && kernel.loops[*around].header == id) {
        headed = &kernel.loops[*around];
        around = headed->parent;
      }
      for (const BlockId from : block.predecessors) {
        if (from >= id && (!headed || !headed->contains(from)))
          return at(id, "is the target of a backward edge from outside its loop");
        if (around && !kernel.loops[*around].contains(from))
          return at(id, "is a second entry to its loop");
      }
    }
    return std::nullopt;
  }

  Defect checkListing() {
    for (const BlockId id : kernel.blocks.ids()) {
      const Block &block = kernel.blocks[id];
      bool amongPhis = true;
      for (const auto [position, value] : llvm::enumerate(block.instructions)) {
        if (!holds(kernel.values, value) || homes[value])
          return at(id, "lists a missing or repeated value");
        homes[value] = Home{id, position};
        if (kernel[value].opcode != Opcode::Phi)
          amongPhis = false;
        else if (!amongPhis)
          return about(value, "is not at the start of its block");
        else if (id == BlockId{} || kernel[value].operands.size() != block.predecessors.size())
          return about(value, "does not have one operand for each predecessor");
      }
    }
    return std::nullopt;
  }

  bool isAvailable(ValueId value, Home use, const Dominators &dominators) const {
    if (!holds(kernel.values, value))
      return false;
    const std::optional<Home> &home = homes[value];
    return home && (home->block == use.block ? home->position < use.position
                                             : dominators.dominates(home->block, use.block));
  }

  Defect checkInstruction(ValueId value, Home home, const Dominators &dominators) const {
    const Instruction &instruction = kernel[value];
    llvm::SmallVector<unsigned> widths;
    for (const auto [index, operand] : llvm::enumerate(instruction.operands)) {
      const Home use = instruction.opcode == Opcode::Phi
                           ? Home{kernel.blocks[home.block].predecessors[index], SIZE_MAX}
                           : home;
      if (!isAvailable(operand, use, dominators))
        return about(value, "is not dominated by operand " + std::to_string(index));
      widths.push_back(kernel[operand].width);
    }
    if (!hasRightDetail(kernel, instruction))
      return about(value, "has the wrong detail");
    if (!hasRightWidths(kernel, instruction, widths))
      return about(value, "has the wrong operands or width");
    if (!holds(kernel.locations, instruction.location))
      return about(value, "has no location");
    return std::nullopt;
  }

  Defect checkUses() {
    const Dominators dominators(kernel);
    for (const BlockId id : kernel.blocks.ids()) {
      const Block &block = kernel.blocks[id];
      for (const auto [position, value] : llvm::enumerate(block.instructions))
        if (Defect defect = checkInstruction(value, {id, position}, dominators))
          return defect;
      if (block.condition && (!isAvailable(*block.condition, {id, SIZE_MAX}, dominators) ||
                              kernel[*block.condition].width != 1))
        return at(id, "does not branch on one bit that dominates it");
    }
    return std::nullopt;
  }

  const Kernel &kernel;
  Table<ValueId, std::optional<Home>> homes;
};

} // namespace

std::optional<std::string> verify(const Kernel &kernel) { return Verifier(kernel).run(); }

} // namespace gpuproof::ir
