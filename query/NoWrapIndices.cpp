// What is assumed of unsigned index arithmetic, by default and under the directive `nowrap`.
#include "query/NoOverflow.h"

#include "analysis/IndexArithmetic.h"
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
llvm::SetVector<ValueId> arithmeticUnderNoWrap(const ir::Kernel &kernel) {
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

  void run(llvm::function_ref<bool(ValueId)> isCovered, ir::Origin origin) {
    for (const ir::BlockId block : kernel.blocks.ids())
      for (const ValueId id : llvm::to_vector(kernel.blocks[block].instructions))
        if (isCovered(id) && kernel[id].width >= IntWidth) {
          builder.insertBefore(block, id);
          rewrite(id);
        }
    builder.insertAtEntry();
    for (const ir::ParameterId id : argumentsBehindOperands())
      requireSigned(id, origin);
  }

private:
  void rewrite(ValueId id) {
    const ir::Instruction instruction = kernel[id];
    if (instruction.opcode == Opcode::Offset) {
      operands.insert(instruction.operands[1]);
      return;
    }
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
      operands.insert(operand);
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

  /// One that is compared with a huge constant, as by a precondition, may well be huge itself.
  llvm::SetVector<ir::ParameterId> argumentsBehindOperands() {
    llvm::SetVector<ir::ParameterId> arguments;
    for (size_t done = 0; done < operands.size(); ++done) {
      const ir::Instruction &source = kernel[operands[done]];
      if (source.has<ir::ParameterId>() && source.width >= IntWidth)
        arguments.insert(source.as<ir::ParameterId>());
      else if (llvm::is_contained({Opcode::Phi, Opcode::Select, Opcode::UDiv}, source.opcode) ||
               (isRingOperation(source) && source.width == ir::PointerWidth))
        operands.insert_range(
            llvm::drop_begin(source.operands, source.opcode == Opcode::Select ? 1 : 0));
    }
    for (const ir::Instruction &test : kernel.values)
      if (hasKind(test.opcode, ir::OpcodeKind::Comparison) &&
          llvm::any_of(test.operands, [&](ValueId operand) { return isBeyondSigned(operand); }))
        for (ValueId operand : test.operands) {
          if (kernel[operand].opcode == Opcode::ZExt)
            operand = kernel[operand].operands[0];
          if (kernel[operand].has<ir::ParameterId>())
            arguments.remove(kernel[operand].as<ir::ParameterId>());
        }
    return arguments;
  }

  bool isBeyondSigned(ValueId id) const { return builder.constantOf(id) > uint64_t{INT32_MAX}; }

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
  /// Of the instructions that are marked.
  llvm::SetVector<ValueId> operands;
};

} // namespace

void markNoWrapIndices(ir::Builder &builder, ir::Origin origin) {
  if (llvm::none_of(builder.kernel.objects, std::mem_fn(&ir::Object::noWrap)))
    return;
  const llvm::SetVector<ValueId> slice = arithmeticUnderNoWrap(builder.kernel);
  Marker(builder).run([&](ValueId id) { return slice.contains(id); }, origin);
}

void markUnsignedIndices(ir::Builder &builder, size_t sourceValues,
                         llvm::ArrayRef<ir::LocationId> exceptions) {
  const ir::Kernel &kernel = builder.kernel;
  const analysis::IndexArithmetic indices(kernel);
  const auto isCovered = [&](ValueId id) {
    return indexOf(id) < sourceValues && indices.contains(id) && !indices.isData(id) &&
           kernel[id].detail != ir::Detail(ir::NoWrap::Signed) &&
           !llvm::is_contained(exceptions, kernel[id].location);
  };
  Marker(builder).run(isCovered, ir::Origin::Default);
}

} // namespace gpuproof::query
