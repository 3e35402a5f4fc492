#include "interpreter/monitors/UndefinedValues.h"

#include "ir/Definedness.h"
#include "ir/Element.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::interpreter {

using result::Sink;

Taint UndefinedValues::add(const Source &source, unsigned width) {
  sources.push_back(source);
  footprint.bytes += sizeof(Source);
  return {lowBits(width), static_cast<SourceId>(sources.size())};
}

Taint UndefinedValues::read(Memory &memory, const Access &access) {
  const Address start = access.pointer.address;
  const ir::ObjectId object = objectOf(start);
  Taint all;
  if (!startsUndefined(kernel.objects[object]))
    return all;
  for (unsigned byte = 0; byte < access.data.size; ++byte) {
    Taint taint = memory.taintAt(start + byte);
    const int64_t offset = offsetOf(start + byte);
    const bool isUnwritten = taint.source == 0;
    if (!taint || (isUnwritten && useOfByte(kernel, object, offset) == ir::ByteUse::Padding))
      continue;
    if (isUnwritten && !all) {
      const ir::SourceType *scalar = scalarAt(kernel, object, offset);
      const uint64_t bytes = scalar != nullptr && offset % scalar->bytes == 0 ? scalar->bytes : 1;
      taint = add({UndefinedUse::Cause::Memory, access.eventId, Place{object, offset, bytes}}, 8);
    }
    all |= taint.over(taint.bits << (8 * byte));
  }
  return all;
}

void UndefinedValues::write(const Thread &thread, Memory &memory, const Access &access) {
  const Address start = access.pointer.address;
  const ir::ObjectId object = objectOf(start);
  const Taint taint = access.data.undefined;
  if (startsUndefined(kernel.objects[object]))
    return memory.setTaint(start, access.data.size, taint);
  for (unsigned byte = 0; taint && byte < access.data.size; ++byte)
    if ((taint.bits >> (8 * byte) & 0xFF) != 0 &&
        (access.pixel != nullptr ||
         useOfByte(kernel, object, offsetOf(start + byte)) == ir::ByteUse::Value))
      return report(taint, Sink::GlobalMemory, access.eventId, thread.point.block,
                    kernel[access.eventId.instruction].location);
}

Taint UndefinedValues::execute(const Thread &thread, ir::ValueId id,
                               llvm::ArrayRef<Value> operands) {
  const ir::Instruction &instruction = kernel[id];
  const ir::Operands steering = steeringOperands(instruction);
  const Sink sink = pointersRead(instruction).empty() && pointersWritten(instruction).empty()
                        ? Sink::Operand
                        : Sink::Address;
  Taint any;
  llvm::SmallVector<ir::PartlyDefined, 3> known;
  for (const auto [value, operand] : llvm::zip_equal(operands, instruction.operands)) {
    if (value.undefined && llvm::is_contained(steering, operand))
      report(value.undefined, sink, thread.eventId(id), thread.point.block, instruction.location);
    any |= value.undefined;
    known.push_back(
        {value.undefined.bits, value.unknown ? std::nullopt : std::optional(value.bits)});
  }
  if (isEffect(instruction.opcode))
    return {};
  if (instruction.opcode != ir::Opcode::Select || operands[0].undefined)
    return any.over(undefinedBitsOf(kernel, instruction, known));
  return operands[0].unknown ? Taint() : operands[operands[0].bits != 0 ? 1 : 2].undefined;
}

void UndefinedValues::branch(const Thread &thread, Taint condition) {
  const ir::Block &block = kernel.blocks[thread.point.block];
  report(condition, Sink::Branch, thread.eventId(*block.condition), thread.point.block,
         block.location);
}

void UndefinedValues::report(Taint taint, Sink sink, const EventId &use, ir::BlockId block,
                             ir::LocationId location) {
  const Source &source = sources[taint.source - 1];
  log.report({source.eventId.instruction, use.instruction}, [&] {
    return UndefinedUse{source.cause, log.stepOf(source.eventId), source.place, source.lane,
                        sink,         log.stepOf(use, block),     location};
  });
}

} // namespace gpuproof::interpreter
