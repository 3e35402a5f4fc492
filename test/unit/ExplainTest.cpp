// Each check has its explanation, whose examples get the answers that they claim.
#include "report/messages/Topics.h"
#include "test/unit/ReportFixture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::report {
namespace {

using result::Verdict;

KernelReport resultOf(const Topic &topic, llvm::StringRef source) {
  test::ScratchFolder folder;
  Report report = test::reportOn(
      {folder.write(topic.language == ir::Language::Cuda ? "a.cu" : "a.cl", source)});
  INFO((report.errors.empty() ? "" : report.errors.front().message));
  REQUIRE(report.errors.empty());
  REQUIRE(report.kernels.size() == 1);
  return report.kernels.front();
}

TEST_CASE("each example shows its topic and nothing else, and its correction is proved") {
  const Topic &topic = topics()[GENERATE(range(size_t{0}, topics().size()))];
  INFO(topic.name().str());
  KernelReport result = resultOf(topic, topic.example);
  if (const auto *kind = std::get_if<result::FindingKind>(&topic.subject)) {
    CHECK(result.verdict ==
          (std::holds_alternative<ir::Check>(*kind) ? Verdict::Bug : Verdict::Unknown));
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings.front().kind == *kind);
  } else {
    CHECK(result.verdict == std::get<Verdict>(topic.subject));
  }
  if (result.verdict == Verdict::Proved)
    return;
  KernelReport corrected = resultOf(topic, topic.corrected);
  CHECK(corrected.verdict == Verdict::Proved);
  CHECK(corrected.findings.empty());
}

TEST_CASE("the advised `allow` accepts the example's finding") {
  for (const Topic &topic : topics()) {
    std::string directive = "// gpuproof: allow " + topic.name().str() + " -- REASON";
    if (!topic.acceptance.contains(directive))
      continue;
    INFO(directive);
    llvm::SmallVector<llvm::StringRef> lines;
    topic.example.split(lines, '\n');
    unsigned line = resultOf(topic, topic.example).findings.at(0).primary.position.line;
    lines.insert(lines.begin() + line - 1, directive);
    KernelReport result = resultOf(topic, llvm::join(lines, "\n"));
    CHECK(result.verdict != Verdict::Bug);
    // A launch that runs nothing has no verdict to hold the note.
    if (topic.name() == "launch")
      continue;
    CHECK(llvm::any_of(result.findings, [](const result::Finding &finding) {
      return finding.allowedBecause == "REASON";
    }));
  }
}

TEST_CASE("every kind and verdict has a page that fits a terminal") {
  const std::string name = topics()[GENERATE(range(size_t{0}, topics().size()))].name().str();
  std::string page = explain(name).value_or("");
  CHECK(page.starts_with(name + ": "));
  CHECK(llvm::StringRef(listTopics()).contains(name + " "));
  for (llvm::StringRef line : llvm::split(page, '\n'))
    CHECK(line.size() <= 80);
}

TEST_CASE("the manual opens its section on each kind as the explanation does") {
  const std::string manual = test::readFile("docs/reference/checks.md");
  for (const result::FindingKind &kind : allFindingKinds()) {
    const llvm::StringRef section =
        llvm::StringRef(manual).split("\n## " + nameOf(kind).str() + "\n\n").second;
    CHECK(llvm::join(llvm::split(section.split("\n\n").first, '\n'), " ") ==
          topicOf(kind).meaning.str());
  }
}

TEST_CASE("the JSON schema lists the checks of the registry") {
  const auto schema = nlohmann::json::parse(test::readFile("docs/report.schema.json"));
  std::vector<std::string> ids;
  for (const ir::CheckInfo &info : ir::allChecks())
    ids.push_back(info.id.str());
  CHECK(schema.at("$defs").at("check").at("enum") == ids);
}

TEST_CASE("a check lists the prerequisites of its prerequisites") {
  for (const ir::CheckInfo &info : ir::allChecks())
    for (const ir::Check direct : info.prerequisites)
      for (const ir::Check indirect : ir::infoOf(direct).prerequisites)
        CHECK(ir::isNeeded(indirect, info.check));
}

TEST_CASE("other names have no page") { CHECK_FALSE(explain(GENERATE("", "races", "Race"))); }

} // namespace
} // namespace gpuproof::report
