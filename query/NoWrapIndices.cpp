// What the directive `nowrap` assumes.
#include "query/NoOverflow.h"

#include "analysis/PointsTo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::query {
namespace {

using ir::Opcode;
using ir::ValueId;

constexpr unsigned IntWidth = 32;
constexpr unsigned MaxNarrowedDepth = 6;

bool isRingOperation(const ir::Instruction &instruction) {
  return llvm::is_contained({Opcode::Add, Opcode::Sub, Opcode::Mul}, instruction.opcode);
}

/// Stops at loads and floats, and at an exclusive or, which is the mark of a hash.
llvm::SetVector<ValueId> indexArithmetic(const ir::Kernel &kernel) {
  const analysis::PointsTo pointsTo(kernel);
  llvm::SetVector<ValueId> slice;
  for (const ir::Block &block : kernel.blocks) {
    if (block.condition)
      slice.insert(*block.condition);
    for (const ValueId id : block.instructions)
      if (kernel[id].opcode == Opcode::Offset &&
          llvm::any_of(pointsTo.targets(id),
                       [&](ir::ObjectId object) { return kernel.objects[object].noWrap; }))
        slice.insert(kernel[id].operands[1]);
  }
  for (size_t done = 0; done < slice.size(); ++done)
    if (const ir::Instruction &instruction = kernel[slice[done]];
        !isEffect(instruction.opcode) && instruction.opcode != Opcode::Math &&
        instruction.opcode != Opcode::Offset &&
        (instruction.opcode != Opcode::Xor || instruction.width == 1))
      slice.insert_range(instruction.operands);
  return slice;
}

/// Only the marks and the bounds on arguments are assumptions: each rewritten instruction gives the
/// bits that it gave.
class Marker {
public:
  explicit Marker(ir::Builder &builder) : builder(builder), kernel(builder.kernel) {}

  void run(ir::Origin origin) {
    const llvm::SetVector<ValueId> slice = indexArithmetic(kernel);
    for (const ir::BlockId block : kernel.blocks.ids())
      for (const ValueId id : llvm::to_vector(kernel.blocks[block].instructions))
        if (slice.contains(id) && kernel[id].width >= IntWidth) {
          builder.insertBefore(block, id);
          rewrite(id);
        }
    builder.insertAtEntry();
    for (const ir::ParameterId id : operandArguments)
      requireSigned(id, origin);
  }

private:
  void rewrite(ValueId id) {
    const ir::Instruction instruction = kernel[id];
    const bool isTruncation =
        instruction.opcode == Opcode::Extract && instruction.as<ir::Bits>().value == 0;
    if (const auto rewritten = isTruncation ? marked(instruction.operands[0], instruction.width, 1)
                                            : marked(id, instruction.width, 0))
      kernel.values[id] = *rewritten;
  }

  /// The low bits of a sum or product, as one of that width.
  std::optional<ir::Instruction> marked(ValueId id, unsigned width, unsigned depth) {
    ir::Instruction result = kernel[id];
    if (result.opcode == Opcode::Shl && kernel[result.operands[1]].opcode == Opcode::Constant)
      if (const uint64_t amount = kernel[result.operands[1]].as<ir::Bits>().value;
          amount < width - 1) {
        result.opcode = Opcode::Mul;
        result.operands[1] = builder.constant(width, uint64_t{1} << amount);
      }
    if (!isRingOperation(result) || depth > MaxNarrowedDepth)
      return std::nullopt;
    for (ValueId &operand : result.operands) {
      operand = narrowed(operand, width, depth + 1);
      if (const auto *argument = std::get_if<ir::ParameterId>(&kernel[operand].detail))
        operandArguments.insert(*argument);
    }
    return ir::Instruction{result.opcode, width, result.operands, ir::NoWrap::Signed,
                           builder.location};
  }

  ValueId narrowed(ValueId id, unsigned width, unsigned depth) {
    const ir::Instruction source = kernel[id];
    if (source.width == width)
      return id;
    if ((source.opcode == Opcode::SExt || source.opcode == Opcode::ZExt) &&
        kernel[source.operands[0]].width == width)
      return source.operands[0];
    if (const std::optional<ir::Instruction> low = marked(id, width, depth))
      return builder.emit(low->opcode, width, low->operands, low->detail);
    return builder.extract(id, 0, width);
  }

  /// Otherwise a large unsigned argument would count as a small negative one.
  void requireSigned(ir::ParameterId id, ir::Origin origin) {
    const ir::Parameter &parameter = kernel.parameters[id];
    if (parameter.kind != ir::SourceType::Kind::Unsigned)
      return;
    const uint64_t limit = uint64_t{1} << (parameter.width - 1);
    const ValueId argument = builder.emit(Opcode::Parameter, parameter.width, {}, id);
    builder.emit(
        Opcode::Require, 0,
        {builder.less(argument, builder.constantLike(argument, limit), /*isSigned=*/false)},
        ir::Precondition{parameter.name + " <= " + std::to_string(limit - 1), origin});
  }

  ir::Builder &builder;
  ir::Kernel &kernel;
  llvm::SetVector<ir::ParameterId> operandArguments;
};

} // namespace

void markNoWrapIndices(ir::Builder &builder, ir::Origin origin) {
  if (llvm::any_of(builder.kernel.objects, std::mem_fn(&ir::Object::noWrap)))
    Marker(builder).run(origin);
}

} // namespace gpuproof::query
