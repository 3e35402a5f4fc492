// What a baseline excuses, what it does not, and what writing one keeps.
#include "report/baseline/Baseline.h"
#include "report/formats/JsonReport.h"
#include "report/formats/TextReport.h"
#include "report/messages/Findings.h"
#include "test/unit/ReportFixture.h"

#include <thread>

namespace gpuproof::report {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using result::Severity;
using result::Verdict;
using test::RacyKernel;
using test::replaced;
using Names = std::vector<std::string>;

/// Users have committed files like this one, so it must be read as it is for ever.
constexpr const char *Version1 = R"({
  "version": 1,
  "entries": [
    {
      "file": "src/a.cl",
      "kernel": "shift",
      "kind": "race",
      "code": [
        "tile[t] = t;",
        "out[t] = tile[(t + 1) % 64];"
      ]
    }
  ]
}
)";

/// Likewise, with the digest left open.
constexpr const char *Version2 = R"({
  "version": 2,
  "entries": [
    {
      "file": "src/a.cl",
      "kernel": "shift",
      "kind": "race",
      "code": [
        "tile[t] = t;",
        "out[t] = tile[(t + 1) % 64];"
      ],
      "parameters": "__global int *",
      "launch": "block=64,1,1 grid=1,1,1",
      "digest": "DIGEST"
    }
  ]
}
)";

std::string version2For(const Report &report) {
  return replaced(Version2, "DIGEST", report.kernels.at(0).digest);
}

ExitStatus statusOf(const Report &report) { return exitStatusOf(report, FailOn::Unproved); }

struct Project {
  static BaselineScope scopeOf(Names files = {}, Names folders = {}) {
    return {query::Checks().enabled, std::move(files), std::move(folders)};
  }

  Report reportOn(const std::string &source) const {
    return test::reportOn({folder.write("src/a.cl", source)});
  }

  Report compare(Report report, const BaselineScope &scope = scopeOf()) const {
    applyBaseline(std::get<Baseline>(readBaseline(path)), scope, report);
    return report;
  }

  Report record(Report report, const BaselineScope &scope = scopeOf()) const {
    writeBaseline(path, scope, report);
    return report;
  }

  /// A report that is made up, with a finding of each of the severities.
  Report madeUp(Verdict verdict, const std::vector<Severity> &severities,
                const std::string &file = "src/a.cl", const std::string &name = "shift") const {
    KernelReport kernel{{name, {folder.write(file, RacyKernel), 2, 13}, verdict}};
    for (Severity severity : severities)
      kernel.findings.push_back(
          {ir::Check::Race, severity, result::Unmodelled{"this"}, {{kernel.position.file, 5, 3}}});
    return {{kernel}};
  }

  Report bugIn(const std::string &file, const std::string &name = "shift") const {
    return madeUp(Verdict::Bug, {Severity::Error}, file, name);
  }

  Names listed() const {
    Names names;
    auto baseline = std::get<Baseline>(readBaseline(path));
    for (const BaselineEntry &entry : baseline.entries)
      names.push_back(entry.file + " " + entry.kernel + " " + nameOf(entry.kind).str());
    return names;
  }

  test::ScratchFolder folder;
  std::string path = folder.path() + "/baseline.json";
};

TEST_CASE_METHOD(Project,
                 "the file lists the code of each fault, and the run that writes it passes") {
  Report report = record(reportOn(RacyKernel));
  CHECK(test::readFile(path) == version2For(report));
  CHECK(statusOf(report) == ExitStatus::Success);
  CHECK(report.baseline->wasWritten);
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 2);
}

TEST_CASE_METHOD(Project, "a known finding stays in the report, briefly, and fails nothing") {
  folder.write("baseline.json", GENERATE(Version1, Version2));
  Report report = compare(reportOn(RacyKernel));
  CHECK(statusOf(report) == ExitStatus::Success);
  std::string message = describe(report.kernels.at(0).findings.at(0)).message;
  CHECK(replaced(test::printed(printVerdicts, report), folder.path() + "/", "") ==
        "src/a.cl:6:12: known: " + message + R"( [race]
src/a.cl:2:13: bug: kernel 'shift' has 1 known fault

1 kernel: 1 with a bug; 1 known finding
)");
  json document = json::parse(test::printed(printJson, report));
  CHECK(document["kernels"][0]["verdict"] == "bug");
  CHECK(document["kernels"][0]["known"] == true);
  CHECK(document["kernels"][0]["findings"][0]["severity"] == "error");
  CHECK(document["kernels"][0]["findings"][0]["known"] == true);
  CHECK(document["baseline"]["obsolete"] == json::array());
}

TEST_CASE_METHOD(Project, "a finding stays known through edits that do not touch its code") {
  folder.write("baseline.json", "\xEF\xBB\xBF" + replaced(Version1, "\n", "\r\n"));
  auto [old, with] = GENERATE(table<std::string, std::string>(
      {{"kernel void", "\n\nvoid helper() {}\n\nkernel void"},
       {"\n", "\r\n"},
       {"\n  ", "\n\t\t"},
       {"(t + 1) % 64", "(t+1)%64"},
       {"= t;", "= /* mine */ t; // caf\xe9"},
       {"block=64 grid=1", "grid=1\n// gpuproof: requires get_local_size(0) == 64"},
       {"  out[t]", "  int unused = 0;\n  out[t]"}}));
  CAPTURE(with);
  Report report = compare(reportOn(replaced(RacyKernel, old, with)));
  CHECK(report.count(Verdict::Bug) == 1);
  CHECK(statusOf(report) == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "other code, or another kernel, makes a finding new") {
  folder.write("baseline.json", Version1);
  auto [old, with] = GENERATE(table<std::string, std::string>(
      {{"t + 1", "t + 2"}, {"tile[t] = t", "tile[63 - t] = t"}, {"shift", "other"}}));
  Report report = reportOn(replaced(RacyKernel, old, with));
  report = compare(report, scopeOf({report.kernels.at(0).position.file}));
  CHECK(statusOf(report) == ExitStatus::Bug);
  CHECK(report.baseline->obsolete.size() == 1);
}

TEST_CASE_METHOD(Project, "a second copy of a known finding is new") {
  folder.write("baseline.json", Version1);
  Report twice = reportOn(test::TwiceRacyKernel);
  Report report = compare(twice);
  CHECK(statusOf(report) == ExitStatus::Bug);
  CHECK(llvm::StringRef(test::printed(printVerdicts, report)).contains("1 new fault and 1 known"));
  record(twice);
  CHECK(listed().size() == 2);
  CHECK(statusOf(compare(twice)) == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "races that are reported as one are known one by one") {
  std::string other = replaced(replaced(RacyKernel, "  tile[t] = t;",
                                        "  local int more[64];\n  tile[t] = t;\n  more[t] = t;"),
                               "\n}", "\n  out[t] += more[63 - t];\n}");
  folder.write("baseline.json", Version1);
  Report both = compare(reportOn(other));
  REQUIRE(both.kernels.at(0).findings.size() == 1);
  CHECK(statusOf(both) == ExitStatus::Bug);
  record(both);
  Report second = compare(reportOn(replaced(other, "tile[(t + 1) % 64]", "tile[t]")));
  CHECK(statusOf(second) == ExitStatus::Success);
  CHECK(second.countKnown() == 1);
  CHECK(second.baseline->obsolete.size() == 1);
}

TEST_CASE_METHOD(Project, "a fault in a helper is new when another call leads to it") {
  std::string source = R"(void put(global int *p) { *p = get_global_id(0); }
kernel void f(global int *a, global int *b) {
  put(a);
})";
  record(reportOn(source));
  CHECK(statusOf(compare(reportOn(replaced(source, "put(a)", "put(b)")))) == ExitStatus::Bug);
}

TEST_CASE_METHOD(Project, "a kernel that is verified twice has its faults once") {
  Report report = bugIn("src/a.cl");
  report.kernels.push_back(report.kernels.front());
  CHECK(statusOf(record(report)) == ExitStatus::Success);
  CHECK(listed().size() == 1);
}

TEST_CASE_METHOD(Project, "an unproved kernel is known until it gets worse") {
  Report unknown = madeUp(Verdict::Unknown, {Severity::Warning});
  Report timedOut = unknown;
  timedOut.kernels[0].findings[0].kind = result::Incompleteness::Limit;
  Report conditional = madeUp(Verdict::Conditional, {Severity::Warning});
  Report bug = bugIn("src/a.cl");

  record(unknown);
  CHECK(statusOf(compare(unknown)) == ExitStatus::Success);
  CHECK(statusOf(compare(timedOut)) == ExitStatus::Success);
  CHECK(statusOf(compare(conditional)) == ExitStatus::Success);
  CHECK(statusOf(compare(bug)) == ExitStatus::Bug);

  record(conditional);
  CHECK(statusOf(compare(conditional)) == ExitStatus::Success);
  CHECK(statusOf(compare(unknown)) == ExitStatus::Unproved);
  CHECK(statusOf(compare(madeUp(Verdict::Unknown, {}))) == ExitStatus::Unproved);

  record(bug);
  Report doubtful = compare(madeUp(Verdict::Bug, {Severity::Error, Severity::Warning}));
  CHECK(statusOf(doubtful) == ExitStatus::Unproved);
  CHECK(exitStatusOf(doubtful, FailOn::Bug) == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "errors are never excused") {
  CHECK(statusOf(record(reportOn("kernel void f( {"))) == ExitStatus::Error);
  CHECK(statusOf(compare(reportOn("kernel void f( {"))) == ExitStatus::Error);
}

TEST_CASE_METHOD(Project, "paths mean the same from any folder, checkout and link") {
  folder.write("baseline.json", Version1);
  folder.write("src/a.cl", RacyKernel);
  test::ScratchFolder elsewhere;
  fs::create_directory_symlink(folder.path(), elsewhere.path() + "/link");
  auto [from, source, baseline] = GENERATE(
      table<std::string, std::string, std::string>({{"link/src", "a.cl", "../baseline.json"},
                                                    {"link", "./src/../src/a.cl", "baseline.json"},
                                                    {".", "link/src/a.cl", "link/baseline.json"}}));
  test::WorkingFolder inside(elsewhere.path() + "/" + from);
  Report report = test::reportOn({source});
  applyBaseline(std::get<Baseline>(readBaseline(baseline)), scopeOf({source}), report);
  CHECK(report.countKnown() == 1);
  writeBaseline(baseline, scopeOf({source}), report);
  CHECK(report.errors.empty());
  CHECK(test::readFile(path) == version2For(report));
}

TEST_CASE_METHOD(Project, "names that are not UTF-8 are found again") {
  Report report = bugIn("caf\xe9.cl");
  record(report);
  CHECK(statusOf(compare(report)) == ExitStatus::Success);
}

TEST_CASE_METHOD(Project, "writing keeps what the run did not look at") {
  record(bugIn("b.cl"));
  record(bugIn("a.cl", "two"));
  record(bugIn("a.cl", "one"));
  Names all = {"a.cl one race", "a.cl two race", "b.cl shift race"};
  REQUIRE(listed() == all);
  Report proved = madeUp(Verdict::Proved, {}, "a.cl", "one");
  std::string file = proved.kernels[0].position.file;

  SECTION("other kernels") {
    record(proved);
    CHECK(listed() == Names{"a.cl two race", "b.cl shift race"});
  }
  SECTION("other files") {
    CHECK(record(proved, scopeOf({file})).baseline->obsolete.size() == 2);
    CHECK(listed() == Names{"b.cl shift race"});
  }
  SECTION("other checks") {
    record(proved, {{ir::Check::Bounds}});
    CHECK(listed() == all);
  }
  SECTION("a file that does not compile") {
    record({.errors = {{{file, 1, 1}, "expected ';'"}}}, scopeOf({file}));
    CHECK(listed() == all);
  }
  SECTION("a kernel that ran out of time") {
    Report late = madeUp(Verdict::Unknown, {Severity::Warning}, "a.cl", "one");
    late.kernels[0].findings[0].kind = result::Incompleteness::Limit;
    record(late);
    CHECK(listed().size() == 4);
  }
  SECTION("a deleted file, unless its folder was searched") {
    fs::remove(folder.path() + "/b.cl");
    record({}, scopeOf({}, {folder.path() + "/src"}));
    CHECK(listed() == all);
    record({}, scopeOf({}, {folder.path() + "/"}));
    CHECK(listed() == Names{"a.cl one race", "a.cl two race"});
  }
}

TEST_CASE_METHOD(Project, "shards may write at the same time") {
  std::vector<Report> shards(8);
  for (size_t shard = 0; shard < shards.size(); ++shard)
    shards[shard] = bugIn(std::to_string(shard) + ".cl");
  {
    std::vector<std::jthread> writers;
    writers.reserve(shards.size());
    for (const Report &shard : shards)
      writers.emplace_back([&] { record(shard); });
  }
  CHECK(listed().size() == shards.size());
}

TEST_CASE_METHOD(Project, "an entry that no longer occurs is mentioned") {
  folder.write("baseline.json", Version1);
  Report report = compare(madeUp(Verdict::Proved, {}));
  CHECK(statusOf(report) == ExitStatus::Success);
  CHECK(llvm::StringRef(test::printed(printVerdicts, report))
            .contains("baseline.json: note: the 'race' entry of kernel 'shift' in src/a.cl no "
                      "longer occurs"));
}

TEST_CASE_METHOD(Project, "a damaged or newer file is an error, and is not overwritten") {
  auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"<<<<<<< HEAD\n", "Invalid JSON value"},
       {std::string(Version1, 90), "Expected object key"},
       {"[]", "no baseline"},
       {R"({"version": 1, "kernels": []})", "'entries'"},
       {R"({"version": 1, "entries": null})", "'entries'"},
       {R"({"version": "1", "entries": []})", "'version'"},
       {R"({"version": 1, "entries": [{"kind": "race"}]})",
        "missing value at baseline.entries[0].file"},
       {R"({"version": 1, "entries": [{"kind": "proved"}]})", "unknown kind of entry"},
       {R"({"version": 3})", "newer gpuproof"}}));
  folder.write("baseline.json", text);
  auto error = std::get<Diagnostic>(readBaseline(path));
  CAPTURE(error.message);
  CHECK(error.position.file == path);
  CHECK(llvm::StringRef(error.message).contains(cause));
  CHECK(statusOf(record(bugIn("a.cl"))) == ExitStatus::Error);
  CHECK(test::readFile(path) == text);
}

TEST_CASE_METHOD(Project, "a missing or empty file can be written, but not read") {
  if (GENERATE(false, true))
    folder.write("baseline.json", "");
  CHECK(std::holds_alternative<Diagnostic>(readBaseline(path)));
  record({});
  CHECK(listed().empty());
}

TEST_CASE_METHOD(Project, "a place that cannot be written is an error") {
  path = folder.path() + GENERATE("", "/missing/baseline.json");
  Report report = record(bugIn("a.cl"));
  CHECK(report.errors.at(0).message.starts_with("cannot write the baseline: "));
  CHECK(report.countKnown() == 0);
}

} // namespace
} // namespace gpuproof::report
