// What the page draws of each kind of finding, and that the user's text stays text in it.
#include "report/html/HtmlReport.h"
#include "report/messages/Topics.h"
#include "test/unit/ReportFixture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace gpuproof::report {
namespace {

using Texts = std::vector<std::string>;

std::string pageOn(const std::string &name, llvm::StringRef source) {
  test::ScratchFolder folder;
  return test::printed(printHtml, test::reportOn({folder.write(name, source)}));
}

std::string pageOnExample(llvm::StringRef name) {
  llvm::ArrayRef<Topic> all = topics();
  const Topic &topic = *std::ranges::find(all, name, &Topic::name);
  return pageOn(topic.language == ir::Language::Cuda ? "a.cu" : "a.cl", topic.example.trim());
}

/// The text of each element that opens so and holds none of its own kind.
Texts textsIn(llvm::StringRef page, llvm::StringRef opening) {
  std::string closing = "</" + opening.drop_front().take_while(llvm::isAlnum).str() + ">";
  Texts texts;
  for (llvm::StringRef rest : llvm::drop_begin(llvm::split(page, opening))) {
    std::string &text = texts.emplace_back();
    for (llvm::StringRef part : llvm::split(rest.split(closing).first, '<'))
      text += part.split('>').second;
  }
  return texts;
}

Texts deedsIn(llvm::StringRef page) { return textsIn(page, "<span class=\"step\""); }

TEST_CASE("a race has two lanes, which meet at one cell") {
  std::string page = pageOn("a.cl", test::replaced(test::RacyKernel, "(t + 1) % 64", "40"));
  CHECK(deedsIn(page) == Texts{"writes tile[40]", "reads tile[40]"});
  CHECK(textsIn(page, "<mark") == Texts{"=", "tile"});
  CHECK(textsIn(page, "<text class=\"touched\"") == Texts{"40"});
  CHECK(textsIn(page, "<text class=\"plain\"") == Texts{"0", "38", "39", "41", "42", "63"});
  CHECK(textsIn(page, "<g class=\"second\"") == Texts{"thread (40,0,0) writes"});
}

TEST_CASE("a call unfolds under its line, and a loop says where each thread is") {
  std::string page = pageOn("a.cl", R"(int get(local int *p) {
  return p[1];
}
// gpuproof: block=2 grid=1
kernel void f(global int *out) {
  local int tile[4][8];
  int t = get_local_id(0);
  for (int i = 0; i < 3; i++)
    if (i == 2 && t == 0) get(tile[3]);
  if (t == 1) tile[3][1] = t;
})");
  Texts lines = textsIn(page, "<span class=\"number\"");
  CHECK(lines == Texts{"5", "6", "7", "8", "9", "", "2", "10", "11"});
  CHECK(textsIn(page, "<span class=\"passing\"") == Texts{"3rd iteration"});
  CHECK(textsIn(page, "<figcaption") == Texts{"tile[3][1] in tile[3], which has 8 elements"});
}

TEST_CASE("each kind of fault says what its threads do") {
  CHECK(deedsIn(pageOnExample("divergence")) ==
        Texts{"goes the other way, and exits", "waits at this barrier"});
  CHECK(deedsIn(pageOnExample("async")) == Texts{"starts this copy"});
  CHECK(deedsIn(pageOnExample("assertion")) == Texts{"finds this false"});
  CHECK(textsIn(pageOnExample("bounds"), "<figcaption") ==
        Texts{"out[1] lies outside out, which has 1 element"});
  CHECK(textsIn(pageOnExample("coverage"), "<g class=\"nobody\"") == Texts{"no thread writes"});
}

TEST_CASE("a copy in flight has a lane of its own") {
  std::string page = test::printed(printHtml, test::reportOn({"examples/double_buffer.cl"}));
  CHECK(llvm::StringRef(page).contains("<b>async copy</b>"));
  CHECK(llvm::StringRef(page).contains(" away\">"));
}

TEST_CASE("a verdict comes with its conditions and assumptions") {
  CHECK(textsIn(pageOnExample("conditional"), "<code class=\"paste\"") ==
        Texts{"// gpuproof: requires blockDim.x &lt;= 64"});
  CHECK(llvm::StringRef(pageOnExample("proved")).contains("do not overlap"));
}

TEST_CASE("what fails the run comes first, and what is known is folded") {
  Report report = {{{{"fine", {}, result::Verdict::Proved}},
                    {{"old", {}, result::Verdict::Bug}},
                    {{"open", {}, result::Verdict::Unknown}}}};
  report.kernels[1].isKnown = true;
  report.kernels[1].findings = {{.severity = result::Severity::Error}};
  report.kernels[1].knownFindings = {0};
  std::string page = test::printed(printHtml, report);
  CHECK(textsIn(page, "<a href") == Texts{"open", "old", "fine"});
  CHECK(llvm::StringRef(page).contains("<details><summary>"));
}

TEST_CASE("cells are drawn for any index") {
  int64_t index = GENERATE(INT64_MIN, int64_t{-1}, int64_t{0}, INT64_MAX);
  auto length =
      GENERATE(std::optional<int64_t>(), std::optional<int64_t>(0), std::optional<int64_t>(8));
  Report report = {{{{"f", {}, result::Verdict::Bug}}}};
  report.kernels[0].findings = {
      {.kind = ir::Check::Bounds, .element = result::Element{"a[i]", "a", index, length}}};
  CHECK(textsIn(test::printed(printHtml, report), "<text class=\"touched") ==
        Texts{std::to_string(index)});
}

TEST_CASE("source, names and reasons stay text") {
  std::string odd = "</script></style><img src=x onerror=\"a\">&amp;\x1b\xff\u202e\u202c";
  test::ScratchFolder folder;
  std::string source = test::replaced(test::RacyKernel, "= t;", "= t; /* " + odd + " */");
  Report report = test::reportOn(
      {folder.write(odd + ".cl", source),
       folder.write("b.cl", test::replaced(source, "*/", "*/ // gpuproof: allow race -- <img>&")),
       folder.write("c.cl", "#error <img>&\n")});
  REQUIRE(report.kernels.size() == 2);
  KernelReport &kernel = report.kernels[0];
  result::Finding &finding = kernel.findings.at(0);
  kernel.name = finding.element->name = finding.element->array = odd;
  finding.problem = result::Race{{{odd}}};
  finding.advice = {result::DependsOnData{odd}};
  kernel.conditions = {odd};
  kernel.fixes = report.applied = {{odd, {{finding.primary.position, 0, odd}}, {0}}};
  report.baseline = {odd, false, 1, {{odd, odd, ir::Check::Race}}};

  std::string text = test::printed(printHtml, report);
  llvm::StringRef page = text;
  CHECK(page.contains("/* &lt;/script&gt;&lt;/style&gt;&lt;img src=x onerror=&quot;a&quot;&gt;"
                      "&amp;amp;&lt;U+001B&gt;&lt;FF&gt;&lt;U+202E&gt;&lt;U+202C&gt; */"));
  CHECK(page.contains("(allowed: &lt;img&gt;&amp;)"));
  for (const char *markup :
       {"<img", "</script", "<script", "onerror=\"", "\x1b", "http:", "https:"})
    CHECK_FALSE(page.contains(markup));
  CHECK(page.count("</style>") == 1);
  CHECK(llvm::json::isUTF8(page));
}

TEST_CASE("a run that fails at once still gives a page") {
  std::string page = test::printed(printHtml, {.errors = {{{}, "no input files"}}});
  CHECK(page.starts_with("<!DOCTYPE html>"));
  CHECK(textsIn(page, "<h3") == Texts{"no input files"});
  CHECK(page.ends_with("</html>\n"));
}

} // namespace
} // namespace gpuproof::report
