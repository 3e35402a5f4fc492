#include "report/Patch.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace gpuproof::report {
namespace {

std::vector<std::string> splitLines(std::string content) {
  const SourceText text(std::move(content));
  std::vector<std::string> lines;
  while (text.startOf(lines.size() + 1) < text.content().size())
    lines.emplace_back(text.line(lines.size() + 1));
  return lines;
}

/// Applies edits, in source order, to the lines from that of the first up to `last`.
Hunk hunkOf(std::vector<Edit> edits, unsigned last, SourceFiles &sources) {
  const Position start = edits.front().position;
  const SourceText &text = sources.textOf(start.file);
  const size_t offset = text.startOf(start.line);
  const std::string before = text.content().substr(offset, text.startOf(last + 1) - offset);
  for (Edit &edit : edits)
    edit.position.line -= start.line - 1;

  Hunk hunk{start.file, start.line, splitLines(before),
            splitLines(EditedText(SourceText(before), edits).content())};
  auto [removed, added] = std::ranges::mismatch(hunk.removed, hunk.added);
  hunk.line += removed - hunk.removed.begin();
  hunk.removed.erase(hunk.removed.begin(), removed);
  hunk.added.erase(hunk.added.begin(), added);
  while (!hunk.removed.empty() && !hunk.added.empty() && hunk.removed.back() == hunk.added.back()) {
    hunk.removed.pop_back();
    hunk.added.pop_back();
  }
  return hunk;
}

} // namespace

std::vector<Hunk> hunksOf(const Fix &fix, SourceFiles &sources) {
  std::vector<Edit> edits = fix.edits;
  llvm::erase_if(edits, [&](const Edit &edit) { return !sources.lineAt(edit.position); });
  std::ranges::stable_sort(edits, {}, &Edit::position);

  std::vector<Hunk> hunks;
  for (llvm::ArrayRef<Edit> rest = edits; !rest.empty();) {
    // Edits that share a line make one hunk.
    Position end = rest.front().position;
    size_t count = 0;
    for (; count < rest.size() && rest[count].position.file == end.file &&
           rest[count].position.line <= end.line;
         ++count)
      end = std::max(end, sources.advance(rest[count].position, rest[count].length));
    hunks.push_back(hunkOf(rest.take_front(count), end.line, sources));
    rest = rest.drop_front(count);
  }
  return hunks;
}

Position positionOf(const Fix &fix) {
  return fix.edits.empty() ? Position() : fix.edits.front().position;
}

} // namespace gpuproof::report
