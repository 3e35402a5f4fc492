#include "frontend/syntax/DeclaredNames.h"

#include "clang/AST/ASTContext.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using clang::Token;
using Role = DeclaredName::Role;

bool holds(llvm::ArrayRef<Token> clause, std::initializer_list<tok::TokenKind> run) {
  return !std::ranges::search(clause, run, {}, &Token::getKind).empty();
}

/// `rest` is what follows the keyword `operator`.
void addOperator(llvm::ArrayRef<Token> rest, const clang::ASTContext &ast,
                 std::vector<DeclaredName> &names) {
  const tok::TokenKind kind = rest.front().getKind();
  const char *punctuator = tok::getPunctuatorSpelling(kind);
  const llvm::StringRef spelling = punctuator != nullptr ? punctuator : tok::getTokenName(kind);
  for (int number = clang::OO_None + 1; number < clang::NUM_OVERLOADED_OPERATORS; ++number)
    if (const auto each = static_cast<clang::OverloadedOperatorKind>(number);
        spelling == clang::getOperatorSpelling(each))
      names.push_back({ast.DeclarationNames.getCXXOperatorName(each)});
  for (const Token &token : rest)
    if (token.is(tok::identifier))
      names.push_back({token.getIdentifierInfo(), Role::Operand});
}

} // namespace

bool opensNamespace(const TokenLog &tokens, TokenSpan clause) {
  return tokens[clause.last].is(tok::l_brace) &&
         (tokens.holds(clause, tok::kw_namespace) ||
          (clause.last > clause.first && tokens[clause.last - 1].is(tok::string_literal)));
}

std::vector<TokenSpan> outerClausesOf(const TokenLog &tokens) {
  std::vector<TokenSpan> clauses;
  size_t depth = 0;
  for (size_t at = 0; at < tokens.size();) {
    const TokenSpan clause = tokens.clauseAt(at);
    at = clause.last + 1;
    if (depth == 0)
      clauses.push_back(clause);
    const bool opensEnumeration =
        tokens.holds(clause, tok::kw_enum) && !tokens.holds(clause, tok::l_paren);
    if (tokens[clause.last].is(tok::l_brace) &&
        (depth > 0 || !(opensNamespace(tokens, clause) || opensEnumeration)))
      ++depth;
    else if (tokens[clause.last].is(tok::r_brace) && depth > 0)
      --depth;
  }
  return clauses;
}

std::vector<DeclaredName> namesDeclaredBy(llvm::ArrayRef<Token> clause, Sought sought,
                                          const clang::ASTContext &ast) {
  const bool isTemplate = holds(clause, {tok::kw_template});
  const bool isSpecialisation = holds(clause, {tok::kw_template, tok::less, tok::greater});
  const bool isUsing = holds(clause, {tok::kw_using});
  std::vector<DeclaredName> names;
  // An explicit instantiation adds no meaning to a name.
  if (holds(clause.take_front(2), {tok::kw_template}) &&
      !holds(clause, {tok::kw_template, tok::less}))
    return names;
  int depth = 0;
  bool isInInitializer = false;
  bool isInParameters = false;
  for (size_t at = 0; at + 1 < clause.size(); ++at) {
    const Token &token = clause[at];
    const Token &next = clause[at + 1];
    if (token.isOneOf(tok::l_paren, tok::r_paren))
      depth += token.is(tok::l_paren) ? 1 : -1;
    if (depth != 0)
      continue;
    if (token.isOneOf(tok::equal, tok::comma) && !isTemplate)
      isInInitializer = token.is(tok::equal);
    // Up to the first `>`, the names of a template are those of its parameters.
    if (token.isOneOf(tok::kw_template, tok::greater, tok::greatergreater))
      isInParameters = token.is(tok::kw_template) && next.is(tok::less);
    if (token.is(tok::kw_operator) && !isInInitializer)
      addOperator(clause.drop_front(at + 1), ast, names);
    if (token.isNot(tok::identifier) || isInInitializer)
      continue;
    const bool isOverload = next.is(tok::l_paren) || (isTemplate && next.is(tok::less)) ||
                            (isUsing && next.is(tok::semi));
    const bool isOther = !isInParameters && (next.isOneOf(tok::semi, tok::equal, tok::l_square,
                                                          tok::l_brace, tok::r_brace, tok::colon) ||
                                             (next.is(tok::comma) && !isTemplate));
    if (isOverload || (isOther && sought == Sought::Everything))
      names.push_back({token.getIdentifierInfo()});
    if (isOverload && isSpecialisation)
      names.push_back({token.getIdentifierInfo(), Role::Specialised});
  }
  return names;
}

} // namespace gpuproof::frontend
