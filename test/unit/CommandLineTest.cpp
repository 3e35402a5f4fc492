// What the options mean, and which are refused.
#include "driver/CommandLine.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::driver {
namespace {

using ir::Shape;
using test::Arguments;

constexpr std::nullopt_t Any = std::nullopt;

template <typename Outcome> Outcome parseAs(llvm::StringRef commandLine) {
  INFO(commandLine.str());
  auto outcome = parseCommandLine(test::splitArguments(commandLine));
  REQUIRE(std::holds_alternative<Outcome>(outcome));
  return std::get<Outcome>(outcome);
}

struct Parsed : Options {
  frontend::Options frontend;
  query::Checks checks;
  verify::Options verify;
  unsigned jobs;
  report::FailOn failOn;
};

Parsed parse(llvm::StringRef commandLine) {
  auto options = parseAs<Options>(commandLine);
  engine::ResolvedOptions chosen = engine::resolve(options.choices);
  return {options,
          chosen.settings.frontend,
          chosen.settings.checks,
          chosen.settings.verify,
          chosen.resources.workers,
          chosen.failOn};
}

TEST_CASE("a file alone gets every check and no launch") {
  Parsed options = parse("a.cl");
  CHECK(options.inputs == Arguments{"a.cl"});
  CHECK(options.checks.enabled.size() == 10);
  CHECK_FALSE(options.frontend.launch.block);
  CHECK_FALSE(options.frontend.launch.dimensions);
  CHECK(options.verify.timeout == std::chrono::seconds(30));
  CHECK(options.jobs >= 1);
  CHECK(options.format == Format::Text);
  CHECK(options.failOn == report::FailOn::Unproved);
}

TEST_CASE("all spellings of a block size agree") {
  std::string option = GENERATE("--block 16,8", "--block=16,8", "--local_size=[16,8]",
                                "--blockDim=16,8", "--block '[16, 8]'", "--block 2 --block 16,8");
  Parsed options = parse(option + " a.cl");
  CHECK(options.frontend.launch.block == Shape{16, 8, 1});
  CHECK(options.frontend.launch.dimensions == 2U);
  CHECK(options.inputs == Arguments{"a.cl"});
}

TEST_CASE("trailing sizes are 1 and trailing offsets 0") {
  Parsed options = parse("--grid 4,any --global_offset=64 --local_size=* a.cl");
  CHECK(options.frontend.launch.grid == Shape{4, Any, 1});
  CHECK(options.frontend.launch.block == Shape{Any, 1, 1});
  CHECK(options.frontend.launch.globalOffset == Shape{64, 0, 0});
  CHECK(options.frontend.launch.dimensions == 2U);
  CHECK(parse("--global_size=[8,*,2] a.cl").frontend.launch.globalSize == Shape{8, Any, 2});
  CHECK(parse("--num_groups=[3] a.cl").frontend.launch.grid == Shape{3, 1, 1});
}

TEST_CASE("compiler arguments take one value each, and those after -- come last") {
  Parsed options = parse("-DA=1 -D B a.cl -I inc b.cu -Iother -- -cl-std=CL2.0 --help c.cl");
  CHECK(options.inputs == Arguments{"a.cl", "b.cu"});
  CHECK(options.frontend.compilerArguments ==
        Arguments{"-DA=1", "-DB", "-Iinc", "-Iother", "-cl-std=CL2.0", "--help", "c.cl"});
}

TEST_CASE("names and expressions are not split") {
  Parsed options =
      parse("--kernel 'sum<float, 4>' --kernel b --requires '-1 < min(n, m)' a.cu --arch sm_80");
  CHECK(options.kernelNames == Arguments{"sum<float, 4>", "b"});
  CHECK(options.frontend.preconditions == Arguments{"-1 < min(n, m)"});
  CHECK(options.frontend.cudaArch == "sm_80");
}

TEST_CASE("checks are a set") {
  CHECK(parse("--checks bounds,race --checks race a.cl").checks.enabled ==
        std::vector{ir::Check::Race, ir::Check::Bounds});
}

TEST_CASE("switches and limits reach their fields") {
  Parsed options = parse("--strict --only-intra-group --warp-sync=32 --timeout 0.5 -j3 --no-cache "
                         "--format json --fail-on bug a.cl");
  CHECK(options.checks.strict);
  CHECK(options.checks.onlyWithinBlocks);
  CHECK(options.checks.warpSize == 32U);
  CHECK(options.verify.timeout == std::chrono::milliseconds(500));
  CHECK(options.jobs == 3);
  CHECK(options.format == Format::Json);
  CHECK(options.failOn == report::FailOn::Bug);
}

TEST_CASE("a bad option is refused by name") {
  std::string option = GENERATE(
      "--block 0", "--block -1", "--block 1,2,3,4", "--block 1,,2", "--block [4", "--block 4x4",
      "--block 99999999999999999999", "--grid", "--checks races", "--checks ,", "--timeout 0",
      "--timeout nan", "--timeout 1e99", "--timeout 1s", "-j 0", "-j 1.5", "--warp-sync -32",
      "--shard 0/2", "--shard 3/2", "--shard 1", "--memory 0", "--kernel ''", "--format xml",
      "--fail-on never", "--frobnicate", "--global_size 8 --grid 2");
  std::string message = parseAs<UsageError>("a.cl " + option).message;
  CAPTURE(option, message);
  CHECK(llvm::StringRef(message).contains(llvm::StringRef(option).split(' ').first));
}

TEST_CASE("a usage error keeps the format that was asked for") {
  CHECK(parseAs<UsageError>("--block 0 --format json a.cl").format == Format::Json);
  CHECK(parseAs<UsageError>("--format=json").format == Format::Json);
  CHECK(parseAs<UsageError>("--format=json --dump-ir a.cl").format == Format::Json);
  CHECK(parseAs<UsageError>("-- --format=json").format == Format::Text);
}

TEST_CASE("help and version need no input") {
  CHECK(llvm::StringRef(parseAs<Information>("--help").text).contains("Examples:"));
  CHECK(parseAs<Information>("--version").text.starts_with("gpuproof "));
}

} // namespace
} // namespace gpuproof::driver
