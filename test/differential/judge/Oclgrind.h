// Repeats a run of the interpreter in Oclgrind, which shares none of gpuproof's code.
#pragma once

#include "interpreter/Interpreter.h"

namespace gpuproof::differential {

constexpr const char *OclgrindProgram = "oclgrind-kernel";

struct Comparison {
  /// The kinds of fault that Oclgrind reported.
  std::vector<ir::Check> faults;
  /// Of the buffers, in a run with no fault.
  uint64_t bytes = 0;
  /// Empty if the two agree.
  std::string disagreement;
};

/// The kernel is a generated one, from the file `source`. Empty where Oclgrind is no oracle: for
/// copies, and for runs that the interpreter cannot finish or whose buffers would be huge.
std::optional<Comparison> compareWithOclgrind(const ir::Kernel &kernel, const std::string &source,
                                              interpreter::Scenario scenario, bool strict);

} // namespace gpuproof::differential
