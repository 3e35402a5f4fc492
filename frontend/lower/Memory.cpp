#include "frontend/lower/Memory.h"

#include "frontend/builtins/Synchronisation.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

ir::MemoryOrder orderOf(llvm::AtomicOrdering order) {
  if (isAcquireOrStronger(order))
    return isReleaseOrStronger(order) ? ir::MemoryOrder::AcquireRelease : ir::MemoryOrder::Acquire;
  return isReleaseOrStronger(order) ? ir::MemoryOrder::Release : ir::MemoryOrder::Relaxed;
}

using llvm::dyn_cast;
using Operation = ir::AtomicOperation;

/// A longer block of memory is copied or filled by a loop.
constexpr uint64_t MaxUnrolledBytes = 512;

/// What is known of a block of memory that is copied or filled.
struct Span {
  ValueId bytes;
  /// Of the destination.
  llvm::Align alignment;
  llvm::Align sourceAlignment;
  /// Of its contents, or null.
  llvm::Type *type;
};

ir::AccessShape shapeOfLeaf(const Leaf &leaf, uint64_t bytes, llvm::Align alignment) {
  return {static_cast<uint32_t>(leaf.offset), static_cast<uint32_t>(bytes),
          static_cast<uint32_t>(alignment.value())};
}

/// What `pointer` points to, where the way in which it was computed tells.
llvm::Type *pointeeOf(const llvm::Value *pointer) {
  while (const auto *cast = dyn_cast<llvm::AddrSpaceCastOperator>(pointer))
    pointer = cast->getPointerOperand();
  if (const auto *local = dyn_cast<llvm::AllocaInst>(pointer))
    return local->getAllocatedType();
  if (const auto *global = dyn_cast<llvm::GlobalVariable>(pointer))
    return global->getValueType();
  if (const auto *element = dyn_cast<llvm::GEPOperator>(pointer))
    return element->getResultElementType();
  if (const auto *argument = dyn_cast<llvm::Argument>(pointer))
    return argument->getPointeeInMemoryValueType();
  return nullptr;
}

class BlockAccess {
public:
  BlockAccess(Context &context, const Span &span)
      : b(context.builder), layout(context.layout), span(span), bytes(b.constantOf(span.bytes)),
        chunk(
            llvm::MinAlign(std::min({span.alignment, span.sourceAlignment, llvm::Align(8)}).value(),
                           bytes.value_or(1))) {}

  void copy(ValueId destination, ValueId source, bool mayOverlap) {
    if (isShort()) {
      const Leaves parts = pieces();
      Scalars values;
      for (const Leaf &part : parts)
        values.push_back(b.load(source, part.width, shapeOf(part, span.sourceAlignment)));
      for (const auto [part, value] : llvm::zip(parts, values))
        b.store(destination, value, shapeOf(part, span.alignment));
      return;
    }
    const ValueId count = chunkCount();
    b.repeat(count, [&](ValueId step) {
      if (mayOverlap) {
        const ValueId fromEnd =
            b.binary(Opcode::Sub, b.binary(Opcode::Sub, count, b.constant(64, 1)), step);
        step = b.select(b.less(source, destination, /*isSigned=*/false), fromEnd, step);
      }
      const ValueId value = b.load(b.element(source, step, chunk), chunk * 8);
      b.store(b.element(destination, step, chunk), value);
    });
  }

  void fill(ValueId destination, ValueId byte) {
    const auto repeated = [&](unsigned width) {
      return b.binary(Opcode::Mul, b.resize(byte, width), b.constant(width, 0x0101010101010101));
    };
    if (isShort()) {
      for (const Leaf &part : pieces())
        b.store(destination, repeated(part.width), shapeOf(part, span.alignment));
      return;
    }
    const ValueId value = repeated(chunk * 8);
    b.repeat(chunkCount(),
             [&](ValueId step) { b.store(b.element(destination, step, chunk), value); });
  }

private:
  bool isShort() const { return bytes && *bytes <= MaxUnrolledBytes; }
  ir::AccessShape shapeOf(const Leaf &part, llvm::Align alignment) const {
    return shapeOfLeaf(part, *bytes, alignment);
  }
  ValueId chunkCount() {
    return b.binary(Opcode::UDiv, b.resize(span.bytes, 64), b.constant(64, chunk));
  }

  /// The scalars of the type, with aligned chunks for its padding or for want of a type.
  Leaves pieces() const {
    Leaves result;
    uint64_t covered = 0;
    const auto coverUpTo = [&](uint64_t end) {
      while (covered < end) {
        const uint64_t size =
            std::min(llvm::MinAlign(chunk, covered), std::bit_floor(end - covered));
        result.push_back({covered, static_cast<unsigned>(size * 8), nullptr});
        covered += size;
      }
    };
    if (span.type != nullptr) {
      for (const Leaf &leaf : leavesOf(span.type, layout)) {
        if (leaf.width % 8 != 0)
          continue;
        coverUpTo(leaf.offset);
        result.push_back(leaf);
        covered += leaf.width / 8;
      }
    }
    coverUpTo(bytes.value_or(0));
    return result;
  }

  Builder &b;
  const llvm::DataLayout &layout;
  Span span;
  std::optional<uint64_t> bytes;
  uint64_t chunk;
};

void lowerBlockAccess(Context &context, const llvm::MemIntrinsic &call,
                      llvm::ArrayRef<Scalars> operands) {
  const auto *transfer = dyn_cast<llvm::MemTransferInst>(&call);
  const llvm::Align alignment = call.getDestAlign().valueOrOne();
  Span span{operands[2][0], alignment,
            transfer != nullptr ? transfer->getSourceAlign().valueOrOne() : alignment, nullptr};
  for (llvm::Type *type : {pointeeOf(call.getArgOperand(1)), pointeeOf(call.getArgOperand(0))})
    if (type != nullptr && type->isSized() &&
        context.builder.constantOf(span.bytes) ==
            context.layout.getTypeAllocSize(type).getFixedValue())
      span.type = type;
  BlockAccess access(context, span);
  if (transfer != nullptr)
    access.copy(operands[0][0], operands[1][0], llvm::isa<llvm::MemMoveInst>(call));
  else
    access.fill(operands[0][0], operands[1][0]);
}

std::optional<Operation> operationOf(const llvm::Instruction &instruction) {
  using llvm::AtomicRMWInst;
  static constexpr auto Updates = std::to_array<std::pair<AtomicRMWInst::BinOp, Operation>>({
      {AtomicRMWInst::Xchg, Operation::Exchange},
      {AtomicRMWInst::Add, Operation::Add},
      {AtomicRMWInst::Sub, Operation::Sub},
      {AtomicRMWInst::And, Operation::And},
      {AtomicRMWInst::Nand, Operation::Nand},
      {AtomicRMWInst::Or, Operation::Or},
      {AtomicRMWInst::Xor, Operation::Xor},
      {AtomicRMWInst::Min, Operation::SMin},
      {AtomicRMWInst::Max, Operation::SMax},
      {AtomicRMWInst::UMin, Operation::UMin},
      {AtomicRMWInst::UMax, Operation::UMax},
      {AtomicRMWInst::UIncWrap, Operation::IncrementWrap},
      {AtomicRMWInst::UDecWrap, Operation::DecrementWrap},
      {AtomicRMWInst::FAdd, Operation::FloatAdd},
      {AtomicRMWInst::FMin, Operation::FloatMin},
      {AtomicRMWInst::FMax, Operation::FloatMax},
  });
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    for (const auto &[given, operation] : Updates)
      if (given == update->getOperation() && !update->getType()->isBFloatTy())
        return operation;
  return std::nullopt;
}

/// By the names that Clang and LLVM's back ends for SPIR-V and NVPTX give to scopes. Empty for one
/// that is smaller than a block.
std::optional<ir::Scope> scopeOf(const llvm::Instruction &atomic) {
  const auto name = atomic.getContext().getSyncScopeName(
      llvm::getAtomicSyncScopeID(&atomic).value_or(llvm::SyncScope::SingleThread));
  return llvm::StringSwitch<std::optional<ir::Scope>>(name.value_or("singlethread"))
      .Cases({"", "all_svm_devices", "device"}, ir::Scope::Device)
      .Case("cluster", ir::Scope::Cluster)
      .Cases({"block", "workgroup"}, ir::Scope::Block)
      .Default(std::nullopt);
}

/// Clang's `__atomic_*`, `__sync_*` and `__scoped_atomic_*` built-ins.
std::optional<Scalars> lowerAtomic(Context &context, const llvm::Instruction &instruction,
                                   llvm::ArrayRef<Scalars> operands) {
  Builder &b = context.builder;
  const Leaves result = leavesOf(instruction.getType(), context.layout);
  const auto *exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
  const std::optional<ir::Scope> scope = scopeOf(instruction);
  if (!scope ||
      llvm::any_of(operands, [](const Scalars &operand) { return operand.size() != 1; }) ||
      (exchange == nullptr && result.size() > 1))
    return std::nullopt;
  const auto emit = [&](Operation operation, llvm::AtomicOrdering order, const Scalars &scalars) {
    return emitAtomic(b, {operation, *scope, orderOf(order)},
                      result.empty() ? b.widthOf(scalars[1]) : result[0].width, scalars);
  };

  if (const auto *load = dyn_cast<llvm::LoadInst>(&instruction))
    return Scalars{emit(Operation::Load, load->getOrdering(), operands[0])};
  if (const auto *store = dyn_cast<llvm::StoreInst>(&instruction)) {
    emit(Operation::Store, store->getOrdering(), {operands[1][0], operands[0][0]});
    return Scalars{};
  }
  if (exchange != nullptr) {
    const ValueId expected = operands[1][0];
    const ValueId tries = exchange->isWeak() ? b.arbitrary(1) : b.constant(1, 1);
    const ValueId old =
        emitCompareExchange(b, {*scope, orderOf(exchange->getSuccessOrdering())},
                            orderOf(exchange->getFailureOrdering()),
                            {operands[0][0], b.select(tries, operands[2][0], expected), expected});
    return Scalars{old, b.binary(Opcode::And, b.equal(old, expected), tries)};
  }
  if (const auto operation = operationOf(instruction))
    return Scalars{emit(*operation, llvm::cast<llvm::AtomicRMWInst>(instruction).getOrdering(),
                        {operands[0][0], operands[1][0]})};
  return std::nullopt;
}

} // namespace

std::optional<Scalars> lowerAccess(Context &context, const llvm::Instruction &instruction,
                                   llvm::ArrayRef<Scalars> operands) {
  Builder &b = context.builder;
  if (const auto *call = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
    lowerBlockAccess(context, *call, operands);
    return Scalars{};
  }
  if (const auto *fence = dyn_cast<llvm::FenceInst>(&instruction)) {
    if (fence->getSyncScopeID() == llvm::SyncScope::SingleThread)
      return Scalars{};
    const std::optional<ir::Scope> scope = scopeOf(*fence);
    if (!scope)
      return std::nullopt;
    b.emit(Opcode::Fence, 0, {b.constant(32, ir::FenceAll)},
           ir::Ordering{*scope, orderOf(fence->getOrdering())});
    return Scalars{};
  }
  if (instruction.isAtomic())
    return lowerAtomic(context, instruction, operands);
  if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
    return std::nullopt;

  llvm::Type *type = llvm::getLoadStoreType(&instruction);
  if (type->isVectorTy() && type->getScalarType()->isIntegerTy(1)) // Packed into bits.
    return std::nullopt;
  // That is how Clang writes `__nvvm_ldg_*`.
  const auto mode = instruction.hasMetadata(llvm::LLVMContext::MD_invariant_load)
                        ? std::optional(ir::AccessMode::NonCoherent)
                        : std::nullopt;
  Scalars loaded;
  for (const auto [index, leaf] : llvm::enumerate(leavesOf(type, context.layout))) {
    const ir::AccessShape shape = shapeOfLeaf(leaf, context.layout.getTypeStoreSize(type),
                                              llvm::getLoadStoreAlignment(&instruction));
    if (llvm::isa<llvm::LoadInst>(instruction))
      loaded.push_back(b.load(operands[0][0], leaf.width, shape, mode));
    else
      b.store(operands[1][0], operands[0][index], shape);
  }
  return loaded;
}

void copyValue(Context &context, ValueId destination, ValueId source, llvm::Type *type) {
  const llvm::Align alignment = context.layout.getABITypeAlign(type);
  const Span span{context.builder.constant(64, context.layout.getTypeAllocSize(type)), alignment,
                  alignment, type};
  BlockAccess(context, span).copy(destination, source, /*mayOverlap=*/false);
}

} // namespace gpuproof::frontend
