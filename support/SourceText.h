// A text with its lines, and edits to it.
#pragma once

#include "support/Position.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace gpuproof {

/// Lines end in LF, CR LF or CR, as they do for Clang. Lines and columns count from 1, columns
/// count bytes, and what lies beyond the text is taken to be at its end.
class SourceText {
public:
  explicit SourceText(std::string content = "");

  const std::string &content() const { return bytes; }

  size_t startOf(size_t line) const;
  /// Without its line break.
  llvm::StringRef line(size_t number) const;
  unsigned lineOf(size_t offset) const;

  size_t offsetOf(const Position &position) const;
  Position positionOf(size_t offset, std::string file) const;

private:
  std::string bytes;
  std::vector<size_t> starts = {0};
};

/// Replaces the `length` bytes at a position by `text`.
struct Edit {
  Position position;
  unsigned length;
  std::string text;
  auto operator<=>(const Edit &) const = default;
};

class EditedText {
public:
  /// The edits are all for this text, in any order, and do not overlap.
  EditedText(SourceText text, llvm::ArrayRef<Edit> edits);

  const std::string &content() const { return edited.content(); }
  /// Where a position of the edited text was before. In new text, that is where its edit is.
  Position originOf(const Position &position) const;

private:
  /// An edit, in offsets.
  struct Change {
    size_t oldStart;
    size_t oldEnd;
    size_t newStart;
    size_t newEnd;
  };

  SourceText original;
  SourceText edited;
  std::vector<Change> changes;
};

} // namespace gpuproof
