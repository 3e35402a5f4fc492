#include "lsp/Actions.h"

#include "report/Excerpt.h"
#include "report/Report.h"
#include "support/Parsing.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpuproof::lsp {
namespace {

using result::Severity;

constexpr llvm::StringLiteral PlaceholderReason = "TODO: say why this is harmless";

/// Puts directives on lines of their own, indented as the code at `offset` that they precede.
TextEdit insertDirectives(const Text &text, size_t offset, llvm::ArrayRef<std::string> directives) {
  llvm::StringRef before = text[{text.lineAround(offset).begin, offset}];
  llvm::StringRef indentation = before.take_while(llvm::isSpace);
  std::string lineBreak = (text.lineEnding() + indentation).str();
  std::string inserted = before == indentation ? "" : lineBreak;
  for (const std::string &directive : directives)
    inserted.append("// gpuproof: ").append(directive).append(lineBreak);
  return {text.positionOf(offset), asUtf8(inserted)};
}

class ActionCollector {
public:
  ActionCollector(DocumentView &view, Range range) : view(view), wanted(range) {}

  Actions collect() && {
    std::vector<DocumentView::Finding> findings = view.findings();
    for (const DocumentView::Finding &each : findings)
      if (isWanted(each))
        offerFixes(each);
    for (const auto &[result, range] : view.verdicts())
      if (isWanted(range)) {
        offerConditions(result);
        offerNeeds(result);
      }
    for (const DocumentView::Finding &each : findings)
      if (each.finding.severity != Severity::Note && isWanted(each.range)) {
        // The warning of a conditional kernel is just one example of what its conditions rule out.
        if (each.kernel.result.verdict == result::Verdict::Conditional)
          offerConditions(each.kernel.result);
        else if (each.finding.primary.position != each.kernel.result.position)
          offerSuppression(each.finding);
      }
    return std::move(actions);
  }

private:
  bool isWanted(Range range) const {
    return wanted.start.line <= range.end.line && range.start.line <= wanted.end.line;
  }

  /// A race can be fixed from either of its accesses.
  bool isWanted(const DocumentView::Finding &each) {
    return isWanted(each.range) ||
           llvm::any_of(each.finding.related, [&](const result::Site &remark) {
             const gpuproof::Position *site = view.siteOf(remark);
             return site != nullptr && isWanted(view.anchorOf(*site));
           });
  }

  void offerFixes(const DocumentView::Finding &each) {
    actions.awaitsFixes |= each.kernel.fixes != Verification::Fixes::Known;
    for (const report::Fix *fix : each.kernel.result.fixesFor(each.finding))
      offerFix(*fix, each.finding);
  }

  void offerFix(const report::Fix &fix, const result::Finding &finding) {
    llvm::lsp::WorkspaceEdit edit;
    for (const auto &[position, length, text] : fix.edits) {
      const DocumentView::File *file = view.fileAt(position.file);
      if (file == nullptr)
        return;
      size_t offset = file->offsetOf(position);
      edit.changes[file->uri.uri().str()].push_back(
          {file->text.rangeOf({offset, offset + length}), asUtf8(text)});
    }
    const bool isRace = finding.kind == result::FindingKind(ir::Check::Race);
    offer(fix.title + " (proved to cure the " + (isRace ? "race)" : "fault)"), std::move(edit),
          /*isPreferred=*/true);
  }

  void offerConditions(const report::KernelReport &result) {
    offerDirectives("state " + llvm::join(result.conditions, "; ") + " above '" + result.name + "'",
                    result, result.conditions, /*isPreferred=*/result.fixes.empty());
  }

  /// A directive binds every instance and launch of its kernel, so they must all have the need.
  void offerNeeds(const report::KernelReport &result) {
    std::vector<std::string> directives;
    for (const result::Need &need : result.needs) {
      const auto isShared = [&](const DocumentView::Verdict &other) {
        return other.result.position != result.position ||
               std::ranges::count(other.result.needs, need.directive, &result::Need::directive) > 0;
      };
      if (!need.directive.empty() && llvm::all_of(view.verdicts(), isShared))
        directives.push_back(need.directive);
    }
    offerDirectives("state what '" + result.name + "' needs above it", result, directives,
                    /*isPreferred=*/false);
  }

  void offerDirectives(const std::string &title, const report::KernelReport &result,
                       llvm::ArrayRef<std::string> directives, bool isPreferred) {
    const DocumentView::File *file = view.fileAt(result.position.file);
    if (directives.empty() || file == nullptr)
      return;
    size_t start = file->syntax().startOfDeclaration(file->offsetOf(result.position));
    offerEdit(title, *file, insertDirectives(file->text, start, directives), isPreferred);
  }

  void offerSuppression(const result::Finding &finding) {
    const auto *check = std::get_if<ir::Check>(&finding.kind);
    // A finding on coverage stands at its directive. It touches the stores only if they overlap.
    bool isCoverage = check != nullptr && *check == ir::Check::Coverage;
    if (check == nullptr || (isCoverage && (!finding.witness || finding.witness->threads.empty())))
      return;
    const result::Site &remark =
        isCoverage && !finding.related.empty() ? finding.related.front() : finding.primary;
    const gpuproof::Position *site = view.siteOf(remark);
    const gpuproof::Position &position = site != nullptr ? *site : remark.position;
    const DocumentView::File *file = view.fileAt(position.file);
    if (file == nullptr)
      return;
    std::string allow = "allow " + report::nameOf(*check).str();
    std::string directive = allow + " -- " + PlaceholderReason.str();
    size_t offset = file->offsetOf(position);
    offerEdit(allow + " here, and give a reason", *file,
              file->syntax().canCommentAbove(offset)
                  ? insertDirectives(file->text, file->text.offsetOf(position.line, 0), directive)
                  : TextEdit{file->text.positionOf(file->syntax().extentAt(offset).end),
                             " /* gpuproof: " + directive + " */"},
              /*isPreferred=*/false);
  }

  void offerEdit(const std::string &title, const DocumentView::File &file, TextEdit edit,
                 bool isPreferred) {
    if (!configurations.excludes(file.uri.file().str(), view.document.uri.file().str()))
      offer(title, {{{file.uri.uri().str(), {std::move(edit)}}}}, isPreferred);
  }

  void offer(const std::string &title, llvm::lsp::WorkspaceEdit edit, bool isPreferred) {
    if (llvm::any_of(actions.offered,
                     [&](const CodeAction &other) { return other.edit->changes == edit.changes; }))
      return;
    actions.offered.push_back(
        {.title = report::printable(llvm::toUpper(title[0]) + title.substr(1)),
         .kind = CodeAction::kQuickFix.str(),
         .isPreferred = isPreferred,
         .edit = std::move(edit)});
  }

  DocumentView &view;
  Range wanted;
  Actions actions;
  engine::Configurations configurations;
};

json::Value encode(const llvm::lsp::WorkspaceEdit &edit, const DocumentView &view) {
  if (!view.capabilities.takesVersionedEdits)
    return edit;
  json::Array changes;
  for (const auto &[uri, edits] : edit.changes) {
    json::Object identifier{{"uri", uri}, {"version", nullptr}};
    for (const Document &document : llvm::make_second_range(view.documents))
      if (document.uri.uri() == uri)
        identifier["version"] = document.version;
    changes.push_back(json::Object{{"textDocument", std::move(identifier)}, {"edits", edits}});
  }
  return json::Object{{"documentChanges", std::move(changes)}};
}

} // namespace

Actions actionsAt(DocumentView &view, Range range) {
  return ActionCollector(view, range).collect();
}

json::Value encode(llvm::ArrayRef<CodeAction> actions, const DocumentView &view) {
  json::Array all;
  for (const CodeAction &action : actions) {
    json::Value edit = encode(*action.edit, view);
    if (view.capabilities.takesActionLiterals) {
      all.push_back(action);
      (*all.back().getAsObject())["edit"] = std::move(edit);
    } else {
      all.push_back(json::Object{{"title", action.title},
                                 {"command", ApplyCommand},
                                 {"arguments", json::Array{std::move(edit)}}});
    }
  }
  return all;
}

} // namespace gpuproof::lsp
