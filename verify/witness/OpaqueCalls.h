// Lets the interpreter go on past a call that is not modelled, to show a race that the call cannot
// prevent.
#pragma once

#include "interpreter/Interpreter.h"

namespace gpuproof::verify {

class OpaqueCalls {
public:
  explicit OpaqueCalls(const ir::Kernel &kernel);

  bool exist() const { return hasCalls; }
  /// The kernel without the calls. Since they may write any memory, nothing is known of what is
  /// loaded after one. Instructions keep their ids.
  ir::Kernel skipped() const;
  /// Of the faults of a run of `skipped()`, those that are there whatever the calls do, provided
  /// that they return.
  std::vector<interpreter::Fault> certainAmong(std::vector<interpreter::Fault> faults) const;

private:
  const ir::Kernel &kernel;
  bool hasCalls;
};

} // namespace gpuproof::verify
