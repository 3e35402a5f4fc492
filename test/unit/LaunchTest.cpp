// Tests what is read from host code. Each form has a twin of which nothing may be concluded.
#include "test/unit/Catch.h"
#include "test/unit/HostCode.h"

namespace gpuproof::test {
namespace {

TEST_CASE("sizes and arguments are read from chevrons") {
  CHECK(readBody("k<<<4, 64>>>(p, 100);") == "4, 64; n == 100");
  CHECK(readBody("dim3 g(2, 3), b; b.y = 8; k<<<g, b>>>(p, n);") == "2x3, 1x8");
  CHECK(readBody("k<<<(n + 255) / 256, 256>>>(p, n);") == "any, 256; gridDim.x == (n + 255) / 256");
  CHECK(readBody("k<<<1, n>>>(p, n);") == "1, any; blockDim.x == n");
  CHECK(readBody("k<<<1, min(n, 512)>>>(p, n);") == "1, any; blockDim.x == min(n, 512)");
  CHECK(readBody("k<<<other(), other()>>>(p, other());") == "any, any");
  CHECK(readBody("k<<<1, 32 * other()>>>(p, n);") == "1, any; blockDim.x == host.value * 32");
}

TEST_CASE("chevrons may have blanks in them") {
  const std::string launch = GENERATE("k << <4, 64 >> > (p, 100);", "k < < < 4, 64 > > >(p, 100);",
                                      "k<<<4, 256 >> 2 >> >(p, 100);", "k < <<4, 64> >>\n(p, 100);",
                                      "k <<\r\n<4, 64>>>(p, 100);",
                                      "#define ON(g, b) << \\\n <g, b >> >\nk ON(4, 64)(p, 100);");
  CHECK(readBody(launch) == "4, 64; n == 100");
}

TEST_CASE("templates may close within spaced chevrons") {
  CHECK(read("template <class> struct B {}; template <class> int f() { return 64; }"
             "void run(int *p) { k << <4, f<B<B<int>>>() >> > (p, 100); }") == "4, 64; n == 100");
}

TEST_CASE("the operator << keeps its template arguments") {
  CHECK(read("template <int N> struct S {};"
             "template <int N> constexpr int operator<<(S<N>, int n) { return N * n; }"
             "void run(int *p) { k << <operator<< <2>(S<2>(), 2), 64 >> > (p, 100); }") ==
        "4, 64; n == 100");
}

TEST_CASE("the functions of the runtime launch too") {
  CHECK(readBody("int m = 7; void *a[] = {&p, &m};"
                 "cudaLaunchKernel((void *)k, dim3(2), dim3(32), a, 0, 0);") == "2, 32; n == 7");
  CHECK(readBody("void *a[] = {&p, &n};"
                 "cudaLaunchCooperativeKernel((void *)k, 2, n, a, 0, 0);") ==
        "2, any; blockDim.x == n");
  const std::string configure =
      "cudaLaunchConfig_t c = {}; c.gridDim = 4; c.blockDim = 32; cudaLaunchAttribute a[1];"
      "a[0].id = cudaLaunchAttributeClusterDimension; a[0].val.clusterDim.x = 2;"
      "a[0].val.clusterDim.y = a[0].val.clusterDim.z = 1; c.attrs = a; c.numAttrs = 1;";
  const std::string extended = configure + "cudaLaunchKernelEx(&c, k, p, 7L);";
  CHECK(readBody(extended) == "4, 32; n == 7");
  CHECK(translateTexts({{"launch.cu", Declarations + ("void run(int *p) {" + extended + "}")}})[0]
            .launches[0]
            .specs[0]
            .launch.sizes.cluster == ir::Shape{2, 1, 1});
  CHECK(readBody(configure + "void *t[] = {&p, &n}; cudaLaunchKernelExC(&c, (void *)k, t);") ==
        "4, 32");
  CHECK(readBody(configure + "change((int *)&c); cudaLaunchKernelEx(&c, k, p, n);") == "any, any");
  CHECK(readBody("void *t[] = {&p, &n}; cudaKernelNodeParams q = {}; q.func = (void *)k;"
                 "q.gridDim = 2; q.blockDim = 8; q.kernelParams = t; cudaGraphNode_t node;"
                 "cudaGraphAddKernelNode(&node, 0, 0, 0, &q);") == "2, 8");
  CHECK(readBody("int m = 7; void *a[] = {&p, &m}; change(&m);"
                 "cudaLaunchKernel((void *)k, dim3(2), dim3(32), a, 0, 0);") == "2, 32");
}

TEST_CASE("conditions on the way to a launch hold in it") {
  CHECK(readBody("assert(n % 64 == 0); k<<<1, 64>>>(p, n);") == "1, 64; n % 64 == 0");
  CHECK(readBody("if (n > 64 || n < 1) return; k<<<1, 64>>>(p, n);") == "1, 64; n <= 64; n >= 1");
  CHECK(readBody("if (n > 64) exit(1); k<<<1, 64>>>(p, n);") == "1, 64; n <= 64");
  CHECK(readBody("if (n > 64) throw 1; k<<<1, 64>>>(p, n);") == "1, 64; n <= 64");
  CHECK(readBody("if (n > 64) goto end; k<<<1, 64>>>(p, n); end:;") == "1, 64; n <= 64");
  CHECK(readBody("if (n > 64) printf(\"large\"); k<<<1, 64>>>(p, n);") == "1, 64");
  CHECK(readBody("assert(n == 64); n = other(); k<<<1, 64>>>(p, n);") == "1, 64");
  CHECK(readBody("assert(n < 9); k<<<1, 64>>>(p, n);", {.compilerArguments = {"-DNDEBUG"}}) ==
        "1, 64");
}

TEST_CASE("each choice of constants is a launch") {
  CHECK(blockAfter("if (other()) b = 128;") == "1, 128 | 1, 64");
  CHECK(readBody("k<<<1, n < 9 ? 32 : 64>>>(p, n);") == "1, 32; n < 9 | 1, 64; n >= 9");
  CHECK(read("void run(int *p, int n, int t) { switch (t) { case 32: case 64: k<<<1, t>>>(p, n);"
             "break; case 128: k<<<2, t>>>(p, n); } }") ==
        "1, any; blockDim.x == 32 || blockDim.x == 64 | 2, 128");
  CHECK(blockAfter("switch (other()) { case 1: b = 8; case 2: b *= 2; }") ==
        "1, 128 | 1, 16 | 1, 64");
  CHECK(readBody("k<<<1, 64>>>(p, n); k<<<1, 64>>>(p, n);") == "1, 64");
}

TEST_CASE("short loops are unrolled and others summarised") {
  CHECK(readBody("int t[] = {32, 64}; for (int i = 0; i < 2; i++) k<<<1, t[i]>>>(p, n);") ==
        "1, 32 | 1, 64");
  CHECK(readBody("for (int b : {32, 64}) k<<<1, b>>>(p, n);") == "1, 32 | 1, 64");
  CHECK(blockAfter("while (b < 500) b *= 2;") == "1, 512");
  CHECK(blockAfter("for (int i = 0; i < n; i++) other();") == "1, 64");
  CHECK(blockAfter("while (other()) b = other();") == Open);
  CHECK(blockAfter("int c = 64, d = 64; while (other()) { b = c; c = d; d = other(); }") == Open);
  CHECK(blockAfter("int *q = p; while (other()) { *q = other(); q = &b; }") == Open);
  CHECK(readBody("for (int i = 5; i < 1000; i++) k<<<1, 64>>>(p, i);") ==
        "1, 64; n < 1000; n >= 5");
  CHECK(readBody("int b = 64; again: k<<<1, b>>>(p, n); b++; if (other()) goto again;") ==
        "1, any; blockDim.x >= 64");
}

TEST_CASE("a loop that strips factors of two tests for a power of two") {
  const std::string rest = "return n; } void run(int *p, unsigned n) { assert(odd(n) == 1);"
                           "k<<<1, 64>>>(p, n); }";
  CHECK(read("static unsigned odd(unsigned n) { while ((n & 1) == 0) n >>= 1;" + rest) ==
        "1, 64; (n & (n - 1)) == 0");
  CHECK(read("static unsigned odd(unsigned n) { while (n > 1) n >>= 1;" + rest) == "1, 64; n >= 1");
}

TEST_CASE("many launches are generalised") {
  CHECK(readBody("for (int i = 0; i < 20; i++) k<<<1, 64>>>(p, i);") == "1, 64; n >= 0; n <= 19");
}

TEST_CASE("a variable whose address escapes may change") {
  CHECK(blockAfter("int &r = b; r = 8;") == "1, 8");
  CHECK(blockAfter("set(&b);", "static void set(int *to) { *to = 8; }") == "1, 8");
  CHECK(blockAfter("[&] { b = 8; }();") == "1, 8");
  CHECK(blockAfter("[=]() mutable { b = 8; }();") == "1, 64");
  CHECK(blockAfter("other(); *p = 1;") == "1, 64");
  CHECK(blockAfter("change(&b);") == Open);
  CHECK(blockAfter("changeReference(b);") == Open);
  CHECK(blockAfter("inspect(b);") == Open);
  CHECK(blockAfter("change(&b); b = 64; other();") == Open);
  CHECK(blockAfter("change(&b); b = 64; *p = other();") == Open);
  CHECK(blockAfter("kept = &b; other();", "int *kept;") == Open);
  CHECK(blockAfter("*(int *)(size_t)&b = n + other();") == Open);
  CHECK(blockAfter("int c; *(other() ? &b : &c) = other();") == "1, 64 | 1, any");
  CHECK(blockAfter("*(char *)&b = 1;") == Open);
  CHECK(blockAfter("memcpy(&b, p, 4);") == Open);
  CHECK(blockAfter("cudaMemcpy(&b, p, 4, cudaMemcpyDeviceToHost);") == Open);
  CHECK(blockAfter("asm(\"\" : \"+r\"(b));") == Open);
  CHECK(blockAfter("{ G g{&b}; }", "struct G { int *p; ~G() { *p = other(); } };") == Open);
  CHECK(blockAfter("try { b = other(); other(); b = 64; } catch (...) {}") != "1, 64");
}

TEST_CASE("globals are known only while nothing can have changed them") {
  CHECK(blockAfter("other(); b = g;", "const int g = 8;") == "1, 8");
  CHECK(blockAfter("other(); b = g;", "static int g = 8;") == "1, 8");
  CHECK(blockAfter("b = g;", "int g = 8;") == Open);
  CHECK(blockAfter("b = g;", "static int g = 8; void set() { g = 9; }") == Open);
  CHECK(blockAfter("static int s = 8; b = s++;") == Open);
  CHECK(read("int g = 8; int main() { k<<<1, g>>>(0, 1); }") == "1, 8; n == 1");
  CHECK(read("int g = 8; int main() { other(); k<<<1, g>>>(0, 1); }") == "1, any; n == 1");
}

TEST_CASE("arithmetic and long functions leave the globals that they do not touch") {
  const auto blockAfterCall = [](const std::string &body) {
    return read("int g = 8; void fill(float *f, float x) {"
                "for (int i = 0; i < 20; ++i) for (int j = 0; j < 20; ++j)"
                "for (int l = 0; l < 20; ++l) {" +
                body + "} } int main() { fill(new float[8000], 1); k<<<1, g>>>(0, 1); }");
  };
  CHECK(blockAfterCall("f[(i * 20 + j) * 20 + l] = cos(x * l) + fabs(x);") == "1, 8; n == 1");
  CHECK(blockAfterCall("f[l] = other();") == "1, any; n == 1");
  CHECK(blockAfterCall("g = cos(x * l);") == "1, any; n == 1");
}

TEST_CASE("what the caller passes is none of the function's own variables") {
  CHECK(read("struct P { int b; }; void go(P &p) { int *d; cudaMalloc(&d, 4); if (p.b != 8) return;"
             "k<<<1, p.b>>>(d, 1); k<<<2, p.b>>>(d, 1); }") ==
        "1, 8; n == 1; 'out' has 1 element | 2, 8; n == 1; 'out' has 1 element");
}

TEST_CASE("callbacks that point to each other are read to an end") {
  CHECK(read("void keep(void (*)()); void a(); void (*next)() = a; void a() { keep(next); }"
             "int main() { keep(a); k<<<1, 8>>>(0, 1); }") == "1, 8; n == 1");
}

TEST_CASE("a launch that the program never makes keeps the tests of its callers") {
  CHECK(read("static void go(int n) { k<<<1, 32>>>(0, n); }"
             "static void choose(int n) { if (n <= 32) go(n); }"
             "int main() { choose(512); }") == "1, 32; n <= 32");
  CHECK(read("static void go(int n) { k<<<1, 32>>>(0, n); }"
             "static void choose(int n) { if (n <= 32) go(n); }"
             "static void outer() { choose(512); }"
             "int main() { outer(); }") == "1, 32; n <= 32");
  CHECK(read("static void large() { k<<<1, 512>>>(0, 1); }"
             "static void small() { k<<<1, 256>>>(0, 1); } static void timed() { small(); }"
             "int main() { int on = 0; if (on) { large(); timed(); } }") ==
        "1, 256; n == 1 | 1, 512; n == 1");
}

TEST_CASE("code that runs before main may change globals") {
  const auto blockInMain = [](const std::string &before) {
    return read("int g = 8;" + before + "int main() { k<<<1, g>>>(0, other()); }");
  };
  CHECK(blockInMain("int h = g + 1;") == "1, 8");
  CHECK(blockInMain("int h = g++;") == "1, 9");
  CHECK(blockInMain("int h = [](bool b) { return b ? ++g : 0; }(true);") == "1, 9");
  CHECK(blockInMain("__attribute__((constructor)) void set() { g = 9; }") == "1, 9");
  CHECK(blockInMain("int h = other();") == Open);
  CHECK(blockAfter("if (c.n != 8) return; kept->n = other(); b = c.n;",
                   "struct C *kept; struct C { int n; C() { kept = this; } }; static C c;") ==
        Open);
  CHECK(blockAfter("b = c.n;", "struct C { int n = 8; constexpr C() { set(1); }"
                               "constexpr void set(int d) { if (d) set(0); else n = 9; } };"
                               "constexpr C c;") == "1, 9");
}

TEST_CASE("code that the tree does not spell out may change variables") {
  const std::string guard = "int g; struct G { G(int = 0) {} ~G() { g = other(); } };";
  CHECK(blockAfter("int a[] = {1, 2}; g = 8; for (G each : a) b = g;", guard) == Open);
  CHECK(blockAfter("H *h = new H; g = 8; h->~H(); b = g;", guard + "struct H { G m; ~H() {} };") ==
        Open);
  CHECK(blockAfter("D d(b);", "struct B { B(int &); }; struct D : B { using B::B; };") == Open);
  CHECK(blockAfter("int *a[] = {&b}; [a] { *a[0] = other(); }();") == Open);
  CHECK(blockAfter("{ __attribute__((cleanup(end))) int *q = &b; }", "void end(int **);") == Open);
  CHECK(blockAfter("g = 8; void (*f)(int) = [](auto x) { g = x; }; f(9); b = g;", "int g;") ==
        "1, 9");
  CHECK(blockAfter("g = 8; (new S)->n = other(); b = g;",
                   "int g; struct S { int n; static void *operator new(size_t); };") == Open);
  CHECK(blockAfter("struct { unsigned f : 9; } s; s.f = b;") == "1, 64");
  CHECK(readBody("for (int i = 0; i < 2; i++) try { other(); } catch (int e) {"
                 "if (i == 0) e = 8; else k<<<1, e>>>(p, n); }") == Open);
  CHECK(readBody("int i = 0; if (n > 8) goto in; for (; i < other(); i++) {"
                 "k<<<1, 64>>>(p, n); in:; }") == "unread");
}

TEST_CASE("any number of threads run a parallel region") {
  CHECK(blockAfter("\n#pragma omp parallel\n{\n#pragma omp atomic\nb ^= 8; }") == "1, 64 | 1, 72");
  CHECK(readBody("\n#pragma omp parallel\n{ int b = 8; k<<<1, b>>>(p, n); }") == "1, 8");
}

TEST_CASE("the runtime and the libraries write through the pointers that they keep") {
  CHECK(blockAfter("int *h, *d; cudaHostAlloc(&h, 4, 2); cudaHostGetDevicePointer(&d, h, 0);"
                   "*h = 8; t<<<1, 1>>>(d); b = *h;",
                   "template <class T> __global__ void t(T *);") == Open);
  CHECK(blockAfter("cudaHostRegister(&b, 4, 0); b = 8; t<<<1, 1>>>(p);",
                   "template <class T> __global__ void t(T *);") == Open);
  CHECK(blockAfter("cudaMemcpy3DParms c = {}; c.dstPtr.ptr = &b; cudaMemcpy3D(&c);") == Open);
  const std::string zeroed = "int *d; cudaMalloc(&d, 4); cudaMemsetAsync(d, 0, 4);";
  const std::string fetch = "cudaMemcpy(&b, d, 4, cudaMemcpyDeviceToHost); b ^= 8;";
  CHECK(blockAfter(zeroed + fetch) == "1, 8");
  CHECK(blockAfter(zeroed + "cuMemsetD32((CUdeviceptr)d, 9, 1);" + fetch, "#include <cuda.h>") ==
        Open);
  CHECK(blockAfter("cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal);" + zeroed + fetch) ==
        Open);
}

TEST_CASE("a kernel may come back from code that is not followed") {
  CHECK(read("using K = decltype(&k); struct S { virtual K get() { return k; } }; S *pass(S *);"
             "int main() { k<<<1, 8>>>(0, other()); pass(new S)->get()<<<1, 9>>>(0, 1); }") ==
        "1, 8 | unread");
  CHECK(readBody("k<<<1, 8>>>(p, n); cudaKernelNodeParams q; cudaGraphKernelNodeGetParams(0, &q);"
                 "q.blockDim = 9; cudaGraphKernelNodeSetParams(0, &q);") == "1, 8 | unread");
  CHECK(read("\n# 1 \"library.h\" 1 3\n"
             "template <void (*K)(int *, int)> void go(int b) { K<<<1, b>>>(0, other()); }"
             "\n# 9 \"launch.cu\" 2\n"
             "int main() { go<k>(9); k<<<1, 8>>>(0, other()); }") == "1, 8 | 1, 9");
}

TEST_CASE("the standard library calls the constructors and operators that it is given") {
  const auto alsoRunning = [](const std::string &before, const std::string &code) {
    return read("#include <memory>\n#include <thread>\n#include <vector>\n" + before +
                "int main() { k<<<1, 8>>>(0, other());" + code + "}");
  };
  const std::string type = "struct S { S(int b) { k<<<1, b>>>(0, other()); } };";
  CHECK(alsoRunning(type, "S s(8); std::make_unique<S>(9);") == "1, 8 | 1, 9");
  CHECK(alsoRunning(type, "std::unique_ptr<S> s(new S(8));") == "1, 8");
  CHECK(alsoRunning("template <class T> " + type, "std::make_unique<S<int>>(9);") ==
        "1, 8 | unread");
  CHECK(alsoRunning("", "std::thread t([](auto b) { k<<<1, b>>>(0, 1); }, 9);") == "1, 8 | unread");
  CHECK(read("#include <vector>\nint g = 8; struct S { S() { g++; } }; std::vector<S> v(2);"
             "int main() { k<<<1, g>>>(0, other()); }") == Open);
}

TEST_CASE("arithmetic is that of the language") {
  CHECK(blockAfter("b = (unsigned char)(b + 200);") == "1, 8");
  CHECK(blockAfter("unsigned u = -1; b = u / 67108864 + (-7 / 2);") == "1, 60");
  CHECK(blockAfter("b = ceil(1000 / 256.0f);") == "1, 4");
  CHECK(blockAfter("b = ceil(1000 / 256);") == "1, 3");
  CHECK(blockAfter("struct { unsigned f : 3; } s; s.f = 9; b = s.f;") == Open);
  CHECK(blockAfter("b = n * 0.3f;") == Open);
}

TEST_CASE("helpers are launched as their callers say, unless other files can call them") {
  const std::string helper = "void go(int b) { k<<<1, b>>>(0, 1); }";
  CHECK(read("static " + helper + "void run() { go(8); }") == "1, 8; n == 1");
  CHECK(read(helper + "int main() { go(8); }") == "1, 8; n == 1");
  CHECK(read(helper + "void run() { go(8); }") == "1, 8; n == 1 | 1, any; n == 1");
  CHECK(read("void keep(void (*)(int));" + helper + "int main() { go(8); keep(go); }") ==
        "1, 8; n == 1 | 1, any; n == 1");
  CHECK(read("static void go(int b) { k<<<1, b>>>(0, 1); if (other()) go(b + 1); }"
             "int main() { go(8); }") == "1, 8; n == 1 | 1, any; n == 1");
  CHECK(read("struct A { virtual void go(int b) { k<<<1, b>>>(0, 1); } };"
             "int main() { A a; a.go(8); }") == "1, 8; n == 1");
  CHECK(read("struct A { virtual void go(int b) { k<<<1, b>>>(0, 1); } }; A *pass(A *);"
             "int main() { pass(new A)->go(8); }") == "1, any; n == 1");
  CHECK(read("struct A { int b; A() : b(8) {} void go() { k<<<1, b>>>(0, 1); } };"
             "int main() { A().go(); }") == "1, 8; n == 1");
}

TEST_CASE("a kernel is followed through pointers and templates") {
  CHECK(readBody("auto f = k; f<<<1, 8>>>(p, n);") == "1, 8");
  CHECK(read("template <class K, class... A> void go(K f, dim3 b, A &&...a) { f<<<1, b>>>(a...); }"
             "void run(int *p) { go(k, 8, p, 3); }") == "1, 8; n == 3");
  CHECK(
      read("void keep(void *); void run(int *p, int n) { k<<<1, 8>>>(p, n); keep((void *)k); }") ==
      "1, 8 | unread");
  CHECK(read("auto table = k; void run(int *p, int n) { k<<<1, 8>>>(p, n); }") == "1, 8 | unread");
  CHECK(launchesIn("template <int B> __global__ void t(int *o) { o[threadIdx.x] = B; }"
                   "void run(int *p, bool big) { auto f = big ? t<64> : t<8>;"
                   "f<<<1, big ? 64 : 8>>>(p); }") == Launches{"1, 64", "1, 8"});
}

TEST_CASE("allocations are kept in terms of the launch") {
  const std::string allocate = "int *d; cudaMalloc(&d, n * sizeof(int));";
  CHECK(readBody(allocate + "k<<<1, 64>>>(d, n);") == "1, 64; 'out' has n elements");
  const std::string narrow =
      " bytes = n * sizeof(int); int *d; cudaMalloc(&d, bytes); k<<<1, 64>>>(d, n);";
  CHECK(readBody("int" + narrow) == "1, 64; n * 4 <= 2147483647; 'out' has n elements");
  CHECK(readBody("unsigned" + narrow) == "1, 64; n * 4 <= 4294967295; 'out' has n elements");
  CHECK(readBody(allocate + "k<<<1, 64>>>(d, other());") == "1, 64; 'out' has host.n * 4 bytes");
  CHECK(readBody(allocate + "k<<<n * 0.01f, 64>>>(d, n);") == "any, 64; 'out' has n * 4 bytes");
  CHECK(readBody(allocate + "assert(n * 0.5f > 9); k<<<1, 64>>>(d, n);") ==
        "1, 64; 'out' has n * 4 bytes");
  CHECK(readBody(allocate + "d = p; k<<<1, 64>>>(d, n);") == "1, 64");
  CHECK(readBody("int *d; cudaMalloc(&d, other()); k<<<1, 64>>>(d, n);") == "1, 64");
  CHECK(launchesIn("__global__ void g(int *o, int *i) { o[threadIdx.x] = o[64 + i[threadIdx.x]]; }"
                   "void run() { int *o, *i; cudaMalloc(&o, 512); cudaMalloc(&i, 32);"
                   "g<<<1, 8>>>(o, i); }") ==
        Launches{"1, 8; 'o' has 512 bytes; 'i' has 8 elements"});
}

TEST_CASE("pointers into one allocation are one object") {
  const std::string copy = "__global__ void c(int *a, int *b) { a[threadIdx.x] = b[threadIdx.x]; }"
                           "void run(int *p, int *q) { c<<<1, 8>>>";
  CHECK(launchesIn(copy + "(p, p); }") == Launches{"1, 8; 'b' is 'a'"});
  CHECK(launchesIn(copy + "(p + 1, p); }") == Launches{"1, 8; 'a' is 4 bytes into 'b'"});
  CHECK(launchesIn(copy + "(p, q); }") == Launches{"1, 8"});
  CHECK(launchesIn(copy + "(p, rand() ? p : q); }") == Launches{"1, 8", "1, 8; 'b' is 'a'"});
  CHECK(launchesIn(copy + "(rand() ? p : q, rand() ? p : q); }") ==
        Launches{"1, 8", "1, 8; 'b' is 'a'"});
  CHECK(launchesIn("int other();" + copy + "(other() ? p : q, other() ? p : q); }") ==
        Launches{"1, 8"});
}

TEST_CASE("merged launches keep their overlaps") {
  const auto launchesOf = [](const std::string &arguments) {
    return launchesIn("__global__ void c(int *a, int *b) { a[threadIdx.x] = b[threadIdx.x]; }"
                      "void run(int *d, int *e) { for (int i = 0; i < 20; i++) c<<<1, 8>>>" +
                      arguments + "; }");
  };
  CHECK(launchesOf("(d + i, d + i + 1)") == Launches{"1, 8; 'b' is 4 bytes into 'a'"});
  CHECK(launchesOf("(d + i, e); c<<<1, 8>>>(d, d)") == Launches{"1, 8", "1, 8; 'b' is 'a'"});
}

TEST_CASE("members of one name are told apart by their places") {
  CHECK(launchesIn("struct B { int n; }; struct S : B { struct { int n; }; };"
                   "__global__ void s(S v, int *o) { o[v.n] = 1; }"
                   "void run(int *p) { S v; v.B::n = 0; v.n = 7; s<<<1, 1>>>(v, p); }") ==
        Launches{"1, 1; v.n == 7; v.n == 0"});
}

TEST_CASE("dynamic shared memory, members and counters are read") {
  CHECK(launchesIn("__global__ void s() { extern __shared__ int t[]; t[threadIdx.x] = 1; }"
                   "void run(int b) { s<<<1, b, b * sizeof(int)>>>(); }") ==
        Launches{"1, any; 't' has blockDim.x elements"});
  CHECK(launchesIn("struct V { int *p; int n; }; __global__ void s(V v) { v.p[v.n] = 1; }"
                   "void run(int *p) { V v{p, 3}; s<<<1, 1>>>(v); }") ==
        Launches{"1, 1; v.n == 3"});
  const std::string counts = "__global__ void s(int *c) { if (atomicAdd(c, 1)) __trap(); }"
                             "void run() { int *c; cudaMalloc(&c, 4); cudaMemset(c, 0, 4);";
  CHECK(
      launchesIn(counts + "s<<<1, 1>>>(c); s<<<2, 1>>>(c); }") ==
      Launches{"1, 1; 'c' has 1 element; each byte of 'c' starts as 0", "2, 1; 'c' has 1 element"});
}

TEST_CASE("code with errors may do anything that it names") {
  CHECK(blockAfter("missing(n);") == "1, 64");
  CHECK(blockAfter("missing(b);") == Open);
  CHECK(blockAfter("Missing m; m.set(&b);") == Open);
  CHECK(blockAfter("Missing m; if (n) b = m;") == Open);
  CHECK(blockAfter("broken.set(b);", "Missing broken;") == Open);
  CHECK(blockAfter("Missing m; k<<<1, m>>>(p, n);") == "1, 64 | unread");
}

TEST_CASE("host code is read as the host's compiler sees it") {
  CHECK(blockAfter("b = SIZE;",
                   "#ifdef __CUDA_ARCH__\n#define SIZE 8\n#else\n#define SIZE 16\n#endif") ==
        "1, 16");
  CHECK(blockAfter("b = size();", "__host__ __device__ int size() {\n#ifdef __CUDA_ARCH__\n"
                                  "return 8;\n#else\nreturn 16;\n#endif\n}") == "1, 16");
}

TEST_CASE("only options ask about another launch than the host's") {
  const std::string launch = "k<<<4, 64>>>(p, 100);";
  CHECK(readBody(launch, {.launch = {.block = ir::Shape{64, 1, 1}}}) == "4, 64; n == 100");
  CHECK(readBody(launch, {.launch = {.block = ir::Shape{32, 1, 1}}}) == "unread");
  CHECK(readBody(launch, {.launch = {.block = ir::Shape{std::nullopt, 1, 1}}}) == "unread");
  CHECK(readBody(launch, {.ignoresHostCode = true}) == "unread");
  const auto under = [](const std::string &directive) {
    return launchesIn("// gpuproof: " + directive +
                      "\n__global__ void f(int n) {} void run() { f<<<4, 64>>>(7); }");
  };
  CHECK(under("block=32 grid=2") == Launches{"4, 64; n == 7"});
  CHECK(under("block=any") == Launches{"4, 64; n == 7", "unread"});
  CHECK(under("grid=any") == Launches{"4, 64; n == 7", "unread"});
}

TEST_CASE("a grid keeps the count that it was rounded up from") {
  CHECK(readBody("k<<<(n + 255) / 256, 256>>>(p, 1);") ==
        "any, 256; n == 1; gridDim.x == (host.n + 255) / 256");
  CHECK(readBody("k<<<(other() + 255) / 256, 256>>>(p, 1);") == "any, 256; n == 1");
}

} // namespace
} // namespace gpuproof::test
