// Closed forms for counts, masks and strides agree with trying every point.
#include "prover/trace/EventCounter.h"
#include "prover/trace/Participants.h"
#include "smt/solver/LocalSearch.h"
#include "smt/term/NonNegativity.h"
#include "test/unit/Catch.h"
#include "test/unit/Valuation.h"

namespace gpuproof::test {
namespace {

using namespace prover;

Integer valueAt(Term term, std::initializer_list<std::pair<Term, Integer>> point) {
  Model model;
  for (auto [variable, value] : point)
    model.assign(variable, value);
  return model.evaluate(term);
}

/// A bound on the variable, or a test of one of its digits.
Term testOn(Term variable, Term bound, Dice &dice) {
  const Integer slope = dice.among(std::array{-3, -1, 1, 2});
  const Integer shift = dice.in({-4, 4});
  const Integer base = dice.in({2, 4});
  const Integer digit = dice.in({0, 1});
  const std::array tests{lessOrEqual(variable * slope + shift, bound),
                         equal(variable * slope + shift, bound),
                         equal(mod(variable + shift, base), digit),
                         equal(mod(div(variable, base), 2), digit), atLeast(bound, shift)};
  return dice.among(tests);
}

} // namespace

TEST_CASE("A closed form counts the numbers that meet a condition") {
  unsigned closed = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    TermPool pool;
    const Term k = pool.variable("k", {0, 1000}, tag::Iteration);
    const Term n = pool.variable("n", {-6, 20});
    const Term end = pool.variable("end", {0, 1000});
    Term condition = pool.truth(true);
    for (unsigned count = 0; count <= seed % 3; ++count)
      condition = condition & testOn(k, n, dice);
    const Term count = countSolutions(condition, k, end);
    if (!count)
      continue;
    ++closed;
    INFO(seed << ": " << toString(condition));
    for (Integer bound : {-6, -1, 0, 3, 20}) {
      Integer found = 0;
      for (Integer number = 0; number < 26; ++number) {
        REQUIRE((valueAt(count, {{n, bound}, {end, number}}) == found));
        found += valueAt(condition, {{n, bound}, {k, number}});
      }
    }
  }
  CHECK(closed > 140);
}

TEST_CASE("A mask names the lanes of its bits, whether or not it is a constant") {
  Dice dice(1);
  TermPool pool;
  const Term lane = pool.variable("lane", {0, 31});
  const Term unknown = pool.variable("mask", Interval::ofBits(32, false));
  for (Integer mask : {Integer{0}, twoTo(32) - 1, twoTo(31), dice.in(unknown->range)})
    for (Integer bit = 0; bit < 32; ++bit)
      for (Term term : {pool.constant(mask), unknown})
        REQUIRE(
            (valueAt(hasLane(term, lane), {{lane, bit}, {unknown, mask}}) == (mask >> bit & 1)));
}

TEST_CASE("A shuffle reads the lane that PTX says") {
  using enum ir::CollectiveKind;
  TermPool pool;
  const Term lane = pool.variable("lane", {0, 31});
  for (ir::CollectiveKind shuffle : {Shuffle, ShuffleUp, ShuffleDown, ShuffleXor})
    for (Integer width : {1, 8, 32})
      for (Integer source : {0, 3, 8, 17, 31})
        for (Integer own = 0; own < 32; ++own) {
          const Integer first = own & -width;
          const std::array wanted{first | (source & (width - 1)), own - source, own + source,
                                  own ^ source};
          const Integer other = wanted[static_cast<size_t>(shuffle)];
          const bool isValid = shuffle == ShuffleUp ? other >= first : other < first + width;
          const Term given = sourceLane(shuffle, lane, pool.constant(source), pool.constant(width));
          REQUIRE((valueAt(given, {{lane, own}}) == (isValid ? other : own)));
        }
}

TEST_CASE("An index is below its nested strides just if each has room") {
  for (unsigned seed = 0; seed < 32; ++seed) {
    TermPool pool;
    auto size = [&](const char *name) { return pool.variable(name, {1, twoTo(31)}); };
    auto index = [&](const char *name) { return pool.variable(name, {0, twoTo(31)}, tag::Thread); };
    auto slip = [&](unsigned bit) { return Integer{seed >> bit & 1}; };
    const std::array sizes{size("columns"), size("rows"), size("planes")};
    const std::array strides{size("pitch"), size("slice")};
    const std::array indices{index("x"), index("y"), index("z")};
    const Term facts = less(indices[0], sizes[0] + slip(0)) & less(indices[1], sizes[1] + slip(1)) &
                       less(indices[2], sizes[2] + slip(2)) &
                       lessOrEqual(sizes[0] * 4, strides[0] + slip(3)) &
                       lessOrEqual(sizes[1] * strides[0], strides[1] + slip(4));
    const Term room = sizes[2] * strides[1] -
                      (indices[2] * strides[1] + indices[1] * strides[0] + indices[0] * 4 + 4);
    INFO(seed);
    KnownBounds context(facts);
    CHECK(NonNegativityProver(context).isNonNegative(room) == (seed == 0));
    CHECK(searchNearZero(facts & atMost(room, -1)).has_value() == (seed != 0));
  }
}

} // namespace gpuproof::test
