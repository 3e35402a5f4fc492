#include "lsp/Framing.h"

#include <llvm/ADT/StringRef.h>

#include <utility>

namespace gpuproof::lsp {
namespace {

constexpr llvm::StringLiteral LengthField = "content-length:";
constexpr size_t MaxFieldBytes = 256;
/// Room for the largest source that the front end reads, even if each byte is escaped.
constexpr size_t MaxBodyBytes = size_t{128} << 20;

} // namespace

std::optional<std::string> MessageReader::read() {
  for (int next = 0; (next = std::getc(in)) != EOF;) {
    const auto byte = static_cast<char>(next);
    const bool isOfBody = place == Place::InBody;
    if (isOfBody && body.size() < MaxBodyBytes)
      body += byte;
    bytesLeft -= isOfBody ? 1 : 0;
    if (line.size() >= 2 * MaxFieldBytes)
      line.erase(0, MaxFieldBytes);
    line += byte;
    if (byte == '\n')
      if (std::optional<std::string> cutShort = endLine())
        return cutShort;
    if (place == Place::InBody && bytesLeft == 0) {
      place = Place::BetweenMessages;
      return std::exchange(body, {});
    }
  }
  return std::nullopt;
}

std::optional<std::string> MessageReader::endLine() {
  const std::string ended = std::exchange(line, {});
  if (place == Place::InHeader && llvm::StringRef(ended).trim().empty())
    place = Place::InBody;
  const size_t start = llvm::StringRef(ended).rfind_insensitive(LengthField);
  if (start == llvm::StringRef::npos)
    return std::nullopt;
  const llvm::StringRef field = llvm::StringRef(ended).substr(start);
  // Within a string of JSON, the closing quote would follow on the same line.
  if (field.contains('"'))
    return std::nullopt;
  if (field.drop_front(LengthField.size()).trim().getAsInteger(10, bytesLeft))
    bytesLeft = SIZE_MAX;
  if (std::exchange(place, Place::InHeader) != Place::InBody)
    return std::nullopt;
  body.resize(body.size() - std::min(body.size(), field.size()));
  return std::exchange(body, {});
}

} // namespace gpuproof::lsp
