// The cache answers exactly the questions that it has seen, as a fresh run would.
#include "engine/Pipeline.h"
#include "report/formats/JsonReport.h"
#include "report/messages/Verdicts.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <fstream>
#include <future>

namespace gpuproof::engine {
namespace {

namespace fs = std::filesystem;
using result::Verdict;

constexpr const char *Assuming = R"(kernel void assuming(global int *out, global int *idx) {
  // gpuproof: assume idx[get_global_id(0)] == get_global_id(0)
  out[idx[get_global_id(0)]] = 1;
  out[-1] = get_global_id(0); // gpuproof: allow race -- any may win
}
)";

constexpr const char *Racy = R"(kernel void racy(global int *out) {
  out[get_local_id(0)] = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0) + 1] = get_local_id(0);
}
)";

class Fixture {
public:
  /// Checks the outcome against a run with no cache, and tells how many kernels were recalled.
  size_t recalled(const std::string &source) {
    job.path = folder.write(name, source);
    size_t count = 0;
    last = check(job, resources, {[&](const Progress &now) { count = now.kernelsRecalled; }});
    CHECK(withoutTimes(last) == withoutTimes(check(job, {})));
    return count;
  }

  std::vector<fs::path> entries() const {
    std::vector<fs::path> found;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder.path() + "/cache"))
      if (entry.file_size() > 0)
        found.push_back(entry);
    return found;
  }

  static std::string withoutTimes(report::Report report) {
    for (report::KernelReport &result : report.kernels)
      result.seconds = 0;
    std::string text;
    llvm::raw_string_ostream out(text);
    printJson(report, out);
    return text;
  }

  test::ScratchFolder folder;
  Resources resources{.workers = 2, .cacheFolder = folder.path() + "/cache"};
  std::string name = "a.cl";
  Job job;
  report::Report last;
};

TEST_CASE_METHOD(Fixture, "an edit re-proves only the kernel that it touches") {
  const std::string both = std::string(Assuming) + Racy;
  CHECK(recalled(both) == 0);
  CHECK(recalled(both) == 2);
  CHECK(recalled("kernel void first(global int *p) {}\n\n\n" + both) == 2);
  CHECK(last.kernels.at(1).position.line == 4);
  CHECK(llvm::is_contained(report::describeAssumptions(last.kernels.at(1)),
                           "what line 7 allows is harmless: any may win"));
  name = "elsewhere/b.cl";
  CHECK(recalled(std::string(Racy) + "// gpuproof: block=4\n" + Assuming) == 1);
}

TEST_CASE_METHOD(Fixture, "a changed header, macro or option gives no stale verdict") {
  const std::string source = "#include \"step.h\"\n"
                             "kernel void k(global int *out) { out[get_global_id(0) / STEP] = 1; }";
  folder.write("step.h", "#ifndef STEP\n#define STEP 1\n#endif\n");
  job.settings.checks.strict = true;
  recalled(source);
  CHECK(last.kernels.at(0).verdict == Verdict::Proved);

  SECTION("header") { folder.write("step.h", "#ifndef STEP\n#define STEP 2\n#endif\n"); }
  SECTION("macro") { job.settings.frontend.compilerArguments = {"-DSTEP=2"}; }
  SECTION("option") { job.settings.frontend.launch.block = ir::Shape{2, 2, 1}; }
  CHECK(recalled(source) == 0);
  CHECK(last.kernels.at(0).verdict == Verdict::Bug);
}

TEST_CASE_METHOD(Fixture, "an allowance that moves to another line gives no stale verdict") {
  const std::string allow = " // gpuproof: allow race -- any may win";
  auto source = [](const std::string &first, const std::string &second) {
    return "kernel void k(global int *out) {\n  out[0] = get_global_id(0);" + first +
           "\n  out[1 + get_global_id(0)] = 1;" + second + "\n}\n";
  };
  recalled(source(allow, ""));
  CHECK(last.kernels.at(0).verdict == Verdict::Proved);
  CHECK(recalled(source("", allow)) == 0);
  CHECK(last.kernels.at(0).verdict == Verdict::Bug);
}

TEST_CASE_METHOD(Fixture, "a damaged entry is ignored and replaced") {
  recalled(Racy);
  const fs::path entry = entries().at(0);
  SECTION("cut short") { fs::resize_file(entry, GENERATE(0, 10, 100)); }
  SECTION("one byte changed") {
    std::fstream(entry, std::ios::in | std::ios::out).seekp(80).put('\xff');
  }
  SECTION("that of another kernel") {
    recalled(Assuming);
    for (const fs::path &other : entries())
      if (other != entry)
        fs::rename(other, entry);
  }
  CHECK(recalled(Racy) == 0);
  CHECK(recalled(Racy) == 1);
}

TEST_CASE_METHOD(Fixture, "a verdict is stored for its limits and switches alone") {
  recalled(Racy);
  llvm::cantFail(job.settings.verify.limits.set(GENERATE("LocalSearch=0", "ShrunkCells=1")));
  CHECK(recalled(Racy) == 0);
  CHECK(recalled(Racy) == 1);
}

TEST_CASE_METHOD(Fixture, "a time-out is stored for that limit alone") {
  job.settings.verify.timeout = std::chrono::nanoseconds(1);
  recalled(Racy);
  CHECK(last.kernels.at(0).ranOutOfTime);
  CHECK(recalled(Racy) == 1);
  job.settings.verify.timeout = std::chrono::seconds(30);
  CHECK(recalled(Racy) == 0);
  CHECK(!last.kernels.at(0).ranOutOfTime);
}

TEST_CASE_METHOD(Fixture, "a folder that cannot be written only costs time") {
  resources.cacheFolder = folder.write("file", "") + "/cache";
  recalled(Racy);
  CHECK(recalled(Racy) == 0);
  CHECK(last.kernels.at(0).verdict == Verdict::Bug);
}

TEST_CASE_METHOD(Fixture, "runs may share a folder") {
  job.path = folder.write(name, std::string(Assuming) + Racy);
  auto run = [&] { return withoutTimes(check(job, resources)); };
  std::array<std::future<std::string>, 4> runs;
  std::ranges::generate(runs, [&] { return std::async(std::launch::async, run); });
  const std::string expected = withoutTimes(check(job, {}));
  for (std::future<std::string> &each : runs)
    CHECK(each.get() == expected);
  CHECK(entries().size() == 2);
}

} // namespace
} // namespace gpuproof::engine
