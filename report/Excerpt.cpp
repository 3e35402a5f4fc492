#include "report/Excerpt.h"

#include "support/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>

namespace gpuproof::report {
namespace {

constexpr unsigned TabStop = 8;
constexpr size_t LongestExcerpt = 160;
constexpr llvm::StringLiteral Ellipsis = "...";
constexpr llvm::UTF32 ByteOrderMark = 0xFEFF;

/// How one character, or one byte that is none, is shown.
struct Glyph {
  /// Of its first byte in the text.
  size_t offset;
  std::string text;
  unsigned width;
};

std::vector<Glyph> glyphsOf(llvm::StringRef text) {
  std::vector<Glyph> glyphs;
  unsigned column = 0;
  for (size_t offset = 0; offset < text.size();) {
    const llvm::UTF8 *next = text.bytes_begin() + offset;
    llvm::UTF32 character = 0;
    bool isValid = llvm::convertUTF8Sequence(&next, text.bytes_end(), &character,
                                             llvm::strictConversion) == llvm::conversionOK;
    size_t end = isValid ? next - text.bytes_begin() : offset + 1;

    std::string shown;
    if (!isValid)
      shown = "<" + llvm::toHex(text.slice(offset, end)) + ">";
    else if (character == '\t')
      shown.assign(TabStop - column % TabStop, ' ');
    else if (llvm::sys::unicode::isPrintable(static_cast<int>(character)))
      shown = text.slice(offset, end);
    else if (character != ByteOrderMark)
      shown = llvm::formatv("<U+{0:X-4}>", character);

    auto width = static_cast<unsigned>(llvm::sys::unicode::columnWidthUTF8(shown));
    glyphs.push_back({offset, std::move(shown), width});
    column += width;
    offset = end;
  }
  return glyphs;
}

std::string readRegularFile(const std::string &path) {
  // A `#line` directive can name anything, and a device or a pipe may never end.
  if (!llvm::sys::fs::is_regular_file(path))
    return {};
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

} // namespace

std::string printable(llvm::StringRef text) {
  std::string shown;
  for (const Glyph &glyph : glyphsOf(text))
    shown += glyph.text;
  return shown;
}

size_t wordLength(llvm::StringRef line, unsigned column) {
  auto isInWord = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  return line.substr(std::max(column, 1U) - 1).take_while(isInWord).size();
}

Excerpt excerptOf(llvm::StringRef line, unsigned column) {
  line = line.rtrim(" \t");
  size_t start = std::max(column, 1U) - 1;
  size_t end = start + wordLength(line, column);

  std::vector<Glyph> glyphs = glyphsOf(line);
  size_t marked = std::ranges::lower_bound(glyphs, start, {}, &Glyph::offset) - glyphs.begin();
  size_t first = 0;
  if (glyphs.size() > LongestExcerpt && marked > LongestExcerpt / 2)
    first = marked - LongestExcerpt / 2;
  size_t last = std::min(glyphs.size(), first + LongestExcerpt);

  Excerpt excerpt = {"", 0, 0};
  if (first > 0)
    excerpt = {Ellipsis.str(), Ellipsis.size(), 0};
  for (const Glyph &glyph : llvm::ArrayRef(glyphs).slice(first, last - first)) {
    excerpt.text += glyph.text;
    if (glyph.offset < start)
      excerpt.indent += glyph.width;
    else if (glyph.offset < end)
      excerpt.width += glyph.width;
  }
  if (last < glyphs.size())
    excerpt.text += Ellipsis;
  excerpt.width = std::max(excerpt.width, 1U);
  return excerpt;
}

SourceFiles::SourceFiles(const std::map<std::string, std::string> &unsaved) {
  for (const auto &[path, text] : unsaved)
    this->unsaved.emplace(canonicalPath(path), text);
}

const SourceText &SourceFiles::textOf(const std::string &file) {
  auto [entry, isNew] = texts.try_emplace(file);
  if (isNew) {
    const auto text = unsaved.find(canonicalPath(file));
    entry->second = SourceText(text != unsaved.end() ? text->second : readRegularFile(file));
  }
  return entry->second;
}

std::optional<llvm::StringRef> SourceFiles::lineAt(const Position &position) {
  const SourceText &text = textOf(position.file);
  if (position.line == 0 || text.startOf(position.line) == text.content().size())
    return std::nullopt;
  return text.line(position.line);
}

std::optional<Excerpt> SourceFiles::excerptAt(const Position &position) {
  std::optional<llvm::StringRef> line = lineAt(position);
  if (!line)
    return std::nullopt;
  // With no column to go by, the line's first word is marked.
  return excerptOf(*line,
                   position.column > 0 ? position.column : line->find_first_not_of(" \t") + 1);
}

Position SourceFiles::advance(Position position, unsigned bytes) {
  position.column = std::max(position.column, 1U) + bytes;
  const SourceText &text = textOf(position.file);
  return lineAt(position) ? text.positionOf(text.offsetOf(position), position.file) : position;
}

} // namespace gpuproof::report
