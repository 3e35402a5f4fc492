// The builders of terms, and contexts, keep the meaning of what they rewrite.
#include "smt/solver/Model.h"
#include "smt/term/KnownBounds.h"
#include "smt/term/Traversal.h"
#include "test/unit/Catch.h"
#include "test/unit/TermGenerator.h"

namespace gpuproof::test {

using namespace smt;

TEST_CASE("Builders keep the value of a term, and its range holds it") {
  Scale scale = GENERATE(Scale::Small, Scale::Huge);
  forRandomTerms(scale == Scale::Small ? 600 : 200, scale, [](TermGenerator &terms, unsigned seed) {
    for (unsigned count = 0; count < 24; ++count) {
      Sample sample = count % 2 == 0 ? terms.number() : terms.formula();
      INFO(seed << ": " << toString(sample.term, 5));
      REQUIRE((terms.valuation(sample.term) == sample.values));
      REQUIRE(holds(sample.term->range, sample.values));
    }
  });
}

TEST_CASE("Taking a polynomial apart keeps its value") {
  forRandomTerms(1000, Scale::Small, [](TermGenerator &terms, unsigned seed) {
    terms.grow(seed % 4);
    Sample a = terms.number();
    Sample b = terms.number();
    INFO(seed << ": " << toString(a.term, 5) << " and " << toString(b.term, 5));
    REQUIRE((terms.valuation(joinDigits(a.term)) == a.values));
    auto [primitive, factor] = withoutCommonFactor(a.term);
    REQUIRE((terms.valuation(primitive * factor) == a.values));
    if (b.term.constant() != 0) {
      auto [quotient, rest] = divideByForm(a.term, b.term);
      REQUIRE((terms.valuation(quotient * b.term + rest) == a.values));
    }
    for (int modulus : {2, 3, 4, 8, 12}) {
      auto residue = [&](const Number &value) { return leftOver(value, Number(modulus)); };
      REQUIRE((pointwise(residue, terms.valuation(withoutRemainders(a.term, modulus))) ==
               pointwise(residue, a.values)));
    }
  });
}

TEST_CASE("Substitution and models evaluate a term") {
  forRandomTerms(1000, Scale::Small, [](TermGenerator &terms, unsigned seed) {
    terms.grow(seed % 6);
    Sample sample = seed % 2 == 0 ? terms.number() : terms.formula();
    INFO(seed << ": " << toString(sample.term, 5));
    Model model;
    Subterms().visit(sample.term, [&](Term part) {
      if (part.is(Kind::Apply))
        model.assign(part, toInteger(terms.valuation(part)[terms.anchor]));
    });
    REQUIRE(toNumber(model.evaluate(sample.term)) == sample.values[terms.anchor]);

    Term value = terms.variables[1] + terms.dice.in({-1, 1});
    Term replaced = Substitution(terms.variables[0], value)(sample.term);
    terms.valuation.assume(equal(terms.variables[0], value));
    REQUIRE((terms.valuation(replaced) == terms.valuation(sample.term)));
  });
}

TEST_CASE("What a context says holds wherever its facts do") {
  Scale scale = GENERATE(Scale::Small, Scale::Huge);
  forRandomTerms(scale == Scale::Small ? 1000 : 200, scale,
                 [](TermGenerator &terms, unsigned seed) {
                   terms.grow(seed % 6);
                   Sample facts = terms.facts(1 + seed % 5);
                   KnownBounds context(facts.term);
                   INFO(seed << ": " << toString(facts.term, 6));
                   REQUIRE(!context.isContradictory());
                   Valuation reached = terms.valuation;
                   reached.assume(facts.term);
                   for (auto [primitive, range] : context.bounds())
                     REQUIRE(holds(range, reached(primitive)));

                   for (unsigned count = 0; count < 8; ++count) {
                     Sample sample = count % 4 != 0 ? terms.number() : terms.formula();
                     Numbers values = Valuation::where(facts.values, sample.values);
                     INFO(toString(sample.term, 5));
                     Term simple = context.simplify(sample.term);
                     REQUIRE((reached(simple) == values));
                     Interval range = sample.term.isFormula()
                                          ? Interval{context.proves(sample.term) ? 1 : 0, 1}
                                          : context.rangeOf(sample.term);
                     REQUIRE(holds(range, values));
                   }
                 });
}

TEST_CASE("A bound beyond the largest number is not rounded") {
  TermPool pool;
  Dice dice(0);
  Term x = pool.variable("x", Interval::ofBits(64, false));
  Valuation valuation({x}, dice);
  Term high = div(x * x, twoTo(64));
  auto isLow = [](const Number &value) { return value <= toNumber(twoTo(60)); };
  CHECK((valuation(atMost(high, twoTo(60))) == pointwise(isLow, valuation(high))));
  CHECK_THROWS_AS(atMost(x * x - twoTo(119), twoTo(119)), NumberTooLarge);
  CHECK_THROWS_AS(negate(atLeast(x * x, Infinity - 1)), NumberTooLarge);
}

TEST_CASE("A rewrite whose numbers grow too large is left out") {
  TermPool pool;
  Term x = pool.variable("x", {0, twoTo(70)});
  Term y = pool.variable("y", {0, twoTo(70)});
  // To join these digits, 2^60 would be multiplied by the modulus.
  Term sum = mod(x, twoTo(64)) * twoTo(60) + div(y, 3);
  CHECK_THROWS_AS(joinDigits(sum), NumberTooLarge);
  CHECK(KnownBounds(pool.truth(true)).simplify(sum) == sum);
}

} // namespace gpuproof::test
