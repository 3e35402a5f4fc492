// Tests which fixes are offered, and how they are written.
#include "fix/Fix.h"

#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::fix {
namespace {

namespace fs = std::filesystem;
using result::Verdict;

engine::Job jobFor(const std::string &path, const std::string &text) {
  return {path, {.frontend = {.unsavedFiles = {{path, text}}}}};
}

report::Report checkAndPropose(const engine::Job &job) {
  report::Report report = engine::check(job, {});
  INFO((report.errors.empty() ? "" : report.errors[0].message));
  REQUIRE(report.errors.empty());
  REQUIRE(report.kernels.at(0).verdict == Verdict::Bug);
  for (report::KernelReport &result : report.kernels)
    propose(job, result, {});
  return report;
}

/// A source in which the expected fix stands between `@` signs.
struct Marked {
  Marked(const std::string &marked) {
    for (const auto [index, piece] : llvm::enumerate(llvm::to_vector(llvm::split(marked, '@')))) {
      fixed += piece;
      faulty += index % 2 == 0 ? piece : "";
    }
  }
  std::string faulty;
  std::string fixed;
};

/// Checks that the first kernel gets just the marked fixes, which may be none, and returns it.
report::KernelReport expectFixes(const std::string &path, const Marked &source) {
  report::KernelReport result = checkAndPropose(jobFor(path, source.faulty)).kernels[0];
  std::vector<Edit> edits;
  for (const report::Fix &fix : result.fixes)
    llvm::append_range(edits, fix.edits);
  CHECK(EditedText(SourceText(source.faulty), edits).content() == source.fixed);
  return result;
}

Marked inOpenCl(const std::string &body) {
  return {"// gpuproof: block=64 grid=1\n"
          "kernel void k(global int *out, global int *g, int n) {\n"
          "  local int s[65], u[65];\n"
          "  int t = get_local_id(0);\n" +
          body + "\n}\n"};
}

Marked inCuda(const std::string &body, const std::string &above = "") {
  return {"__shared__ int s[65];\n" + above +
          "\n// gpuproof: block=64 grid=1\n"
          "__global__ void k(int *out, int n) {\n"
          "  int t = threadIdx.x;\n" +
          body + "\n}\n"};
}

TEST_CASE("edits count lines and columns as Clang does") {
  const std::vector<Edit> edits{
      {{"", 4, 2}, 0, "!"}, {{"", 2, 1}, 1, "XY\n"}, {{"", 3, 1}, 0, ">"}, {{"", 9, 9}, 5, "."}};
  const EditedText edited(SourceText("a\r\nbc\rd\ne"), edits);
  CHECK(edited.content() == "a\r\nXY\nc\r>d\ne!.");
  CHECK(edited.originOf({"f", 1, 1}) == Position{"f", 1, 1});
  CHECK(edited.originOf({"f", 2, 2}) == Position{"f", 2, 1});
  CHECK(edited.originOf({"f", 3, 1}) == Position{"f", 2, 2});
  CHECK(edited.originOf({"f", 4, 2}) == Position{"f", 3, 1});
}

TEST_CASE("a barrier gets the narrowest flags that work") {
  const auto [body, title] = GENERATE(table<std::string, std::string>({
      {"  s[t] = t;\n@  barrier(CLK_LOCAL_MEM_FENCE);\n@  out[t] = s[t ^ 1];",
       "insert barrier(CLK_LOCAL_MEM_FENCE)"},
      {"  g[t] = t;@ barrier(CLK_GLOBAL_MEM_FENCE);@ out[t] = g[t + 1];",
       "insert barrier(CLK_GLOBAL_MEM_FENCE)"},
      {"  s[t] = g[t] = t;\n@  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n@"
       "  out[t] = s[t ^ 1] + g[t + 1];",
       "insert barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
      {"  g[t] = t;\n  barrier(CLK_LOCAL_MEM_FENCE@ | CLK_GLOBAL_MEM_FENCE@);\n"
       "  out[t] = g[t + 1];",
       "add CLK_GLOBAL_MEM_FENCE to the barrier"},
      {"#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)\n  g[t] = t;\n  SYNC();\n"
       "@  barrier(CLK_GLOBAL_MEM_FENCE);\n@  out[t] = g[t + 1];",
       "insert barrier(CLK_GLOBAL_MEM_FENCE)"},
  }));
  const report::KernelReport result = expectFixes("k.cl", inOpenCl(body));
  REQUIRE(result.fixes.size() == 1);
  CHECK(result.fixes[0].title == title);
  CHECK(result.fixes[0].cures == std::vector<size_t>{0});
}

TEST_CASE("a flag takes the place of 0") {
  const std::string source = inOpenCl("s[t] = t; barrier(0); out[t] = s[t ^ 1];").faulty;
  const report::KernelReport result = checkAndPropose(jobFor("k.cl", source)).kernels[0];
  CHECK(EditedText(SourceText(source), result.fixes.at(0).edits).content() ==
        inOpenCl("s[t] = t; barrier(CLK_LOCAL_MEM_FENCE); out[t] = s[t ^ 1];").fixed);
}

TEST_CASE("an image needs its own fence") {
  expectFixes("k.cl", {"// gpuproof: block=8 grid=1\n"
                       "kernel void k(read_write image1d_t im, global int4 *out) {\n"
                       "  int t = get_local_id(0);\n"
                       "  write_imagei(im, t, (int4)(t));\n"
                       "  barrier(CLK_GLOBAL_MEM_FENCE@ | CLK_IMAGE_MEM_FENCE@);\n"
                       "  out[t] = read_imagei(im, t ^ 1);\n}"});
}

TEST_CASE("a barrier goes where all threads reach it, and parts nothing from its statement") {
  expectFixes("./k.cu", inCuda(GENERATE(as<std::string>(),
                                        R"(
  if (t < 32) {
    s[t] = t;
  }
@  __syncthreads();
@  if (t < 31) out[t] = s[t ^ 1];)",
                                        R"(
  s[t] = t;
@  __syncthreads();
@  if (t >= n) return;
  out[t] = s[t ^ 1];)",
                                        R"(
  if (n > 0) {
	s[t] = t; /* a comment
	of two lines */ // and more
@	__syncthreads();
@	out[t] = s[t ^ 1];
  })",
                                        R"(
  s[t] = t; // gpuproof: assert t < 64
@  __syncthreads();
@  // gpuproof: assume n < 2
#pragma unroll
  for (int i = 0; i < n; ++i) out[t] = s[(t + i + 1) % 64];)",
                                        R"(
  s[t] = t;
@  __syncthreads();
@  // gpuproof: allow race -- any writer may win
  out[0] = t +
    s[t ^ 1];)",
                                        R"(
#define PUT(x) do { s[t] = x; } while (0)
#define GET out[t] = s[t ^ 1];
  PUT(t);
@  __syncthreads();
@  GET)",
                                        R"(
  switch (n) {
  case 1:
    s[t] = t;
@    __syncthreads();
@    out[t] = s[t ^ 1];
    break;
  })",
                                        R"(
  [&] { s[t] = t;@ __syncthreads();@ out[t] = s[t ^ 1]; }();)")));
}

TEST_CASE("a race between iterations gets a barrier round the loop") {
  expectFixes("k.cu", inCuda(GENERATE(as<std::string>(),
                                      R"(
  for (int d = 32; d > 0; d /= 2) {
    if (t < d) s[t] += s[t + d];
@    __syncthreads();
@  })",
                                      R"(
  for (int i = 0; i < n; ++i) {
    s[t] = i;
    __syncthreads();
    out[t] += s[t ^ 1];
@    __syncthreads();
@  })",
                                      R"(
  for (int i = 0; i < n; ++i) {
    s[t] = i;
@    __syncthreads();
@    out[t] += s[t ^ 1];
@    __syncthreads();
@  })")));
}

TEST_CASE("two independent races get two fixes") {
  const report::KernelReport result = expectFixes("k.cl", inOpenCl(R"(
  s[t] = t;
@  barrier(CLK_LOCAL_MEM_FENCE);
@  int x = s[t ^ 1];
  u[t] = x;
@  barrier(CLK_LOCAL_MEM_FENCE);
@  out[t] = u[t ^ 1];)"));
  REQUIRE(result.fixes.size() == 2);
  CHECK(result.fixes[0].cures == std::vector<size_t>{0});
  CHECK(result.fixes[1].cures == std::vector<size_t>{1});
}

TEST_CASE("a race is fixed beside faults that no barrier cures") {
  const std::string fault = GENERATE("out[64] = t;", "s[66] = 0;");
  const report::KernelReport result =
      expectFixes("k.cu", inCuda("s[t] = t;\n@__syncthreads();\n@int x = s[t ^ 1];\n" + fault));
  REQUIRE(result.fixes.size() == 1);
  CHECK(result.findings.at(result.fixes[0].cures.at(0)).primary.position.line == 7);
}

TEST_CASE("a race is fixed in a kernel that then needs a condition") {
  expectFixes("k.cu", {"__global__ void k(int *out) {\n__shared__ int s[256];\n"
                       "s[threadIdx.x] = 1;\n@__syncthreads();\n@"
                       "out[blockIdx.x * blockDim.x + threadIdx.x] = s[0];\n}"});
}

TEST_CASE("a race that no barrier cures gets no fix") {
  expectFixes("k.cu",
              inCuda(GENERATE(as<std::string>(), "out[0] = t;", "s[t] = s[t ^ 1];",
                              "if (t < 32) { s[t] = t; out[t] = s[t ^ 1]; }",
                              "if (t >= n) return;\ns[t] = t;\nout[t] = s[t ^ 1];",
                              "for (int i = 0; i < t; ++i) { s[t] = i; out[t] = s[t ^ 1]; }",
                              "if (t == 0) s[0] = 1;\nelse out[t] = s[0];",
                              "for (int d = 32; d > 0; d /= 2)\n  if (t < d) s[t] += s[t + d];",
                              "#define BOTH s[t] = t; out[t] = s[t ^ 1]\nBOTH;",
                              "#define RUN(x) x\nRUN({ s[t] = t; out[t] = s[t ^ 1]; })",
                              "#line 4\ns[t] = t;\nout[t] = s[t ^ 1];")));
}

TEST_CASE("a race between blocks gets no fix, even if it shows within a block first") {
  expectFixes("k.cu", {"// gpuproof: block=64 grid=2\n__global__ void k(int *g, int *out) {\n"
                       "int i = blockIdx.x * 64 + threadIdx.x;\ng[i] = i;\nout[i] = g[i + " +
                       std::string(GENERATE("64", "1")) + "];\n}"});
}

TEST_CASE("neither a condition nor an allowance covers up for a barrier that diverges") {
  expectFixes("k.cu",
              {"__global__ void k(int *out) {\n__shared__ int s[65];\nint t = threadIdx.x;\n"
               "if (t < 64) { s[t] = t; int x = s[t ^ 1]; }\n}"});
  expectFixes("k.cu", inCuda("if (t < 32) f(t); // gpuproof: allow divergence -- old hardware",
                             "__device__ int f(int t) { s[t] = t; return s[t ^ 1]; }"));
}

TEST_CASE("a race that would only become a doubt gets no fix") {
  // Neither the prover nor the interpreter can tell whether the loop's barrier is passed.
  expectFixes("k.cu", inCuda(R"(
  int syncs;
  asm("prmt.b32 %0, %1, %1, 0;" : "=r"(syncs) : "r"(n));
  for (int i = 0; i < n; ++i) {
    s[t] = t;
    out[t] = s[t ^ 1];
    if (syncs) __syncthreads();
  })"));
}

TEST_CASE("a kernel that reaches something unmodelled gets no fix") {
  expectFixes("k.cu", inCuda("s[t] = t;\nout[t] = s[t ^ 1];\nif (n > 5) missing();",
                             "__device__ void missing();"));
}

TEST_CASE("a barrier goes before a copy, but is no cure for one in flight") {
  expectFixes("k.cl", inOpenCl(R"(
  s[t] = t;
@  barrier(CLK_LOCAL_MEM_FENCE);
@  event_t e = async_work_group_copy(out, s, 64, 0);
  wait_group_events(1, &e);)"));
  expectFixes("k.cl", inOpenCl(R"(
  event_t e = async_work_group_copy(s, g, 64, 0);
  out[t] = s[t];
  wait_group_events(1, &e);)"));
}

TEST_CASE("a called function is edited only if all its callers can bear it") {
  const std::string fixable = "__device__ int f(int t) { s[t] = t;@ __syncthreads();@ "
                              "return s[t ^ 1]; }";
  const std::string call = "out[t] = f(t);";
  expectFixes("k.cu", inCuda(call, fixable));

  const std::string faulty = Marked(fixable).faulty;
  const std::string other = "// gpuproof: block=64 grid=1\n"
                            "__global__ void other() { if (threadIdx.x == 0) f(0); }";
  engine::Job job = jobFor("k.cu", inCuda(call, faulty).faulty + other);
  job.settings.frontend.kernelNames = {"k"};
  job.settings.frontend.preconditions = {"n > 0"};
  CHECK(checkAndPropose(job).kernels[0].fixes.empty());
  job.settings.frontend.unsavedFiles["k.cu"] =
      inCuda(call, faulty).faulty + "__global__ void other() { if (threadIdx.x) __syncthreads(); }";
  CHECK(checkAndPropose(job).kernels[0].fixes.size() == 1);

  // Not all callers are known of these.
  expectFixes("k.cu", inCuda(call, "__host__ " + faulty));
  job = jobFor("k.cu", inCuda(call, "#include \"f.h\"").faulty);
  job.settings.frontend.unsavedFiles["f.h"] = faulty;
  CHECK(checkAndPropose(job).kernels[0].fixes.empty());
}

Marked templateFor(const std::string &second, const std::string &fix) {
  return {"// gpuproof: block=64 grid=1\n// gpuproof: instantiate k<64>\n"
          "// gpuproof: instantiate k<" +
          second +
          ">\ntemplate <int N> __global__ void k(int *out) {\n__shared__ int s[65];\n"
          "int t = threadIdx.x;\nif (t < N) { s[t] = t;" +
          fix + " out[t] = s[t ^ 1]; }\n}"};
}

TEST_CASE("a template is edited only if all its instantiations can bear it") {
  expectFixes("k.cu", templateFor("128", "@ __syncthreads();@"));
  expectFixes("k.cu", templateFor("1", ""));
}

struct Applied {
  std::vector<report::Fix> fixes;
  report::Report report;
};

Applied expectApplied(const engine::Job &job) {
  auto outcome = applyToFiles(job, checkAndPropose(job), {});
  const auto *error = std::get_if<Diagnostic>(&outcome);
  INFO((error != nullptr ? error->message : ""));
  REQUIRE(error == nullptr);
  return {std::get<std::vector<report::Fix>>(outcome), engine::check(job, {})};
}

TEST_CASE("a fix is written with the file's line endings, and all else stays") {
  const std::string end = GENERATE("\r\n", "\r");
  const Marked source("\ufeffkernel void k() { local int s[1025]; // caf\xe9" + end +
                      "\ts[get_local_id(0)] = 1;" + end + "@\tbarrier(CLK_LOCAL_MEM_FENCE);" + end +
                      "@" + end + "\tint x = s[get_local_id(0) + 1]; }");
  const test::ScratchFolder folder;
  const std::string path = folder.write("100% é/k 1%.cl", source.faulty);
  const auto permissions = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions(path, permissions);
  const std::string link = folder.path() + "/link.cl";
  fs::create_symlink(path, link);

  const Applied applied = expectApplied({link});
  CHECK(applied.fixes.size() == 1);
  CHECK(applied.report.count(Verdict::Proved) == 1);
  CHECK(test::readFile(path) == source.fixed);
  CHECK(fs::status(path).permissions() == permissions);
  CHECK(fs::is_symlink(link));
  CHECK(std::distance(fs::recursive_directory_iterator(folder.path()), {}) == 3);
}

TEST_CASE("a column on the first line counts the byte-order mark") {
  expectFixes("k.cl", {"\ufeffkernel void k() { local int s[1025]; s[get_local_id(0)] = 1;"
                       "@ barrier(CLK_LOCAL_MEM_FENCE); @int x = s[0]; }"});
}

TEST_CASE("a fix that several kernels share is written once") {
  const test::ScratchFolder folder;
  const Marked source = templateFor("128", "@ __syncthreads();@");
  const std::string path = folder.write("k.cu", source.faulty);
  const Applied applied = expectApplied({path});
  CHECK(applied.fixes.size() == 1);
  CHECK(applied.report.count(Verdict::Proved) == 2);
  CHECK(test::readFile(path) == source.fixed);
}

TEST_CASE("a file that has changed or is read-only is left alone") {
  const test::ScratchFolder folder;
  std::string text = inCuda("s[t] = t;\nout[t] = s[t ^ 1];").faulty;
  engine::Job job{folder.write("k.cu", text)};
  const report::Report report = checkAndPropose(job);
  std::string reason = "changed";
  SECTION("a line was added") { folder.write("k.cu", text.insert(text.find("s[t] ="), "\n")); }
  SECTION("the editor holds other text") {
    job.settings.frontend.unsavedFiles[job.path] = text + "// more";
  }
  SECTION("it is read-only") {
    fs::permissions(job.path, fs::perms::owner_read);
    reason = "read-only";
  }
  SECTION("it has another name") {
    fs::create_hard_link(job.path, folder.path() + "/other.cu");
    reason = "hard links";
  }
  const auto outcome = applyToFiles(job, report, {});
  REQUIRE(std::holds_alternative<Diagnostic>(outcome));
  CHECK(llvm::StringRef(std::get<Diagnostic>(outcome).message).contains(reason));
  CHECK(test::readFile(job.path) == text);
}

TEST_CASE("a request to stop ends the search") {
  const engine::Job job = jobFor("k.cu", inCuda("s[t] = t;\nout[t] = s[t ^ 1];").faulty);
  report::KernelReport result = checkAndPropose(job).kernels[0];
  REQUIRE(result.fixes.size() == 1);
  std::stop_source source;
  source.request_stop();
  propose(job, result, {}, {}, source.get_token());
  CHECK(result.fixes.empty());
}

} // namespace
} // namespace gpuproof::fix
