// Turns the 32-bit addresses that PTX takes for shared memory back into pointers.
//
// Such an address is the low half of a pointer, with arithmetic on it. Each step of that arithmetic
// gets a twin that moves the pointer as far, so the two always agree in their low halves. No two
// bytes of shared memory do, so a twin that stays inside its object names the address's byte.
#include "ir/transforms/Passes.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace gpuproof::ir {
namespace {

using Slice = llvm::DenseSet<ValueId>;

class Recovery {
public:
  explicit Recovery(Builder &builder)
      : b(builder), kernel(builder.kernel), order(reversePostOrder(kernel)) {}

  void run() {
    // The order may put the loads of an array before its stores.
    for (size_t arrays = SIZE_MAX; std::exchange(arrays, stored.size()) != stored.size();) {
      addresses.clear();
      for (const BlockId id : order)
        for (const ValueId value : kernel.blocks[id].instructions)
          classify(value);
    }
    for (const BlockId id : order)
      for (const ValueId value : kernel.blocks[id].instructions)
        if (isRequest(value))
          demand(value);
    for (const BlockId id : order)
      addTwins(id);
    for (const ValueId phi : phis)
      for (size_t index = 0; index < kernel[phi].operands.size(); ++index)
        b.addIncoming(twinOf(phi), twinOf(b.operandOf(phi, index)));
    replacements.apply(kernel);
  }

private:
  bool isRequest(ValueId value) const { return b.pseudoOf(value) == Pseudo::SharedAddress; }

  bool isAddress(ValueId value) const {
    return addresses.contains(value) ||
           (b.opcodeOf(value) == Opcode::Address &&
            kernel.objects[kernel[value].as<ObjectId>()].space == Space::Shared);
  }

  /// The operands from which the value has its object, if it is an address. A load has none.
  Scalars sourcesOf(ValueId value) const {
    const Instruction &instruction = kernel[value];
    const llvm::ArrayRef<ValueId> operands = instruction.operands;
    if (instruction.width < 32)
      return {};
    switch (instruction.opcode) {
    case Opcode::Phi:
    case Opcode::ZExt:
    case Opcode::SExt:
      return Scalars(operands);
    case Opcode::Select:
      return Scalars(operands.drop_front());
    case Opcode::Offset:
    case Opcode::MapSharedRank:
      return {operands[0]};
    case Opcode::Extract:
      return Scalars(operands.take_front(instruction.as<Bits>().value == 0 ? 1 : 0));
    case Opcode::Sub:
      return Scalars(operands.take_front(isAddress(operands[1]) ? 0 : 1));
    case Opcode::Add:
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      if (isAddress(operands[0]) == isAddress(operands[1]))
        return {};
      return {operands[isAddress(operands[0]) ? 0 : 1]};
    default:
      return Scalars(operands.take_front(isRequest(value) ? 1 : 0));
    }
  }

  /// The private array that an access goes to.
  std::optional<ObjectId> arrayOf(ValueId access) const {
    const Scalars roots = rootsOf(kernel, b.operandOf(access, 0));
    if (roots.size() != 1 || b.opcodeOf(roots[0]) != Opcode::Address)
      return std::nullopt;
    const ObjectId object = kernel[roots[0]].as<ObjectId>();
    return kernel.objects[object].space == Space::Private ? std::optional(object) : std::nullopt;
  }

  void classify(ValueId value) {
    if (b.opcodeOf(value) == Opcode::Store && isAddress(b.operandOf(value, 1))) {
      if (const auto array = arrayOf(value))
        stored[*array].push_back(b.operandOf(value, 1));
    } else if (b.opcodeOf(value) == Opcode::Load && b.widthOf(value) >= 32) {
      if (const auto array = arrayOf(value); array && stored.contains(*array))
        addresses[value] = {};
    } else if (const Scalars sources = sourcesOf(value);
               llvm::any_of(sources, [&](ValueId source) { return isAddress(source); })) {
      addresses[value] = sources;
    }
  }

  /// All that an address is computed from, or nothing if some of that is no address.
  std::optional<Slice> sliceOf(ValueId address, bool throughArrays) const {
    Slice slice;
    for (Scalars pending{address}; !pending.empty();) {
      const ValueId value = pending.pop_back_val();
      if (!isAddress(value))
        return std::nullopt;
      if (!slice.insert(value).second)
        continue;
      llvm::append_range(pending, addresses.lookup(value));
      if (throughArrays && b.opcodeOf(value) == Opcode::Load)
        llvm::append_range(pending, stored.lookup(arrayOf(value).value_or(ObjectId())));
    }
    return slice;
  }

  /// The start of the one object that an address comes from.
  std::optional<ValueId> baseOf(ValueId address) const {
    Scalars found;
    for (const ValueId value : sliceOf(address, /*throughArrays=*/true).value_or(Slice()))
      if (b.opcodeOf(value) == Opcode::Address || b.opcodeOf(value) == Opcode::MapSharedRank)
        found.push_back(value);
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  }

  void demand(ValueId request) {
    const auto slice = sliceOf(request, /*throughArrays=*/false);
    if (!slice)
      return;
    for (const ValueId value : *slice) {
      if (b.opcodeOf(value) != Opcode::Load)
        continue;
      const auto base = baseOf(value);
      if (!base)
        return;
      bases[value] = *base;
    }
    needed.insert_range(*slice);
  }

  ValueId twinOf(ValueId value) const { return twins.lookup_or(value, value); }

  ValueId moved(ValueId pointer, ValueId distance) {
    return b.binary(Opcode::Offset, pointer, b.resize(distance, 64, /*isSigned=*/true));
  }

  ValueId movedLike(ValueId from, ValueId to) {
    const ValueId start = b.resize(from, 32);
    return moved(twinOf(from), b.binary(Opcode::Sub, b.resize(to, 32), start));
  }

  /// A swizzle that changes only bits below the object's alignment can as well work on the offset,
  /// and then does not depend on where the object lies.
  ValueId swizzled(ValueId value, ValueId source) {
    const Opcode opcode = b.opcodeOf(value);
    const auto mask = b.constantOf(otherOperand(value, source));
    const auto base = mask ? baseOf(value) : std::nullopt;
    if (!mask || !base ||
        static_cast<uint32_t>(opcode == Opcode::And ? ~*mask : *mask) >=
            kernel.objects[kernel[*base].as<ObjectId>()].alignment)
      return movedLike(source, value);
    const ValueId offset = b.resize(b.binary(Opcode::Sub, twinOf(source), *base), 32);
    return moved(*base, b.binary(opcode, offset, b.constant(32, *mask)));
  }

  ValueId otherOperand(ValueId value, ValueId source) const {
    return b.operandOf(value, b.operandOf(value, 0) == source ? 1 : 0);
  }

  ValueId makeTwin(ValueId value) {
    const Opcode opcode = b.opcodeOf(value);
    if (opcode == Opcode::Load)
      return movedLike(bases.lookup(value), value);
    const Scalars sources = addresses.lookup(value);
    const ValueId first = twinOf(sources[0]);
    switch (opcode) {
    case Opcode::Select:
      return b.select(b.operandOf(value, 0), first, twinOf(sources[1]));
    case Opcode::Offset:
    case Opcode::MapSharedRank:
      return first == sources[0] ? value : b.binary(opcode, first, b.operandOf(value, 1));
    case Opcode::Add:
      return moved(first, otherOperand(value, sources[0]));
    case Opcode::Sub:
      return movedLike(sources[0], value);
    case Opcode::And:
    case Opcode::Or:
    case Opcode::Xor:
      return swizzled(value, sources[0]);
    default:
      return first;
    }
  }

  void addTwins(BlockId id) {
    b.enter(id);
    for (const ValueId value : std::exchange(kernel.blocks[id].instructions, {})) {
      if (!needed.contains(value) || !isRequest(value))
        kernel.blocks[id].instructions.push_back(value);
      if (!needed.contains(value))
        continue;
      b.location = kernel[value].location;
      const bool isPhi = b.opcodeOf(value) == Opcode::Phi;
      const ValueId twin = isPhi ? b.addPhi(id, PointerWidth) : makeTwin(value);
      twins[value] = twin;
      if (isPhi)
        phis.push_back(value);
      if (isRequest(value))
        replacements.add(value, twin);
    }
  }

  Builder &b;
  Kernel &kernel;
  std::vector<BlockId> order;
  /// With their sources.
  llvm::DenseMap<ValueId, Scalars> addresses;
  /// The addresses that are put in each private array.
  llvm::DenseMap<ObjectId, Scalars> stored;
  llvm::DenseMap<ValueId, ValueId> bases;
  Slice needed;
  llvm::DenseMap<ValueId, ValueId> twins;
  Scalars phis;
  Replacements replacements;
};

} // namespace

void recoverSharedPointers(Builder &builder) { Recovery(builder).run(); }

} // namespace gpuproof::ir
