// Reads text and JSON that other programs wrote.
#pragma once

#include <llvm/Support/JSON.h>

namespace gpuproof {

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

/// With U+FFFD for bytes that are not UTF-8, as JSON and TOML require.
std::string asUtf8(llvm::StringRef text);

/// The file's text with no byte-order mark, in UTF-8 if such a mark said UTF-16.
llvm::Expected<std::string> readText(const std::string &path);

/// Bytes that are not UTF-8 become U+FFFD. Nesting that would exhaust the stack is an error.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef text);

} // namespace gpuproof
