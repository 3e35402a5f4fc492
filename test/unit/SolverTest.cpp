// Each step of the solver agrees with trying every point.
#include "smt/solver/Solver.h"

#include "smt/solver/Lemmas.h"
#include "smt/solver/Presolve.h"
#include "smt/term/NonNegativity.h"
#include "smt/term/Traversal.h"
#include "test/unit/Catch.h"
#include "test/unit/TermGenerator.h"

namespace gpuproof::test {
namespace {

using namespace smt;

constexpr CpuClock::Time Never{std::chrono::hours(24)};
constexpr unsigned Effort = 2'000'000;

bool isEverywhere(const Numbers &truth) { return !llvm::is_contained(truth, 0); }
bool isSomewhere(const Numbers &truth) { return llvm::is_contained(truth, 1); }

/// A formula that is about as likely to have a model as not.
Sample query(TermGenerator &terms, unsigned seed) {
  terms.grow(1 + seed % 5);
  Sample facts = terms.facts(1 + seed % 4);
  Sample doubt = terms.formula();
  return TermGenerator::both(facts, TermGenerator::both(doubt, terms.formula()));
}

/// That two accesses to the rows of a matrix overlap, which they cannot if the columns are few.
Term overlap(TermGenerator &terms) {
  Dice &dice = terms.dice;
  auto [rows, column, otherColumn, size] = terms.variables;
  Term stride = dice.below(2) == 0 ? size + dice.in({0, 2}) : terms.pool.constant(dice.in({2, 8}));
  Terms facts;
  for (Term index : {column, otherColumn})
    facts.append({atLeast(index, dice.in({-1, 0})), less(index, stride + dice.in({-1, 1}))});
  Integer bytes = dice.in({1, 4});
  Term distance =
      ((rows - dice.in({0, 2})) * stride * dice.in({1, 2}) + column - otherColumn) * bytes;
  facts.append(
      {within(distance, {-dice.in({0, bytes}), dice.in({0, bytes})}), terms.formula().term});
  return terms.pool.all(facts);
}

/// A formula that reads a ring at several offsets, or multiplies by a size with listed values or a
/// known remainder.
Term cases(TermGenerator &terms) {
  Dice &dice = terms.dice;
  auto [w, x, y, z] = terms.variables;
  if (dice.below(3) == 0) {
    const Integer size = dice.in({2, 4});
    return equal(mod(w, size), dice.in({0, size - 1})) & equal(x, div(w + dice.in({0, 3}), size)) &
           equal(x * y * size, w * y + z * dice.in({0, 3}) + dice.in({-2, 2}));
  }
  if (dice.below(2) == 0)
    return equal(mod(w, 3) + mod(w + 1, 3) * x, mod(w + 2, 3) + dice.in({0, 4})) &
           terms.formula().term;
  return (equal(w, 1) | within(w, {3, 3}) | atLeast(w, 5)) &
         equal(bitAnd(x * w, y), z + dice.in({0, 4}));
}

Term anyQuery(TermGenerator &terms, unsigned seed) {
  return seed % 4 == 0   ? overlap(terms)
         : seed % 4 == 1 ? cases(terms)
                         : query(terms, seed / 4).term;
}

} // namespace

TEST_CASE("Presolving loses no model") {
  Scale scale = GENERATE(Scale::Small, Scale::Huge);
  forRandomTerms(scale == Scale::Small ? 3000 : 400, scale,
                 [](TermGenerator &terms, unsigned seed) {
                   Term formula = seed % 2 == 0 ? overlap(terms) : query(terms, seed / 2).term;
                   INFO(seed << ": " << toString(formula, 6));
                   terms.valuation.assume(formula);
                   Term presolved = presolve(formula);
                   REQUIRE(isEverywhere(terms.valuation(presolved)));
                 });
}

TEST_CASE("What is shown not to be negative is not") {
  unsigned beyondRanges = 0;
  forRandomTerms(3000, Scale::Small, [&](TermGenerator &terms, unsigned seed) {
    Dice &dice = terms.dice;
    auto sum = [&] {
      Term total = terms.pool.constant(dice.in({-2, 2}));
      for (Integer sign : {1, -1})
        total = total + dice.among(terms.variables) * (sign * dice.in({1, 2}));
      return total;
    };
    const std::array facts{sum(), sum(), terms.number().term};
    const Term factor = dice.among(terms.variables);
    const Term known = atLeast(facts[0], 0) & atLeast(facts[1], 0) & atLeast(facts[2], 0) &
                       atLeast(factor, dice.in({-1, 0}));
    const Term claim = facts[0] * factor + facts[1 + seed % 2] + dice.in({-1, 0});
    INFO(seed << ": " << toString(claim) << " given " << toString(known));
    KnownBounds context(known);
    terms.valuation.assume(known);
    if (!NonNegativityProver(context).isNonNegative(claim))
      return;
    beyondRanges += context.rangeOf(claim).low < 0 ? 1 : 0;
    REQUIRE(isEverywhere(terms.valuation(atLeast(claim, 0))));
  });
  CHECK(beyondRanges > 0);
}

TEST_CASE("Lemmas are valid") {
  Scale scale = GENERATE(Scale::Small, Scale::Huge);
  forRandomTerms(scale == Scale::Small ? 600 : 60, scale, [](TermGenerator &terms, unsigned seed) {
    Term formula = anyQuery(terms, seed);
    INFO(seed << ": " << toString(formula, 6));
    Term definitions = definitionsFor(formula);
    REQUIRE(isEverywhere(terms.valuation(definitions)));
    for (Term lemma : productLemmasFor(formula & definitions))
      REQUIRE(isEverywhere(terms.valuation(lemma)));
  });
}

TEST_CASE("No theory refutes a value that a term has, and bit vectors refute every other") {
  Scale scale = GENERATE(Scale::Small, Scale::Huge);
  Z3Backend backend(Never);
  forRandomTerms(scale == Scale::Small ? 120 : 12, scale, [&](TermGenerator &terms, unsigned seed) {
    terms.grow(seed % 5);
    Term term = seed % 4 == 0 ? indicator(terms.formula().term) : terms.number().term;
    INFO(seed << ": " << toString(term, 6));
    // The point is stated in a roundabout way, so that it does not narrow the vectors.
    Terms point;
    Subterms().visit(term, [&](Term part) {
      if (!part.is(Kind::Apply))
        return;
      Integer value = toInteger(terms.valuation(part)[terms.anchor]);
      Term free = terms.pool.variable("free", {0, 1});
      point.push_back((equal(part, value) | equal(free, 0)) &
                      (equal(part, value) | equal(free, 1)));
    });
    Term isRight = equal(term, toInteger(terms.valuation(term)[terms.anchor]));
    Term right = terms.pool.all(point) & isRight;
    for (Theory theory : {Theory::Linear, Theory::NonLinear, Theory::BitVectors}) {
      Term defined = theory == Theory::BitVectors ? right : right & definitionsFor(right);
      Answer answer = backend.check(defined, theory, Effort);
      REQUIRE(!answer.isRefuted());
    }
    Answer wrong =
        backend.check(terms.pool.all(point) & negate(isRight), Theory::BitVectors, Effort);
    REQUIRE((scale == Scale::Small ? wrong.isRefuted() : !wrong.isSatisfied()));
  });
}

TEST_CASE("In every theory a function has one value at equal arguments, and only there") {
  Theory theory = GENERATE(Theory::Linear, Theory::NonLinear, Theory::BitVectors);
  TermPool pool;
  const Symbol *function = pool.symbol("f", {0, 9});
  Term narrow = pool.variable("x", {-2, 1});
  Term wide = pool.variable("y", {-40, 40});
  Term differ = less(pool.apply(function, {narrow}), pool.apply(function, {wide}));
  Z3Backend backend(Never);
  CHECK(backend.check(differ & equal(narrow, wide), theory, Effort).isRefuted());
  CHECK(backend.check(differ & equal(narrow + 4, wide), theory, Effort).isSatisfied());
}

TEST_CASE("Shrinking brings each goal in turn as near to 0 as it can be") {
  TermPool pool;
  Term x = pool.variable("x", {-100, 100});
  Term y = pool.variable("y", {-100, 100});
  Term formula = atLeast(x * x, 40) & less(y, -x);
  Model model;
  model.assign(x, -90);
  model.assign(y, 60);
  Environment environment;
  model = Solver(environment).shrink(formula, model, {x, y});
  CHECK((model.evaluate(x) == 7 && model.evaluate(y) == -8));
}

TEST_CASE("A solver that runs out of resources says so, and records the limit") {
  TermPool pool;
  Term x = pool.variable("x", {2, twoTo(31)});
  Term y = pool.variable("y", {2, twoTo(31)});
  Limits limits;
  llvm::cantFail(limits.set("Z3NormalEffort=50"));
  Environment environment(CpuClock::Time::max(), limits);
  const Answer answer = Solver(environment).check(equal(x * y, Integer{1'000'003} * 998'244'353));
  CHECK(answer.status == Satisfiability::Unknown);
  CHECK(answer.reason == UnknownReason::ResourceLimit);
  CHECK(environment.statistics.limitsReached.contains(Limit::Z3NormalEffort));
}

TEST_CASE("The solver decides small formulas as trying every point does") {
  forRandomTerms(600, Scale::Small, [](TermGenerator &terms, unsigned seed) {
    Term formula = anyQuery(terms, seed);
    INFO(seed << ": " << toString(formula, 6));
    bool hasFunction = false;
    Subterms().visit(formula,
                     [&](Term part) { hasFunction |= part.is(Kind::Apply) && !part.isVariable(); });
    Environment environment;
    Answer answer = Solver(environment).check(formula);
    if (answer.isSatisfied())
      REQUIRE(answer.model->satisfies(formula));
    // The points try only one meaning of a function.
    if (isSomewhere(terms.valuation(formula)))
      REQUIRE(answer.isSatisfied());
    else if (!hasFunction)
      REQUIRE(answer.isRefuted());
  });
}

} // namespace gpuproof::test
