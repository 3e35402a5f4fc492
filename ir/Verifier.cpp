#include "ir/Verifier.h"

#include "ir/Dominators.h"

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

size_t operandCountOf(AtomicOperation operation) {
  return operation == AtomicOperation::Load              ? 1
         : operation == AtomicOperation::CompareExchange ? 3
                                                         : 2;
}

bool fitsCollective(CollectiveKind kind, unsigned width, Widths in) {
  switch (kind) {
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
  if ((infoOf(instruction.opcode).details >> instruction.detail.index() & 1) == 0)
    return false;
  const auto isSound = llvm::makeVisitor(
      [&](ParameterId parameter) { return holds(kernel.parameters, parameter); },
      [&](ObjectId object) { return holds(kernel.objects, object); },
      [&](ExtentOf extent) { return holds(kernel.objects, extent.object); },
      [&](LaunchQuery query) { return query.axis < 3; },
      [&](NoWrap kind) { return kind == NoWrap::Signed || instruction.opcode != Opcode::Sub; },
      [&](AccessMode mode) {
        return mode == AccessMode::ByWarp || instruction.opcode == Opcode::Load;
      },
      [&](Collective collective) { return collective.group <= GroupKind::Block; },
      [&](Completion completion) { return completion != Completion::Phase; },
      [&](PixelAccess access) { return access.span != 0; }, [](const auto &) { return true; });
  return std::visit(isSound, instruction.detail);
}

std::optional<unsigned> exactWidth(Width rule, const Kernel &kernel, const Instruction &user) {
  switch (rule) {
  case Width::None:
    return 0;
  case Width::Bit:
    return 1;
  case Width::I32:
    return 32;
  case Width::I64:
    return 64;
  case Width::Pointer:
    return PointerWidth;
  case Width::OfResult:
    return user.width;
  case Width::OfFirst:
    return kernel[user.operands.front()].width;
  case Width::Bytes:
  case Width::Any:
  case Width::AnyOrNone:
    return std::nullopt;
  }
  llvm_unreachable("every rule is handled");
}

bool fitsTable(const Kernel &kernel, const Instruction &instruction, Widths in) {
  const auto fits = [&](unsigned width, Width rule) {
    if (const std::optional<unsigned> exact = exactWidth(rule, kernel, instruction))
      return width == exact;
    return width <= 64 && (width != 0 || rule == Width::AnyOrNone) &&
           (width % 8 == 0 || rule != Width::Bytes);
  };
  const OpcodeInfo &info = infoOf(instruction.opcode);
  for (const auto [index, width] : llvm::enumerate(in))
    if (info.operandAt(index) == nullptr || !fits(width, info.operandAt(index)->width))
      return false;
  const OperandInfo *missing = info.operandAt(in.size());
  return (missing == nullptr || missing->count != OperandInfo::Count::One) &&
         fits(instruction.width, info.result);
}

/// What the table cannot say, as it depends on the detail or relates several widths.
bool fitsDetail(const Kernel &kernel, const Instruction &instruction, Widths in) {
  const unsigned width = instruction.width;
  switch (instruction.opcode) {
  case Opcode::Constant:
    return llvm::isUIntN(width, instruction.as<Bits>().value);
  case Opcode::Parameter:
    return width == kernel.parameters[instruction.as<ParameterId>()].width;
  case Opcode::ZExt:
  case Opcode::SExt:
    return in[0] <= width;
  case Opcode::Extract:
    return instruction.as<Bits>().value + width <= in[0];
  case Opcode::Concat:
    return in[0] + in[1] == width;
  case Opcode::Math:
    return fitsMath(instruction.as<MathFunction>(), width, in);
  case Opcode::Atomic:
    return in.size() == operandCountOf(instruction.as<AtomicAccess>().operation);
  case Opcode::Barrier:
    return in.size() == (hasMembers(groupOf(instruction)) ? 2 : 1);
  case Opcode::Collective:
    return fitsCollective(instruction.as<Collective>().kind, width, in);
  default:
    return true;
  }
}

bool hasRightShape(const Instruction &instruction, Widths in) {
  if (!instruction.shape)
    return true;
  const auto [offset, bytes, alignment] = *instruction.shape;
  return (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) &&
         offset + (instruction.width != 0 ? instruction.width : in.back()) / 8 <= bytes &&
         llvm::isPowerOf2_32(alignment);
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
    if (instruction.opcode == Opcode::KeepAlive)
      return about(value, "is left over from construction");
    if (!hasRightDetail(kernel, instruction))
      return about(value, "has the wrong detail");
    if (!fitsTable(kernel, instruction, widths) || !fitsDetail(kernel, instruction, widths))
      return about(value, "has the wrong operands or width");
    if (!hasRightShape(instruction, widths))
      return about(value, "has the wrong shape");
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

std::optional<unsigned> impliedWidth(const Kernel &kernel, const Instruction &user,
                                     size_t operand) {
  const OperandInfo *info = infoOf(user.opcode).operandAt(operand);
  return info != nullptr ? exactWidth(info->width, kernel, user) : std::nullopt;
}

std::optional<std::string> verify(const Kernel &kernel) { return Verifier(kernel).run(); }

} // namespace gpuproof::ir
