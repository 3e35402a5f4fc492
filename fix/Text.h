// Edits to a text, and how they move its positions.
#pragma once

#include "result/Result.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace gpuproof::fix {

/// Converts between offsets and positions. Lines end in LF, CR LF or CR, as they do for Clang.
class Lines {
public:
  explicit Lines(llvm::StringRef text);

  /// A position beyond the text is its end.
  size_t offsetOf(const Position &position) const;
  Position positionOf(size_t offset, std::string file) const;

private:
  std::vector<size_t> starts = {0};
  size_t size;
};

class EditedText {
public:
  EditedText(llvm::StringRef original, llvm::ArrayRef<result::Edit> edits);

  const std::string &text() const { return edited; }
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

  std::string edited;
  std::vector<Change> changes;
  Lines oldLines;
  Lines newLines{""};
};

} // namespace gpuproof::fix
