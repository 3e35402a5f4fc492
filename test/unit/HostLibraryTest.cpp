// Tests the models of the runtime and of the libraries that host code calls.
#include "test/unit/Catch.h"
#include "test/unit/HostCode.h"

namespace gpuproof::test {
namespace {

std::string blockWith(const std::string &header, const std::string &code) {
  return blockAfter(code, "#include <" + header + ">");
}

/// The launch of `k` on the buffer `d`, which `code` makes.
std::string bufferAfter(const std::string &code, const std::string &before = "") {
  return read(before + "\nvoid run(int n) { int *d;" + code + "k<<<1, 64>>>(d, n); }");
}

TEST_CASE("every allocator gives a size") {
  const std::string allocation =
      GENERATE("cudaMallocManaged(&d, n * 4L);", "cudaMallocHost(&d, n * 4L);",
               "cudaMallocAsync(&d, n * 4L, 0);", "cudaMallocFromPoolAsync(&d, n * 4L, 0, 0);",
               "int *h; cudaHostAlloc(&h, n * 4L, 2); cudaHostGetDevicePointer(&d, h, 0);");
  CHECK(bufferAfter(allocation) == "1, 64; 'out' has n elements");
}

TEST_CASE("a pitch is a multiple of the alignment that spans a row") {
  CHECK(read("void run() { int *d; size_t p; cudaMallocPitch(&d, &p, 100, 3); k<<<1, 64>>>(d, p); "
             "}") == "1, 64; n == host.pitch; host.pitch >= 0; host.pitch <= 2147483647; "
                     "host.pitch % 256 == 0; "
                     "host.pitch >= 100; 'out' has host.pitch * 3 bytes");
}

TEST_CASE("a part of an allocation has the rest of it") {
  CHECK(read("void run() { int *d; cudaMalloc(&d, 400); k<<<1, 64>>>(d + 10, 5); }") ==
        "1, 64; n == 5; 'out' is 40 bytes into its allocation, from whose start it is indexed "
        "here; 'out' has 100 elements");
}

TEST_CASE("vectors keep their sizes and elements") {
  CHECK(blockWith("vector", "std::vector<int> v(32); b = v.size();") == "1, 32");
  CHECK(blockWith("vector", "std::vector<int> v{8, 16}; v.push_back(32); b = v[1] + v.back();") ==
        "1, 48");
  CHECK(blockWith("vector", "std::vector<int> v(4, 8), w = v; v[0] = 9; b = w[0];") == "1, 8");
  CHECK(blockWith("vector", "std::vector<int> v(4, 8); v.resize(2); v.resize(5); b = v[3] + 1;") ==
        "1, 1");
  CHECK(blockWith("vector", "std::vector<int> v(4, 8); change(v.data()); b = v.size();") == "1, 4");
  CHECK(blockWith("vector", "std::vector<int> v(4, 8); change(v.data()); b = v[1];") == Open);
  CHECK(blockWith("vector", "std::vector<int> v(4, 8); v.erase(v.begin()); b = v.size();") == Open);
  CHECK(blockWith("vector", "std::vector<int> v{8}, w{9}; int &r = v[0]; v = w; b = r;") == Open);
  CHECK(blockWith("array", "std::array<int, 3> a{8, 16, 32}; b = a[1] + a.size();") == "1, 19");
}

TEST_CASE("the vectors of Thrust are allocations") {
  CHECK(bufferAfter("thrust::device_vector<int> v(n); d = thrust::raw_pointer_cast(v.data());",
                    "#include <thrust/device_vector.h>") == "1, 64; 'out' has n elements");
}

TEST_CASE("smart pointers and function objects are followed") {
  CHECK(blockWith("memory", "auto u = std::make_unique<int>(8); b = *u;") == "1, 8");
  CHECK(blockWith("memory", "auto s = std::make_shared<int>(8), t = s; *t = 9; b = *s;") == "1, 9");
  CHECK(blockWith("memory", "auto u = std::make_unique<int>(8); change(u.get()); b = *u;") == Open);
  CHECK(blockWith("functional", "std::function<void(int)> f = [&](int x) { b = x; }; f(8);") ==
        "1, 8");
}

TEST_CASE("numbers are computed as the libraries do") {
  CHECK(blockWith("algorithm", "b = std::max(std::min(b, 32), 8);") == "1, 32");
  CHECK(blockWith("numeric", "b = std::gcd(b, 48);") == "1, 16");
  CHECK(readBody("k<<<1, 64>>>(p, rand() % 64);") == "1, 64; n == host.rand % 64; host.rand >= 0");
}

TEST_CASE("a call that cannot change a value does not forget it") {
  CHECK(blockAfter("change(&b); b = 8; printf(\"%d\", b); cudaDeviceSynchronize();") == "1, 8");
  CHECK(blockWith("iostream", "change(&b); b = 8; std::cout << b << std::endl;") == "1, 8");
  CHECK(blockWith("iostream", "std::cin >> b;") == Open);
}

TEST_CASE("the device answers within its limits") {
  CHECK(blockAfter("cudaDeviceProp d; cudaGetDeviceProperties(&d, 0); b = d.warpSize;") == "1, 32");
  CHECK(blockAfter("cudaDeviceGetAttribute(&b, cudaDevAttrMaxThreadsPerBlock, 0);") == "1, 1024");
  CHECK(blockAfter("int g; cudaOccupancyMaxPotentialBlockSize(&g, &b, k);") ==
        "1, any; blockDim.x == host.warps * 32; host.warps >= 1; host.warps <= 32");
}

TEST_CASE("variables of the device hold what the host has put there") {
  const auto after = [](const std::string &code) {
    return read("__constant__ int size = 3; int main() { int b = 5;" + code +
                "cudaMemcpyFromSymbol(&b, size, 4); k<<<1, b>>>(0, 1); }");
  };
  CHECK(after("") == "1, 3; n == 1");
  CHECK(after("cudaMemcpyToSymbol(size, &b, 4);") == "1, 5; n == 1");
  CHECK(after("change(&b); cudaMemcpyToSymbol(size, &b, 4);") == "1, any; n == 1");
}

TEST_CASE("a write that may not reach the device's variable is not believed") {
  const auto after = [](const std::string &code, const std::string &before = "") {
    return read("__device__ int size = 3;" + before + "int main() { int b = 5;" + code +
                "cudaMemcpyFromSymbol(&b, size, 4); k<<<1, b>>>(0, 1); }");
  };
  const std::string lost = "1, any; n == 1";
  CHECK(after("cudaSetDevice(1);") == "1, 3; n == 1");
  CHECK(after("cudaMemcpyToSymbol(size, &b, 4); cudaSetDevice(1);") == lost);
  CHECK(after("cudaMemcpyToSymbol(&size, &b, 4);") == lost);
  CHECK(after("int two[] = {5, 5}; cudaMemcpyToSymbol(size, two, 8);") == lost);
  CHECK(after("size = 5;") == lost);
  CHECK(blockAfter("size = 8; b = size;", "__managed__ int size;") == "1, 8");
}

TEST_CASE("a vector that has grown is indexed to its new end") {
  CHECK(read("#include <vector>\nvoid run(int i) { std::vector<int> v{8, 16}; int first = v[i];"
             "v.push_back(32); k<<<1, v.data()[i]>>>(0, 1); }")
            .find("1, 32") != std::string::npos);
}

TEST_CASE("a stream reads on past the member that it is given") {
  CHECK(blockWith(
            "fstream",
            "struct { int a, c; } s{1, 8}; std::ifstream(\"f\").read((char *)&s.a, 8); b = s.c;") ==
        Open);
}

TEST_CASE("swapped pointers keep their sizes in a long loop") {
  CHECK(launchesIn("#include <utility>\n"
                   "__global__ void s(int *a, int *b) { a[threadIdx.x] = b[threadIdx.x]; }"
                   "void run(int steps) { int *a, *b; cudaMalloc(&a, 64); cudaMalloc(&b, 32);"
                   "for (int i = 0; i < steps; i++) { s<<<1, 8>>>(a, b); std::swap(a, b); } }") ==
        Launches{"1, 8; 'a' has 8 elements; 'b' has 8 elements"});
}

} // namespace
} // namespace gpuproof::test
