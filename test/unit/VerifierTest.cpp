// Tests the IR's verifier.
#include "ir/Verifier.h"

#include "test/unit/Catch.h"
#include "test/unit/KernelBuilder.h"

namespace gpuproof::ir {

using test::KernelBuilder;

TEST_CASE_METHOD(KernelBuilder, "Each broken rule is named") {
  ValueId inner{};
  const BlockId header = repeat(threadId(), [&](ValueId i) { inner = apply(Opcode::Mul, i, i); });
  REQUIRE(!verify(kernel));

  std::string expected;
  SECTION("dominance") {
    apply(Opcode::Add, inner, 1);
    expected = "is not dominated by operand 0";
  }
  SECTION("widths") {
    apply(Opcode::Add, number(1), number(1, 64));
    expected = "has the wrong operands or width";
  }
  SECTION("details") {
    add(Opcode::Constant, 32);
    expected = "has the wrong detail";
  }
  SECTION("phis") {
    kernel.values[kernel.blocks[header].instructions[0]].operands.pop_back();
    expected = "does not have one operand for each predecessor";
  }
  SECTION("edges") {
    kernel.blocks[header].predecessors.pop_back();
    expected = "lacks a predecessor";
  }
  SECTION("loops") {
    kernel.loops = {};
    for (Block &block : kernel.blocks)
      block.loop.reset();
    expected = "is the target of a backward edge from outside its loop";
  }
  CHECK(verify(kernel).value_or("").ends_with(expected));
}

} // namespace gpuproof::ir
