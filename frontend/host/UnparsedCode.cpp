// Relates errors and invalid names to the tokens of statements.
#include "frontend/host/UnparsedCode.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace gpuproof::frontend::host {

UnparsedCode::UnparsedCode(const TokenLog &tokens, llvm::ArrayRef<CompileError> errors)
    : tokens(tokens), errors(errors) {
  for (const CompileError &error : errors) {
    const auto token = tokens.find(error.location);
    if (token)
      errorTokens.insert(*token);
    // After a syntax error, the parser skips what it likes.
    if (!token || error.isInInstance || error.kind == CompileError::Kind::Syntax)
      spoilt.insert_range(error.contexts);
  }
}

void UnparsedCode::addInvalid(const clang::NamedDecl &decl) {
  if (decl.getIdentifier() != nullptr)
    invalidNames.insert(decl.getIdentifier());
}

std::optional<TokenSpan> UnparsedCode::spanOf(clang::SourceRange range) const {
  const auto first = tokens.find(range.getBegin());
  const auto last = tokens.find(range.getEnd());
  if (!first || !last || *last < *first)
    return std::nullopt;
  return TokenSpan{*first, *last};
}

bool UnparsedCode::touch(TokenSpan span) const {
  return errorTokens.lower_bound(span.first) != errorTokens.upper_bound(span.last) ||
         llvm::any_of(tokens[span], [&](const clang::Token &token) {
           return token.is(clang::tok::identifier) &&
                  invalidNames.contains(token.getIdentifierInfo());
         });
}

bool UnparsedCode::touchOwnTokens(const clang::Stmt &statement, TokenSpan span) const {
  if (!touch(span))
    return false;
  size_t next = span.first;
  for (llvm::SmallVector<const clang::Stmt *> pending{&statement}; !pending.empty();) {
    const clang::Stmt *part = pending.pop_back_val();
    if (part == nullptr || llvm::isa<clang::Expr, clang::DeclStmt>(part))
      continue;
    if (!llvm::isa<clang::CompoundStmt>(part)) {
      llvm::append_range(pending, llvm::reverse(llvm::to_vector(part->children())));
    } else if (const auto block = spanOf(part->getSourceRange()); block && block->first >= next) {
      if (touch({next, block->first}))
        return true;
      next = block->last;
    }
  }
  return next <= span.last && touch({next, span.last});
}

llvm::StringSet<> UnparsedCode::wordsIn(TokenSpan span) const {
  llvm::StringSet<> words;
  for (const clang::Token &token : tokens[span])
    if (const clang::IdentifierInfo *word = token.getIdentifierInfo())
      words.insert(word->getName());
  return words;
}

} // namespace gpuproof::frontend::host
