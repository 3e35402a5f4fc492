#include "analysis/PlainIndices.h"

#include "analysis/PointsTo.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace gpuproof::analysis {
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
  const PointsTo pointsTo(kernel);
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
  explicit Marker(ir::Kernel &kernel) : kernel(kernel), slice(indexArithmetic(kernel)) {}

  void run() {
    for (ir::Block &block : kernel.blocks) {
      for (const ValueId id : block.instructions) {
        if (slice.contains(id))
          rewrite(id);
        emitted.push_back(id);
      }
      block.instructions = std::exchange(emitted, {});
    }
    location = kernel.location;
    for (const ir::ParameterId id : operandArguments)
      requireSigned(id);
    std::vector<ValueId> &entry = kernel.blocks[ir::BlockId{0}].instructions;
    entry.insert(entry.begin(), emitted.begin(), emitted.end());
  }

private:
  void rewrite(ValueId id) {
    const ir::Instruction instruction = kernel[id];
    location = instruction.location;
    if (instruction.width < IntWidth)
      return;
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
        result.operands[1] = emit(Opcode::Constant, width, {}, ir::Bits{uint64_t{1} << amount});
      }
    if (!isRingOperation(result) || depth > MaxNarrowedDepth)
      return std::nullopt;
    for (ValueId &operand : result.operands) {
      operand = narrowed(operand, width, depth + 1);
      if (const auto *argument = std::get_if<ir::ParameterId>(&kernel[operand].detail))
        operandArguments.insert(*argument);
    }
    return ir::Instruction{result.opcode, width, result.operands, ir::NoWrap::Signed, location};
  }

  ValueId narrowed(ValueId id, unsigned width, unsigned depth) {
    const ir::Instruction source = kernel[id];
    if (source.width == width)
      return id;
    if ((source.opcode == Opcode::SExt || source.opcode == Opcode::ZExt) &&
        kernel[source.operands[0]].width == width)
      return source.operands[0];
    if (const std::optional<ir::Instruction> low = marked(id, width, depth))
      return emitted.emplace_back(kernel.values.add(*low));
    return emit(Opcode::Extract, width, {id}, ir::Bits{0});
  }

  /// Otherwise a large unsigned argument would count as a small negative one.
  void requireSigned(ir::ParameterId id) {
    const ir::Parameter &parameter = kernel.parameters[id];
    if (parameter.kind != ir::SourceType::Kind::Unsigned)
      return;
    const uint64_t limit = uint64_t{1} << (parameter.width - 1);
    const ValueId fits = emit(Opcode::ULess, 1,
                              {emit(Opcode::Parameter, parameter.width, {}, id),
                               emit(Opcode::Constant, parameter.width, {}, ir::Bits{limit})});
    emit(Opcode::Require, 0, {fits}, ir::Text{parameter.name + " <= " + std::to_string(limit - 1)});
  }

  ValueId emit(Opcode opcode, unsigned width, llvm::SmallVector<ValueId, 3> operands,
               ir::Detail detail = {}) {
    return emitted.emplace_back(
        kernel.values.add({opcode, width, std::move(operands), std::move(detail), location}));
  }

  ir::Kernel &kernel;
  llvm::SetVector<ValueId> slice;
  llvm::SetVector<ir::ParameterId> operandArguments;
  std::vector<ValueId> emitted;
  ir::LocationId location = {};
};

} // namespace

void applyStatedNoWrap(ir::Kernel &kernel) {
  if (llvm::any_of(kernel.objects, std::mem_fn(&ir::Object::noWrap)))
    Marker(kernel).run();
}

} // namespace gpuproof::analysis
