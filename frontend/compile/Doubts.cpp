// Tells which declarations might mean something else if a missing header defined a macro.
#include "frontend/compile/Doubts.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;

void loseDeclarations(const clang::ASTContext &ast, const Omissions::Doubt &branch, size_t cause,
                      Taint &taint) {
  const TokenLog &code = branch.code;
  for (const TokenSpan clause : outerClausesOf(code)) {
    if (!opensNamespace(code, clause))
      for (const DeclaredName &name : namesDeclaredBy(code[clause], Sought::Everything, ast))
        taint.lose(branch.token, name, cause);
    // What is left open, such as a `__device__`, belongs to the declaration that follows.
    if (!code[clause.last].isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      taint.mark(branch.token, cause);
  }
}

} // namespace

Taint spreadDoubts(const clang::ASTContext &ast, const TokenLog &tokens,
                   llvm::ArrayRef<Omissions::Doubt> doubts) {
  Taint taint(ast, tokens);
  if (doubts.empty())
    return taint;
  const std::vector<TokenSpan> outer = outerClausesOf(tokens);
  for (const auto [index, doubt] : llvm::enumerate(doubts)) {
    const size_t token = doubt.token;
    const auto clause =
        llvm::partition_point(outer, [&](TokenSpan each) { return each.last < token; });
    const bool isOuter = clause == outer.end() || clause->contains(token);
    const bool isBetweenDeclarations = clause == outer.end() || clause->first == token;
    if (doubt.kind == Omissions::Doubt::Kind::Expansion || !isBetweenDeclarations)
      taint.mark(token, index);
    // What a branch declares in a function or a class is reached only through that.
    if (isOuter)
      loseDeclarations(ast, doubt, index, taint);
    for (const clang::IdentifierInfo *macro : doubt.macros)
      taint.lose(token, {macro}, index);
  }
  taint.spread();
  return taint;
}

} // namespace gpuproof::frontend
