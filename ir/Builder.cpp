#include "ir/Builder.h"

#include "ir/Evaluate.h"
#include "ir/Fold.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace gpuproof::ir {

Builder::Builder(Kernel &kernel) : kernel(kernel), location(kernel.location) { enter(addBlock()); }

Builder Builder::amending(Kernel &kernel) {
  Builder builder(kernel, /*isFinished=*/true);
  builder.insertAtEntry();
  return builder;
}

void Builder::insertAtEntry() {
  // The builder's own leaves stay ahead of what may use them.
  const auto others = llvm::drop_begin(kernel.blocks[Entry].instructions, sharedLeaves.size());
  current = Entry;
  insertionPoint = others.empty() ? std::nullopt : std::optional(*others.begin());
  location = kernel.location;
}

void Builder::insertBefore(BlockId block, ValueId instruction) {
  current = block;
  insertionPoint = instruction;
  location = kernel[instruction].location;
}

void Builder::enter(BlockId block) {
  assert(!isFinished && "the control flow of a finished kernel is fixed");
  current = block;
  sourceOrder.try_emplace(block, sourceOrder.size());
}

void Builder::jump(BlockId target) {
  kernel.blocks[current].successors.push_back(target);
  kernel.blocks[current].location = location;
  kernel.blocks[target].predecessors.push_back(current);
}

void Builder::branch(ValueId condition, BlockId ifTrue, BlockId ifFalse) {
  kernel.blocks[current].condition = condition;
  jump(ifTrue);
  jump(ifFalse);
}

ValueId Builder::addPhi(BlockId block, unsigned width) {
  const ValueId phi =
      kernel.values.add({.opcode = Opcode::Phi, .width = width, .location = location});
  kernel.blocks[block].instructions.push_back(phi);
  return phi;
}

void Builder::when(ValueId condition, llvm::function_ref<void()> body) {
  const BlockId taken = addBlock();
  const BlockId join = addBlock();
  branch(condition, taken, join);
  enter(taken);
  body();
  jump(join);
  enter(join);
}

Scalars Builder::choose(ValueId condition, llvm::function_ref<Scalars()> ifTrue,
                        llvm::function_ref<Scalars()> ifFalse) {
  if (const auto bit = constantOf(condition))
    return *bit != 0 ? ifTrue() : ifFalse();
  const std::array arms{addBlock(), addBlock()};
  const BlockId join = addBlock();
  branch(condition, arms[0], arms[1]);
  Scalars phis;
  for (const BlockId arm : arms) {
    enter(arm);
    for (const auto [index, value] : llvm::enumerate(arm == arms[0] ? ifTrue() : ifFalse())) {
      if (index == phis.size())
        phis.push_back(addPhi(join, widthOf(value)));
      addIncoming(phis[index], value);
    }
    jump(join);
  }
  enter(join);
  return phis;
}

void Builder::repeat(ValueId count, llvm::function_ref<void(ValueId)> body) {
  const BlockId header = addBlock();
  const BlockId inside = addBlock();
  const BlockId exit = addBlock();
  const ValueId index = addPhi(header, 64);
  addIncoming(index, constant(64, 0));
  jump(header);
  enter(header);
  branch(less(index, resize(count, 64), /*isSigned=*/false), inside, exit);
  enter(inside);
  body(index);
  addIncoming(index, noWrap(Opcode::Add, index, constant(64, 1)));
  jump(header);
  enter(exit);
}

std::optional<uint64_t> Builder::constantOf(ValueId value) const {
  if (opcodeOf(value) != Opcode::Constant)
    return std::nullopt;
  return kernel[value].as<Bits>().value;
}

std::optional<Pseudo> Builder::pseudoOf(ValueId value) const {
  const auto found = pseudos.find(value);
  return found != pseudos.end() ? std::optional(found->second) : std::nullopt;
}

ValueId Builder::emit(Opcode opcode, unsigned width, llvm::ArrayRef<ValueId> operands,
                      Detail detail) {
  return append({opcode, width, {operands.begin(), operands.end()}, std::move(detail)});
}

ValueId Builder::append(Instruction instruction) {
  instruction.location = location;
  if (const auto folded = fold(*this, instruction))
    return *folded;
  const ValueId value = kernel.values.add(std::move(instruction));
  std::vector<ValueId> &list = kernel.blocks[current].instructions;
  list.insert(insertionPoint ? llvm::find(list, *insertionPoint) : list.end(), value);
  return value;
}

ValueId Builder::sharedLeaf(Opcode opcode, unsigned width, uint64_t key, Detail detail) {
  const auto [entry, isNew] = sharedLeaves.try_emplace({opcode, width, key});
  if (!isNew)
    return entry->second;
  entry->second = kernel.values.add({opcode, width, {}, std::move(detail), kernel.location});
  if (std::vector<ValueId> &list = kernel.blocks[Entry].instructions; isFinished)
    list.insert(list.begin(), entry->second);
  return entry->second;
}

ValueId Builder::constant(unsigned width, uint64_t bits) {
  bits &= llvm::maskTrailingOnes<uint64_t>(width);
  return sharedLeaf(Opcode::Constant, width, bits, Bits{bits});
}

ValueId Builder::real(unsigned width, double value) {
  return constant(width, encodeFloat(value, width));
}

ValueId Builder::address(ObjectId object) {
  return sharedLeaf(Opcode::Address, PointerWidth, indexOf(object), object);
}

ValueId Builder::launch(LaunchQuery query, unsigned width) {
  const uint64_t key =
      llvm::to_underlying(query.value) << 3 | query.axis << 1 | (query.isPartOfRank ? 1 : 0);
  return sharedLeaf(Opcode::Launch, width, key, query);
}

ValueId Builder::noWrap(Opcode opcode, ValueId a, ValueId b) {
  return emit(opcode, widthOf(a), {a, b}, NoWrap::Signed);
}

ValueId Builder::less(ValueId a, ValueId b, bool isSigned) {
  return emit(isSigned ? Opcode::SLess : Opcode::ULess, 1, {a, b});
}

ValueId Builder::select(ValueId condition, ValueId ifTrue, ValueId ifFalse) {
  return emit(Opcode::Select, widthOf(ifTrue), {condition, ifTrue, ifFalse});
}

ValueId Builder::resize(ValueId a, unsigned width, bool isSigned) {
  if (width <= widthOf(a))
    return extract(a, 0, width);
  return emit(isSigned ? Opcode::SExt : Opcode::ZExt, width, {a});
}

ValueId Builder::extract(ValueId a, unsigned lowestBit, unsigned width) {
  return emit(Opcode::Extract, width, {a}, Bits{lowestBit});
}

ValueId Builder::concat(ValueId low, ValueId high) {
  return emit(Opcode::Concat, widthOf(low) + widthOf(high), {low, high});
}

ValueId Builder::math(MathFunction function, unsigned width, llvm::ArrayRef<ValueId> operands) {
  return emit(Opcode::Math, width, operands, function);
}

ValueId Builder::offset(ValueId pointer, int64_t bytes) {
  return binary(Opcode::Offset, pointer, constant(64, bytes));
}

ValueId Builder::element(ValueId pointer, ValueId index, uint64_t stride) {
  const ValueId wide = resize(index, 64, /*isSigned=*/true);
  return binary(Opcode::Offset, pointer, noWrap(Opcode::Mul, wide, constant(64, stride)));
}

ValueId Builder::access(Instruction scalar, unsigned width, std::optional<AccessMode> mode) {
  if (scalar.shape)
    scalar.operands.front() = offset(scalar.operands.front(), scalar.shape->offset);
  if (scalar.shape == AccessShape{0, width / 8, width / 8})
    scalar.shape.reset();
  if (atLaunch && scalar.opcode == Opcode::Load)
    scalar.detail = AtLaunch();
  else if (mode)
    scalar.detail = *mode;
  return append(std::move(scalar));
}

ValueId Builder::load(ValueId pointer, unsigned width, std::optional<AccessShape> shape,
                      std::optional<AccessMode> mode) {
  const unsigned stored = llvm::alignTo(width, 8);
  return resize(
      access({.opcode = Opcode::Load, .width = stored, .operands = {pointer}, .shape = shape},
             stored, mode),
      width);
}

void Builder::store(ValueId pointer, ValueId value, std::optional<AccessShape> shape,
                    std::optional<AccessMode> mode) {
  const unsigned stored = llvm::alignTo(widthOf(value), 8);
  access({.opcode = Opcode::Store, .operands = {pointer, resize(value, stored)}, .shape = shape},
         stored, mode);
}

void Builder::checkIndex(llvm::ArrayRef<ValueId> operands) {
  if (!atLaunch)
    emit(Opcode::CheckIndex, 0, operands);
}

ValueId Builder::addVariable(uint64_t bytes) {
  const TypeId type = kernel.types.add({.kind = SourceType::Kind::Signed, .bytes = bytes});
  const ObjectId object = kernel.objects.add({"temporary", Space::Private, type, location, bytes});
  declare(object);
  return address(object);
}

ValueId Builder::counter(Counter which) {
  const auto [entry, isNew] = counters.try_emplace(which);
  if (isNew) {
    const BlockId interrupted = std::exchange(current, Entry);
    entry->second = addVariable(8);
    store(entry->second, constant(64, 0));
    current = interrupted;
  }
  return entry->second;
}

ValueId Builder::count(Counter which) {
  const ValueId before = load(counter(which), 64);
  const ValueId after = noWrap(Opcode::Add, before, constant(64, 1));
  store(counter(which), after);
  return after;
}

ValueId Builder::defer(Pseudo kind, unsigned width, llvm::ArrayRef<ValueId> operands,
                       std::string construct) {
  const ValueId value = emit(Opcode::Unsupported, width, operands, Text{std::move(construct)});
  pseudos[value] = kind;
  return value;
}

void Builder::listAssumption(llvm::StringRef sentence) {
  if (!llvm::is_contained(kernel.assumptions, sentence))
    kernel.assumptions.emplace_back(sentence);
}

void Builder::unsupported(std::string construct) {
  emit(Opcode::Unsupported, 0, {}, Text{std::move(construct)});
}

} // namespace gpuproof::ir
