// The launch, input and threads of a run, in the source's names and types.
#pragma once

#include "analysis/Facts.h"
#include "interpreter/Interpreter.h"
#include "result/Finding.h"

namespace gpuproof::verify {

result::Number numberOf(uint64_t bits, unsigned width, ir::SourceType::Kind kind);

/// It has no threads yet.
result::Witness witnessOf(const analysis::Facts &facts, const interpreter::Scenario &scenario);

result::WitnessThread threadOf(const ir::Kernel &kernel, const interpreter::Step &step);

/// Of an instruction that can take part in a fault.
result::Operation operationOf(const ir::Instruction &instruction);

} // namespace gpuproof::verify
