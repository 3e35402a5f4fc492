// What is found out about a loop agrees with running it.
#include "prover/value/Recurrences.h"

#include "test/unit/Catch.h"
#include "test/unit/Valuation.h"

namespace gpuproof::test {
namespace {

using namespace prover;

constexpr unsigned Width = 4;
constexpr Integer Iterations = 20;

/// A loop over three narrow variables, in which threads differ and a size is unknown.
class RandomLoop {
public:
  explicit RandomLoop(unsigned seed) : dice(seed) {
    for (const char *name : {"a", "b", "c"}) {
      Interval type = Interval::ofBits(Width, dice.below(2) == 0);
      variables.push_back({.placeholder = pool.variable(name, type, tag::Placeholder),
                           .initial = wrapped(invariant(), type),
                           .width = Width,
                           .relevant = dice.below(8) != 0,
                           .isEvent = false});
    }
    for (LoopVariable &variable : variables) {
      Interval type = variable.placeholder->range;
      Term next = update(variable.placeholder);
      variable.next = dice.below(2) == 0 ? next : wrapped(next, type);
      variable.nextRange = intersect(variable.next->range, type);
      if (variable.nextRange.isEmpty())
        variable.nextRange = type;
    }
    Term tested = dice.among(variables).placeholder;
    Term bound = invariant();
    continues = dice.among(std::array{less(tested, bound), less(bound, tested),
                                      negate(equal(tested, bound)), pool.truth(true)});
  }

  Dice dice;
  TermPool pool;
  Term thread = pool.variable("thread", {0, 3}, tag::Thread);
  Term size = pool.variable("size", {-1, 5});
  Term iteration = pool.variable("k", {0, twoTo(64)}, tag::Iteration);
  std::vector<LoopVariable> variables;
  Term continues;

private:
  static Term wrapped(Term term, Interval type) {
    return mod(term - type.low, twoTo(Width)) + type.low;
  }
  Term invariant() {
    return dice.among(
        std::array{thread, size, pool.constant(dice.in({-2, 7})), pool.constant(dice.in({0, 2}))});
  }
  Term update(Term own) {
    Term other = dice.among(variables).placeholder;
    Term step = invariant();
    Term fixed = invariant();
    return dice.among(std::array{
        own + step, own + step, own + other, own * 2, div(own, 2), other, other, step - own,
        mod(own + step, fixed), mod(own + 1, 3), iteration * step + fixed, own + iteration,
        ite(equal(own, 0), step, own), ite(less(own, step), own + 1, fixed),
        ite(equal(own, 0), mod(iteration, 2) + 1, own), ite(equal(iteration, 0), step, other)});
  }
};

/// Runs the loop in all threads, and calls `check` with those that start each iteration.
void run(RandomLoop &loop, Integer size,
         llvm::function_ref<void(Integer number, Valuation &)> check) {
  Valuation inputs({loop.thread, loop.size}, loop.dice);
  inputs.assume(equal(loop.size, size));
  std::vector<Numbers> state;
  state.reserve(loop.variables.size());
  for (const LoopVariable &variable : loop.variables)
    state.push_back(inputs(variable.initial));
  for (Integer number = 0; number < Iterations && inputs.size() > 0; ++number) {
    Valuation now = inputs;
    now.set(loop.iteration, now.everywhere(number));
    for (auto [variable, values] : llvm::zip(loop.variables, state))
      now.set(variable.placeholder, values);
    check(number, now);

    // An update that does not wrap is promised to fit, and a run ends where it does not.
    Numbers goesOn = now(loop.continues);
    for (const LoopVariable &variable : loop.variables)
      goesOn = pointwise(
          [&](const Number &on, const Number &next) {
            return on != 0 && holds(variable.placeholder->range, next);
          },
          goesOn, now(variable.next));
    for (auto [variable, values] : llvm::zip(loop.variables, state))
      values = Valuation::where(goesOn, now(variable.next));
    inputs.keep(goesOn);
  }
}

void checkSolution(const LoopVariable &variable, Integer number, Valuation &now) {
  INFO("iteration " << toString(number) << ": " << toString(variable.placeholder) << " = "
                    << toString(variable.solution.term));
  // A function is given the true value once, so it fails if it lacks an argument.
  const Numbers &truth = now(variable.placeholder);
  now.choose = [&](const Symbol &symbol, const Numbers &, size_t point) {
    REQUIRE((number == 0 || holds(symbol.range, truth[point])));
    return number == 0 ? toNumber(symbol.range.low) : truth[point];
  };
  auto bits = [](const Number &value) { return leftOver(value, Number(1 << Width)); };
  REQUIRE((pointwise(bits, now(variable.solution.term)) == pointwise(bits, truth)));
  REQUIRE(holds(variable.solution.range, now(variable.solution.term)));
}

} // namespace

TEST_CASE("Solutions and bounds on iterations agree with running the loop") {
  for (unsigned seed = 0; seed < 4000; ++seed) {
    RandomLoop loop(seed);
    std::string text;
    for (const LoopVariable &variable : loop.variables)
      text += toString(variable.initial) + " then " + toString(variable.next) + "; ";
    INFO(seed << ": " << text << "while " << toString(loop.continues));

    solveRecurrences(loop.variables, loop.iteration);
    Term known = loop.pool.truth(true);
    KnownBounds context(known);
    std::optional<Integer> last =
        lastPossibleIteration(loop.variables, loop.iteration, loop.continues, known);
    std::optional<unsigned> count =
        boundIterations(loop.variables, loop.iteration, loop.continues, context, 8);
    Term solvedTest = withSolutions(loop.continues, loop.variables);
    auto check = [&](Integer number, Valuation &now) {
      for (const LoopVariable &variable : loop.variables)
        checkSolution(variable, number, now);
      REQUIRE((now(solvedTest) == now(loop.continues)));
      REQUIRE((!last || number <= *last));
      REQUIRE((!count || std::cmp_less(static_cast<int64_t>(number), *count)));
    };
    for (unsigned launch = 0; launch < 3; ++launch)
      run(loop, loop.dice.in(loop.size->range), check);
  }
}

} // namespace gpuproof::test
