#include "lsp/Syntax.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/Path.h>

namespace gpuproof::lsp {
namespace {

namespace tok = clang::tok;

int nestingChange(tok::TokenKind kind) {
  if (kind == tok::l_paren || kind == tok::l_square)
    return 1;
  return kind == tok::r_paren || kind == tok::r_square ? -1 : 0;
}

/// Whether the word is part of a declaration, and no use of a macro that stands before it.
bool isSpecifier(llvm::StringRef word) {
  return word.starts_with("__") ||
         llvm::is_contained({"template", "extern", "static", "inline", "kernel", "["}, word);
}

} // namespace

Syntax::Syntax(const Text &text) : text(text) {
  clang::LangOptions language;
  language.LineComment = language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.RawStringLiterals = true;
  llvm::StringRef content = text.content();
  clang::Lexer lexer({}, language, content.begin(), content.begin(), content.end());
  lexer.SetCommentRetentionState(true);
  bool isInDirective = false;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(tok::eof); lexer.LexFromRawLexer(token)) {
    if (token.isAtStartOfLine())
      isInDirective = token.is(tok::hash);
    size_t end = lexer.getCurrentBufferOffset();
    tokens.push_back(
        {token.getKind(), {end - token.getLength(), end}, token.isAtStartOfLine(), isInDirective});
  }
}

llvm::ArrayRef<Syntax::Token> Syntax::tokensFrom(size_t offset) const {
  auto first =
      llvm::partition_point(tokens, [&](const Token &token) { return token.span.end <= offset; });
  return llvm::ArrayRef(tokens).drop_front(first - tokens.begin());
}

Span Syntax::extentAt(size_t offset) const {
  llvm::ArrayRef<Token> rest = tokensFrom(offset);
  if (rest.empty() || rest.front().span.begin > offset)
    return {offset, offset};
  size_t end = rest.front().span.end;
  if (rest.front().kind == tok::raw_identifier) {
    int depth = 0;
    for (const Token &token : rest.drop_front()) {
      if (token.startsLine || (depth == 0 && token.kind != tok::l_square))
        break;
      depth += nestingChange(token.kind);
      if (depth == 0)
        end = token.span.end;
    }
  }
  return {offset, std::max(offset, std::min(end, text.lineAround(offset).end))};
}

size_t Syntax::startOfDeclaration(size_t offset) const {
  llvm::ArrayRef<Token> head = llvm::ArrayRef(tokens).take_while(
      [&](const Token &token) { return token.span.begin <= offset; });
  auto boundary = llvm::find_if(llvm::reverse(head), [](const Token &token) {
    return token.isInDirective ||
           llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace}, token.kind);
  });
  head = head.take_back(boundary - head.rbegin());

  std::optional<size_t> start;
  int depth = 0;
  for (const Token &token : head) {
    if (depth <= 0 && token.kind != tok::comment) {
      if (isSpecifier(text[token.span]))
        return token.span.begin;
      if (token.startsLine || !start)
        start = token.span.begin;
    }
    depth += nestingChange(token.kind);
  }
  return start.value_or(offset);
}

bool Syntax::canCommentAbove(size_t offset) const {
  llvm::ArrayRef<Token> rest = tokensFrom(offset);
  if (!rest.empty() && rest.front().kind == tok::comment)
    return true;
  size_t lineStart = text.lineAround(offset).begin;
  int depth = 0;
  for (const Token &token : llvm::ArrayRef(tokens).drop_back(rest.size())) {
    if (token.span.end <= lineStart)
      depth += token.isInDirective ? 0 : nestingChange(token.kind);
    else if (token.kind == tok::l_brace || token.span.begin < lineStart)
      return false;
  }
  return depth == 0;
}

std::optional<Span> Syntax::includeOf(llvm::StringRef path) const {
  std::optional<Span> likeliest;
  for (auto [keyword, name] :
       llvm::zip(tokens, llvm::ArrayRef(tokens).drop_front(!tokens.empty()))) {
    if (!keyword.isInDirective || text[keyword.span] != "include")
      continue;
    Span span = name.span;
    if (name.kind == tok::less)
      span.end =
          std::min(text.content().find('>', span.begin), text.lineAround(span.begin).end) + 1;
    if (llvm::sys::path::filename(text[span].trim("\"<>")) == llvm::sys::path::filename(path))
      return span;
    if (!likeliest || (text[*likeliest].starts_with("<") && name.kind != tok::less))
      likeliest = span;
  }
  return likeliest;
}

} // namespace gpuproof::lsp
