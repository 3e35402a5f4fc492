// Executes the instructions of one thread.
#pragma once

#include "interpreter/machine/Machine.h"

#include "llvm/ADT/SetVector.h"

namespace gpuproof::interpreter {

class Executor {
public:
  using Overflows = llvm::SetVector<ir::ValueId>;

  /// With `overflows`, broken `NoWrap` assumptions are collected there, and no condition or
  /// assumption stops a thread.
  explicit Executor(Machine &machine, Overflows *overflows = nullptr)
      : machine(machine), overflows(overflows) {}

  /// Runs the thread for about this many steps, or until its state changes or it polls.
  void run(Thread &thread, uint64_t steps);
  /// Runs it through its next access or branch. Nothing before that is visible to other threads.
  void step(Thread &thread);

private:
  /// These return whether the thread has got past the operation.
  bool execute(Thread &thread, const Operation &operation);
  bool executeTainted(Thread &thread, const Operation &operation);
  bool executeDefined(Thread &thread, const Operation &operation);
  bool executeRare(Thread &thread, const Operation &operation);
  bool evaluate(Thread &thread, const Operation &operation) const;
  bool checkNoWrap(Thread &thread, const Operation &operation);
  bool sample(Thread &thread, const Operation &operation) const;
  bool checkIndex(Thread &thread, const Operation &operation);
  bool checkOperand(Thread &thread, const Operation &operation);
  bool checkAlignment(Thread &thread, const Operation &operation);
  bool checkOverflow(Thread &thread, const Operation &operation);
  bool checkCondition(Thread &thread, const Operation &operation);

  void prepare(Thread &thread);
  void branch(Thread &thread);

  Machine &machine;
  Overflows *overflows;
  std::vector<Value> phiValues;
};

} // namespace gpuproof::interpreter
