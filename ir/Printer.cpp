// Writes a kernel as text, for people and for tests.
#include "ir/Printer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {
namespace {

llvm::StringRef nameOf(MathFunction function) {
  using enum MathFunction;
  // clang-format off
  switch (function) {
  case Add:             return "add";
  case Sub:             return "sub";
  case Mul:             return "mul";
  case Negate:          return "negate";
  case Abs:             return "abs";
  case CopySign:        return "copy_sign";
  case Min:             return "min";
  case Max:             return "max";
  case Floor:           return "floor";
  case Ceil:            return "ceil";
  case Trunc:           return "trunc";
  case Round:           return "round";
  case Rint:            return "rint";
  case Equal:           return "equal";
  case Less:            return "less";
  case LessEqual:       return "less_equal";
  case Unordered:       return "unordered";
  case Resize:          return "resize";
  case FromSigned:      return "from_signed";
  case FromUnsigned:    return "from_unsigned";
  case ToSigned:        return "to_signed";
  case ToUnsigned:      return "to_unsigned";
  case PopCount:        return "pop_count";
  case LeadingZeros:    return "leading_zeros";
  case TrailingZeros:   return "trailing_zeros";
  case BitReverse:      return "bit_reverse";
  case SignedMulHigh:   return "signed_mul_high";
  case UnsignedMulHigh: return "unsigned_mul_high";
  case Div:             return "div";
  case Rem:             return "rem";
  case MulAdd:          return "mul_add";
  case Sqrt:            return "sqrt";
  case Cbrt:            return "cbrt";
  case Exp:             return "exp";
  case Exp2:            return "exp2";
  case Log:             return "log";
  case Log2:            return "log2";
  case Log10:           return "log10";
  case Pow:             return "pow";
  case Sin:             return "sin";
  case Cos:             return "cos";
  case Tan:             return "tan";
  case Asin:            return "asin";
  case Acos:            return "acos";
  case Atan:            return "atan";
  case Atan2:           return "atan2";
  case Sinh:            return "sinh";
  case Cosh:            return "cosh";
  case Tanh:            return "tanh";
  case Erf:             return "erf";
  }
  // clang-format on
  llvm_unreachable("unknown function");
}

llvm::StringRef nameOf(AtomicOperation operation) {
  using enum AtomicOperation;
  // clang-format off
  switch (operation) {
  case Load:            return "load";
  case Store:           return "store";
  case Exchange:        return "exchange";
  case CompareExchange: return "compare_exchange";
  case Add:             return "add";
  case Sub:             return "sub";
  case And:             return "and";
  case Nand:            return "nand";
  case Or:              return "or";
  case Xor:             return "xor";
  case SMin:            return "smin";
  case SMax:            return "smax";
  case UMin:            return "umin";
  case UMax:            return "umax";
  case IncrementWrap:   return "increment_wrap";
  case DecrementWrap:   return "decrement_wrap";
  case FloatAdd:        return "float_add";
  case FloatMin:        return "float_min";
  case FloatMax:        return "float_max";
  }
  // clang-format on
  llvm_unreachable("unknown operation");
}

llvm::StringRef nameOf(LaunchValue value) {
  using enum LaunchValue;
  // clang-format off
  switch (value) {
  case ThreadId:     return "thread_id";
  case BlockId:      return "block_id";
  case BlockSize:    return "block_size";
  case GridSize:     return "grid_size";
  case GlobalOffset: return "global_offset";
  case GlobalId:     return "global_id";
  case Dimensions:   return "dimensions";
  case ClusterSize:  return "cluster_size";
  case SubGroupSize: return "sub_group_size";
  }
  // clang-format on
  llvm_unreachable("unknown value");
}

llvm::StringRef nameOf(Space space) {
  using enum Space;
  // clang-format off
  switch (space) {
  case Private:  return "private";
  case Shared:   return "shared";
  case Global:   return "global";
  case Constant: return "constant";
  case Image:    return "image";
  }
  // clang-format on
  llvm_unreachable("unknown space");
}

template <typename Enum>
const char *nameAmong(Enum value, std::initializer_list<const char *> names) {
  return names.begin()[static_cast<size_t>(value)];
}

class Printer {
public:
  Printer(const Kernel &kernel, llvm::raw_ostream &out) : kernel(kernel), out(out) {}

  void printKernel() {
    out << "kernel " << kernel.name << '\n';
    for (const Parameter &parameter : kernel.parameters)
      out << "  parameter " << parameter.name << ':' << parameter.width << '\n';
    for (const ObjectId object : kernel.objects.ids())
      printObject(object);
    for (const BlockId block : kernel.blocks.ids())
      printBlock(block);
  }

private:
  void printObject(ObjectId id) {
    const Object &object = kernel.objects[id];
    out << "  " << nameOf(object.space);
    printDetail(id);
    if (object.bytes)
      out << ", " << *object.bytes << " bytes";
    out << (object.isArgument ? ", argument" : "")
        << (object.initializer.empty() ? "" : ", initialized") << (object.covers ? ", covers" : "")
        << (object.distinct ? ", distinct" : "") << (object.sorted ? ", sorted" : "")
        << (object.noWrap ? ", nowrap" : "") << '\n';
  }

  void printBlock(BlockId id) {
    const Block &block = kernel.blocks[id];
    out << 'b' << indexOf(id) << ':';
    if (!block.predecessors.empty())
      printBlockList(" from ", block.predecessors);
    if (block.loop && kernel.loops[*block.loop].header == id)
      out << "; loop to b" << indexOf(kernel.loops[*block.loop].last);
    out << '\n';
    for (const ValueId value : block.instructions)
      printInstruction(value);

    if (block.condition) {
      out << "  branch ";
      printOperand(*block.condition);
      printBlockList(", ", block.successors);
    } else {
      printBlockList(block.successors.empty() ? "  return" : "  jump ", block.successors);
    }
    endLine(block.location);
  }

  void printBlockList(llvm::StringRef prefix, llvm::ArrayRef<BlockId> blocks) {
    out << prefix;
    llvm::ListSeparator comma;
    for (const BlockId block : blocks)
      out << comma << 'b' << indexOf(block);
  }

  void printInstruction(ValueId value) {
    const Instruction &instruction = kernel[value];
    if (instruction.opcode == Opcode::Constant)
      return;
    out << "  ";
    if (instruction.width != 0)
      out << '%' << indexOf(value) << ':' << instruction.width << " = ";
    out << ir::nameOf(instruction.opcode);
    std::visit([this](const auto &detail) { printDetail(detail); }, instruction.detail);
    llvm::ListSeparator comma(",");
    for (const ValueId operand : instruction.operands) {
      out << comma << ' ';
      printOperand(operand);
    }
    endLine(instruction.location);
  }

  /// Constants appear where they are used.
  void printOperand(ValueId value) {
    const Instruction &operand = kernel[value];
    if (operand.opcode != Opcode::Constant)
      out << '%' << indexOf(value);
    else if (operand.width == 1)
      out << operand.as<Bits>().value;
    else
      out << llvm::SignExtend64(operand.as<Bits>().value, operand.width);
  }

  void printDetail(std::monostate /*none*/) {}
  void printDetail(Bits bits) { out << " [" << bits.value << ']'; }
  void printDetail(const OpaqueCall &call) { printDetail(Text{call.construct}); }
  void printDetail(const Text &text) { out << " \"" << text.value << '"'; }
  void printDetail(ParameterId parameter) { out << ' ' << kernel.parameters[parameter].name; }
  void printDetail(ObjectId object) {
    out << " @" << indexOf(object) << '.' << kernel.objects[object].name;
  }
  void printDetail(LaunchQuery query) {
    out << ' ' << nameOf(query.value) << '.' << "xyz"[query.axis];
  }
  void printDetail(NoWrap promise) { out << (promise == NoWrap::Signed ? ".signed" : ".counter"); }
  void printDetail(MathFunction function) { out << '.' << nameOf(function); }
  void printDetail(AtLaunch /*mark*/) { out << ".at_launch"; }
  void printDetail(const Precondition &precondition) {
    out << nameAmong(precondition.origin, {"", ".host", ".recorded", ".default", ".inferred"});
    printDetail(Text{precondition.text});
  }
  void printDetail(Unaligned /*mark*/) { out << ".unaligned"; }
  void printDetail(NamedBarrierKind kind) {
    out << (kind.waits ? "" : ".arrive") << (kind.isAligned ? "" : ".unaligned");
  }
  void printDetail(NoComplete /*mark*/) { out << ".no_complete"; }
  void printDetail(AccessMode mode) { out << nameAmong(mode, {".non_coherent", ".by_warp"}); }
  void printDetail(ImageAxis along) { out << ".image." << "xyz"[along.axis]; }
  void printDetail(Rule rule) {
    out << '.'
        << nameAmong(rule, {"copy_size", "copy_source_size", "bulk_copy_size", "aligned_copy_size",
                            "mbarrier_count", "barrier_number", "barrier_count", "matrix_lanes"});
  }
  void printDetail(Ordering ordering) {
    out << nameAmong(ordering.scope, {".block", ".cluster", ""})
        << nameAmong(ordering.order, {"", ".acquire", ".release", ".acquire_release"});
  }
  void printDetail(GroupKind team) {
    out << nameAmong(team, {".lanes", ".tile", ".sub_group", "", ".cluster", ".grid"});
  }
  void printDetail(Collective collective) {
    printDetail(collective.team);
    out << '.'
        << nameAmong(collective.exchange, {"shuffle", "shuffle_up", "shuffle_down", "shuffle_xor",
                                           "reduce", "scan", "ballot", "match", "agree", "active"});
    if (collective.exchange == CollectiveKind::Reduce ||
        collective.exchange == CollectiveKind::Scan)
      out << '.' << nameOf(collective.combination);
  }
  void printDetail(Completion completion) {
    out << nameAmong(completion, {"", ".bulk_group", ".bulk_group_source", ".phase"});
  }
  void printDetail(AsyncCopyKind kind) {
    out << nameAmong(kind.instruction, {".library", "", ".bulk"})
        << (kind.isCooperative ? ".joint" : "");
    printDetail(kind.completion);
  }
  void printDetail(AtomicAccess access) {
    out << '.' << nameOf(access.operation);
    printDetail(Ordering{access.scope, access.order});
  }
  void printDetail(PixelAccess access) {
    out << " [span " << unsigned{access.span} << ", component " << unsigned{access.component}
        << ']';
  }
  void printDetail(ExtentOf extent) {
    printDetail(extent.object);
    out << " [" << extent.elementBytes << ']';
  }

  void endLine(LocationId location) {
    if (indexOf(location) < kernel.locations.size())
      if (const unsigned line = kernel.locations[location].position.line)
        out << "  ; line " << line;
    out << '\n';
  }

  const Kernel &kernel;
  llvm::raw_ostream &out;
};

} // namespace

llvm::StringRef nameOf(Opcode opcode) {
  using enum Opcode;
  // clang-format off
  switch (opcode) {
  case Constant:     return "constant";
  case Parameter:    return "parameter";
  case Address:      return "address";
  case Launch:       return "launch";
  case Havoc:    return "arbitrary";
  case Uncomputed:    return "exchanged";
  case Add:          return "add";
  case Sub:          return "sub";
  case Mul:          return "mul";
  case UDiv:         return "udiv";
  case SDiv:         return "sdiv";
  case URem:         return "urem";
  case SRem:         return "srem";
  case Shl:          return "shl";
  case LShr:         return "lshr";
  case AShr:         return "ashr";
  case And:          return "and";
  case Or:           return "or";
  case Xor:          return "xor";
  case Equal:        return "equal";
  case ULess:        return "uless";
  case SLess:        return "sless";
  case ZExt:         return "zext";
  case SExt:         return "sext";
  case Extract:      return "extract";
  case Concat:       return "concat";
  case Select:       return "select";
  case Phi:          return "phi";
  case Offset:       return "offset";
  case MapSharedRank:         return "peer";
  case Math:         return "math";
  case Opaque:       return "opaque";
  case Sample:       return "sample";
  case OtherThread:  return "other_thread";
  case Load:         return "load";
  case Store:        return "store";
  case Atomic:       return "atomic";
  case PixelLoad:    return "pixel_load";
  case PixelStore:   return "pixel_store";
  case Fence:        return "fence";
  case Barrier:      return "barrier";
  case Collective:   return "collective";
  case WorkGroupCopy:         return "copy";
  case WaitGroupEvents:         return "wait";
  case AsyncCopy:     return "transfer";
  case AsyncWaitGroup:  return "await_groups";
  case ProxyFence:   return "proxy_fence";
  case NamedBarrier: return "named_barrier";
  case MbarrierInit:  return "start_phases";
  case MbarrierArrive:       return "arrive";
  case MbarrierWait:   return "await_phase";
  case CheckIndex:   return "check_index";
  case CheckOperand: return "check_operand";
  case Extent:       return "extent";
  case Require:      return "require";
  case Assume:       return "assume";
  case Assert:       return "assert";
  case Trap:         return "trap";
  case Unsupported:  return "unsupported";
  }
  // clang-format on
  llvm_unreachable("unknown opcode");
}

void print(const Kernel &kernel, llvm::raw_ostream &out) { Printer(kernel, out).printKernel(); }

} // namespace gpuproof::ir
