#include "interpreter/machine/Combine.h"

#include "ir/Evaluate.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace gpuproof::interpreter {

uint64_t combine(ir::AtomicOperation operation, uint64_t old, uint64_t operand, unsigned width) {
  const auto real = [&](uint64_t bits) { return ir::decodeFloat({bits, width}); };
  const bool oldIsLess = llvm::SignExtend64(old, width) < llvm::SignExtend64(operand, width);
  using enum ir::AtomicOperation;
  // clang-format off
  switch (operation) {
  case Load:            return old;
  case Store:
  case Exchange:
  case CompareExchange: return operand;
  case Add:             return old + operand;
  case Sub:             return old - operand;
  case And:             return old & operand;
  case Nand:            return ~(old & operand);
  case Or:              return old | operand;
  case Xor:             return old ^ operand;
  case SMin:            return oldIsLess ? old : operand;
  case SMax:            return oldIsLess ? operand : old;
  case UMin:            return std::min(old, operand);
  case UMax:            return std::max(old, operand);
  case IncrementWrap:   return old >= operand ? 0 : old + 1;
  case DecrementWrap:   return old == 0 || old > operand ? operand : old - 1;
  case FloatAdd:        return ir::encodeFloat(real(old) + real(operand), width);
  case FloatMin:        return ir::encodeFloat(std::fmin(real(old), real(operand)), width);
  case FloatMax:        return ir::encodeFloat(std::fmax(real(old), real(operand)), width);
  }
  // clang-format on
  llvm_unreachable("unknown atomic operation");
}

} // namespace gpuproof::interpreter
