#include "interpreter/monitors/Coverage.h"

#include "ir/Element.h"

namespace gpuproof::interpreter {
namespace {

Place elementAt(Address address, const Extent &extent) {
  const uint64_t start =
      llvm::alignDown(static_cast<uint64_t>(offsetOf(address)), extent.elementBytes);
  return {objectOf(address), static_cast<int64_t>(start), extent.elementBytes};
}

bool isPadding(const ir::Kernel &kernel, Address address) {
  return !ir::scalarAt(kernel, objectOf(address), offsetOf(address)) &&
         ir::scalarAt(kernel, objectOf(address), 0);
}

} // namespace

void Coverage::noteWrite(const EventId &eventId, Address address, unsigned size,
                         const Extent &extent) {
  EventId *kept = nullptr;
  for (Address byte = address; byte < address + size; ++byte) {
    if (offsetOf(byte) < 0 || offsetOf(byte) >= extent.bytes)
      continue;
    const EventId *&first = firstWriteOf(byte);
    if (!first) {
      if (!kept)
        kept = &(*stamps.make<EventId>() = eventId);
      first = kept;
    } else if (!isPadding(kernel, byte)) {
      log.report({first->instruction, eventId.instruction, ir::indexOf(objectOf(byte))}, [&] {
        return BadCoverage{elementAt(byte, extent), {log.stepOf(*first), log.stepOf(eventId)}};
      });
    }
  }
}

void Coverage::findGap(ir::ObjectId object, const Extent &extent) {
  for (int64_t offset = 0; offset < extent.bytes; ++offset) {
    const Address byte = startOf(object) + offset;
    if (!firstWriteOf(byte) && !isPadding(kernel, byte)) {
      log.report({extent.instruction}, [&] { return BadCoverage{elementAt(byte, extent), {}}; });
      return;
    }
  }
}

} // namespace gpuproof::interpreter
