#include "lsp/Verdicts.h"

#include "report/Excerpt.h"
#include "report/Report.h"
#include "report/messages/Findings.h"
#include "report/messages/Verdicts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::lsp {
namespace {

using result::Severity;
using result::Verdict;

std::vector<std::string> messagesOf(const report::KernelReport &result, Severity severity) {
  std::vector<std::string> messages;
  for (const result::Finding &finding : result.findings)
    if (finding.severity == severity)
      messages.push_back(report::describe(finding).message);
  return messages;
}

std::string summarize(const report::KernelReport &result) {
  std::string verdict = report::nameOf(result.verdict).str() + (result.isKnown ? " (known)" : "");
  switch (result.verdict) {
  case Verdict::Proved:
    return verdict + " for " + report::describeLaunches(result) +
           (result.needs.empty() ? "" : ", with " + report::counted(result.needs.size(), "need")) +
           (result.assumptions.empty()
                ? ""
                : ", under " + report::counted(result.assumptions.size(), "assumption"));
  case Verdict::Bug:
    return verdict + ": " + report::counted(messagesOf(result, Severity::Error).size(), "fault");
  case Verdict::Conditional:
    return verdict + ": proved once you state " + llvm::join(result.conditions, "; ");
  case Verdict::Unknown: {
    std::vector<std::string> reasons = messagesOf(result, Severity::Warning);
    return reasons.empty() ? verdict : verdict + ": " + reasons.front();
  }
  }
  llvm_unreachable("invalid verdict");
}

/// Writes Markdown or plain text. All text that may come from the user passes through `quote`.
class HoverWriter {
public:
  explicit HoverWriter(bool isMarkdown) : isMarkdown(isMarkdown) {}

  std::string describe(const report::KernelReport &result) const {
    std::string verdict = report::nameOf(result.verdict).str();
    std::string text = (isMarkdown ? "**" + verdict + "**" : verdict) + ": kernel " +
                       quote("'" + result.name + "'");
    std::vector<std::string> directives = result.conditions;
    for (std::string &directive : directives)
      directive.insert(0, "// gpuproof: ");
    text += section("Once you state above it", directives);
    if (result.isProof())
      text += section("Free of", report::describeFaults(result.checks));
    else
      text += section("Faults", messagesOf(result, Severity::Error)) +
              section("Undecided", messagesOf(result, Severity::Warning));
    return text + section("For", report::describeLaunches(result)) +
           section("Needs", report::describeNeeds(result)) +
           section("Assuming", report::describeAssumptions(result));
  }

private:
  std::string section(const std::string &title, llvm::ArrayRef<std::string> items) const {
    if (items.empty() || items.front().empty())
      return "";
    if (items.size() == 1)
      return "\n\n" + title + ": " + quote(items.front());
    std::string text = "\n\n" + title + ":";
    for (const std::string &item : items)
      text += "\n- " + quote(item);
    return text;
  }

  /// Escapes only what could be read as markup, since some editors show the backslashes.
  std::string quote(llvm::StringRef text) const {
    std::string quoted;
    for (char character : report::printable(text)) {
      if (isMarkdown && llvm::StringRef("\\`*_[<&~$").contains(character))
        quoted += '\\';
      quoted += character;
    }
    return quoted;
  }

  bool isMarkdown;
};

} // namespace

std::vector<CodeLens> lensesOf(DocumentView &view) {
  std::vector<DocumentView::Verdict> verdicts = view.verdicts();
  auto namesOnLine = [&](Range range) {
    std::set<llvm::StringRef> names;
    for (const DocumentView::Verdict &verdict : verdicts)
      if (verdict.range.start.line == range.start.line)
        names.insert(verdict.result.name);
    return names;
  };
  std::vector<CodeLens> lenses;
  auto add = [&](Range range, const std::string &title) {
    CodeLens lens{range, ServerName.str() + ": " + report::printable(title)};
    if (!llvm::is_contained(lenses, lens))
      lenses.push_back(std::move(lens));
  };
  for (const auto &[result, range] : verdicts) {
    bool needsName =
        namesOnLine(range).size() > 1 || !view.holds(result.position) || result.name.ends_with('>');
    add(range, (needsName ? result.name + ": " : "") + summarize(result));
  }
  // A lens that came and went would make the text jump as one types.
  const Document &document = view.document;
  for (size_t offset : document.knownKernels)
    if (Range range = document.text.rangeOf({offset, offset}); namesOnLine(range).empty())
      add(range,
          document.verification->isComplete() ? "not verified, because of errors" : "verifying...");
  return lenses;
}

std::optional<Hover> hoverAt(DocumentView &view, Position position) {
  bool isMarkdown = view.capabilities.showsMarkdown;
  std::optional<Hover> hover;
  std::vector<std::string> parts;
  for (const auto &[result, range] : view.verdicts()) {
    if (range.start.line != position.line)
      continue;
    hover.emplace(range);
    if (std::string part = HoverWriter(isMarkdown).describe(result);
        !llvm::is_contained(parts, part))
      parts.push_back(std::move(part));
  }
  if (hover)
    hover->contents = {isMarkdown ? llvm::lsp::MarkupKind::Markdown
                                  : llvm::lsp::MarkupKind::PlainText,
                       llvm::join(parts, "\n\n---\n\n")};
  return hover;
}

} // namespace gpuproof::lsp
