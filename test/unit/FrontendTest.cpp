// Tests the translation from source to kernel IR.
#include "frontend/Frontend.h"
#include "test/unit/Catch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"

namespace gpuproof::frontend {
namespace {

using ir::Opcode;
using Offsets = std::vector<uint64_t>;

Translation translateText(llvm::StringRef extension, llvm::StringRef text,
                          const Options &options = {}) {
  llvm::SmallString<64> path;
  int descriptor = 0;
  REQUIRE(!llvm::sys::fs::createTemporaryFile("kernel", extension, descriptor, path));
  const llvm::FileRemover remover(path);
  llvm::raw_fd_ostream(descriptor, /*shouldClose=*/true) << text;
  return translate(path.str().str(), options);
}

ir::Kernel onlyKernel(llvm::StringRef extension, llvm::StringRef text,
                      const Options &options = {}) {
  Translation translation = translateText(extension, text, options);
  INFO((translation.errors.empty() ? "" : translation.errors[0].message));
  REQUIRE(translation.kernels.size() == 1);
  return std::move(translation.kernels[0]);
}

std::vector<ir::Instruction> all(const ir::Kernel &kernel, Opcode opcode) {
  std::vector<ir::Instruction> found;
  for (const ir::Instruction &instruction : kernel.values)
    if (instruction.opcode == opcode)
      found.push_back(instruction);
  return found;
}

ir::Instruction only(const ir::Kernel &kernel, Opcode opcode) {
  const auto found = all(kernel, opcode);
  REQUIRE(found.size() == 1);
  return found[0];
}

uint64_t constantAt(const ir::Kernel &kernel, ir::ValueId value) {
  REQUIRE(kernel[value].opcode == Opcode::Constant);
  return kernel[value].as<ir::Bits>().value;
}

Offsets offsetsOf(const ir::Kernel &kernel, Opcode access) {
  Offsets offsets;
  for (const ir::Instruction &instruction : all(kernel, access)) {
    const ir::Instruction &pointer = kernel[instruction.operands[0]];
    offsets.push_back(pointer.opcode == Opcode::Offset ? constantAt(kernel, pointer.operands[1])
                                                       : 0);
  }
  return offsets;
}

bool mentions(llvm::StringRef text, llvm::StringRef part) { return text.contains(part); }

TEST_CASE("a faulty directive is an error at its place") {
  struct Case {
    const char *above;
    const char *inside;
    unsigned line;
    unsigned column;
    const char *message;
  };
  const Case c = GENERATE(values<Case>({
      {"// gpuproof: require n > 0", "", 1, 14, "did you mean 'requires'"},
      {"// gpuproof: requires m > 0", "", 1, 23, "undeclared identifier 'm'"},
      {"// gpuproof: requires n = 0", "", 1, 25, "cannot change"},
      {"// gpuproof: requires (n > 0", "", 1, 29, "closing bracket"},
      {"// gpuproof: requires n > 0, n < 9", "", 1, 28, "unexpected ','"},
      {"// gpuproof: requires", "", 1, 14, "expected an expression"},
      {"// gpuproof block=4", "", 1, 13, "expected ':'"},
      {"// gpuproof covers out", "", 1, 13, "expected ':'"},
      {"// gpuproof: block=4.5", "", 1, 20, "invalid operands"},
      {"// gpuproof: extent out[out]", "", 1, 25, "invalid operands"},
      {"// gpuproof: block=n", "", 1, 14, "constant"},
      {"// gpuproof: block=0", "", 1, 14, "positive"},
      {"// gpuproof: block=1,2,3,4", "", 1, 14, "three"},
      {"// gpuproof: block=4 gird=2", "", 1, 22, "'grid='"},
      {"// gpuproof: block=4 block=8", "", 1, 22, "disagree"},
      {"// gpuproof: extent n[4]", "", 1, 21, "neither a pointer"},
      {"// gpuproof: extent out", "", 1, 14, "buffer[count]"},
      {"// gpuproof: covers out", "", 1, 14, "'extent out[count]'"},
      {"// gpuproof: alias out", "", 1, 14, "two or more"},
      {"// gpuproof: assert n > 0", "", 1, 14, "inside a function"},
      {"", "// gpuproof: requires n > 0", 3, 14, "above the kernel"},
      {"", "// gpuproof: allow race", 3, 14, "reason"},
      {"", "// gpuproof: allow races -- why", 3, 14, "did you mean 'race'"},
      {"", "n = /* gpuproof: assert n */ 1;", 3, 18, "where a statement"},
      {"#define RUN(x) x", "RUN({ /* gpuproof: assert n */ })", 3, 20, "macro"},
      {"", "} // gpuproof: block=4\nvoid f() {", 3, 16, "no kernel follows"},
  }));
  INFO(c.above << c.inside);
  const Translation translation =
      translateText("cl", std::string(c.above) + "\nkernel void k(global int *out, int n) {\n" +
                              c.inside + "\n}\n");
  CHECK(translation.kernels.empty());
  REQUIRE(!translation.errors.empty());
  const Diagnostic &error = translation.errors[0];
  INFO(error.message);
  CHECK(mentions(error.message, c.message));
  CHECK(error.position.line == c.line);
  CHECK(error.position.column == c.column);
}

TEST_CASE("directives may use macros, in any comment and with any line ending") {
  const ir::Kernel kernel = onlyKernel("cl", "/*gpuproof:block = SIDE , 2 * SIDE grid=any*/\r\n"
                                             "#define SIDE 8\r\n"
                                             "/*\r\n"
                                             " * gpuproof: requires out[0] < n // why\r\n"
                                             " * gpuproof: extent out[n]\r\n"
                                             " */\r\n"
                                             "kernel void k(global int *out, int n);\r\n"
                                             "kernel void k(global int *out, int n) {}\r\n");
  CHECK(kernel.block == ir::Shape{8, 16, 1});
  CHECK(kernel.grid == ir::Shape{std::nullopt, 1, 1});
  CHECK(only(kernel, Opcode::Require).as<ir::Precondition>().text == "out[0] < n");
  CHECK(only(kernel, Opcode::Load).has<ir::AtLaunch>());
  CHECK(only(kernel, Opcode::Extent).as<ir::ExtentOf>().elementBytes == 4);
}

TEST_CASE("a directive before an unbraced statement leaves the control flow alone") {
  const ir::Kernel kernel = onlyKernel("cl", R"(kernel void k(global int *out) {
    int never = 0;
    if (never) // gpuproof: assert false
      out[1] = 1;
    else
      out[2] = 2;
  })");
  CHECK(all(kernel, Opcode::Assert).empty());
  CHECK(offsetsOf(kernel, Opcode::Store) == Offsets{8});
}

TEST_CASE("an allowance goes to the kernels that call its function") {
  const Translation translation = translateText("cl", R"(void set(global int *p) {
    // gpuproof: allow race -- any writer may win
    *p = 1;
  }
  kernel void calls(global int *p) { set(p); }
  kernel void idle(global int *p) {})");
  REQUIRE(translation.kernels.size() == 2);
  REQUIRE(translation.kernels[0].suppressions.size() == 1);
  CHECK(translation.kernels[0].suppressions[0].line == 3);
  CHECK(translation.kernels[0].suppressions[0].reason == "any writer may win");
  CHECK(translation.kernels[1].suppressions.empty());
}

TEST_CASE("templates are checked as instantiated") {
  const Translation translation = translateText("cu", R"(namespace app {
    // gpuproof: block=N
    // gpuproof: instantiate fill<float, 64>
    template <class T, unsigned N> __global__ void fill(T *out) { out[threadIdx.x] = N; }
    template <class T> __global__ void unused(T *out) {}
  })");
  REQUIRE(translation.kernels.size() == 2);
  CHECK(translation.kernels[0].name == "app::fill<float, 64>");
  CHECK(translation.kernels[0].block == ir::Shape{64, 1, 1});
  CHECK(mentions(only(translation.kernels[1], Opcode::Unsupported).as<ir::Text>().value,
                 "instantiate"));
}

TEST_CASE("a precondition from the command line goes to the chosen kernel") {
  const ir::Kernel kernel = onlyKernel("cl", "kernel void a(int n) {} kernel void b(int m) {}",
                                       {.preconditions = {"m > 0"}, .kernelNames = {"b"}});
  CHECK(only(kernel, Opcode::Require).as<ir::Precondition>().text == "m > 0");
}

TEST_CASE("an error in host code is only a warning") {
  const Translation translation =
      translateText("cu", R"(template <class T> __global__ void k(T *) {}
    void broken() { missing(); }
    void launch() { k<int><<<1, 1>>>(nullptr); })");
  REQUIRE(translation.warnings.size() == 1);
  CHECK(translation.warnings[0].position.line == 2);
  REQUIRE(translation.kernels.size() == 1);
  CHECK(translation.kernels[0].name == "k<int>");
  CHECK(!translateText("cu", "__global__ void k() { missing(); }").errors.empty());
}

TEST_CASE("promotion hides no fault") {
  SECTION("an access out of bounds stays") {
    const ir::Kernel kernel =
        onlyKernel("cl", "kernel void k() { int a[2]; int *p = a; p[2] = 1; }");
    CHECK(offsetsOf(kernel, Opcode::Store) == Offsets{8});
  }
  SECTION("a constant subscript out of range keeps its check") {
    const ir::Kernel kernel =
        onlyKernel("cl", "kernel void k() { local int a[2][4]; a[0][5] = 1; }");
    const ir::Instruction check = only(kernel, Opcode::CheckIndex);
    CHECK(constantAt(kernel, check.operands[0]) == 5);
    CHECK(constantAt(kernel, check.operands[1]) == 4);
  }
  SECTION("a pointer that is only formed is no fault") {
    const ir::Kernel kernel = onlyKernel(
        "cl", "kernel void k(int n) { local int a[4]; local int *p = a - 1, *q = a + n; }");
    CHECK(all(kernel, Opcode::CheckIndex).empty());
  }
  SECTION("an uninitialised variable may hold anything, in each iteration") {
    const ir::Kernel kernel = onlyKernel("cl", R"(kernel void k(global int *out, int n) {
      for (int i = 0; i < n; i++) { int x; if (i == 0) x = 5; out[i] = x; }
    })");
    const ir::Instruction &stored = kernel[only(kernel, Opcode::Store).operands[1]];
    REQUIRE(stored.opcode == Opcode::Phi);
    CHECK(llvm::any_of(stored.operands, [&](ir::ValueId value) {
      return kernel[value].opcode == Opcode::Undefined;
    }));
  }
  SECTION("an unused load stays") {
    CHECK(all(onlyKernel("cl", "kernel void k(global int *p) { int x = *p; }"), Opcode::Load)
              .size() == 1);
  }
  SECTION("the host may overwrite a __constant__ variable") {
    const ir::Kernel kernel = onlyKernel("cu", R"(static __constant__ int table[2] = {1, 2};
      __global__ void k(int *out) { *out = table[1]; })");
    CHECK(offsetsOf(kernel, Opcode::Load) == Offsets{4});
  }
}

TEST_CASE("a small array of pointers becomes a choice, with its subscript checked") {
  const ir::Kernel kernel = onlyKernel("cl", R"(kernel void k(int n) {
    local int a[4], b[4];
    local int *both[2] = {a, b};
    **(both + n) = 1;
  })");
  CHECK(kernel[only(kernel, Opcode::Store).operands[0]].opcode == Opcode::Select);
  CHECK(constantAt(kernel, only(kernel, Opcode::CheckIndex).operands[1]) == 2);
}

TEST_CASE("an access touches the lanes that the source names") {
  struct Case {
    const char *statement;
    Offsets loads;
    Offsets stores;
  };
  const Case c = GENERATE(values<Case>({
      {"v->y = 0", {}, {4}},
      {"v->xw = (float2)(1, 2)", {}, {0, 12}},
      {"v->z += 1", {8}, {8}},
      {"v->xy = v->zw", {8, 12}, {0, 4}},
      {"v->wzyx = (float4)(0)", {}, {0, 4, 8, 12}},
      {"*v = v->xzyw", {0, 4, 8, 12}, {0, 4, 8, 12}},
      {"t[0] = t[1]", {16, 20, 24}, {0, 4, 8}},
      {"vstore3(vload3(1, (global float *)v), 0, (global float *)v)", {12, 16, 20}, {0, 4, 8}},
  }));
  INFO(c.statement);
  const ir::Kernel kernel =
      onlyKernel("cl", "kernel void k(global float4 *v, global float3 *t) { " +
                           std::string(c.statement) + "; }");
  CHECK(offsetsOf(kernel, Opcode::Load) == c.loads);
  CHECK(offsetsOf(kernel, Opcode::Store) == c.stores);
}

TEST_CASE("built-in functions compute what OpenCL specifies") {
  using Case = std::pair<const char *, int64_t>;
  const auto [expression, expected] = GENERATE(values<Case>({
      {"min(-1, 1)", -1},
      {"min(-1u, 1u)", 1},
      {"clamp(9, 2, 5)", 5},
      {"abs(INT_MIN)", 2147483648},
      {"abs_diff(-3, 4)", 7},
      {"hadd(INT_MAX, INT_MAX)", 2147483647},
      {"rhadd(-3, 0)", -1},
      {"add_sat((char)-100, (char)-100)", -128},
      {"add_sat((uchar)200, (uchar)100)", 255},
      {"sub_sat(0, INT_MIN)", 2147483647},
      {"sub_sat(1u, 2u)", 0},
      {"rotate(0x80000001u, 33u)", 3},
      {"rotate(5, 0)", 5},
      {"mul_hi(-1, 2)", -1},
      {"upsample((char)-1, (uchar)2)", -254},
      {"select((int2)(1), (int2)(2), (int2)(1, -1)).x", 1},
      {"select(1, 2, 1)", 2},
      {"any((int2)(1, -1)) * 2 + all((int2)(1, -1))", 2},
      {"shuffle2((int2)(1, 2), (int2)(3, 4), (uint2)(7, 0)).x", 4},
      {"isless((float2)(1), (float2)(2)).y + 4 * isgreater(2.0f, 1.0f)", 3},
      {"convert_uchar_sat(-5) + convert_char_sat(200u)", 127},
      {"convert_uint_sat(-1L) + convert_int_sat(1e20f)", 2147483647},
      {"convert_int_rte(2.5f) * 10 + convert_int_rtp(2.1f)", 23},
      {"get_local_size(3) + get_local_id(3)", 1},
  }));
  INFO(expression);
  const ir::Kernel kernel = onlyKernel(
      "cl", "kernel void k(global long *out) { *out = " + std::string(expression) + "; }");
  const auto result =
      static_cast<int64_t>(constantAt(kernel, only(kernel, Opcode::Store).operands[1]));
  CHECK(result == expected);
}

TEST_CASE("a short memcpy follows the layout of its type, and a long one is a loop") {
  const ir::Kernel padded = onlyKernel("cu", R"(struct Pair { char c; int i; };
    __global__ void k(Pair *p) { memcpy(&p[1], &p[0], sizeof(Pair)); })");
  CHECK(offsetsOf(padded, Opcode::Load) == Offsets{0, 1, 2, 3, 4});
  const ir::Kernel looped =
      onlyKernel("cu", "__global__ void k(int *p, int n) { memset(p, 0, n); }");
  CHECK(looped.loops.size() == 1);
  CHECK(constantAt(looped, only(looped, Opcode::Store).operands[1]) == 0);
}

TEST_CASE("a failing assertion is no exit from its loop") {
  const ir::Kernel kernel = onlyKernel("cu", R"(__global__ void k(int n) {
    for (int i = 0; i < n; i++) { assert(threadIdx.x != 3 && i != 7); __syncthreads(); }
  })");
  REQUIRE(kernel.loops.size() == 1);
  CHECK(kernel.locations[kernel.loops.begin()->location].position.line == 2);
  CHECK(only(kernel, Opcode::Assert).as<ir::Text>().value == "threadIdx.x != 3 && i != 7");
  CHECK(llvm::count_if(kernel.blocks, [](const ir::Block &block) { return !block.loop; }) == 2);
}

TEST_CASE("what is not modelled is named") {
  using Case = std::pair<const char *, const char *>;
  const auto [source, construct] = GENERATE(values<Case>({
      {"__device__ int f(int n) { return n ? f(n - 1) : 0; } __global__ void k(int n) { f(n); }",
       "recursive call to 'f'"},
      {"__device__ int f(int); __global__ void k() { f(1); }", "'f', whose definition is missing"},
      {"namespace n { __device__ float sin(float); } __global__ void k() { n::sin(1); }",
       "'n::sin', whose definition is missing"},
      {"#include <cooperative_groups.h>\n"
       "__global__ void k() { cooperative_groups::this_grid().is_valid(); }",
       "grid_group::is_valid'"},
      {"template <int N> struct S { static __global__ void k() {} };", "never instantiated"},
      {"__global__ void k(void (*f)()) { f(); }", "through a pointer"},
      {R"(__global__ void k(int *p) { asm("discard.L2 [%0], 128;" ::"l"(p)); })", "'discard.L2'"},
      {"__global__ void k(int n) { __ensures(n > 0); }", "'__ensures'"},
  }));
  CHECK(mentions(constructOf(only(onlyKernel("cu", source), Opcode::Unsupported)), construct));
}

TEST_CASE("a by-value argument is split into parameters and buffers") {
  const ir::Kernel kernel = onlyKernel("CU", R"(struct View { double *cells; unsigned rows; };
    // gpuproof: extent view.cells[view.rows]
    __global__ void k(View view) { __device__ __shared__ int s; view.cells[view.rows] = s; })");
  REQUIRE(kernel.parameters.size() == 1);
  CHECK(kernel.parameters.begin()->name == "view.rows");
  CHECK(kernel.parameters.begin()->kind == ir::SourceType::Kind::Unsigned);
  const auto extent = only(kernel, Opcode::Extent).as<ir::ExtentOf>();
  CHECK(kernel.objects[extent.object].name == "view.cells");
  CHECK(extent.elementBytes == 8);
}

TEST_CASE("a subscript may equal its length only if the element is not accessed") {
  using Case = std::pair<std::string, uint64_t>;
  const auto [statement, length] = GENERATE(values<Case>({
      {"a[0][i]++;", 4},
      {"a[0][4]++;", 4},
      {"int &r = a[0][i]; r = 1;", 4},
      {"set(a[0][i]);", 4},
      {"(out ? a[0][i] : a[1][0]) = 1;", 4},
      {"[&]() -> int & { return a[0][i]; }() = 1;", 4},
      {"v[0][i] = {};", 4},
      {"v[0][4] = {};", 4},
      {"atomicAdd(&a[0][i], 1);", 4},
      {"atomicAdd(&a[0][4], 1);", 4},
      {"*out = &a[0][i];", 5},
      {"(&a[0][i])[-1] = 1;", 5},
  }));
  INFO(statement);
  const ir::Kernel kernel = onlyKernel("cu", R"(__device__ void set(int &x) { x = 1; }
    __shared__ int a[2][4];
    __shared__ int2 v[2][4];
    __global__ void k(int **out, int i) {)" + statement +
                                                 "}");
  CHECK(constantAt(kernel, only(kernel, Opcode::CheckIndex).operands[1]) == length);
}

TEST_CASE("macros from the command line reach the kernel and spare the built-in headers") {
  // The default architecture has precompiled headers, and the other does not.
  const Options options{.compilerArguments = {"-DT=float", "-Dx(a)=a", "-DV", "-DW", "-UW"},
                        .cudaArch = GENERATE("sm_90", "sm_80")};
  const ir::Kernel kernel = onlyKernel("cu", R"(#ifndef W
    __global__ void k(T *p) { p[x(2) + V] = __CUDA_ARCH__; assert(p[0]); }
    #endif)",
                                       options);
  CHECK(offsetsOf(kernel, Opcode::Store) == Offsets{12});
  CHECK(all(kernel, Opcode::Assert).size() == 1);
}

TEST_CASE("options that change the built-in headers take effect") {
  const ir::Kernel kernel =
      onlyKernel("cu", "__global__ void k(int *p) { assert(0); p[__CUDA_ARCH__] = 0; }",
                 GENERATE(Options{.compilerArguments = {"-DNDEBUG"}},
                          Options{.compilerArguments = {"-D", "NDEBUG"}}));
  CHECK(all(kernel, Opcode::Assert).empty());
  CHECK(offsetsOf(kernel, Opcode::Store) == Offsets{3600});
  CHECK(offsetsOf(onlyKernel("cu", "__global__ void k(char *p) { p[__CUDA_ARCH__] = 0; }",
                             {.cudaArch = "sm_80"}),
                  Opcode::Store) == Offsets{800});
}

TEST_CASE("a shared variable is located at its name") {
  const auto [extension, source] = GENERATE(values<std::pair<const char *, const char *>>({
      {"cu", "__global__ void k() {\n__shared__ int s; s = 1; }"},
      {"cl", "__kernel void k() {\n   __local int s; s = 1; }"},
  }));
  const ir::Kernel kernel = onlyKernel(extension, source);
  const ir::Object &object = kernel.objects[only(kernel, Opcode::Address).as<ir::ObjectId>()];
  CHECK(kernel.locations[object.location].position.line == 2);
  CHECK(kernel.locations[object.location].position.column == 16);
}

TEST_CASE("a kernel may be named without its namespaces and template arguments") {
  for (const char *choice : {"sum", "b::sum", "::a::b::sum", "sum<int,4>"})
    CHECK(namesKernel(choice, "a::b::sum<int, 4>"));
  for (const char *choice : {"um", "a::sum", "::sum", "sum<int, 8>"})
    CHECK_FALSE(namesKernel(choice, "a::b::sum<int, 4>"));
}

TEST_CASE("a file in UTF-16 is an error that says so") {
  const Translation translation = translateText("cl", llvm::StringRef("\xff\xfek\0", 4));
  REQUIRE(!translation.errors.empty());
  CHECK(mentions(translation.errors[0].message, "UTF-16"));
}

TEST_CASE("a file that cannot be read is an error about the whole file") {
  const Translation translation = translate("no/such/file.cl", {});
  REQUIRE(translation.errors.size() == 1);
  CHECK(translation.errors[0].position == Position{"no/such/file.cl"});
}

} // namespace
} // namespace gpuproof::frontend
