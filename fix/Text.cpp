// Edits to a text, and how they move its positions.
#include "fix/Text.h"

#include "fix/Fix.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof::fix {

Lines::Lines(llvm::StringRef text) : size(text.size()) {
  for (const auto [offset, byte] : llvm::enumerate(text))
    if (byte == '\n' || (byte == '\r' && !text.substr(offset).starts_with("\r\n")))
      starts.push_back(offset + 1);
}

size_t Lines::offsetOf(const Position &position) const {
  if (position.line > starts.size())
    return size;
  return std::min(size,
                  starts[std::max(position.line, 1U) - 1] + std::max(position.column, 1U) - 1);
}

Position Lines::positionOf(size_t offset, std::string file) const {
  const auto next = llvm::upper_bound(starts, offset);
  return {std::move(file), static_cast<unsigned>(next - starts.begin()),
          static_cast<unsigned>(offset - *std::prev(next) + 1)};
}

EditedText::EditedText(llvm::StringRef original, llvm::ArrayRef<result::Edit> edits)
    : oldLines(original) {
  std::vector<result::Edit> sorted = edits.vec();
  std::ranges::stable_sort(sorted, {},
                           [&](const auto &edit) { return oldLines.offsetOf(edit.position); });
  changes.reserve(sorted.size());
  size_t done = 0;
  for (const result::Edit &edit : sorted) {
    const size_t start = std::max(done, oldLines.offsetOf(edit.position));
    edited += original.slice(done, start);
    done = std::min(start + edit.length, original.size());
    changes.push_back({start, done, edited.size(), edited.size() + edit.text.size()});
    edited += edit.text;
  }
  edited += original.substr(done);
  newLines = Lines(edited);
}

Position EditedText::originOf(const Position &position) const {
  const size_t offset = newLines.offsetOf(position);
  const auto next = std::ranges::upper_bound(changes, offset, {}, &Change::newStart);
  if (next == changes.begin())
    return position;
  const Change &last = *std::prev(next);
  return oldLines.positionOf(
      offset < last.newEnd ? last.oldStart : last.oldEnd + (offset - last.newEnd), position.file);
}

std::string apply(llvm::StringRef text, llvm::ArrayRef<result::Edit> edits) {
  return EditedText(text, edits).text();
}

} // namespace gpuproof::fix
