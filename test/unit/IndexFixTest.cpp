// Tests which guards and casts are offered.
#include "test/Support.h"
#include "test/unit/Catch.h"

namespace gpuproof::test {
namespace {

using report::ExitStatus;

/// The body of the kernel once `--fix` has run. The kernel is proved just if that has changed it.
std::string fixed(const std::string &name, const std::string &head, const std::string &body,
                  const std::string &tail) {
  const ScratchFolder folder;
  const std::string path = folder.write(name, head + body + tail);
  const TextRun before = runText({path});
  INFO(before.out << before.errors);
  REQUIRE((before.status == ExitStatus::Bug || before.status == ExitStatus::Unproved));
  runText({path, "--fix"});
  std::string text = readFile(path);
  REQUIRE((text.starts_with(head) && text.ends_with(tail)));
  text = text.substr(head.size(), text.size() - head.size() - tail.size());
  CHECK((runText({path}).status == ExitStatus::Success) == (text != body));
  return text;
}

/// The caller chooses `n` and `step`, and the host rounds the grid up.
std::string guarded(const std::string &body) {
  return fixed("k.cu",
               "__global__ void k(float *x, float *y, int step, int n) {\n"
               "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n",
               body,
               "\n}\nvoid run(float *x, float *y, int step, int n) {\n"
               "  k<<<(n + 255) / 256, 256>>>(x, y, step, n);\n}\n");
}

/// The matrix has 2^32 elements.
std::string widened(const std::string &body, const std::string &above = "") {
  return fixed("k.cu",
               above + "\n__global__ void k(char *m, int columns) {\n"
                       "  int row = blockIdx.x, j = threadIdx.x;\n",
               body, "\n}\nvoid run(char *m) { k<<<65536, 256>>>(m, 65536); }\n");
}

} // namespace

TEST_CASE("a lone access gets a guard, and several get a return") {
  CHECK(guarded("  y[i] += step * x[i];") == "  if (i < n) y[i] += step * x[i];");
  CHECK(guarded("  float v = x[i];\n  y[i] = v;") ==
        "  if (i >= n) return;\n  float v = x[i];\n  y[i] = v;");
}

TEST_CASE("a guard keeps no thread from a barrier") {
  const std::string tile = "  __shared__ float s[256];\n";
  const std::string reverse = tile + "  s[threadIdx.x] = i;\n  __syncthreads();\n  ";
  CHECK(guarded(reverse + "y[i] = s[255 - threadIdx.x];") ==
        reverse + "if (i < n) y[i] = s[255 - threadIdx.x];");
  const std::string needsAll = tile + "  s[threadIdx.x] = x[i];\n  __syncthreads();\n"
                                      "  if (i < n) y[i] = s[255 - threadIdx.x];";
  CHECK(guarded(needsAll) == needsAll);
}

TEST_CASE("a guard has the bound that drops no work") {
  const auto launchedWith = [](const std::string &arguments) {
    return fixed("k.cu",
                 "__global__ void k(float *x, int a, int b) {\n"
                 "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n",
                 "  x[i] = a + b;",
                 "\n}\nint main() {\n  float *x;\n  cudaMalloc(&x, 1000 * sizeof(float));\n"
                 "  k<<<4, 256>>>(x, " +
                     arguments + ");\n}\n");
  };
  CHECK(launchedWith("900, 1000") == "  if (i < b) x[i] = a + b;");
  CHECK(launchedWith("900, 1") == "  x[i] = a + b;");
}

TEST_CASE("a factor of the size is no bound, although the other may be 1") {
  CHECK(
      fixed("k.cl",
            "// gpuproof: requires rows >= 1 && rows <= 64 && columns >= 1 && columns <= 64\n"
            "// gpuproof: extent x[rows * columns]\n"
            "kernel void k(global int *x, int rows, int columns) {\n  int i = get_global_id(0);\n",
            "  x[i] = 0;", "\n}\n") == "  x[i] = 0;");
}

TEST_CASE("OpenCL gets guards and casts too") {
  CHECK(fixed("k.cl", "// gpuproof: extent x[n]\nkernel void k(global int *x, int n) {\n",
              "  int i;\n  i = get_global_id(0);\n  x[i] = 0;",
              "\n}\n") == "  int i;\n  i = get_global_id(0);\n  if (i < n) x[i] = 0;");
  CHECK(fixed("k.cl",
              "// gpuproof: block=1 grid=65536\nkernel void k(global char *m) {\n"
              "  int row = get_global_id(0);\n",
              "  m[row * 65536] = 0;", "\n}\n") == "  m[(long)row * 65536] = 0;");
}

TEST_CASE("an overflow gets a cast, and the variable that takes the result a wider type") {
  CHECK(widened("m[row * columns + j] = 0;") == "m[(long long)row * columns + j] = 0;");
  CHECK(widened("m[j + (row + 1) * columns] = 0;") == "m[j + ((long long)row + 1) * columns] = 0;");
  CHECK(widened("const int at = row * columns + j; m[at] = 0;") ==
        "const long long at = (long long)row * columns + j; m[at] = 0;");
  CHECK(widened("int start = row * columns; int at = start + j; m[at] = 0;") ==
        "long long start = (long long)row * columns; long long at = start + j; m[at] = 0;");
}

TEST_CASE("no cast is offered that a narrow type would undo") {
  for (const auto &[body, above] : std::vector<std::pair<std::string, std::string>>{
           {"m[at(row, columns) + j] = 0;", "__device__ int at(int r, int c) { return r * c; }"},
           {"m[AT(row, columns) + j] = 0;", "#define AT(r, c) ((r) * (c))"},
           {"int at = row * columns + j; m[at] = 0; printf(\"%d\", at);", "#include <cstdio>"}})
    CHECK(widened(body, above) == body);
}

} // namespace gpuproof::test
