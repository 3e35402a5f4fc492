// Tests the IR's verifier and printer.
#include "ir/Verifier.h"

#include "ir/Printer.h"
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

TEST_CASE_METHOD(KernelBuilder, "A kernel prints with its constants in place") {
  repeat(threadId(), [&](ValueId) { barrier(); });
  std::string text;
  llvm::raw_string_ostream out(text);
  print(kernel, out);
  CHECK(text == R"(kernel test
b0:
  %0:32 = launch thread_id.x
  jump b1
b1: from b0, b2; loop to b2
  %2:32 = phi 0, %7
  %3:1 = sless %2, %0
  branch %3, b2, b3
b2: from b1
  barrier 7
  %7:32 = add %2, 1
  jump b1
b3: from b1
  return
)");
}

} // namespace gpuproof::ir
