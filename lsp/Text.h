// The text of a file, addressed as Clang does and as editors do.
#pragma once

#include "lsp/Protocol.h"
#include "support/SourceText.h"

namespace gpuproof::lsp {

/// Bytes of a text, from `begin` up to `end`.
struct Span {
  size_t begin;
  size_t end;
};

/// What lies beyond the end of a line or of the text is taken to be at that end.
class Text {
public:
  /// Editors hide the byte order mark of a file that they load. One that they send is a character.
  enum class Origin : uint8_t { Editor, Disk };

  Text(std::string content, Encoding encoding, Origin origin = Origin::Editor);

  const std::string &content() const { return source.content(); }
  /// The first that the text has.
  llvm::StringRef lineEnding() const;
  /// The line that holds a byte, without its ending or a byte order mark.
  Span lineAround(size_t offset) const;
  llvm::StringRef operator[](Span span) const;

  /// The line and the byte column count from 1. Column 0 is the line's first word.
  size_t offsetOf(unsigned line, unsigned column) const;
  size_t offsetOf(Position position) const;
  Position positionOf(size_t offset) const;
  Range rangeOf(Span span) const { return {positionOf(span.begin), positionOf(span.end)}; }

  Text edited(const llvm::lsp::TextDocumentContentChangeEvent &change) const;
  /// Where the byte at `offset` is in a later version. Nothing if it lies amid the changes.
  std::optional<size_t> follow(size_t offset, const Text &later) const;

private:
  /// The line as the editor has it. It counts from 1.
  Span spanOfLine(size_t line) const;
  /// Steps over the character at `offset`, and returns how much that counts in a position.
  unsigned advance(size_t &offset) const;

  SourceText source;
  Encoding encoding;
  /// Where the editor's text starts.
  size_t start;
};

} // namespace gpuproof::lsp
