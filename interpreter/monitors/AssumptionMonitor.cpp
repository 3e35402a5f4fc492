#include "interpreter/monitors/AssumptionMonitor.h"

#include "ir/Element.h"
#include "ir/Evaluate.h"

#include <cmath>

namespace gpuproof::interpreter {
namespace {

/// Two nodes of a search tree.
constexpr size_t BytesPerElement = 112;

std::optional<uint64_t> rankOf(Chunk element, ir::SourceType::Kind kind) {
  if (element.unknown != 0)
    return std::nullopt;
  const uint64_t signBit = uint64_t{1} << (8 * element.size - 1);
  if (kind == ir::SourceType::Kind::Signed)
    return element.bits ^ signBit;
  if (kind != ir::SourceType::Kind::Float)
    return element.bits;
  if (std::isnan(ir::decodeFloat({element.bits, 8 * element.size})))
    return std::nullopt;
  const uint64_t magnitude = element.bits & ~signBit;
  return element.bits == magnitude ? signBit + magnitude : signBit - magnitude;
}

bool isPadding(Chunk element, ir::SourceType::Kind kind, const ir::Padding &padding) {
  const unsigned width = 8 * element.size;
  if (padding.kind == ir::Padding::Kind::Equal)
    return llvm::SignExtend64(element.bits, width) == llvm::SignExtend64(padding.value, width);
  return kind == ir::SourceType::Kind::Signed
             ? llvm::SignExtend64(element.bits, width) < padding.value
             : std::cmp_less(element.bits, padding.value);
}

} // namespace

bool AssumptionMonitor::survive(Address address, unsigned size) {
  const ir::ObjectId object = objectOf(address);
  for (int64_t offset = offsetOf(address); offset < offsetOf(address) + size;) {
    const ir::SourceType *type = ir::scalarAt(kernel, object, offset);
    if (!type || type->bytes > sizeof(uint64_t))
      return false;
    const auto stride = static_cast<int64_t>(type->bytes);
    const int64_t index = llvm::divideFloorSigned(offset, stride);
    if (!admit(object, *type, index))
      return false;
    offset = (index + 1) * stride;
  }
  return true;
}

bool AssumptionMonitor::admit(ir::ObjectId id, const ir::SourceType &type, int64_t index) {
  const ir::Object &object = kernel.objects[id];
  auto &[rankByIndex, ranks] = seen[id];
  if (rankByIndex.contains(index))
    return true;
  const Chunk element = memory.readAtLaunch(startOf(id) + index * type.bytes, type.bytes);
  const std::optional<uint64_t> rank = rankOf(element, type.kind);
  const bool mustDiffer =
      object.distinct && !(object.padding && isPadding(element, type.kind, *object.padding));
  if (!rank || (mustDiffer && !ranks.insert(*rank).second))
    return false;
  const auto added = rankByIndex.emplace(index, *rank).first;
  footprint.bytes += BytesPerElement;
  if (!object.sorted)
    return true;

  const auto ascends = [&](auto low, auto high) {
    // Distinct elements in between need room.
    const uint64_t gap = object.distinct && !object.padding ? high->first - low->first : 0;
    return low->second <= high->second && high->second - low->second >= gap;
  };
  return (added == rankByIndex.begin() || ascends(std::prev(added), added)) &&
         (std::next(added) == rankByIndex.end() || ascends(added, std::next(added)));
}

} // namespace gpuproof::interpreter
