#include "ir/Element.h"

#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {
namespace {

using Kind = SourceType::Kind;

/// Takes whole elements of `stride` bytes off `offset`, and returns how many.
int64_t takeElements(int64_t &offset, uint64_t stride) {
  const int64_t index = llvm::divideFloorSigned(offset, static_cast<int64_t>(stride));
  offset = llvm::mod(offset, static_cast<int64_t>(stride));
  return index;
}

/// The size of an array's element, or of any other type. It is 0 for `void` and incomplete types.
uint64_t strideOf(const Kernel &kernel, const SourceType &type) {
  return type.kind == Kind::Array ? kernel.types[type.element].bytes : type.bytes;
}

/// The member of `record` that holds these bytes. In a union, the first that they fill exactly.
const SourceType::Field *fieldAt(const Kernel &kernel, const SourceType &record, uint64_t offset,
                                 uint64_t bytes) {
  const SourceType::Field *found = nullptr;
  for (const SourceType::Field &field : record.fields) {
    const uint64_t size = kernel.types[field.type].bytes;
    if (offset < field.offset || offset + bytes > field.offset + size)
      continue;
    if (size == bytes)
      return &field;
    if (!found)
      found = &field;
  }
  return found;
}

std::string subscript(int64_t index) { return "[" + std::to_string(index) + "]"; }

/// Names ever smaller parts that hold these bytes, until one is an array of `length` elements that
/// starts with them, if a length is given.
std::string namePart(const Kernel &kernel, ObjectId object, int64_t offset, uint64_t bytes,
                     std::optional<uint64_t> length) {
  std::string name = kernel.objects[object].name;
  const SourceType *type = &kernel.types[kernel.objects[object].type];
  if (strideOf(kernel, *type) == 0)
    return "((char *)" + name + ")" + subscript(offset);
  if (type->kind != Kind::Array)
    if (const int64_t index = takeElements(offset, type->bytes))
      name = "(&" + name + ")" + subscript(index);

  while (const uint64_t stride = strideOf(kernel, *type)) {
    if (type->kind == Kind::Array) {
      if (offset == 0 && length == type->bytes / stride)
        break;
      name += subscript(takeElements(offset, stride));
      type = &kernel.types[type->element];
    } else if (const SourceType::Field *field = fieldAt(kernel, *type, offset, bytes)) {
      if (!field->name.empty())
        name += "." + field->name;
      offset -= static_cast<int64_t>(field->offset);
      type = &kernel.types[field->type];
    } else {
      break;
    }
  }
  return name;
}

ByteUse useIn(const Kernel &kernel, const SourceType &type, int64_t offset) {
  if (strideOf(kernel, type) == 0 || (type.kind != Kind::Array && type.kind != Kind::Record))
    return ByteUse::Value;
  takeElements(offset, strideOf(kernel, type));
  if (type.kind == Kind::Array)
    return useIn(kernel, kernel.types[type.element], offset);
  ByteUse use = type.hasBitFields ? ByteUse::BitFieldsOrPadding : ByteUse::Padding;
  for (const SourceType::Field &field : type.fields) {
    const SourceType &member = kernel.types[field.type];
    const int64_t within = offset - static_cast<int64_t>(field.offset);
    if (within >= 0 && (member.bytes == 0 || std::cmp_less(within, member.bytes)))
      use = std::max(use, useIn(kernel, member, within));
  }
  return use;
}

} // namespace

ByteUse useOfByte(const Kernel &kernel, ObjectId object, int64_t offset) {
  return useIn(kernel, kernel.types[kernel.objects[object].type], offset);
}

uint64_t periodOf(const Kernel &kernel, ObjectId object) {
  const SourceType *type = &kernel.types[kernel.objects[object].type];
  while (type->kind == Kind::Array)
    type = &kernel.types[type->element];
  return std::max<uint64_t>(type->bytes, 1);
}

std::string nameElement(const Kernel &kernel, ObjectId object, int64_t offset, uint64_t bytes) {
  return namePart(kernel, object, offset, bytes, std::nullopt);
}

std::string nameArray(const Kernel &kernel, ObjectId object, int64_t offset, uint64_t length) {
  return namePart(kernel, object, offset, 1, length);
}

const SourceType *scalarAt(const Kernel &kernel, ObjectId object, int64_t offset) {
  const SourceType *type = &kernel.types[kernel.objects[object].type];
  while (const uint64_t stride = strideOf(kernel, *type)) {
    takeElements(offset, stride);
    if (type->kind == Kind::Array) {
      type = &kernel.types[type->element];
    } else if (type->kind != Kind::Record) {
      return type;
    } else if (const SourceType::Field *field = fieldAt(kernel, *type, offset, 1)) {
      offset -= static_cast<int64_t>(field->offset);
      type = &kernel.types[field->type];
    } else {
      break;
    }
  }
  return nullptr;
}

} // namespace gpuproof::ir
