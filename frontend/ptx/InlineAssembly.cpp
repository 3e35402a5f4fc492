// Lowers inline PTX: its registers become private variables, and its labels blocks.
#include "frontend/builtins/Builtins.h"
#include "frontend/builtins/Synchronisation.h"
#include "frontend/ptx/Instruction.h"
#include "frontend/ptx/Ptx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace gpuproof::frontend {
namespace ptx {

class Registers {
public:
  struct Register {
    /// The address of its variable, or the value of an input.
    ValueId value;
    unsigned width;
    bool isInput = false;
  };

  explicit Registers(Builder &b) : b(b), scopes(1) {}

  void open() { scopes.emplace_back(); }
  void close() { scopes.resize(std::max<size_t>(scopes.size() - 1, 1)); }
  /// It holds an arbitrary value until it is written.
  Register declare(llvm::StringRef name, unsigned width) {
    return scopes.back()[name] = {b.addVariable(llvm::divideCeil(width, 8)), width};
  }
  void bind(llvm::StringRef name, Register target) { scopes.back()[name] = target; }

  std::optional<Register> find(llvm::StringRef name) const {
    for (const llvm::StringMap<Register> &scope : llvm::reverse(scopes))
      if (const auto found = scope.find(name); found != scope.end())
        return found->second;
    return std::nullopt;
  }

  /// The carry flag is followed only from one statement to the next.
  std::optional<ValueId> carryIn;
  std::optional<ValueId> carryOut;

private:
  Builder &b;
  std::vector<llvm::StringMap<Register>> scopes;
};

namespace {

/// PTX ISA: "Constants".
std::optional<ValueId> literal(Builder &b, llvm::StringRef text, unsigned width) {
  uint64_t bits = 0;
  if (text == "WARP_SZ")
    return b.constant(width, ir::WarpLanes);
  if (text.consume_front_insensitive("0f") || text.consume_front_insensitive("0d"))
    return text.getAsInteger(16, bits) ? std::nullopt : std::optional(b.constant(width, bits));
  if (double real = 0; text.contains('.') && width >= 32 && !text.getAsDouble(real))
    return b.real(width, real);
  const bool isNegative = text.consume_front("-");
  if (text.rtrim("Uu").getAsInteger(0, bits))
    return std::nullopt;
  return b.constant(width, isNegative ? -bits : bits);
}

/// `.reg .b32 a, b<4>;`
bool declareRegisters(const Step &step) {
  constexpr unsigned MaxNumbered = 256;
  const auto types = step.types();
  if (!step.opcode.starts_with(".reg") || types.size() != 1 || step.modifiers.size() != 1)
    return false;
  for (const llvm::StringRef operand : step.operands) {
    const auto [stem, range] = operand.split('<');
    unsigned count = 0;
    if (range.empty())
      step.registers.declare(stem, types[0].width);
    else if (range.drop_back().getAsInteger(10, count) || count > MaxNumbered)
      return false;
    for (unsigned index = 0; index < count; ++index)
      step.registers.declare(stem.str() + std::to_string(index), types[0].width);
  }
  return true;
}

bool isBranch(const Statement &statement) {
  return statement.kind == Statement::Kind::Instruction && statement.name() == "bra" &&
         statement.operands.size() == 1;
}

/// Whether each branch goes to one label of this text, and none jumps forward over the head of a
/// loop. Each loop is then entered at its head alone.
bool hasPlainControlFlow(llvm::ArrayRef<Statement> statements) {
  llvm::StringMap<size_t> labels;
  for (const auto [index, statement] : llvm::enumerate(statements))
    if (statement.kind == Statement::Kind::Label &&
        !labels.try_emplace(statement.opcode, index).second)
      return false;
  llvm::SmallVector<std::pair<size_t, size_t>> jumps;
  for (const auto [index, statement] : llvm::enumerate(statements)) {
    if (!isBranch(statement))
      continue;
    if (!labels.contains(statement.operands[0]))
      return false;
    jumps.emplace_back(index, labels.lookup(statement.operands[0]));
  }
  for (const auto &[from, to] : jumps)
    for (const auto &[latch, head] : jumps)
      if (from < head && head < to && to < latch)
        return false;
  return true;
}

class Lowering {
public:
  explicit Lowering(const Call &call) : call(call), b(call.builder), registers(b) {}

  Scalars run(llvm::ArrayRef<std::optional<unsigned>> tiedInputs) {
    const std::string text = clean(call.name);
    const std::vector<Statement> statements = parse(text);
    if (!hasPlainControlFlow(statements)) {
      b.unsupported("inline assembly that jumps out of its text or into a loop");
      return freshResult(call, Opcode::Havoc);
    }
    const auto nameOf = [](size_t number) { return "$" + std::to_string(number); };
    const size_t firstInput = call.resultWidths.size();
    for (size_t index = 0; index < call.arguments.size(); ++index)
      registers.bind(nameOf(firstInput + index), {call[index], b.widthOf(call[index]), true});
    llvm::SmallVector<Registers::Register> outputs;
    for (const auto [index, width, input] : llvm::enumerate(call.resultWidths, tiedInputs)) {
      outputs.push_back(registers.declare(nameOf(index), width));
      if (input) {
        b.store(outputs.back().value, b.resize(call[*input], width));
        registers.bind(nameOf(firstInput + *input), outputs.back());
      }
    }
    for (const Statement &statement : statements)
      lower({statement, b, registers});
    Scalars result;
    for (const Registers::Register &output : outputs)
      result.push_back(b.load(output.value, output.width));
    return result;
  }

private:
  BlockId blockOf(llvm::StringRef label) {
    const auto [entry, isNew] = labels.try_emplace(label);
    if (isNew)
      entry->second = b.addBlock();
    return entry->second;
  }

  void lower(const Step &step) {
    registers.carryIn = std::exchange(registers.carryOut, std::nullopt);
    switch (step.kind) {
    case Statement::Kind::OpenScope:
      return registers.open();
    case Statement::Kind::CloseScope:
      return registers.close();
    case Statement::Kind::Label:
      b.jump(blockOf(step.opcode));
      return b.enter(blockOf(step.opcode));
    case Statement::Kind::Instruction:
      return lowerInstruction(step);
    }
  }

  void lowerInstruction(const Step &step) {
    const ValueId runs = step.guard.empty() ? b.constant(1, 1) : step.read(step.guard, 1);
    if (isBranch(step)) {
      const BlockId next = b.addBlock();
      b.branch(runs, blockOf(step.operands[0]), next);
      return b.enter(next);
    }
    const auto run = [&] {
      if (!declareRegisters(step) && !lowerArithmetic(step) && !lowerMemory(step) &&
          !lowerBarriers(step) && !lowerCopies(step))
        step.refuse();
      return Scalars{};
    };
    b.choose(runs, run, [] { return Scalars{}; });
  }

  const Call &call;
  Builder &b;
  Registers registers;
  llvm::StringMap<BlockId> labels;
};

} // namespace

ValueId Step::read(llvm::StringRef operand, unsigned width) const {
  if (operand.consume_front("!"))
    return b.complement(read(operand, 1));
  if (const auto found = registers.find(operand)) {
    const ValueId value = found->isInput ? found->value : b.load(found->value, found->width);
    // Only a number that the compiler pastes in can be narrower than its use.
    return width == 0 ? value : b.resize(value, width, /*isSigned=*/found->width > 1);
  }
  if (width == 0)
    width = 64;
  if (const auto value = operand.consume_front("%") ? readSpecialRegister(b, operand, width)
                                                    : literal(b, operand, width))
    return *value;
  refuse();
  return b.arbitrary(width);
}

void Step::write(llvm::StringRef operand, ValueId value, bool isSigned) const {
  if (const auto found = registers.find(operand); found && !found->isInput)
    b.store(found->value, b.resize(value, found->width, isSigned));
  else if (operand != "_")
    refuse();
}

bool Step::give(ValueId value, bool isSigned) const {
  write(operands[0], value, isSigned);
  return true;
}

unsigned Step::widthOf(llvm::StringRef operand) const {
  const auto found = registers.find(operand);
  if (!found && operand != "_")
    refuse();
  return found ? found->width : 0;
}

ValueId Step::address(size_t index, bool isShared) const {
  llvm::StringRef text = operands[index];
  if (!text.consume_front("[") || !text.consume_back("]")) {
    refuse();
    return b.arbitrary(ir::PointerWidth);
  }
  const auto [base, offset] = text.split('+');
  ValueId pointer =
      isShared ? sharedPointer(b, read(base.trim())) : read(base.trim(), ir::PointerWidth);
  if (!offset.empty())
    pointer = b.binary(Opcode::Offset, pointer, read(offset.trim(), 64));
  return pointer;
}

ValueId Step::address(size_t index) const {
  return address(index, has("shared") || has("shared::cta") || has("shared::cluster"));
}

std::optional<ValueId> Step::carry() const { return registers.carryIn; }

void Step::setCarry(ValueId carry) const {
  if (guard.empty())
    registers.carryOut = carry;
}

void Step::refuse() const { b.unsupported("the inline assembly '" + opcode.str() + "'"); }

} // namespace ptx

Scalars lowerAssembly(const Call &call, llvm::ArrayRef<std::optional<unsigned>> tiedInputs) {
  return ptx::Lowering(call).run(tiedInputs);
}

} // namespace gpuproof::frontend
