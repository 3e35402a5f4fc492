#include "lsp/Text.h"

#include "support/Parsing.h"

#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace gpuproof::lsp {

Text::Text(std::string content, Encoding encoding, Origin origin)
    : source(std::move(content)), encoding(encoding),
      start(origin == Origin::Disk && source.content().starts_with(ByteOrderMark)
                ? ByteOrderMark.size()
                : 0) {}

llvm::StringRef Text::lineEnding() const {
  const llvm::StringRef ending = (*this)[{spanOfLine(1).end, source.startOf(2)}];
  return ending.empty() ? "\n" : ending;
}

Span Text::lineAround(size_t offset) const {
  Span line = spanOfLine(source.lineOf(offset));
  if (line.begin == 0 && content().starts_with(ByteOrderMark))
    line.begin = ByteOrderMark.size();
  return line;
}

llvm::StringRef Text::operator[](Span span) const {
  return llvm::StringRef(content()).slice(span.begin, span.end);
}

size_t Text::offsetOf(unsigned line, unsigned column) const {
  Span span = spanOfLine(std::max(line, 1U));
  if (column == 0) {
    span = lineAround(span.begin);
    return span.end - (*this)[span].ltrim().size();
  }
  // Clang's columns always count a byte order mark.
  return std::clamp(source.startOf(line) + column - 1, span.begin, span.end);
}

size_t Text::offsetOf(Position position) const {
  auto [offset, end] = spanOfLine(size_t{1} + std::max(position.line, 0));
  for (int64_t character = 0; offset < end && character < position.character;)
    character += advance(offset);
  return offset;
}

Position Text::positionOf(size_t offset) const {
  size_t line = source.lineOf(offset);
  auto [next, end] = spanOfLine(line);
  Position position(static_cast<int>(line - 1));
  while (next < std::min(offset, end))
    position.character += advance(next);
  return position;
}

Text Text::edited(const llvm::lsp::TextDocumentContentChangeEvent &change) const {
  if (!change.range)
    return {change.text, encoding};
  size_t begin = offsetOf(change.range->start);
  size_t end = std::max(begin, offsetOf(change.range->end));
  return {content().substr(0, begin) + change.text + content().substr(end), encoding};
}

std::optional<size_t> Text::follow(size_t offset, const Text &later) const {
  size_t samePrefix = std::ranges::mismatch(content(), later.content()).in1 - content().begin();
  if (offset <= samePrefix)
    return offset;
  llvm::StringRef rest = llvm::StringRef(content()).substr(offset);
  if (later.content().ends_with(rest))
    return later.content().size() - rest.size();
  return std::nullopt;
}

Span Text::spanOfLine(size_t line) const {
  return {std::max(start, source.startOf(line)), source.startOf(line) + source.line(line).size()};
}

unsigned Text::advance(size_t &offset) const {
  llvm::StringRef rest = llvm::StringRef(content()).substr(offset);
  // A byte that is not UTF-8, as in a file in Latin-1, is a character.
  unsigned size = std::max(llvm::getUTF8SequenceSize(rest.bytes_begin(), rest.bytes_end()), 1U);
  offset += size;
  if (encoding == Encoding::Utf8)
    return size;
  return size == UNI_MAX_UTF8_BYTES_PER_CODE_POINT ? 2 : 1;
}

} // namespace gpuproof::lsp
