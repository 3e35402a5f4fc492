// What errors, missing headers and the vendors' dialects cost the kernels of a file.
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::test {
namespace {

using report::ExitStatus;
using Verdicts = std::map<std::string, std::string>;

const std::string bystander = "\n__global__ void bystander(int *p) { p[threadIdx.x] = 0; }\n";

const std::string chosenIfOn =
    "\ntemplate <class T, char (*)[sizeof(T) == 4 && on()] = nullptr> __device__ void f(T) {}"
    "\n__device__ void f(long) {}";

struct Loaded {
  explicit Loaded(const std::string &source, Arguments arguments = {},
                  const std::string &name = "k.cu") {
    const ScratchFolder folder;
    arguments.insert(arguments.begin(),
                     {folder.write(name, source), "--block", "32", "--grid", "1"});
    run = runJson(std::move(arguments));
    UNSCOPED_INFO(source << '\n' << run.report.dump(1));
    for (const nlohmann::json &kernel : run.report.at("kernels"))
      verdicts[kernel.at("name")] = kernel.at("verdict");
  }

  bool says(const std::string &list, llvm::StringRef text) const {
    return llvm::StringRef(run.report.at(list).dump()).contains(text);
  }

  JsonRun run;
  Verdicts verdicts;
};

TEST_CASE("errors in host code cost no verdict and no instance") {
  const std::string host = GENERATE(
      "void f(int *p) { Unknown u; k<int><<<1, 32>>>(p); u.go(); }",
      "Unknown p; void f(int *q) { k<<<1, 32>>>(q); }",
      "Unknown f(Other o, int *p) { k<<<1, 32>>>(p); }",
      "void f() { k<int><<<1, 32>>>(unknown()); }",
      "void f(int *p) { int n = unknown; k<int><<<n, 32>>>(p); }",
      "void f() { lib::vector<int> v; k<int><<<1, 32>>>(v.data()); }",
      "template <class T> void g(T *p) { unknown(1); k<<<1, 32>>>(p); } void f(int *p) { g(p); }",
      "template <class T> void g(T *p) { k<<<1, 32>>>(p); } void f() { g<int>(unknown); }",
      "struct S : Unknown { Other o; }; void f(int *p) { int x = ; k<<<1, 32>>>(p); }",
      "template <class C> void g(C, int *p) { k<<<1, C::value>>>(p); }"
      "void f(int *p) { g(std::integral_constant<int, 32>(), p); unknown(); }",
      "lib::type min(Other a); void f(int *p) { k<<<1, 32>>>(p); }",
      "int min(Other a) { return unknown; } void f(int *p) { k<<<1, 32>>>(p); }",
      "template __global__ void k<Unknown>(Unknown *); void f(int *p) { k<<<1, 32>>>(p); }",
      "constexpr int g() { return unknown; } Unknown k(int *p, int) { k<<<1, 32>>>(p); }");
  const Loaded file("template <class T> __global__ void k(T *p) { p[threadIdx.x] = min(1, 2); }\n" +
                    host + bystander);
  CHECK(file.verdicts == Verdicts{{"k<int>", "proved"}, {"bystander", "proved"}});
  CHECK(file.run.status == ExitStatus::Success);
  CHECK(file.run.report.at("warnings").size() == 1);
}

TEST_CASE("an error that may change a kernel costs that kernel alone its verdict") {
  // Each would be proved as Clang recovers it.
  const auto [before, body] = GENERATE(table<std::string, std::string>({
      {"", "p[0] = unknown;"},
      {"", "p[0] = = threadIdx.x;"},
      {"__device__ void f(int *p) { p[0] = unknown; }", "f(p);"},
      {"__device__ void f(int *p); __device__ void g(int *p) { f(p); }"
       "__device__ void f(int *p) { unknown(p); }",
       "g(p);"},
      {"typedef Unknown Index;", "p[(Index)threadIdx.x] = 0;"},
      {"typedef Unknown A; typedef A B;", "B i = threadIdx.x; p[i] = 0;"},
      {"using Index = lib::byte;", "Index i = threadIdx.x; p[i] = 0;"},
      {"struct S { Unknown u; int i; };", "p[threadIdx.x * sizeof(S)] = 0;"},
      {"struct S { Unknown u; }; __device__ S s;", "s.u = threadIdx.x;"},
      {"struct S : Unknown { int i; };", "((S *)p)[threadIdx.x].i = 0;"},
      {"struct S { __device__ ~S() { unknown(); } };", "S s;"},
      {"struct S { int i = unknown(); };", "S s;"},
      {"enum { A = UNKNOWN, B };", "p[threadIdx.x * B] = 0;"},
      {"constexpr int N = UNKNOWN;", "if (N) p[0] = threadIdx.x;"},
      {"__device__ Unknown shared;", "shared = threadIdx.x;"},
      {"__device__ void f(long) {} __device__ void f(Unknown) { __trap(); }", "f(1);"},
      {"__device__ void f(long) {}\nAPI float3 f(int) { return {}; }", "f(1);"},
      {"__device__ void f(int = unknown()) {}", "f();"},
      {"struct S { __device__ void f(long) {} __device__ void f(Unknown); };", "S().f(1);"},
      {"template <class> struct Step { enum { N = 1 }; };"
       "template <> struct Step<Unknown> { enum { N = 0 }; };",
       "p[threadIdx.x * Step<int>::N] = 0;"},
      {"template <class T> __device__ void f(T t) { t.go(); }", "f(p);"},
      {"template <class T> __device__ auto f(T t) { return t.go(); }"
       "__device__ void first() { f(1); }",
       "f(1);"},
      {"struct S {}; __device__ int operator+(S, long) { return 0; }"
       "__device__ int operator+(S, Unknown);",
       "S() + 1;"},
      {"", "[&] { p[0] = unknown; }();"},
      // An undefined macro may stand for `__device__`.
      {"__device__ void f(long) {} DEVICE void f(int) { __trap(); }", "f(1);"},
      {"template <class T> __device__ void f(T) {} template <> DEVICE void f<int>(int) {}",
       "f(1);"},
      {"struct S { DEVICE ~S() { __trap(); } };", "S s;"},
      {"struct S { __device__ void f(long) {} DEVICE void f(int) {} };", "S().f(1);"},
      {"struct S { __device__ operator int() { return 0; } }; DEVICE int operator+(S, int);",
       "S() + 1;"},
      {"enum E { A }; DEVICE E operator+(E, int) { return A; }", "A + 1;"},
      // A broken body silently takes a candidate away.
      {"constexpr bool on() { return UNKNOWN; } template <class, class = void> struct S {};"
       "template <class T> struct S<T, std::enable_if_t<sizeof(T) == 4 && on()>> { int i; };",
       "p[threadIdx.x * sizeof(S<int>)] = 0;"},
      {"constexpr bool on() { if (UNKNOWN) return true; return false; }" + chosenIfOn, "f(1);"},
      {"constexpr bool a() { if (UNKNOWN) return true; return false; }"
       "constexpr bool on() { return a(); }" +
           chosenIfOn,
       "f(1);"},
      {"struct S { static constexpr bool a() { if (UNKNOWN) return true; return false; } };"
       "constexpr bool on() { return S::a(); }" +
           chosenIfOn,
       "f(1);"},
      {"auto a() { if constexpr (UNKNOWN) return 1; else return 'a'; }"
       "constexpr bool on() { return sizeof(a()) == 4; }" +
           chosenIfOn,
       "f(1);"},
  }));
  const std::string source = before + "\n__global__ void k(int *p) { " + body + " }" + bystander;
  SECTION("it is an error if no library is missing") {
    const Loaded file(source);
    CHECK(file.verdicts == Verdicts{{"bystander", "proved"}});
    CHECK(file.run.status == ExitStatus::Error);
  }
  SECTION("it is unknown if one is") {
    const Loaded file("#include <thrust/absent.h>\n" + source);
    CHECK(file.verdicts == Verdicts{{"k", "unknown"}, {"bystander", "proved"}});
    CHECK(file.says("kernels", "does not compile without 'thrust/absent.h'"));
  }
}

TEST_CASE("an error in one instance leaves the others alone") {
  const Loaded file(R"(template <int N> __global__ void k() { static_assert(N > 1, "small"); }
    void f() { k<1><<<1, 32>>>(); k<2><<<1, 32>>>(); })");
  CHECK(file.verdicts == Verdicts{{"k<2>", "proved"}});
  CHECK(file.says("errors", "small"));
}

TEST_CASE("a class keeps its meaning if only a function of the host is broken") {
  const Loaded file(R"(struct S { int i; void print(Stream s) { unknown(); } int j; };
    __global__ void k(S *p) { p[threadIdx.x].j = 0; })");
  CHECK(file.verdicts == Verdicts{{"k", "proved"}});
}

TEST_CASE("no kernel and no directive is lost in silence") {
  const std::string source =
      GENERATE("void f() { if (1) {\n}\n__global__ void k() {}", "__global__ void k(int {}",
               "__global__ Unknown<int> k() {}", "}", "KERNEL void bystander(float *) {}",
               "KERNEL void k() {} void f() { k<<<1, 1>>>(); }",
               "// gpuproof: instantiate k<Unknown>\ntemplate <class> __global__ void k() {}",
               "// gpuproof: requires unknown > 0\n__global__ void k() {}",
               "__global__ void k() {\n// gpuproof: assert unknown\n}");
  CHECK(Loaded(bystander + source).run.status == ExitStatus::Error);
}

TEST_CASE("a kernel's template does not stand in for a lost specialisation") {
  const Loaded file("template <int> __global__ void k() {} template <> KERNEL void k<2>() {}"
                    "void f() { k<2><<<1, 32>>>(); }" +
                    bystander);
  CHECK(file.verdicts == Verdicts{{"bystander", "proved"}});
  CHECK(file.run.status == ExitStatus::Error);
}

TEST_CASE("#error leaves no verdict") {
  const Loaded file("void host() {}\n#error no tile size" + bystander);
  CHECK(file.verdicts.empty());
  CHECK(file.says("errors", "no tile size"));
}

TEST_CASE("in OpenCL an error counts unless other kernels are chosen") {
  const std::string source = "kernel void a() { real x = TILE; } kernel void b() {}";
  const Loaded whole(source, {}, "k.cl");
  CHECK(whole.verdicts == Verdicts{{"b", "proved"}});
  CHECK(whole.says("errors", "pass -Dreal=..."));
  CHECK(Loaded(source, {"--kernel", "b"}, "k.cl").run.status == ExitStatus::Success);
}

TEST_CASE("a macro that the host should define is named") {
  CHECK(Loaded("__global__ void k() { __shared__ int a[TILE]; }").says("errors", "-DTILE=..."));
  CHECK(!Loaded("__global__ void k() { int a = typo; }").says("errors", "-D"));
}

TEST_CASE("a missing header is among the assumptions") {
  const Loaded file("#include \"absent.h\"\n#ifdef VERBOSE\nvoid log();\n#endif" + bystander);
  CHECK(file.run.status == ExitStatus::Success);
  CHECK(file.says("kernels", "nothing in the missing 'absent.h' changes the kernel"));
  CHECK(file.says("warnings", "'absent.h' file not found"));
}

TEST_CASE("a kernel that needs a missing header of the project is an error that names it") {
  const Loaded file("#include \"absent.h\"\n__global__ void k(Real *p) {}" + bystander);
  CHECK(file.verdicts == Verdicts{{"bystander", "proved"}});
  CHECK(file.says("errors", "'absent.h' file not found: pass its folder with -I"));
}

TEST_CASE("a macro that a missing header could define keeps a kernel that tests it from a proof") {
  const auto [before, body] = GENERATE(table<std::string, std::string>({
      {"", "\n#ifdef FAST\np[0] = threadIdx.x;\n#endif\n"},
      {"", "\n#if 0\n#elif FAST > 1\np[0] = threadIdx.x;\n#endif\n"},
      {"#ifndef FAST\n#define FAST 1\n#endif", "p[threadIdx.x * FAST] = 0;"},
      {"#define MODE FAST\n#if MODE\n#define N 0\n#else\n#define N 1\n#endif\nconst int n = N;",
       "p[threadIdx.x * n] = 0;"},
      {"#if !defined(FAST)\n#define SLOW\n#endif", "\n#ifndef SLOW\np[0] = threadIdx.x;\n#endif\n"},
      {"#ifndef FAST\n__device__ void f() {}\n#endif", "f();"},
      // What a skipped branch would have done.
      {"#define N 1\n#ifdef FAST\n#undef N\n#define N 0\n#endif", "p[threadIdx.x * N] = 0;"},
      {"#ifdef FAST\n#define _RACE\n#endif", "\n#ifdef _RACE\np[0] = threadIdx.x;\n#endif\n"},
      {"__device__ void f() {}\n#ifdef FAST\n#define f __trap\n#endif", "f();"},
      {"__device__ void f(long) {}\n#if FAST\n__device__ void f(int) {}\n#else\n#endif", "f(1);"},
      {"__device__ void f(long) {}\n#ifdef FAST\n__device__\n#endif\nvoid f(int) {}", "f(1);"},
      {"#ifdef FAST\n#define API __device__\n#else\n#define API\n#endif\n"
       "__device__ void f(long) {} API void f(int) {}",
       "f(1);"},
      {"template <class> struct S { enum { N = 1 }; };\n#ifdef FAST\n"
       "template <> struct S<int> { enum { N = 0 }; };\n#endif",
       "p[threadIdx.x * S<int>::N] = 0;"},
      {"constexpr bool on() {\n#ifdef FAST\nreturn true;\n#endif\nreturn false; }" + chosenIfOn,
       "f(1);"},
  }));
  const std::string source = before + "\n__global__ void k(int *p) {" + body + "}" + bystander;
  const Loaded own("#include \"config.h\"\n" + source);
  CHECK(own.verdicts == Verdicts{{"k", "unknown"}, {"bystander", "proved"}});
  CHECK(own.says("kernels", "whether the missing 'config.h' defines 'FAST'"));
  const Loaded library("#include <GL/absent.h>\n" + source);
  CHECK(library.run.status == ExitStatus::Success);
  CHECK(library.says("kernels", "as a macro 'FAST' would"));
}

TEST_CASE("a skipped branch that only uses what a kernel uses leaves its proof alone") {
  const std::string branch = GENERATE("void g() {\n#ifdef FAST\nf(1);\n#endif\n}",
                                      "#ifdef FAST\n__device__ void g() { f(1); }\n#endif",
                                      "#if 0\n__device__ int f(int);\n#endif");
  const Loaded file("#include \"config.h\"\n__host__ __device__ int f(long) { return 0; }\n" +
                    branch + "\n__global__ void k() { f(1); }");
  CHECK(file.verdicts == Verdicts{{"k", "proved"}});
}

TEST_CASE("the guard of a header is no macro that a missing one could define") {
  const ScratchFolder folder;
  folder.write("own.h", "// Mine.\n#ifndef OWN_H\n#define OWN_H\n" + bystander + "#endif\n");
  CHECK(Loaded("#include \"absent.h\"\n#include \"own.h\"\n", {"-I", folder.path()}).run.status ==
        ExitStatus::Success);
}

TEST_CASE("NDEBUG is among the assumptions where it erases an assertion") {
  const std::string source = GENERATE("", "#include <assert.h>\n") +
                             std::string("__device__ void f(int n) { assert(n > 0); }\n"
                                         "__global__ void k(int n) { f(n); }") +
                             bystander;
  CHECK(Loaded(source).verdicts.at("k") == "bug");
  const Loaded erased(source, {"-DNDEBUG", "--kernel", "k"});
  CHECK(erased.verdicts.at("k") == "proved");
  CHECK(erased.says("kernels", "NDEBUG"));
  CHECK(!Loaded(source, {"-DNDEBUG", "--kernel", "bystander"}).says("kernels", "NDEBUG"));
}

TEST_CASE("what NVCC accepts is read as NVCC reads it") {
  const auto [source, verdict] = GENERATE(table<std::string, std::string>({
      // No constructor runs on shared memory, and the object is still shared.
      {"struct S { int i; __device__ S() : i(threadIdx.x) {} };"
       "__global__ void k() { __shared__ S s[32]; s[threadIdx.x].i = 1; }",
       "proved"},
      {"struct S { int i = 1; }; __global__ void k() { __shared__ S s; s.i = threadIdx.x; }",
       "bug"},
      {"#define SHARED static __shared__\nstruct S { int i = 1; };"
       "template <class T> __device__ void f() { SHARED T s; if (threadIdx.x == 0) s.i = 2; }"
       "__global__ void k() { f<S>(); }",
       "proved"},
      {"typedef unsigned size_t; typedef unsigned clock_t; typedef long long int64_t;"
       "__global__ void k() { assert(sizeof(size_t) == 4 && sizeof(clock_t) == 4); }",
       "proved"},
      {"struct float3 { char x; }; __device__ int length;"
       "__global__ void k() { assert(sizeof(float3) == 1); length = threadIdx.x; }",
       "bug"},
      {"__global__ void k(int *p) { unsigned lane; asm(\"mov.u32 %0, %laneid;\" : \"=r\"(lane));"
       "p[lane] = threadIdx.x; }",
       "proved"},
      {"__global__ void k() { int s; asm(\"add.s32 %0, %1, %2;\" : \"=r\"(s) : \"r\"(1) \"r\"(2));"
       "assert(s == 3); }",
       "proved"},
      {R"(struct S { __device__ void f(int *p) { asm("st.u32 [%0], %1;" ::"l"(p) "r"(threadIdx.x)); }
       }; __global__ void k(int *p) { S().f(p); })",
       "bug"},
      {"__global__ void k(int *p) { static_assert(std::is_same<int, int>::value);"
       "new (p) int(threadIdx.x); }",
       "bug"},
      {"__global__ void k(int n) { if (n) k<<<1, 1>>>(n - 1); }", "unknown"},
      {"__global__ void k(float *p) { int linux = clock(); __stcs(p + threadIdx.x, linux); }"
       "bool f(float x) { return isfinite(max(x, 1.0f)); }",
       "proved"},
      {"__global__ void k(char *p) { p[threadIdx.x] = std::uintptr_t(p) % 4; }"
       "void f(char *s, char *t) { srand(time(NULL)); k<<<1, 32>>>(strcpy(s, t)); }",
       "proved"},
      {"#include <curand.h>\n__global__ void k(float *p) { p[threadIdx.x] = 0; }"
       "void f(curandGenerator_t g, float *p) { curandGenerateUniform(g, p, 32); }",
       "proved"},
      {"#include <cublasLt.h>\n#include <cufft.h>\ncublasHandle_t handle;"
       "__global__ void k(cufftComplex *p, half *h) { p[threadIdx.x].x = h[0]; }"
       "void f(float2 *p, half *h) { cublasCreate(&handle); cudaLaunchConfig_t c = {1, 32};"
       "cudaLaunchKernelEx(&c, k, p, h); }",
       "proved"},
  }));
  const Loaded file(source, {"--", "-std=c++17"});
  CHECK(file.verdicts == Verdicts{{"k", verdict}});
  CHECK(file.run.report.at("warnings").empty());
}

TEST_CASE("a toolkit adds headers, but for those that the built-in ones cannot live with") {
  const ScratchFolder toolkit;
  for (const char *name :
       {"cuda_runtime_api.h", "cuda/std/version", "thrust/sort.h", "thrust/complex.h"})
    toolkit.write(name, "#error the toolkit's\n");
  toolkit.write("extra.h", "typedef int Extra;");
  const Loaded file("#include <cuda_runtime_api.h>\n#include <thrust/sort.h>\n"
                    "#include <thrust/complex.h>\n#include <extra.h>\n"
                    "__global__ void k(Extra) {}",
                    {"-I", toolkit.path()});
  CHECK(file.verdicts == Verdicts{{"k", "proved"}});
  CHECK(file.says("warnings", "'thrust/complex.h' file not found"));
}

TEST_CASE("a Thrust of the project's own hides the built-in one") {
  const ScratchFolder own;
  own.write("thrust/sort.h", "typedef int Own;");
  const Loaded file("#include <thrust/sort.h>\n__global__ void k(Own) {}",
                    {"--", GENERATE("-I", "-isystem"), own.path()});
  CHECK(file.verdicts == Verdicts{{"k", "proved"}});
}

TEST_CASE("a kernel that uses what is only declared of Thrust, or not even that, is unknown") {
  const Loaded file(R"(#include <thrust/device_vector.h>
    __global__ void a(int *p) { thrust::sort(thrust::seq, p, p + 2); }
    __global__ void b(int *p) { using namespace thrust; fill(seq, p, p + 2, 0); }
    __global__ void c(int *p) { *p = thrust::plus<int>()(1, 2); }
    __global__ void d(int *p) { auto each = thrust::device_pointer_cast(p)[0]; each = 1; }
    __global__ void e(int *p) { *p = *thrust::make_counting_iterator(1); }
    __global__ void f(int *p) { thrust::complex<float> z; }
    __global__ void g(int *p) { thrust::swap(p[0], p[1]); }
    __global__ void h(int *p) { thrust::device_vector<int> v(2); *p = v[0]; })",
                    {"--", "-std=c++17"});
  CHECK(file.verdicts.size() == 8);
  for (const auto &[kernel, verdict] : file.verdicts) {
    CAPTURE(kernel);
    CHECK(verdict == "unknown");
  }
}

TEST_CASE("host code that uses Thrust and CUB compiles") {
  const Loaded file(R"(#include <cub/device/device_reduce.cuh>
    #include <thrust/device_vector.h>
    __global__ void k(thrust::device_ptr<float> x) { (x + threadIdx.x).get()[0] *= 2; }
    int main() {
      thrust::host_vector<float> host(std::vector<float>(64, 1.0f));
      thrust::device_vector<float> x = host, y(host.begin(), host.end());
      thrust::device_vector<int> keys(64, 0);
      static_assert(sizeof keys == 24 && sizeof keys.begin() == 8);
      thrust::sequence(thrust::device, keys.begin(), keys.end());
      thrust::sort_by_key(keys.begin(), keys.end(), x.begin(), thrust::greater<int>());
      thrust::transform(x.begin(), x.end(), y.begin(), [] __device__(float a) { return a + 1; });
      auto pairs = thrust::make_zip_iterator(thrust::make_tuple(x.begin(), keys.begin()));
      thrust::for_each(thrust::cuda::par.on(0), pairs, pairs + 64, [] __device__(auto) {});
      y[0] = thrust::reduce(x.begin(), x.end()) + *thrust::max_element(x.begin(), x.end());
      k<<<1, 64>>>(x.data());
      size_t bytes;
      cub::DeviceReduce::Sum(nullptr, bytes, x.begin(), y.begin(), 64);
      thrust::device_free(thrust::device_malloc(bytes));
      host = x;
      std::cout << host[0] << thrust::raw_pointer_cast(&x[0]);
    })");
  CHECK(file.verdicts == Verdicts{{"k", "proved"}});
  CHECK(file.run.report.at("warnings").empty());
}

TEST_CASE("a __shared__ variable still takes no initialiser") {
  CHECK(Loaded("__global__ void k() { __shared__ int i = 1; }").run.status == ExitStatus::Error);
}

} // namespace
} // namespace gpuproof::test
