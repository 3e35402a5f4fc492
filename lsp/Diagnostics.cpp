#include "lsp/Diagnostics.h"

#include "report/Excerpt.h"
#include "report/Occurrences.h"
#include "report/messages/Findings.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gpuproof::lsp {
namespace {

using llvm::lsp::DiagnosticSeverity;
using Note = gpuproof::Diagnostic::Note;

/// A diagnostic in the terms of the source. All of its text may come from the user.
struct SourceDiagnostic {
  DiagnosticSeverity severity;
  std::string code;
  gpuproof::Position position;
  std::string headline;
  /// What happens at the position. May be empty.
  std::string label = {};
  std::vector<Note> notes = {};
  /// The lines that end the message.
  std::vector<std::string> details = {};
};

/// What would not fail a run is no error or warning here.
DiagnosticSeverity severityOf(const result::Finding &finding, const report::KernelReport &kernel,
                              report::FailOn failOn) {
  if (kernel.knows(finding))
    return DiagnosticSeverity::Hint;
  switch (finding.severity) {
  case result::Severity::Error:
    return DiagnosticSeverity::Error;
  case result::Severity::Warning:
    return failOn == report::FailOn::Bug ? DiagnosticSeverity::Information
                                         : DiagnosticSeverity::Warning;
  case result::Severity::Note:
    return DiagnosticSeverity::Hint;
  }
  llvm_unreachable("invalid severity");
}

std::string shortName(const gpuproof::Position &position) {
  std::string name = llvm::sys::path::filename(position.file).str();
  return position.line == 0 ? name : name + ":" + std::to_string(position.line);
}

SourceDiagnostic toSourceDiagnostic(const gpuproof::Diagnostic &error,
                                    DiagnosticSeverity severity) {
  return {severity, "", error.position, error.message, "", error.notes};
}

SourceDiagnostic toSourceDiagnostic(const report::Occurrences &fault, report::FailOn failOn) {
  const report::KernelReport &kernel = *fault.front().kernel;
  const result::Finding &finding = *fault.front().finding;
  const auto &[message, primary, related, help] = report::describe(finding);
  SourceDiagnostic item{severityOf(finding, kernel, failOn), report::nameOf(finding.kind).str(),
                        primary.position, message, primary.message};
  auto addCalls = [&](const report::Remark &remark) {
    for (const result::Call &call : remark.calls)
      item.notes.push_back({call.position, report::describe(call)});
  };
  addCalls(primary);
  for (const report::Remark &remark : related) {
    item.notes.push_back({remark.position, remark.message});
    addCalls(remark);
  }
  std::set<gpuproof::Position> sites{primary.position};
  for (const report::Occurrence &each : fault)
    for (const gpuproof::Position &site : each.kernel->launchedAt)
      if (sites.insert(site).second)
        item.notes.push_back({site, "launched here"});

  if (kernel.knows(finding))
    item.details.emplace_back("known: the baseline lists this");
  if (finding.witness)
    item.details.push_back(
        "witness: " +
        llvm::join(report::describeWitness(*finding.witness, primary.position.file), "; "));
  if (!help.empty())
    item.details.push_back("help: " + help);
  if (finding.severity == result::Severity::Warning && !kernel.conditions.empty()) {
    item.details.push_back("help: '" + kernel.name + "' is proved once you state this above it:");
    for (const std::string &condition : kernel.conditions)
      item.details.push_back("// gpuproof: " + condition);
  }
  llvm::SetVector<llvm::StringRef> instances;
  for (const report::Occurrence &each : fault)
    if (each.kernel->name != kernel.name && instances.insert(each.kernel->name))
      item.details.push_back("also in '" + each.kernel->name + "'");
  return item;
}

class Collector {
public:
  explicit Collector(DocumentView &view) : view(view) {}

  std::vector<Diagnostic> collect() && {
    for (const Document &source : llvm::make_second_range(view.documents))
      if (source.verification)
        addErrors(source, *source.verification);
    std::vector<report::Occurrence> occurrences;
    std::map<const result::Finding *, Range> ranges;
    for (const auto &[kernel, finding, range] : view.findings()) {
      occurrences.push_back({&kernel.result, &finding});
      ranges[&finding] = range;
    }
    for (const report::Occurrences &fault : report::groupByFault(occurrences))
      add(toSourceDiagnostic(fault, view.document.settings->failOn), ranges[fault.front().finding]);
    return std::move(diagnostics);
  }

private:
  void addErrors(const Document &source, const Verification &verification) {
    bool isOwn = &source == &view.document;
    if (const auto &error = verification.settings->error;
        error && (isOwn || view.holds(error->position)))
      add(toSourceDiagnostic(*error, DiagnosticSeverity::Error),
          isOwn ? source.text.rangeOf(source.text.lineAround(0)) : view.anchorOf(error->position));

    auto addAll = [&](llvm::ArrayRef<gpuproof::Diagnostic> errors, DiagnosticSeverity severity) {
      for (const gpuproof::Diagnostic &error : errors)
        if (isOwn || view.holds(error.position))
          add(toSourceDiagnostic(error, severity), view.anchorOf(siteOf(error)));
    };
    addAll(verification.errors, DiagnosticSeverity::Error);
    addAll(verification.warnings, DiagnosticSeverity::Information);
  }

  /// An error in a header may have a note, on an instantiation say, that leads here.
  const gpuproof::Position &siteOf(const gpuproof::Diagnostic &error) {
    if (!view.holds(error.position))
      for (const Note &note : error.notes)
        if (view.holds(note.position))
          return note.position;
    return error.position;
  }

  void add(const SourceDiagnostic &item, Range range) {
    Diagnostic diagnostic{range, item.severity, item.code};
    std::vector<std::string> lines = {item.headline};
    auto addNote = [&](const Note &note) {
      std::optional<Location> location = view.locate(note.position);
      if (location)
        diagnostic.related.emplace_back(*location, report::printable(note.message));
      if (!location || !view.capabilities.showsRelatedInformation)
        lines.push_back((location ? shortName(note.position) + ": " : "") + note.message);
    };
    if (!item.position.file.empty() && !view.holds(item.position)) {
      lines.front() = "in " + shortName(item.position) + ": " + item.headline;
      addNote({item.position, item.label.empty() ? item.headline : item.label});
    } else if (!item.label.empty()) {
      lines.push_back(item.label);
    }
    llvm::for_each(item.notes, addNote);
    llvm::append_range(lines, item.details);
    diagnostic.message = llvm::join(llvm::map_range(lines, report::printable), "\n");

    // Files that share a header find the same faults, and may spell its path differently.
    if (seen.emplace(range, item.position.line, item.headline).second)
      diagnostics.push_back(std::move(diagnostic));
  }

  DocumentView &view;
  std::vector<Diagnostic> diagnostics;
  std::set<std::tuple<Range, unsigned, std::string>> seen;
};

} // namespace

std::vector<Diagnostic> diagnosticsOf(DocumentView &view) { return Collector(view).collect(); }

} // namespace gpuproof::lsp
