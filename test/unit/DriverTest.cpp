// Whole runs: which files and kernels are taken, in which order, and how bad input is answered.
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::test {
namespace {

using report::ExitStatus;

std::string kernelNamed(const std::string &name) {
  return "kernel void " + name + "(global int *out) { out[get_global_id(0)] = 1; }\n";
}

std::vector<std::string> namesIn(const JsonRun &run) {
  std::vector<std::string> names;
  for (const nlohmann::json &kernel : run.report.at("kernels"))
    names.push_back(kernel.at("name"));
  return names;
}

TEST_CASE("folders are searched, and results keep their order with any number of workers") {
  ScratchFolder folder;
  std::string last = folder.write("z.cl", kernelNamed("first"));
  folder.write("b/deep.cl", kernelNamed("fourth"));
  folder.write("a.cl", kernelNamed("second") + kernelNamed("third"));
  folder.write("notes.txt", "not a kernel");
  JsonRun run = runJson({GENERATE("-j1", "-j4"), last, folder.path()});
  CHECK(run.status == ExitStatus::Success);
  CHECK(namesIn(run) == Arguments{"first", "second", "third", "fourth"});
}

TEST_CASE("a bad file does not cost the others their verdicts") {
  ScratchFolder folder;
  std::string broken = folder.write("broken.cl", "\nkernel void f( {\n");
  std::string missing = folder.path() + "/missing.cl";
  JsonRun run = runJson({missing, broken, folder.write("good.cl", kernelNamed("good"))});
  CHECK(run.status == ExitStatus::Error);
  CHECK(namesIn(run) == Arguments{"good"});
  CHECK(run.report["errors"][0]["file"] == missing);
  CHECK(run.report["errors"][1]["file"] == broken);
  CHECK(run.report["errors"][1]["line"] == 2);
}

TEST_CASE("finding no kernel is an error") {
  ScratchFolder folder;
  if (GENERATE(false, true))
    folder.write("helpers.cl", "int twice(int x) { return 2 * x; }\n");
  JsonRun run = runJson({folder.path()});
  CHECK(run.status == ExitStatus::Error);
  CHECK(run.report["errors"][0]["message"] == "no kernel found");
}

TEST_CASE("every --kernel must match") {
  ScratchFolder folder;
  std::string file = folder.write("a.cl", kernelNamed("one") + kernelNamed("two"));
  JsonRun chosen = runJson({"--kernel", "two", file});
  CHECK(chosen.status == ExitStatus::Success);
  CHECK(namesIn(chosen) == Arguments{"two"});
  JsonRun misspelt = runJson({"--kernel", "two", "--kernel", "tree", file});
  CHECK(misspelt.status == ExitStatus::Error);
  CHECK(misspelt.report["errors"][0]["message"] == "no kernel named 'tree' found");
}

TEST_CASE("--kernel may leave out namespaces and template arguments, but not get them wrong") {
  ScratchFolder folder;
  std::string file = folder.write("a.cu", R"(namespace math {
template <typename T, int N> __global__ void fill(T *out) {}
template __global__ void fill<float, 4>(float *);
})");
  std::string name = GENERATE("fill", "math::fill", "fill<float, 4>", "math::fill<float,4>");
  CAPTURE(name);
  CHECK(runJson({"--kernel", name, file}).status == ExitStatus::Success);
  CHECK(runJson({"--kernel", name, "--kernel", "fill<int, 4>", file}).status == ExitStatus::Error);
}

TEST_CASE("bad usage is reported in the chosen format") {
  JsonRun json = runJson({"--block", "\xff", "a.cl"});
  CHECK(json.status == ExitStatus::Error);
  CHECK(json.report["kernels"] == nlohmann::json::array());
  CHECK(json.report["errors"].size() == 1);
  TextRun text = runText({});
  CHECK(text.status == ExitStatus::Error);
  CHECK(text.out.empty());
  CHECK(text.errors.starts_with("gpuproof: error: no input files\n"));
}

TEST_CASE("the IR is dumped in place of a verdict") {
  TextRun run = runText({"--dump-ir", "examples/smooth.cl"});
  CHECK(run.status == ExitStatus::Success);
  CHECK(llvm::StringRef(run.out).contains("smooth"));
}

TEST_CASE("the IR that is dumped is that which is proved") {
  ScratchFolder folder;
  const std::string file =
      folder.write("a.cu", "__global__ void k(int *a, int n) { a[threadIdx.x] = n; }\n"
                           "void run(int *a) { k<<<1, 64>>>(a, 64); }\n");
  const auto mentionsHostFact = [](const TextRun &run) {
    return llvm::StringRef(run.out).contains("n == 64");
  };
  CHECK(mentionsHostFact(runText({file})));
  CHECK(mentionsHostFact(runText({"--dump-ir", file})));
  CHECK(!mentionsHostFact(runText({"--block=32", file})));
  const TextRun overridden = runText({"--block=32", "--dump-ir", file});
  CHECK(!mentionsHostFact(overridden));
  CHECK(llvm::StringRef(overridden.out).contains("  block 32, 1, 1\n  grid 1, 1, 1\n"));
}

TEST_CASE("a limit can be set, and is named when it is reached") {
  ScratchFolder folder;
  const std::string file = folder.write("a.cl", "// gpuproof: alias a b\n"
                                                "kernel void k(global int *a, global int *b) {\n"
                                                "  a[get_global_id(0)] = b[get_global_id(0)];\n"
                                                "}\n");
  CHECK(runText({file}).status == ExitStatus::Success);
  const TextRun limited = runText({"-X", "AliasPairs=0", "--stats", file});
  CHECK(limited.status == ExitStatus::Unproved);
  CHECK(llvm::StringRef(limited.errors).contains("-X AliasPairs"));
  for (const char *setting : {"AliasPair=1", "AliasPairs", "AliasPairs=-1", "LocalSearch=2"})
    CHECK(runText({"-X", setting, file}).status == ExitStatus::Error);
}

TEST_CASE("a file that does not compile alone is passed over only if it holds no kernel") {
  ScratchFolder folder;
  std::string header = folder.write("part.cuh", "__device__ Missing twice(Missing x);\n");
  std::string broken = folder.write("broken.cu", "__global__ void k(Missing x) {}\n");
  CHECK(runText({header}).status == ExitStatus::Error);
  CHECK(runText({"--allow-empty", header}).status == ExitStatus::Success);
  CHECK(runText({"--allow-empty", header, broken}).status == ExitStatus::Error);
}

TEST_CASE("a baseline excuses the findings that it was written from, and no others") {
  ScratchFolder folder;
  const std::string racy = "kernel void old(global int *out) { out[0] = get_global_id(0); }\n";
  std::string file = folder.write("a.cl", racy);
  std::string baseline = folder.path() + "/known.json";
  CHECK(runText({"--baseline", baseline, file}).status == ExitStatus::Error);
  CHECK(runText({"--write-baseline", baseline, file}).status == ExitStatus::Success);
  folder.write("a.cl", "\n\n" + racy);
  CHECK(runText({"--baseline", baseline, file}).status == ExitStatus::Success);
  folder.write("b.cl", racy);
  folder.write("gpuproof.toml", "baseline = 'known.json'");
  CHECK(runText({file}).status == ExitStatus::Success);
  CHECK(runText({folder.path()}).status == ExitStatus::Bug);
}

TEST_CASE("explain describes a kind, and refuses anything else") {
  CHECK(llvm::StringRef(runText({"explain", "race"}).out).contains("barrier"));
  CHECK(llvm::StringRef(runText({"explain"}).out).contains("divergence"));
  CHECK(runText({"explain", "races"}).status == ExitStatus::Error);
}

TEST_CASE("statistics go to standard error") {
  TextRun run = runText({"--stats", "--format=json", "examples/smooth_fixed.cl"});
  CHECK(nlohmann::json::accept(run.out));
  CHECK(run.errors.ends_with("  smooth\n"));
}

TEST_CASE("a worker that passes its memory limit costs one file") {
  ScratchFolder folder;
  std::string bomb = "#define A0 1+\n";
  for (int level = 1; level < 20; ++level)
    bomb += llvm::formatv("#define A{0} A{1} A{1}\n", level, level - 1);
  folder.write("a.cl", bomb + "kernel void k(global int *p) { *p = A19 1; }\n");
  JsonRun run = runJson({"--memory=1", folder.path()});
  CHECK(run.status == ExitStatus::Error);
  CHECK(run.report["errors"][0]["message"] ==
        "the memory limit of 1 MB was reached while compiling");
}

TEST_CASE("the first example has the race that its twin mends") {
  CHECK(runText({"examples/smooth.cl"}).status == ExitStatus::Bug);
  CHECK(runText({"examples/smooth_fixed.cl"}).status == ExitStatus::Success);
}

} // namespace
} // namespace gpuproof::test
