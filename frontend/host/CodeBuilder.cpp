#include "frontend/host/CodeBuilder.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {

namespace op = host::op;
using host::Label;
using host::Register;
using ir::Opcode;

Register CodeBuilder::emit(host::Operation operation, unsigned width) {
  code.instructions.push_back({std::move(operation), position});
  widths.push_back(width);
  return static_cast<Register>(widths.size() - 1);
}

Register CodeBuilder::constant(unsigned width, uint64_t bits) {
  return emit(op::Constant{width, bits}, width);
}

Register CodeBuilder::lost(unsigned width, ir::Loss::Cause cause) {
  return emit(op::Lost{width, cause}, width);
}

Register CodeBuilder::binary(Opcode opcode, Register a, Register b,
                             bool isSignedOverflowUndefined) {
  const bool compares = llvm::is_contained({Opcode::Equal, Opcode::SLess, Opcode::ULess}, opcode);
  const unsigned width = compares ? 1 : widthOf(a);
  if (widthOf(a) != widthOf(b))
    return lost(width);
  return emit(op::Compute{opcode, width, {a, b}, std::nullopt, isSignedOverflowUndefined}, width);
}

Register CodeBuilder::math(ir::MathFunction function, unsigned width,
                           llvm::ArrayRef<Register> operands) {
  return emit(op::Compute{Opcode::Math, width, {operands.begin(), operands.end()}, function},
              width);
}

Register CodeBuilder::isNonZero(Register value) {
  return widthOf(value) == 1 ? value
                             : negation(binary(Opcode::Equal, value, constant(widthOf(value), 0)));
}

Register CodeBuilder::resize(Register value, unsigned width, bool isSigned) {
  if (widthOf(value) == width)
    return value;
  const Opcode opcode = width < widthOf(value) ? Opcode::Extract
                        : isSigned             ? Opcode::SExt
                                               : Opcode::ZExt;
  return emit(op::Compute{opcode, width, {value}}, width);
}

Register CodeBuilder::offset(Register pointer, int64_t bytes) {
  return bytes == 0 ? pointer : binary(Opcode::Offset, pointer, constant(64, bytes));
}

Register CodeBuilder::load(Register address, unsigned width) {
  return emit(op::Load{address, width}, width);
}

host::SlotId CodeBuilder::addSlot(std::string name, uint64_t bytes) {
  return code.slots.add({std::move(name), bytes});
}

Label CodeBuilder::makeLabel() {
  places.emplace_back();
  return static_cast<Label>(places.size() - 1);
}

void CodeBuilder::place(Label label) {
  places[ir::indexOf(label)] = static_cast<Label>(code.instructions.size());
}

void CodeBuilder::branch(Register condition, Label target, bool isLoopTest) {
  emit(op::Branch{condition, target, isLoopTest});
}

void CodeBuilder::loop(llvm::function_ref<void(Label)> body) {
  const Label exit = makeLabel();
  const Register head = emit(op::Loop{exit, nextSlot(), {}});
  body(exit);
  emit(op::Stop());
  std::get<op::Loop>(code.instructions[ir::indexOf(head)].operation).endSlot = nextSlot();
  place(exit);
}

void CodeBuilder::repeat(Register count, llvm::function_ref<void(Register)> body) {
  const Register counter = temporary(8);
  store(counter, constant(64, 0));
  loop([&](Label exit) {
    const Register index = load(counter, 64);
    branch(negation(binary(Opcode::SLess, index, count)), exit, /*isLoopTest=*/true);
    body(index);
    store(counter, binary(Opcode::Add, index, constant(64, 1), true));
  });
}

std::optional<host::Code> CodeBuilder::finish() && {
  bool isForward = true;
  for (const auto [index, instruction] : llvm::enumerate(code.instructions)) {
    const auto resolve = [&, from = index](Label &label) {
      label = places[ir::indexOf(label)].value_or(Label());
      isForward &= ir::indexOf(label) > from;
    };
    std::visit(
        [&](auto &operation) {
          if constexpr (requires { operation.target; })
            resolve(operation.target);
          else if constexpr (requires { operation.end; })
            resolve(operation.end);
          else if constexpr (requires { operation.handler; })
            if (operation.handler)
              resolve(operation.handler->target);
        },
        instruction.operation);
  }
  return isForward ? std::optional(std::move(code)) : std::nullopt;
}

} // namespace gpuproof::frontend
