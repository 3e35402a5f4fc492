#include "frontend/recovery/ErrorTaint.h"

#include "frontend/syntax/LaunchSites.h"
#include "frontend/syntax/Uses.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;
using clang::Decl;
using clang::FunctionDecl;
using llvm::dyn_cast;

/// Whether an error in `context` may change other code, which Clang passes in silence because it
/// makes each instance once.
bool failsInSilence(const clang::NamedDecl &context) {
  const auto *function = dyn_cast<FunctionDecl>(&context);
  if (function != nullptr && function->isConstexpr() &&
      !context.getASTContext().getSourceManager().isInSystemHeader(context.getLocation()))
    return function->isTemplateInstantiation();
  return context.isInvalidDecl() && !belongsToHost(context) &&
         (function == nullptr || function->getReturnType()->getContainedDeducedType() != nullptr);
}

/// The last name in the head of a function that outermost parentheses follow.
const clang::Token *nameOfFunction(llvm::ArrayRef<clang::Token> head) {
  const clang::Token *name = nullptr;
  int depth = 0;
  for (const auto [token, next] : llvm::zip(head, head.drop_front())) {
    depth += static_cast<int>(token.is(tok::l_paren)) - static_cast<int>(token.is(tok::r_paren));
    if (depth == 0 && token.is(tok::identifier) && next.is(tok::l_paren))
      name = &token;
  }
  return name;
}

} // namespace

ErrorTaint::ErrorTaint(const clang::ASTContext &ast, const TokenLog &tokens,
                       llvm::ArrayRef<CompileError> errors)
    : tokens(tokens), errors(errors), taint(ast, tokens) {
  if (errors.empty())
    return;
  for (const auto [index, error] : llvm::enumerate(errors)) {
    // An error about a missing token lies between two, and is raised as the second is read.
    const size_t latest = std::max<size_t>(error.tokensRead, 1) - 1;
    if (const auto token = tokens.find(error.location))
      taint.mark(*token, index);
    else if (error.contexts.empty() && latest < tokens.size())
      taint.mark(latest - (error.kind == CompileError::Kind::Syntax && latest > 0), index);
    for (const Decl *context : error.contexts) {
      taint.mark(*context, index);
      if (const auto *named = dyn_cast<clang::NamedDecl>(context);
          named != nullptr && failsInSilence(*named))
        taint.spoil(*named, {index});
    }
  }
  for (const clang::NamedDecl *decl : declarationsOf(ast))
    if (const auto *function = dyn_cast<FunctionDecl>(decl))
      if (const auto name = tokens.find(function->getLocation()))
        functionsByClause.emplace(tokens.clauseAt(*name).first, function);
  noteLostNames(ast);
  taint.spread();
}

/// A clause with an error may have been meant for an overload or a specialisation.
void ErrorTaint::noteLostNames(const clang::ASTContext &ast) {
  for (const auto [token, index] : taint.marks()) {
    const TokenSpan clause = tokens.clauseAt(token);
    if (!errors[index].isInInstance && errors[index].contexts.empty() &&
        !functionsByClause.contains(clause.first))
      for (const DeclaredName &name : namesDeclaredBy(tokens[clause], Sought::Overloads, ast))
        taint.lose(clause.last, name, index);
  }
}

ErrorTaint::Errors ErrorTaint::errorsOf(const Decl &decl) const {
  return errors.empty() ? Errors() : taint.causesOf(decl);
}

/// An undefined macro may stand for `__global__` in a function that is launched, or that has the
/// name and the result of a kernel.
ErrorTaint::Errors ErrorTaint::errorsOfKernelsTakenForHostCode() const {
  std::set<clang::DeclarationName> launched;
  for (const TokenSpan name : launchedNamesIn(tokens))
    launched.insert(tokens[name.last].getIdentifierInfo());
  std::set<clang::DeclarationName> kernels;
  for (const FunctionDecl *function : llvm::make_second_range(functionsByClause))
    if (isKernel(*function))
      kernels.insert(function->getDeclName());
  Errors found;
  for (const auto [first, function] : functionsByClause) {
    const clang::DeclarationName name = function->getDeclName();
    if (belongsToHost(*function) &&
        (kernels.contains(name) ? tokens.holds(tokens.clauseAt(first), tok::kw_void)
                                : launched.contains(name)))
      found.merge(taint.causesOfSpace(*function));
  }
  return found;
}

bool ErrorTaint::declaresKernel(TokenSpan clause) const {
  const auto found = functionsByClause.find(clause.first);
  return found != functionsByClause.end() && isKernel(*found->second);
}

std::vector<ErrorTaint::LostKernel> ErrorTaint::lostKernels() const {
  std::vector<LostKernel> found;
  for (size_t at = 0; !errors.empty() && at < tokens.size();) {
    const TokenSpan clause = tokens.clauseAt(at);
    at = clause.last + 1;
    if (tokens[clause.last].is(tok::l_brace) && !declaresKernel(clause) &&
        (tokens.holds(clause, tok::kw___kernel) ||
         tokens.findAttribute(clause, "global") != nullptr)) {
      Errors own = taint.causesWithin(clause);
      if (own.empty())
        own = {taint.lastCauseUpTo(clause.last)};
      found.push_back({nameOfFunction(tokens[clause]), std::move(own)});
    }
  }
  return found;
}

ErrorTaint::Errors ErrorTaint::errorsOfLostKernels() const {
  if (errors.empty())
    return {};
  Errors found = errorsOfKernelsTakenForHostCode();
  for (LostKernel &kernel : lostKernels())
    found.merge(kernel.causes);
  for (size_t at = 0; at < tokens.size();) {
    const TokenSpan clause = tokens.clauseAt(at);
    at = clause.last + 1;
    if (llvm::any_of(tokens[clause], [](const clang::Token &token) {
          return token.is(tok::identifier) &&
                 token.getIdentifierInfo()->getName().starts_with("__gpuproof_instance");
        }))
      found.merge(taint.causesWithin(clause));
  }
  return found;
}

ErrorTaint::Errors ErrorTaint::straySyntaxErrors() const {
  Errors found;
  for (const auto [token, index] : taint.marks())
    if (errors[index].contexts.empty() &&
        llvm::all_of(taint.causesWithin(tokens.clauseAt(token)), [&](size_t other) {
          return errors[other].kind == CompileError::Kind::Syntax;
        }))
      found.insert(index);
  return found;
}

} // namespace gpuproof::frontend
