// Runs on a whole project: compile commands, and headers that several files include.
#include "engine/Configuration.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/Support/FormatVariadic.h>

namespace gpuproof::test {
namespace {

using nlohmann::json;
using report::ExitStatus;

engine::CompilerFlags flagsOf(llvm::StringRef command, const std::string &folder = "/b") {
  return llvm::cantFail(engine::translateFlags(splitArguments(command), folder));
}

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

TEST_CASE("the flags of NVCC and Clang are translated") {
  const auto [command, arguments] = GENERATE(table<std::string, Arguments>({
      {"nvcc -DA -D B=1 --define-macro C=2 --define-macro=D -UE",
       {"-DA", "-DB=1", "-DC=2", "-DD", "-UE"}},
      {R"(ccache /cuda/nvcc -DA,B '-DC=1\\,2' '-DS="x,y"')",
       {"-DA", "-DB", "-DC=1,2", "-DS=\"x,y\""}},
      {"clang++ -DPAIR=1,2", {"-DPAIR=1,2"}},
      {"nvcc -I../a,/c -isystem=d -isystem e --include-path f",
       {"-I/a", "-I/c", "-isystem/b/d", "-isystem/b/e", "-I/b/f"}},
      {"nvcc -include a.h --pre-include=b.h", {"-include", "a.h", "-include", "b.h"}},
      {"nvcc --std c++20", {"-std=c++20"}},
      {"nvcc -std=c++14", {"-std=c++17"}},
      {"nvcc -Xcompiler=-fPIC,-DA -Xcompiler '-Wall -funsigned-char'", {"-DA", "-funsigned-char"}},
      {"nvcc -forward-unknown-to-host-compiler -O3 -Xptxas -DA -MD -MF d -c a.cu -o a.o", {}},
      {"clang++ -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h -fplugin=p",
       {"-include", "a.h"}},
      {"nvcc -D", {}},
  }));
  CHECK(flagsOf(command).arguments == arguments);
}

TEST_CASE("the newest target of a command counts") {
  const auto [command, arch] = GENERATE(table<std::string, std::string>({
      {"nvcc -arch=sm_80", "sm_80"},
      {"nvcc -arch compute_90a -code sm_90a", "sm_90a"},
      {"nvcc -gencode arch=compute_100,code=sm_100 -gencode=arch=compute_75,code=sm_75", "sm_100"},
      {"nvcc --generate-code=arch=compute_70,code=[compute_70,sm_75]", "sm_70"},
      {"clang++ --cuda-gpu-arch=sm_86", "sm_86"},
      {"nvcc -arch=native", ""},
      {"nvcc -arch=sm_999", ""},
  }));
  CHECK(flagsOf(command).arch.value_or("") == arch);
}

TEST_CASE("files of options are read, from the command's folder") {
  const ScratchFolder folder;
  folder.write("a.rsp", "-I\"/x y\"\n--options-file in/b.rsp");
  folder.write("in/b.rsp", "-DB");
  folder.write("loop.rsp", "@loop.rsp");
  CHECK(flagsOf("nvcc --options-file a.rsp @in/b.rsp", folder.path()).arguments ==
        Arguments{"-I/x y", "-DB", "-DB"});
  CHECK(toString(engine::translateFlags({"nvcc", "@loop.rsp"}, folder.path()).takeError()) ==
        "its files of options include each other");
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
  SECTION("an editor finds them by itself") {
    CHECK(std::get<engine::Job>(engine::configure(a)).settings.frontend.cudaArch == "sm_75");
  }
  SECTION("gpuproof.toml may name them") {
    folder.write("gpuproof.toml", "compile-commands = 'build'\nexclude = ['other']");
    CHECK(verdictsOf({folder.path()}) == Arguments{"a proved"});
  }
}

TEST_CASE("each way in which a file is compiled is verified") {
  const ScratchFolder folder;
  const std::string file = folder.write("a.cu", kernelNamed("a"));
  writeCommands(
      folder, {{file, "nvcc -DSTEP=1"}, {file, "nvcc -DSTEP=1 -DOTHER"}, {file, "nvcc -DSTEP=0"}});
  CHECK(verdictsOf({"-p", folder.path() + "/build"}) == Arguments{"a proved", "a bug"});
}

TEST_CASE("compile commands that cannot be used are an error that says why") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "CMAKE_EXPORT_COMPILE_COMMANDS"},
      {R"([{"directory": "/", "file": "a.cu", "command": "nvcc"}, {"dir)", "cannot read"},
      {"{}", "Expected array"},
      {R"([{"file": "a.cu"}])", "Missing key"},
      {"[]", "none of its compile commands is for CUDA"},
      {R"([{"directory": ".", "file": "a.cu", "arguments": ["nvcc", "@gone.rsp"]}])", "gone.rsp"},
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
