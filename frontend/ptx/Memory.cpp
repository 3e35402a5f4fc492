// PTX's loads, stores, atomics and fences.
#include "frontend/builtins/Synchronisation.h"
#include "frontend/ptx/Instruction.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend::ptx {
namespace {

using ir::AtomicOperation;
using ir::MemoryOrder;

/// The type of an access whose modifiers are spaces, orders, scopes, or among these others.
std::optional<Type> accessType(const Step &s, llvm::ArrayRef<llvm::StringRef> others) {
  Words allowed{"global",  "const",   "local",   "shared",  "shared::cta", "shared::cluster",
                "relaxed", "acquire", "release", "acq_rel", "cta",         "cluster",
                "gpu",     "sys"};
  llvm::append_range(allowed, others);
  const auto types = s.types();
  return s.hasOnly(allowed) && types.size() == 1 && types[0].width > 1 ? std::optional(types[0])
                                                                       : std::nullopt;
}

// PTX ISA: "Memory Consistency Model", with "Scope" and "Operation types".

ir::Scope scopeOf(const Step &s) {
  if (s.has("cta"))
    return ir::Scope::Block;
  return s.has("cluster") ? ir::Scope::Cluster : ir::Scope::Device;
}

std::optional<MemoryOrder> orderOf(const Step &s) {
  static constexpr auto Orders = std::to_array<std::pair<llvm::StringLiteral, MemoryOrder>>(
      {{"relaxed", MemoryOrder::Relaxed},
       {"acquire", MemoryOrder::Acquire},
       {"release", MemoryOrder::Release},
       {"acq_rel", MemoryOrder::AcquireRelease}});
  for (const auto &[name, order] : Orders)
    if (s.has(name))
      return order;
  return std::nullopt;
}

/// A vector is accessed one element at a time, and not at all in one whose register is the sink.
/// Cache operators change nothing, and "volatile Operation" is relaxed at the system's scope.
template <bool IsStore> bool access(const Step &s) {
  Builder &b = s.b;
  const auto type = accessType(
      s, {"weak", "volatile", "nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt", "v2", "v4", "v8"});
  if (!type)
    return false;
  const auto order = s.has("volatile") ? MemoryOrder::Relaxed : orderOf(s);
  const ValueId start = s.address(IsStore ? 0 : 1);
  const auto parts = partsOf(s.operands[IsStore ? 1 : 0]);
  const uint32_t size = type->width / 8;
  const uint32_t whole = size * parts.size();
  const auto mode =
      s.has("nc") || s.name() == "ldu" ? std::optional(ir::AccessMode::NonCoherent) : std::nullopt;
  for (const auto [index, part] : llvm::enumerate(parts)) {
    if (part == "_")
      continue;
    const ir::AccessShape shape{static_cast<uint32_t>(index * size), whole, std::bit_floor(whole)};
    const auto atomically = [&](AtomicOperation operation, llvm::ArrayRef<ValueId> stored) {
      Scalars operands{b.offset(start, shape.offset)};
      llvm::append_range(operands, stored);
      return emitAtomic(b, {operation, scopeOf(s), *order}, type->width, operands);
    };
    if (!IsStore)
      s.write(part,
              order ? atomically(AtomicOperation::Load, {})
                    : b.load(start, type->width, shape, mode),
              type->isSigned());
    else if (order)
      atomically(AtomicOperation::Store, s.read(part, type->width));
    else
      b.store(start, s.read(part, type->width), shape);
  }
  return true;
}

struct Update {
  llvm::StringLiteral name;
  AtomicOperation onUnsigned;
  AtomicOperation onSigned = onUnsigned;
  AtomicOperation onFloat = onUnsigned;
};

using enum ir::AtomicOperation;
constexpr auto Updates = std::to_array<Update>({
    {"add", Add, Add, FloatAdd},
    {"and", And},
    {"cas", CompareExchange},
    {"dec", DecrementWrap},
    {"exch", Exchange},
    {"inc", IncrementWrap},
    {"max", UMax, SMax, FloatMax},
    {"min", UMin, SMin, FloatMin},
    {"or", Or},
    {"xor", Xor},
});

/// `atom`, which gives the old value, and `red`, which does not.
template <bool HasResult> bool update(const Step &s) {
  const auto *row = llvm::find_if(Updates, [&](const Update &row) { return s.has(row.name); });
  const auto type = row != Updates.end() ? accessType(s, {row->name, "noftz"}) : std::nullopt;
  const size_t address = HasResult ? 1 : 0;
  if (!type || (s.has("cas") && s.operands.size() < address + 3))
    return false;
  AtomicOperation operation = type->isSigned() ? row->onSigned : row->onUnsigned;
  Scalars operands{s.address(address), s.read(address + 1, type->width)};
  if (operation == CompareExchange)
    operands.insert(operands.begin() + 1, s.read(address + 2, type->width));
  if (s.has("f16") || s.has("f32") || s.has("f64")) {
    operation = row->onFloat;
  } else if (!type->isInteger()) {
    // The IR has no arithmetic on pairs or bfloat16, so a value that is not known is stored.
    operation = Exchange;
    operands[1] = s.b.emit(Opcode::Uncomputed, type->width, {operands[1]});
  }
  const ValueId old =
      emitAtomic(s.b, {operation, scopeOf(s), orderOf(s).value_or(MemoryOrder::Relaxed)},
                 type->width, operands);
  return !HasResult || s.give(old);
}

bool proxyFence(const Step &s) {
  if (!s.has("async") || !s.hasOnly({"proxy", "async", "shared::cta", "shared::cluster"}))
    return false;
  if (s.modifiers.size() > 2)
    s.b.listAssumption("a proxy fence for shared memory is not relied on for global memory");
  s.b.emit(Opcode::ProxyFence, 0);
  return true;
}

bool fence(const Step &s) {
  if (s.has("proxy"))
    return proxyFence(s);
  // It serves a relaxed barrier of the cluster, which is not modelled. Others need no such fence.
  if (s.has("mbarrier_init"))
    return true;
  if (!s.hasOnly({"sc", "acq_rel", "acquire", "release", "cta", "cluster", "gpu", "gl", "sys"}))
    return false;
  emitFence(s.b, {scopeOf(s), orderOf(s).value_or(MemoryOrder::AcquireRelease)},
            s.b.constant(32, ir::FenceAll));
  return true;
}

bool nothing(const Step & /*step*/) { return true; }

// PTX ISA: "Data Movement and Conversion Instructions", "Parallel Synchronization and Communication
// Instructions" and "Miscellaneous Instructions".
constexpr auto Instructions = std::to_array<Instruction>({
    {"atom", 3, 5, update<true>},
    {"brkpt", 0, 0, nothing},
    {"fence", 0, 0, fence},
    {"griddepcontrol", 0, 0, nothing},
    {"ld", 2, 3, access<false>},
    {"ldu", 2, 2, access<false>},
    {"membar", 0, 0, fence},
    {"nanosleep", 1, 1, nothing},
    {"pmevent", 1, 1, nothing},
    {"prefetch", 1, 1, nothing},
    {"prefetchu", 1, 1, nothing},
    {"red", 2, 3, update<false>},
    {"setmaxnreg", 1, 1, nothing},
    {"st", 2, 3, access<true>},
    {"trap", 0, 0,
     [](const Step &s) {
       s.b.emit(Opcode::Trap, 0);
       return true;
     }},
});
static_assert(isSorted(Instructions));

} // namespace

bool lowerMemory(const Step &step) { return lowerByTable(Instructions, step.name(), step); }

} // namespace gpuproof::frontend::ptx
