// What is taken from the command line of a compiler. The answers for NVCC are those of its
// `--dryrun`, in version 13.0.
#include "engine/CompilerFlags.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::test {
namespace {

engine::CompilerFlags flagsOf(llvm::StringRef command, const std::string &folder = "/b") {
  auto flags = engine::translateFlags(splitArguments(command), folder);
  if (!flags)
    FAIL(toString(flags.takeError()));
  std::erase(flags->arguments, "-U__CUDACC_EXTENDED_LAMBDA__");
  std::erase(flags->arguments, "-U__NVCC__");
  return *flags;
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
      {"nvcc -forward-unknown-to-host-compiler -Xptxas -DA -MD -MF d -c a.cu -o a.o", {}},
      {"clang++ -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h -fplugin=p",
       {"-include", "a.h"}},
      {"clang++ -Xarch_host -DA -Xarch_device -DB", {"-DB"}},
      {"nvcc -D", {}},
      {"sh -c 'nvcc -DA,B a.cu'", {"-DA", "-DB"}},
      {"env NVCC_APPEND_FLAGS=-DC NVCC_PREPEND_FLAGS=-DA nvcc -DB", {"-DA", "-DB", "-DC"}},
      {"clang-cl /DA /D B=1 /UC /Ii /FIa.h /std:c++20 /Users/me/a.cu",
       {"-DA", "-DB=1", "-UC", "-I/b/i", "-include", "a.h", "-std=c++20"}},
      {"nvcc '-Xcompiler=/D A /DB#2' /Data/a.cu", {"-DA", "-DB=2"}},
  }));
  CHECK(flagsOf(command).arguments == arguments);
}

TEST_CASE("flags that are passed on take effect in the compiler's order") {
  const auto [command, arguments] = GENERATE(table<std::string, Arguments>({
      {"nvcc -DA=1 -Ia -Xcompiler=-fPIC,-DA=2,-Ib", {"-DA=2", "-I/b/b", "-DA=1", "-I/b/a"}},
      {"nvcc -forward-unknown-to-host-compiler -Wp,-DA=2,-UB -DA=1", {"-DA=1", "-DA=2", "-UB"}},
      {R"(nvcc -Xcompiler '-Wp\\,-DA=2' -DA=1)", {"-DA=1", "-DA=2"}},
      {"clang++ -Xpreprocessor -D -Xpreprocessor A=2 -Wp,-MD,d -DA=1", {"-DA=1", "-DA=2"}},
  }));
  CHECK(flagsOf(command).arguments == arguments);
}

TEST_CASE("NVCC's host compiler changes no type of the device") {
  CHECK(flagsOf("nvcc -Xcompiler '-funsigned-char -fshort-enums -fpack-struct=1'").arguments ==
        Arguments{"-D__CHAR_UNSIGNED__"});
  CHECK(flagsOf("clang++ -funsigned-char -fshort-enums -fpack-struct=1").arguments ==
        Arguments{"-funsigned-char", "-fshort-enums", "-fpack-struct=1"});
}

TEST_CASE("flags define their macros") {
  const auto [flags, macros] = GENERATE(table<std::string, Arguments>({
      {"-rdc true", {"-D__CUDACC_RDC__"}},
      {"-dc", {"-D__CUDACC_RDC__"}},
      {"-rdc=true --relocatable-device-code false", {}},
      {"-G", {"-D__CUDACC_DEBUG__"}},
      {"-dopt=on -G", {}},
      {"-ewp", {"-D__CUDACC_EWP__"}},
      {"--expt-relaxed-constexpr", {"-D__CUDACC_RELAXED_CONSTEXPR__"}},
      {"--default-stream per-thread", {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM"}},
      {"--default-stream=legacy", {}},
      {"-O3 -D_FORTIFY_SOURCE=2", {"-D__OPTIMIZE__"}},
      {"-O0 -Xcompiler -O2", {}},
      {"-Xcompiler -fopenmp", {"-D_OPENMP=201511"}},
  }));
  CHECK(flagsOf("nvcc " + flags).arguments == macros);
}

TEST_CASE("each virtual target of a command counts") {
  const auto [command, targets] = GENERATE(table<std::string, Arguments>({
      {"nvcc", {"sm_75"}},
      {"nvcc -arch=sm_80", {"sm_80"}},
      {"nvcc -arch=sm_86 -arch=sm_80", {"sm_80"}},
      {"nvcc -arch compute_90a -code sm_90a", {"sm_90a"}},
      {"nvcc -arch=sm_90a", {"sm_90", "sm_90a"}},
      {"nvcc -arch=sm_100f", {"sm_100", "sm_100f"}},
      {"nvcc -gencode arch=compute_100,code=sm_100 -gencode=arch=compute_75,code=sm_75",
       {"sm_75", "sm_100"}},
      {"nvcc -gencode=arch=compute_80,code=[sm_80,sm_86,sm_89]", {"sm_80"}},
      {"nvcc -gencode code=[sm_80,sm_86],arch=compute_80 -arch=sm_90", {"sm_80", "sm_90"}},
      {"nvcc -arch=all-major", {"sm_75", "sm_80", "sm_90", "sm_100", "sm_110", "sm_120"}},
      {"nvcc -arch=native", {}},
      {"/kokkos/bin/nvcc_wrapper -gencode arch=compute_70,code=sm_70", {"sm_70"}},
      {"compile.sh -gencode arch=compute_70,code=sm_70", {"sm_70"}},
      {"cmake -E env A=1 ccache nvcc", {"sm_75"}},
      {"clang++ -x cuda", {"sm_52"}},
      {"clang++ --cuda-gpu-arch=sm_86 --offload-arch=sm_70,sm_80 --no-offload-arch=sm_80",
       {"sm_70", "sm_86"}},
      {"compile.sh", {}},
  }));
  CHECK(flagsOf(command).targets == targets);
}

TEST_CASE("a command may say that its file is CUDA") {
  CHECK(flagsOf(GENERATE("nvcc -x cu", "clang++ -xcuda", "nvcc --x=cu", "nvcc_wrapper")).isCuda);
  CHECK_FALSE(flagsOf("nvcc_wrapper --host-only").isCuda);
  CHECK_FALSE(flagsOf("nvcc -x c++").isCuda);
}

TEST_CASE("what cannot be followed is refused by name") {
  const std::string word = GENERATE("-m32", "-undef", "-iwithprefixinc", "-Xarch_sm_80", "-I-",
                                    "$(FLAGS)", "`flags`", "%FLAGS%");
  CHECK(llvm::StringRef(toString(engine::translateFlags({"clang++", word}, "/b").takeError()))
            .starts_with("'" + word + "' may change"));
}

TEST_CASE("an unknown target is refused by name") {
  const std::string name = GENERATE("sm_999", "sm_90f", "gfx90a");
  CHECK(toString(engine::translateFlags({"clang++", "--offload-arch=" + name}, "/b").takeError()) ==
        "'" + name + "' is no CUDA target that gpuproof knows");
}

TEST_CASE("files of options are read, from the command's folder") {
  const ScratchFolder folder;
  folder.write("a.rsp", "-I\"/x y\"\n--options-file in/b.rsp");
  folder.write("in/b.rsp", "\xEF\xBB\xBF-DB");
  folder.write("loop.rsp", "@loop.rsp");
  CHECK(flagsOf("nvcc --options-file a.rsp @in/b.rsp", folder.path()).arguments ==
        Arguments{"-I/x y", "-DB", "-DB"});
  CHECK(toString(engine::translateFlags({"nvcc", "@loop.rsp"}, folder.path()).takeError()) ==
        "its files of options include each other");
}

} // namespace
} // namespace gpuproof::test
