// PTX's asynchronous copies and mbarriers.
#include "frontend/builtins/Synchronisation.h"
#include "frontend/ptx/Instruction.h"

namespace gpuproof::frontend::ptx {
namespace {

using ir::Completion;

/// Without the policy that `.L2::cache_hint` adds.
size_t operandCount(const Step &s) { return s.operands.size() - (s.has("L2::cache_hint") ? 1 : 0); }

// PTX ISA: "Data Movement and Conversion Instructions: Asynchronous copy".

bool copy(const Step &s) {
  Builder &b = s.b;
  if (!s.hasOnly({"async", "ca", "cg", "shared", "shared::cta", "global"}))
    return false;
  AsyncCopyCall request{{Completion::Group, ir::CopyInstruction::CpAsync},
                        s.address(0, /*isShared=*/true),
                        s.address(1, /*isShared=*/false),
                        s.read(2, 32)};
  if (operandCount(s) == 4) {
    // A size, or a predicate that says to ignore the source.
    const ValueId last = s.read(3);
    request.sourceBytes =
        b.widthOf(last) == 1 ? b.select(last, b.constant(32, 0), request.bytes) : last;
  }
  emitAsyncCopy(b, request);
  return true;
}

bool bulkCopy(const Step &s) {
  if (s.has("prefetch"))
    return true;
  const bool isToGlobal = s.has("bulk_group");
  if (!s.hasOnly({"async", "bulk", "shared", "shared::cta", "shared::cluster", "global",
                  "bulk_group", "mbarrier::complete_tx::bytes"}) ||
      !s.has("global") || operandCount(s) != (isToGlobal ? 3 : 4))
    return false;
  AsyncCopyCall request{
      {isToGlobal ? Completion::BulkGroup : Completion::Phase, ir::CopyInstruction::CpAsyncBulk},
      s.address(0, !isToGlobal),
      s.address(1, isToGlobal),
      s.read(2, 32)};
  if (!isToGlobal)
    request.mbarrier = s.address(3, /*isShared=*/true);
  emitAsyncCopy(s.b, request);
  return true;
}

bool copyOrGroup(const Step &s) {
  const bool isBulk = s.has("bulk");
  const Completion groups = isBulk ? Completion::BulkGroup : Completion::Group;
  if (s.has("commit_group") || s.has("wait_all")) {
    emitCommitGroup(s.b, groups);
    if (s.has("wait_all"))
      emitWaitGroup(s.b, groups, s.b.constant(32, 0));
    return true;
  }
  if (s.has("wait_group") && s.operands.size() == 1) {
    emitWaitGroup(s.b, s.has("read") ? Completion::BulkGroupSource : groups,
                  s.read(s.operands[0], 32));
    return true;
  }
  return isBulk ? bulkCopy(s) : s.operands.size() >= 3 && copy(s);
}

// "Parallel Synchronization and Communication Instructions: mbarrier". The state that an arrival
// gives is modelled by its phase's parity.

bool mbarrier(const Step &s) {
  Builder &b = s.b;
  const size_t count = s.operands.size();
  const ValueId none = b.constant(32, 0);
  // An expectation orders nothing, so it alone may be relaxed.
  if (s.has("relaxed") && (s.has("arrive") || !s.has("expect_tx")))
    return false;
  if (!s.hasOnly({"init", "inval", "arrive", "expect_tx", "noComplete", "test_wait", "try_wait",
                  "parity", "relaxed", "release", "acquire", "cta", "cluster", "shared",
                  "shared::cta"}))
    return false;
  if (s.has("arrive") && count >= 2) {
    const ValueId one = b.constant(32, 1);
    const ValueId last = count == 3 ? s.read(2, 32) : one;
    const bool expects = s.has("expect_tx");
    return s.give(b.emit(Opcode::MbarrierArrive, 1,
                         {s.address(1), expects ? one : last, expects ? last : none},
                         s.has("noComplete") ? ir::NoComplete() : ir::Detail()));
  }
  if ((s.has("test_wait") || s.has("try_wait")) && count >= 3)
    return s.give(emitMbarrierTest(b, s.address(1), s.read(2)));
  if (s.has("init") && count == 2)
    emitMbarrierInit(b, s.address(0), s.read(1, 32));
  else if (s.has("expect_tx") && count == 2)
    b.emit(Opcode::MbarrierArrive, 1, {s.address(0), none, s.read(1, 32)});
  else if (s.has("inval"))
    touchBytes(b, s.address(0), 8, /*alignment=*/8, /*writes=*/true);
  else
    return false;
  return true;
}

constexpr auto Instructions = std::to_array<Instruction>({
    {"cp", 0, 5, copyOrGroup},
    {"mbarrier", 1, 4, mbarrier},
});
static_assert(isSorted(Instructions));

} // namespace

bool lowerCopies(const Step &step) { return lowerByTable(Instructions, step.name(), step); }

} // namespace gpuproof::frontend::ptx
