#include "frontend/syntax/TokenLog.h"

#include "clang/Basic/IdentifierTable.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;

bool endsClause(const clang::Token &token) {
  return token.isOneOf(tok::semi, tok::l_brace, tok::r_brace);
}

} // namespace

std::optional<size_t> TokenLog::find(clang::SourceLocation location) const {
  for (; numbered < tokens.size(); ++numbered)
    numbers.try_emplace(tokens[numbered].getLocation(), numbered);
  const auto found = location.isValid() ? numbers.find(location) : numbers.end();
  return found != numbers.end() ? std::optional(found->second) : std::nullopt;
}

TokenSpan TokenLog::clauseAt(size_t token) const {
  TokenSpan span{token, token};
  while (span.first > 0 && !endsClause(tokens[span.first - 1]))
    --span.first;
  while (span.last + 1 < tokens.size() && !endsClause(tokens[span.last]))
    ++span.last;
  return span;
}

TokenSpan TokenLog::declarationAt(size_t token, bool endsAtBrace) const {
  TokenSpan span = clauseAt(token);
  for (int depth = 0; span.last + 1 < tokens.size(); ++span.last) {
    const clang::Token &last = tokens[span.last];
    if (last.is(tok::l_brace))
      ++depth;
    else if (last.is(tok::r_brace))
      --depth;
    if (depth < 0 || (depth == 0 && (last.is(tok::semi) || (endsAtBrace && last.is(tok::r_brace)))))
      break;
  }
  return span;
}

bool TokenLog::holds(TokenSpan span, tok::TokenKind kind) const {
  return llvm::any_of((*this)[span], [&](const clang::Token &token) { return token.is(kind); });
}

const clang::Token *TokenLog::findAttribute(TokenSpan span, llvm::StringRef name) const {
  bool isInAttribute = false;
  for (const clang::Token &token : (*this)[span]) {
    if (token.isOneOf(tok::kw___attribute, tok::r_paren))
      isInAttribute = token.is(tok::kw___attribute);
    else if (isInAttribute && token.is(tok::identifier) &&
             token.getIdentifierInfo()->getName().trim('_') == name)
      return &token;
  }
  return nullptr;
}

} // namespace gpuproof::frontend
