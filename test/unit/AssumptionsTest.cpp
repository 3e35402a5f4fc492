// A verdict lists what it takes for granted of the device and its compiler, where it leans on that.
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::test {
namespace {

/// Whether an assumption of the proof holds the text.
bool assumes(const std::string &file, const std::string &source, llvm::StringRef text) {
  const ScratchFolder folder;
  const nlohmann::json kernel = runJson({folder.write(file, source)}).report["kernels"].at(0);
  REQUIRE(kernel["verdict"] == "proved");
  return llvm::StringRef(kernel["assumptions"].dump()).contains(text);
}

} // namespace

TEST_CASE("The sizes of work-groups are assumed where they are open and seen") {
  const std::string tiled = "kernel void k(global int *p) {\n"
                            "  p[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1;\n}";
  CHECK(assumes("k.cl", tiled, "the same size, of at most 1024 work-items"));
  CHECK(assumes("k.cl", "// gpuproof: block=64 grid=any\n" + tiled, "the same size"));
  CHECK(!assumes("k.cl", "// gpuproof: block=64 grid=any\n" + tiled, "1024"));
  CHECK(!assumes("k.cl", "// gpuproof: block=64 grid=2\n" + tiled, "the same size"));
  CHECK(!assumes("k.cl", "kernel void k(global int *p) { p[get_global_id(0)] = 1; }", "same size"));
}

TEST_CASE("Atomics of different scopes on one object are listed in OpenCL") {
  const auto withScope = [](const std::string &scope) {
    return "// gpuproof: block=1 grid=1\nkernel void k(global atomic_int *n) {\n"
           "  atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_device);\n"
           "  atomic_fetch_add_explicit(n, 1, memory_order_relaxed, memory_scope_" +
           scope + ");\n}";
  };
  CHECK(assumes("k.cl", withScope("work_group"), "the atomics on 'n'"));
  CHECK(!assumes("k.cl", withScope("device"), "the atomics on 'n'"));
}

TEST_CASE("A store to part of a vector is listed if other threads can see it") {
  CHECK(assumes("k.cl", "kernel void k(global float4 *p) { p[get_global_id(0)].xy = 0; }",
                "components of a vector"));
  CHECK(!assumes(
      "k.cl",
      "kernel void k(global float4 *p) { float4 v = 1; v.xy = 0; p[get_global_id(0)] = v; }",
      "components of a vector"));
}

TEST_CASE("The size of an image is needed unless a branch tests it") {
  const auto guardedBy = [](const std::string &size) {
    return "kernel void k(write_only image1d_t line, int n) {\n"
           "  int x = get_global_id(0);\n  if (x < " +
           size + ") write_imagei(line, x, 0);\n}";
  };
  CHECK(assumes("k.cl", guardedBy("n"), "'line' has at least n pixels"));
  CHECK(assumes("k.cl",
                "kernel void k(read_only image1d_t line, global int4 *p) {\n"
                "  p[get_global_id(0)] = read_imagei(line, (int)get_global_id(0));\n}",
                "those bounds were not checked"));
  CHECK(!assumes("k.cl", guardedBy("get_image_width(line)"), "were not checked"));
}

TEST_CASE("Equal rounding is assumed where a product and sum is written twice") {
  const auto indexedBy = [](const std::string &index) {
    return "// gpuproof: block=1 grid=1\n__global__ void k(int *p, float a) {\n  const unsigned i "
           "= a * a + 1;\n"
           "  const int table[8] = {1, 2, 3};\n  if (i < 8) *p = table[" +
           index + "];\n}";
  };
  CHECK(assumes("k.cu", indexedBy("unsigned(a * a + 1)"), "rounded alike"));
  CHECK(!assumes("k.cu", indexedBy("i"), "rounded alike"));
}

} // namespace gpuproof::test
