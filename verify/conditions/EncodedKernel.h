// A query's kernel as a trace, with the way back from its terms to the source's quantities.
#pragma once

#include "prover/encode/Encode.h"
#include "verify/Stages.h"
#include "verify/conditions/Condition.h"

namespace gpuproof::verify {

class EncodedKernel {
public:
  /// Nothing is assumed of what threads load from each other.
  EncodedKernel(const Task &task, Arithmetic arithmetic);

  /// Any offset will do for a read of a buffer that is never written and has no extent.
  bool isChecked(const prover::Access &access) const;
  /// Visits the subterms of the indices, guards and extents that checks are about.
  void visit(llvm::function_ref<void(smt::Term)> visitor) const;
  /// Empty unless `term` is one.
  std::optional<ir::ParameterId> argumentOf(smt::Term term) const;
  /// Empty unless `term` is a polynomial in the quantities.
  std::optional<std::vector<Addend>> toSum(smt::Term term) const;

  const ir::Kernel kernel;
  smt::TermPool pool;
  analysis::Facts facts;
  std::unique_ptr<prover::Trace> trace;
  llvm::MapVector<smt::Term, Quantity> quantities;
};

} // namespace gpuproof::verify
