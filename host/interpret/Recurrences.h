// What the variables of a loop are in each round, from how one round changes them.
#pragma once

#include "host/state/Memory.h"

namespace gpuproof::host {

/// A variable that is `value` at the start of some round, and `next` at the start of the following.
struct Recurrence {
  Term address;
  /// An unknown, or a pointer with an unknown offset.
  Term value;
  Term first;
  Term next;
};

struct ClosedForms {
  /// The number of rounds that have passed. A loop is taken to end before a counter wraps.
  Term round;
  /// The addresses of variables, each with its value in that round.
  std::vector<std::pair<Term, Term>> values = {};
  /// Whether one of them grows with the rounds, and does not merely repeat.
  bool hasCounter = false;
};

/// Solves counters, variables that repeat as swapped pointers do, and those that follow from these.
/// `widening` says what arose in the loop.
ClosedForms solve(Terms &terms, const Widening &widening, llvm::ArrayRef<Recurrence> recurrences);

/// Says which rounds there are, from the facts that hold whenever the loop comes round.
void boundRounds(Terms &terms, const Widening &widening, const ClosedForms &forms,
                 llvm::ArrayRef<Term> continuing);

/// Gives a variable with no closed form what can be said of it, such as that it only shrinks.
/// `path` is that on which the loop comes round.
void addInvariant(Terms &terms, const Recurrence &recurrence, const PathCondition &path);

} // namespace gpuproof::host
