#include "support/SourceText.h"

#include <llvm/ADT/STLExtras.h>

namespace gpuproof {

SourceText::SourceText(std::string content) : bytes(std::move(content)) {
  for (size_t offset = 0; offset < bytes.size(); ++offset)
    if (bytes[offset] == '\n' || (bytes[offset] == '\r' && bytes[offset + 1] != '\n'))
      starts.push_back(offset + 1);
}

size_t SourceText::startOf(size_t line) const {
  return line > starts.size() ? bytes.size() : starts[std::max<size_t>(line, 1) - 1];
}

llvm::StringRef SourceText::line(size_t number) const {
  return llvm::StringRef(bytes).slice(startOf(number), startOf(number + 1)).rtrim("\r\n");
}

unsigned SourceText::lineOf(size_t offset) const {
  return llvm::upper_bound(starts, offset) - starts.begin();
}

size_t SourceText::offsetOf(const Position &position) const {
  return std::min(bytes.size(), startOf(position.line) + std::max(position.column, 1U) - 1);
}

Position SourceText::positionOf(size_t offset, std::string file) const {
  const unsigned line = lineOf(offset);
  return {std::move(file), line, static_cast<unsigned>(offset - startOf(line) + 1)};
}

EditedText::EditedText(SourceText text, llvm::ArrayRef<Edit> edits) : original(std::move(text)) {
  std::vector<Edit> sorted = edits.vec();
  std::ranges::stable_sort(sorted, {},
                           [&](const Edit &edit) { return original.offsetOf(edit.position); });
  const llvm::StringRef old = original.content();
  std::string bytes;
  size_t done = 0;
  for (const Edit &edit : sorted) {
    const size_t start = std::max(done, original.offsetOf(edit.position));
    bytes += old.slice(done, start);
    done = std::min(start + edit.length, old.size());
    changes.push_back({start, done, bytes.size(), bytes.size() + edit.text.size()});
    bytes += edit.text;
  }
  edited = SourceText(bytes + old.substr(done).str());
}

Position EditedText::originOf(const Position &position) const {
  const size_t offset = edited.offsetOf(position);
  const auto next = std::ranges::upper_bound(changes, offset, {}, &Change::newStart);
  if (next == changes.begin())
    return position;
  const Change &last = *std::prev(next);
  return original.positionOf(
      offset < last.newEnd ? last.oldStart : last.oldEnd + (offset - last.newEnd), position.file);
}

} // namespace gpuproof
