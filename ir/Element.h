// Names bytes of an object as the source would.
#pragma once

#include "ir/Kernel.h"

namespace gpuproof::ir {

/// The smallest named part of `object` that holds these bytes, such as `tile[3][0]` or `p[2].x`.
/// The offset may lie outside the object, which shows in the outermost subscript.
std::string nameElement(const Kernel &kernel, ObjectId object, int64_t offset, uint64_t bytes);

/// The array of `length` elements that starts at this offset of `object`, such as `tile[3]`.
std::string nameArray(const Kernel &kernel, ObjectId object, int64_t offset, uint64_t length);

/// The scalar type at this offset of `object`, if the source gives one.
const SourceType *scalarAt(const Kernel &kernel, ObjectId object, int64_t offset);

/// What a byte of an object is for. In a union, it is the last of these that some member makes it.
enum class ByteUse : uint8_t { Padding, BitFieldsOrPadding, Value };

ByteUse useOfByte(const Kernel &kernel, ObjectId object, int64_t offset);

/// The size of the object's elements, after which the uses of its bytes repeat. At least 1.
uint64_t periodOf(const Kernel &kernel, ObjectId object);

} // namespace gpuproof::ir
