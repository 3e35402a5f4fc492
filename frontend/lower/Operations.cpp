#include "frontend/lower/Operations.h"

#include "frontend/lower/Types.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

namespace gpuproof::frontend {
namespace {

using ir::MathFunction;
using llvm::CmpInst;
using llvm::Instruction;

template <typename Meaning> struct Row {
  unsigned opcode;
  Meaning meaning;
};

constexpr auto IntegerOperations = std::to_array<Row<Opcode>>({
    {Instruction::Add, Opcode::Add},
    {Instruction::Sub, Opcode::Sub},
    {Instruction::Mul, Opcode::Mul},
    {Instruction::UDiv, Opcode::UDiv},
    {Instruction::SDiv, Opcode::SDiv},
    {Instruction::URem, Opcode::URem},
    {Instruction::SRem, Opcode::SRem},
    {Instruction::Shl, Opcode::Shl},
    {Instruction::LShr, Opcode::LShr},
    {Instruction::AShr, Opcode::AShr},
    {Instruction::And, Opcode::And},
    {Instruction::Or, Opcode::Or},
    {Instruction::Xor, Opcode::Xor},
});

constexpr auto FloatOperations = std::to_array<Row<MathFunction>>({
    {Instruction::FNeg, MathFunction::Negate},
    {Instruction::FAdd, MathFunction::Add},
    {Instruction::FSub, MathFunction::Sub},
    {Instruction::FMul, MathFunction::Mul},
    {Instruction::FDiv, MathFunction::Div},
    {Instruction::FRem, MathFunction::Rem},
    {Instruction::FPTrunc, MathFunction::Resize},
    {Instruction::FPExt, MathFunction::Resize},
    {Instruction::SIToFP, MathFunction::FromSigned},
    {Instruction::UIToFP, MathFunction::FromUnsigned},
    {Instruction::FPToSI, MathFunction::ToSigned},
    {Instruction::FPToUI, MathFunction::ToUnsigned},
});

template <typename Meaning, size_t N>
std::optional<Meaning> meaningOf(const std::array<Row<Meaning>, N> &table, unsigned opcode) {
  const auto *row = std::ranges::find(table, opcode, &Row<Meaning>::opcode);
  return row == table.end() ? std::nullopt : std::optional(row->meaning);
}

ValueId compare(Builder &b, CmpInst::Predicate predicate, ValueId x, ValueId y) {
  switch (predicate) {
  case CmpInst::ICMP_EQ:
    return b.equal(x, y);
  case CmpInst::ICMP_ULT:
  case CmpInst::ICMP_SLT:
    return b.less(x, y, predicate == CmpInst::ICMP_SLT);
  case CmpInst::FCMP_FALSE:
    return b.constant(1, 0);
  case CmpInst::FCMP_OEQ:
    return b.math(MathFunction::Equal, 1, {x, y});
  case CmpInst::FCMP_OLT:
    return b.math(MathFunction::Less, 1, {x, y});
  case CmpInst::FCMP_OLE:
    return b.math(MathFunction::LessEqual, 1, {x, y});
  case CmpInst::FCMP_UNO:
    return b.math(MathFunction::Unordered, 1, {x, y});
  case CmpInst::FCMP_ONE: {
    const ValueId isLess = compare(b, CmpInst::FCMP_OLT, x, y);
    return b.binary(Opcode::Or, isLess, compare(b, CmpInst::FCMP_OGT, x, y));
  }
  case CmpInst::ICMP_UGT:
  case CmpInst::ICMP_SGT:
  case CmpInst::FCMP_OGT:
  case CmpInst::FCMP_OGE:
    return compare(b, CmpInst::getSwappedPredicate(predicate), y, x);
  default:
    return b.complement(compare(b, CmpInst::getInversePredicate(predicate), x, y));
  }
}

class OperationLowering {
public:
  OperationLowering(Builder &builder, const llvm::DataLayout &layout,
                    const llvm::Operator &operation, llvm::ArrayRef<Scalars> operands)
      : b(builder), layout(layout), operation(operation), operands(operands),
        leaves(leavesOf(operation.getType(), layout)) {}

  std::optional<Scalars> run() {
    switch (operation.getOpcode()) {
    case Instruction::GetElementPtr:
      return operation.getType()->isPointerTy() ? std::optional(Scalars{address()}) : std::nullopt;
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
      return regroup();
    case Instruction::Freeze:
      return operands[0];
    case Instruction::Select:
      return eachLane([&](const Scalars &x, unsigned) { return b.select(x[0], x[1], x[2]); });
    case Instruction::ExtractValue:
    case Instruction::InsertValue:
      return member();
    default:
      if (!isComputable(*operation.getType()) || operation.getNumOperands() == 0 ||
          !isComputable(*operation.getOperand(0)->getType()))
        return std::nullopt;
      return compute();
    }
  }

private:
  std::optional<Scalars> compute() {
    const unsigned opcode = operation.getOpcode();
    if (const auto integer = meaningOf(IntegerOperations, opcode)) {
      const bool noWrap = kindOf(*integer) == ir::OpcodeKind::Ring &&
                          llvm::cast<llvm::OverflowingBinaryOperator>(operation).hasNoSignedWrap();
      return eachLane([&](const Scalars &x, unsigned) {
        return noWrap ? b.noWrap(*integer, x[0], x[1]) : b.binary(*integer, x[0], x[1]);
      });
    }
    if (const auto function = meaningOf(FloatOperations, opcode))
      return eachLane(
          [&](const Scalars &x, unsigned width) { return b.math(*function, width, x); });
    switch (opcode) {
    case Instruction::ICmp:
    case Instruction::FCmp:
      return eachLane([&](const Scalars &x, unsigned) {
        return compare(b, llvm::cast<CmpInst>(operation).getPredicate(), x[0], x[1]);
      });
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::PtrToInt:
    case Instruction::PtrToAddr:
    case Instruction::IntToPtr:
      return eachLane([&](const Scalars &x, unsigned width) {
        return b.resize(x[0], width, opcode == Instruction::SExt);
      });
    case Instruction::ExtractElement:
      return Scalars{extractElement()};
    case Instruction::InsertElement:
      return insertElement();
    case Instruction::ShuffleVector:
      return shuffle();
    default:
      return std::nullopt;
    }
  }

  Scalars eachLane(llvm::function_ref<ValueId(const Scalars &, unsigned width)> lower) {
    Scalars result;
    for (const auto [lane, leaf] : llvm::enumerate(leaves)) {
      Scalars x;
      for (const Scalars &operand : operands)
        x.push_back(operand[lane % operand.size()]);
      result.push_back(lower(x, leaf.width));
    }
    return result;
  }

  ValueId address() {
    ValueId pointer = operands[0][0];
    auto step = llvm::gep_type_begin(operation);
    for (const Scalars &index : operands.drop_front()) {
      if (llvm::StructType *record = step.getStructTypeOrNull()) {
        const auto field = llvm::cast<llvm::ConstantInt>(step.getOperand())->getZExtValue();
        pointer = b.offset(
            pointer, static_cast<int64_t>(layout.getStructLayout(record)->getElementOffset(field)));
      } else {
        pointer = b.element(pointer, index[0], step.getSequentialElementStride(layout));
      }
      ++step;
    }
    return pointer;
  }

  /// The same bits, cut into the scalars of the result.
  Scalars regroup() {
    Scalars result;
    const ValueId *source = operands[0].begin();
    unsigned used = 0;
    for (const Leaf &leaf : leaves) {
      for (unsigned filled = 0; filled < leaf.width;) {
        const unsigned bits = std::min(leaf.width - filled, b.widthOf(*source) - used);
        const ValueId piece = b.extract(*source, used, bits);
        result.push_back(filled == 0 ? piece : b.concat(result.pop_back_val(), piece));
        filled += bits;
        used = (used + bits) % b.widthOf(*source);
        source += used == 0 ? 1 : 0;
      }
    }
    return result;
  }

  Scalars member() {
    const auto *insertion = llvm::dyn_cast<llvm::InsertValueInst>(&operation);
    const llvm::ArrayRef<unsigned> path =
        insertion != nullptr ? insertion->getIndices()
                             : llvm::cast<llvm::ExtractValueInst>(operation).getIndices();
    size_t first = 0;
    llvm::Type *type = operation.getOperand(0)->getType();
    for (const unsigned index : path) {
      for (unsigned earlier = 0; earlier < index; ++earlier)
        first += leavesOf(llvm::ExtractValueInst::getIndexedType(type, earlier), layout).size();
      type = llvm::ExtractValueInst::getIndexedType(type, index);
    }
    if (insertion == nullptr)
      return Scalars(llvm::ArrayRef(operands[0]).slice(first, leaves.size()));
    Scalars result = operands[0];
    llvm::copy(operands[1], result.begin() + first);
    return result;
  }

  ValueId isLane(ValueId index, size_t lane) { return b.equal(index, b.constantLike(index, lane)); }

  ValueId extractElement() {
    ValueId chosen = b.arbitrary(leaves[0].width);
    for (const auto [lane, value] : llvm::enumerate(operands[0]))
      chosen = b.select(isLane(operands[1][0], lane), value, chosen);
    return chosen;
  }

  Scalars insertElement() {
    Scalars result;
    for (const auto [lane, value] : llvm::enumerate(operands[0]))
      result.push_back(b.select(isLane(operands[2][0], lane), operands[1][0], value));
    return result;
  }

  std::optional<Scalars> shuffle() {
    const auto *instruction = llvm::dyn_cast<llvm::ShuffleVectorInst>(&operation);
    if (instruction == nullptr)
      return std::nullopt;
    const size_t lanes = operands[0].size();
    Scalars result;
    for (const int source : instruction->getShuffleMask())
      result.push_back(source < 0 ? b.arbitrary(leaves[0].width)
                                  : operands[source / lanes][source % lanes]);
    return result;
  }

  Builder &b;
  const llvm::DataLayout &layout;
  const llvm::Operator &operation;
  llvm::ArrayRef<Scalars> operands;
  Leaves leaves;
};

} // namespace

std::optional<Scalars> lowerOperation(Builder &builder, const llvm::DataLayout &layout,
                                      const llvm::Operator &operation,
                                      llvm::ArrayRef<Scalars> operands) {
  return OperationLowering(builder, layout, operation, operands).run();
}

bool isComputable(const llvm::Type &type) {
  const llvm::Type &scalar = *type.getScalarType();
  if (scalar.isIntegerTy())
    return scalar.getIntegerBitWidth() <= 64;
  return !scalar.isFloatingPointTy() || scalar.isHalfTy() || scalar.isFloatTy() ||
         scalar.isDoubleTy();
}

Scalars arbitraryValue(Builder &builder, const llvm::DataLayout &layout, llvm::Type *type) {
  Scalars result;
  for (const Leaf &leaf : leavesOf(type, layout))
    result.push_back(builder.arbitrary(leaf.width));
  return result;
}

} // namespace gpuproof::frontend
