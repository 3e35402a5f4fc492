// Shows a fix as the lines that it changes.
#include "report/Patch.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace gpuproof::report {
namespace {

using result::Edit;

std::string joinLines(llvm::ArrayRef<std::string> lines, unsigned first, unsigned last) {
  return llvm::join(lines.take_front(last).drop_front(first - 1), "");
}

/// Applies edits, in source order, to the lines from that of the first up to `last`.
Hunk hunkOf(llvm::ArrayRef<Edit> edits, unsigned last, SourceFiles &sources) {
  const Position &start = edits.front().position;
  llvm::ArrayRef<std::string> lines = sources.linesOf(start.file);
  std::string before = joinLines(lines, start.line, last);
  std::string after = before;
  for (const auto &[position, length, text] : llvm::reverse(edits)) {
    size_t offset =
        joinLines(lines, start.line, position.line - 1).size() + std::max(position.column, 1U) - 1;
    after.replace(std::min(offset, after.size()), length, text);
  }

  Hunk hunk{start.file, start.line, splitLines(before), splitLines(after)};
  for (std::vector<std::string> *side : {&hunk.removed, &hunk.added})
    for (std::string &line : *side)
      line.resize(llvm::StringRef(line).rtrim("\r\n").size());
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

std::vector<Hunk> hunksOf(const result::Fix &fix, SourceFiles &sources) {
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

Position positionOf(const result::Fix &fix) {
  return fix.edits.empty() ? Position() : fix.edits.front().position;
}

} // namespace gpuproof::report
