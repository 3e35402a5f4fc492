// The report for people, in the style of a compiler.
#include "report/formats/TextReport.h"

#include "report/Excerpt.h"
#include "report/Patch.h"
#include "report/Sections.h"
#include "report/messages/Findings.h"
#include "report/messages/HostChecks.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/Format.h>

namespace gpuproof::report {
namespace {

using result::Severity;
using result::Verdict;
using Color = llvm::raw_ostream::Colors;

constexpr size_t GutterWidth = 5;
constexpr size_t LabelWidth = 10;
constexpr size_t PageWidth = 100;

Color colorOf(Severity severity) {
  switch (severity) {
  case Severity::Error:
    return Color::RED;
  case Severity::Warning:
    return Color::MAGENTA;
  case Severity::Note:
    return Color::CYAN;
  }
  llvm_unreachable("invalid severity");
}

Color colorOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Proved:
    return Color::GREEN;
  case Verdict::Bug:
    return Color::RED;
  case Verdict::Conditional:
  case Verdict::Unknown:
    return Color::YELLOW;
  }
  llvm_unreachable("invalid verdict");
}

std::string taggedMessage(const result::Finding &finding) {
  return describe(finding).message + " [" + nameOf(finding.kind).str() + "]";
}

/// Each item that any verdict of the section has, once.
template <typename Describe>
std::vector<std::string> unionOf(const Section &section, Describe describe) {
  std::vector<std::string> all;
  for (const KernelReport *result : section.results)
    for (std::string item : std::invoke(describe, *result))
      if (!llvm::is_contained(all, item))
        all.push_back(std::move(item));
  return all;
}

/// All text that may come from the user passes through `printable` here.
class Printer {
public:
  Printer(const Report &report, llvm::raw_ostream &out) : out(out), sources(report.unsavedFiles) {}

  void printDiagnostic(const Diagnostic &diagnostic, Severity severity) {
    printMessage(diagnostic.position, severity, diagnostic.message);
    for (const auto &note : diagnostic.notes)
      printMessage(note.position, Severity::Note, note.message);
  }

  void printSection(const Section &section, const FirstOccurrences &first) {
    const KernelReport &result = *section.results.front();
    std::vector<std::string> repeated;
    for (const result::Finding &finding : result.findings) {
      if (result.knows(finding))
        continue;
      // What an earlier instance or launch of the kernel has shown is only named.
      if (first.at(&finding) != &finding) {
        repeated.push_back(taggedMessage(finding) + " on line " +
                           std::to_string(finding.primary.position.line));
        continue;
      }
      printFinding(finding);
      for (const Fix *fix : result.fixesFor(finding))
        printFix(*fix, finding.primary.position.file);
      out << '\n';
    }
    for (const result::Finding &finding : result.findings)
      if (result.knows(finding))
        printHeadline(finding.primary.position, "known", Color::CYAN, taggedMessage(finding));
    const std::vector<std::string> names =
        unionOf(section, [](const KernelReport &each) { return std::array{each.name}; });
    printHeadline(result.position, nameOf(result.verdict), colorOf(result.verdict),
                  section.instances ? headlineOf(result, names.size(), *section.instances)
                                    : headlineOf(result));
    // A directive ends with its line, so these are never wrapped.
    for (const std::string &condition : unionOf(section, &KernelReport::conditions)) {
      out.indent(LabelWidth + 2);
      printBold("// gpuproof: " + condition, Color::GREEN);
      out << '\n';
    }
    if (section.instances)
      printField("instances", describeInstances(names));
    printScope(section.instances ? section : Section{{&result}, std::nullopt});
    printList("as above", repeated);
    if (!section.instances)
      printList("also", llvm::map_to_vector(llvm::drop_begin(section.results),
                                            [&](const KernelReport *other) {
                                              return describeBeside(*other, result);
                                            }));
  }

  /// What the run did to files, and what it found to be out of date in the baseline.
  void printChanges(const Report &report) {
    for (const Fix &fix : report.applied)
      printHeadline(positionOf(fix), "fixed", Color::GREEN, fix.title);
    if (report.baseline)
      for (const std::string &sentence : describeBaseline(*report.baseline))
        printHeadline({report.baseline->path}, "note", colorOf(Severity::Note), sentence);
  }

  void printSummary(const Report &report) {
    printBold(counted(report.kernels.size(), "kernel") + ":");
    llvm::ListSeparator comma(",");
    for (Verdict verdict :
         {Verdict::Proved, Verdict::Bug, Verdict::Conditional, Verdict::Unknown}) {
      if (size_t count = report.count(verdict)) {
        out << comma << ' ';
        printBold(describeCount(count, verdict), colorOf(verdict));
      }
    }
    if (std::vector<std::string> excused = describeExcused(report); !excused.empty())
      out << "; " << llvm::join(excused, ", ");
    if (size_t fixes = report.applied.size())
      out << "; " << fixes << (fixes == 1 ? " fix" : " fixes") << " applied";
    if (!report.errors.empty()) {
      out << "; ";
      printBold(counted(report.errors.size(), "error"), Color::RED);
      out << " besides";
    }
    out << '\n';
  }

private:
  /// What the verdicts are about, and what their proofs ask.
  void printScope(const Section &section) {
    const KernelReport &first = *section.results.front();
    const bool isProof = first.verdict == Verdict::Proved || (first.isProof() && !first.isKnown);
    if (isProof)
      printList("free of", unionOf(section, [](const KernelReport &each) {
                  return std::array{describeFaults(each.checks)};
                }));
    printList("for", unionOf(section, [&](const KernelReport &each) {
                return std::array{isProof || !each.launchedAt.empty() ? describeLaunches(each)
                                                                      : describeTargets(each)};
              }));
    if (!isProof)
      return;
    printList("needs", unionOf(section, describeNeeds));
    printList("to check", unionOf(section, describeHostChecks));
    printList("assuming",
              unionOf(section, [](const KernelReport &each) { return describeAssumptions(each); }));
  }

  void printFinding(const result::Finding &finding) {
    const auto &[message, primary, related, help] = describe(finding);
    printMessage(primary.position, finding.severity, taggedMessage(finding), primary.message);
    printCalls(primary.calls);
    for (const Remark &remark : related) {
      printMessage(remark.position, Severity::Note, remark.message);
      printCalls(remark.calls);
    }
    if (finding.witness)
      printList("witness", describeWitness(*finding.witness, primary.position.file));
    printField("help", help);
  }

  void printFix(const Fix &fix, llvm::StringRef file) {
    printField("fix", fix.title + " (verified; --fix applies it)");
    for (const Hunk &hunk : hunksOf(fix, sources)) {
      if (hunk.file != file)
        out.indent(LabelWidth + 2) << "in " << printable(hunk.file) << ":\n";
      printChangedLines(hunk.line, hunk.removed, " - ", Color::RED);
      printChangedLines(hunk.line, hunk.added, " + ", Color::GREEN);
    }
  }

  void printChangedLines(unsigned first, llvm::ArrayRef<std::string> lines, llvm::StringRef sign,
                         Color color) {
    for (auto [index, line] : llvm::enumerate(lines)) {
      out << llvm::format_decimal(first + index, GutterWidth);
      printBold(sign.str() + excerptOf(line, 1).text, color);
      out << '\n';
    }
  }

  void printCalls(llvm::ArrayRef<result::Call> calls) {
    for (const result::Call &call : calls)
      printMessage(call.position, Severity::Note, describe(call));
  }

  void printMessage(const Position &position, Severity severity, llvm::StringRef message,
                    llvm::StringRef label = "") {
    printHeadline(position, nameOf(severity), colorOf(severity), message);
    if (std::optional<Excerpt> excerpt = sources.excerptAt(position))
      printExcerpt(*excerpt, position.line, label, colorOf(severity));
    else if (!label.empty())
      printHeadline(position, nameOf(Severity::Note), colorOf(Severity::Note), label);
  }

  void printHeadline(const Position &position, llvm::StringRef tag, Color color,
                     llvm::StringRef message) {
    printBold(toString(position) + ": ");
    printBold(tag.str() + ": ", color);
    printBold(message);
    out << '\n';
  }

  void printExcerpt(const Excerpt &excerpt, unsigned line, llvm::StringRef label, Color color) {
    std::string number = std::to_string(line);
    size_t width = std::max(GutterWidth, number.size());
    out << llvm::right_justify(number, width) << " | " << excerpt.text << '\n';
    out.indent(width) << " | ";
    out.indent(excerpt.indent);
    printBold("^" + std::string(excerpt.width - 1, '~') + (label.empty() ? "" : " ") + label.str(),
              color);
    out << '\n';
  }

  void printField(llvm::StringRef label, const std::string &text) { printList(label, text); }

  /// Starts each item on a line of its own. In a list of several, wrapped lines hang.
  void printList(llvm::StringRef label, llvm::ArrayRef<std::string> items) {
    size_t margin = LabelWidth + 2;
    size_t hang = items.size() > 1 ? 2 : 0;
    bool isLabelled = false;
    for (const std::string &item : items) {
      std::string text = printable(item);
      for (auto [index, line] : llvm::enumerate(wrap(text, PageWidth - margin - hang))) {
        if (std::exchange(isLabelled, true))
          out.indent(index == 0 ? margin : margin + hang);
        else
          printBold(std::string(LabelWidth - label.size(), ' ') + label.str() + ": ");
        out << line << '\n';
      }
    }
  }

  void printBold(llvm::StringRef text, Color color = Color::SAVEDCOLOR) {
    out.changeColor(color, /*Bold=*/true) << printable(text);
    out.resetColor();
  }

  llvm::raw_ostream &out;
  SourceFiles sources;
};

} // namespace

void printDiagnostics(const Report &report, llvm::raw_ostream &out) {
  Printer printer(report, out);
  for (const Diagnostic &warning : report.warnings)
    printer.printDiagnostic(warning, Severity::Warning);
  for (const Diagnostic &error : report.errors)
    printer.printDiagnostic(error, Severity::Error);
}

void printVerdicts(const Report &report, llvm::raw_ostream &out) {
  Printer printer(report, out);
  const FirstOccurrences first = firstOccurrencesIn(report);
  llvm::interleave(
      sectionsOf(report, first), out,
      [&](const Section &section) { printer.printSection(section, first); }, "\n");
  bool hasSummary = !report.kernels.empty() && (report.kernels.size() + report.errors.size() > 1 ||
                                                report.baseline || !report.applied.empty());
  if (hasSummary)
    out << '\n';
  printer.printChanges(report);
  if (hasSummary)
    printer.printSummary(report);
}

} // namespace gpuproof::report
