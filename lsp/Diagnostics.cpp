// Findings and errors as the editor's diagnostics.
#include "lsp/Diagnostics.h"

#include "report/Excerpt.h"
#include "report/Report.h"
#include "report/messages/Findings.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gpuproof::lsp {
namespace {

using llvm::lsp::DiagnosticSeverity;
using Note = gpuproof::Diagnostic::Note;

/// A diagnostic in the terms of the source. All of its text may come from the user.
struct Draft {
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

std::string spell(const gpuproof::Position &position) {
  std::string name = llvm::sys::path::filename(position.file).str();
  return position.line == 0 ? name : name + ":" + std::to_string(position.line);
}

Draft draftOf(const gpuproof::Diagnostic &error, DiagnosticSeverity severity) {
  return {severity, "", error.position, error.message, "", error.notes};
}

Draft draftOf(const result::Finding &finding, const report::KernelReport &kernel,
              report::FailOn failOn) {
  const auto &[message, primary, related, help] = report::describe(finding);
  Draft draft{severityOf(finding, kernel, failOn), report::nameOf(finding.kind).str(),
              primary.position, message, primary.message};
  auto addCalls = [&](const report::Remark &remark) {
    for (const result::Call &call : remark.calls)
      draft.notes.push_back({call.position, report::describe(call)});
  };
  addCalls(primary);
  for (const report::Remark &remark : related) {
    draft.notes.push_back({remark.position, remark.message});
    addCalls(remark);
  }
  for (const gpuproof::Position &site : kernel.launchedAt)
    draft.notes.push_back({site, "launched here"});

  if (kernel.knows(finding))
    draft.details.emplace_back("known: the baseline lists this");
  if (finding.witness)
    draft.details.push_back(
        "witness: " +
        llvm::join(report::describeWitness(*finding.witness, primary.position.file), "; "));
  if (!help.empty())
    draft.details.push_back("help: " + help);
  if (finding.severity == result::Severity::Warning && !kernel.conditions.empty()) {
    draft.details.push_back("help: '" + kernel.name + "' is proved once you state this above it:");
    for (const std::string &condition : kernel.conditions)
      draft.details.push_back("// gpuproof: " + condition);
  }
  return draft;
}

class Collector {
public:
  explicit Collector(Page &page) : page(page) {}

  std::vector<Diagnostic> collect() && {
    for (const Document &source : llvm::make_second_range(page.documents))
      if (source.verification)
        addErrors(source, *source.verification);
    for (const auto &[kernel, finding, range] : page.findings())
      add(draftOf(finding, kernel.result, page.document.setup->failOn), range);
    return std::move(diagnostics);
  }

private:
  void addErrors(const Document &source, const Verification &verification) {
    bool isOwn = &source == &page.document;
    if (const auto &error = verification.setup->error;
        error && (isOwn || page.holds(error->position)))
      add(draftOf(*error, DiagnosticSeverity::Error),
          isOwn ? source.text.rangeOf(source.text.lineAround(0)) : page.anchorOf(error->position));

    auto addAll = [&](llvm::ArrayRef<gpuproof::Diagnostic> errors, DiagnosticSeverity severity) {
      for (const gpuproof::Diagnostic &error : errors)
        if (isOwn || page.holds(error.position))
          add(draftOf(error, severity), page.anchorOf(siteOf(error)));
    };
    addAll(verification.errors, DiagnosticSeverity::Error);
    addAll(verification.warnings, DiagnosticSeverity::Information);
  }

  /// An error in a header may have a note, on an instantiation say, that leads here.
  const gpuproof::Position &siteOf(const gpuproof::Diagnostic &error) {
    if (!page.holds(error.position))
      for (const Note &note : error.notes)
        if (page.holds(note.position))
          return note.position;
    return error.position;
  }

  void add(const Draft &draft, Range range) {
    Diagnostic diagnostic{range, draft.severity, draft.code};
    std::vector<std::string> lines = {draft.headline};
    auto addNote = [&](const Note &note) {
      std::optional<Location> location = page.locate(note.position);
      if (location)
        diagnostic.related.emplace_back(*location, report::printable(note.message));
      if (!location || !page.capabilities.showsRelatedInformation)
        lines.push_back((location ? spell(note.position) + ": " : "") + note.message);
    };
    if (!draft.position.file.empty() && !page.holds(draft.position)) {
      lines.front() = "in " + spell(draft.position) + ": " + draft.headline;
      addNote({draft.position, draft.label.empty() ? draft.headline : draft.label});
    } else if (!draft.label.empty()) {
      lines.push_back(draft.label);
    }
    llvm::for_each(draft.notes, addNote);
    llvm::append_range(lines, draft.details);
    diagnostic.message = llvm::join(llvm::map_range(lines, report::printable), "\n");

    // Instances of a template, and files that share a header, find the same faults.
    if (seen.emplace(range, draft.position.line, draft.headline).second)
      diagnostics.push_back(std::move(diagnostic));
  }

  Page &page;
  std::vector<Diagnostic> diagnostics;
  std::set<std::tuple<Range, unsigned, std::string>> seen;
};

} // namespace

std::vector<Diagnostic> diagnosticsOf(Page &page) { return Collector(page).collect(); }

} // namespace gpuproof::lsp
