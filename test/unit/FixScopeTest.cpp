// Tests what --fix must hold under, and what it keeps out of.
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using report::ExitStatus;

/// Races, unless `condition` holds. Then half of its threads take another way.
std::string kernelThatSplitsIf(const std::string &condition) {
  return "// gpuproof: block=64 grid=1\n"
         "__global__ void k(int *out) {\n"
         "  __shared__ int s[64];\n"
         "  int t = threadIdx.x;\n"
         "  if (!(" +
         condition +
         ") || t < 32) {\n"
         "    s[t] = t;\n"
         "    out[t] = s[" +
         condition +
         " ? t : 63 - t];\n"
         "  }\n"
         "}\n";
}

bool isFixed(const std::string &path) {
  return llvm::StringRef(readFile(path)).contains("__syncthreads");
}

bool proposesFix(Arguments arguments) {
  return llvm::StringRef(runText(std::move(arguments)).out).contains("__syncthreads();");
}

TEST_CASE("a fix holds under every compile command") {
  const auto [other, holds] =
      GENERATE(table<std::string, bool>({{"-DA=1", false}, {"-DA=0 -DB", true}}));
  const ScratchFolder folder;
  const std::string file = folder.write("a.cu", kernelThatSplitsIf("A"));
  json entries = json::array();
  for (const std::string &flags : {std::string("-DA=0"), other})
    entries.push_back({{"directory", "."}, {"file", file}, {"command", "nvcc " + flags}});
  folder.write("compile_commands.json", entries.dump());
  CHECK(proposesFix({"-p", folder.path()}) == holds);
  CHECK(runText({"-p", folder.path(), "--fix"}).status ==
        (holds ? ExitStatus::Success : ExitStatus::Bug));
  CHECK(isFixed(file) == holds);
}

TEST_CASE("a fix holds for every target") {
  const auto [targets, holds] =
      GENERATE(table<std::string, bool>({{"sm_75,sm_90", false}, {"sm_75,sm_80", true}}));
  const ScratchFolder folder;
  const std::string file = folder.write("a.cu", kernelThatSplitsIf("__CUDA_ARCH__ >= 900"));
  runText({file, "--arch", targets, "--fix"});
  CHECK(isFixed(file) == holds);
}

TEST_CASE("a fix cures the race for every target that has it") {
  const ScratchFolder folder;
  const std::string file = folder.write("a.cu", R"(// gpuproof: block=64 grid=1
__global__ void k(int *out) {
  __shared__ int s[64];
  int t = threadIdx.x;
  s[t] = t;
#if __CUDA_ARCH__ < 800
  out[t] = 0;
#endif
  out[t] = s[63 - t];
}
)");
  CHECK(runText({file, "--arch", "sm_75,sm_80", "--fix"}).status == ExitStatus::Success);
  CHECK(llvm::StringRef(readFile(file)).count("__syncthreads") == 1);
}

TEST_CASE("a fix in a header holds in every file that includes it") {
  const auto [definition, holds] = GENERATE(table<std::string, bool>(
      {{"#define A 1", false}, {"#define A undeclared", false}, {"#define A (1 - 1)", true}}));
  const ScratchFolder folder;
  const std::string header = folder.write("k.inc", kernelThatSplitsIf("A"));
  folder.write("a.cu", "#define A 0\n#include \"k.inc\"\n");
  folder.write("b/b.cu", definition + "\n#include \"../k.inc\"\n");
  runText({folder.path(), "--fix"});
  CHECK(isFixed(header) == holds);
}

TEST_CASE("a fix in a header holds in the sources that the run was not given") {
  const auto [value, holds] = GENERATE(table<std::string, bool>({{"1", false}, {"(1 - 1)", true}}));
  const ScratchFolder folder;
  folder.write("gpuproof.toml", "");
  const std::string header = folder.write("k.cuh", kernelThatSplitsIf("A"));
  folder.write("a.cu", "#define A 0\n#include \"k.cuh\"\n");
  folder.write("b.cu", "#define A " + value + "\n#include \"k.cuh\"\n");
  const std::string input = folder.path() + GENERATE("/k.cuh", "");
  CHECK(proposesFix({input}) == holds);
  CHECK(runText({input, "--fix"}).status == (holds ? ExitStatus::Success : ExitStatus::Bug));
  CHECK(isFixed(header) == holds);
}

TEST_CASE("a file that does not instantiate a template has no say in its fix") {
  const ScratchFolder folder;
  std::string text = kernelThatSplitsIf("A");
  const std::string header =
      folder.write("k.cuh", text.insert(text.find("__global__"), "template <bool A> "));
  folder.write("a.cu", "#include \"k.cuh\"\ntemplate __global__ void k<false>(int *);");
  folder.write("b.cu", "#include \"k.cuh\"\n__global__ void other() {}");
  runText({folder.path(), "--fix"});
  CHECK(isFixed(header));
}

TEST_CASE("a fix keeps out of excluded files") {
  const ScratchFolder folder;
  const std::string header = folder.write("vendor/lib/k.cu", kernelThatSplitsIf("0"));
  const std::string main = folder.write("main.cu", "#include \"vendor/lib/k.cu\"\n");
  folder.write("gpuproof.toml", "exclude = ['vendor/']");
  SECTION("when they are included") { CHECK_FALSE(proposesFix({main})); }
  SECTION("when they have a configuration of their own") {
    folder.write("vendor/lib/gpuproof.toml", "");
  }
  SECTION("when a link leads to them") {
    fs::remove(main);
    fs::create_symlink(header, main);
  }
  CHECK(runText({folder.path(), "--fix"}).status == ExitStatus::Bug);
  CHECK_FALSE(isFixed(header));
  // But not if they are named.
  CHECK(runText({header, "--fix"}).status == ExitStatus::Success);
}

} // namespace
} // namespace gpuproof::test
