// Tests the IR's printer and parser, and the effects that the table of opcodes gives.
#include "frontend/Frontend.h"
#include "ir/Effects.h"
#include "ir/Operands.h"
#include "ir/text/Parser.h"
#include "ir/text/Printer.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <regex>

namespace gpuproof::ir {
namespace {

std::string textOf(const Kernel &kernel) {
  std::string text;
  llvm::raw_string_ostream out(text);
  print(kernel, out);
  return text;
}

Kernel parsed(llvm::StringRef text) {
  llvm::Expected<Kernel> kernel = parse(text);
  if (!kernel)
    FAIL(toString(kernel.takeError()));
  return std::move(*kernel);
}

std::string errorIn(llvm::StringRef text) { return toString(parse(text).takeError()); }

/// With the values numbered in the order of their first mention.
std::string renumbered(llvm::StringRef text) {
  std::map<unsigned, size_t> numbers;
  std::string result;
  for (const llvm::StringRef piece : llvm::split(text, '%')) {
    llvm::StringRef rest = piece;
    if (unsigned number = 0; !rest.consumeInteger(10, number))
      result += "%" + std::to_string(numbers.try_emplace(number, numbers.size()).first->second);
    result += rest;
  }
  return result;
}

std::string dumpOf(const std::string &name, llvm::StringRef source) {
  const test::ScratchFolder folder;
  const frontend::Translation translation = frontend::translate(folder.write(name, source), {});
  REQUIRE(translation.kernels.size() == 1);
  return textOf(translation.kernels[0]);
}

} // namespace

TEST_CASE("A loop is read with its blocks, constants and lines") {
  const Kernel kernel = parsed(R"(kernel cuda count
b0:
  %0:32 = launch.thread_id.x
  jump b1
b1: from b0, b2; loop to b2
  %1:32 = phi 0, %3
  %2:1 = sless %1, %0
  branch %2, b2, b3
b2: from b1
  barrier 7  ; line 40
  %3:32 = add.signed %1, -1
  jump b1
b3: from b1
  return)");
  REQUIRE(kernel.loops.size() == 1);
  CHECK(kernel.blocks[BlockId{2}].loop == LoopId{0});
  CHECK(!kernel.blocks[BlockId{3}].loop);
  const std::vector<ValueId> &body = kernel.blocks[BlockId{2}].instructions;
  CHECK(kernel.positionOf(body[0]).line == 40);
  CHECK(kernel.positionOf(body[1]).line == 11);
  CHECK(kernel[op::Add(kernel[body[1]]).right()].as<Bits>().value == 0xFFFFFFFF);
}

TEST_CASE("Wrong text is refused with its cause") {
  CHECK(errorIn("kernel cuda k\nb0:\n  leap\n  return") == "line 3: cannot read 'leap'");
  CHECK(errorIn("kernel cuda k\nb0:\n  barrier.far 7\n  return").starts_with("line 3"));
  CHECK(errorIn("kernel cuda k\nb0:\n  store 0, 1\n  return").starts_with("line 3"));
  CHECK(errorIn("kernel cuda k\nb0:\n  store 0\n  return").ends_with("wrong operands or width"));
  CHECK(errorIn("kernel cuda k\nb0:\n  barrier %4\n  return").ends_with("by operand 0"));
}

TEST_CASE("The test kernels read back as they print") {
  const std::vector<std::string> paths = test::findFiles("test/kernels", {".cl", ".cu"});
  size_t count = 0;
  for (size_t index = 0; index < paths.size(); index += 3)
    for (const Kernel &kernel : frontend::translate(paths[index], {}).kernels) {
      INFO(paths[index]);
      const std::string text = textOf(kernel);
      CHECK(renumbered(textOf(parsed(text))) == renumbered(text));
      ++count;
    }
  CHECK(count > 200);
}

TEST_CASE("The scalars of a vector access keep its size and alignment") {
  const std::string cuda = dumpOf("a.cu", R"(__global__ void k(const float *in, float4 *out) {
    *out = *(const float4 *)(in + 1);
    float a, b;
    asm("ld.global.v2.f32 {%0, %1}, [%2];" : "=f"(a), "=f"(b) : "l"(in));
  })");
  CHECK(std::regex_search(cuda, std::regex(R"(load %\d+ at 8 of 16 align 16)")));
  CHECK(std::regex_search(cuda, std::regex(R"(load %\d+ at 4 of 8 align 8)")));
  const std::string openCl = dumpOf("a.cl", R"(kernel void k(global float *in, global float4 *out) {
    *out = vload4(0, in);
  })");
  CHECK(std::regex_search(openCl, std::regex(R"(load %\d+ at 12 of 16 align 4)")));
  CHECK(std::regex_search(openCl, std::regex(R"(store %\d+, %\d+ at 12 of 16 align 16)")));
}

TEST_CASE("An instruction's detail decides which pointers it reads and writes") {
  const Kernel kernel = parsed(R"(kernel cuda k
  shared @0.tile, bytes 16
  global @1.in, argument
  shared @2.full, bytes 8
b0:
  %0:64 = address @0
  %1:64 = address @1
  %2:64 = address @2
  async_copy.cp_async.group %0, %1, 16, 16, 0, 0
  async_copy.cp_async_bulk.phase %0, %1, 16, 16, %2, 0
  %3:32 = atomic.load %1
  %4:32 = atomic.add.block %0, 1
  return)");
  const auto effects = llvm::ArrayRef(kernel.blocks[BlockId{}].instructions).take_back(4);
  const ValueId tile{0};
  const ValueId in{1};
  const ValueId full{2};
  CHECK(pointersWritten(kernel[effects[0]]) == Operands{tile});
  CHECK(pointersRead(kernel[effects[0]]) == Operands{in});
  CHECK(pointersWritten(kernel[effects[1]]) == Operands{tile, full});
  CHECK(pointersWritten(kernel[effects[2]]).empty());
  CHECK(pointersRead(kernel[effects[2]]) == Operands{in});
  CHECK(pointersWritten(kernel[effects[3]]) == Operands{tile});
  CHECK(controlOperands(kernel[effects[3]]) == Operands{tile});
}

} // namespace gpuproof::ir
