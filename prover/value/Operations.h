// Machine arithmetic as arithmetic on mathematical integers.
#pragma once

#include "prover/trace/Trace.h"
#include "smt/term/KnownBounds.h"

#include <map>

namespace gpuproof::prover {

/// The meaning of an IR value wherever that value is computed.
struct Value {
  /// A formula if the value is one bit wide, and the offset if it is a pointer. Otherwise any
  /// integer that has the value's bits as its lowest: wrapping waits until the bits are read.
  Term term;
  /// Of `term`. It may rest on the path to the value and on `NoWrap`.
  Interval range = {};
  /// Of a pointer: the index of its object, or `NoObject`.
  Term object = {};

  static Value of(Term term) { return {term, term->range}; }
  explicit operator bool() const { return static_cast<bool>(term); }
};

/// A pointer into this "object" has its address as its offset.
constexpr Integer NoObject = -1;

/// `term` with its coefficients brought near 0 modulo 2^width.
Term reduceCoefficients(Term term, unsigned width);

class Operations {
public:
  Operations(TermPool &pool, const ir::Kernel &kernel, Trace &trace, bool ignoresWrapping)
      : pool(pool), kernel(kernel), trace(trace), ignoresWrapping(ignoresWrapping),
        known(trace.launch.isValid) {}

  /// What is known at the point being encoded. Results may be wrong where it does not hold.
  Term knowledge() const { return known; }
  void setKnowledge(Term facts) { known = facts; }
  KnownBounds &context();

  /// The value as the number that its bits spell.
  Value read(const Value &value, unsigned width, bool isSigned);
  Value asPointer(const Value &value);
  /// The value of this width whose bits are the lowest of `number`.
  Value fromNumber(const Value &number, unsigned width);
  Value choose(Term condition, const Value &ifTrue, const Value &ifFalse);

  /// The result of an instruction that is a function of its operands, wrapping as machines do. A
  /// value that is not `relevant` is described more cheaply.
  Value compute(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands, bool relevant);
  /// The exact result of an instruction with `NoWrap`, which may not fit the width. Null if the
  /// promise does not apply.
  Value computeExactly(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands);

private:
  Term addressOf(const Value &pointer);
  Term baseOf(ir::ObjectId id);
  Value ring(ir::Opcode opcode, const Value &a, const Value &b);
  Value divide(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands);
  Value shift(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands);
  Value bitwise(ir::Opcode opcode, const Value &left, const Value &right, unsigned width);
  Term compare(ir::Opcode opcode, const Value &a, const Value &b, unsigned width);
  Term pointersEqual(const Value &a, const Value &b);
  Value interpret(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands);
  Value uninterpreted(const ir::Instruction &instruction, llvm::ArrayRef<Value> operands);
  Value narrowed(Term term, Interval range = {});
  unsigned widthOf(const ir::Instruction &instruction, size_t operand) const {
    return kernel[instruction.operands[operand]].width;
  }

  TermPool &pool;
  const ir::Kernel &kernel;
  Trace &trace;
  bool ignoresWrapping;
  Term known;
  llvm::DenseMap<Term, std::unique_ptr<KnownBounds>> contexts;
  /// By opcode, detail, and the widths of the result and operands.
  std::map<std::tuple<ir::Opcode, std::string, ir::MathFunction, uint64_t, std::vector<unsigned>>,
           const Symbol *>
      functions;
};

} // namespace gpuproof::prover
