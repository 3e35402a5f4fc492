// Runs on a whole project: compile commands, and headers that several files include.
#include "engine/Configuration.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::test {
namespace {

using nlohmann::json;
using report::ExitStatus;

/// Races unless `STEP` is 1.
std::string kernelNamed(const std::string &name) {
  return "__global__ void " + name + "(int *p) { p[threadIdx.x * STEP] = threadIdx.x; }\n";
}

void writeCommands(const ScratchFolder &folder,
                   const std::vector<std::pair<std::string, std::string>> &commands) {
  json entries = json::array();
  for (const auto &[file, command] : commands)
    entries.push_back(
        {{"directory", folder.path() + "/build"}, {"file", file}, {"command", command}});
  folder.write("build/compile_commands.json", entries.dump());
}

Arguments verdictsOf(Arguments arguments) {
  arguments.insert(arguments.begin(), {"--block", "32", "--grid", "1"});
  const JsonRun run = runJson(arguments);
  INFO(run.report.dump(1));
  CHECK(run.report.at("errors").empty());
  Arguments verdicts;
  for (const json &kernel : run.report.at("kernels"))
    verdicts.push_back(kernel.at("name").get<std::string>() + " " +
                       kernel.at("verdict").get<std::string>());
  return verdicts;
}

TEST_CASE("-p gives the files and their flags") {
  const ScratchFolder folder;
  const std::string a = folder.write("src/a.cu", "#include <step.h>\n" + kernelNamed("a"));
  const std::string header = folder.write("src/a.cuh", "#include <step.h>\n" + kernelNamed("h"));
  folder.write("include/step.h", "#define STEP (__CUDA_ARCH__ == 750)\n");
  folder.write("other/b.cpp", kernelNamed("b"));
  folder.write("other/host.cpp", "not CUDA");
  writeCommands(folder, {{"../src/a.cu", "nvcc -I../include -arch=sm_75 -c ../src/a.cu"},
                         {"../other/b.cpp", "nvcc -x cu -DSTEP=0 -c ../other/b.cpp"},
                         {"../other/host.cpp", "c++ -c ../other/host.cpp"}});
  const std::string build = folder.path() + "/build";

  CHECK(verdictsOf({"-p", build}) == Arguments{"b bug", "a proved"});
  CHECK(verdictsOf({"-p", build + "/compile_commands.json", a}) == Arguments{"a proved"});
  CHECK(verdictsOf({"-p", build, folder.path() + "/other"}) == Arguments{"b bug"});
  CHECK(verdictsOf({"-p", build, header}) == Arguments{"h proved"});
  CHECK(verdictsOf({"-p", build, "--arch", "sm_80", a}) == Arguments{"a bug"});
  SECTION("gpuproof.toml may name them") {
    folder.write("gpuproof.toml", "compile-commands = 'build'\nexclude = ['other']");
    CHECK(verdictsOf({folder.path()}) == Arguments{"a proved", "h proved"});
  }
}

TEST_CASE("each way in which a file is compiled is verified") {
  const ScratchFolder folder;
  const std::string file = folder.write("a.cu", kernelNamed("a"));
  writeCommands(
      folder, {{file, "nvcc -DSTEP=1"}, {file, "nvcc -DSTEP=1 -DOTHER"}, {file, "nvcc -DSTEP=0"}});
  CHECK(verdictsOf({"-p", folder.path() + "/build"}) == Arguments{"a proved", "a bug"});
}

TEST_CASE("each target of a command is verified") {
  const ScratchFolder folder;
  const std::string file =
      folder.write("a.cu", "#define STEP (__CUDA_ARCH__ >= 800)\n" + kernelNamed("a"));
  writeCommands(folder, {{file, "nvcc -gencode arch=compute_80,code=sm_80 -arch=sm_70"}});
  const std::string build = folder.path() + "/build";
  CHECK(verdictsOf({"-p", build}) == Arguments{"a bug", "a proved"});
  CHECK(verdictsOf({"-p", build, "--arch", "sm_86"}) == Arguments{"a proved"});
  CHECK(verdictsOf({file, "--arch", "sm_86,compute_75"}) == Arguments{"a bug", "a proved"});
  CHECK(runText({file, "--arch", "sm_86,gfx90a"}).status == ExitStatus::Error);
  folder.write("gpuproof.toml", "arch = ['sm_90', 'sm_75']");
  CHECK(verdictsOf({file}) == Arguments{"a bug", "a proved"});
}

TEST_CASE("the source sees the macros of its command") {
  const auto [flags, test] = GENERATE(table<std::string, std::string>({
      {"", "!defined __CUDACC_EXTENDED_LAMBDA__ && __CUDA_ARCH__ == 750"},
      {"--extended-lambda", "__CUDACC_EXTENDED_LAMBDA__"},
      {"-arch=sm_90", "!defined __CUDACC_EXTENDED_LAMBDA__ && __CUDA_ARCH_LIST__ == 900"},
      {"-arch=sm_80 -gencode arch=compute_90,code=sm_90", "SECOND(__CUDA_ARCH_LIST__) == 900"},
      {"-DA=32 -Xcompiler -DA=64", "A == 32"},
      {"-Xcompiler -funsigned-char", "__CHAR_UNSIGNED__"},
  }));
  const ScratchFolder folder;
  const std::string file = folder.write(
      "a.cu", "#define PICK(a, b) b\n#define SECOND(list) PICK(list)\n#if " + test +
                  "\n#define STEP 1\n#endif\nstatic_assert(char(-1) < 0);\n" + kernelNamed("a"));
  writeCommands(folder, {{file, "nvcc " + flags}});
  CHECK(verdictsOf({"-p", folder.path() + "/build"}).at(0) == "a proved");
}

TEST_CASE("compile commands are read as Windows writes them") {
  const ScratchFolder folder;
  folder.write("src/a.cu", "#include <step.h>\n" + kernelNamed("a"));
  folder.write("my include/sub/step.h", "#define STEP ONE\n");
  const std::string text =
      json::array({{{"directory", "."},
                    {"file", R"(src\a.cu)"},
                    {"command", R"(C:\CUDA\nvcc.exe -I".\my include\sub" -Xcompiler /DONE#1)"}}})
          .dump();
  std::string littleEndian = "\xFF\xFE";
  std::string bigEndian = "\xFE\xFF";
  for (const char byte : text) {
    littleEndian += {byte, '\0'};
    bigEndian += {'\0', byte};
  }
  for (const std::string &bytes : {text, "\xEF\xBB\xBF" + text, littleEndian, bigEndian}) {
    folder.write("compile_commands.json", bytes);
    CHECK(verdictsOf({"-p", folder.path()}) == Arguments{"a proved"});
  }
}

TEST_CASE("compile commands that cannot be used are an error that says why") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "CMAKE_EXPORT_COMPILE_COMMANDS"},
      {R"([{"directory": "/", "file": "a.cu", "command": "nvcc"}, {"dir)", "cannot read"},
      {"{}", "Expected array"},
      {R"([{"file": "a.cu"}])", "Missing key"},
      {"[]", "none of its compile commands is for CUDA"},
      {R"([{"directory": ".", "file": "a.cu", "arguments": ["nvcc", "@gone.rsp"]}])", "gone.rsp"},
      {R"([{"directory": ".", "file": "a.cpp", "command": "nvcc -x cu -m32"}])", "'-m32'"},
      {R"([{"directory": "C:/b", "file": "a.cu", "command": "nvcc.exe"}])", "path of Windows"},
      {R"([{"directory": ".", "file": "C:\\a.cu", "command": "nvcc"}])", "path of Windows"},
      {R"([{"directory": ".", "file": "a.cu", "command": "nvcc -IC:\\x"}])", "path of Windows"},
      {std::string("[\0]\0", 4), "UTF-16"},
      {std::string(200'000, '['), "nested"},
  }));
  const ScratchFolder folder;
  if (!text.empty())
    folder.write("compile_commands.json", text);
  const JsonRun run = runJson({"-p", folder.path()});
  INFO(run.report.dump());
  CHECK(run.status == ExitStatus::Error);
  REQUIRE(run.report.at("errors").size() == 1);
  CHECK(llvm::StringRef(run.report["errors"][0]["message"].get<std::string>()).contains(message));
}

TEST_CASE("a kernel from a header is reported once for each meaning that it has") {
  const ScratchFolder folder;
  folder.write("k.cuh", kernelNamed("k") + "template <int> __global__ void t() {}\n");
  folder.write("a.cu", "#define STEP 1\n#include \"k.cuh\"\n");
  folder.write("b/b.cu", "#define STEP 1\n#include \"../k.cuh\"\ntemplate __global__ void t<1>();");
  folder.write("c.cu", "#define STEP 0\n#include \"k.cuh\"\n");
  CHECK(verdictsOf({GENERATE("-j1", "-j3"), folder.path()}) ==
        Arguments{"k proved", "t<1> proved", "k bug"});
}

TEST_CASE("a file that another includes is verified as a part of that one") {
  const ScratchFolder folder;
  const std::string defaults = "#ifndef STEP\n#define STEP 0\n#endif\n";
  const std::string part = folder.write("a.cu", defaults + kernelNamed("a"));
  folder.write("b.cu", kernelNamed("b"));
  folder.write("main.cu", "#define STEP 1\n#include \"a.cu\"\n#include \"./b.cu\"\n"
                          "void run(int *p) { a<<<1, 32>>>(p); }");
  CHECK(verdictsOf({folder.path()}) == Arguments{"a proved", "b proved"});
  CHECK(runJson({folder.path()}).report.at("warnings").size() == 1);
  const Arguments both{"a bug", "a proved", "b proved"};

  SECTION("unless it is named") {
    CHECK(verdictsOf({part, folder.path()}) == both);
    CHECK(verdictsOf({folder.path(), part}) == both);
  }
  SECTION("unless the build compiles it") {
    writeCommands(folder, {{"../a.cu", "nvcc ../a.cu"}, {"../main.cu", "nvcc ../main.cu"}});
    CHECK(verdictsOf({"-p", folder.path() + "/build", folder.path()}) == both);
  }
  SECTION("but for its own launches") {
    folder.write("a.cu", defaults + kernelNamed("a") +
                             "#if !STEP\nvoid own(int *p) { a<<<1, 32>>>(p); }\n#endif\n");
    CHECK(verdictsOf({folder.path()}) == both);
  }
  SECTION("but for a kernel that the other does not launch") {
    folder.write("b.cu", defaults + kernelNamed("b"));
    CHECK(verdictsOf({folder.path()}) == Arguments{"b bug", "a proved", "b proved"});
  }
}

TEST_CASE("files that include each other keep their kernels") {
  const ScratchFolder folder;
  for (const auto &[own, other] : {std::pair("a", "b"), {"b", "a"}})
    folder.write(std::string(own) + ".cu",
                 llvm::formatv("#ifndef HAS_{0}\n#define HAS_{0}\n#include \"{1}.cu\"\n{2}#endif\n",
                               own, other, kernelNamed(own))
                     .str());
  CHECK(verdictsOf({folder.path(), "-DSTEP=1"}) == Arguments{"b proved", "a proved"});
}

TEST_CASE("a search passes over a file of host code that does not compile") {
  const ScratchFolder folder;
  folder.write("host.cu", "#include <thrust/absent.h>\nthrust::vector v;");
  folder.write("k.cu", "__global__ void k() {}");
  const JsonRun run = runJson({folder.path()});
  CHECK(run.status == ExitStatus::Success);
  CHECK(run.report.at("warnings").size() == 1);
}

} // namespace
} // namespace gpuproof::test
