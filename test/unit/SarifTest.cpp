// What the SARIF standard and code scanning services need of our output.
#include "report/formats/SarifReport.h"
#include "test/unit/ReportFixture.h"

namespace gpuproof::report {
namespace {

using nlohmann::json;
using test::RacyKernel;
using test::replaced;

json runOf(const Report &report) {
  json log = json::parse(test::printed(printSarif, report));
  CHECK(log["version"] == "2.1.0");
  REQUIRE(log["runs"].size() == 1);
  return log["runs"][0];
}

/// Each is a checkout of its own.
json runOn(const std::string &source, const std::string &name = "src/a.cl") {
  test::ScratchFolder folder;
  test::WorkingFolder inside(folder.path());
  return runOf(test::reportOn({folder.write(name, source)}));
}

json region(int startLine, int startColumn, int endLine, int endColumn) {
  return {{"startLine", startLine},
          {"startColumn", startColumn},
          {"endLine", endLine},
          {"endColumn", endColumn}};
}

json placeOf(const json &result) { return result.at("locations").at(0).at("physicalLocation"); }

Report findingAt(const Position &position, const std::string &construct = "this") {
  KernelReport kernel{{"f", position, result::Verdict::Bug}};
  kernel.findings = {
      {ir::Check::Bounds, result::Severity::Error, result::Unmodelled{construct}, {position}}};
  return {{kernel}};
}

TEST_CASE("instances that share a fault have one result, and a verdict each") {
  json run = runOn(R"(template <int N> __global__ void fill(int *out) {
  __shared__ int tile[N];
  tile[threadIdx.x] = 1;
}
void run(int *out) {
  fill<16><<<1, 64>>>(out);
  fill<32><<<1, 64>>>(out);
  fill<64><<<1, 64>>>(out);
})",
                   "a.cu");
  REQUIRE(run["results"].size() == 1);
  CHECK(llvm::StringRef(run["results"][0]["message"]["text"].get<std::string>())
            .contains("Also: kernel 'fill<32>', for 1 block of 64 threads"));
  REQUIRE(run["properties"]["kernels"].size() == 3);
  CHECK(run["properties"]["kernels"][0]["proved"].empty());
  CHECK(run["properties"]["kernels"][2]["proved"][0] == "race");
}

TEST_CASE("a race has its rule, both places and a flow for each thread") {
  json run = runOn(RacyKernel);
  CHECK(run["invocations"][0]["executionSuccessful"] == true);
  REQUIRE(run["results"].size() == 1);
  json &result = run["results"][0];
  CHECK(result["ruleId"] == "race");
  CHECK(result["level"] == "error");
  CHECK(placeOf(result)["artifactLocation"] == json{{"uri", "src/a.cl"}, {"uriBaseId", "SRCROOT"}});
  CHECK(placeOf(result)["region"] == region(6, 12, 6, 16));
  CHECK(result["relatedLocations"][0]["id"] == 1);
  CHECK(result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 5);
  CHECK(result["message"]["text"].get<std::string>().find("[line 5](1): written here") !=
        std::string::npos);
  CHECK(result["codeFlows"][0]["threadFlows"].size() == 2);
  CHECK(result["suppressions"] == json::array());
  CHECK_FALSE(result.contains("baselineState"));
}

TEST_CASE("the braces in a rule's help are doubled") {
  const json run = runOf(findingAt({"a.cl", 1, 1}));
  for (const json &text : run.at("tool").at("driver").at("rules").at(0).at("help")) {
    const llvm::StringRef help = text.get_ref<const std::string &>();
    CHECK(help.contains("{{"));
    CHECK(help.count('{') == 2 * help.count("{{"));
  }
}

TEST_CASE("of more results than code scanning keeps, the most urgent stay") {
  Report report = findingAt({"a.cl", 1, 1});
  std::vector<result::Finding> &findings = report.kernels[0].findings;
  result::Finding known = findings[0];
  known.problem = result::Unmodelled{"that"};
  findings.insert(findings.begin(), 5000, known);
  for (size_t index = 0; index < 5000; ++index)
    report.kernels[0].knownFindings.insert(index);
  json run = runOf(report);
  REQUIRE(run["results"].size() == 5000);
  CHECK(run["results"].back()["message"]["text"] == "In kernel 'f': this is not modelled.");
  CHECK(run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
            .get<std::string>()
            .starts_with("only the 5000 most urgent of 5001"));
}

TEST_CASE("every kind has a rule with all that code scanning asks for") {
  json run = runOf(findingAt({"a.cl", 1, 1}));
  json &rules = run["tool"]["driver"]["rules"];
  CHECK(rules.size() == 12);
  CHECK(rules[run["results"][0]["ruleIndex"].get<size_t>()]["id"] == "bounds");
  for (json &rule : rules) {
    for (const char *description : {"shortDescription", "fullDescription"}) {
      auto text = rule[description]["text"].get<std::string>();
      CHECK((!text.empty() && text.size() <= 1024));
    }
    CHECK(rule["help"]["markdown"].get<std::string>().find("```") != std::string::npos);
  }
}

TEST_CASE("URIs are encoded, and relative only below the working folder") {
  test::ScratchFolder folder;
  folder.write("my work/a.cl", "");
  test::WorkingFolder inside(folder.path() + "/my work");
  auto artifactOf = [](const std::string &file) {
    return placeOf(runOf(findingAt({file, 1, 1}))["results"][0])["artifactLocation"];
  };
  std::string root = "file://" + std::filesystem::canonical(folder.path()).string();
  CHECK(runOf({})["originalUriBaseIds"]["SRCROOT"]["uri"] == root + "/my%20work/");
  CHECK(artifactOf("./c:d/100% #1?\xc3\xa9\xff.cl")["uri"] == "c%3Ad/100%25%20%231%3F%C3%A9%FF.cl");
  CHECK(artifactOf(folder.path() + "/my work/a.cl")["uri"] == "a.cl");
  CHECK(artifactOf("../b.cl") == json{{"uri", root + "/b.cl"}});
}

TEST_CASE("columns count UTF-16 code units") {
  test::ScratchFolder folder;
  std::string file = folder.write("a.cl", "\ufeffab cd\n/*é漢😀\xff*/ größe = 1;");
  CHECK(runOf({})["columnKind"] == "utf16CodeUnits");
  CHECK(placeOf(runOf(findingAt({file, 1, 7}))["results"][0])["region"] == region(1, 4, 1, 6));
  CHECK(placeOf(runOf(findingAt({file, 2, 16}))["results"][0])["region"] == region(2, 11, 2, 16));
}

TEST_CASE("the user's text is neither a placeholder nor a link") {
  auto textOf = [](const std::string &message) {
    return runOf(findingAt({"a.cl", 1, 1}, message))["results"][0]["message"]["text"];
  };
  CHECK(textOf("a[0] == T{0}") == "In kernel 'f': a[0] == T{{0}} is not modelled.");
  CHECK(textOf("table[i](1) \xff") == "In kernel 'f': table\\[i\\](1) <FF> is not modelled.");
}

TEST_CASE("fingerprints survive what does not change the finding") {
  auto fingerprintOf = [](const std::string &source) {
    return runOn(source).at("results").at(0).at("partialFingerprints");
  };
  json original = fingerprintOf(RacyKernel);
  // Code scanning would close and reopen every alert if this changed.
  CHECK(original["primaryLocationLineHash"] == "ba50402ecbfef79f:1");
  CHECK(fingerprintOf("\n\n" + replaced(RacyKernel, "\n  ", "\r\n\r\n\t")) == original);
  CHECK(fingerprintOf(replaced(RacyKernel, "block=64", "block=8")) == original);
  CHECK(fingerprintOf(replaced(RacyKernel, "t + 1", "t + 2")) != original);

  json twice = runOn(test::TwiceRacyKernel)["results"];
  REQUIRE(twice.size() == 2);
  CHECK(twice[0]["partialFingerprints"] == original);
  CHECK(twice[1]["partialFingerprints"] != original);
}

TEST_CASE("an allowed finding is suppressed, and another note is not") {
  json allowed =
      runOn(replaced(RacyKernel, "= t;", "= t; // gpuproof: allow race -- stale is fine"));
  CHECK(allowed["results"][0]["level"] == "note");
  CHECK(allowed["results"][0]["suppressions"] ==
        json::array({{{"kind", "inSource"}, {"justification", "stale is fine"}}}));
  json sameValue = runOn("// gpuproof: block=4\nkernel void f(global int *p) { *p = 1; }");
  CHECK(sameValue["results"][0]["level"] == "note");
  CHECK(sameValue["results"][0]["suppressions"] == json::array());
}

TEST_CASE("with a baseline every result has a state") {
  Report report = findingAt({"a.cl", 1, 1});
  std::vector<result::Finding> &findings = report.kernels[0].findings;
  findings.push_back(findings.front());
  report.kernels[0].knownFindings = {1};
  report.baseline = {"baseline.json"};
  json results = runOf(report)["results"];
  CHECK(results[0]["baselineState"] == "new");
  CHECK(results[1]["baselineState"] == "unchanged");
}

TEST_CASE("a fix inserts and replaces, across lines too") {
  test::ScratchFolder folder;
  std::string file = folder.write("a.cl", "/*é*/ one\r\ntwo\n");
  Report report = findingAt({file, 1, 1});
  report.kernels[0].fixes = {{"mend", {{{file, 1, 8}, 6, "1"}, {{file, 1, 1}, 0, "{\n"}}, {0}}};
  json fix = runOf(report)["results"][0]["fixes"][0];
  CHECK(fix["description"]["text"] == "mend");
  CHECK(fix["artifactChanges"][0]["replacements"] ==
        json{{{"deletedRegion", region(1, 1, 1, 1)}, {"insertedContent", {{"text", "{\n"}}}},
             {{"deletedRegion", region(1, 7, 2, 2)}, {"insertedContent", {{"text", "1"}}}}});
}

TEST_CASE("errors are notifications of a run that did not succeed") {
  json run =
      runOf({.errors = {{{}, "no input files"}, {{"a.cl"}, "cannot read"}, {{"a.cl", 3, 5}, "bad"}},
             .warnings = {{{"b.cl", 1, 0}, "skipped"}}});
  CHECK(run["results"] == json::array());
  CHECK(run["invocations"][0]["executionSuccessful"] == false);
  json &notifications = run["invocations"][0]["toolExecutionNotifications"];
  CHECK(notifications[0] == json{{"level", "error"}, {"message", {{"text", "no input files"}}}});
  CHECK_FALSE(placeOf(notifications[1]).contains("region"));
  CHECK(placeOf(notifications[2])["region"] == region(3, 5, 3, 6));
  CHECK(notifications[3]["level"] == "warning");
}

} // namespace
} // namespace gpuproof::report
