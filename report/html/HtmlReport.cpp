// The report for a review.
#include "report/html/HtmlReport.h"

#include "report/Patch.h"
#include "report/html/Drawings.h"
#include "report/html/Style.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace gpuproof::report {
namespace {

using html::element;
using html::Markup;
using result::Finding;
using result::Severity;
using result::Verdict;

/// What most needs a reviewer's eyes comes first.
constexpr std::array VerdictsByUrgency = {Verdict::Bug, Verdict::Unknown, Verdict::Conditional,
                                          Verdict::Proved};

Markup badge(llvm::StringRef color, const Markup &text) {
  return element("span", "badge " + color.str(), text);
}

Markup place(const Position &position) {
  return position.file.empty() ? Markup() : element("span", "place", toString(position));
}

/// Our sentences have code in backquotes.
Markup prose(llvm::StringRef text) {
  if (text.count('`') % 2 == 1)
    return text;
  Markup markup;
  bool isCode = false;
  for (llvm::StringRef part : llvm::split(text, '`'))
    markup += std::exchange(isCode, !isCode) ? element("code", "", part) : part;
  return markup;
}

Markup list(llvm::ArrayRef<std::string> items) {
  if (items.size() < 2)
    return prose(llvm::join(items, ""));
  Markup markup;
  for (const std::string &item : items)
    markup += element("li", "", prose(item));
  return element("ul", "", markup);
}

Markup field(const char *name, const Markup &value) {
  return value.empty() ? Markup() : element("dt", "", name) + element("dd", "", value);
}

Markup fields(const Markup &content) {
  return content.empty() ? content : element("dl", "", content);
}

Markup fold(bool isOpen, const Markup &title, const Markup &content) {
  return element("details", "", element("summary", "", element("span", "title", title)) + content,
                 isOpen ? std::vector<html::Attribute>{{"open", ""}}
                        : std::vector<html::Attribute>());
}

/// Of one that is not known, if there is any.
std::string describeFindings(const KernelReport &kernel) {
  if (!kernel.conditions.empty())
    return llvm::join(kernel.conditions, "; ");
  if (kernel.findings.empty())
    return "";
  auto first = llvm::find_if_not(kernel.findings, std::bind_front(&KernelReport::knows, &kernel));
  std::string text =
      describe(first == kernel.findings.end() ? kernel.findings.front() : *first).message;
  size_t others = kernel.findings.size() - 1;
  return others == 0 ? text : text + ", and " + std::to_string(others) + " more";
}

class Page {
public:
  explicit Page(const Report &report) : report(report) {
    for (bool isKnown : {false, true})
      for (Verdict verdict : VerdictsByUrgency)
        for (const KernelReport &kernel : report.kernels)
          if (kernel.verdict == verdict &&
              isKnown == (kernel.isKnown || verdict == Verdict::Proved))
            kernels.push_back(&kernel);
  }

  std::string title() const {
    std::vector<std::string> counts;
    for (Verdict verdict : VerdictsByUrgency)
      if (size_t count = report.count(verdict))
        counts.push_back(describeCount(count, verdict));
    if (!report.errors.empty() || counts.empty())
      counts.push_back(counted(report.errors.size(), "error"));
    return "gpuproof: " + llvm::join(counts, ", ");
  }

  void print(llvm::raw_ostream &out) {
    for (const Markup &part : {header(), diagnostics(), changes(), index()})
      out << part.str() << '\n';
    for (auto [number, kernel] : llvm::enumerate(kernels))
      out << section(*kernel, number).str() << '\n';
    out << element("footer", "",
                   prose("gpuproof " GPUPROOF_VERSION ". `gpuproof explain KIND` says what a kind "
                         "of finding or a verdict means."))
               .str();
  }

private:
  static std::string anchorOf(size_t number) { return "kernel-" + std::to_string(number + 1); }

  Markup header() const {
    Markup counts = element("b", "", counted(report.kernels.size(), "kernel"));
    Markup bar;
    for (Verdict verdict : VerdictsByUrgency)
      if (size_t count = report.count(verdict)) {
        counts += badge(nameOf(verdict), describeCount(count, verdict));
        bar += element("span", nameOf(verdict), {}, {{"style", "flex:" + std::to_string(count)}});
      }
    if (!report.errors.empty())
      counts += badge("error", counted(report.errors.size(), "error"));
    for (const std::string &phrase : describeExcused(report))
      counts += badge("excused", phrase);
    return element("header", "",
                   element("h1", "", "gpuproof report") + element("p", "title", counts) +
                       element("div", "bar", bar));
  }

  Markup diagnostic(const Diagnostic &diagnostic, Severity severity) {
    Description description{diagnostic.message, {{diagnostic.position}, ""}};
    std::vector<std::string> unplaced;
    for (const auto &[position, message] : diagnostic.notes)
      if (diagnostic.position.line > 0 && position.line > 0)
        description.related.push_back({{position}, message});
      else
        unplaced.push_back(message);
    return fold(severity == Severity::Error,
                badge(nameOf(severity), nameOf(severity)) + element("h3", "", diagnostic.message) +
                    place(diagnostic.position),
                (diagnostic.position.line > 0
                     ? html::drawTimeline({}, description, diagnostic.position, sources)
                     : Markup()) +
                    fields(field("note", list(unplaced))));
  }

  Markup diagnostics() {
    Markup content;
    for (const Diagnostic &error : report.errors)
      content += diagnostic(error, Severity::Error);
    for (const Diagnostic &warning : report.warnings)
      content += diagnostic(warning, Severity::Warning);
    if (content.empty())
      return {};
    return element("section", "", element("h2", "", "Problems with the input") + content);
  }

  Markup changes() const {
    auto applied = llvm::to_vector(llvm::map_range(report.applied, [](const Fix &fix) {
      return toString(positionOf(fix)) + ": " + fix.title;
    }));
    Markup content = field("fixed", list(applied));
    if (report.baseline)
      content += field("baseline", element("p", "", element("code", "", report.baseline->path)) +
                                       list(describeBaseline(*report.baseline)));
    return content.empty() ? content : element("section", "changes", fields(content));
  }

  static Markup verdictOf(const KernelReport &kernel) {
    return badge(nameOf(kernel.verdict), nameOf(kernel.verdict));
  }

  static Markup knownBadge(bool isKnown) {
    return isKnown ? " " + badge("excused", "known") : Markup();
  }

  Markup index() const {
    if (kernels.size() < 2)
      return {};
    Markup rows = element("tr", "",
                          element("th", "", "verdict") + element("th", "", "kernel") +
                              element("th", "", "file") + element("th", "wide", "what was found"));
    for (auto [number, kernel] : llvm::enumerate(kernels)) {
      Markup link = element("a", "", kernel->name, {{"href", "#" + anchorOf(number)}});
      rows += element("tr", "",
                      element("td", "", verdictOf(*kernel)) +
                          element("td", "", link + knownBadge(kernel->isKnown)) +
                          element("td", "", place({kernel->position.file, kernel->position.line})) +
                          element("td", "wide", describeFindings(*kernel)));
    }
    return element("section", "", element("table", "", rows));
  }

  Markup section(const KernelReport &kernel, size_t number) {
    Markup conditions;
    for (const std::string &condition : kernel.conditions)
      conditions += element("code", "paste", "// gpuproof: " + condition);
    Markup facts = field("provided", conditions);
    const bool isProof = kernel.isProof();
    if (isProof)
      facts += field("free of", describeFaults(kernel.checks));
    facts += field("for", describeLaunches(kernel)) + field("needs", list(describeNeeds(kernel))) +
             field("assuming", list(describeAssumptions(kernel)));

    Markup content =
        element("div", "title",
                verdictOf(kernel) + element("h2", "", headlineOf(kernel)) + place(kernel.position));
    if (isProof)
      content += fields(facts);
    for (const Finding &finding : kernel.findings)
      content += card(kernel, finding);
    if (!isProof && !facts.empty())
      content += fold(false, element("span", "quiet", "launch and assumptions"), fields(facts));
    return element("section", "kernel " + nameOf(kernel.verdict).str(), content,
                   {{"id", anchorOf(number)}});
  }

  Markup card(const KernelReport &kernel, const Finding &finding) {
    const Description description = describe(finding);
    Markup title = badge(nameOf(finding.severity), nameOf(finding.kind)) +
                   element("h3", "", description.message) + knownBadge(kernel.knows(finding)) +
                   place(finding.primary.position);
    Markup facts;
    if (finding.witness)
      facts +=
          field("witness", list(describeWitness(*finding.witness, finding.primary.position.file)));
    if (!kernel.launchedAt.empty())
      facts += field("for", describeLaunches(kernel));
    facts += field("help", prose(description.help));
    Markup fixes;
    for (const Fix *fix : kernel.fixesFor(finding))
      fixes += field("fix", fix->title + prose(" (verified; `--fix` applies it)") + patch(*fix));
    return fold(finding.severity != Severity::Note && !kernel.knows(finding), title,
                html::drawTimeline(finding, description, kernel.position, sources) +
                    element("div", "evidence", fields(facts) + html::drawCells(finding)) +
                    fields(fixes));
  }

  Markup patch(const Fix &fix) {
    Markup rows;
    auto add = [&](const char *change, const char *sign, unsigned first,
                   llvm::ArrayRef<std::string> lines) {
      for (auto [offset, line] : llvm::enumerate(lines))
        rows += element("div", std::string("source ") + change,
                        element("span", "number", std::to_string(first + offset) + sign) +
                            element("div", "text", element("code", "", excerptOf(line, 1).text)));
    };
    for (const Hunk &hunk : hunksOf(fix, sources)) {
      add("removed", " -", hunk.line, hunk.removed);
      add("added", " +", hunk.line, hunk.added);
    }
    return rows.empty() ? rows : element("div", "patch", rows);
  }

  const Report &report;
  std::vector<const KernelReport *> kernels;
  SourceFiles sources{report.unsavedFiles};
};

} // namespace

void printHtml(const Report &report, llvm::raw_ostream &out) {
  Page page(report);
  out << R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)" << element("title", "", page.title()).str()
      << "\n<style>" << html::Style << "</style>\n</head>\n<body>\n";
  page.print(out);
  out << "\n</body>\n</html>\n";
}

} // namespace gpuproof::report
