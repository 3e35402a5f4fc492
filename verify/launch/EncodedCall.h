// A call of the host, and what is asked of it, as formulas over the values of the call.
#pragma once

#include "prover/trace/Trace.h"
#include "query/Query.h"
#include "smt/solver/Solver.h"

namespace gpuproof::verify {

class EncodedCall {
public:
  /// `questions` are one-bit expressions over the call's values.
  EncodedCall(const query::Query &query, const query::LaunchCall &call,
              llvm::ArrayRef<query::Expression> questions, const smt::Solver &solver);

  struct Precondition {
    smt::Term holds;
    std::string text;
    Position position;
  };
  /// An `extent` directive on a buffer whose allocation is known. Both sizes are in bytes.
  struct Extent {
    std::string buffer;
    smt::Term stated;
    smt::Term allocated;
    Position position;
  };

  /// The variables and the applications of functions in `term`.
  static smt::Terms inputsOf(smt::Term term);
  /// Null unless `input` is one of the call's values. Anything else is as good as lost.
  const query::LaunchCall::Value *valueOf(smt::Term input) const { return values.lookup(input); }
  /// The expression that is just that value.
  query::Expression expressionOf(smt::Term input) const;
  std::optional<uint64_t> evaluate(const query::Expression &expression,
                                   const smt::Model &model) const;

  smt::TermPool pool;
  /// Its parameters are the kernel's own, and then the call's values.
  ir::Kernel kernel;
  /// That the host's signed arithmetic does not overflow, and which pointers are null.
  smt::Term background;
  /// One for each of the call's conditions, and one for each question.
  smt::Terms conditions;
  smt::Terms answers;
  std::vector<Precondition> preconditions;
  std::vector<Extent> extents;

private:
  std::unique_ptr<prover::Trace> trace;
  llvm::DenseMap<smt::Term, const query::LaunchCall::Value *> values;
};

} // namespace gpuproof::verify
