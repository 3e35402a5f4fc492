#include "query/Instrument.h"

#include "analysis/IndexArithmetic.h"
#include "analysis/Signedness.h"
#include "ir/Effects.h"
#include "ir/Operands.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;
using ir::ValueId;

constexpr unsigned Wide = 64;
constexpr unsigned MaxWidenedDepth = 8;
/// The bits of -2^30. A constant below that is a large size, and no step backwards.
constexpr uint64_t LeastNegativeOffset = 0xC000'0000;

/// Calls `visit` on each instruction that the kernel has now, with the builder just before it.
void beforeEach(ir::Builder &builder, llvm::function_ref<void(ValueId)> visit) {
  for (const ir::BlockId block : builder.kernel.blocks.ids())
    for (const ValueId id : llvm::to_vector(builder.kernel.blocks[block].instructions)) {
      builder.insertBefore(block, id);
      visit(id);
    }
}

/// Unsigned arithmetic may wrap on the way and still end at the right number, as `i - 1 + k` does.
/// So it is checked where its result is read, by computing that again in 64 bits.
class OverflowInstrumenter {
public:
  explicit OverflowInstrumenter(ir::Builder &builder)
      : builder(builder), kernel(builder.kernel), indices(kernel),
        isSigned(analysis::guessSignedness(kernel)) {
    for (const ir::Block &block : kernel.blocks) {
      llvm::DenseSet<ValueId> seen;
      for (const ValueId id : block.instructions)
        for (const ValueId pointer :
             operandsWith(kernel[id], {ir::Role::Read, ir::Role::Written, ir::Role::Updated}))
          deferExtensions(pointer, id, seen);
    }
  }

  void visit(ValueId id) {
    const ir::Instruction user = kernel[id];
    const bool isUndefinedOnOverflow = user.has<ir::NoWrap>() && indices.contains(id);
    for (const ValueId extension : extensionsAt.lookup(id))
      checkReading(builder.operandOf(extension, 0), /*asSigned=*/false);
    if (indices.reachesAddress(id) && !deferred.contains(id) &&
        (isUndefinedOnOverflow ||
         llvm::is_contained({Opcode::SExt, Opcode::ZExt, Opcode::SDiv}, user.opcode)))
      for (const ValueId operand : user.operands)
        checkReading(operand, user.opcode != Opcode::ZExt);
    builder.location = user.location;
    if (isUndefinedOnOverflow)
      builder.emit(Opcode::CheckOverflow, 0, user.operands,
                   ir::ExactOperation{user.opcode, static_cast<uint8_t>(user.width), true});
  }

private:
  /// `p + (i - 1u)` may be computed before the test `i > 0`, and does no harm until it is used.
  void deferExtensions(ValueId value, ValueId access, llvm::DenseSet<ValueId> &seen) {
    const ir::Instruction &source = kernel[value];
    if (!indices.reachesAddress(value) || !seen.insert(value).second)
      return;
    if (source.opcode == Opcode::ZExt) {
      extensionsAt[access].push_back(value);
      deferred.insert(value);
    } else if (hasKind(source.opcode, ir::OpcodeKind::Ring) || source.opcode == Opcode::Offset) {
      for (const ValueId operand : source.operands)
        deferExtensions(operand, access, seen);
    }
  }

  bool isNarrowing(ValueId id) const {
    return kernel[id].opcode == Opcode::Extract && kernel[id].as<ir::Bits>().value == 0;
  }

  /// As a sum, difference or product, if it is one that wraps.
  std::optional<ir::Instruction> asWrapping(ValueId id) {
    ir::Instruction result = kernel[id];
    if (!indices.reachesAddress(id) || result.has<ir::NoWrap>())
      return std::nullopt;
    if (result.opcode == Opcode::Shl)
      if (const auto amount = builder.constantOf(result.operands[1]);
          amount && *amount < result.width - 1) {
        result.opcode = Opcode::Mul;
        result.operands[1] = builder.constant(result.width, uint64_t{1} << *amount);
      }
    return hasKind(result.opcode, ir::OpcodeKind::Ring) ? std::optional(result) : std::nullopt;
  }

  void checkReading(ValueId id, bool asSigned) {
    // Smaller integers, and parts of loaded words, are narrowed on purpose.
    const unsigned width = kernel[id].width;
    if ((width != 32 && (width != 16 || !asSigned)) || (isNarrowing(id) && indices.isData(id)))
      return;
    builder.location = kernel[id].location;
    const std::optional<ir::Instruction> operation = asWrapping(id);
    if (!operation && !isNarrowing(id))
      return;
    const ValueId left = widened(operation ? operation->operands[0] : id, 0);
    const ValueId right =
        operation ? widened(operation->operands[1], 0) : builder.constant(Wide, 0);
    builder.emit(Opcode::CheckOverflow, 0, {left, right},
                 ir::ExactOperation{operation ? operation->opcode : Opcode::Add,
                                    static_cast<uint8_t>(width), asSigned});
  }

  ValueId widened(ValueId id, unsigned depth) {
    if (depth < MaxWidenedDepth && builder.widthOf(id) < Wide) {
      if (isNarrowing(id) && !indices.isData(id))
        return widened(builder.operandOf(id, 0), depth + 1);
      if (const std::optional<ir::Instruction> operation = asWrapping(id)) {
        const ValueId left = widened(operation->operands[0], depth + 1);
        return builder.binary(operation->opcode, left, widened(operation->operands[1], depth + 1));
      }
    }
    return builder.resize(id, Wide, !isUnsigned(id));
  }

  /// Unless it surely is, a value whose top bit is set is far likelier a small negative one.
  bool isUnsigned(ValueId id) const {
    const ir::Instruction &source = kernel[id];
    if (const auto *parameter = std::get_if<ir::ParameterId>(&source.detail))
      return kernel.parameters[*parameter].kind != ir::SourceType::Kind::Signed;
    if (source.opcode == Opcode::Constant)
      return source.width == 32 && source.as<ir::Bits>().value < LeastNegativeOffset;
    if (source.opcode == Opcode::Phi)
      return isSigned[id] == 0 && llvm::any_of(kernel.values, [&](const ir::Instruction &test) {
               return test.opcode == Opcode::ULess && test.operands[0] == id;
             });
    return llvm::is_contained({Opcode::Launch, Opcode::UDiv, Opcode::URem, Opcode::LShr},
                              source.opcode);
  }

  ir::Builder &builder;
  ir::Kernel &kernel;
  const analysis::IndexArithmetic indices;
  const ir::Table<ValueId, uint8_t> isSigned;
  llvm::DenseMap<ValueId, ir::Operands> extensionsAt;
  llvm::DenseSet<ValueId> deferred;
};

// PTX ISA: "Addresses as Operands", "cp.async", "cp.async.bulk", and "Size and alignment of
// mbarrier object". OpenCL C: "Alignment of Types".
std::optional<ValueId> alignmentOf(ir::Builder &builder, const ir::Instruction &access) {
  const auto bytes = [&](uint64_t count) {
    return count > 1 ? std::optional(builder.constant(Wide, count)) : std::nullopt;
  };
  if (access.shape)
    return bytes(access.shape->offset == 0 ? access.shape->alignment : 1);
  switch (access.opcode) {
  case Opcode::Load:
  case Opcode::Atomic:
    return bytes(access.has<ir::AtLaunch>() ? 1 : access.width / 8);
  case Opcode::Store:
    return bytes(builder.widthOf(ir::op::Store(access).value()) / 8);
  case Opcode::MbarrierInit:
    return bytes(8);
  case Opcode::WorkGroupCopy:
    return bytes(llvm::MinAlign(access.as<ir::Bits>().value, 128));
  case Opcode::AsyncCopy:
    if (access.as<ir::AsyncCopyKind>().instruction == ir::CopyInstruction::CpAsync)
      return ir::op::AsyncCopy(access).bytes();
    return bytes(access.as<ir::AsyncCopyKind>().isBulk() ? 16 : 1);
  default:
    return std::nullopt;
  }
}

} // namespace

void addOverflowChecks(ir::Builder &builder) {
  OverflowInstrumenter instrumenter(builder);
  beforeEach(builder, [&](ValueId id) { instrumenter.visit(id); });
}

void addAlignmentChecks(ir::Builder &builder) {
  beforeEach(builder, [&](ValueId id) {
    const ir::Instruction access = builder.kernel[id];
    const std::optional<ValueId> bytes = alignmentOf(builder, access);
    if (!bytes)
      return;
    const bool isCopy = hasKind(access.opcode, ir::OpcodeKind::AsyncCopy);
    for (const ValueId pointer : llvm::ArrayRef(access.operands).take_front(isCopy ? 2 : 1))
      builder.emit(Opcode::CheckAlignment, 0, {pointer, *bytes});
  });
}

void removeAlignmentChecks(ir::Kernel &kernel) {
  for (ir::Block &block : kernel.blocks)
    llvm::erase_if(block.instructions,
                   [&](ValueId id) { return kernel[id].opcode == Opcode::CheckAlignment; });
}

} // namespace gpuproof::query
