// A kernel under construction, and the means to replay it.
#pragma once

#include "interpreter/Interpreter.h"
#include "ir/Verifier.h"
#include "test/unit/Catch.h"
#include "test/unit/KernelBuilder.h"

namespace gpuproof::test {

/// The launch is one block of four threads unless a test changes it.
struct InterpreterFixture : KernelBuilder {
  interpreter::Outcome run() const {
    REQUIRE(ir::verify(kernel).value_or("").empty());
    return interpreter::run(kernel, scenario, options);
  }

  /// Checks that the run meets no obstacle, and shows one fault of this kind or none at all.
  template <typename Kind> std::optional<Kind> expect(bool isFaulty = true) const {
    const interpreter::Outcome outcome = run();
    CHECK(!outcome.obstacle);
    REQUIRE(outcome.faults.size() == (isFaulty ? 1U : 0U));
    if (!isFaulty)
      return std::nullopt;
    REQUIRE(std::holds_alternative<Kind>(outcome.faults[0]));
    return std::get<Kind>(outcome.faults[0]);
  }
  void expectNothing() const { expect<interpreter::Race>(false); }

  void expectObstacle(interpreter::Obstacle::Cause cause, size_t faults = 0) const {
    const interpreter::Outcome outcome = run();
    CHECK(outcome.faults.size() == faults);
    REQUIRE(outcome.obstacle.has_value());
    CHECK(outcome.obstacle->cause == cause);
  }

  void assertEqual(ValueId a, ValueId b) { state(Opcode::Assert, apply(Opcode::Equal, a, b)); }

  interpreter::Scenario scenario{.blockSize = {4, 1, 1}};
  interpreter::Options options;
  ir::ObjectId tile = array(ir::Space::Shared, 4);
  ir::ObjectId buffer = array(ir::Space::Global);
};

} // namespace gpuproof::test
