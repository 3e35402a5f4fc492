#include "smt/term/Flags.h"

#include "smt/term/Polynomial.h"
#include "smt/term/Traversal.h"

namespace gpuproof::smt {

bool testsFlag(Term formula) {
  if (!formula.isLiteral() || !formula[0].isVariable() || formula->tags != 0)
    return false;
  // The normal form of a test for 0 is a bound, if 0 is the least value.
  return formula.is(Kind::Equal) || formula.is(Kind::NotEqual) ||
         (formula[0]->range.low == 0 &&
          admitted(formula).contains(0) != admitted(formula).contains(1));
}

Term flagChoiceIn(Term term) {
  Term test;
  Subterms().visit(term, [&](Term part) {
    if (part->tags == 0)
      return;
    for (const Term factor : part.is(Kind::Product) ? factorsOf(part) : Terms{part})
      if (!test && factor.is(Kind::Ite) && testsFlag(factor[0]))
        test = factor[0];
  });
  return test;
}

} // namespace gpuproof::smt
