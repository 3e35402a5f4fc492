// The text, the JSON and the exit status of reports that are built by hand.
#include "report/formats/JsonReport.h"
#include "report/formats/TextReport.h"
#include "report/messages/Verdicts.h"
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <limits>

namespace gpuproof::report {
namespace {

using nlohmann::json;
using result::Verdict;

constexpr const char *Source = R"(void put(local int *tile, int i) { tile[i] = i; }
kernel void shift(global int *idx, int n) {
  local int tile[64];
  for (int k = 0; k < n; k++) {
    put(tile, get_local_id(0));
    n += tile[idx[3]];
  }
}
)";

/// A source file for the reports to quote.
struct Fixture {
  Position at(unsigned line, unsigned column) const { return {file, line, column}; }

  KernelReport resultWith(Verdict verdict) const {
    return {{.name = "shift",
             .position = at(2, 13),
             .verdict = verdict,
             .checks = {ir::Check::Race, ir::Check::Divergence, ir::Check::Bounds},
             .launch = result::Launch{.block = {64, 1, 1}, .grid = {std::nullopt, 1, 1}}}};
  }

  KernelReport race() const {
    result::Witness witness = {
        .block = {64, 1, 1},
        .grid = {1, 1, 1},
        .globalOffset = {},
        .arguments = {{"n", int64_t{2}}},
        .memory = {{"idx[3]", int64_t{1}}},
        .otherInput = result::Fill::Zeros,
        .threads = {{{0, 0, 0}, {}, {{at(4, 3), 0}}}, {{1, 0, 0}, {}, {{at(4, 3), 1}}}}};
    KernelReport result = resultWith(Verdict::Bug);
    result.findings = {
        {.kind = ir::Check::Race,
         .severity = result::Severity::Error,
         .problem = result::Race{{{"tile[1]", false}}},
         .primary = {at(6, 10), {}, result::Step{0, result::Operation::Access, false}},
         .related = {{at(1, 36),
                      {{"put", at(5, 5)}},
                      result::Step{1, result::Operation::Access, true}}},
         .witness = witness,
         .advice = {result::RaceAdvice{.kind = result::RaceAdvice::Kind::NoBarrier,
                                       .language = ir::Language::OpenCL,
                                       .space = ir::Space::Shared}}}};
    return result;
  }

  /// With the scratch folder taken out of the paths.
  std::string textOf(const Report &report, bool colored = false) const {
    std::string text;
    llvm::raw_string_ostream out(text);
    out.enable_colors(colored);
    printDiagnostics(report, out);
    printVerdicts(report, out);
    std::string prefix = folder.path() + "/";
    for (size_t start = text.find(prefix); start != std::string::npos; start = text.find(prefix))
      text.erase(start, prefix.size());
    return "\n" + text;
  }

  test::ScratchFolder folder;
  std::string file = folder.write("a.cl", Source);
};

json jsonOf(const Report &report) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printJson(report, out);
  return json::parse(text);
}

TEST_CASE_METHOD(Fixture, "a bug shows both places, the calls and the witness") {
  CHECK(textOf({{race()}}) == R"(
a.cl:6:10: error: read-write race on 'tile[1]' [race]
    6 |     n += tile[idx[3]];
      |          ^~~~ read here by thread (0,0,0)
a.cl:1:36: note: written here by thread (1,0,0)
    1 | void put(local int *tile, int i) { tile[i] = i; }
      |                                    ^~~~
a.cl:5:5: note: in 'put', called here
    5 |     put(tile, get_local_id(0));
      |     ^~~
   witness: 1 block of 64 threads
            n = 2, idx[3] = 1, zeros as all other input
            thread (0,0,0) in the 1st iteration of the loop on line 4
            thread (1,0,0) in the 2nd iteration of the loop on line 4
      help: no barrier(CLK_LOCAL_MEM_FENCE) separates the two accesses

a.cl:2:13: bug: kernel 'shift' has 1 fault
)");
}

TEST_CASE_METHOD(Fixture, "a proof says what holds, for which launch and on which assumptions") {
  KernelReport proof = resultWith(Verdict::Proved);
  using enum result::Assumption::Kind;
  proof.assumptions = {{Sorted, {"a"}}, {Assume, {"n > 0"}, at(4, 0)}, {NoDeadlock}};
  CHECK(textOf({{proof}}) == R"(
a.cl:2:13: proved: kernel 'shift'
   free of: data races, barrier divergence and out-of-bounds accesses
       for: any number of blocks of 64 threads
  assuming: the elements of 'a' never decrease
            n > 0 on line 4
            no wait at a named barrier or mbarrier lasts for ever, which was not checked for a
              cycle of three or more waits with one at a warp's or a cluster's barrier
)");
}

TEST_CASE_METHOD(Fixture, "a proof lists its needs, and JSON has their directives") {
  KernelReport proof = resultWith(Verdict::Proved);
  proof.checks.push_back(ir::Check::Alignment);
  proof.needs = {{result::Footprint{"x", {"rows * n"}}, "extent x[rows * n]"},
                 {result::AlignedStart{{"x"}, 16}}};
  CHECK(textOf({{proof}}) == R"(
a.cl:2:13: proved: kernel 'shift'
   free of: data races, barrier divergence, and out-of-bounds and misaligned accesses
       for: any number of blocks of 64 threads
     needs: 'x' has at least rows * n elements
            'x' is aligned to 16 bytes
)");
  const json kernels = jsonOf({{proof, race()}})["kernels"];
  CHECK(kernels[0]["needs"] == json::parse(R"([
    {"kind": "extent", "message": "'x' has at least rows * n elements",
     "directive": "extent x[rows * n]"},
    {"kind": "alignment", "message": "'x' is aligned to 16 bytes"}])"));
  CHECK(kernels[0]["assumptions"] ==
        json{"'x' has at least rows * n elements", "'x' is aligned to 16 bytes"});
  CHECK(kernels[0]["proved"] == json{"race", "divergence", "bounds", "alignment"});
  CHECK(kernels[1]["proved"].empty());
}

TEST_CASE_METHOD(Fixture, "a fault that instances and launches share is shown once") {
  Report report{{race(), race(), race(), race()}};
  report.kernels[1].name = "shift<2>";
  report.kernels[2].launchedAt = {at(8, 1)};
  report.kernels[3].findings.push_back(race().findings[0]);
  report.kernels[3].findings[1].primary.position = at(6, 15);
  const std::string text = textOf(report);
  CHECK(llvm::StringRef(text).count("a.cl:6:10: error") == 1);
  CHECK(llvm::StringRef(text).contains(R"(
a.cl:2:13: bug: kernel 'shift' has 1 fault
      also: kernel 'shift<2>', for any number of blocks of 64 threads
)"));
  CHECK(llvm::StringRef(text).ends_with(R"(
a.cl:2:13: bug: kernel 'shift' has 2 faults
  as above: read-write race on 'tile[1]' [race] on line 6

4 kernels: 4 with a bug
)"));
  CHECK(jsonOf(report)["kernels"].size() == 4);
}

TEST_CASE_METHOD(Fixture, "conditions are directives, and several kernels get a summary") {
  KernelReport conditional = resultWith(Verdict::Conditional);
  conditional.conditions = {"block=64", "requires n > 0"};
  KernelReport unknown = resultWith(Verdict::Unknown);
  unknown.findings = {
      result::limitFinding({"<built-in>", 7, 1}, {result::LimitHit::Cause::Memory, 64})};
  CHECK(textOf({{conditional, unknown}}) == R"(
a.cl:2:13: conditional: kernel 'shift' is proved once you state this above it
            // gpuproof: block=64
            // gpuproof: requires n > 0
   free of: data races, barrier divergence and out-of-bounds accesses
       for: any number of blocks of 64 threads, as far as the above allows

<built-in>:7:1: warning: the memory limit of 64 MB was reached [limit]
      help: --memory gives it more memory

a.cl:2:13: unknown: kernel 'shift' is neither proved nor shown to have a fault

2 kernels: 1 conditional, 1 unknown
)");
}

TEST_CASE_METHOD(Fixture,
                 "a fix is shown under the finding that it cures, as the lines it changes") {
  KernelReport result = race();
  result.fixes = {{"insert a barrier", {{at(6, 1), 0, "    barrier(1);\n"}}, {0}}};
  CHECK(llvm::StringRef(textOf({{result}})).contains(R"(
      help: no barrier(CLK_LOCAL_MEM_FENCE) separates the two accesses
       fix: insert a barrier (verified; --fix applies it)
    6 +     barrier(1);

)"));
  CHECK(jsonOf({{result}})["kernels"][0]["fixes"][0] ==
        json{{"title", "insert a barrier"},
             {"edits", json::array({{{"file", file},
                                     {"line", 6},
                                     {"column", 1},
                                     {"length", 0},
                                     {"text", "    barrier(1);\n"}}})},
             {"cures", json::array({0})}});

  result.fixes = {
      {"rewrite",
       {{at(6, 23), 0, " }"}, {at(6, 5), 1, "{ m"}, {at(2, 44), 22, ""}, {at(99, 1), 0, "x"}},
       {0}}};
  CHECK(llvm::StringRef(textOf({{result}})).contains(R"(
    3 -   local int tile[64];
    6 -     n += tile[idx[3]];
    6 +     { m += tile[idx[3]]; }
)"));
}

TEST_CASE_METHOD(Fixture, "the summary counts what was fixed, known and allowed") {
  KernelReport result = race();
  result.findings.push_back(result.findings.front());
  result.knownFindings = {0};
  result.findings[1].severity = result::Severity::Note;
  result.findings[1].allowedBecause = "it is harmless";
  Report report = {.kernels = {result},
                   .errors = {{{}, "bad"}},
                   .applied = {{"insert a barrier", {{at(6, 1), 0, "barrier(1);"}}, {}}}};
  CHECK(textOf(report).ends_with(R"(
a.cl:6:1: fixed: insert a barrier
1 kernel: 1 with a bug; 1 known finding, 1 allowed finding; 1 fix applied; 1 error besides
)"));
  CHECK(jsonOf(report)["kernels"][0]["findings"][1]["allowedBecause"] == "it is harmless");
  CHECK(jsonOf(report)["applied"][0]["title"] == "insert a barrier");
}

TEST_CASE_METHOD(Fixture, "errors look like a compiler's") {
  Report report = {.errors = {{at(3, 13), "redefinition", {{at(2, 0), "in here"}}},
                              {{"b\x1b.cl"}, "cannot read"},
                              {{}, "no kernel found"}}};
  CHECK(textOf(report) == R"(
a.cl:3:13: error: redefinition
    3 |   local int tile[64];
      |             ^~~~
a.cl:2: note: in here
    2 | kernel void shift(global int *idx, int n) {
      | ^~~~~~
b<U+001B>.cl: error: cannot read
gpuproof: error: no kernel found
)");
}

TEST_CASE_METHOD(Fixture, "a label that has no source to stand under is a note") {
  KernelReport result = race();
  result.findings[0].primary.position = {"<built-in>", 7, 1};
  CHECK(textOf({{result}}).starts_with(R"(
<built-in>:7:1: error: read-write race on 'tile[1]' [race]
<built-in>:7:1: note: read here by thread (0,0,0)
)"));
}

TEST_CASE_METHOD(Fixture, "colour is used only on a stream that allows it") {
  CHECK(llvm::StringRef(textOf({{race()}}, true)).contains("31merror: "));
  CHECK_FALSE(llvm::StringRef(textOf({{race()}}, false)).contains('\x1b'));
}

TEST_CASE("a witness names blocks, offsets and other files only where there are some") {
  result::Witness witness = {
      .block = {16, 16, 1},
      .grid = {2, 1, 3},
      .globalOffset = {8, 0, 0},
      .arguments = {{"x", double{0.1F}}, {"y", 0.1}, {"on", true}, {"p", nullptr}},
      .threads = {{{1, 2, 0}, {1, 0, 0}, {{{"a.cl", 4}, 11}, {{"b.h", 9}, 22}}}, {}}};
  CHECK(describeWitness(witness, "a.cl") ==
        std::vector<std::string>{"2x1x3 blocks of 16x16 threads at global offset (8,0,0)",
                                 "x = 0.1, y = 0.1, on = true, p = null",
                                 "thread (1,2,0) of block (1,0,0) in the 12th iteration of the "
                                 "loop on line 4 and the 23rd of the loop at b.h:9"});
}

TEST_CASE_METHOD(Fixture, "JSON holds all of a finding") {
  json report = jsonOf({{race()}});
  CHECK(report["version"] == 1);
  CHECK(report["errors"] == json::array());
  json &kernel = report["kernels"][0];
  CHECK(kernel["name"] == "shift");
  CHECK(kernel["file"] == file);
  CHECK(kernel["verdict"] == "bug");
  CHECK(kernel["checks"] == json{"race", "divergence", "bounds"});
  CHECK(kernel["conditions"] == json::array());
  json &finding = kernel["findings"][0];
  CHECK(finding["kind"] == "race");
  CHECK(finding["severity"] == "error");
  CHECK(finding["line"] == 6);
  CHECK(finding["column"] == 10);
  CHECK(finding["help"] == "no barrier(CLK_LOCAL_MEM_FENCE) separates the two accesses");
  CHECK(finding["related"][0]["calls"][0]["callee"] == "put");
  json &witness = finding["witness"];
  CHECK(witness["block"] == json{64, 1, 1});
  CHECK(witness["arguments"] == json{{"n", 2}});
  CHECK(witness["memory"] == json{{"idx[3]", 1}});
  CHECK(witness["threads"][1]["thread"] == json{1, 0, 0});
  CHECK(witness["threads"][1]["iterations"][0]["iteration"] == 1);
}

TEST_CASE_METHOD(Fixture, "JSON survives invalid UTF-8 and numbers that it lacks") {
  KernelReport result = race();
  result.findings[0].witness->arguments = {{"x\xff", -std::numeric_limits<double>::infinity()}};
  json report = jsonOf({{result}, {{{}, "caf\xe9"}}});
  CHECK(report["kernels"][0]["findings"][0]["witness"]["arguments"] == json{{"x\ufffd", "-inf"}});
  CHECK(report["errors"][0]["message"] == "caf\ufffd");
  CHECK(report["errors"][0].at("line").is_null());
}

TEST_CASE("an error outranks a bug, and a bug an unproved kernel") {
  Report report = {{{{.verdict = Verdict::Proved}}}};
  CHECK(exitStatusOf(report, FailOn::Unproved) == ExitStatus::Success);
  report.kernels.push_back({{.verdict = GENERATE(Verdict::Conditional, Verdict::Unknown)}});
  CHECK(exitStatusOf(report, FailOn::Unproved) == ExitStatus::Unproved);
  CHECK(exitStatusOf(report, FailOn::Bug) == ExitStatus::Success);
  report.kernels.push_back({{.verdict = Verdict::Bug}});
  CHECK(exitStatusOf(report, FailOn::Unproved) == ExitStatus::Bug);
  CHECK(exitStatusOf(report, FailOn::Bug) == ExitStatus::Bug);
  report.errors.emplace_back();
  CHECK(exitStatusOf(report, FailOn::Bug) == ExitStatus::Error);
}

} // namespace
} // namespace gpuproof::report
