// The tokens that the parser was given, which still tell what it dropped after an error.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace gpuproof::frontend {

/// The tokens from `first` to `last`, inclusive, by their numbers.
struct TokenSpan {
  size_t first;
  size_t last;

  bool contains(size_t token) const { return first <= token && token <= last; }
};

class TokenLog {
public:
  void add(const clang::Token &token) {
    if (!token.isAnnotation())
      tokens.push_back(token);
  }

  size_t size() const { return tokens.size(); }
  const clang::Token &operator[](size_t number) const { return tokens[number]; }
  llvm::ArrayRef<clang::Token> operator[](TokenSpan span) const {
    return llvm::ArrayRef(tokens).slice(span.first, span.last - span.first + 1);
  }

  /// The number of the token that starts there.
  std::optional<size_t> find(clang::SourceLocation location) const;
  /// The *clause* around a token: what follows a semicolon or a brace, up to and with the next.
  TokenSpan clauseAt(size_t token) const;
  /// From the start of its clause to the semicolon that ends it, or with `endsAtBrace` to the end
  /// of the first braces.
  TokenSpan declarationAt(size_t token, bool endsAtBrace) const;

  bool holds(TokenSpan span, clang::tok::TokenKind kind) const;
  /// The token that names an attribute, such as `global`, in `__attribute__((...))`.
  const clang::Token *findAttribute(TokenSpan span, llvm::StringRef name) const;

private:
  std::vector<clang::Token> tokens;
  /// Built on demand, since a file with no errors needs none.
  mutable llvm::DenseMap<clang::SourceLocation, size_t> numbers;
  mutable size_t numbered = 0;
};

} // namespace gpuproof::frontend
