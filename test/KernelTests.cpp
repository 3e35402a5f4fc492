// A test case for each file under test/kernels, whose comments say what gpuproof must answer.
#include "test/Support.h"
#include "test/unit/Catch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gpuproof::test {
namespace {

using nlohmann::json;
using report::ExitStatus;

struct Expectation {
  /// A verdict, or "error".
  std::string answer;
  /// Of a bug.
  std::set<std::string> kinds;
  std::set<unsigned> lines;
  std::vector<std::string> messages;
  std::vector<std::string> conditions;
  std::vector<std::string> needs;
  Arguments options;
};

Expectation readExpectation(llvm::StringRef source) {
  Expectation expected;
  unsigned number = 0;
  for (llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    llvm::StringRef comment = line.trim();
    if (comment.consume_front("// options:")) {
      llvm::append_range(expected.options, splitArguments(comment));
    } else if (comment.consume_front("// expect-message:")) {
      expected.messages.emplace_back(comment.trim());
    } else if (comment.consume_front("// expect-condition:")) {
      expected.conditions.emplace_back(comment.trim());
    } else if (comment.consume_front("// expect-need:")) {
      expected.needs.emplace_back(comment.trim());
    } else if (comment.consume_front("// expect:")) {
      auto [answer, kind] = comment.trim().split(' ');
      if (!expected.answer.empty() && expected.answer != answer)
        FAIL("line " << number << " expects a second answer");
      if ((answer == "bug") == kind.empty())
        FAIL("line " << number << ": a bug needs a kind, and other answers have none");
      expected.answer = answer;
      if (!kind.empty())
        expected.kinds.emplace(kind);
    } else if (comment.contains("// expect-here")) {
      expected.lines.insert(number);
    } else if (comment.contains("// expect-") || comment.contains("// expect:")) {
      FAIL("line " << number << " holds a misspelt or misplaced expectation");
    }
  }
  if ((expected.answer == "bug" || expected.answer == "unknown") && expected.lines.empty())
    FAIL("mark the lines of the findings with expect-here");
  if ((expected.answer == "unknown" || expected.answer == "error") && expected.messages.empty())
    FAIL("name the cause with expect-message");
  if (expected.answer == "conditional" && expected.conditions.empty())
    FAIL("name the conditions with expect-condition");
  return expected;
}

/// "error", or else the worst verdict.
std::string answerOf(const json &report) {
  if (!report.at("errors").empty())
    return "error";
  for (const char *verdict : {"bug", "unknown", "conditional", "proved"})
    for (const json &kernel : report.at("kernels"))
      if (kernel.at("verdict") == verdict)
        return verdict;
  return "nothing";
}

/// All findings, errors and warnings.
std::vector<json> diagnosticsOf(const json &report) {
  std::vector<json> all;
  for (const json &kernel : report.at("kernels"))
    llvm::copy(kernel.at("findings"), std::back_inserter(all));
  llvm::copy(report.at("errors"), std::back_inserter(all));
  llvm::copy(report.at("warnings"), std::back_inserter(all));
  return all;
}

/// The findings or errors that the answer is due to.
std::vector<json> causesOf(const json &report) {
  const std::string answer = answerOf(report);
  if (answer == "error")
    return report.at("errors").get<std::vector<json>>();
  std::vector<json> causes = diagnosticsOf(report);
  std::erase_if(causes, [&](const json &each) {
    return each.value("severity", "") != (answer == "bug" ? "error" : "warning");
  });
  return causes;
}

/// The lines of the file at `path` that the diagnostics point at. A place in a header counts as the
/// innermost call that leads there from the file.
std::set<unsigned> linesOf(llvm::ArrayRef<json> diagnostics, const std::string &path) {
  std::set<unsigned> lines;
  const auto add = [&](const json &place) {
    auto stack = place.value("calls", std::vector<json>());
    stack.insert(stack.begin(), place);
    const auto own = llvm::find_if(stack, [&](const json &at) { return at.at("file") == path; });
    if (own != stack.end())
      lines.insert(own->at("line").get<unsigned>());
  };
  for (const json &diagnostic : diagnostics) {
    add(diagnostic);
    // The note of a bounds finding is at the array's declaration, which is no part of the fault.
    if (diagnostic.contains("kind") && diagnostic.at("kind") != "bounds")
      llvm::for_each(diagnostic.at("related"), add);
  }
  return lines;
}

bool mentions(const json &diagnostic, llvm::StringRef text) {
  for (const char *key : {"message", "label", "help"})
    if (llvm::StringRef(diagnostic.value(key, "")).contains(text))
      return true;
  return diagnostic.contains("related") &&
         llvm::any_of(diagnostic.at("related"), [&](const json &r) { return mentions(r, text); });
}

JsonRun runOn(const std::string &path, Arguments options) {
  options.insert(options.begin(), path);
  return runJson(options);
}

std::vector<std::string> conditionsOf(const json &report) {
  std::vector<std::string> conditions;
  for (const json &kernel : report.at("kernels"))
    llvm::append_range(conditions, kernel.at("conditions").get<std::vector<std::string>>());
  return conditions;
}

/// This field of each need that has it.
std::vector<std::string> needsOf(const json &report, const char *field) {
  std::vector<std::string> needs;
  for (const json &kernel : report.at("kernels"))
    for (const json &need : kernel.at("needs"))
      if (need.contains(field))
        needs.push_back(need.at(field));
  return needs;
}

void checkDirectivesSuffice(const std::filesystem::path &path, llvm::ArrayRef<std::string> wanted,
                            Arguments options) {
  std::string directives;
  for (const std::string &directive : wanted)
    directives += "// gpuproof: " + directive + "\n";

  ScratchFolder folder;
  options.insert(options.begin(), "-I" + path.parent_path().string());
  JsonRun pasted = runOn(folder.write(path.filename(), directives + readFile(path)), options);
  INFO("with the directives pasted: " << pasted.report.dump(2));
  CHECK(answerOf(pasted.report) == "proved");
}

void testKernel() {
  std::string path = Catch::getResultCapture().getCurrentTestName();
  const std::string text = readFile(path);
  // In LLVM IR a comment starts with a semicolon.
  Expectation expected =
      readExpectation(path.ends_with(".ll") ? llvm::join(llvm::split(text, "; "), "// ") : text);
  JsonRun run = runOn(path, expected.options);
  INFO(run.report.dump(2));
  REQUIRE(answerOf(run.report) == expected.answer);
  CHECK((run.status == ExitStatus::Error) == (expected.answer == "error"));
  CHECK((run.status == ExitStatus::Bug) == (expected.answer == "bug"));

  const std::vector<json> causes = causesOf(run.report);
  if (!expected.lines.empty())
    CHECK(linesOf(causes, path) == expected.lines);
  if (expected.answer == "bug") {
    std::set<std::string> kinds;
    for (const json &fault : causes) {
      kinds.insert(fault.at("kind").get<std::string>());
      CHECK(fault.contains("witness") == (fault.at("kind") != "launch"));
    }
    CHECK(kinds == expected.kinds);
  }
  // Otherwise a kernel that merely ran out of time would pass.
  if (expected.answer == "unknown")
    for (const json &warning : causes) {
      CAPTURE(warning.at("message"));
      CHECK(llvm::any_of(expected.messages,
                         [&](const std::string &message) { return mentions(warning, message); }));
    }

  const std::vector<json> diagnostics = diagnosticsOf(run.report);
  for (const std::string &message : expected.messages) {
    auto holdsMessage = [&](const json &each) { return mentions(each, message); };
    CAPTURE(message);
    CHECK(llvm::any_of(diagnostics, holdsMessage));
  }
  if (expected.answer == "conditional") {
    CHECK(conditionsOf(run.report) == expected.conditions);
    checkDirectivesSuffice(path, expected.conditions, expected.options);
  }
  for (const std::string &need : expected.needs) {
    CAPTURE(need);
    CHECK(llvm::any_of(needsOf(run.report, "message"),
                       [&](llvm::StringRef message) { return message.starts_with(need); }));
  }
  if (!expected.needs.empty() && expected.answer == "proved")
    checkDirectivesSuffice(path, needsOf(run.report, "directive"), expected.options);
}

[[maybe_unused]] const bool registered = [] {
  for (const std::string &path : findFiles("test/kernels", {".cl", ".cu", ".ll"})) {
    REGISTER_TEST_CASE(testKernel, path, "[kernel]");
  }
  return true;
}();

} // namespace
} // namespace gpuproof::test
