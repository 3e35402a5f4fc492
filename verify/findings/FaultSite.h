// What kind a fault is, and the instructions that take part.
#pragma once

#include "interpreter/Interpreter.h"
#include "prover/checks/Checks.h"

namespace gpuproof::verify {

struct FaultSite {
  ir::Check check;
  llvm::SmallVector<ir::ValueId, 2> instructions;
  std::optional<prover::Pairing> pairing = {};
  std::optional<ir::ObjectId> object = {};
  /// Of an undefined value. An `allow` may stand there, but it does not tell faults apart.
  std::optional<ir::LocationId> use = {};
};

FaultSite siteOf(const interpreter::Fault &fault);
/// Of the fault that the subject would be.
FaultSite siteOf(const prover::ProofObligation &subject);

} // namespace gpuproof::verify
