// What the tables of built-in functions share.
#include "frontend/builtins/Call.h"

#include "ir/Evaluate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

namespace gpuproof::frontend {

Scalars mapLanes(const Call &call, llvm::function_ref<ValueId(const Lane &)> lower) {
  Scalars result;
  for (const auto [index, width] : llvm::enumerate(call.resultWidths)) {
    Lane lane{call.builder, {}, width, !call.arguments[0].isUnsigned, call.resultWidths.size() > 1};
    for (const Argument &argument : call.arguments)
      lane.x.push_back(argument.scalars[index % argument.scalars.size()]);
    result.push_back(lower(lane));
  }
  return result;
}

Lowered lowerLanes(const LaneFunction *row, const Call &call) {
  if (row == nullptr || row->arity != call.arguments.size())
    return std::nullopt;
  return mapLanes(call, row->lower);
}

Scalars opaqueResult(const Call &call, llvm::StringRef function, Opcode opcode) {
  Scalars operands;
  for (const Argument &argument : call.arguments)
    llvm::append_range(operands, argument.scalars);
  Scalars result;
  for (const auto [lane, width] : llvm::enumerate(call.resultWidths)) {
    std::string name = function.str();
    if (call.resultWidths.size() > 1)
      name += "." + std::to_string(lane);
    result.push_back(call.builder.emit(opcode, width, operands, ir::Text{std::move(name)}));
  }
  return result;
}

Lowered withOwnRounding(const Call &call, llvm::function_ref<Lowered()> lower) {
  Builder &b = call.builder;
  const size_t before = b.kernel.values.size();
  Lowered result = lower();
  const auto isInexact = [](const ir::Instruction &instruction) {
    return instruction.opcode == Opcode::Math && !isExact(instruction.as<ir::MathFunction>());
  };
  if (!result || llvm::none_of(llvm::drop_begin(b.kernel.values, before), isInexact))
    return result;
  // `sqrt` and `native_sqrt` are one instruction, but differ on a device. So the result goes
  // through a minimum with a NaN that stands for the name: the interpreter gets it back unchanged,
  // and the prover sees another unknown function for each name.
  for (ValueId &value : *result) {
    const unsigned width = b.widthOf(value);
    const uint64_t payload = llvm::xxh3_64bits(call.name) >> (63 - width / 2);
    const ValueId mark = b.constant(width, ir::encodeFloat(NAN, width) | payload);
    value = b.math(ir::MathFunction::Min, width, {mark, value});
  }
  return result;
}

Scalars freshResult(const Call &call, Opcode opcode) {
  Scalars result;
  for (const unsigned width : call.resultWidths)
    result.push_back(call.builder.emit(opcode, width));
  return result;
}

Scalars uncomputedResult(const Call &call) {
  Scalars inputs;
  for (const Argument &argument : call.arguments)
    inputs.append(argument.scalars);
  Scalars result;
  for (const unsigned width : call.resultWidths)
    result.push_back(call.builder.emit(Opcode::Uncomputed, width, inputs));
  return result;
}

} // namespace gpuproof::frontend
