// A task's query, made ready for the prover and the interpreter.
#pragma once

#include "verify/Task.h"

namespace gpuproof::verify {

/// No assumption against overflow covers arithmetic that overflows even in the smallest launch, as
/// a hash does: the assumption would leave few runs or none to reason about.
class Instance {
public:
  /// Finds such arithmetic by a short run.
  explicit Instance(Task task);

  /// Its domain is narrowed to what the preconditions allow.
  const Task &task() const { return narrowed; }
  const ir::Kernel &kernel() const { return specialized; }

  /// Amends the query and specializes it anew, so nothing that was proved before carries over.
  void letWrap(llvm::ArrayRef<ir::ValueId> instructions);

private:
  Task narrowed;
  ir::Kernel specialized;
};

} // namespace gpuproof::verify
