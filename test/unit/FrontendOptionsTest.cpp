// Tests what the front end is told from outside the file: unsaved text, and directives.
#include "frontend/Frontend.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::frontend {
namespace {

namespace fs = std::filesystem;

Translation translateText(const std::string &path, const std::string &text, Options options = {}) {
  options.unsavedFiles[path] = text;
  return translate(path, options);
}

std::vector<std::optional<uint64_t>> blockWidths(const Translation &translation) {
  INFO((translation.errors.empty() ? "" : translation.errors[0].message));
  REQUIRE(translation.errors.empty());
  std::vector<std::optional<uint64_t>> widths;
  widths.reserve(translation.kernels.size());
  for (const ir::Kernel &kernel : translation.kernels)
    widths.push_back(kernel.block.value_or(ir::Shape())[0]);
  return widths;
}

using Widths = std::vector<std::optional<uint64_t>>;

TEST_CASE("unsaved text stands in for a file under any spelling of its path") {
  const test::ScratchFolder folder;
  const std::string path = folder.write("src/k.cl", "not a kernel");
  const std::string header = folder.write("src/size.h", "#define SIZE 1\n");
  fs::create_directory_symlink(folder.path() + "/src", folder.path() + "/link");
  const std::string spelling = GENERATE("/src/", "/src/../src/./", "/link/");
  const Translation translation = translate(
      path, {.unsavedFiles = {{folder.path() + spelling + "k.cl", "#include \"size.h\"\n"
                                                                  "// gpuproof: block=SIZE\n"
                                                                  "kernel void k() {}"},
                              {fs::relative(header).string(), "#define SIZE 2\n"}}});
  CHECK(blockWidths(translation) == Widths{2});
  const ir::Kernel &kernel = translation.kernels[0];
  CHECK(kernel.locations[kernel.location].position == Position{path, 3, 13});
}

TEST_CASE("an unsaved file and its folder need not exist") {
  const std::string path = GENERATE("no/such/k.cu", "/no/such/k.cu");
  const Options options{.unsavedFiles = {{fs::path(path).replace_filename("in/size.h"),
                                          "#pragma once\nenum { N = 3 };"}}};
  CHECK(blockWidths(translateText(path,
                                  "#include \"in/size.h\"\n#include \"./in/size.h\"\n"
                                  "// gpuproof: block=N\n__global__ void k() {}",
                                  options)) == Widths{3});
}

TEST_CASE("a directive from outside overrides the launch of the kernels that it names") {
  const std::string source = R"(namespace a {
    // gpuproof: block=1 grid=7
    template <int N> __global__ void k(int n) {}
    }
    namespace b { __global__ void k(int m) {} })";
  const Translation translation =
      translateText("k.cu", source,
                    {.directives = {{"a::k", "instantiate k<2>"},
                                    {"a::k", "instantiate k<3>"},
                                    {"a::k", "requires n > N"},
                                    {"a::k<3>", " block=N // why"},
                                    {"b::k", "block=5"},
                                    {"absent", "not even a directive"}}});
  CHECK(blockWidths(translation) == Widths{1, 3, 5});
  CHECK(translation.kernels[1].grid == ir::Shape{7, 1, 1});
  CHECK(llvm::count_if(translation.kernels[0].values, [](const ir::Instruction &each) {
          return each.opcode == ir::Opcode::Require;
        }) == 1);
}

TEST_CASE("an error in a directive from outside points at its origin") {
  const auto [text, column, message] = GENERATE(table<std::string, unsigned, std::string>({
      {"requires m > 0", 19, "undeclared identifier 'm'"},
      {"blok=4", 10, "did you mean 'block'"},
      {"block=n", 10, "constant"},
      {"extent n[4]", 17, "neither a pointer"},
      {"assume n > 0", 10, "inside a function"},
      {"", 10, "unknown directive"},
  }));
  const Translation translation = translateText(
      "k.cl", "kernel void k(int n) {}", {.directives = {{"k", text, {"gpuproof.toml", 4, 10}}}});
  REQUIRE(!translation.errors.empty());
  CHECK(translation.errors[0].position == Position{"gpuproof.toml", 4, column});
  CHECK(llvm::StringRef(translation.errors[0].message).contains(message));
}

TEST_CASE("a file that does not compile is known to hold a kernel or none") {
  const auto [source, mentions] = GENERATE(table<std::string, bool>({
      {"#include <missing.h>\n// launches a __global__ kernel\nauto s = \"kernel\";", false},
      {"__device__ Real twice(Real x);", false},
      {"#include <missing.h>\n__global__ void k(Real) {}", true},
      {"KERNEL void k(Real x) {}", true},
      {std::string("a\0b", 3), true},
  }));
  const Translation translation =
      translateText("k.cu", source, {.compilerArguments = {"-DKERNEL=__global__"}});
  CHECK(!translation.errors.empty());
  CHECK(translation.mentionsKernel == mentions);
  CHECK(translate("no/such/file.cu", {}).mentionsKernel);
}

} // namespace
} // namespace gpuproof::frontend
