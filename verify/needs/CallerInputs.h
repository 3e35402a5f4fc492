// The scalars that the caller chooses, as terms: what is stated of each, and how it is written.
#pragma once

#include "prover/obligation/ObligationBuilder.h"
#include "query/Print.h"
#include "verify/Task.h"

namespace gpuproof::verify {

class CallerInputs {
public:
  /// `task` is as it was asked, with no conditions. The trace is of `kernel`, which may have some.
  CallerInputs(const Task &task, const ir::Kernel &kernel, prover::ObligationBuilder &builder);

  /// Whether the term is made of arguments and launch sizes alone.
  bool isClosed(smt::Term term);
  /// Those in the terms, each once.
  smt::Terms inputsOf(llvm::ArrayRef<smt::Term> terms) const;
  /// Whether nobody gives the input's value or its largest one, so that a need or a condition may.
  bool isOpen(smt::Term input) const;
  /// The open ones among these, and among those that define them.
  smt::Terms openAmong(llvm::ArrayRef<smt::Term> some) const;
  /// Whether the host computes it in a way that was not read.
  bool isLost(smt::Term input) const { return lost.contains(input); }
  bool isArgument(smt::Term input) const;
  /// Whether a directive can name all that the closed term is made of.
  bool isVisibleInKernel(smt::Term term) const;

  /// That these inputs, as far as they are open, are as small as in any program's tests. What goes
  /// wrong even then is no matter of their size. The formula covers the inputs that define them.
  smt::Term areModest(llvm::ArrayRef<smt::Term> some);
  /// That they are at most what `--large-inputs` promises to take.
  smt::Term areLarge(llvm::ArrayRef<smt::Term> some);
  smt::Terms all() const { return smt::Terms(llvm::make_first_range(inputs)); }

  /// A closed term or formula in the kernel's language.
  std::string spell(smt::Term term, query::Casts casts = query::Casts::None) const;
  /// `term < limit`, such that C computes it without overflow.
  std::string spellBound(smt::Term term, smt::Integer limit) const;

private:
  void classify(const Task &task);
  /// That the input lies between 0 and `most`, or is the least that the preconditions allow.
  smt::Term isUpTo(smt::Term input, smt::Integer most);

  const ir::Kernel &kernel;
  prover::ObligationBuilder &builder;
  llvm::MapVector<smt::Term, query::Input> inputs;
  llvm::DenseSet<smt::Term> stated;
  llvm::DenseSet<smt::Term> lost;
  /// The inputs that an equation gives in terms of others.
  llvm::DenseMap<smt::Term, smt::Terms> definitions;
  llvm::DenseMap<smt::Term, bool> closed;
  std::optional<smt::Model> smallest;
};

} // namespace gpuproof::verify
