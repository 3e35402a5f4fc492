// Promotes private objects to SSA values.
#include "ir/Element.h"
#include "ir/Fold.h"
#include "ir/transforms/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace gpuproof::ir {
namespace {

/// An object is cut wherever an access starts or ends. A slot is the bytes between two cuts, so
/// every access covers whole slots.
struct Candidate {
  bool escapes = false;
  llvm::SmallVector<uint64_t, 2> cuts;
  unsigned firstSlot = 0;
};

struct Slot {
  ObjectId object;
  uint64_t offset;
  uint64_t bytes;
};

class Promoter {
public:
  explicit Promoter(Builder &builder)
      : builder(builder), kernel(builder.kernel), candidates(kernel.objects.size()),
        phis(kernel.blocks.size()) {}

  bool run() {
    for (const Block &block : kernel.blocks)
      for (const ValueId value : block.instructions)
        noteUses(kernel[value]);
    cutSlots();
    if (slots.empty())
      return false;
    for (const BlockId block : kernel.blocks.ids())
      rewrite(block);
    completePhis();
    replacements.apply(kernel);
    return true;
  }

private:
  /// The bytes that a load or store touches.
  uint64_t bytesOf(const Instruction &access) const {
    return (access.opcode == Opcode::Load ? access.width : builder.widthOf(access.operands[1])) / 8;
  }

  static bool isAccess(const Instruction &instruction) {
    return instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
  }

  /// Whether this use of an address neither touches the object nor lets the address get away.
  bool isHarmless(const Instruction &user, size_t position) const {
    if (user.opcode == Opcode::Offset)
      return position == 0 && builder.opcodeOf(user.operands[0]) == Opcode::Address &&
             builder.constantOf(user.operands[1]);
    return roleOf(user, position) == Role::Label;
  }

  void noteUses(const Instruction &user) {
    for (const auto [position, operand] : llvm::enumerate(user.operands)) {
      const auto address = fixedAddressOf(builder, operand);
      if (!address || isHarmless(user, position))
        continue;
      const Object &object = kernel.objects[address->object];
      Candidate &candidate = candidates[address->object];
      if (object.space == Space::Private && isAccess(user) && position == 0 &&
          address->fits(bytesOf(user), object.bytes.value_or(0))) {
        candidate.cuts.push_back(address->offset);
        candidate.cuts.push_back(address->offset + bytesOf(user));
      } else {
        candidate.escapes = true;
      }
    }
  }

  void cutSlots() {
    for (const ObjectId object : candidates.ids()) {
      Candidate &candidate = candidates[object];
      auto &cuts = candidate.cuts;
      if (candidate.escapes)
        cuts.clear();
      llvm::sort(cuts);
      cuts.erase(llvm::unique(cuts), cuts.end());
      candidate.firstSlot = slots.size();
      for (size_t i = 1; i < cuts.size(); ++i)
        slots.push_back({object, cuts[i - 1], cuts[i] - cuts[i - 1]});
    }
  }

  auto slotsOf(FixedAddress address, uint64_t bytes) const {
    const Candidate &candidate = candidates[address.object];
    const auto slotAt = [&](uint64_t offset) -> unsigned {
      return candidate.firstSlot +
             (llvm::lower_bound(candidate.cuts, offset) - candidate.cuts.begin());
    };
    return llvm::seq(slotAt(address.offset), slotAt(address.offset + bytes));
  }

  void rewrite(BlockId block) {
    builder.enter(block);
    for (const ValueId value : std::exchange(kernel.blocks[block].instructions, {})) {
      const Instruction instruction = kernel[value];
      const auto address = isAccess(instruction) || instruction.opcode == Opcode::LifetimeStart
                               ? fixedAddressOf(builder, instruction.operands[0])
                               : std::nullopt;
      builder.location = instruction.location;
      if (!address || candidates[address->object].cuts.empty())
        kernel.blocks[block].instructions.push_back(value);
      else if (instruction.opcode == Opcode::Load)
        replacements.add(value, read(*address, bytesOf(instruction)));
      else if (instruction.opcode == Opcode::Store)
        write(*address, replacements.resolve(instruction.operands[1]));
      else
        forget(address->object);
    }
  }

  ValueId read(FixedAddress address, uint64_t bytes) {
    Scalars parts;
    for (const unsigned slot : slotsOf(address, bytes))
      parts.push_back(latestValue(slot, builder.block()));
    ValueId whole = parts.front();
    for (const ValueId part : llvm::drop_begin(parts))
      whole = builder.concat(whole, part);
    return whole;
  }

  void write(FixedAddress address, ValueId value) {
    for (const unsigned slot : slotsOf(address, builder.widthOf(value) / 8))
      latest[{slot, builder.block()}] =
          builder.extract(value, (slots[slot].offset - address.offset) * 8, slots[slot].bytes * 8);
  }

  void forget(ObjectId object) {
    for (const unsigned slot : slotsOf({object, 0}, candidates[object].cuts.back()))
      if (slots[slot].bytes <= 8) { // A longer one is a gap between accesses.
        const ValueId value = kernel.values.add(unwritten(slots[slot]));
        kernel.blocks[builder.block()].instructions.push_back(value);
        latest[{slot, builder.block()}] = value;
      }
  }

  Instruction unwritten(const Slot &slot) const {
    const auto offset = static_cast<int64_t>(slot.offset);
    const bool isPadding = llvm::all_of(llvm::seq<int64_t>(slot.bytes), [&](int64_t byte) {
      return useOfByte(kernel, slot.object, offset + byte) == ByteUse::Padding;
    });
    return {.opcode = isPadding ? Opcode::Havoc : Opcode::Undefined,
            .width = static_cast<unsigned>(slot.bytes * 8),
            .detail =
                isPadding ? Detail() : Text{nameElement(kernel, slot.object, offset, slot.bytes)},
            .location = kernel.objects[slot.object].location};
  }

  /// What the slot holds at the end of the block, or of as much of it as has been rewritten. Where
  /// the block has not set it, that is a new phi; most of these turn out trivial and fold.
  ValueId latestValue(unsigned slot, BlockId block) {
    const auto [entry, isNew] = latest.try_emplace({slot, block});
    if (isNew) {
      const Instruction phi{.opcode = Opcode::Phi,
                            .width = static_cast<unsigned>(slots[slot].bytes * 8),
                            .location = builder.location};
      entry->second = kernel.values.add(block == Builder::Entry ? unwritten(slots[slot]) : phi);
      phis[block].push_back(entry->second);
      incomplete.push_back({entry->second, slot, block});
    }
    return entry->second;
  }

  void completePhis() {
    while (!incomplete.empty()) {
      const auto [phi, slot, block] = incomplete.pop_back_val();
      builder.location = kernel[phi].location;
      for (BlockId source : kernel.blocks[block].predecessors) {
        while (kernel.blocks[source].predecessors.size() == 1 && !latest.contains({slot, source}))
          source = kernel.blocks[source].predecessors[0];
        builder.addIncoming(phi, latestValue(slot, source));
      }
    }
    for (const BlockId block : kernel.blocks.ids()) {
      auto &instructions = kernel.blocks[block].instructions;
      instructions.insert(instructions.begin(), phis[block].begin(), phis[block].end());
    }
  }

  struct IncompletePhi {
    ValueId phi;
    unsigned slot;
    BlockId block;
  };

  Builder &builder;
  Kernel &kernel;
  Table<ObjectId, Candidate> candidates;
  std::vector<Slot> slots;
  llvm::DenseMap<std::pair<unsigned, BlockId>, ValueId> latest;
  Table<BlockId, std::vector<ValueId>> phis;
  llvm::SmallVector<IncompletePhi> incomplete;
  Replacements replacements;
};

} // namespace

bool promote(Builder &builder) { return Promoter(builder).run(); }

} // namespace gpuproof::ir
