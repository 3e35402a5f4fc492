// The code and the macros of a file's text, with no preprocessing.
#pragma once

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpuproof::frontend {

struct Lexeme {
  clang::tok::TokenKind kind;
  /// Of an identifier, a keyword or a number.
  llvm::StringRef word = {};
  /// Whether an `#if` may leave it out, other than that which guards a header.
  bool isConditional = false;
  /// The place of the last lexeme of the group that this one opens, or else its own.
  size_t last = 0;
  /// Of a string literal, without its quotes.
  llvm::StringRef text = {};
};
using Lexemes = llvm::ArrayRef<Lexeme>;

/// Refers to the text.
struct LexedText {
  /// That of all branches but those of `#if 0`, less the directives.
  std::vector<Lexeme> code;
  /// Each from its name on.
  std::vector<std::vector<Lexeme>> macros;
};

LexedText lexText(const std::string &text);

} // namespace gpuproof::frontend
