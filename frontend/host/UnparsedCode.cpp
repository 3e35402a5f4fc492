// Relates errors and invalid names to the tokens of statements.
#include "frontend/host/UnparsedCode.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace gpuproof::frontend {

UnparsedCode::UnparsedCode(const TokenLog &tokens, const std::vector<CompileError> &errors)
    : tokens(tokens), errors(errors) {}

void UnparsedCode::update() const {
  for (const CompileError &error :
       llvm::drop_begin(errors, std::exchange(seenErrors, errors.size()))) {
    const auto token = tokens.find(error.location);
    if (token)
      errorTokens.insert(*token);
    // After a syntax error, the parser skips what it likes.
    if (!token || error.isInInstance || error.kind == CompileError::Kind::Syntax)
      spoilt.insert_range(error.contexts);
  }
}

bool UnparsedCode::spoilWhole(const clang::Decl &function) const {
  update();
  return spoilt.contains(&function);
}

void UnparsedCode::addInvalid(const clang::NamedDecl &decl) {
  if (decl.getIdentifier() == nullptr)
    return;
  const auto *owner = llvm::dyn_cast_or_null<clang::FunctionDecl>(decl.getParentFunctionOrMethod());
  const auto scope = owner != nullptr ? spanOf(owner->getSourceRange()) : std::nullopt;
  invalidNames[decl.getIdentifier()].push_back(scope.value_or(TokenSpan{0, SIZE_MAX}));
}

std::optional<TokenSpan> UnparsedCode::spanOfDeclaration(const clang::VarDecl &variable) const {
  const auto name = isEmpty() ? std::nullopt : tokens.find(variable.getLocation());
  return name ? std::optional(tokens.declarationAt(*name, false)) : std::nullopt;
}

bool UnparsedCode::spoil(const clang::VarDecl &variable) const {
  const auto span = spanOfDeclaration(variable);
  return variable.isInvalidDecl() || (span && touch(*span));
}

bool UnparsedCode::endsThere(TokenSpan span) const {
  namespace tok = clang::tok;
  size_t after = span.last + 1;
  if (!tokens[span.last].isOneOf(tok::semi, tok::r_brace)) {
    if (after == tokens.size() || tokens[after].isNot(tok::semi))
      return false;
    ++after;
  }
  return after == tokens.size() || tokens[after].isNot(tok::kw_else);
}

std::optional<TokenSpan> UnparsedCode::spanOf(clang::SourceRange range) const {
  const auto first = tokens.find(range.getBegin());
  const auto last = tokens.find(range.getEnd());
  if (!first || !last || *last < *first)
    return std::nullopt;
  return TokenSpan{*first, *last};
}

bool UnparsedCode::touch(TokenSpan span) const {
  update();
  if (errorTokens.lower_bound(span.first) != errorTokens.upper_bound(span.last))
    return true;
  for (size_t at = span.first; at <= span.last && !invalidNames.empty(); ++at)
    if (tokens[at].is(clang::tok::identifier))
      if (const auto scopes = invalidNames.find(tokens[at].getIdentifierInfo());
          scopes != invalidNames.end() &&
          llvm::any_of(scopes->second, [&](TokenSpan scope) { return scope.contains(at); }))
        return true;
  return false;
}

bool UnparsedCode::touch(clang::SourceRange range) const {
  const auto span = spanOf(range);
  return !span || touch(*span);
}

bool UnparsedCode::touchOwnTokens(
    const clang::Stmt &statement, TokenSpan span,
    llvm::function_ref<std::optional<TokenSpan>(const clang::Stmt &)> partApart) const {
  if (!touch(span))
    return false;
  size_t next = span.first;
  for (llvm::SmallVector<const clang::Stmt *> pending{&statement}; !pending.empty();) {
    const clang::Stmt *part = pending.pop_back_val();
    if (part == nullptr || llvm::isa<clang::Expr, clang::DeclStmt>(part))
      continue;
    const bool isBlock = llvm::isa<clang::CompoundStmt>(part);
    if (const auto apart = isBlock ? spanOf(part->getSourceRange()) : partApart(*part);
        apart && apart->first >= next) {
      if (touch({next, apart->first}))
        return true;
      next = apart->last;
    }
    if (!isBlock)
      llvm::append_range(pending, llvm::reverse(llvm::to_vector(part->children())));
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

} // namespace gpuproof::frontend
