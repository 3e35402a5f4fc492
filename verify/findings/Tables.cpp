#include "verify/findings/Tables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace gpuproof::verify {
namespace {

using ir::Opcode;
using Role = TableUse::Role;

/// Anything narrower is data, such as a pixel, whose values repeat.
constexpr unsigned LeastTableWidth = 32;

/// A template that indexes by one type of integer is often made for all of them.
unsigned leastTableWidthOf(const ir::Kernel &kernel) {
  return kernel.name.ends_with('>') ? 8 : LeastTableWidth;
}

bool holdsNarrowElements(const ir::Kernel &kernel, const ir::Object &object) {
  const ir::SourceType &type = kernel.types[object.type];
  return type.kind == ir::SourceType::Kind::Array &&
         8 * kernel.types[type.element].bytes < leastTableWidthOf(kernel);
}

bool isOrdering(Opcode opcode) { return opcode == Opcode::SLess || opcode == Opcode::ULess; }

bool isQuotient(Opcode opcode) {
  return llvm::is_contained({Opcode::UDiv, Opcode::SDiv, Opcode::LShr, Opcode::AShr}, opcode);
}

bool isRemainder(Opcode opcode) {
  return llvm::is_contained({Opcode::URem, Opcode::SRem, Opcode::And}, opcode);
}

/// The operands with which the result moves in step.
llvm::ArrayRef<ir::ValueId> linearOperandsOf(const ir::Instruction &instruction) {
  const llvm::ArrayRef<ir::ValueId> operands = instruction.operands;
  if (instruction.opcode == Opcode::Select)
    return operands.drop_front();
  if (instruction.opcode == Opcode::Collective && operands.size() > 1)
    return operands.slice(1, 1);
  const bool isLinear =
      llvm::is_contained({Opcode::Offset, Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::Shl,
                          Opcode::SExt, Opcode::ZExt, Opcode::Phi},
                         instruction.opcode) ||
      (instruction.opcode == Opcode::Extract && instruction.width >= LeastTableWidth);
  return isLinear ? operands : llvm::ArrayRef<ir::ValueId>();
}

/// The front end leaves each mention of `table[i]` its own load.
bool isSameExpression(const ir::Kernel &kernel, ir::ValueId first, ir::ValueId second) {
  llvm::SetVector<std::pair<ir::ValueId, ir::ValueId>> pairs;
  pairs.insert({first, second});
  for (size_t done = 0; done < pairs.size();) {
    const auto [a, b] = pairs[done++];
    if (a == b)
      continue;
    if (kernel[a].opcode != kernel[b].opcode || kernel[a].opcode == Opcode::Phi ||
        kernel[a].detail != kernel[b].detail ||
        kernel[a].operands.size() != kernel[b].operands.size())
      return false;
    for (const auto [mine, theirs] : llvm::zip(kernel[a].operands, kernel[b].operands))
      pairs.insert({mine, theirs});
  }
  return true;
}

} // namespace

Tables::Tables(const analysis::Facts &facts)
    : facts(facts), kernel(facts.kernel), stored(kernel.objects.size()) {
  for (const ir::Block &block : kernel.blocks)
    llvm::append_range(live, block.instructions);
  for (const ir::ObjectId id : kernel.objects.ids())
    if (const ir::Object &object = kernel.objects[id];
        (object.space == ir::Space::Global || object.space == ir::Space::Constant) &&
        object.initializer.empty() && !object.fill && !holdsNarrowElements(kernel, object))
      open.insert(id);

  for (const ir::ValueId id : live) {
    const ir::Instruction &each = kernel[id];
    if (each.opcode == Opcode::Store)
      for (const ir::ObjectId object : facts.pointsTo.targets(each.operands[0]))
        if (kernel.objects[object].space != ir::Space::Global)
          stored[object].push_back(each.operands[1]);
    if (each.opcode == Opcode::ValueRange)
      open.erase(each.as<ir::ExtentOf>().object);
    if (each.opcode == Opcode::Require || each.opcode == Opcode::Assume)
      for (const ir::ValueId part : slice(each.operands[0]))
        if (kernel[part].opcode == Opcode::Load)
          for (const ir::ObjectId object : facts.pointsTo.targets(kernel[part].operands[0]))
            open.erase(object);
  }
}

/// The value and all that it is computed from, up to the accesses.
Tables::Values Tables::slice(ir::ValueId value) const {
  Values parts;
  parts.insert(value);
  for (size_t done = 0; done < parts.size(); ++done)
    if (const ir::Instruction &part = kernel[parts[done]]; !isEffect(part.opcode))
      parts.insert_range(part.operands);
  return parts;
}

llvm::SmallVector<ir::ValueId> Tables::instructionsOf(ir::LoopId loop) const {
  return llvm::filter_to_vector(
      live, [&](ir::ValueId id) { return kernel.loops[loop].contains(facts.flow.blockOf(id)); });
}

std::optional<ir::LoopId> Tables::loopOfCounter(ir::ValueId value) const {
  if (kernel[value].opcode != Opcode::Phi)
    return std::nullopt;
  const ir::BlockId block = facts.flow.blockOf(value);
  const std::optional<ir::LoopId> loop = kernel.blocks[block].loop;
  return loop && kernel.loops[*loop].header == block ? loop : std::nullopt;
}

/// What the loop compares its counter with, or else what its first test compares.
llvm::SmallVector<ir::ValueId> Tables::boundsOf(ir::ValueId counter, ir::LoopId loop) const {
  llvm::SmallVector<ir::ValueId> bounds;
  for (const ir::ValueId id : instructionsOf(loop))
    if (const ir::Instruction &test = kernel[id]; isOrdering(test.opcode))
      for (const size_t side : {0, 1})
        if (slice(test.operands[side]).contains(counter))
          bounds.push_back(test.operands[1 - side]);
  if (const std::optional<ir::ValueId> test = kernel.blocks[kernel.loops[loop].header].condition;
      bounds.empty() && test && isOrdering(kernel[*test].opcode))
    llvm::append_range(bounds, kernel[*test].operands);
  return bounds;
}

/// The loads of a binary search: the loop halves its way to an address that depends on `place`, and
/// chooses the next `place`.
llvm::SmallVector<ir::ValueId> Tables::probesOf(ir::ValueId place, ir::LoopId loop) const {
  const auto isInLoop = [&](ir::ValueId id) {
    return kernel[id].opcode != Opcode::Constant &&
           kernel.loops[loop].contains(facts.flow.blockOf(id));
  };
  const auto isChoice = [&](ir::ValueId id) {
    return isInLoop(id) && (kernel[id].opcode == Opcode::Select ||
                            (kernel[id].opcode == Opcode::Phi && !loopOfCounter(id)));
  };
  const auto isHalving = [&](ir::ValueId id) {
    return isQuotient(kernel[id].opcode) && isInLoop(id);
  };
  if (llvm::none_of(slice(place), isChoice))
    return {};
  return llvm::filter_to_vector(instructionsOf(loop), [&](ir::ValueId id) {
    if (kernel[id].opcode != Opcode::Load)
      return false;
    const Values address = slice(kernel[id].operands[0]);
    return address.contains(place) && llvm::any_of(address, isHalving);
  });
}

/// The loads that the loop tests as its counter moves them on, if it never tests the counter.
llvm::SmallVector<ir::ValueId> Tables::sentinelsOf(ir::ValueId counter, ir::LoopId loop) const {
  Values tested;
  for (const ir::BlockId block : kernel.blocks.ids())
    if (const std::optional<ir::ValueId> test = kernel.blocks[block].condition;
        test && kernel.loops[loop].contains(block))
      tested.insert_range(slice(*test));
  if (tested.contains(counter))
    return {};
  return llvm::filter_to_vector(tested, [&](ir::ValueId id) {
    return kernel[id].opcode == Opcode::Load && slice(kernel[id].operands[0]).contains(counter);
  });
}

std::vector<TableUse> Tables::trace(ir::ValueId value, bool throughPrivate) const {
  std::vector<TableUse> uses;
  llvm::SetVector<std::pair<ir::ValueId, Role>> reached;
  const auto follow = [&](llvm::ArrayRef<ir::ValueId> sources, Role role) {
    for (const ir::ValueId source : sources)
      reached.insert({source, role});
  };
  const auto isChosenByData = [&](ir::ValueId address) {
    return llvm::any_of(slice(address),
                        [&](ir::ValueId id) { return kernel[id].opcode == Opcode::Load; });
  };
  follow(value, Role::Index);
  for (size_t done = 0; done < reached.size();) {
    const auto [id, role] = reached[done++];
    const ir::Instruction &part = kernel[id];
    follow(linearOperandsOf(part), role);
    if (isQuotient(part.opcode))
      follow(part.operands[0], role == Role::Index ? Role::Quotient : role);
    if (isRemainder(part.opcode) && role == Role::Index)
      follow(part.operands[0], Role::Remainder);
    if (const std::optional<ir::LoopId> loop = loopOfCounter(id);
        loop && (role == Role::Index || role == Role::Length)) {
      const llvm::SmallVector<ir::ValueId> probes = probesOf(id, *loop);
      follow(probes, Role::SearchKey);
      if (probes.empty())
        follow(boundsOf(id, *loop), Role::Length);
      follow(sentinelsOf(id, *loop), Role::Sentinel);
    }

    const bool isTicket = part.opcode == Opcode::Atomic && role == Role::Index &&
                          part.as<ir::AtomicAccess>().operation == ir::AtomicOperation::Add;
    if (part.opcode != Opcode::Load && !isTicket)
      continue;
    if (isTicket)
      follow(part.operands[0], Role::CounterIndex);
    for (const ir::ObjectId object : facts.pointsTo.targets(part.operands[0])) {
      if (!isTicket && (throughPrivate || kernel.objects[object].space != ir::Space::Private))
        follow(stored[object], role);
      if (open.contains(object) && part.width >= leastTableWidthOf(kernel) &&
          (isTicket ? isChosenByData(part.operands[0])
                    : !facts.pointsTo.written().test(indexOf(object))))
        uses.push_back({isTicket ? Role::Cursor : role, object, id});
    }
  }
  return uses;
}

/// Whether the value is made of constants and arguments alone.
bool Tables::isLimit(ir::ValueId value) const {
  return llvm::none_of(slice(value), [&](ir::ValueId id) {
    const Opcode opcode = kernel[id].opcode;
    return isEffect(opcode) || opcode == Opcode::Launch || opcode == Opcode::Phi;
  });
}

bool Tables::isChecked(const TableUse &use) const {
  const auto isSign = [&](ir::ValueId limit) {
    const auto *bits = std::get_if<ir::Bits>(&kernel[limit].detail);
    return kernel[limit].opcode == Opcode::Constant && bits->value <= 1;
  };
  const auto holdsElement = [&](ir::ValueId tested) {
    // The fields of a private structure are not told apart, so all would seem to be tested.
    return llvm::any_of(trace(tested, /*throughPrivate=*/false), [&](const TableUse &other) {
      return llvm::is_contained({Role::Index, Role::Quotient, Role::Cursor}, other.role) &&
             isSameExpression(kernel, other.access, use.access);
    });
  };
  return llvm::any_of(live, [&](ir::ValueId id) {
    const ir::Instruction &test = kernel[id];
    return isOrdering(test.opcode) && llvm::any_of(std::array{0, 1}, [&](size_t side) {
             const ir::ValueId limit = test.operands[side];
             return isLimit(limit) && !isSign(limit) && holdsElement(test.operands[1 - side]);
           });
  });
}

bool Tables::isIndirect(const TableUse &use) const {
  return llvm::any_of(live, [&](ir::ValueId id) {
    return kernel[id].opcode == Opcode::Load && slice(kernel[id].operands[0]).contains(use.access);
  });
}

bool Tables::differsWithin(const TableUse &use, bool isSameBlock) const {
  using enum ir::LaunchValue;
  return llvm::any_of(slice(kernel[use.access].operands[0]), [&](ir::ValueId id) {
    const auto *read = std::get_if<ir::LaunchQuery>(&kernel[id].detail);
    return read != nullptr &&
           (read->value == GlobalId || read->value == (isSameBlock ? ThreadId : BlockId));
  });
}

std::map<ir::ObjectId, std::set<uint64_t>> Tables::listedCases() const {
  std::map<ir::ObjectId, std::set<uint64_t>> cases;
  for (const ir::ValueId id : live)
    if (const ir::Instruction &test = kernel[id];
        test.opcode == Opcode::Equal && kernel[test.operands[0]].opcode == Opcode::Load &&
        kernel[test.operands[1]].opcode == Opcode::Constant)
      for (const TableUse &use : usesIn(test.operands[0]))
        if (use.role == Role::Index)
          cases[use.table].insert(kernel[test.operands[1]].as<ir::Bits>().value);
  return cases;
}

} // namespace gpuproof::verify
