#include "support/Parsing.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/MemoryBuffer.h>

namespace gpuproof {
namespace {

constexpr int MaxJsonDepth = 200;

bool nestsTooDeeply(llvm::StringRef json) {
  int depth = 0;
  bool isInString = false;
  for (size_t index = 0; index < json.size() && depth >= 0 && depth <= MaxJsonDepth; ++index) {
    const char byte = json[index];
    if (byte == '"')
      isInString = !isInString;
    else if (isInString)
      index += byte == '\\' ? 1 : 0;
    else if (byte == '[' || byte == '{')
      ++depth;
    else if (byte == ']' || byte == '}')
      --depth;
  }
  return depth > MaxJsonDepth;
}

} // namespace

std::string asUtf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

llvm::Expected<std::string> readText(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::errorCodeToError(buffer.getError());
  llvm::StringRef bytes = (*buffer)->getBuffer();
  bytes.consume_front(ByteOrderMark);
  const llvm::ArrayRef<char> units(bytes.data(), bytes.size());
  std::string text;
  if (!llvm::hasUTF16ByteOrderMark(units))
    text = bytes;
  else if (!llvm::convertUTF16ToUTF8String(units, text))
    return llvm::createStringError("it starts as UTF-16 does, but is not: save it as UTF-8");
  if (llvm::StringRef(text).contains('\0'))
    return llvm::createStringError(
        "it holds null bytes, as UTF-16 and UTF-32 do: save it as UTF-8");
  return text;
}

llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text) {
  if (nestsTooDeeply(text))
    return llvm::createStringError("it is nested more than %d deep", MaxJsonDepth);
  return llvm::json::parse(asUtf8(text));
}

} // namespace gpuproof
