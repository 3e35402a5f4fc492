// Guesses the thread and the iterations at which an access touches a given byte.
#pragma once

#include "prover/trace/Launch.h"
#include "smt/term/KnownBounds.h"

namespace gpuproof::prover {

/// Reads the byte's offset as digits whose places are the strides of the index. The guess is always
/// checked, so it need not be right.
class Inverse {
public:
  /// Solves for the variables that have one of the tags `sought`. The access happens where `guard`
  /// holds, and touches `bytes` bytes from `offset`.
  Inverse(Tags sought, Term guard, Term offset, Integer bytes, Term byte);

  /// A variable about which nothing is said gets the least value that the guard allows.
  Term valueOf(Term variable);

private:
  /// The digit is `origin + sign * n`, where `n` counts strides from 0.
  struct Place {
    Term digit;
    Term stride;
    Integer origin = 0;
    Integer sign = 1;
  };
  using Places = llvm::SmallVector<Place, 6>;

  /// A number of which some digits are known, each as a remainder or a quotient.
  struct Dividend {
    Term value = {};
    /// The largest modulus among them.
    Term modulus = {};
    bool hasTop = false;
  };

  Term soughtPart(Term sum) const;
  Term groupCounters(Term index);
  void solve(Term index, Term target);
  void split(Places places, Term target);
  void assign(Term digit, Term value);

  Tags sought;
  Term guard;
  KnownBounds bounds;
  Substitution found;
  /// The sums that variables stand for while an index is read.
  llvm::DenseMap<Term, Term> counters;
  llvm::MapVector<Term, Dividend> dividends;
};

} // namespace gpuproof::prover
