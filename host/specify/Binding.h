// Lets the kernel's parameters and launch sizes stand for the host's values.
//
// A fact that is left out only lets more launches in, so any choice here is sound. What is kept is
// what a proof may need and the prover can bear, and an input that is left too free is lost.
#pragma once

#include "host/specify/Plan.h"

namespace gpuproof::host {

class Binding {
public:
  /// Adds the definitions, facts, host values and lost inputs to `placed`.
  Binding(Terms &terms, const Case &launch, const KernelLaunches &found, PlacedPlan &placed);

  /// The term over the kernel's inputs, if it can be said with those that there are.
  std::optional<Term> state(Term term);
  /// Where an unknown of the term was lost, or its relation to others.
  std::optional<LossSite> lossOf(Term term) const;
  /// Whether the size was read together with all that steers the kernel. If not, the host may keep
  /// the two in step in a way that was not read.
  bool isTied(Term size) const;
  /// Where something that steers the kernel was lost.
  std::optional<LossSite> steeringLoss() const;

private:
  /// A parameter or a launch size, and what the host passes for it.
  struct Quantity {
    Term leaf;
    Term value;
    bool steers;
  };

  void collectQuantities();
  void bindQuantities();
  void bind(Term value, Term meaning);
  void bindNarrowed(const Quantity &quantity);
  void relateQuantities();
  void stateConditions();
  void noteUnstatedCheck(const TermSet &subjects, const std::optional<LossSite> &site);
  void listLostInputs();
  void nameArguments();

  Term translate(Term term);
  bool isPlain(Term term) const;
  bool isStatable(Term term) const { return isPlain(term) && terms.unknownsOf(term).empty(); }
  bool isBearable(Term term) const;
  bool isTelling(Term term) const;
  bool isRoundedUpGrid(Term leaf, Term value) const;
  std::vector<Term> sizesOfBuffers() const;
  bool isNarrowedSize(Term unknown) const;
  /// Makes parameters of these unknowns, unless that would be too many.
  bool adopt(TermSet unknowns);

  Terms &terms;
  const Case &launch;
  const ir::Kernel &kernel;
  const KernelUse &use;
  PlacedPlan &placed;
  Plan &plan;
  std::vector<Quantity> all;
  /// Those that have no definition.
  std::vector<Quantity> free;
  /// The values of the host's that the kernel's leaves stand for.
  Substitution bound;
  Substitution hostValues;
  /// The unknowns of the quantities that steer the kernel.
  TermSet steering;
  /// The unknowns that the host ties to others in a way that was read, but is not stated.
  llvm::DenseMap<Term, LossSite> loosened;
  /// Those of them that it checks in such a way.
  TermSet checked;
  /// The leaves of the quantities whose expressions are not stated.
  TermSet unrelated;
};

} // namespace gpuproof::host
