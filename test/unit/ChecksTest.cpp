// Tests the checks on kernels in the IR's text, with no compiler in between.
#include "ir/text/Parser.h"
#include "test/unit/Catch.h"
#include "verify/Verify.h"

namespace gpuproof::verify {
namespace {

/// In a block of 64 threads, %3 points to the thread's element of a shared array, and %5 to its
/// neighbour's.
Result verifyText(const std::string &body, const Options &options = {}) {
  llvm::Expected<ir::Kernel> kernel = ir::parse(R"(kernel cuda k
  block 64, 1, 1
  shared @0.tile, bytes 256
b0:
  %0:64 = launch.thread_id.x
  %1:64 = address @0
  %2:64 = mul %0, 4
  %3:64 = offset %1, %2
  %4:64 = xor %2, 4
  %5:64 = offset %1, %4
)" + body + "\n  return");
  if (!kernel)
    FAIL(toString(kernel.takeError()));
  return std::get<Result>(verify(query::makeQuery(std::move(*kernel)), options));
}

bool isOnlyFault(const Result &result, ir::Check check, unsigned line) {
  return result.verdict == Verdict::Bug && result.findings.size() == 1 &&
         result.findings[0].kind == FindingKind(check) &&
         result.findings[0].primary.position.line == line;
}

} // namespace

TEST_CASE("only a barrier on shared memory orders a store before the neighbour's load") {
  const auto across = [](const std::string &between) {
    return verifyText("store %3, 1:32\n" + between + "\n%6:32 = load %5 ; line 99");
  };
  CHECK(across("barrier 1").verdict == Verdict::Proved);
  CHECK(across("named_barrier 1, 64").verdict == Verdict::Proved);
  CHECK(isOnlyFault(across("barrier 2"), ir::Check::Race, 99));
  CHECK(isOnlyFault(across("fence.acquire_release 7"), ir::Check::Race, 99));
}

TEST_CASE("an access must end inside its object") {
  CHECK(verifyText("%6:32 = load %3").verdict == Verdict::Proved);
  CHECK(isOnlyFault(verifyText("%6:64 = load %3 ; line 99"), ir::Check::Bounds, 99));
}

TEST_CASE("the trace is printed with its lines and terms") {
  std::string text;
  llvm::raw_string_ostream out(text);
  verifyText("store %3, 1:32 ; line 40\nbarrier 1 ; line 41", {.traceLog = &out});
  CHECK(llvm::StringRef(text).contains("line 40: Access(tile, (4*thread.x), 4, true, "));
  CHECK(llvm::StringRef(text).contains("line 41: Barrier(1, "));
}

TEST_CASE("an unknown names the approximation that its counterexample rests on") {
  // The first of the two values lies in an arm that no counterexample takes.
  const Result result = verifyText(R"(
  %6:64 = uncomputed ; line 50
  %7:64 = uncomputed ; line 60
  %8:64 = and %6, 63
  %9:1 = uless %0, 32
  %10:64 = select %9, %8, %7
  check_index %10, 64)");
  REQUIRE(result.verdict == Verdict::Unknown);
  const auto &unproved = std::get<Unproved>(result.findings.at(0).problem);
  CHECK(std::get<Approximation>(unproved.reason) == Approximation::UncomputedResult);
  CHECK(unproved.where->line == 60);
}

} // namespace gpuproof::verify
