// Shows that a polynomial is not negative, by taking multiples of facts away from it.
#pragma once

#include "smt/term/KnownBounds.h"

namespace gpuproof::smt {

/// If `f >= 0` is a fact and `m >= 0`, then `p >= 0` follows from `p - m * f >= 0`. Each step picks
/// `m` so as to cancel one negative monomial. That is how `row * n + column < rows * n` follows
/// from the bounds on `row` and `column`, however many such strides are nested.
class NonNegativityProver {
public:
  explicit NonNegativityProver(KnownBounds &known);

  bool isNonNegative(Term polynomial);

private:
  bool reduce(Term polynomial, unsigned depth);
  Terms factsAbout(Term monomial);

  KnownBounds &known;
  /// Polynomials that are not negative.
  Terms facts;
  llvm::DenseSet<Term> tried;
};

/// Whether the polynomial has a monomial of two atoms or more.
bool hasProduct(Term sum);

/// Whether the facts of `known` contradict one of its bounds on a product.
bool contradictsProducts(KnownBounds &known);

} // namespace gpuproof::smt
