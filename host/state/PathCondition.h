// What holds on the paths that lead to a place in host code.
#pragma once

#include "host/state/PersistentMap.h"
#include "host/term/Terms.h"

namespace gpuproof::host {

/// A conjunction that shares its start with those that it has branched from. The conditions of two
/// states that may be joined exclude each other.
class PathCondition {
public:
  /// Its steps are kept here, which lets a long chain of them end without deep recursion.
  struct Step;
  using Steps = std::deque<Step>;

  /// The condition with its truth put in, if the paths show that by its form.
  Term decide(Terms &terms, Term condition) const;
  bool holds(Terms &terms, Term condition) const {
    return decide(terms, condition) == terms.truth(true);
  }

  /// The unknowns from `openLoops` on are those of loops that are still running. A condition on one
  /// of them is taken to say nothing of other unknowns.
  void add(Terms &terms, Steps &steps, Term condition, Term openLoops);
  /// Covers the paths of `other` too. Returns what holds on its own paths and on none of those.
  Term join(Terms &terms, Steps &steps, const PathCondition &other, Term openLoops);

  /// The conjuncts that were added since it was `earlier`, in order.
  std::vector<Term> since(const PathCondition &earlier) const;
  std::vector<Term> latest(size_t count) const;
  /// Calls `visit` for the facts that bear on the unknown, the latest first, until it gives false.
  void forEachAbout(Term unknown, llvm::function_ref<bool(Term fact)> visit) const;

  struct Step {
    const Step *previous;
    size_t depth;
    Term condition;
    /// It follows from the condition, and leaves out what concerns only results of libraries.
    Term fact;
    /// The constants that terms are known to be, conditions included.
    PersistentMap<Term, std::optional<Term>> values;
    /// The latest step that bears on each unknown.
    PersistentMap<Term, const Step *> latest;
  };

private:
  void push(Terms &terms, Steps &steps, Term condition, Term fact, Term openLoops);

  const Step *last = nullptr;
};

} // namespace gpuproof::host
