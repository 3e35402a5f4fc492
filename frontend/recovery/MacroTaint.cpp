#include "frontend/recovery/MacroTaint.h"

#include "llvm/ADT/STLExtras.h"

namespace gpuproof::frontend {
namespace {

namespace tok = clang::tok;

void loseDeclarations(const clang::ASTContext &ast, const MissingIncludes::MacroUse &branch,
                      size_t cause, Taint &taint) {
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

Taint taintOfMacroUses(const clang::ASTContext &ast, const TokenLog &tokens,
                       llvm::ArrayRef<MissingIncludes::MacroUse> macroUses) {
  Taint taint(ast, tokens);
  if (macroUses.empty())
    return taint;
  const std::vector<TokenSpan> outer = outerClausesOf(tokens);
  for (const auto [index, macroUse] : llvm::enumerate(macroUses)) {
    const size_t token = macroUse.token;
    const auto clause =
        llvm::partition_point(outer, [&](TokenSpan each) { return each.last < token; });
    const bool isOuter = clause == outer.end() || clause->contains(token);
    const bool isBetweenDeclarations = clause == outer.end() || clause->first == token;
    if (macroUse.kind == MissingIncludes::MacroUse::Kind::Expansion || !isBetweenDeclarations)
      taint.mark(token, index);
    // What a branch declares in a function or a class is reached only through that.
    if (isOuter)
      loseDeclarations(ast, macroUse, index, taint);
    for (const clang::IdentifierInfo *macro : macroUse.macros)
      taint.lose(token, {macro}, index);
  }
  taint.spread();
  return taint;
}

} // namespace gpuproof::frontend
