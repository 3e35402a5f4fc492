// Builds small kernels by hand, with structured control flow.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace gpuproof::test {

class KernelBuilder {
public:
  using Opcode = ir::Opcode;
  using ValueId = ir::ValueId;
  using Body = llvm::function_ref<void()>;

  KernelBuilder() {
    kernel.locations.add({});
    kernel.blocks.add({});
    intType = kernel.types.add({ir::SourceType::Kind::Signed, 4});
  }

  ValueId add(Opcode opcode, unsigned width, llvm::SmallVector<ValueId, 3> operands = {},
              ir::Detail detail = {}) {
    const ValueId value =
        kernel.values.add({opcode, width, std::move(operands), std::move(detail)});
    kernel.blocks[current].instructions.push_back(value);
    return value;
  }
  ValueId number(int64_t value, unsigned width = 32) {
    return add(Opcode::Constant, width, {},
               ir::Bits{static_cast<uint64_t>(value) << (64 - width) >> (64 - width)});
  }
  ValueId apply(Opcode opcode, ValueId a, ValueId b) {
    const bool compares = kindOf(opcode) == ir::OpcodeKind::Comparison;
    return add(opcode, compares ? 1 : kernel[a].width, {a, b});
  }
  ValueId apply(Opcode opcode, ValueId a, int64_t b) {
    return apply(opcode, a, number(b, kernel[a].width));
  }
  ValueId query(ir::LaunchValue value) {
    return add(Opcode::Launch, 32, {}, ir::LaunchQuery{value, 0});
  }
  ValueId threadId() { return query(ir::LaunchValue::ThreadId); }
  ValueId blockId() { return query(ir::LaunchValue::BlockId); }
  ValueId globalId() { return query(ir::LaunchValue::GlobalId); }
  ValueId isThread(int64_t id) { return apply(Opcode::Equal, globalId(), id); }

  /// An array of `int`, or an argument if it has no length.
  ir::ObjectId array(ir::Space space, uint64_t length = 0) {
    ir::Object object{"a", space,
                      kernel.types.add({ir::SourceType::Kind::Array, 4 * length, intType})};
    object.isArgument = length == 0;
    if (length != 0)
      object.bytes = 4 * length;
    return kernel.objects.add(object);
  }
  ValueId address(ir::ObjectId object) { return add(Opcode::Address, 64, {}, object); }
  ValueId at(ir::ObjectId object, ValueId index, int64_t stride = 4) {
    const ValueId bytes = apply(Opcode::Mul, add(Opcode::SExt, 64, {index}), stride);
    return apply(Opcode::Offset, address(object), bytes);
  }
  ValueId at(ir::ObjectId object, int64_t index) { return at(object, number(index)); }
  ValueId load(ValueId pointer, unsigned width = 32) { return add(Opcode::Load, width, {pointer}); }
  ValueId store(ValueId pointer, ValueId value) { return add(Opcode::Store, 0, {pointer, value}); }
  ValueId increment(ValueId pointer, ir::Scope scope = ir::Scope::Device) {
    return add(Opcode::Atomic, 32, {pointer, number(1)},
               ir::AtomicAccess{ir::AtomicOperation::Add, scope});
  }
  ValueId fence(ir::Scope scope = ir::Scope::Device) {
    return add(Opcode::Fence, 0, {number(ir::FenceAll)},
               ir::Ordering{scope, ir::MemoryOrder::AcquireRelease});
  }
  ValueId barrier(unsigned flags = ir::FenceAll) {
    return add(Opcode::Barrier, 0, {number(flags)});
  }
  ValueId copy(ValueId to, ValueId from, int64_t count, int64_t stride = 1,
               std::optional<ValueId> event = {}) {
    return add(Opcode::WorkGroupCopy, 64,
               {to, from, number(count, 64), number(1, 64), number(stride, 64),
                event ? *event : number(0, 64)},
               ir::Bits{4});
  }
  ValueId wait(ValueId event) { return add(Opcode::WaitGroupEvents, 0, {event}); }
  ValueId state(Opcode opcode, ValueId condition) {
    return add(opcode, 0, {condition}, ir::Text{"condition"});
  }
  void extent(ir::ObjectId object, int64_t count) {
    add(Opcode::Extent, 0, {number(count, 64)}, ir::ExtentOf{object, 4});
  }

  /// Returns the block that branches.
  ir::BlockId when(ValueId condition, Body then, Body otherwise = [] {}) {
    const ir::BlockId head = current;
    kernel.blocks[head].condition = condition;
    startBlock(head);
    then();
    const ir::BlockId endOfThen = current;
    startBlock(head);
    otherwise();
    link(endOfThen, startBlock(current));
    return head;
  }

  /// `for (i = 0; goesOn(i); ++i) body(i)`. Returns the header.
  ir::BlockId loop(llvm::function_ref<ValueId(ValueId)> goesOn,
                   llvm::function_ref<void(ValueId)> body) {
    const ValueId zero = number(0);
    const ir::BlockId header = startBlock(current);
    const ir::LoopId id = kernel.loops.add({header, header, innermost});
    kernel.blocks[header].loop = innermost = id;
    const ValueId counter = add(Opcode::Phi, 32, {zero});
    kernel.blocks[header].condition = goesOn(counter);
    startBlock(header);
    body(counter);
    const ValueId next = apply(Opcode::Add, counter, 1);
    kernel.values[counter].operands.push_back(next);
    link(current, header);
    kernel.loops[id].last = current;
    innermost = kernel.loops[id].parent;
    startBlock(header);
    return header;
  }
  ir::BlockId repeat(ValueId times, llvm::function_ref<void(ValueId)> body) {
    return loop([&](ValueId counter) { return apply(Opcode::SLess, counter, times); }, body);
  }

  ir::Kernel kernel{.name = "test", .target = ir::openClTarget()};
  ir::TypeId intType;

private:
  void link(ir::BlockId from, ir::BlockId to) {
    kernel.blocks[from].successors.push_back(to);
    kernel.blocks[to].predecessors.push_back(from);
  }
  ir::BlockId startBlock(ir::BlockId from) {
    current = kernel.blocks.add({.loop = innermost});
    link(from, current);
    return current;
  }

  ir::BlockId current = {};
  std::optional<ir::LoopId> innermost;
};

} // namespace gpuproof::test
