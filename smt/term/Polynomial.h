// An integer term taken apart, to be worked on and built again.
#pragma once

#include "smt/term/Term.h"

namespace gpuproof::smt {

struct Monomial {
  /// An atom or a `Product`.
  Term term;
  Integer coefficient;
};

struct Polynomial {
  /// Sorted by term, with no coefficient 0.
  llvm::SmallVector<Monomial, 6> monomials;
  Integer constant = 0;

  Polynomial() = default;
  explicit Polynomial(Integer constant) : constant(constant) {}
  explicit Polynomial(Term term) { add(term, 1); }

  void add(Term term, Integer scale);
  Term build(TermPool &pool) const;

  Integer coefficientOf(Term monomial) const;
  /// The greatest common divisor of the coefficients, the constant aside; 0 if there are none.
  Integer content() const;
  /// The length in bits of the largest coefficient or of the constant.
  unsigned coefficientBits() const;
  /// The most atoms in one monomial.
  size_t degree() const;
  /// Divides the coefficients, but not the constant, by one of their common factors.
  void divideCoefficients(Integer factor);
  /// Drops the constant and the content, makes the first coefficient positive, and returns the
  /// factor that was taken out.
  Integer makePrimitive();
  /// The multiple of `other` whose subtraction cancels the most monomials, if any cancels one.
  std::optional<Integer> multipleOf(const Polynomial &other) const;
  Interval range(llvm::function_ref<Interval(Term)> rangeOf) const;
};

/// The atoms of a monomial, with repeats.
Terms factorsOf(Term monomial);

/// dividend == quotient * divisor + rest, as polynomials.
struct Division {
  Term quotient;
  Term rest;
};

/// Takes out of `dividend` the multiples of the non-zero `divisor` that its form shows.
Division divideByForm(Term dividend, Term divisor);

/// What may serve as strides in `sum`: each atom of a product, and the polynomial that multiplies
/// that atom.
Terms stridesOf(Term sum);

/// `term` over the greatest common divisor of its coefficients and its constant, which is returned
/// too.
std::pair<Term, Integer> withoutCommonFactor(Term term);

/// Rewrites `b * (a div b) + a mod b` as `a`, wherever that shortens `sum`.
Term joinDigits(Term sum);

} // namespace gpuproof::smt
