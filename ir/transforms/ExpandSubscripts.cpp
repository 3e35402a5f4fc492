// Rewrites `buffers[k & 1]` as a choice between `buffers[0]` and `buffers[1]`.
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {
namespace {

constexpr uint64_t MaxElements = 8;

/// A byte offset of the form `constant + index * stride`.
struct LinearOffset {
  uint64_t constant = 0;
  std::optional<ValueId> index;
  uint64_t stride = 0;

  /// Returns false if the sum no longer has this form.
  bool add(const Builder &b, ValueId term, unsigned depth = 0) {
    constexpr unsigned MaxDepth = 8;
    if (const auto bits = b.constantOf(term)) {
      constant += *bits;
      return true;
    }
    if (b.opcodeOf(term) == Opcode::Add && depth < MaxDepth)
      return add(b, b.operandOf(term, 0), depth + 1) && add(b, b.operandOf(term, 1), depth + 1);
    if (index || b.opcodeOf(term) != Opcode::Mul)
      return false;
    index = b.operandOf(term, 0);
    stride = b.constantOf(b.operandOf(term, 1)).value_or(0);
    return stride != 0;
  }
};

struct ArrayPart {
  uint64_t start;
  uint64_t length;
};

/// An event's type is a pointer too.
bool holdsPointer(const Kernel &kernel, TypeId id) {
  const SourceType &type = kernel.types[id];
  if (type.kind == SourceType::Kind::Array)
    return holdsPointer(kernel, type.element);
  return type.kind == SourceType::Kind::Pointer ||
         llvm::any_of(type.fields,
                      [&](const auto &field) { return holdsPointer(kernel, field.type); });
}

/// The small array with pointers in it that lies around `offset` and has this stride.
std::optional<ArrayPart> findArray(const Kernel &kernel, TypeId id, uint64_t start, uint64_t offset,
                                   uint64_t stride) {
  const SourceType &type = kernel.types[id];
  if (offset < start || offset - start >= type.bytes)
    return std::nullopt;
  if (type.kind == SourceType::Kind::Array) {
    const uint64_t bytes = kernel.types[type.element].bytes;
    if (bytes > stride)
      return findArray(kernel, type.element, offset - ((offset - start) % bytes), offset, stride);
    if (bytes == stride && type.bytes / stride <= MaxElements && holdsPointer(kernel, id))
      return ArrayPart{start, type.bytes / stride};
  }
  for (const auto &field : type.fields)
    if (const auto array = findArray(kernel, field.type, start + field.offset, offset, stride))
      return array;
  return std::nullopt;
}

class Expander {
public:
  explicit Expander(Builder &builder) : b(builder), kernel(builder.kernel) {}

  void run() {
    for (const BlockId block : kernel.blocks.ids()) {
      b.enter(block);
      checks.clear();
      for (const ValueId value : std::exchange(kernel.blocks[block].instructions, {})) {
        const Opcode opcode = b.opcodeOf(value);
        if (opcode == Opcode::CheckIndex)
          checks.push_back(value);
        if ((opcode != Opcode::Load && opcode != Opcode::Store) || !expand(value))
          kernel.blocks[block].instructions.push_back(value);
      }
    }
    replacements.apply(kernel);
  }

private:
  bool expand(ValueId value) {
    const Instruction access = kernel[value];
    const ValueId pointer = access.operands[0];
    if (b.opcodeOf(pointer) != Opcode::Offset || access.has<AtLaunch>())
      return false;
    const ValueId base = b.operandOf(pointer, 0);
    if (b.opcodeOf(base) != Opcode::Address)
      return false;
    const Object &object = kernel.objects[kernel[base].as<ObjectId>()];
    LinearOffset offset;
    if (object.space != Space::Private || !offset.add(b, b.operandOf(pointer, 1)) || !offset.index)
      return false;
    const auto array = findArray(kernel, object.type, 0, offset.constant, offset.stride);
    if (!array)
      return false;

    b.location = access.location;
    const uint64_t inside = offset.constant - array->start;
    const ValueId index =
        b.binary(Opcode::Add, *offset.index, b.constant(64, inside / offset.stride));
    const ValueId first = b.offset(base, static_cast<int64_t>(array->start));
    // The choice below is faithful only for an index inside the array, so that must be proved.
    if (!isChecked(index, array->length))
      b.checkIndex({index, b.constant(64, array->length), first});

    Scalars places;
    for (uint64_t i = 0; i < array->length; ++i)
      places.push_back(
          b.offset(first, static_cast<int64_t>((i * offset.stride) + (inside % offset.stride))));
    if (access.opcode == Opcode::Load)
      replacements.add(value, loadChosen(places, index, access.width));
    else
      storeChosen(places, index, access.operands[1]);
    return true;
  }

  ValueId loadChosen(llvm::ArrayRef<ValueId> places, ValueId index, unsigned width) {
    ValueId chosen = b.load(places.back(), width);
    for (size_t i = places.size() - 1; i-- > 0;) {
      const ValueId held = b.load(places[i], width);
      chosen = b.select(b.equal(index, b.constant(64, i)), held, chosen);
    }
    return chosen;
  }

  void storeChosen(llvm::ArrayRef<ValueId> places, ValueId index, ValueId stored) {
    for (const auto [i, place] : llvm::enumerate(places)) {
      const ValueId held = b.load(place, b.widthOf(stored));
      b.store(place, b.select(b.equal(index, b.constant(64, i)), stored, held));
    }
  }

  /// Whether this block has just made the same check, on its own extension of the index.
  bool isChecked(ValueId index, uint64_t length) const {
    constexpr size_t Recent = 8;
    const Opcode opcode = b.opcodeOf(index);
    return llvm::any_of(llvm::ArrayRef(checks).take_back(Recent), [&](ValueId check) {
      const ValueId checked = b.operandOf(check, 0);
      const bool isSameExtension = (opcode == Opcode::SExt || opcode == Opcode::ZExt) &&
                                   b.opcodeOf(checked) == opcode &&
                                   b.operandOf(checked, 0) == b.operandOf(index, 0);
      return b.constantOf(b.operandOf(check, 1)) == length && (checked == index || isSameExtension);
    });
  }

  Builder &b;
  Kernel &kernel;
  std::vector<ValueId> checks;
  Replacements replacements;
};

} // namespace

void expandSubscripts(Builder &builder) { Expander(builder).run(); }

} // namespace gpuproof::ir
