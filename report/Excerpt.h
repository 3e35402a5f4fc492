// Quotes the user's text in a form that is safe and lines up on a terminal.
#pragma once

#include "support/SourceText.h"

#include <llvm/ADT/StringMap.h>

#include <map>

namespace gpuproof::report {

/// Expands tabs, and spells out control characters as `<U+001B>` and invalid UTF-8 as `<FF>`.
std::string printable(llvm::StringRef text);

/// The bytes that the word at `column` takes up, which are none if no word starts there.
size_t wordLength(llvm::StringRef line, unsigned column);

/// One printable line of source. Widths are in terminal columns.
struct Excerpt {
  std::string text;
  /// The width of what precedes the position.
  unsigned indent;
  /// The width of the word at the position, and at least 1.
  unsigned width;
};

/// Marks the byte at `column`, counting from 1. A long line is cut down to the part around it.
Excerpt excerptOf(llvm::StringRef line, unsigned column);

/// Reads each file once, when it is first quoted.
class SourceFiles {
public:
  /// The `unsaved` texts stand in for the files at their paths.
  explicit SourceFiles(const std::map<std::string, std::string> &unsaved = {});

  /// Empty if the file cannot be read.
  const SourceText &textOf(const std::string &file);

  /// Without its line break. Nothing if there is no such file or line.
  std::optional<llvm::StringRef> lineAt(const Position &position);
  std::optional<Excerpt> excerptAt(const Position &position);

  /// The position that many bytes further on, which may be on a later line.
  Position advance(Position position, unsigned bytes);

private:
  /// By canonical path.
  std::map<std::string, std::string> unsaved;
  llvm::StringMap<SourceText> texts;
};

} // namespace gpuproof::report
